import type { Box3, BufferGeometry, Intersection, Object3D, Raycaster, Sphere } from 'three';
import { boolean } from '../arguments.js';
import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { InstanceMembers } from '../mesh/InstanceMembers.js';
import { STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import { type GeometryMembers, withGeometry } from '../mesh/withGeometry.js';
import { checkGeometry, checkMaterials } from './arguments.js';
import { CONTROLLER, type LevelOptions } from './common.js';
import type { DrawController } from './drawing/DrawController.js';
import { raycast } from './raycast.js';
import { type ThreeHandleMembers, withThreeMembers } from './withThreeMembers.js';

/** What the two classes with one geometry offer, their bounds aside. */
export interface ThreeGeometryMembers
  extends ThreeHandleMembers<DrawController>,
    GeometryMembers<LevelOptions, BufferGeometry> {
  /** Casts the shadow in place of `geometry`. */
  shadowGeometry: BufferGeometry | null;
}

export interface BoundedGeometryMembers extends ThreeGeometryMembers, InstanceMembers<Box3, Sphere> {}

const LEVEL_CHECKS = { material: checkMaterials, shadowGeometry: checkGeometry, castShadow: boolean };

export function withThreeGeometry<Base extends Constructor<Object3D>>(
  base: Base,
): Constructor<BoundedGeometryMembers> & Base {
  const shared = withThreeMembers<Constructor<Object3D>>(base);
  abstract class WithThreeGeometry extends withGeometry(shared, LEVEL_CHECKS) {
    declare [CONTROLLER]: () => DrawController;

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
      this[CONTROLLER]().placeChildren();
    }

    override addLevel(geometry: GeometryLike, distance: number, options?: number | LevelOptions): this {
      super.addLevel(geometry, distance, options)[CONTROLLER]().placeChildren();
      return this;
    }

    override removeLevel(geometry: GeometryLike): this {
      super.removeLevel(geometry)[CONTROLLER]().placeChildren();
      return this;
    }

    override raycast(raycaster: Raycaster, intersects: Intersection[] = []): Intersection[] {
      raycast('raycast', this as never, raycaster, intersects);
      return intersects;
    }
  }
  return WithThreeGeometry as Constructor as Constructor<BoundedGeometryMembers> & Base;
}
