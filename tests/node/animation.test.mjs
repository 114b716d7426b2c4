// What an instance plays: how it is set, one by one and in bulk, and read back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { CLIPS, Crowd, chain, evenCharacter, skeletonOf } from './animation-helpers.mjs';
import { box } from './entries.mjs';
import { assertClose, at, row, xOf } from './helpers.mjs';

function assertPlaying(mesh, handle, expected) {
  const { clip, ...others } = mesh.getInstanceAnimation(handle);
  assert.deepEqual(Object.keys(others).sort(), ['loop', 'speed', 'time']);
  assertClose({ clip: clip === null ? null : clip.name, ...others }, expected, 2e-5);
}

test('playInstance starts at 0, at full speed and looping, and takes a clip or its name', () => {
  const crowd = new Crowd().update(12.3);
  const { mesh, character } = crowd;
  const { handle } = crowd.add();
  for (const clip of character.animations) {
    for (const given of [clip, clip.name]) {
      mesh.playInstance(handle, 'Jump', { time: 0.2, speed: 3, loop: false }).playInstance(handle, given);
      assert.equal(mesh.getInstanceAnimation(handle).clip, clip);
      assertPlaying(mesh, handle, { time: 0, speed: 1, loop: true });
    }
  }
});

test('update, playInstance and setInstancePose return the mesh', () => {
  const crowd = new Crowd();
  const [{ mesh, character }, { handle }] = [crowd, crowd.add()];
  const results = [
    mesh.update(1),
    mesh.playInstance(handle, null),
    mesh.setInstancePose(handle, skeletonOf(character.scene)),
  ];
  for (const result of results) assert.equal(result, mesh);
});

test('the time wraps around in a loop and is clamped without one', () => {
  const crowd = new Crowd();
  const { handle } = crowd.add();
  for (const [options, seconds, time] of [
    [{ time: 0.5, speed: 2 }, 0.25, 1],
    [{ time: 0.5, speed: 2 }, 1, 1],
    [{ time: 0.5, speed: -1 }, 0.75, 1.25],
    [{ time: 0.5, speed: 0 }, 100, 0.5],
    [{ time: -0.25 }, 0, 1.25],
    [{ time: 31 }, 0, 1],
    [{ loop: false }, 1.25, 1.25],
    [{ loop: false }, 7, 1.5],
    [{ loop: false, time: 1, speed: -1 }, 7, 0],
    [{ loop: false, time: 9 }, 0, 1.5],
  ]) {
    crowd.mesh.playInstance(handle, 'Wave', options).update(seconds);
    assertPlaying(crowd.mesh, handle, { clip: 'Wave', speed: 1, loop: true, ...options, time });
  }
});

test('the time of a clip that has ended is its duration, also one that a 32-bit float cannot hold', () => {
  for (const duration of [0.7, 0.8, 1]) {
    const crowd = new Crowd(chain(1, duration));
    const { handle } = crowd.add().play('Turn', { loop: false });
    assert.equal(crowd.update(2).mesh.getInstanceAnimation(handle).time, duration);
  }
});

test('an instance reports the clip that it fades to, and null at rest, in a pose or without clips', () => {
  const crowd = new Crowd();
  const [{ mesh, character }, { handle }] = [crowd, crowd.add()];
  assertPlaying(mesh, handle, { clip: null });
  mesh.playInstance(handle, 'Walk').playInstance(handle, 'Wave', { fade: 1 }).update(0.25);
  assertPlaying(mesh, handle, { clip: 'Wave', time: 0.25 });
  assertPlaying(mesh.setInstancePose(handle, skeletonOf(character.scene)), handle, { clip: null });
  assertPlaying(mesh.playInstance(handle, 'Walk').playInstance(handle, null), handle, { clip: null });
  assertPlaying(mesh, mesh.addInstance(mesh.addModel(box)), { clip: null });
});

test('each mesh has a clock of its own', () => {
  const [first, second] = [new Crowd(), new Crowd()];
  for (const crowd of [first, second]) crowd.add().play('Walk');
  first.update(0.4).assertBones();
  second.assertBones();
});

test('a new instance is at rest, also in the place of one that played', () => {
  const crowd = new Crowd();
  const { mesh, model } = crowd;
  const play = () => mesh.addInstances({ model, positions: row(3), clips: [0, 1, 2], times: [0.3, 0.3, 0.3] });
  for (const remove of [(handles) => mesh.removeInstances(handles), () => mesh.clearInstances()]) {
    crowd.actors = [];
    remove(play());
    crowd.add();
    for (const handle of mesh.addInstances({ model, positions: row(2) })) crowd.adopt(handle);
    crowd.assertBonesOver([0.1]);
  }
});

for (const Type of [Array, Int8Array, Int32Array, Float32Array, Float64Array]) {
  test(`addInstances takes clips, times and speeds in a ${Type.name}`, () => {
    const crowd = new Crowd().update(5.3);
    const [clips, times, speeds] = [
      [1, -1, 0, 2],
      [1, 0, 3, 0],
      [2, 1, -1, 1],
    ];
    const data = { clips: Type.from(clips), times: Type.from(times), speeds: Type.from(speeds) };
    for (const [i, handle] of crowd.mesh.addInstances({ model: crowd.model, positions: row(4), ...data }).entries())
      crowd.adopt(handle).reference.play(CLIPS[clips[i]] ?? null, { time: times[i], speed: speeds[i] });
    crowd.assertBonesOver([0.13, 0.71]);
    assert.deepEqual([...data.clips, ...data.times, ...data.speeds], [...clips, ...times, ...speeds]);
  });
}

test('bulk clips alone start afresh, and end a fade or a pose', () => {
  const crowd = new Crowd();
  const actors = [
    crowd.add().play('Jump', { speed: 3, loop: false }),
    crowd.add().play('Walk', { fade: 9 }),
    crowd.add(),
  ];
  crowd.update(0.2).mesh.setInstancePose(actors[2].handle, skeletonOf(actors[0].reference.object));
  crowd.mesh.updateInstances(null, { clips: Uint8Array.of(2, 1, 0) });
  for (const [i, { reference }] of actors.entries()) reference.play(CLIPS[2 - i]);
  crowd.assertBonesOver([0.3, 0.9]);
});

test('bulk times or speeds alone change only that, and only of the listed instances', () => {
  const crowd = new Crowd();
  const { mesh } = crowd;
  const [first, second, third] = [true, false, true].map((loop) => crowd.add().play('Wave', { speed: 2, loop }).handle);
  mesh
    .update(0.25)
    .updateInstances([second, first], { speeds: [0.5, -1] })
    .update(0.25);
  assertPlaying(mesh, first, { clip: 'Wave', time: 0.25, speed: -1, loop: true });
  assertPlaying(mesh, second, { clip: 'Wave', time: 0.625, speed: 0.5, loop: false });
  mesh.updateInstances([first, second], { times: [1.25, 0] }).update(0.125);
  assertPlaying(mesh, first, { clip: 'Wave', time: 1.125, speed: -1, loop: true });
  assertPlaying(mesh, second, { clip: 'Wave', time: 0.0625, speed: 0.5, loop: false });
  assertPlaying(mesh, third, { clip: 'Wave', time: 1.25, speed: 2, loop: true });
});

test('a clip that has ended plays back from its last frame when its speed is reversed', () => {
  const crowd = new Crowd();
  const { handle } = crowd.add().play('Wave', { loop: false });
  crowd.mesh
    .update(60)
    .updateInstances([handle], { speeds: [-1] })
    .update(0.5);
  assertPlaying(crowd.mesh, handle, { time: 1 });
});

test('a change of speed leaves a fade running', () => {
  const crowd = new Crowd();
  const { handle } = crowd.add().play('Walk').play('Wave', { fade: 1 });
  crowd.update(0.3).mesh.updateInstances([handle], { speeds: [1] });
  crowd.assertBonesOver([0.3, 0.3, 0.3]);
});

test('other edits leave an instance playing', () => {
  const crowd = new Crowd();
  const { handle } = crowd.add().play('Walk', { speed: 0.7 }).play('Wave', { fade: 2 });
  crowd.update(0.4);
  crowd.mesh.setInstanceMatrix(handle, at(5)).setInstanceColor(handle, 0xff0000).setInstanceVisible(handle, false);
  crowd.update(0.4);
  crowd.mesh.updateInstances([handle], { positions: [0, 0, 0], visible: [1], model: crowd.model });
  crowd.mesh.setInstanceModel(handle, crowd.model);
  crowd.assertBonesOver([0.4]);
});

test('one bulk call serves animated and static models, and goes by the models that it sets', () => {
  const { mesh, model, character } = new Crowd();
  const [rock, dancer] = [
    mesh.addModel(box),
    mesh.addModel(character.scene, { animations: [character.animations[1]] }),
  ];
  const handles = mesh.addInstances({ models: [model, rock, dancer], positions: row(3), clips: [0, -1, 0] });
  const names = () => Array.from(handles, (handle) => mesh.getInstanceAnimation(handle).clip?.name);
  assert.deepEqual(names(), ['Walk', undefined, 'Wave']);
  mesh.updateInstances(handles, { models: [rock, dancer, model], clips: [-1, 0, 2] });
  assert.deepEqual(names(), [undefined, 'Wave', 'Jump']);
  assert.equal(xOf(mesh, handles[2]), 2);
});

test('what an instance shows after two changes of model is the same with undo in between', () => {
  const crowd = new Crowd();
  const { mesh, model } = crowd;
  const rock = mesh.addModel(box);
  const [direct, undone] = [0, 1].map(() => crowd.add().play('Walk').handle);
  mesh.updateInstances(null, { model: rock }).restoreInstance(mesh.takeInstance(undone));
  mesh.updateInstances(null, { model });
  assert.equal(mesh.getInstanceAnimation(undone).clip?.name, mesh.getInstanceAnimation(direct).clip?.name);
});

test('a change of model keeps the clip at the same position, or shows the rest pose if there is none', () => {
  const crowd = new Crowd();
  const { mesh } = crowd;
  const other = evenCharacter();
  const short = mesh.addModel(other.scene, { animations: [other.animations[1]] });
  const [first, second] = [crowd.add(), crowd.add()];
  mesh.playInstance(first.handle, 'Walk', { time: 0.25, speed: 2 }).playInstance(second.handle, 'Jump', { time: 0.4 });
  mesh.setInstanceModel(first.handle, short).setInstanceModel(second.handle, short);
  first.reference.play('Wave', { time: 0.25, speed: 2 });
  assert.equal(mesh.getInstanceAnimation(first.handle).clip, other.animations[1]);
  assert.equal(mesh.getInstanceAnimation(second.handle).clip, null);
  crowd.assertBonesOver([0.2]);

  mesh.setInstanceModel(first.handle, mesh.addModel(box)).removeModel(crowd.model);
  assert.equal(mesh.getInstanceAnimation(first.handle).clip, null);
  const ray = new THREE.Raycaster(new THREE.Vector3(0.45, 0.3, 9), new THREE.Vector3(0, 0, -1));
  assertClose(mesh.raycast(ray).find(({ handle }) => handle === first.handle).distance, 8.5);
});
