// A batched mesh, beside the same scene as one mesh for each part of each instance.
import { BatchedInstancedMesh, DynamicInstancedMesh } from 'myriad-mesh';
import * as THREE from 'three';

const partsOf = (shape) => (Array.isArray(shape) ? shape : [{ geometry: shape }]);

export class Twins {
  /** By number: `{ shape, levels, maxDistance }`. */
  models = new Map();
  /** By handle: `{ model, matrix, data }`. */
  instances = new Map();

  constructor(material, options) {
    this.options = options;
    this.mesh = new BatchedInstancedMesh(material, options);
  }

  addModel(shape, options) {
    const model = this.mesh.addModel(shape, options);
    this.models.set(model, { shape, ...options });
    return model;
  }

  removeModel(model) {
    this.mesh.removeModel(model);
    for (const [handle, instance] of this.instances) if (instance.model === model) this.instances.delete(handle);
  }

  add(model, matrix, data = {}) {
    const [handle] = this.mesh.addInstances({ model, matrices: matrix.elements, ...data });
    this.instances.set(handle, { model, matrix, data });
    return handle;
  }

  /** The parts that a camera draws of an instance. It knows no hysteresis. */
  #partsSeen({ model, matrix }, camera) {
    const { shape, levels = [], maxDistance = Infinity } = this.models.get(model);
    const place = new THREE.Vector3().setFromMatrixPosition(matrix).applyMatrix4(this.#world());
    const distance = place.distanceTo(camera.position) / camera.zoom;
    if (distance >= Math.min(maxDistance, this.mesh.maxDistance)) return [];
    return partsOf(levels.findLast((level) => distance >= level.distance)?.shape ?? shape);
  }

  #world() {
    return new THREE.Matrix4().fromArray(this.mesh.matrixWorld.elements);
  }

  singles(camera) {
    return [...this.instances.values()].flatMap((instance) =>
      this.#partsSeen(instance, camera).map(({ geometry, material = this.mesh.material, matrix }) => {
        const single = new DynamicInstancedMesh(geometry, material, this.options);
        const placed = instance.matrix.clone().multiply(matrix ?? new THREE.Matrix4());
        single.addInstances({ matrices: placed.elements, ...instance.data });
        return Object.assign(single, { matrixWorld: this.#world() });
      }),
    );
  }
}
