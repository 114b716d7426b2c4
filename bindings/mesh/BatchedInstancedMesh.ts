import { wrongType } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import { MYR_SIDE_FRONT } from '../generated/abi.js';
import { Geometry } from '../geometry/Geometry.js';
import { checkGeometry, type GeometryLike, nativeGeometry } from '../geometry/nativeGeometry.js';
import { copyOfGeometry, type GeometryCopy } from '../models/geometryCopy.js';
import { ModelSet } from '../models/ModelSet.js';
import {
  type Part,
  readModel,
  readParts,
  type ShapeOf,
  type ShapeReader,
  type SharedModelOptions,
} from '../models/shapes.js';
import { withModels } from '../models/withModels.js';
import { checkMaterial, type Material, sideOf } from '../render/Material.js';
import type { RaycasterLike } from '../shapes.js';
import type { BatchedInstanceData } from './bulk.js';
import { copyBase, MeshBase } from './MeshBase.js';
import { STATE } from './MeshState.js';
import { type BatchedMeshOptions, batchedOptions } from './options.js';
import { type BatchedIntersection, raycast } from './queries.js';

/** A geometry, or parts that each have one. */
export type Shape = ShapeOf<GeometryLike, Material>;

export interface ModelOptions extends SharedModelOptions<Shape> {}

const READER: ShapeReader = {
  hasShadows: false,
  read: (method, subject, shape) => [readParts(method, subject, shape, checkGeometry, checkMaterial)],
};

class RootModels extends ModelSet {
  /** Our own geometries never change, so all models share one copy of each. */
  protected copyGeometry(method: string, { geometry }: Part): GeometryCopy {
    const engine = rootEngine();
    if (!(geometry instanceof Geometry)) return copyOfGeometry(method, engine, geometry).copy;
    const { owned, hasNormals, hasUvs } = nativeGeometry(method, engine, geometry, 'triangles');
    return { pointer: engine.c._myr_retain(owned.pointer), hasNormals, hasUvs, firstTriangle: 0 };
  }

  protected sideOf(method: string, number: number): number {
    return sideOf(method, this.materials.at(number)?.material ?? (this.state.owner as MeshBase).material);
  }
}

/** Instances of many models in one pool, with one index and one set of handles. */
export class BatchedInstancedMesh extends /* @__PURE__ */ withModels(MeshBase) {
  override perObjectFrustumCulled = true;

  /** `material` serves the parts that bring none. */
  constructor(material?: Material, options?: BatchedMeshOptions) {
    const method = 'new BatchedInstancedMesh';
    if (material != null) checkMaterial(method, 'material', material);
    super(method, material, batchedOptions(method, options));
    this[STATE]().models = new RootModels(this[STATE]());
  }

  /** Copies the shape's geometry, and returns a number above 0 that is never given out twice. */
  addModel(shape: Shape, options?: ModelOptions): number {
    const { engine, models } = this[STATE]();
    const model = readModel('addModel', READER, shape, options);
    // A getter among another call's arguments may be making this call.
    return engine.keepScratch(() => (models as ModelSet).add('addModel', model));
  }

  override addInstances(data: BatchedInstanceData): Uint32Array {
    return super.addInstances(data);
  }

  override updateInstances(handles: ArrayLike<number> | null, data: BatchedInstanceData): this {
    return super.updateInstances(handles, data);
  }

  /** Appends the hits to `intersects` in storage order, as three.js does, and returns it. */
  raycast(raycaster: RaycasterLike, intersects: BatchedIntersection<this>[] = []): BatchedIntersection<this>[] {
    raycast('raycast', this, raycaster, MYR_SIDE_FRONT, intersects);
    return intersects;
  }

  /** Takes on the settings, models and instances of `source`, whose models and handles then work on both. */
  copy(source: this): this {
    const [state, original] = [this[STATE](), source?.[STATE]?.()];
    if (!(original?.models instanceof RootModels))
      throw wrongType('copy', 'source', source, 'a mesh of the same class');
    if (original === state) return this;
    const models = new RootModels(state, original.models);
    copyBase(this, source, () => Object.assign(state, { models }));
    return this;
  }
}
