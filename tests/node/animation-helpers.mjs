// A crowd beside stock clones that play the same, each with a mixer of its own.
import assert from 'node:assert/strict';
import { BatchedInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { makeCharacter, referenceOf } from '../three/page/characters.mjs';
import { assertSameHits, raysAt } from './batched-helpers.mjs';
import { at, randomMatrix } from './helpers.mjs';

export const CLIPS = ['Walk', 'Wave', 'Jump'];
const BONES = ['Hips', 'Spine', 'Head', 'ArmL', 'ForearmL', 'ArmR', 'ForearmR', 'LegL', 'LegR'];

/** Where samples fall on the keys, only rounding and the clock's resolution are left. */
export const TOLERANCE = 3e-4;

/** The usual character, with the keys of 'Jump' spaced evenly too. */
export function evenCharacter(options) {
  const character = makeCharacter(options);
  for (const track of character.animations[2].tracks) track.times = track.times.map((_, key) => 0.16 * key);
  return character;
}

/** A character whose one clip, 'Clip', has these tracks. `tracksFor` is given a way to find objects by name. */
export function characterWith(tracksFor, duration = -1) {
  const { scene } = makeCharacter();
  const tracks = tracksFor((name) => scene.getObjectByName(name));
  return { scene, animations: [new THREE.AnimationClip('Clip', duration, tracks)] };
}

/** Keys that turn the named object about an axis of its parent. */
export function turning(name, axis, times, angles, interpolation) {
  const values = angles.flatMap((angle) =>
    new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(...axis).normalize(), angle).toArray(),
  );
  return new THREE.QuaternionKeyframeTrack(`${name}.quaternion`, times, values, interpolation);
}

export const meshesOf = (object) => object.getObjectsByProperty('isMesh', true);
export const skeletonOf = (object) => object.getObjectByProperty('isSkinnedMesh', true).skeleton;

/** In the world, as stock three.js skins them. */
export function verticesOf(mesh) {
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
    mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld),
  );
}

/** A clip that holds every bone in a random pose, with the hips moved by `offset` in the armature's centimetres. */
export function ragdoll(random, scene, offset = [0, 0, 0]) {
  const hips = scene.getObjectByName('Hips').position.clone();
  return new THREE.AnimationClip('Ragdoll', 1, [
    ...BONES.map((name) => new THREE.QuaternionKeyframeTrack(`${name}.quaternion`, [0], random.quaternion())),
    new THREE.VectorKeyframeTrack('Hips.position', [0], hips.add(new THREE.Vector3(...offset)).toArray()),
    new THREE.VectorKeyframeTrack('Head.scale', [0], random.vector(0.7, 1.4)),
  ]);
}

/** The largest difference of an element: in units for the position, and relative to `scale` for the rest. */
export function matrixError(actual, expected, scale = expected.getMaxScaleOnAxis()) {
  return Math.max(...expected.elements.map((value, i) => Math.abs(actual.elements[i] - value) / (i < 12 ? scale : 1)));
}

const KEYS = ['uv', 'normal', 'normalLength'];
const further = ({ object }) => object.userData;

/** A skinned normal is as long as the mesh's own units make it, which is 100 under the armature. */
const withUnitNormal = (hit) => ({
  ...hit,
  normalLength: hit.normal?.length(),
  normal: hit.normal?.clone().normalize(),
});

/** One instance and its stock twin. */
class Actor {
  constructor(crowd, handle, matrix) {
    this.crowd = crowd;
    this.handle = handle;
    // A list of its own, in which `pose` puts its clip.
    this.clips = [...(crowd.character.animations ?? [])];
    this.reference = referenceOf({ scene: crowd.character.scene, animations: this.clips }, matrix);
    crowd.stage.add(this.reference.object);
    this.reference.update(0);
  }

  play(name, options) {
    this.crowd.mesh.playInstance(this.handle, name, options);
    this.reference.play(name, options);
    return this;
  }

  pose(clip) {
    this.clips.unshift(clip);
    this.reference.play(clip.name);
    this.crowd.mesh.setInstancePose(this.handle, skeletonOf(this.reference.object));
    return this;
  }

  boneError(name) {
    const { mesh, stage } = this.crowd;
    const expected = stage.matrixWorld.clone().invert().multiply(this.reference.bone(name).matrixWorld);
    // A bone may be scaled to nothing, and the armature's scale is 0.01.
    const scale = Math.max(expected.getMaxScaleOnAxis(), 0.005);
    return matrixError(mesh.getInstanceBone(this.handle, name, new THREE.Matrix4()), expected, scale);
  }
}

export class Crowd {
  mesh = new BatchedInstancedMesh();
  /** The parent of the twins. */
  stage = new THREE.Group();
  actors = [];
  names = [...BONES, 'Hat', 'Socket'];

  constructor(character = evenCharacter(), options = {}) {
    this.character = character;
    this.model = this.mesh.addModel(character.scene, { animations: character.animations, ...options });
  }

  add(matrix = at(0)) {
    return this.adopt(this.mesh.addInstance(this.model, matrix));
  }

  /** Gives an instance that is already in the mesh a twin, at rest. */
  adopt(handle) {
    this.actors.push(new Actor(this, handle, this.mesh.getInstanceMatrix(handle, new THREE.Matrix4())));
    return this.actors.at(-1);
  }

  /** Adds an actor in each state that an instance can be in. */
  addEveryState(random, place = () => randomMatrix(random, 4)) {
    const add = () => this.add(place());
    const pose = () => ragdoll(random, this.character.scene, random.vector(-40, 40));
    add();
    for (const name of CLIPS) add().play(name, { time: random(), speed: random.between(-2, 2) });
    add().play('Jump', { loop: false, speed: 0.5 });
    add().play('Walk', { time: 0.3 }).play('Wave', { fade: 2, speed: 1.5 });
    add().play('Jump', { time: 0.2, speed: 0.25, loop: false }).play(null, { fade: 2 });
    add().pose(pose());
    add().pose(pose()).play('Walk', { fade: 2 });
    const interrupted = add().play('Wave').play('Jump', { fade: 0.5 });
    this.update(0.25);
    interrupted.play('Walk', { fade: 2 });
    return this.update(0.31);
  }

  update(seconds) {
    this.mesh.update(seconds);
    for (const { reference } of this.actors) reference.update(seconds);
    return this;
  }

  assertBones(tolerance = TOLERANCE) {
    for (const [i, actor] of this.actors.entries()) {
      for (const name of this.names) {
        const error = actor.boneError(name);
        assert.ok(error <= tolerance, `${name} of actor ${i} is off by ${error}`);
      }
    }
    return this;
  }

  /** Compares now, and after each of the steps. */
  assertBonesOver(steps, tolerance) {
    this.assertBones(tolerance);
    for (const seconds of steps) this.update(seconds).assertBones(tolerance);
    return this;
  }

  /** The twins' meshes. The `userData` of each has the handle, part and model that a hit on it should report. */
  parts() {
    return this.actors.flatMap(({ handle, reference }) =>
      meshesOf(reference.object).map((mesh, part) =>
        Object.assign(mesh, { userData: { handle, part, model: this.model } }),
      ),
    );
  }

  /** At points near the twins' vertices. */
  rays(random, count) {
    const places = this.parts().flatMap((mesh) => verticesOf(mesh).map((vertex) => at(...vertex)));
    return raysAt(random, places, count, 0.1);
  }

  assertHits(random, count = 30) {
    const parts = this.parts();
    // Stock three.js first tries a sphere, which under a sheared matrix may be too small.
    const boundingSphere = new THREE.Sphere(undefined, Infinity);
    for (const mesh of parts)
      if (mesh.isSkinnedMesh) mesh.boundingSphere = boundingSphere;
      else mesh.geometry = Object.assign(mesh.geometry.clone(), { boundingSphere });
    let total = 0;
    for (const raycaster of this.rays(random, count)) {
      const expected = raycaster.intersectObjects(parts, false).map(withUnitNormal);
      const compare = (hits) => assertSameHits(this.mesh.raycast(raycaster).map(withUnitNormal), hits, further, KEYS);
      total += compare(expected);
      raycaster.firstHitOnly = true;
      compare(expected.slice(0, 1));
    }
    assert.ok(total > count / 3, `${total} hits`);
    return this;
  }
}

/** Steps that land on no sample in particular. */
export const steps = (random, count, longest = 0.2) => Array.from({ length: count }, () => random() * longest);

/** A triangle on the first of a chain of bones, 'Bone0' and so on, with a clip 'Turn'. It is quick to add. */
export function chain(boneCount = 1, seconds = 0.1) {
  const bones = Array.from({ length: boneCount }, (_, i) => Object.assign(new THREE.Bone(), { name: `Bone${i}` }));
  for (const [i, bone] of bones.slice(1).entries()) bones[i].add(bone.translateY(1 / 1024));
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute([0, 0, 0, 1, 0, 0, 0, 1, 0], 3))
    .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(12, 4))
    .setAttribute('skinWeight', new THREE.Float32BufferAttribute([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], 4));
  const skin = new THREE.SkinnedMesh(geometry);
  const scene = new THREE.Group().add(bones[0], skin);
  scene.updateMatrixWorld(true);
  skin.bind(new THREE.Skeleton(bones));
  const clip = new THREE.AnimationClip('Turn', seconds, [turning('Bone0', [0, 0, 1], [0, seconds], [0, 0.5])]);
  return { scene, animations: [clip] };
}
