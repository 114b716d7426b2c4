// Bone matrices of playing and fading instances, against an AnimationMixer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { throughGltf } from '../three/page/characters.mjs';
import { CLIPS, Crowd, evenCharacter, steps } from './animation-helpers.mjs';
import { assertClose, awkwardMatrix, placeInWorld } from './helpers.mjs';

const DAY = 86_400;

test('an instance that has played nothing stays at rest', () => {
  const crowd = new Crowd();
  crowd.add();
  crowd.assertBonesOver([0.4], 1e-5);
});

for (const name of CLIPS) {
  test(`bones follow ${name} at its samples, between them, and through its loop`, () => {
    const crowd = new Crowd();
    crowd.add().play(name, { time: 1 / 60 });
    crowd.assertBonesOver([...Array(40).fill(1 / 60), ...steps(seeded(1), 50)]);
  });

  test(`bones follow ${name} from any time, at any speed, looping or not`, () => {
    const crowd = new Crowd();
    for (const speed of [0, 0.1, 2.5, -1, -0.3])
      for (const time of [0.01, 0.437, 7.31, -0.2])
        for (const loop of [true, false]) {
          // A mixer clamps the time only once it has moved, and then stops for good.
          if (loop || (time > 0 && time < 0.8)) crowd.add().play(name, { time, speed, loop });
        }
    crowd.assertBonesOver(steps(seeded(2), 12, 0.5));
  });
}

test('without a loop the last frame holds, or the first when playing backwards', () => {
  const crowd = new Crowd();
  crowd.add().play('Jump', { loop: false });
  crowd.add().play('Jump', { loop: false, time: 0.5, speed: -1 });
  crowd.assertBonesOver([0.79, 0.01, 0.01, 5, DAY]);
});

test('a clip leaves the bones that it does not move at rest, whatever played before', () => {
  const crowd = new Crowd();
  const actor = crowd.add();
  for (const name of ['Walk', 'Wave', 'Jump', null]) {
    actor.play(name);
    crowd.assertBonesOver([0.37]);
  }
});

test("a bone includes the instance's matrix, however awkward, and not the mesh's", () => {
  const [crowd, random] = [new Crowd(), seeded(3)];
  crowd.stage.matrixWorld.copy(placeInWorld(crowd.mesh, random));
  for (let i = 0; i < 12; i++) crowd.add(awkwardMatrix(random, 20)).play(random.pick(CLIPS), { time: random() });
  crowd.assertBonesOver([0.21]);
});

test('getInstanceBone fills and returns a matrix or an array', () => {
  const crowd = new Crowd();
  const { handle, reference } = crowd.add().play('Wave', { time: 0.75 });
  for (const target of [new THREE.Matrix4(), [], new Float32Array(16)]) {
    assert.equal(crowd.mesh.getInstanceBone(handle, 'Socket', target), target);
    assertClose([...(target.elements ?? target)], reference.bone('Socket').matrixWorld.elements);
  }
});

test('time runs backwards too', () => {
  const crowd = new Crowd().update(3);
  for (const name of CLIPS) crowd.add().play(name, { time: 0.1 });
  // To before the clips started, and below 0. The twins' own update would take that for a fade.
  for (const seconds of [-0.03, -0.5, 0.2, -7.77, 1.01]) {
    crowd.mesh.update(seconds);
    for (const { reference } of crowd.actors) reference.mixer.update(seconds);
    crowd.update(0).assertBones();
  }
});

test('a fade between any two clips, or to or from rest, blends as the mixer does', () => {
  const crowd = new Crowd();
  const pairs = [...CLIPS, null].flatMap((from) => [...CLIPS, null].map((to) => [crowd.add().play(from), to]));
  crowd.update(0.33);
  for (const [actor, to] of pairs) actor.play(to, { fade: 0.7, time: 0.1, speed: 1.3 });
  crowd.assertBonesOver([0.01, 0.13, 0.22, 0.33, 0.02, 0.9]);
});

test('the clip that fades out keeps its speed, and loops or holds as it did', () => {
  const crowd = new Crowd();
  for (const options of [{ speed: -2 }, { speed: 0 }, { loop: false }, { loop: false, speed: -1 }])
    crowd
      .add()
      .play('Jump', { time: 0.61, ...options })
      .play('Walk', { fade: 3 });
  crowd.assertBonesOver(steps(seeded(4), 16, 0.5));
});

test('a play during a fade fades from the pose of that moment, or cuts if it has no fade', () => {
  const [crowd, random] = [new Crowd(), seeded(5)];
  const actor = crowd.add();
  for (let i = 0; i < 40; i++) {
    actor.play(random.pick([...CLIPS, null]), { time: random(), fade: random.pick([0, 0.2, 0.5, 1]) });
    crowd.assertBonesOver(steps(random, 2));
  }
});

test('clips and fades that start after a day are as exact as at first', () => {
  const crowd = new Crowd().update(DAY + 0.123).addEveryState(seeded(6));
  crowd.assertBonesOver([0.001, 0.001, ...steps(seeded(7), 20)]);
});

test('a clip that has played for a day is still in step, and moves with each millisecond', () => {
  const crowd = new Crowd();
  // Exact as 32-bit floats, as are the durations of these two clips.
  for (const speed of [1, 0.75, -1.25])
    for (const name of ['Walk', 'Wave']) crowd.add().play(name, { speed, time: 0.1 });
  crowd.update(DAY + 0.2).assertBonesOver(Array(20).fill(0.001));
});

test('an hour of frames adds up to an hour', () => {
  const crowd = new Crowd();
  const { reference } = crowd.add().play('Walk', { time: 0.3 });
  for (let frame = 0; frame < 3600 * 144; frame++) crowd.mesh.update(1 / 144);
  reference.update(3600);
  crowd.assertBones();
});

test('a character that went through a glTF file moves as its clone does', async () => {
  const random = seeded(8);
  const crowd = new Crowd(await throughGltf(evenCharacter())).addEveryState(random);
  crowd.assertBonesOver(steps(random, 10)).assertHits(random);
});

test('models with clips of the same names each play their own', () => {
  const crowd = new Crowd();
  const other = evenCharacter();
  other.animations.reverse();
  for (const [i, clip] of other.animations.entries()) clip.name = CLIPS[i];
  const second = Object.assign(new Crowd(other), { mesh: crowd.mesh });
  second.model = crowd.mesh.addModel(other.scene, { animations: other.animations });
  for (const each of [crowd, second]) each.add().play('Walk', { time: 0.4 });
  for (const each of [crowd, second]) each.assertBones();
  crowd.mesh.removeModel(crowd.model);
  second.assertBonesOver([0.17]);
});
