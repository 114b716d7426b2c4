import assert from 'node:assert/strict';
import { test } from 'node:test';
import { forEachChunkedMesh, forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { assertRefused, at, colorOf, row, xOf } from './helpers.mjs';

function capacitiesOver(mesh, adds) {
  const events = [];
  mesh.addEventListener('resize', ({ previousCapacity, capacity }) =>
    events.push([previousCapacity, capacity, mesh.instanceCount]),
  );
  for (let i = 0; i < adds; i++) mesh.addInstance();
  return events;
}

forEachDynamicMesh(({ create }) => {
  test('capacity doubles, and the event comes once the instance is in', () => {
    assert.deepEqual(capacitiesOver(create({ capacity: 2 }), 9), [
      [2, 4, 3],
      [4, 8, 5],
      [8, 16, 9],
    ]);
  });

  test('capacity grows by any factor, from 0, and stops at maxCapacity', () => {
    const capacities = capacitiesOver(create({ capacity: 0, growthFactor: 1.5, maxCapacity: 20 }), 20).map(
      ([, capacity]) => capacity,
    );
    assert.deepEqual(capacities, [1, 2, 3, 5, 8, 12, 18, 20]);
  });

  test('maxCapacity is a million unless count or capacity is more', () => {
    assert.deepEqual([create().capacity, create().maxCapacity], [64, 1_000_000]);
    const large = create({ capacity: 1_000_001 });
    assert.equal(large.maxCapacity, 1_000_001);
    large.delete();
    assert.equal(create({ maxCapacity: 10 }).capacity, 10);
  });

  test('writing past the capacity grows the mesh, and leaves the count', () => {
    const mesh = create({ capacity: 4, count: 1 }).setMatrixAt(99, at(7));
    assert.deepEqual([mesh.count, mesh.capacity], [1, 100]);
    mesh.count = 150;
    assert.deepEqual(
      [mesh.instanceCount, mesh.capacity, xOf(mesh, mesh.handleAt(99)), xOf(mesh, mesh.handleAt(149))],
      [150, 200, 7, 0],
    );
  });

  test('moving the count within one allocation never resizes, and retires the handles that it cuts off', () => {
    const mesh = create({ capacity: 1000, count: 1000 });
    mesh.addEventListener('resize', () => assert.fail('resized'));
    const [kept, cut] = [mesh.handleAt(3), mesh.handleAt(900)];
    for (const count of [10, 1000, 4, 950]) mesh.count = count;
    assert.deepEqual(
      [mesh.hasInstance(kept), mesh.hasInstance(cut), mesh.hasInstance(mesh.handleAt(900)), mesh.handleAt(950)],
      [true, false, true, 0],
    );
  });

  test('addInstance overwrites the row at the count', () => {
    const mesh = create().setMatrixAt(0, at(5)).setColorAt(0, [1, 0, 0]);
    const handle = mesh.addInstance();
    assert.deepEqual([mesh.indexOf(handle), xOf(mesh, handle), colorOf(mesh, handle)], [0, 0, [1, 1, 1]]);
  });
});

forEachMesh(({ create }) => {
  test('growth carries every column, and a new instance starts from the defaults', () => {
    const mesh = create({ attributes: { phase: { itemSize: 1, default: [0.5] } } });
    const first = mesh.addInstance(at(3), [1, 0, 0]);
    mesh.setInstanceVisible(first, false).setInstanceAttribute(first, 'phase', 2);
    mesh.setInstanceOpacity(first, 0.25);
    const last = mesh.addInstances({ positions: row(500) }).at(-1);
    const describe = (handle) => [
      xOf(mesh, handle),
      colorOf(mesh, handle),
      mesh.getInstanceVisible(handle),
      mesh.getInstanceAttribute(handle, 'phase'),
    ];
    assert.deepEqual(describe(first), [3, [1, 0, 0], false, 2]);
    assert.deepEqual(describe(last), [499, [1, 1, 1], true, 0.5]);
    assert.deepEqual([mesh.getInstanceOpacity(first), mesh.getInstanceOpacity(last)], [0.25, 1]);
  });

  test('maxCapacity refuses one too many, alone or in bulk, and a removal makes room', () => {
    const mesh = create({ maxCapacity: 40 });
    const handles = mesh.addInstances({ positions: row(39) });
    assertRefused(
      mesh,
      () => mesh.addInstances({ positions: row(2), colors: row(2) }),
      RangeError,
      /^addInstances: .*41.*maxCapacity/,
    );
    mesh.addInstance();
    assertRefused(mesh, () => mesh.addInstance(at(1), 0xff0000), RangeError, /^addInstance: .*maxCapacity/);
    assertRefused(mesh, () => mesh.reserve(41), RangeError, /^reserve: .*41.*maxCapacity/);
    mesh.removeInstance(handles[0]).addInstance();
    assert.equal(mesh.instanceCount, 40);
  });

  test('reserve makes room that adds and removals leave alone', () => {
    const mesh = create().reserve(1000);
    assert.equal(mesh.capacity >= 1000 && mesh.capacity <= 1016, true);
    mesh.addEventListener('resize', () => assert.fail('resized'));
    mesh.removeInstances(mesh.addInstances({ positions: row(1000) }).subarray(1)).reserve(5);
  });

  for (const defragmentThreshold of [0.3, Infinity]) {
    test(`shrinkToFit gives back all but the last of 100,000, at a threshold of ${defragmentThreshold}`, () => {
      const mesh = create({ defragmentThreshold });
      const handles = mesh.addInstances({ positions: row(100_000) });
      for (const handle of handles.subarray(0, -1)) mesh.removeInstance(handle);
      mesh.shrinkToFit();
      assert.deepEqual([mesh.capacity, xOf(mesh, handles.at(-1))], [1, 99_999]);
    });
  }
});

forEachChunkedMesh(({ create, Class }) => {
  test('chunks hold 4096 by default, and growth never adds more than one', () => {
    const mesh = new Class();
    const steps = capacitiesOver(mesh, 20_000).map(([before, after]) => after - before);
    assert.deepEqual([mesh.chunkCount, mesh.maxCapacity, Math.max(...steps) <= 4096], [5, 16_777_216, true]);
  });

  test('holes are reused, sparse chunks are merged and empty ones are freed', () => {
    const mesh = create();
    const handles = mesh.addInstances({ positions: row(160) });
    mesh.removeInstances([handles[3], handles[40]]).addInstances({ positions: row(2) });
    assert.equal(mesh.chunkCount, 10);
    mesh.removeInstances(handles.subarray(144));
    assert.equal(mesh.chunkCount, 9);
    mesh.removeInstances(mesh.handles().filter((_, i) => i % 4 !== 0));
    assert.deepEqual([mesh.instanceCount, mesh.chunkCount], [36, 3]);
    assert.equal(mesh.clearInstances().chunkCount, 0);
  });

  test('a group has small chunks of its own, which removeGroup frees', () => {
    const mesh = create({ chunkSize: 4096 });
    const [numbered, named] = [7, '7'].map((group) => mesh.addInstances({ positions: row(5), group }));
    const loose = mesh.addInstance();
    assert.deepEqual([mesh.chunkCount, mesh.capacity < 100], [3, true]);
    assert.deepEqual([mesh.removeGroup(7), mesh.removeGroup(7), mesh.chunkCount], [5, 0, 2]);
    assert.deepEqual(
      [numbered[0], named[0], loose].map((handle) => mesh.hasInstance(handle)),
      [false, true, true],
    );
  });
});
