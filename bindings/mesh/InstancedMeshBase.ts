import { putMatrix } from '../arguments.js';
import { Emitter, type Listener } from '../Emitter.js';
import { wrongType } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import { checkGeometry, type GeometryLike } from '../geometry/nativeGeometry.js';
import { identity, plain } from '../plain.js';
import { checkMaterial, type Material, sideOf } from '../render/Material.js';
import type { Box, Matrix, RaycasterLike, Sphere } from '../shapes.js';
import { cloneMesh, copyMesh } from './copy.js';
import type { InstanceMembers } from './InstanceMembers.js';
import type { SharedLevelOptions } from './levels.js';
import { type MeshEvents, MeshState, STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';
import type { PoolOptions } from './options.js';
import { type Intersection, raycast } from './queries.js';
import { withInstances } from './withInstances.js';

export interface LevelOptions extends SharedLevelOptions {
  /** In place of the mesh's. */
  material?: Material;
}

const SharedEmitter = /* @__PURE__ */ withInstances(Emitter, { material: checkMaterial }) as Constructor as Constructor<
  InstanceMembers<Box, Sphere, LevelOptions>
> &
  typeof Emitter;

/** What both classes of the root entry add to the shared members. */
export abstract class InstancedMeshBase extends SharedEmitter<MeshEvents> {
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
