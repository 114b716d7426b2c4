// Starting the engine, each time in a new process.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

function run(prelude, flags = []) {
  const program = `${prelude}
    const { DynamicInstancedMesh, memoryStats } = await import('myriad-mesh');
    const before = memoryStats();
    try {
      console.log(JSON.stringify({ before, count: new DynamicInstancedMesh(undefined, undefined, 3).count }));
    } catch ({ message }) {
      console.log(JSON.stringify({ message }));
    }`;
  return JSON.parse(
    execFileSync(process.execPath, [...flags, '--input-type=module', '-e', program], { encoding: 'utf8' }),
  );
}

test('importing starts nothing, and first use needs no eval', () => {
  assert.deepEqual(run('', ['--disallow-code-generation-from-strings']), {
    before: { bytesInUse: 0, heapBytes: 0, maxHeapBytes: 0, meshes: 0 },
    count: 3,
  });
});

test('a smaller heap is reserved where a large one is refused', () => {
  const refuseLargeHeaps = `const { Memory } = WebAssembly;
    WebAssembly.Memory = function (limits) {
      if (limits.maximum > 1000) throw new RangeError('could not allocate memory');
      return new Memory(limits);
    };`;
  assert.equal(run(refuseLargeHeaps).count, 3);
});

test('a missing WebAssembly is named', () => {
  assert.match(run('delete globalThis.WebAssembly;').message, /has no WebAssembly, or has it switched off/);
});

test('missing SIMD is named', () => {
  const withoutSimd = `const { Module } = WebAssembly;
    const usesSimd = (bytes) => bytes.includes(0x7b);
    WebAssembly.validate = (bytes) => !usesSimd(bytes);
    WebAssembly.Module = function (bytes) {
      if (usesSimd(bytes)) throw new WebAssembly.CompileError('invalid value type');
      return new Module(bytes);
    };`;
  assert.match(run(withoutSimd).message, /has no WebAssembly SIMD/);
});

test('another failure is not blamed on SIMD', () => {
  assert.match(
    run("WebAssembly.Instance = function () { throw new Error('odd'); };").message,
    /refused its WebAssembly \(Error: odd\)/,
  );
});
