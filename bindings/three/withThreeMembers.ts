import type { Box3, BufferGeometry, Intersection, Object3D, Raycaster, Sphere } from 'three';
import { boolean } from '../arguments.js';
import type { GeometryLike } from '../geometry/nativeGeometry.js';
import { cloneMesh } from '../mesh/copy.js';
import type { HandleMembers, InstanceMembers } from '../mesh/InstanceMembers.js';
import { STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import { withInstances } from '../mesh/withInstances.js';
import { checkGeometry, checkMaterials } from './arguments.js';
import { DRAWING, type LevelOptions, type Materials } from './common.js';
import type { Drawing } from './drawing/Drawing.js';
import { raycast } from './raycast.js';
import { Subset } from './Subset.js';

/** What both classes offer, their bounds aside. */
export interface ThreeHandleMembers extends HandleMembers<Box3, LevelOptions, BufferGeometry> {
  /** @internal The class's constructor sets it. */
  [DRAWING]: () => Drawing;
  /** Casts the shadow in place of `geometry`. */
  shadowGeometry: BufferGeometry | null;
  /** An object, for the caller to add to the scene, that draws these instances in place of the mesh. */
  createSubset(handles: ArrayLike<number>, material?: Materials | null): Subset;
}

export interface ThreeMembers extends ThreeHandleMembers, InstanceMembers<Box3, Sphere, LevelOptions, BufferGeometry> {}

const LEVEL_CHECKS = { material: checkMaterials, shadowGeometry: checkGeometry, castShadow: boolean };

/** The members that all meshes share, with what both three.js classes do differently. */
export function withThreeMembers<Base extends Constructor<Object3D>>(base: Base): Constructor<ThreeMembers> & Base {
  abstract class WithThreeMembers extends withInstances<Constructor<Object3D>>(base, LEVEL_CHECKS) {
    declare [DRAWING]: () => Drawing;

    override addEventListener(type: string, listener: (event: never) => void): void {
      super.addEventListener(type as never, listener as never);
      this[STATE]().listen(type);
    }

    get shadowGeometry(): BufferGeometry | null {
      this[STATE]().pool('shadowGeometry');
      return this[STATE]().shadowGeometry as BufferGeometry | null;
    }

    set shadowGeometry(geometry: BufferGeometry | null) {
      const state = this[STATE]();
      if (geometry !== null) checkGeometry('shadowGeometry', 'the value', geometry);
      state.pool('shadowGeometry');
      state.shadowGeometry = geometry;
      state.revise();
      this[DRAWING]().placeChildren();
    }

    createSubset(handles: ArrayLike<number>, material: Materials | null = null): Subset {
      return new Subset('createSubset', this[STATE](), this[DRAWING](), handles, material);
    }

    override addLevel(geometry: GeometryLike, distance: number, options?: number | LevelOptions): this {
      super.addLevel(geometry, distance, options)[DRAWING]().placeChildren();
      return this;
    }

    override removeLevel(geometry: GeometryLike): this {
      super.removeLevel(geometry)[DRAWING]().placeChildren();
      return this;
    }

    override raycast(raycaster: Raycaster, intersects: Intersection[] = []): Intersection[] {
      raycast('raycast', this as never, raycaster, intersects);
      return intersects;
    }

    override updateMatrixWorld(force?: boolean): void {
      this[DRAWING]().startFrame();
      super.updateMatrixWorld(force);
    }

    override clone(recursive?: boolean): this {
      this[STATE]().currentPool('clone');
      return cloneMesh(this, (clone) => clone.copy(this, recursive));
    }

    override dispose(): void {
      this[STATE]().currentPool('dispose');
      this[DRAWING]().dispose();
      super.dispose();
    }

    override delete(): void {
      if (!this[STATE]().deleted) this[DRAWING]().delete(() => super.delete());
    }
  }
  // The state's factory makes the bounds, so they are three.js's own.
  return WithThreeMembers as Constructor as Constructor<ThreeMembers> & Base;
}
