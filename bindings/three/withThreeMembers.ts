import type { Box3, Intersection, Object3D, Raycaster, Sphere } from 'three';
import { wrongType } from '../engine/errors.js';
import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { InstanceData } from '../mesh/bulk.js';
import { cloneMesh } from '../mesh/copy.js';
import type { InstanceMembers } from '../mesh/InstanceMembers.js';
import { STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import { withInstances } from '../mesh/withInstances.js';
import { DRAWING } from './common.js';
import type { Drawing } from './drawing/Drawing.js';
import { raycast } from './raycast.js';

export interface ThreeMembers extends InstanceMembers<Box3, Sphere> {
  /** @internal The class's constructor sets it. */
  [DRAWING]: () => Drawing;
}

function withoutOpacities(method: string, data: InstanceData): InstanceData {
  if (data?.opacities === undefined) return data;
  const cure = "a custom attribute that the material reads, since three.js's have no opacity by instance";
  throw wrongType(method, 'opacities', data.opacities, cure);
}

/** The members that all meshes share, with what both three.js classes do differently. */
export function withThreeMembers<Base extends Constructor<Object3D>>(base: Base): Constructor<ThreeMembers> & Base {
  abstract class WithThreeMembers extends withInstances<Constructor<Object3D>>(base) {
    declare [DRAWING]: () => Drawing;

    override addEventListener(type: string, listener: (event: never) => void): void {
      super.addEventListener(type as never, listener as never);
      this[STATE]().listen(type);
    }

    override addInstances(data: InstanceData): Uint32Array {
      return super.addInstances(withoutOpacities('addInstances', data));
    }

    override updateInstances(handles: ArrayLike<number> | null, data: InstanceData): this {
      return super.updateInstances(handles, withoutOpacities('updateInstances', data));
    }

    override addLevel(geometry: GeometryLike, distance: number, hysteresis?: number): this {
      super.addLevel(geometry, distance, hysteresis)[DRAWING]().placeChildren();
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
