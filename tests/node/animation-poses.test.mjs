// setInstancePose, against the skeleton that gave the pose.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { Crowd, evenCharacter, matrixError, ragdoll, skeletonOf, steps, TOLERANCE } from './animation-helpers.mjs';
import { at, randomMatrix } from './helpers.mjs';

/** Turns the bones of a twin directly, as a ragdoll does. */
function bend({ reference }, random) {
  const skeleton = skeletonOf(reference.object);
  for (const bone of skeleton.bones) bone.quaternion.fromArray(random.quaternion());
  reference.object.updateMatrixWorld(true);
  return skeleton;
}

test('each instance holds its own pose while time passes', () => {
  const [crowd, random] = [new Crowd(), seeded(1)];
  for (let i = 0; i < 70; i++) {
    const actor = crowd.add(randomMatrix(random));
    crowd.mesh.playInstance(actor.handle, 'Walk', { fade: i % 2 }).setInstancePose(actor.handle, bend(actor, random));
  }
  crowd.assertBonesOver([0.3, 100], 1e-5);
});

test('a pose is copied, so one skeleton can serve all instances', () => {
  const [crowd, random] = [new Crowd(), seeded(2)];
  const shared = skeletonOf(crowd.character.scene);
  for (let i = 0; i < 3; i++) {
    const actor = crowd.add(at(i));
    for (const [k, bone] of bend(actor, random).bones.entries()) shared.bones[k].quaternion.copy(bone.quaternion);
    // With no update of the bones' matrices.
    crowd.mesh.setInstancePose(actor.handle, shared);
  }
  crowd.assertBones(1e-5);
});

test('where the skeleton stands in the world does not matter', () => {
  const crowd = new Crowd();
  const actor = crowd.add();
  const skeleton = bend(actor, seeded(3));
  const { object } = actor.reference;
  object.matrix.copy(at(50, 3, 1));
  object.updateMatrixWorld(true);
  crowd.mesh.setInstancePose(actor.handle, skeleton);
  object.matrix.identity();
  object.updateMatrixWorld(true);
  crowd.assertBones(1e-5);
});

test('bones in another order are matched by name, and those of other rigs are passed over', () => {
  const crowd = new Crowd();
  const actor = crowd.add();
  const { bones } = bend(actor, seeded(4));
  const tail = Object.assign(new THREE.Bone(), { name: 'Tail' }).translateX(5);
  for (const list of [bones.toReversed(), [tail, ...bones]]) {
    crowd.mesh.playInstance(actor.handle, null).setInstancePose(actor.handle, new THREE.Skeleton(list));
    crowd.assertBones(1e-5);
  }
});

test('bones without names are matched by order', () => {
  const { scene } = evenCharacter();
  for (const bone of skeletonOf(scene).bones) bone.name = '';
  const crowd = Object.assign(new Crowd({ scene }), { names: ['Hat', 'Socket'] });
  const actor = crowd.add();
  crowd.mesh.setInstancePose(actor.handle, bend(actor, seeded(5)));
  crowd.assertBones(1e-5).assertHits(seeded(6));
});

test('a skinned model without clips rests, and takes poses', () => {
  const [crowd, random] = [new Crowd({ scene: evenCharacter().scene }), seeded(7)];
  crowd.add(at(3));
  crowd.add().pose(ragdoll(random, crowd.character.scene));
  crowd.assertBones(1e-5).assertHits(random);
});

test('a play ends the pose, at once or in a fade from it', () => {
  const [crowd, random] = [new Crowd(), seeded(8)];
  for (const name of ['Walk', 'Wave', null])
    for (const fade of [0, 0.8])
      crowd
        .add()
        .pose(ragdoll(random, crowd.character.scene, [90, 0, 0]))
        .play(name, { fade });
  crowd.assertBonesOver(steps(random, 12));
});

test('a pose, a fade from it and the next pose may follow each other on every frame', () => {
  const [crowd, random] = [new Crowd(), seeded(9)];
  const actors = [crowd.add(), crowd.add(), crowd.add()];
  for (let frame = 0; frame < 60; frame++) {
    const actor = random.pick(actors);
    if (random() < 0.5) actor.pose(ragdoll(random, crowd.character.scene));
    else actor.play('Wave', { fade: random.pick([0, 0.3]) });
    crowd.update(0.07).assertBones();
  }
});

test('a pose does not carry over to a model with another skeleton', () => {
  const crowd = new Crowd();
  const { mesh } = crowd;
  const { handle } = crowd.add().pose(ragdoll(seeded(10), crowd.character.scene));
  const { scene } = evenCharacter();
  const tail = Array.from({ length: 30 }, (_, i) =>
    Object.assign(new THREE.Bone(), { name: `Tail${i}` }).translateY(i),
  );
  scene.getObjectByName('Hips').add(...tail);
  scene.updateMatrixWorld(true);
  const { bones, boneInverses } = skeletonOf(scene);
  bones.push(...tail);
  boneInverses.push(...tail.map(({ matrixWorld }) => matrixWorld.clone().invert()));
  mesh.setInstanceModel(handle, mesh.addModel(scene));
  const error = matrixError(mesh.getInstanceBone(handle, 'Tail29', new THREE.Matrix4()), tail[29].matrixWorld);
  assert.ok(error < TOLERANCE, `off by ${error}`);
});
