// Copies and levels of characters whose bones have no names, or the same ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BatchedInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { makeCharacter } from '../three/page/characters.mjs';
import { chain, matrixError, meshesOf, skeletonOf, verticesOf } from './animation-helpers.mjs';

function assertSameVertices(actual, expected) {
  const [got, wanted] = [actual, expected].map((object) => {
    object.updateMatrixWorld(true);
    return meshesOf(object).flatMap(verticesOf);
  });
  assert.equal(got.length, wanted.length);
  const error = Math.max(...got.map((vertex, i) => vertex.distanceTo(wanted[i])));
  assert.ok(error < 1e-4, `a vertex is off by ${error}`);
}

function oneInstance(shape, options) {
  const mesh = new BatchedInstancedMesh();
  return { mesh, handle: mesh.addInstance(mesh.addModel(shape, options)) };
}

const farLevelOf = (mesh) => mesh.toGroup().children[0].levels[1].object;

for (const [outer, inner] of [
  ['Body', 'Sleeves'],
  ['Sleeves', 'Body'],
]) {
  test(`either skeleton gives the pose, where ${inner} has twins inside the bones of ${outer}, as from FBXLoader`, () => {
    const { scene } = makeCharacter();
    const { bones, boneInverses } = skeletonOf(scene);
    const twins = bones.map(({ name }) => Object.assign(new THREE.Bone(), { name }));
    for (const [i, bone] of bones.entries()) bone.add(twins[i]);
    scene.getObjectByName(inner).skeleton = new THREE.Skeleton(twins, boneInverses);
    const { mesh, handle } = oneInstance(scene);
    const copy = clone(scene);
    copy.getObjectByName('ArmL').rotateZ(1);
    for (const name of [outer, inner])
      assertSameVertices(mesh.setInstancePose(handle, copy.getObjectByName(name).skeleton).toGroup(), copy);
  });
}

test('a copy of two rigs with the same names is a level in which each mesh follows its own', () => {
  const rigs = [chain(2).scene, chain(2).scene];
  rigs[1].position.x = 5;
  const scene = new THREE.Group().add(...rigs);
  assertSameVertices(farLevelOf(oneInstance(scene, { levels: [{ shape: clone(scene), distance: 9 }] }).mesh), scene);
});

test('in a copy without names, rigid parts follow their bones too', () => {
  const { scene } = makeCharacter();
  const head = scene.getObjectByName('Head');
  scene.traverse((object) => Object.assign(object, { name: '' }));
  const { mesh, handle } = oneInstance(scene, { levels: [{ shape: clone(scene), distance: 9 }] });
  head.rotateX(1);
  assertSameVertices(farLevelOf(mesh.setInstancePose(handle, skeletonOf(scene))), scene);
});

test('a plain level that has the name of a bone stands still', () => {
  const shape = Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { name: 'Head' });
  assertSameVertices(farLevelOf(oneInstance(makeCharacter().scene, { levels: [{ shape, distance: 9 }] }).mesh), shape);
});

test('a skinned geometry alone is refused as a level, and the cure that the error names works', () => {
  const { scene } = makeCharacter();
  const { geometry } = makeCharacter({ detail: 0.5 }).scene.getObjectByName('Body');
  const withLevel = (shape) => oneInstance(scene, { levels: [{ shape, distance: 9 }] });
  assert.throws(() => withLevel(geometry), /addModel: levels\[0\]\.shape is a skinned geometry .*skinnedMesh\.clone/);
  const level = Object.assign(scene.getObjectByName('Body').clone(), { geometry });
  const { mesh, handle } = withLevel(level);
  scene.getObjectByName('LegL').rotateX(1);
  scene.updateMatrixWorld(true);
  assertSameVertices(farLevelOf(mesh.setInstancePose(handle, level.skeleton)), level);
});

test('a pose that is not finite is refused with the name of the bone', () => {
  const { scene } = makeCharacter();
  const { mesh, handle } = oneInstance(scene);
  scene.getObjectByName('LegR').scale.y = Number.NaN;
  assert.throws(() => mesh.setInstancePose(handle, skeletonOf(scene)), /setInstancePose: the transform of "LegR"/);
});

test('a track for one angle keeps the other two as they were set', () => {
  const wheel = Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { name: 'Wheel' });
  const scene = new THREE.Group().add(wheel);
  wheel.rotation.y = Math.PI;
  const clip = new THREE.AnimationClip('Spin', 1, [new THREE.NumberKeyframeTrack('Wheel.rotation[x]', [0, 1], [0, 1])]);
  const { mesh, handle } = oneInstance(scene, { animations: [clip] });
  const actual = mesh.playInstance(handle, clip, { time: 0.5 }).getInstanceBone(handle, 'Wheel', new THREE.Matrix4());
  assert.ok(matrixError(actual, new THREE.Matrix4().makeRotationFromEuler(new THREE.Euler(0.5, Math.PI, 0))) < 1e-6);
});
