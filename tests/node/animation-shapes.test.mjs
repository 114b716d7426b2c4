// Characters as tools and loaders give them, and what addModel leaves of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { Crowd, evenCharacter, meshesOf, skeletonOf, steps } from './animation-helpers.mjs';
import { box } from './entries.mjs';
import { assertClose, at } from './helpers.mjs';

const skinnedOf = (scene) => scene.getObjectsByProperty('isSkinnedMesh', true);

function assertLikeClones(crowd) {
  const random = seeded(1);
  crowd.addEveryState(random).assertBones().assertHits(random, 60);
}

function retype(geometry, name, Type, normalized = false) {
  const source = geometry.attributes[name];
  const attribute = new THREE.BufferAttribute(new Type(source.array.length), 4, normalized);
  for (const [i, value] of source.array.entries()) attribute.setComponent(i >> 2, i % 4, value);
  geometry.setAttribute(name, attribute);
}

/** As glTF asks, the whole numbers of each vertex add up to the largest. */
function quantiseWeights(geometry, Type, largest) {
  retype(geometry, 'skinWeight', Type, true);
  const { array } = geometry.attributes.skinWeight;
  for (let i = 0; i < array.length; i += 4) array[i] = largest - array[i + 1] - array[i + 2] - array[i + 3];
}

function interleaveSkin(geometry) {
  const { skinIndex, skinWeight } = geometry.attributes;
  const buffer = new THREE.InterleavedBuffer(new Float32Array(9 * skinIndex.count), 9);
  for (const [name, { array }, offset] of [
    ['skinWeight', skinWeight, 0],
    ['skinIndex', skinIndex, 5],
  ]) {
    for (const [i, value] of array.entries()) buffer.array[9 * (i >> 2) + offset + (i % 4)] = value;
    geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(buffer, 4, offset));
  }
}

const SKINS = {
  'bone indices of bytes': ({ geometry }) => retype(geometry, 'skinIndex', Uint8Array),
  'bone indices of floats': ({ geometry }) => retype(geometry, 'skinIndex', Float32Array),
  'weights of bytes': ({ geometry }) => quantiseWeights(geometry, Uint8Array, 255),
  'weights of shorts': ({ geometry }) => quantiseWeights(geometry, Uint16Array, 65535),
  'interleaved skin data': ({ geometry }) => interleaveSkin(geometry),
  'an index past the skeleton where the weight is 0'({ geometry }) {
    const { skinIndex, skinWeight } = geometry.attributes;
    for (const [i, weight] of skinWeight.array.entries()) if (weight === 0) skinIndex.array[i] = 65535;
  },
  'no index': (mesh) => Object.assign(mesh, { geometry: mesh.geometry.toNonIndexed() }),
  'no normals or uvs': ({ geometry }) => geometry.deleteAttribute('normal').deleteAttribute('uv'),
  'a draw range': ({ geometry }) => geometry.setDrawRange(60, 420),
  'groups with materials of different sides'(mesh) {
    mesh.geometry.addGroup(0, 300, 1);
    mesh.geometry.addGroup(300, mesh.geometry.index.count - 300, 0);
    mesh.material = [mesh.material, new THREE.MeshBasicMaterial({ side: THREE.DoubleSide })];
  },
};

for (const [name, edit] of Object.entries(SKINS)) {
  test(`a skin with ${name} is posed as stock three.js poses it`, () => {
    const character = evenCharacter();
    for (const mesh of skinnedOf(character.scene)) edit(mesh);
    assertLikeClones(new Crowd(character));
  });
}

test('weights that do not add up to 1 are normalised, as by normalizeSkinWeights', () => {
  const [character, random] = [evenCharacter(), seeded(2)];
  for (const { geometry } of skinnedOf(character.scene)) {
    const { array } = geometry.attributes.skinWeight;
    for (const [i, weight] of array.entries()) array[i] = i < 40 ? 0 : weight * random.between(0.2, 3);
  }
  const crowd = new Crowd(character);
  for (const mesh of skinnedOf(character.scene)) mesh.normalizeSkinWeights();
  assertLikeClones(crowd);
});

const RIGS = {
  'skeletons that list the same bones in different orders'(scene) {
    const sleeves = scene.getObjectByName('Sleeves');
    const { bones, boneInverses } = sleeves.skeleton;
    sleeves.skeleton = new THREE.Skeleton(bones.toReversed(), boneInverses.toReversed());
    const { array } = sleeves.geometry.attributes.skinIndex;
    for (const [i, index] of array.entries()) array[i] = bones.length - 1 - index;
  },
  'skeletons with different inverses for the same bones'(scene) {
    const sleeves = scene.getObjectByName('Sleeves');
    const { bones, boneInverses } = sleeves.skeleton;
    sleeves.skeleton = new THREE.Skeleton(
      bones,
      boneInverses.map((each, i) => each.clone().multiply(at(0.1 * i))),
    );
  },
  'one geometry under two bind matrices'(scene) {
    const twin = scene.getObjectByName('Body').clone();
    twin.bind(twin.skeleton, at(0, 0, 0.7));
    scene.add(twin);
  },
  'one geometry under two bones'(scene) {
    scene.getObjectByName('LegL').add(Object.assign(scene.getObjectByName('Hat').clone(), { name: 'Boot' }));
  },
  'a plain object between two bones'(scene) {
    const between = new THREE.Group().translateX(9).rotateZ(0.4);
    scene.getObjectByName('Spine').add(between.add(scene.getObjectByName('ArmL')));
  },
  'a rigid part with a sheared matrix of its own'(scene) {
    const hat = Object.assign(scene.getObjectByName('Hat'), { matrixAutoUpdate: false });
    hat.matrix.multiply(new THREE.Matrix4().makeShear(0.5, 0, 0.3, 0, 0, 0));
  },
  'an LOD of skinned meshes'(scene) {
    const body = scene.getObjectByName('Body');
    body.parent.add(new THREE.LOD().addLevel(body));
  },
  'a pivot on a rigid part': (scene) =>
    Object.assign(scene.getObjectByName('Hat'), { pivot: new THREE.Vector3(0, 1, 1) }),
  'a mirrored armature': (scene) => scene.getObjectByName('Armature').scale.set(-0.01, 0.012, 0.01),
  'a rest pose that is not its bind pose': (scene) => scene.getObjectByName('Spine').rotateX(0.8),
};

for (const [name, edit] of Object.entries(RIGS)) {
  test(`a character with ${name} is posed as stock three.js poses it`, () => {
    const character = evenCharacter();
    edit(character.scene);
    assertLikeClones(new Crowd(character));
  });
}

test("a character's own place in its scene is left out, as for any shape", () => {
  const character = evenCharacter();
  const { scene } = character;
  new THREE.Group().translateY(7).add(scene.translateX(30).rotateY(1)).updateMatrixWorld(true);
  const crowd = new Crowd(character);
  scene.removeFromParent().position.set(0, 0, 0);
  scene.quaternion.identity();
  assertLikeClones(crowd);
});

test('levels and shadow shapes may be meshes on the same skeleton, or characters with the same bone names', () => {
  const character = evenCharacter();
  const coarse = () => evenCharacter({ detail: 0.4 }).scene;
  const body = coarse().getObjectByName('Body').removeFromParent();
  body.bind(skeletonOf(character.scene), new THREE.Matrix4());
  const levels = [
    { shape: body, distance: 10, shadow: coarse() },
    { shape: coarse(), distance: 20 },
    { shape: box, distance: 30 },
  ];
  const crowd = new Crowd(character, { levels, shadow: body });
  assertLikeClones(crowd);
});

test('addModel leaves the objects, clips and a running mixer of the caller as they were', () => {
  const [character, untouched] = [evenCharacter(), evenCharacter()];
  const mixers = [character, untouched].map(({ scene, animations }) => {
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    scene.getObjectByName('Body').geometry.attributes.skinWeight.array[0] = 5;
    return mixer.update(0.3);
  });
  const stateOf = ({ scene, animations }) => ({
    objects: scene
      .getObjectsByProperty('isObject3D', true)
      .map((each) => [
        each.name,
        ...[each.position, each.rotation, each.quaternion, each.scale, each.matrix, each.matrixWorld].map((part) =>
          part.toArray(),
        ),
      ]),
    geometries: meshesOf(scene).map(({ geometry }) => geometry.toJSON().data),
    inverses: skeletonOf(scene).boneInverses,
    tracks: animations.map((clip) => [clip.duration, clip.toJSON().tracks]),
  });
  new Crowd(character).addEveryState(seeded(3));
  assert.deepEqual(stateOf(character), stateOf(untouched));
  for (const mixer of mixers) mixer.update(0.2);
  assert.deepEqual(stateOf(character), stateOf(untouched));
});

test('a model is copied, so its character and clips may change afterwards', () => {
  const crowd = new Crowd();
  const { scene, animations } = crowd.character;
  for (const { tracks } of animations) for (const { values } of tracks) values.fill(0);
  for (const { geometry } of skinnedOf(scene)) geometry.attributes.skinWeight.array.fill(0);
  for (const matrix of skeletonOf(scene).boneInverses) matrix.identity();
  scene.getObjectByName('Spine').translateX(40).name = 'Renamed';
  animations.length = 0;
  crowd.character = evenCharacter();
  assertLikeClones(crowd);
  crowd.assertBonesOver(steps(seeded(4), 3));
});

test('an object with no skin and no clips is a static model, and its snapshots stay at version 2', () => {
  const { mesh, model } = new Crowd({ scene: new THREE.Group().add(new THREE.Mesh(box)), animations: [] });
  mesh.addInstance(model);
  assertClose(mesh.boundingBox, new THREE.Box3().setFromArray([-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]));
  assert.equal(Buffer.from(mesh.update(1).serialize()).readUInt32LE(8), 2);
});
