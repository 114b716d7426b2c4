// Version 3 of the snapshot format, which holds what each instance plays.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BatchedInstancedMesh as RootMesh } from 'myriad-mesh';
import * as THREE from 'three';
import { Crowd, chain, skeletonOf } from './animation-helpers.mjs';
import { box } from './entries.mjs';
import { assertClose, assertRefused, at } from './helpers.mjs';
import { singles, withHeader, words } from './snapshot-bytes.mjs';

const fixture = readFileSync(new URL('fixtures/snapshot-v3.bin', import.meta.url));

const versionOf = (mesh) => Buffer.from(mesh.serialize()).readUInt32LE(8);

/** Two bones. In its one clip, the first turns about z by a quarter of a radian a second, for two seconds. */
const create = () => new Crowd(chain(2, 2)).mesh;

const HANDLES = [0x2000000, 0x2000001, 0x2000002, 0x2000003, 0x2000004];
/** An action is a clip (-1 for rest, -2 for a pose), a time, a speed and whether it loops. */
const [RESTING, POSED] = [
  [-1, 0, 1, 1],
  [-2, 0, 1, 1],
];
/** The action, the one that fades out, the weight of the first, and how much that grows in a second. */
const PLAYBACKS = [
  [RESTING, RESTING, 1, 0],
  [[0, 1.5, -2, 0], RESTING, 1, 0],
  [[0, 0.5, 1, 1], [0, 1.5, 0.5, 1], 0.25, 0.5],
  [POSED, RESTING, 1, 0],
  [[0, 1, 0, 1], POSED, 0.5, 1],
];
/** The position, quaternion and scale of each bone. */
const poseAt = (z) => [
  [0, 0, z, 0, 0, 0, 1, 1, 1, 1],
  [0, 3, 0, 0, 1, 0, 0, 2, 2, 2],
];
const POSES = [poseAt(4), poseAt(8)];

/** The fixture, laid out from the format alone: models (8) and playbacks (16), no attribute and one run. */
function documented({ playbacks = PLAYBACKS, poses = POSES, version = 3 } = {}) {
  const body = Buffer.concat([
    words(5, 8 | 16, 0, 1),
    words(5, 0xffffffff),
    words(...HANDLES),
    singles(HANDLES.map((_, i) => at(i).elements)),
    singles(1, 1, 1, 1, 1),
    singles(...playbacks),
    ...poses.flatMap((pose) => [words(pose.length), singles(pose)]),
  ]);
  return withHeader(version, body);
}

/** For each instance, the angle of its first bone and how far that has moved along z. */
function assertFirstBones(mesh, expected) {
  const matrixOf = ([angle, z], x) => new THREE.Matrix4().makeRotationZ(angle).setPosition(x, 0, z).elements;
  assertClose(
    HANDLES.map((handle) => mesh.getInstanceBone(handle, 'Bone0', [])),
    expected.map(matrixOf),
  );
}

test('the fixture of version 3 is what the documented format gives', () => {
  assert.deepEqual(fixture, documented());
});

test('the fixture of version 3 loads whole, is saved as the same bytes, and plays on', () => {
  const mesh = create().update(1000).deserialize(fixture);
  assert.deepEqual(Buffer.from(mesh.serialize()), fixture);
  assertClose(mesh.getInstanceAnimation(HANDLES[1]), { clip: { name: 'Turn' }, time: 1.5, speed: -2, loop: false });
  assertClose(mesh.getInstanceBone(HANDLES[3], 'Bone1', []), at(3, 3, 4).scale(new THREE.Vector3(-2, 2, -2)).elements);
  assertFirstBones(mesh, [
    [0, 0],
    [1.5 / 4, 0],
    [(0.25 * 0.5 + 0.75 * 1.5) / 4, 0],
    [0, 4],
    [0.5 / 4, 4],
  ]);
  assertFirstBones(mesh.update(0.5), [
    [0, 0],
    [0.5 / 4, 0],
    [(0.5 * 1 + 0.5 * 1.75) / 4, 0],
    [0, 4],
    [1 / 4, 0],
  ]);
});

test('a snapshot stays at version 2 until something plays or is posed', () => {
  for (const start of [
    (mesh, handle) => mesh.playInstance(handle, 'Turn'),
    (mesh, handle) => mesh.updateInstances([handle], { clips: [0] }),
    (mesh, handle) => mesh.setInstancePose(handle, skeletonOf(chain(2).scene)),
  ]) {
    const mesh = create();
    const handle = mesh.addInstance(1);
    mesh.update(1).restoreInstance(mesh.takeInstance(handle));
    assert.equal(versionOf(mesh), 2);
    assert.equal(versionOf(start(mesh, handle)), 3);
  }
});

test('a snapshot of version 2 puts a crowd at rest, and it can play again', () => {
  const crowd = new Crowd();
  const actor = crowd.add();
  const bytes = crowd.mesh.serialize();
  crowd.mesh.playInstance(actor.handle, 'Walk').update(0.3).deserialize(bytes);
  crowd.assertBones();
  actor.play('Wave', { fade: 1 });
  crowd.assertBonesOver([0.3]);
});

test('a snapshot is refused by a mesh whose model lacks its clips or has other bones', () => {
  const root = new RootMesh();
  root.addModel(box);
  for (const [mesh, message] of [
    [root, /clip/],
    [new Crowd({ scene: box }).mesh, /clip/],
    [new Crowd({ scene: chain(2).scene }).mesh, /clip/],
    [new Crowd(chain(3, 2)).mesh, /bones/],
  ]) {
    mesh.addInstance(1);
    assertRefused(mesh, () => mesh.deserialize(fixture), RangeError, message);
  }
});

test('a snapshot with an unusable playback or pose is refused, and the mesh plays on', () => {
  const mesh = create().deserialize(fixture);
  const second = (...playback) => ({ playbacks: PLAYBACKS.with(1, playback) });
  for (const [change, message] of [
    [{ version: 2 }, /damaged/],
    ...[1, 0.5, -3].map((clip) => [second([clip, 0, 1, 1], RESTING, 1, 0), /clip/]),
    [second(RESTING, [1, 0, 1, 1], 0.5, 1), /clip/],
    [second([0, NaN, 1, 1], RESTING, 1, 0), /finite/],
    [second([0, 0, 1, 2], RESTING, 1, 0), /loop/],
    [second(RESTING, RESTING, 1.5, 1), /weight/],
    [second(RESTING, RESTING, 0.5, -1), /rate/],
    [second(POSED, RESTING, 1, 0), /damaged/],
    [{ poses: [...POSES, poseAt(0)] }, /damaged/],
    [{ poses: [poseAt(4), poseAt(8).slice(1)] }, /bones/],
    [{ poses: [poseAt(4), poseAt(Infinity)] }, /finite/],
  ])
    assertRefused(mesh, () => mesh.deserialize(documented(change)), RangeError, message);
});
