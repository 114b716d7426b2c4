// The one warning about tracks that are not played.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { Crowd, evenCharacter, turning } from './animation-helpers.mjs';

const unplayed = () => [
  new THREE.NumberKeyframeTrack('Body.morphTargetInfluences', [0, 1], [0, 1]),
  new THREE.BooleanKeyframeTrack('Hat.visible', [0, 0.1], [true, false]),
  new THREE.NumberKeyframeTrack('Hat.material.opacity', [0, 1], [0.5, 0]),
  new THREE.ColorKeyframeTrack('Base.material.color', [0], [1, 0, 0]),
  turning('Tail', [0, 1, 0], [0, 1], [0, 1]),
  new THREE.VectorKeyframeTrack('Body.bones[Wing].position', [0], [1, 2, 3]),
];

/** Gives what has been written to the console so far. */
function listen(t) {
  const mocks = ['warn', 'error'].map((name) => t.mock.method(console, name, () => {}).mock);
  return () => mocks.flatMap(({ calls }) => calls.map((call) => call.arguments.join(' ')));
}

test('each addModel warns once, naming each unplayed track once, and the other tracks play', (t) => {
  const [character, heard] = [evenCharacter(), listen(t)];
  for (const { tracks } of character.animations) tracks.unshift(...unplayed());
  const crowd = new Crowd(character);
  assert.equal(console.warn.mock.callCount(), 1);
  for (const { name } of unplayed()) assert.equal(heard()[0].split(name).length, 2, `${name} in ${heard()}`);
  assert.doesNotMatch(heard()[0], /Hips|ArmR/);
  const { visible, material } = character.scene.getObjectByName('Hat');
  assert.deepEqual([visible, material.opacity], [true, 1]);

  crowd.character = evenCharacter();
  crowd.add().play('Walk');
  crowd.assertBonesOver([0.3]).mesh.clone();
  assert.equal(heard().length, 1);
  new Crowd(character);
  assert.equal(heard().length, 2);
});

test('a character whose tracks are all played gives no warning', (t) => {
  const heard = listen(t);
  new Crowd().add().play('Jump');
  assert.deepEqual(heard(), []);
});

test('a clip of unplayed tracks alone keeps its place in the list and its length', (t) => {
  const character = evenCharacter();
  listen(t);
  character.animations.unshift(new THREE.AnimationClip('Blink', 2, unplayed()));
  const { mesh, model } = new Crowd(character);
  const handles = mesh.addInstances({ model, positions: Array(6).fill(0), clips: [0, 1] });
  mesh.update(2.5);
  const read = (handle) => mesh.getInstanceAnimation(handle);
  assert.deepEqual(
    Array.from(handles, (handle) => [read(handle).clip.name, read(handle).time]),
    [
      ['Blink', 0.5],
      ['Walk', 0.5],
    ],
  );
});
