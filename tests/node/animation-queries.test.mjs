// Rays and exact queries on posed instances, against stock skinned meshes in the same poses.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { CLIPS, Crowd, evenCharacter, ragdoll, verticesOf } from './animation-helpers.mjs';
import { assertQueries } from './batched-helpers.mjs';
import { box } from './entries.mjs';
import { assertClose, at, awkwardMatrix, placeInWorld } from './helpers.mjs';

function awkwardCrowd(random, character) {
  const crowd = new Crowd(character);
  crowd.stage.matrixWorld.copy(placeInWorld(crowd.mesh, random));
  return crowd.addEveryState(random, () => awkwardMatrix(random, 3, false));
}

function trianglesOf(mesh) {
  const [vertices, { array }] = [verticesOf(mesh), mesh.geometry.index];
  return Array.from(
    { length: array.length / 3 },
    (_, i) => new THREE.Triangle(...[0, 1, 2].map((k) => vertices[array[3 * i + k]])),
  );
}

for (const name of [...CLIPS, null]) {
  test(`rays hit ${name ?? 'the rest pose'} as they hit a stock clone`, () => {
    const [crowd, random] = [new Crowd(), seeded(1)];
    crowd.add().play(name);
    for (let i = 0; i < 5; i++) crowd.update(0.29).assertHits(random);
  });
}

for (const [name, side] of Object.entries({ front: THREE.FrontSide, back: THREE.BackSide, all: THREE.DoubleSide })) {
  test(`rays hit ${name} faces of a crowd in clips, fades and poses, under any matrices`, () => {
    const random = seeded(side);
    const crowd = awkwardCrowd(random, evenCharacter({ materials: new THREE.MeshBasicMaterial({ side }) }));
    for (let i = 0; i < 3; i++) crowd.assertHits(random, 50).update(0.6);
  });
}

test('the same ray sees each change of time, clip and pose at once', () => {
  const [crowd, random] = [new Crowd(), seeded(2)];
  const actor = crowd.add();
  for (const change of [
    () => actor.play('Walk'),
    () => crowd.update(0.2),
    () => actor.play('Walk', { time: 0.7 }),
    () => actor.pose(ragdoll(random, crowd.character.scene)),
    () => actor.pose(ragdoll(random, crowd.character.scene)),
    () => actor.pose(ragdoll(random, crowd.character.scene, [5000, 0, 0])),
    () => actor.play('Jump', { fade: 1 }),
    () => crowd.update(0.5),
  ]) {
    change();
    crowd.assertHits(seeded(3), 12);
  }
});

test('a ray hits a static model and an animated one behind it, nearest first', () => {
  const crowd = new Crowd();
  const rock = crowd.mesh.addInstance(crowd.mesh.addModel(box), at(0, 1, 5));
  const { handle } = crowd.add().play('Walk');
  const ray = new THREE.Raycaster(new THREE.Vector3(0.01, 1.1, 9), new THREE.Vector3(0, 0, -1));
  const [first, second] = ray.intersectObject(crowd.update(0.3).mesh);
  assertClose([first.handle, first.distance, second.handle], [rock, 3.5, handle], 0);
});

test('exact queries find the instances with a posed triangle in the volume, and the others at least those', () => {
  const random = seeded(4);
  const crowd = awkwardCrowd(random);
  let [found, spared] = [0, 0];
  for (let step = 0; step < 4; step++, crowd.update(0.45)) {
    const parts = crowd.parts();
    const triangles = parts.map(trianglesOf);
    for (let i = 0; i < 30; i++) {
      const center = new THREE.Vector3(...random.vector(-0.3, 0.3)).add(random.pick(random.pick(triangles)).a);
      const sphere = new THREE.Sphere(center, random.between(0.03, 0.4));
      for (const { exact, loose } of assertQueries(crowd.mesh, parts, triangles, sphere)) {
        found += exact;
        spared += loose - exact;
      }
    }
  }
  assert.ok(found > 100 && spared > 100, `${found} found, ${spared} spared`);
});
