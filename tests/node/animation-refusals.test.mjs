// What is refused, by its cause and with nothing half applied.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import { BatchedInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { Crowd, chain, evenCharacter, skeletonOf } from './animation-helpers.mjs';
import { assertModelsKept, settledBytes } from './batched-helpers.mjs';
import { BOX_MODEL, box, forEachBatchedMesh, forEachMesh } from './entries.mjs';
import { assertRefused, row } from './helpers.mjs';

const LISTED = /Walk.*Wave.*Jump/;

/** Each spoils a good character, whose 'Sleeves' it is also given. */
const CHARACTERS = {
  'one clip for a list': [(it) => Object.assign(it, { animations: it.animations[0] }), TypeError, /animations/],
  'a name for a clip': [({ animations }) => animations.push('Run'), TypeError, /animations\[3\]/],
  'null for a clip': [({ animations }) => animations.push(null), TypeError, /animations\[3\]/],
  'a clip as JSON': [({ animations }) => animations.push(animations[0].toJSON()), TypeError, /animations\[3\]/],
  'null for a track': [({ animations }) => animations[1].tracks.push(null), TypeError, /animations\[1\]|Wave/],
  'a track name that cannot be parsed': [
    ({ animations }) => Object.assign(animations[1].tracks[0], { name: 'nonsense' }),
    TypeError,
    /nonsense/,
  ],
  'too few inverses': [(_, { skeleton }) => skeleton.boneInverses.splice(3), TypeError, /inverse/i],
  'clips for a geometry': [(it) => Object.assign(it, { scene: box }), TypeError, /animations/],
  'clips for a list of parts': [(it) => Object.assign(it, { scene: [{ geometry: box }] }), TypeError, /animations/],
  'bones outside the shape': [
    ({ scene }) => scene.getObjectByName('LegR').removeFromParent(),
    TypeError,
    /LegR|outside/,
  ],
  'a detached skin': [
    (_, skin) => Object.assign(skin, { bindMode: THREE.DetachedBindMode }),
    TypeError,
    /Sleeves.*detached/i,
  ],
  'a skin with no skeleton': [(_, skin) => delete skin.skeleton, TypeError, /Sleeves.*skeleton/],
  'no skinIndex': [(_, { geometry }) => geometry.deleteAttribute('skinIndex'), TypeError, /Sleeves.*skinIndex/],
  'no skinWeight': [(_, { geometry }) => geometry.deleteAttribute('skinWeight'), TypeError, /Sleeves.*skinWeight/],
  'an index past the skeleton': [
    (_, { geometry }) => geometry.attributes.skinIndex.setX(7, 9),
    RangeError,
    /skinIndex/,
  ],
  'a negative weight': [(_, { geometry }) => geometry.attributes.skinWeight.setY(7, -0.1), RangeError, /weight/i],
  'a weight that is NaN': [(_, { geometry }) => geometry.attributes.skinWeight.setX(7, NaN), RangeError, /weight/i],
  'an infinite weight': [(_, { geometry }) => geometry.attributes.skinWeight.setX(7, Infinity), RangeError, /weight/i],
  'a key that is NaN': [({ animations }) => animations[1].tracks[0].values.fill(NaN, 8, 9), RangeError, /Wave.*finite/],
  'a time that is NaN': [({ animations }) => animations[1].tracks[0].times.fill(NaN, 8, 9), RangeError, /Wave.*finite/],
  'an infinite key': [
    ({ animations }) => animations[2].tracks[0].values.fill(Infinity, 4, 5),
    RangeError,
    /Jump.*finite/,
  ],
  'a duration that is NaN': [
    ({ animations }) => Object.assign(animations[1], { duration: NaN }),
    RangeError,
    /Wave|animations\[1\]/,
  ],
  'an endless clip': [
    ({ animations }) => Object.assign(animations[1], { duration: Infinity }),
    RangeError,
    /Wave|animations\[1\]/,
  ],
  'an inverse that is not finite': [
    (_, { skeleton }) => skeleton.boneInverses[3].elements.fill(NaN),
    RangeError,
    /finite/,
  ],
};

for (const [name, [spoil, type, message]] of Object.entries(CHARACTERS)) {
  test(`addModel refuses ${name}, and leaves no model or memory behind`, async () => {
    const before = await settledBytes();
    const [mesh, character] = [new BatchedInstancedMesh(), evenCharacter()];
    spoil(character, character.scene.getObjectByName('Sleeves'));
    const add = () => mesh.addModel(character.scene, { animations: character.animations });
    assertModelsKept(mesh, add, type, RegExp(`^addModel: .*(${message.source})`, message.flags));
    const { scene, animations } = evenCharacter();
    assert.equal(mesh.addModel(scene, { animations }), 1);
    mesh.delete();
    assert.equal(memoryStats().bytesInUse, before);
  });
}

test('a level on bones that the shape does not have is refused', () => {
  const [mesh, { scene, animations }] = [new BatchedInstancedMesh(), evenCharacter()];
  const levels = [{ shape: chain().scene, distance: 5 }];
  assertModelsKept(mesh, () => mesh.addModel(scene, { animations, levels }), TypeError, /Bone0|bone/);
});

test('from refuses a skinned character', () => {
  assert.throws(() => BatchedInstancedMesh.from(evenCharacter().scene), { name: 'TypeError', message: /is skinned/ });
});

test('a model may have 1,024 bones, and no more', () => {
  const crowd = Object.assign(new Crowd(chain(1024)), { names: ['Bone0', 'Bone1023'] });
  crowd.add().play('Turn', { time: 0.05 });
  crowd.assertBones();
  assertModelsKept(crowd.mesh, () => crowd.mesh.addModel(chain(1025).scene), RangeError, /bones.*1,?024/);
});

test('over 256 MiB of samples are refused before any is taken', () => {
  const [mesh, { scene, animations }] = [new BatchedInstancedMesh(), chain(1000, 3600)];
  const [track] = animations[0].tracks;
  const interpolant = track.createInterpolant();
  track.createInterpolant = () => Object.assign(interpolant, { evaluate: () => assert.fail('it was sampled') });
  const { heapBytes } = memoryStats();
  assertModelsKept(mesh, () => mesh.addModel(scene, { animations }), RangeError, /sampled clips.*(256 MiB|268435456)/);
  assert.equal(memoryStats().heapBytes, heapBytes);
});

/** `refusals` gives `[call, type, message]` for a crowd in every state. Each is tried on each of its instances. */
function assertAllRefused(refusals) {
  const crowd = new Crowd().addEveryState(seeded(1));
  const rock = crowd.mesh.addInstance(crowd.mesh.addModel(box));
  for (const { handle } of crowd.actors)
    for (const [call, type, message] of refusals({ ...crowd, handle, rock }))
      assertRefused(crowd.mesh, call, type, message);
  crowd.assertBonesOver([0.3]);
}

test("an unknown clip is refused with a list of the model's", () => {
  const stranger = new THREE.AnimationClip('Run', 1, []);
  assertAllRefused(({ mesh, handle, rock }) => [
    [() => mesh.playInstance(handle, 'Run', { fade: 1 }), RangeError, /^playInstance: .*"Run".*Walk.*Wave.*Jump/],
    [() => mesh.playInstance(handle, 'walk'), RangeError, LISTED],
    [() => mesh.playInstance(handle, 'constructor'), RangeError, LISTED],
    [() => mesh.playInstance(handle, stranger), RangeError, LISTED],
    [() => mesh.playInstance(handle), TypeError, /^playInstance: clip/],
    [() => mesh.playInstance(rock, 'Walk'), RangeError, /^playInstance: /],
  ]);
});

test('a wrong option of playInstance is refused by its name', () => {
  const options = [
    [{ fadeIn: 1 }, TypeError, /"fadeIn"/],
    [{ loop: 1 }, TypeError, /loop/],
    [{ loop: THREE.LoopOnce }, TypeError, /loop/],
    [{ time: '1' }, TypeError, /time/],
    [{ fade: -1 }, RangeError, /fade/],
    [0.5, TypeError, /options/],
    ...['time', 'speed', 'fade'].flatMap((key) =>
      [NaN, Infinity, -Infinity].map((value) => [{ [key]: value }, RangeError, RegExp(key)]),
    ),
    [{ speed: 1e39 }, RangeError, /speed/],
  ];
  assertAllRefused(({ mesh, handle }) =>
    options.map(([given, ...error]) => [() => mesh.playInstance(handle, 'Wave', given), ...error]),
  );
});

test('update refuses a step that is not finite, or that takes the clock past its end', () => {
  assertAllRefused(({ mesh }) => [
    ...[NaN, Infinity, -Infinity, 2 ** 30 + 1, -(2 ** 30) - 9].map((seconds) => [
      () => mesh.update(seconds),
      RangeError,
      /^update: /,
    ]),
    ...[undefined, '1'].map((seconds) => [() => mesh.update(seconds), TypeError, /^update: seconds/]),
  ]);
});

test('a bulk call with one wrong item applies none', () => {
  const wrong = [
    [{ clips: [0, 3] }, RangeError, LISTED],
    ...[-2, 0.5, NaN, 2 ** 32].map((clip) => [{ clips: [0, clip] }, RangeError, /clips/]),
    [{ clips: [0, 'Walk'] }, TypeError, /clips\[1\]/],
    [{ clips: [0] }, RangeError, /clips/],
    [{ clips: [0, 1], times: [0, NaN] }, RangeError, /times/],
    [{ clips: [0, 1], speeds: [1, Infinity] }, RangeError, /speeds/],
    [{ speeds: [1, 1, 1] }, RangeError, /speeds/],
    [{ clips: [0, 1], opacities: [1, NaN] }, RangeError, /opacities/],
  ];
  assertAllRefused(({ mesh, model, handle, rock, actors }) => [
    ...wrong.flatMap(([data, ...error]) => [
      [() => mesh.addInstances({ model, positions: row(2), ...data }), ...error],
      [() => mesh.updateInstances([handle, actors[0].handle], { positions: row(2), ...data }), ...error],
    ]),
    [() => mesh.updateInstances([handle, rock], { clips: [0, 0] }), RangeError, /clips/],
    [() => mesh.updateInstances([handle, 5], { clips: [0, 0] }), RangeError, /handle/],
    [() => mesh.updateInstances([handle], { model: mesh.getInstanceModel(rock), clips: [0] }), RangeError, /clips/],
  ]);
});

test('a refused call on a crowd that has never played leaves its snapshot as it was', () => {
  for (const [refused, message] of [
    [({ mesh, model }) => mesh.addInstances({ model, positions: row(1), clips: [0], opacities: [NaN] }), /opacities/],
    [({ mesh }) => mesh.updateInstances(null, { clips: [0], opacities: [NaN] }), /opacities/],
    [({ mesh }, record) => mesh.restoreInstance({ ...record, opacity: NaN }), /opacity/],
  ]) {
    const crowd = new Crowd();
    crowd.add();
    const record = crowd.mesh.takeInstance(crowd.add().handle);
    assertRefused(crowd.mesh, () => refused(crowd, record), RangeError, message);
  }
});

test('a record with a wrong animation is refused, and the good one still restores', () => {
  const crowd = new Crowd();
  const { mesh } = crowd;
  const { handle } = crowd.add().play('Walk').play('Wave', { fade: 1 });
  crowd.update(0.3).actors[0].play('Jump', { fade: 1 });
  const record = crowd.update(0.3).mesh.takeInstance(handle);
  const { pose, fade } = record.animation;
  for (const [change, type, message] of [
    [{ clip: 3 }, RangeError, /clip/],
    [{ clip: 'Walk' }, TypeError, /record\.animation\.clip/],
    [{ time: NaN }, RangeError, /finite/],
    [{ loop: 1 }, TypeError, /record\.animation\.loop/],
    [{ fade: { ...fade, weight: 2 } }, RangeError, /weight/],
    [{ fade: { ...fade, from: null } }, TypeError, /fade\.from/],
    [{ pose: undefined }, RangeError, /pose/],
    [{ pose: pose.slice(1) }, RangeError, /pose/],
    [{ pose: pose.slice(10) }, RangeError, /bones/],
    [{ pose: pose.with(4, Infinity) }, RangeError, /finite/],
  ])
    assertRefused(
      mesh,
      () => mesh.restoreInstance({ ...record, animation: { ...record.animation, ...change } }),
      type,
      message,
    );
  mesh.restoreInstance(record);
  crowd.assertBonesOver([0.3]);
});

test('a pose is refused unless it is a skeleton of the model with finite bones', () => {
  const broken = skeletonOf(evenCharacter().scene);
  broken.bones[8].position.x = NaN;
  assertAllRefused(({ mesh, character, handle, rock }) => [
    [() => mesh.setInstancePose(handle, character.scene), TypeError, /^setInstancePose: skeleton/],
    [() => mesh.setInstancePose(handle, skeletonOf(chain(3).scene)), RangeError, /^setInstancePose: .*bone/],
    [() => mesh.setInstancePose(handle, new THREE.Skeleton()), RangeError, /^setInstancePose: .*bone/],
    [() => mesh.setInstancePose(handle, broken), RangeError, /^setInstancePose: .*finite/],
    [() => mesh.setInstancePose(rock, skeletonOf(character.scene)), TypeError, /^setInstancePose: .*has no bones/],
  ]);
});

test("an unknown bone is refused with a list of the model's", () => {
  assertAllRefused(({ mesh, handle, rock }) => [
    [() => mesh.getInstanceBone(handle, 'Tail', []), RangeError, /^getInstanceBone: .*"Tail".*Hips.*Spine/],
    [() => mesh.getInstanceBone(handle, 0, []), TypeError, /^getInstanceBone: name/],
    [() => mesh.getInstanceBone(handle, 'Hips'), TypeError, /^getInstanceBone: target/],
    [() => mesh.getInstanceBone(rock, 'Hips', []), TypeError, /^getInstanceBone: .*has no bones/],
  ]);
});

function refusesAnimationKeys({ create, batched }) {
  test('bulk calls refuse clips, times and speeds', () => {
    const [mesh, data] = [create(), { positions: row(1), ...(batched && { model: BOX_MODEL }) }];
    mesh.addInstances(data);
    for (const key of ['clips', 'times', 'speeds']) {
      assertRefused(mesh, () => mesh.addInstances({ ...data, [key]: [0] }), TypeError, RegExp(`"${key}"`));
      assertRefused(mesh, () => mesh.updateInstances(null, { [key]: [0] }), TypeError, RegExp(`"${key}"`));
    }
  });
}

forEachMesh(refusesAnimationKeys);
forEachBatchedMesh((kind) => {
  if (kind.entry.isThree) return;
  refusesAnimationKeys(kind);

  test('addModel refuses animations', () => {
    const mesh = kind.create();
    assertModelsKept(mesh, () => mesh.addModel(box, { animations: [] }), TypeError, /"animations"/);
  });
});
