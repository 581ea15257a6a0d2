// Runs the replay in a page, with just enough of WASI, and logs what it prints. The page first sets
// `program` and `tape`, in Base64.
'use strict';
/* global program, tape */
const bytesOf = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
const input = bytesOf(tape);
const args = ['replay', 'auto', '1'].map(word => new TextEncoder().encode(`${word}\0`));
const BAD_DESCRIPTOR = 8;
let memory;
let taken = 0;
let printed = '';

const words = (place, count) => new Uint32Array(memory.buffer, place, count);

// `move` takes a buffer, and returns how much of it was used.
const transfer = move => (descriptor, buffers, count, result) => {
    let total = 0;
    for (let i = 0; i < count; i++) {
        total += move(new Uint8Array(memory.buffer, ...words(buffers + 8 * i, 2)));
    }
    words(result, 1)[0] = total;
    return 0;
};

const calls = {
    args_sizes_get(count, size) {
        words(count, 1)[0] = args.length;
        words(size, 1)[0] = args.reduce((sum, word) => sum + word.length, 0);
        return 0;
    },
    args_get(list, place) {
        args.forEach((word, i) => {
            words(list, args.length)[i] = place;
            new Uint8Array(memory.buffer).set(word, place);
            place += word.length;
        });
        return 0;
    },
    fd_read: transfer(buffer => {
        const part = input.subarray(taken, taken + buffer.length);
        buffer.set(part);
        taken += part.length;
        return part.length;
    }),
    fd_write: transfer(buffer => {
        printed += new TextDecoder().decode(buffer);
        return buffer.length;
    }),
};

const wasi = new Proxy(calls, {get: (known, name) => known[name] || (() => BAD_DESCRIPTOR)});
try {
    const {exports} = new WebAssembly.Instance(new WebAssembly.Module(bytesOf(program)), {wasi_snapshot_preview1: wasi});
    memory = exports.memory;
    exports._start();
} finally {
    console.log(printed.trim().replace(/\n/g, ' '));
}
