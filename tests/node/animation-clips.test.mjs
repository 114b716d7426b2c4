// The kinds of clip and track that three.js plays, and how near the samples come to each.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { makeCharacter, throughGltf } from '../three/page/characters.mjs';
import { CLIPS, Crowd, characterWith, evenCharacter, steps, TOLERANCE, turning } from './animation-helpers.mjs';
import { assertClose } from './helpers.mjs';

const { NumberKeyframeTrack, VectorKeyframeTrack } = THREE;
const RISE = [0, 0, -90, 20, 10, -130, -10, 0, -100];

function assertPlays(character, tolerance) {
  const crowd = new Crowd(character);
  crowd.add().play('Clip');
  return crowd.assertBonesOver(steps(seeded(1), 60, 0.1), tolerance);
}

/** The largest errors of a bone and of a hit's distance over all clips. Grazing rays magnify an error without limit. */
function largestErrors(character) {
  const [crowd, random] = [new Crowd(character), seeded(2)];
  const actor = crowd.add();
  let [bone, distance] = [0, 0];
  for (const name of CLIPS) {
    actor.play(name);
    for (let i = 0; i < 150; i++) {
      crowd.update(0.0101);
      bone = Math.max(bone, ...crowd.names.map((each) => actor.boneError(each)));
      for (const raycaster of crowd.rays(random, 4)) {
        const [expected] = raycaster.intersectObjects(crowd.parts(), false);
        const same = ({ part, faceIndex }) =>
          part === expected.object.userData.part && faceIndex === expected.faceIndex;
        const hit = expected && crowd.mesh.raycast(raycaster).find(same);
        if (!hit) continue;
        const normal = expected.face.normal.clone().transformDirection(expected.object.matrixWorld);
        if (normal.dot(raycaster.ray.direction) < -0.5)
          distance = Math.max(distance, Math.abs(hit.distance - expected.distance));
      }
    }
  }
  return { bone, distance };
}

test('evenly spaced keys are played exactly', (t) => {
  const { bone, distance } = largestErrors(evenCharacter());
  t.diagnostic(`bones ${bone.toPrecision(2)}, hits ${distance.toPrecision(2)}`);
  assert.ok(bone < TOLERANCE && distance > 0 && distance < TOLERANCE);
});

test('a key between two samples is cut by a quarter of a sample interval times its change of speed', (t) => {
  const character = makeCharacter();
  for (const track of character.animations[2].tracks) track.times.set([0.1251, 0.3749, 0.4583, 0.7083], 1);
  const { bone, distance } = largestErrors(character);
  t.diagnostic(`bones ${bone.toPrecision(2)}, hits ${distance.toPrecision(2)}`);
  // No hand or hat of 'Jump' changes its speed by over 6 units a second. A ray at 60 degrees doubles the error.
  assert.ok(bone < 6 / 60 / 4 && distance < (2 * 6) / 60 / 4);
});

for (const rate of [24, 25, 30, 50, 90, 120]) {
  test(`jerky keys at ${rate} a second are all hit`, () => {
    const random = seeded(rate);
    const times = Array.from({ length: rate + 8 }, (_, key) => key / rate);
    const angles = times.map(() => random.between(-0.04, 0.04));
    assertPlays(characterWith(() => [turning('Spine', [1, 0, 1], times, angles)]));
  });
}

test('keys that start late or end early hold their values for the rest of the clip', () => {
  assertPlays(characterWith(() => [turning('ArmL', [0, 0, 1], [0.5, 1], [0.5, 1.5])], 2));
});

test('a clip that is shorter than its keys is cut', () => {
  assertPlays(characterWith(() => [turning('ArmL', [0, 0, 1], [0, 2], [0, 2])], 0.5));
});

test('a smooth track follows the curve that it has in a running loop', () => {
  const track = new VectorKeyframeTrack('Hips.position', [0, 0.5, 1], RISE, THREE.InterpolateSmooth);
  const crowd = new Crowd(characterWith(() => [track]));
  crowd.add().play('Clip');
  // A mixer gives the curve other slopes at its ends on the first lap, and without a loop.
  crowd.update(1.01).assertBonesOver(steps(seeded(1), 60, 0.1), 1e-3);
});

test("a glTF file's cubic splines follow their curves", async () => {
  const spline = (track, tangent) => {
    const size = track.getValueSize();
    const keys = Array.from(track.times, (_, key) => [...track.values.subarray(size * key, size * (key + 1))]);
    track.values = new Float32Array(keys.flatMap((value) => [...tangent, ...value, ...tangent]));
    // What the exporter looks for.
    track.createInterpolant = Object.assign(() => {}, { isInterpolantFactoryMethodGLTFCubicSpline: true });
    return track;
  };
  const character = await throughGltf(
    characterWith(() => [
      spline(new VectorKeyframeTrack('Hips.position', [0, 0.5, 1], RISE), [50, 0, 30]),
      spline(turning('ArmL', [1, 0, 0], [0, 0.5, 1], [0, 1, 0.3]), [0.5, 0.3, 0, 0]),
    ]),
  );
  for (const track of character.animations[0].tracks)
    assert.ok(track.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline);
  assertPlays(character, 2e-3);
});

test('a step track holds each value until one sample before the next key', () => {
  const times = [0, 0.25, 0.5, 1];
  const crowd = new Crowd(
    characterWith(() => [turning('ArmL', [0, 1, 0], times, [0, 1, -1, 2], THREE.InterpolateDiscrete)]),
  );
  const actor = crowd.add();
  for (const time of [0, 0.1, 0.25 - 1 / 59, 0.2501, 0.4, 0.5 - 1 / 59, 0.5001, 1 - 1 / 59, 1]) {
    actor.play('Clip', { time, loop: false });
    crowd.assertBones();
  }
});

test('an additive clip adds to the rest pose', () => {
  const character = evenCharacter();
  const clip = THREE.AnimationUtils.makeClipAdditive(character.animations[0], 7);
  assertPlays({ ...character, animations: [Object.assign(clip, { name: 'Clip' })] });
});

test('a bone that spins ten times a second keeps its angle and its length', () => {
  const times = Array.from({ length: 31 }, (_, key) => key / 30);
  const angles = times.map((time) => 20 * Math.PI * time);
  assertPlays(
    characterWith(() => [turning('ArmL', [0, 0, 1], times, angles)]),
    1e-3,
  );
});

test('keys whose quaternions change sign take the short way', () => {
  assertPlays(characterWith(() => [turning('ArmL', [0, 1, 0], [0, 0.5, 1], [0.2, 0.9 + 2 * Math.PI, 0.1])]));
});

test('a clip of no length is a pose, and a clip with no tracks is the rest pose', () => {
  for (const tracks of [[turning('ArmL', [0, 0, 1], [0], [1])], []]) {
    const crowd = new Crowd(characterWith(() => tracks));
    for (const loop of [true, false]) {
      const { handle, reference } = crowd.add();
      crowd.mesh.playInstance(handle, 'Clip', { loop, time: 0.3 });
      // A mixer that loops such a clip divides by its length.
      reference.play('Clip', { loop: false });
    }
    crowd.assertBonesOver([0.1, 10]);
    for (const { handle } of crowd.actors) assert.equal(crowd.mesh.getInstanceAnimation(handle).time, 0);
  }
});

const TRACKS = {
  'a bone by uuid': (find) => new VectorKeyframeTrack(`${find('Hips').uuid}.position`, [0, 0.5, 1], RISE),
  "a bone through a mesh's bones": () => new VectorKeyframeTrack('Body.bones[Hips].position', [0, 0.5, 1], RISE),
  'one Euler angle': () => new NumberKeyframeTrack('Hips.rotation[x]', [0, 0.5, 1], [0, 1, -0.5]),
  'one coordinate': () => new NumberKeyframeTrack('Spine.position[y]', [0, 0.5, 1], [20, 50, 30]),
  'the armature'(find) {
    // Stock hits have their normals in the space that a skinned mesh has now, and ours in the one that it has at rest.
    find('Character').attach(find('Body'));
    return turning('Armature', [1, 1, 0], [0, 1], [0, 2]);
  },
  'the shape itself': () => new VectorKeyframeTrack('.position', [0, 1], [0, 0, 0, 1, 0, 2]),
  'a rigid part under a bone': () => turning('Hat', [1, 0, 0], [0, 1], [0, 2]),
  'a part outside the skeleton': () => new VectorKeyframeTrack('Base.position', [0, 1], [0, 0, 0, 1, 0, 2]),
  'a skinned mesh, which stays with its bones': () =>
    new VectorKeyframeTrack('Sleeves.position', [0, 1], [0, 0, 0, 3, 0, 0]),
  'a mirroring scale': () => new VectorKeyframeTrack('Head.scale', [0, 1], [-1, 1, 1, -2, 1, 0.5]),
};

for (const [name, make] of Object.entries(TRACKS)) {
  test(`a track may name ${name}`, (t) => {
    const warn = t.mock.method(console, 'warn');
    const character = characterWith((find) => [make(find)]);
    const crowd = new Crowd(character);
    // A clone has other uuids.
    const [track] = character.animations[0].tracks;
    track.name = track.name.replace(character.scene.getObjectByName('Hips').uuid, 'Hips');
    crowd.add().play('Clip');
    crowd.assertBonesOver(steps(seeded(3), 20)).assertHits(seeded(4));
    assert.equal(warn.mock.callCount(), 0);
  });
}

test("a skinned mesh may be the shape itself, with tracks such as '.bones[Hips].position'", () => {
  const { scene, animations } = characterWith(() => [
    new VectorKeyframeTrack('.bones[Hips].position', [0, 0.5, 1], RISE),
  ]);
  const body = scene.getObjectByName('Body').removeFromParent().add(scene.getObjectByName('Armature'));
  assertPlays({ scene: body, animations }).assertHits(seeded(5));
});

test('a bone may shrink to nothing and grow back', () => {
  const scales = [1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1];
  const character = characterWith(() => [
    new VectorKeyframeTrack('ArmR.scale', [0, 0.25, 0.75, 1], scales),
    turning('ArmR', [0, 0, 1], [0, 1], [0, 2]),
  ]);
  const crowd = assertPlays(character);
  crowd.actors[0].play('Clip', { time: 0.5 });
  crowd.assertBones();
  for (const raycaster of crowd.rays(seeded(6), 30))
    for (const { distance } of crowd.mesh.raycast(raycaster)) assert.ok(Number.isFinite(distance));
});

test('a bone with no size at rest may grow in a clip', () => {
  const character = characterWith(() => [new VectorKeyframeTrack('Head.scale', [0, 1], [0.5, 0.5, 0.5, 2, 2, 2])]);
  character.scene.getObjectByName('Head').scale.setScalar(0);
  assertPlays(character).assertHits(seeded(7));
});

test('an armature with no size at rest may grow in a clip, with the skinned mesh under it', () => {
  const character = characterWith(() => [
    new VectorKeyframeTrack('Armature.scale', [0, 1], [0, 0, 0, 0.01, 0.01, 0.01]),
  ]);
  character.scene.getObjectByName('Armature').scale.setScalar(0);
  const crowd = new Crowd(character);
  crowd.add().play('Clip', { time: 0.9 });
  const ray = new THREE.Raycaster(new THREE.Vector3(0.02, 1.1, 9), new THREE.Vector3(0, 0, -1));
  const [{ distance }] = ray.intersectObjects(crowd.assertBones().parts(), false);
  assertClose(ray.intersectObject(crowd.mesh)[0]?.distance, distance);
});

test('objects without a skin play their clips', () => {
  const named = (object, name) => Object.assign(object, { name });
  const blade = named(new THREE.Mesh(new THREE.BoxGeometry(3, 0.4, 0.1)), 'Blade').translateX(1);
  const hub = named(new THREE.Group(), 'Hub').translateY(3).add(blade);
  const scene = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry(0.5, 5, 0.5)).translateZ(-1), hub);
  const clip = new THREE.AnimationClip('Turn', 3, [turning('Hub', [0, 0, 1], [0, 1, 2, 3], [0, 2, 4, 6])]);
  const crowd = Object.assign(new Crowd({ scene, animations: [clip] }), { names: ['Hub', 'Blade'] });
  crowd.add().play('Turn');
  crowd.assertBonesOver(steps(seeded(8), 20)).assertHits(seeded(9));
});
