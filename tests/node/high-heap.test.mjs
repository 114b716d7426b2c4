// The last megabytes of 4 GiB, where every address is negative as a signed number and sums of them wrap.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { soaked } from '../support/soak.mjs';
import { forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { checkRandomCalls, engines, ROOM_BYTES } from './scarce-heap.mjs';

for (const { c } of engines()) {
  // Never touched, so it takes addresses and no memory. The small blocks fill any gap below it.
  c._myr_alloc(2 ** 32 - ROOM_BYTES, 1);
  while (c._myr_alloc(1, 1) > 0);
}

forEachDynamicMesh(({ create }) => {
  test('a mesh at the top of the heap is refused a growth past its end', () => {
    const mesh = create({ maxCapacity: 2 ** 24 });
    assert.ok(mesh.instanceMatrix.array.byteOffset > 2 ** 32 - ROOM_BYTES);
    for (let capacity = 2 ** 17; capacity <= 2 ** 24; capacity *= 2)
      assert.throws(() => mesh.reserve(capacity), { name: 'RangeError', message: /more than the heap has room for/ });
    mesh.delete();
  });
});

forEachMesh((kind) => {
  test('at the top of the heap, each call succeeds or throws a RangeError and changes nothing (soak)', () =>
    checkRandomCalls(kind, soaked(60)));
});
