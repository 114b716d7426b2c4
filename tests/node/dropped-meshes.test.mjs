// Meshes that are dropped without delete() are collected before they fill the heap. Each case has a process of its own.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';

/** Runs `program(entry)` with no `gc` to call, and resolves to its result. */
async function run(entry, program) {
  const source = `import * as entry from '${entry}'; console.log(JSON.stringify(await (${program})(entry)));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', source]);
  return JSON.parse(stdout);
}

test('300 meshes of a million that are disposed of and dropped keep the heap under 1 GiB', async () => {
  const heapBytes = await run('myriad-mesh/three', async ({ DynamicInstancedMesh, memoryStats }) => {
    for (let i = 0; i < 300; i++) {
      new DynamicInstancedMesh(undefined, undefined, 1_000_000).dispose();
      await new Promise((resolve) => setTimeout(resolve));
    }
    return memoryStats().heapBytes;
  });
  assert.ok(heapBytes < 2 ** 30, `${heapBytes} bytes`);
});

test('in a small heap, meshes that grew and were only dropped make room for others', async () => {
  const made = await run('myriad-mesh', async ({ ChunkedInstancedMesh, configure }) => {
    configure({ maxHeapBytes: 2 ** 25 });
    const positions = new Float32Array(30_000);
    let instances = 0;
    for (let i = 0; i < 300; i++) {
      instances += new ChunkedInstancedMesh().addInstances({ positions }).length;
      await new Promise((resolve) => setTimeout(resolve));
    }
    return instances;
  });
  assert.equal(made, 300 * 10_000);
});

test('in a small heap, the arrays that one mesh has handed out and left behind make room for others', async () => {
  const floats = await run('myriad-mesh', async ({ DynamicInstancedMesh, configure }) => {
    configure({ maxHeapBytes: 2 ** 25 });
    const mesh = new DynamicInstancedMesh();
    let total = 0;
    for (let i = 0; i < 300; i++) {
      total += mesh.reserve(10_000).instanceMatrix.array.length;
      mesh.shrinkToFit();
      await new Promise((resolve) => setTimeout(resolve));
    }
    return total;
  });
  assert.equal(floats, 300 * 160_000);
});

test('a loop that fills the heap within one task is told to call delete()', async () => {
  const message = await run('myriad-mesh/three', ({ DynamicInstancedMesh, configure }) => {
    configure({ maxHeapBytes: 2 ** 25 });
    try {
      for (let i = 0; i < 300; i++) new DynamicInstancedMesh(undefined, undefined, 10_000).dispose();
    } catch (error) {
      return String(error);
    }
  });
  assert.match(message, /^RangeError: new DynamicInstancedMesh: .*call delete\(\)/);
});
