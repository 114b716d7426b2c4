// The opacity of each instance, and what it costs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import { forEachMesh } from './entries.mjs';
import { assertRefused, preservingOperations, row } from './helpers.mjs';

const opacitiesOf = (mesh, handles) => Array.from(handles, (handle) => mesh.getInstanceOpacity(handle));

function bytesTakenBy(action) {
  const before = memoryStats().bytesInUse;
  action();
  return memoryStats().bytesInUse - before;
}

forEachMesh(({ create, chunked }) => {
  test('opacities start at 1, are set alone or in bulk, and stay with their instances', () => {
    let mesh = create();
    const handles = [mesh.addInstance(), ...mesh.addInstances({ positions: row(3), opacities: [0, 0.5, 0.75] })];
    assert.deepEqual(opacitiesOf(mesh, handles), [1, 0, 0.5, 0.75]);
    assert.equal(mesh.setInstanceOpacity(handles[2], 0.25), mesh);
    mesh
      .updateInstances([handles[3]], { opacities: Float64Array.of(0.125) })
      .updateInstances(null, { positions: row(4) });
    for (const [name, operation] of Object.entries(preservingOperations(create))) {
      mesh = operation(mesh);
      assert.deepEqual(opacitiesOf(mesh, handles), [1, 0, 0.25, 0.125], `after ${name}`);
    }
    assert.equal(mesh.removeInstance(handles[1]).getInstanceOpacity(mesh.addInstance()), 1);
  });

  test('a mesh pays for opacities only once one is set, whatever else was done to it', () => {
    const count = 2000;
    const elsewhere = (mesh) => create(chunked ? { chunkSize: 1000 } : {}).deserialize(mesh.serialize());
    for (const [name, operation] of Object.entries({ ...preservingOperations(create), elsewhere })) {
      const original = create(chunked ? { chunkSize: 1000 } : {});
      const [handle] = original.addInstances({ positions: row(count) });
      const mesh = operation(original);
      assert.equal(mesh.getInstanceOpacity(handle), 1);
      const bytes = bytesTakenBy(() => mesh.setInstanceOpacity(handle, 0.5));
      assert.ok(bytes >= 4 * count, `after ${name}, the column took only ${bytes} bytes more`);
    }
  });

  test('an opacity that is no finite number, or a wrong number of them, is refused', () => {
    const mesh = create();
    const handles = mesh.addInstances({ positions: row(2) });
    const set = (opacity) => () => mesh.setInstanceOpacity(handles[0], opacity);
    const update = (opacities) => () => mesh.updateInstances(handles, { colors: row(2), opacities });
    assertRefused(mesh, set('1'), TypeError, /^setInstanceOpacity: opacity is "1"/);
    assertRefused(mesh, set(NaN), RangeError, /^setInstanceOpacity: opacity\S* = NaN/);
    assertRefused(mesh, update([0.5, Infinity]), RangeError, /^updateInstances: opacities\[1\] = Infinity/);
    assertRefused(mesh, update([0.5]), RangeError, /^updateInstances: opacities .* each of 2 instances/);
    assertRefused(mesh, update([0.5, true]), TypeError, /^updateInstances: opacities\[1\] is true/);
  });
});
