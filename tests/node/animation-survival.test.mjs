// Clips, fades and poses stay with their instances, whatever is done to the mesh.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BatchedInstancedMesh } from 'myriad-mesh/three';
import { seeded } from '../support/random.mjs';
import { CLIPS, Crowd, ragdoll, skeletonOf } from './animation-helpers.mjs';
import { box } from './entries.mjs';
import { assertClose, randomMatrix, row } from './helpers.mjs';

const takeAll = (mesh) => Array.from(mesh.handles(), (handle) => mesh.takeInstance(handle));

/** Other instances, of which some play and some are posed. */
function addOthers({ mesh, model, character }) {
  const handles = mesh.addInstances({ model, positions: row(300), clips: Array(300).fill(1) });
  for (const handle of handles.subarray(0, 40)) mesh.setInstancePose(handle, skeletonOf(character.scene));
  return handles;
}

/** With the same models, instances of its own and another clock. */
function otherMesh(seconds) {
  const other = new Crowd().update(seconds);
  addOthers(other);
  return other.mesh;
}

/** Each returns the mesh to go on with. */
const OPERATIONS = {
  growth: (crowd) => crowd.mesh.removeInstances(addOthers(crowd)),
  'the removal of others and defragmenting'(crowd) {
    // The instances come back behind the others, so that they must move when those go.
    const [records, others] = [takeAll(crowd.mesh), addOthers(crowd)];
    for (const record of records) crowd.mesh.restoreInstance(record);
    crowd.mesh.removeInstances(others).defragment();
    return crowd.mesh.shrinkToFit();
  },
  'the removal of another animated model'({ mesh, character }) {
    const model = mesh.addModel(character.scene, { animations: character.animations.toReversed() });
    addOthers({ mesh, model, character });
    mesh.removeModel(model);
    return mesh;
  },
  'undo through JSON, some time later'({ mesh }) {
    const records = JSON.parse(JSON.stringify(takeAll(mesh)));
    mesh.update(1234.567);
    for (const record of records.reverse()) mesh.restoreInstance(record);
    return mesh;
  },
  'a snapshot that is loaded later'({ mesh }) {
    const bytes = mesh.serialize();
    return mesh.update(0.77).deserialize(bytes);
  },
  'a snapshot into a mesh with an earlier clock': ({ mesh }) => otherMesh(0).deserialize(mesh.serialize()),
  'a snapshot into a mesh whose clock has run for days': ({ mesh }) =>
    otherMesh(3e5 + 0.1).deserialize(mesh.serialize()),
  'copy, and the end of the source'({ mesh }) {
    const copy = otherMesh(77.7).copy(mesh);
    mesh.delete();
    return copy;
  },
  'copy into a mesh that had no animation'({ mesh }) {
    const copy = new BatchedInstancedMesh();
    copy.addInstance(copy.addModel(box));
    return copy.copy(mesh);
  },
  'clone, while the source goes another way'(crowd) {
    const { mesh, character } = crowd;
    const clone = mesh.clone();
    for (const handle of mesh.handles()) mesh.setInstancePose(handle, skeletonOf(character.scene));
    mesh.update(0.4).removeModel(crowd.model);
    return clone;
  },
  'dispose and a new attribute'({ mesh }) {
    mesh.dispose();
    mesh.addAttribute('age', { itemSize: 1 });
    return mesh;
  },
};

for (const [name, operation] of Object.entries(OPERATIONS)) {
  test(`clips, fades and poses go on after ${name}`, () => {
    const random = seeded(1);
    const crowd = new Crowd().update(500.3).addEveryState(random);
    const playing = () =>
      crowd.actors.map(({ handle }) => {
        const { clip, ...others } = crowd.mesh.getInstanceAnimation(handle);
        return clip && { name: clip.name, ...others };
      });
    const before = playing();
    crowd.mesh = operation(crowd);
    assertClose(playing(), before, 1e-4);
    crowd.assertHits(random, 15).assertBonesOver([0.4, 0.9, 0.7]);
    crowd.addEveryState(random).assertBones();
  });
}

test('a record that lacks an animation restores at rest', () => {
  const crowd = new Crowd();
  const { handle } = crowd.add();
  const { animation, ...record } = crowd.mesh.playInstance(handle, 'Walk').takeInstance(handle);
  assert.deepEqual(JSON.parse(JSON.stringify(animation)), animation);
  crowd.mesh.restoreInstance(record);
  crowd.assertBonesOver([0.3]);
});

test('every instance matches its stock twin through random plays, poses, removals, undo, snapshots and clones', () => {
  const [crowd, random, taken] = [new Crowd(), seeded(2), []];
  const pick = () => random.pick(crowd.actors);
  const drop = () => crowd.actors.splice(random.below(crowd.actors.length), 1)[0];
  const play = () =>
    pick().play(random.pick([...CLIPS, null]), {
      time: 0.8 * random(),
      speed: random.between(-2, 2),
      loop: random() < 0.7,
      fade: random.pick([0, 0.5, 2]),
    });
  const actions = [
    play,
    play,
    play,
    () => pick().pose(ragdoll(random, crowd.character.scene)),
    () => crowd.update(0.3 * random()),
    () => crowd.update(0.3 * random()),
    () => crowd.mesh.removeInstance(drop().handle),
    () => crowd.mesh.defragment(),
    () => {
      const actor = drop();
      taken.push([actor, crowd.mesh.takeInstance(actor.handle)]);
    },
    () => {
      for (const [actor, record] of taken.splice(0)) {
        crowd.mesh.restoreInstance(record);
        crowd.actors.push(actor);
      }
    },
    () => taken.length || crowd.mesh.deserialize(crowd.mesh.serialize()),
    () => taken.length || Object.assign(crowd, { mesh: crowd.mesh.clone() }),
  ];
  for (let step = 0; step < 600; step++) {
    while (crowd.actors.length < 6) crowd.add(randomMatrix(random));
    random.pick(actions)();
    crowd.assertBones();
  }
});
