import type { Box3, Object3D, Sphere } from 'three';
import { cloneMesh } from '../mesh/copy.js';
import type { HandleMembers, InstanceMembers } from '../mesh/InstanceMembers.js';
import { STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import { withInstances } from '../mesh/withInstances.js';
import { CONTROLLER, type Materials } from './common.js';
import type { SubsetMembers } from './drawing/SubsetMembers.js';
import { Subset } from './Subset.js';

/** What the members below need of whatever draws the mesh. */
export interface MeshController {
  /** The scene is being updated, so a frame may follow. */
  startFrame(): void;
  drawSubset(subset: Subset): SubsetMembers;
  dispose(): void;
  /** Frees all, around `deleteMesh`. */
  delete(deleteMesh: () => void): void;
}

/** What all three.js classes offer, their bounds aside. */
export interface ThreeHandleMembers<TController = MeshController> extends HandleMembers<Box3> {
  /** @internal The class's constructor sets it. */
  [CONTROLLER]: () => TController;
  /** An object, for the caller to add to the scene, that draws these instances in place of the mesh. */
  createSubset(handles: ArrayLike<number>, material?: Materials | null): Subset;
}

export interface ThreeMembers<TController = MeshController>
  extends ThreeHandleMembers<TController>,
    InstanceMembers<Box3, Sphere> {}

/** The members that all meshes share, with what the three.js classes do differently. */
export function withThreeMembers<Base extends Constructor<Object3D>>(base: Base): Constructor<ThreeMembers> & Base {
  abstract class WithThreeMembers extends withInstances<Constructor<Object3D>>(base) {
    declare [CONTROLLER]: () => MeshController;

    override addEventListener(type: string, listener: (event: never) => void): void {
      super.addEventListener(type as never, listener as never);
      this[STATE]().listen(type);
    }

    createSubset(handles: ArrayLike<number>, material: Materials | null = null): Subset {
      return new Subset('createSubset', this[CONTROLLER](), handles, material);
    }

    override updateMatrixWorld(force?: boolean): void {
      this[CONTROLLER]().startFrame();
      super.updateMatrixWorld(force);
    }

    override clone(recursive?: boolean): this {
      this[STATE]().currentPool('clone');
      return cloneMesh(this, (clone) => clone.copy(this, recursive));
    }

    override dispose(): void {
      this[STATE]().currentPool('dispose');
      this[CONTROLLER]().dispose();
      super.dispose();
    }

    override delete(): void {
      if (!this[STATE]().deleted) this[CONTROLLER]().delete(() => super.delete());
    }
  }
  // The state's factory makes the bounds, so they are three.js's own.
  return WithThreeMembers as Constructor as Constructor<ThreeMembers> & Base;
}
