// The memory of poses, fades and baked clips comes back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import { BatchedInstancedMesh } from 'myriad-mesh/three';
import { seeded } from '../support/random.mjs';
import { Crowd, skeletonOf } from './animation-helpers.mjs';
import { assertFreed, settledBytes } from './batched-helpers.mjs';
import { box } from './entries.mjs';
import { row } from './helpers.mjs';

const posed = ({ mesh, model, character }) => {
  const handle = mesh.addInstance(model);
  mesh.setInstancePose(handle, skeletonOf(character.scene));
  return handle;
};

/** Each is given a crowd, and a posed instance of it. */
const CYCLES = {
  'a new pose': ({ mesh, character }, handle) => mesh.setInstancePose(handle, skeletonOf(character.scene)),
  'a pose that a clip ends': ({ mesh, character }, handle) =>
    mesh.setInstancePose(handle, skeletonOf(character.scene)).playInstance(handle, 'Walk'),
  'a pose that a bulk call ends': ({ mesh, character }, handle) =>
    mesh.setInstancePose(handle, skeletonOf(character.scene)).updateInstances([handle], { clips: [1] }),
  'an interrupted fade': ({ mesh }, handle) => mesh.playInstance(handle, 'Wave', { fade: 1 }).update(0.1),
  'a posed instance that is removed': (crowd) => crowd.mesh.removeInstance(posed(crowd)),
  'a posed instance that is removed in bulk': (crowd) => crowd.mesh.removeInstances([posed(crowd)]),
  'an instance that is removed in a fade from a pose'(crowd) {
    const handle = posed(crowd);
    crowd.mesh.playInstance(handle, 'Walk', { fade: 5 }).removeInstance(handle);
  },
  clearInstances(crowd) {
    posed(crowd);
    crowd.mesh.clearInstances();
  },
  'undo of a posed instance': ({ mesh }, handle) => mesh.restoreInstance(mesh.takeInstance(handle)),
  'a snapshot with a pose': ({ mesh }) => mesh.deserialize(mesh.serialize()),
};

for (const [name, cycle] of Object.entries(CYCLES)) {
  test(`the heap stays flat over thousands of cycles (${name})`, async () => {
    await settledBytes();
    const crowd = new Crowd();
    const handle = posed(crowd);
    const after = (count) => {
      for (let i = 0; i < count; i++) cycle(crowd, handle);
      return memoryStats().bytesInUse;
    };
    const [early, late] = [after(500), after(4000)];
    // One pose takes over 400 B.
    assert.ok(late < early + 40_000, `${early} bytes, then ${late}`);
    crowd.mesh.delete();
  });
}

test('the heap stays flat while animated models with posed instances stream in and out', async () => {
  await settledBytes();
  const [{ mesh, character }, random, resident] = [new Crowd(), seeded(1), []];
  const after = (count) => {
    for (let i = 0; i < count; i++) {
      const model = mesh.addModel(character.scene, { animations: character.animations });
      resident.push(model);
      mesh.addInstances({ model, positions: row(3), clips: [0, 1, 2] });
      for (let k = 0; k < 5; k++) posed({ mesh, model, character });
      assert.ok(mesh.querySphere({ center: [0, 1, 0], radius: 1 }, { exact: true }).length > 0);
      if (resident.length > 4) mesh.removeModel(...resident.splice(random.below(4), 1));
    }
    return memoryStats().bytesInUse;
  };
  const [early, late] = [after(30), after(200)];
  // The clips of one model take over 70 kB.
  assert.ok(late < early + 70_000, `${early} bytes, then ${late}`);
  mesh.delete();
});

test('delete frees a crowd and its clone at once, and a dropped one is collected', () =>
  assertFreed(() => new Crowd().addEveryState(seeded(2)).assertHits(seeded(3), 10).mesh));

test('a mesh with no animated model takes no memory for update, or for reading what plays', async () => {
  await settledBytes();
  const mesh = new BatchedInstancedMesh();
  const [handle] = mesh.addInstances({ model: mesh.addModel(box), positions: row(10_000) });
  const { bytesInUse } = memoryStats();
  mesh.update(1).getInstanceAnimation(handle);
  assert.equal(memoryStats().bytesInUse, bytesInUse);
  assert.equal('animation' in mesh.takeInstance(handle), false);
  mesh.delete();
});
