// toGroup and toJSON of a crowd, against stock clones in the same poses.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { throughGltf } from '../three/page/characters.mjs';
import { Crowd, evenCharacter, meshesOf, TOLERANCE, verticesOf } from './animation-helpers.mjs';
import { assertClose, at } from './helpers.mjs';

/** The corners of each triangle in the world, so that the order of vertices does not matter. */
function cornersOf(mesh) {
  const vertices = verticesOf(mesh);
  return Array.from(mesh.geometry.index.array, (index) => vertices[index].toArray());
}

function assertSameMeshes(object, expected) {
  object.updateMatrixWorld(true);
  assertClose(meshesOf(object).map(cornersOf), expected.map(cornersOf), TOLERANCE);
}

const EXPORTS = {
  toGroup: (mesh) => mesh.toGroup(),
  toJSON: (mesh) => new THREE.ObjectLoader().parse(JSON.parse(JSON.stringify(mesh))),
};

for (const [name, exported] of Object.entries(EXPORTS)) {
  test(`${name} has each instance in the pose that it has now`, () => {
    const crowd = new Crowd().addEveryState(seeded(1));
    assertSameMeshes(exported(crowd.mesh), crowd.parts());
  });
}

test('the poses of skinned meshes last through a glTF file', async () => {
  const random = seeded(2);
  // A file has no sheared matrices, so the instances are only turned and moved.
  const place = () => at(...random.vector(-4, 4)).multiply(new THREE.Matrix4().makeRotationY(random() * 6));
  const crowd = new Crowd().addEveryState(random, place);
  const { scene } = await throughGltf({ scene: crowd.mesh.toGroup(), animations: [] });
  scene.updateMatrixWorld(true);
  const skinned = (meshes) => meshes.filter(({ isSkinnedMesh }) => isSkinnedMesh).map(cornersOf);
  assertClose(skinned(meshesOf(scene)), skinned(crowd.parts()), TOLERANCE);
});

test("toGroup gives skinned meshes that go with the mesh's place, and stay as they are when the crowd moves on", () => {
  const crowd = new Crowd();
  crowd.mesh.position.set(4, 0, 1);
  crowd.stage.translateX(4).translateZ(1).updateMatrixWorld();
  crowd.add(at(2)).play('Jump', { time: 0.4 });
  const group = crowd.mesh.toGroup();
  crowd.mesh.update(0.3).delete();
  assert.ok(group.getObjectsByProperty('isSkinnedMesh', true).length >= 2);
  assertSameMeshes(group, crowd.parts());
});

test('toGroup poses the levels too', () => {
  const coarse = new Crowd(evenCharacter({ detail: 0.4 }));
  const crowd = new Crowd(evenCharacter(), { levels: [{ shape: coarse.character.scene, distance: 10 }] });
  for (const each of [crowd, coarse]) each.add(at(2)).play('Walk', { time: 0.4 });
  assertSameMeshes(crowd.mesh.toGroup(), [...crowd.parts(), ...coarse.parts()]);
});
