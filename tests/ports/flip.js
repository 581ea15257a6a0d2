// flip.js MODULE COPY: copies a WebAssembly module with one bit flipped, in the sine's term −1/6.
// That changes the term by one part in a million.
'use strict';
const fs = require('node:fs');

const bytes = fs.readFileSync(process.argv[2]);
const place = bytes.indexOf(Buffer.from(Float64Array.of(-1 / 2, -1 / 6).buffer));
if (place < 0) {
  throw new Error('the module has no such terms of a cosine and a sine');
}
bytes[place + 12] ^= 1;
fs.writeFileSync(process.argv[3], bytes);
