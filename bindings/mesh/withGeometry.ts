import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { ColorLike, MatrixLike } from '../shapes.js';
import { addInstance } from './addInstance.js';
import type { HandleMembers } from './InstanceMembers.js';
import { addLevel, type Level, type LevelChecks, removeLevel, type SharedLevelOptions } from './levels.js';
import { STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';

/** What a mesh adds whose instances all have one geometry. */
export interface GeometryMembers<TOptions = SharedLevelOptions, TGeometry = GeometryLike> {
  /** Takes a hole, or else the next slot, growing if need be. Returns the instance's handle. */
  addInstance(matrix?: MatrixLike | null, color?: ColorLike | null): number;
  /** From `distance` on, instances are drawn with `geometry`. A number stands for `{hysteresis}`. */
  addLevel(geometry: GeometryLike, distance: number, options?: number | TOptions): this;
  removeLevel(geometry: GeometryLike): this;
  /** Those that were added, nearest first. */
  get levels(): readonly Level<TOptions, TGeometry>[];
}

export function withGeometry<Base extends Constructor<HandleMembers>>(
  base: Base,
  levelChecks: LevelChecks,
): Constructor<GeometryMembers> & Base {
  abstract class WithGeometry extends base implements GeometryMembers {
    addInstance(matrix?: MatrixLike | null, color?: ColorLike | null): number {
      return addInstance(this[STATE](), undefined, matrix, color);
    }

    addLevel(geometry: GeometryLike, distance: number, options: number | SharedLevelOptions = 0): this {
      addLevel('addLevel', this[STATE](), levelChecks, geometry, distance, options);
      return this;
    }

    removeLevel(geometry: GeometryLike): this {
      removeLevel('removeLevel', this[STATE](), geometry);
      return this;
    }

    get levels(): readonly Level[] {
      this[STATE]().pool('levels');
      return this[STATE]().levels;
    }
  }
  return WithGeometry;
}
