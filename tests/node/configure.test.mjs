// The heap's size is chosen once, so each test has a process of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

const MIB = 2 ** 20;

/** Runs `program(library, MIB)` in a new process, and gives what it returns. */
function inNewProcess(entry, program, prelude = '') {
  const text = `${prelude}; console.log(JSON.stringify((${program})(await import('${entry}'), ${MIB})));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', text], { encoding: 'utf8' }));
}

for (const entry of ['myriad-mesh', 'myriad-mesh/three']) {
  test(`${entry}: the heap may take 4 GiB unless told otherwise`, () => {
    const granted = inNewProcess(entry, ({ configure, DynamicInstancedMesh, memoryStats }) => {
      configure({});
      new DynamicInstancedMesh();
      return memoryStats().maxHeapBytes;
    });
    assert.equal(granted, 4096 * MIB);
  });

  test(`${entry}: a configured heap can be filled to its end, and no further`, () => {
    const { error, stats } = inNewProcess(entry, ({ configure, DynamicInstancedMesh, memoryStats }, mib) => {
      configure({ maxHeapBytes: 100 * mib + 1000 });
      const meshes = [];
      try {
        for (;;) meshes.push(new DynamicInstancedMesh(undefined, undefined, 1000));
      } catch (error) {
        return { error: `${error}`, stats: memoryStats() };
      }
    });
    assert.match(error, /^RangeError: .* more than the heap has room for/);
    assert.equal(stats.maxHeapBytes, 100 * MIB);
    assert.ok(stats.heapBytes <= 100 * MIB && stats.heapBytes > 99.8 * MIB, `${stats.heapBytes}`);
  });

  test(`${entry}: configure refuses bad values, and any after the first mesh`, () => {
    const { errors, granted } = inNewProcess(entry, ({ configure, DynamicInstancedMesh, memoryStats }, mib) => {
      const errorOf = (configuration) => {
        try {
          configure(configuration);
        } catch (error) {
          return `${error}`;
        }
      };
      configure({ maxHeapBytes: 8 * mib });
      const sizes = [mib, 4096 * mib + 1, Number.NaN, '8'].map((maxHeapBytes) => ({ maxHeapBytes }));
      const errors = [...sizes, { maxHeap: 8 * mib }, undefined].map(errorOf);
      new DynamicInstancedMesh();
      errors.push(errorOf({ maxHeapBytes: 16 * mib }));
      return { errors, granted: memoryStats().maxHeapBytes };
    });
    const expected = [
      /^RangeError: configure: maxHeapBytes is 1048576; pass .* 2 MiB to 4 GiB/,
      /^RangeError: configure: maxHeapBytes is 4294967297/,
      /^RangeError: configure: maxHeapBytes is NaN/,
      /^TypeError: configure: maxHeapBytes is "8"/,
      /^TypeError: configure: a key of the configuration is "maxHeap"/,
      /^TypeError: configure: the configuration is undefined/,
      /^Error: configure: the heap is already in use; call this before making the first mesh/,
    ];
    for (const [i, pattern] of expected.entries()) assert.match(errors[i], pattern);
    assert.equal(granted, 8 * MIB);
  });
}

test('maxHeapBytes is what the browser granted, not what was asked for', () => {
  const refuseLargeHeaps = `const { Memory } = WebAssembly;
    WebAssembly.Memory = function (limits) {
      if (limits.maximum > 1024) throw new RangeError('could not allocate memory');
      return new Memory(limits);
    }`;
  const program = ({ DynamicInstancedMesh, memoryStats }) => new DynamicInstancedMesh() && memoryStats().maxHeapBytes;
  assert.equal(inNewProcess('myriad-mesh', program, refuseLargeHeaps), 64 * MIB);
});
