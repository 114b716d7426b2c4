// Bounds hold the vertices of stock clones in every pose, and not much more.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { makeCharacter } from '../three/page/characters.mjs';
import { CLIPS, Crowd, characterWith, ragdoll, turning, verticesOf } from './animation-helpers.mjs';
import { at, row } from './helpers.mjs';

const posedVertices = (crowd) => crowd.parts().flatMap(verticesOf);
const sphereOf = ({ mesh }) => new THREE.Sphere().copy(mesh.boundingSphere);

function assertHolds(volume, vertices) {
  const outside = Math.max(...vertices.map((vertex) => volume.distanceToPoint(vertex)));
  assert.ok(outside < 1e-4, `a vertex is ${outside} outside`);
}

/** Plain queries go by the sphere that culling uses. */
function assertNeverCulled(crowd, { handle }) {
  const vertices = posedVertices(crowd);
  assertHolds(sphereOf(crowd), vertices);
  for (const center of vertices.filter((_, i) => i % 23 === 0)) {
    const sphere = new THREE.Sphere(center, 2e-3);
    const box = sphere.getBoundingBox(new THREE.Box3());
    for (const options of [{}, { exact: true }])
      for (const found of [crowd.mesh.querySphere(sphere, options), crowd.mesh.queryBox(box, options)])
        assert.ok(found.includes(handle), `not found at ${center.toArray()}`);
  }
}

test('the box and the sphere hold every clip before any plays, and little more', () => {
  const [crowd, random] = [new Crowd(makeCharacter()), seeded(1)];
  const { handle, reference } = crowd.add(at(3, 0, -2));
  const [box, sphere] = [crowd.mesh.boundingBox.clone(), sphereOf(crowd)];
  const [own, reached] = [crowd.mesh.boundsOf([handle], new THREE.Box3()), new THREE.Box3()];
  for (const name of [...CLIPS, null]) {
    for (let i = 0; i < 80; i++) {
      reference.play(name, { time: 1.6 * random(), loop: false });
      const vertices = posedVertices(crowd);
      for (const volume of [box, own, sphere]) assertHolds(volume, vertices);
      for (const vertex of vertices) reached.expandByPoint(vertex);
    }
  }
  const { radius } = reached.getBoundingSphere(new THREE.Sphere());
  assert.ok(reached.expandByScalar(0.3).containsBox(box), JSON.stringify(box));
  assert.ok(sphere.radius < 1.5 * radius, `${sphere.radius} for ${radius}`);
});

test('the box holds the arc between two samples of a fast turn', () => {
  const times = Array.from({ length: 8 }, (_, key) => key / 60);
  const crowd = new Crowd(
    characterWith(() => [
      turning(
        'Hips',
        [0, 1, 0],
        times,
        times.map((time) => 55 * time),
      ),
    ]),
  );
  crowd.add().play('Clip');
  for (let i = 0; i < 200; i++) assertHolds(crowd.update(0.00061).mesh.boundingBox, posedVertices(crowd));
});

test('the sphere holds every fade between two clips', () => {
  const [crowd, random] = [new Crowd(), seeded(2)];
  const actor = crowd.add();
  for (const from of [...CLIPS, null]) {
    for (const to of [...CLIPS, null]) {
      actor.play(from, { time: random() }).play(to, { time: random(), fade: 1 });
      for (let i = 0; i < 6; i++) assertNeverCulled(crowd.update(0.16), actor);
    }
  }
});

test('the sphere holds a fade that swings a limb through where no clip has it', () => {
  const { scene } = makeCharacter();
  const stretched = new THREE.VectorKeyframeTrack('ArmL.scale', [0], [1, 8, 1]);
  const held = (name, angle) => new THREE.AnimationClip(name, 1, [stretched, turning('ArmL', [1, 0, 0], [0], [angle])]);
  const crowd = new Crowd({ scene, animations: [held('Front', 1.4), held('Back', -1.4)] });
  const actor = crowd.add().play('Front').play('Back', { fade: 1 });
  for (let i = 0; i < 10; i++) assertNeverCulled(crowd.update(0.1), actor);
});

test('the sphere holds a fade from a clip that scales a bone to one that moves its child', () => {
  const { scene } = makeCharacter();
  const held = (name, track, values) =>
    new THREE.AnimationClip(name, 1, [new THREE.VectorKeyframeTrack(track, [0], values)]);
  const animations = [held('Large', 'ArmL.scale', [6, 6, 6]), held('Long', 'ForearmL.position', [0, 500, 0])];
  const crowd = new Crowd({ scene, animations });
  const actor = crowd.add().play('Large').play('Long', { fade: 1 });
  for (let i = 0; i < 10; i++) assertNeverCulled(crowd.update(0.1), actor);
});

test('the sphere holds a pose far from every clip, and the fade back from it', () => {
  const [crowd, random] = [new Crowd(), seeded(3)];
  const actor = crowd.add();
  // Enough for a spatial index, which is built before the pose.
  crowd.mesh.addInstances({ model: crowd.model, positions: row(2000) });
  assertNeverCulled(crowd, actor);
  for (const reach of [0, 300, 20_000]) {
    actor.pose(ragdoll(random, crowd.character.scene, random.vector(-reach, reach)));
    assertNeverCulled(crowd, actor);
    actor.play('Walk', { fade: 1 });
    for (let i = 0; i < 4; i++) assertNeverCulled(crowd.update(0.2), actor);
  }
});

test('a far pose is still found after undo, in a clone and in a mesh that loads a snapshot', () => {
  const crowd = new Crowd();
  const actor = crowd.add().pose(ragdoll(seeded(4), crowd.character.scene, [3000, 0, 0]));
  const { mesh } = crowd;
  const [bytes, clone] = [mesh.serialize(), mesh.clone()];
  mesh.restoreInstance(mesh.takeInstance(actor.handle));
  for (crowd.mesh of [mesh, clone, new Crowd().mesh.deserialize(bytes)]) assertNeverCulled(crowd, actor);
});
