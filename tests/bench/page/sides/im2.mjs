// InstancedMesh2, through its callbacks, which compose straight into its texture, and with its radix sort.
import { createRadixSort, InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Matrix4 } from 'three';
import { compose } from '../scene.mjs';
import { createBox, createMaterial, drawInThree, nearestHit, threeRenderer } from './stage.mjs';

/** `removeInstances` takes its ids as arguments, of which a call can have only so many. */
const IDS_IN_A_CALL = 10_000;
const matrix = new Matrix4();

export function pose(instance, { positions, quaternions, scales }, i) {
  instance.position.fromArray(positions, i * 3);
  instance.quaternion.fromArray(quaternions, i * 4);
  instance.scale.fromArray(scales, i * 3);
}

function poser(batch, ids) {
  let next = 0;
  return (instance, id) => {
    pose(instance, batch, next);
    ids[next++] = id;
  };
}

class Im2 {
  constructor({ capacity, culled = false, sorted = false }) {
    this.object = new InstancedMesh2(createBox(), createMaterial(), { capacity, renderer: threeRenderer() });
    Object.assign(this.object, { frustumCulled: false, perObjectFrustumCulled: culled, sortObjects: sorted });
    if (sorted) this.object.customSort = createRadixSort(this.object);
  }

  get count() {
    return this.object.instancesCount;
  }

  addEach(batch, ids, afterEach) {
    const onCreation = poser(batch, ids);
    for (let i = 0; i < ids.length; i++) {
      this.object.addInstances(1, onCreation);
      afterEach?.();
    }
  }

  addAll(batch, ids) {
    const needed = this.count + ids.length;
    if (needed > this.object.capacity) this.object.resizeBuffers(needed);
    this.object.addInstances(ids.length, poser(batch, ids));
  }

  removeEach(ids) {
    for (let i = 0; i < ids.length; i++) this.object.removeInstances(ids[i]);
  }

  removeAll(ids) {
    for (let i = 0; i < ids.length; i += IDS_IN_A_CALL) {
      Reflect.apply(this.object.removeInstances, this.object, ids.subarray(i, i + IDS_IN_A_CALL));
    }
  }

  /** It is quicker without its tracking of changed rows. */
  rewrite(batch) {
    this.object.matricesTexture.partialUpdate = false;
    this.object.updateInstances((instance, i) => pose(instance, batch, i));
  }

  move(ids, batch) {
    for (let i = 0; i < ids.length; i++) this.object.setMatrixAt(ids[i], compose(batch, i, matrix));
  }

  boundingSphere() {
    this.object.computeBoundingSphere();
    return this.object.boundingSphere;
  }

  cull(camera) {
    this.object.performFrustumCulling(camera);
  }

  culled() {
    return this.object.instanceIndex.array.subarray(0, this.object.count);
  }

  nearestHit(raycaster) {
    return nearestHit(this.object, raycaster);
  }

  draw(camera) {
    drawInThree(this.object, camera);
  }

  matrixOf(id, target) {
    return this.object.getMatrixAt(id, target);
  }

  dispose() {
    this.object.dispose();
  }
}

class Im2WithBvh extends Im2 {
  /** The boxes are centred, which allows its quicker way to bound them. */
  buildIndex() {
    this.object.computeBVH({ getBBoxFromBSphere: true });
  }
}

export const im2 = (bvh) => ({ create: (options) => new (bvh ? Im2WithBvh : Im2)(options) });
