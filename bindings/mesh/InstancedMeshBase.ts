import { wrongType } from '../engine/errors.js';
import { checkGeometry, type GeometryLike } from '../geometry/nativeGeometry.js';
import { checkMaterial, type Material, sideOf } from '../render/Material.js';
import type { RaycasterLike } from '../shapes.js';
import type { SharedLevelOptions } from './levels.js';
import { copyBase, MeshBase } from './MeshBase.js';
import { STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';
import type { PoolOptions } from './options.js';
import { type Intersection, raycast } from './queries.js';
import { type GeometryMembers, withGeometry } from './withGeometry.js';

export interface LevelOptions extends SharedLevelOptions {
  /** In place of the mesh's. */
  material?: Material;
}

const WithGeometry = /* @__PURE__ */ withGeometry(MeshBase, { material: checkMaterial }) as Constructor as Constructor<
  GeometryMembers<LevelOptions>
> &
  typeof MeshBase;

/** What the root entry's two classes with one geometry add. */
export abstract class InstancedMeshBase extends WithGeometry {
  geometry: GeometryLike | undefined;

  /** @internal */
  constructor(
    method: string,
    geometry: GeometryLike | undefined,
    material: Material | undefined,
    options: PoolOptions,
  ) {
    const checked = geometry == null ? undefined : checkGeometry(method, geometry);
    super(method, material, options);
    this.geometry = checked;
  }

  /** Appends the hits to `intersects` in storage order, as three.js does, and returns it. */
  raycast(raycaster: RaycasterLike, intersects: Intersection<this>[] = []): Intersection<this>[] {
    raycast('raycast', this, raycaster, sideOf('raycast', this.material), intersects);
    return intersects;
  }

  /** Takes on the settings and instances of `source`, whose handles then work on both. */
  copy(source: this): this {
    const [state, original] = [this[STATE](), source?.[STATE]?.()];
    if (original?.chunked !== state.chunked || original.models)
      throw wrongType('copy', 'source', source, 'a mesh of the same class');
    const { geometry } = source;
    if (original !== state) copyBase(this, source, () => Object.assign(this, { geometry }));
    return this;
  }
}
