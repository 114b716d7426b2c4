import { number, putMatrix } from '../arguments.js';
import { Emitter, type Listener } from '../Emitter.js';
import { wrongType } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import { MYR_COLUMN_OPACITY } from '../generated/abi.js';
import { checkGeometry, type GeometryLike } from '../geometry/nativeGeometry.js';
import { identity, plain } from '../plain.js';
import { type Material, sideOf } from '../render/Material.js';
import type { Matrix, RaycasterLike } from '../shapes.js';
import { cloneMesh, copyMesh } from './copy.js';
import { type MeshEvents, MeshState, STATE } from './MeshState.js';
import type { PoolOptions } from './options.js';
import { type Intersection, raycast } from './queries.js';
import { readByHandle, withInstances, writeByHandle } from './withInstances.js';

/** What both classes of the root entry add to the shared members. */
export abstract class InstancedMeshBase extends withInstances(Emitter)<MeshEvents> {
  geometry: GeometryLike | undefined;
  /** Without one, the mesh is drawn white and lit. */
  material: Material | undefined;
  visible = true;
  override perObjectFrustumCulled = false;
  override sortObjects = false;
  /** Skips the mesh, or chunks of it, when out of view. */
  frustumCulled = true;
  /** Doubles, for the caller to write. */
  matrixWorld: Matrix = identity();

  /** @internal */
  constructor(
    method: string,
    geometry: GeometryLike | undefined,
    material: Material | undefined,
    options: PoolOptions,
  ) {
    super();
    if (material != null) sideOf(method, material);
    this.geometry = geometry == null ? undefined : checkGeometry(method, geometry);
    this.material = material ?? undefined;
    const state = new MeshState(method, rootEngine(), this, options, plain, (event) => this.dispatchEvent(event));
    this[STATE] = () => state;
  }

  override addEventListener<Type extends keyof MeshEvents>(
    type: Type,
    listener: Listener<MeshEvents, Type, this>,
  ): void {
    super.addEventListener(type, listener);
    this[STATE]().listen(type);
  }

  getInstanceOpacity(handle: number): number {
    readByHandle('getInstanceOpacity', this[STATE](), handle, MYR_COLUMN_OPACITY);
    return this[STATE]().engine.scratch.floats[0];
  }

  /** It multiplies the material's, and shows if that is `transparent`. */
  setInstanceOpacity(handle: number, opacity: number): this {
    this[STATE]().engine.scratch.floats[0] = number('setInstanceOpacity', 'opacity', opacity);
    writeByHandle('setInstanceOpacity', this[STATE](), handle, MYR_COLUMN_OPACITY);
    return this;
  }

  /** Appends the hits to `intersects` in storage order, as three.js does, and returns it. */
  raycast(raycaster: RaycasterLike, intersects: Intersection<this>[] = []): Intersection<this>[] {
    if (!Array.isArray(intersects)) throw wrongType('raycast', 'intersects', intersects, 'an array');
    raycast('raycast', this, raycaster, sideOf('raycast', this.material), intersects);
    return intersects;
  }

  /** Takes on the settings and instances of `source`, whose handles then work on both. */
  copy(source: this): this {
    const state = this[STATE]();
    if (source?.[STATE]?.().chunked !== state.chunked)
      throw wrongType('copy', 'source', source, 'a mesh of the same class');
    if (source[STATE]() === state) return this;
    const { geometry, material, visible, frustumCulled, perObjectFrustumCulled, sortObjects } = source;
    const matrixWorld = identity();
    putMatrix('copy', 'source.matrixWorld', source.matrixWorld, matrixWorld.elements);
    copyMesh('copy', state, source[STATE](), () => {
      Object.assign(this, {
        geometry,
        material,
        visible,
        frustumCulled,
        perObjectFrustumCulled,
        sortObjects,
        matrixWorld,
      });
    });
    return this;
  }

  clone(): this {
    this[STATE]().currentPool('clone');
    return cloneMesh(this, (clone) => clone.copy(this));
  }
}
