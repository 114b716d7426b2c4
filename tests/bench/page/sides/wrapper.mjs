// Stock InstancedMesh in the wrapper that people write: it doubles when full, and keeps a free list of hidden slots.
import { InstancedMesh, Matrix4 } from 'three';
import { compose } from '../scene.mjs';
import { createBox, createMaterial, drawInThree, nearestHit, plainSide } from './stage.mjs';

const matrix = new Matrix4();
const hidden = new Matrix4().makeScale(0, 0, 0);

class Wrapper {
  #free = [];

  constructor({ capacity }) {
    this.object = new InstancedMesh(createBox(), createMaterial(), capacity);
    this.object.count = 0;
    this.object.frustumCulled = false;
  }

  get count() {
    return this.object.count - this.#free.length;
  }

  #reserve(needed) {
    const old = this.object;
    if (needed <= old.instanceMatrix.count) return;
    this.object = new InstancedMesh(old.geometry, old.material, Math.max(needed, old.instanceMatrix.count * 2));
    this.object.instanceMatrix.array.set(old.instanceMatrix.array);
    this.object.count = old.count;
    this.object.frustumCulled = false;
    old.dispose();
  }

  addEach(batch, ids, afterEach) {
    for (let i = 0; i < ids.length; i++) {
      if (this.#free.length === 0) this.#reserve(this.object.count + 1);
      ids[i] = this.#free.length > 0 ? this.#free.pop() : this.object.count++;
      this.object.setMatrixAt(ids[i], compose(batch, i, matrix));
      afterEach?.();
    }
    this.object.instanceMatrix.needsUpdate = true;
  }

  addAll(batch, ids) {
    this.#reserve(this.count + ids.length);
    this.addEach(batch, ids);
  }

  removeEach(ids) {
    for (let i = 0; i < ids.length; i++) {
      this.object.setMatrixAt(ids[i], hidden);
      this.#free.push(ids[i]);
    }
    this.object.instanceMatrix.needsUpdate = true;
  }

  removeAll(ids) {
    this.removeEach(ids);
  }

  rewrite(batch) {
    const { object } = this;
    for (let i = 0; i < object.count; i++) object.setMatrixAt(i, compose(batch, i, matrix));
    object.instanceMatrix.needsUpdate = true;
  }

  /** The mesh's bounding sphere is left as it is, since the instances stay in the cube. */
  move(ids, batch) {
    const { instanceMatrix } = this.object;
    instanceMatrix.clearUpdateRanges();
    for (let i = 0; i < ids.length; i++) {
      this.object.setMatrixAt(ids[i], compose(batch, i, matrix));
      instanceMatrix.addUpdateRange(ids[i] * 16, 16);
    }
    instanceMatrix.needsUpdate = true;
  }

  boundingSphere() {
    this.object.computeBoundingSphere();
    return this.object.boundingSphere;
  }

  nearestHit(raycaster) {
    return nearestHit(this.object, raycaster);
  }

  draw(camera) {
    drawInThree(this.object, camera);
  }

  matrixOf(id, target) {
    this.object.getMatrixAt(id, target);
    return target;
  }

  dispose() {
    this.object.dispose();
  }
}

export const wrapper = { ...plainSide(InstancedMesh), create: (options) => new Wrapper(options) };
