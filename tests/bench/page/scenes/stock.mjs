// A stock InstancedMesh for each geometry, and a SkinnedMesh for each character.
import { AnimationMixer, DetachedBindMode, DynamicDrawUsage, Group, InstancedMesh, Matrix4, Sphere } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { compose, countOf } from '../scene.mjs';
import { meshOf } from './character.mjs';
import { frustumOf, LEVELS, levelOf } from './content.mjs';
import { boneFromSkinning, dropEulerAngles, FRAME_SECONDS } from './crowd.mjs';
import { fixed } from './stage.mjs';

const matrix = new Matrix4();
const sphere = new Sphere();

/** Draws every instance, which costs the main thread less than culling would. WebGPURenderer replays a bundle. */
function building(models, { BundleGroup }) {
  const object = fixed(new (BundleGroup ?? Group)());
  function add({ geometry, material, batch }) {
    const mesh = fixed(new InstancedMesh(geometry, material, countOf(batch)));
    for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, compose(batch, i, matrix));
    object.add(mesh);
    if (BundleGroup) object.needsUpdate = true;
  }
  function dispose() {
    for (const mesh of object.children) {
      mesh.dispose();
      mesh.geometry.dispose();
    }
  }
  models.forEach(add);
  return { object, add, dispose, drawsAll: true };
}

/** A mesh that is filled anew for each frame. */
class Refilled {
  #count = 0;

  constructor(geometry, materials, capacity) {
    this.mesh = fixed(new InstancedMesh(geometry, materials, capacity));
    this.mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    this.rows = this.mesh.instanceMatrix.array;
  }

  push(matrices, i) {
    const { rows } = this;
    for (let from = i * 16, to = this.#count++ * 16, end = from + 16; from < end; ) rows[to++] = matrices[from++];
  }

  finish() {
    const { instanceMatrix } = this.mesh;
    this.filled = this.#count;
    this.mesh.count = this.#count;
    this.mesh.visible = this.#count > 0;
    instanceMatrix.clearUpdateRanges();
    instanceMatrix.addUpdateRange(0, this.#count * 16);
    instanceMatrix.needsUpdate = true;
    this.#count = 0;
  }
}

/** Has no instances outside the shadow pass. */
class Caster extends Refilled {
  constructor(...parameters) {
    super(...parameters);
    this.mesh.castShadow = true;
    this.mesh.onBeforeShadow = () => {
      this.mesh.count = this.filled;
    };
    this.mesh.onBeforeRender = (_renderer, _scene, camera) => {
      if (camera.isPerspectiveCamera) this.mesh.count = 0;
    };
  }
}

function plant({ levels, materials, batch }, object) {
  const count = countOf(batch);
  const shapes = levels.map((parts) => mergeGeometries(parts, true));
  const [matrices, spheres] = [new Float32Array(count * 16), new Float32Array(count * 4)];
  shapes[0].computeBoundingSphere();
  for (let i = 0; i < count; i++) {
    compose(batch, i, matrix).toArray(matrices, i * 16);
    sphere.copy(shapes[0].boundingSphere).applyMatrix4(matrix);
    spheres.set([...sphere.center, sphere.radius], i * 4);
  }
  const seen = shapes.map((shape) => new Refilled(shape, materials, count));
  const casters = shapes.map((shape) => new Caster(shape, materials[0], count));
  for (const { mesh } of seen) mesh.receiveShadow = true;
  object.add(...[...seen, ...casters].map(({ mesh }) => mesh));
  return { batch, matrices, spheres, seen, casters };
}

function refill({ batch, matrices, spheres, seen, casters }, eye, view, lit) {
  for (let i = 0, count = countOf(batch); i < count; i++) {
    sphere.center.fromArray(spheres, i * 4);
    sphere.radius = spheres[i * 4 + 3];
    if (view.intersectsSphere(sphere)) seen[levelOf(batch, i, eye)].push(matrices, i);
    if (lit.intersectsSphere(sphere)) casters[LEVELS[levelOf(batch, i, eye)].shadow].push(matrices, i);
  }
  for (const list of [...seen, ...casters]) list.finish();
}

/** The class has no levels and culls no instances, so a loop does both, and copies the matrices. */
function forest({ species, lit }) {
  const object = fixed(new Group());
  const stands = species.map((each) => plant(each, object));
  function update(camera) {
    const view = frustumOf(camera);
    for (const stand of stands) refill(stand, camera.position, view, lit);
  }
  return { object, update };
}

/** The bones stay outside the scene, at the origin, so that the renderer does not walk them. */
function cloneCharacter({ character, batch, clips, times }, i, bounds) {
  const rig = clone(character.scene);
  const mesh = Object.assign(fixed(meshOf(rig).removeFromParent()), { bindMode: DetachedBindMode });
  mesh.matrixWorld.copy(compose(batch, i, mesh.matrix));
  mesh.boundingSphere = bounds;
  dropEulerAngles(mesh.skeleton);
  const mixer = new AnimationMixer(rig);
  mixer.clipAction(character.animations[clips[i]]).play().time = times[i];
  return { rig, mesh, mixer, sphere: bounds.clone().applyMatrix4(mesh.matrix) };
}

/** A loop culls. Only the clones in view are animated, and the renderer is shown no others. */
function crowd(content, { renderer }) {
  const bounds = content.boundsOfClips().boundingSphere;
  const clones = Array.from({ length: content.size }, (_, i) => cloneCharacter(content, i, bounds));
  const object = Object.assign(fixed(new Group()), { updateMatrixWorld() {} });
  renderer.sortObjects = false;
  let clock = 0;
  function update(camera) {
    const view = frustumOf(camera);
    clock += FRAME_SECONDS;
    object.children.length = 0;
    for (const { rig, mesh, mixer, sphere } of clones) {
      if (!view.intersectsSphere(sphere)) continue;
      mixer.update(clock - mixer.time);
      rig.updateMatrixWorld();
      object.children.push(mesh);
    }
  }
  function boneOf(i, name) {
    const { skeleton, matrixWorld } = clones[i].mesh;
    return boneFromSkinning(skeleton, name, skeleton.boneMatrices, matrixWorld);
  }
  return { object, update, boneOf };
}

export const stock = { building, forest, crowd };
