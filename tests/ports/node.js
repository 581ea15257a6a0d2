// node.js MODULE ARGUMENT...: runs a WASI program in Node, with access to the files below here.
// Of the library's own module, it prints the physics revision.
'use strict';
// With those calls, Node 20 can abort inside its WASI.
require('node:v8').setFlagsFromString('--no-turbo-fast-api-calls');
const {WASI} = require('node:wasi');

const args = process.argv.slice(2);
const wasi = new WASI({version: 'preview1', args, preopens: {'.': '.'}, returnOnExit: true});
const program = new WebAssembly.Module(require('node:fs').readFileSync(args[0]));
const instance = new WebAssembly.Instance(program, {wasi_snapshot_preview1: wasi.wasiImport});
if (instance.exports._start) {
  process.exitCode = wasi.start(instance);
} else {
  wasi.initialize(instance);
  console.log(instance.exports.physim_physics_revision());
}
