// flip.js MODULE COPY: copies a WebAssembly module with one bit flipped, in the first place where it
// has the double −1/6. That is a term of the sine, and the change is one part in a million.
'use strict';
const fs = require('node:fs');

const bytes = fs.readFileSync(process.argv[2]);
const F64_CONST = 0x44;
const place = bytes.indexOf(Buffer.from([F64_CONST, ...new Uint8Array(Float64Array.of(-1 / 6).buffer)]));
if (place < 0) {
    throw new Error('the module has no such constant');
}
bytes[place + 5] ^= 1;
fs.writeFileSync(process.argv[3], bytes);
