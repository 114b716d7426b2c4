/** Hands a model to the engine. */
import { myr_model_desc, myr_model_level, myr_part, myr_part_extras } from '../generated/abi.js';
import type { MeshState } from '../mesh/MeshState.js';
import type { GeometryCopy } from './geometryCopy.js';
import type { Group } from './groups.js';
import type { Model } from './shapes.js';

/** One group of one part of a shape, which is what the engine calls a part. */
export interface AddedPart<Copy extends GeometryCopy = GeometryCopy> extends Omit<Group, 'material'> {
  geometry: Copy;
  matrix: ArrayLike<number> | undefined;
  /** The joint that it follows as a whole, if any. */
  joint: number | undefined;
  /** Its number in the `MaterialTable`. */
  material: number;
  level: number;
  /** `MYR_PASS_COLOR`, `MYR_PASS_SHADOW` or both. */
  passes: number;
  /** Among the parts of the shape that the caller gave. */
  position: number;
}

/** Returns the model's number. */
export function addNativeModel(method: string, state: MeshState, model: Model, parts: readonly AddedPart[]): number {
  const { engine } = state;
  const { scratch } = engine;
  const levels = model.levels.slice(1);
  try {
    const partsAt = engine.temporary(method, parts.length, myr_part.sizeof);
    const extrasAt = engine.temporary(method, parts.length, myr_part_extras.sizeof);
    const levelsAt = engine.temporary(method, levels.length, myr_model_level.sizeof);
    const matrices = parts.map(({ matrix }) => engine.temporaryArray(method, Float64Array, matrix));
    const skeleton = model.putSkeleton?.() ?? 0;
    const heap = engine.heap();
    parts.forEach((part, i) => {
      const at = partsAt + i * myr_part.sizeof;
      const extras = extrasAt + i * myr_part_extras.sizeof;
      heap.setUint32(at + myr_part.geometry, part.geometry.pointer, true);
      heap.setUint32(at + myr_part.matrix, matrices[i], true);
      heap.setUint32(at + myr_part.material, part.material, true);
      heap.setUint32(at + myr_part.level, part.level, true);
      heap.setUint32(at + myr_part.first_triangle, part.firstTriangle, true);
      heap.setUint32(at + myr_part.triangle_count, part.triangleCount, true);
      heap.setUint32(extras + myr_part_extras.passes, part.passes, true);
      heap.setUint32(extras + myr_part_extras.first_index, part.geometry.firstIndex ?? 0, true);
      heap.setUint8(extras + myr_part_extras.is_rigid, +(part.joint !== undefined));
      heap.setUint32(extras + myr_part_extras.joint, part.joint ?? 0, true);
    });
    levels.forEach(({ distance, hysteresis }, i) => {
      heap.setFloat64(levelsAt + i * myr_model_level.sizeof + myr_model_level.distance, distance, true);
      heap.setFloat64(levelsAt + i * myr_model_level.sizeof + myr_model_level.hysteresis, hysteresis, true);
    });
    const pool = state.currentPool(method);
    scratch.words[myr_model_desc.parts / 4] = partsAt;
    scratch.words[myr_model_desc.part_count / 4] = parts.length;
    scratch.words[myr_model_desc.levels / 4] = levelsAt;
    scratch.words[myr_model_desc.level_count / 4] = levels.length;
    // In C, 0 stands for no limit.
    scratch.doubles[myr_model_desc.max_distance / 8] = model.maxDistance || Number.MIN_VALUE;
    const status = engine.c._myr_pool_add_model_with_extras(
      pool,
      scratch.pointer,
      extrasAt,
      skeleton,
      engine.resultPointer,
    );
    engine.check(method, status);
    return engine.result();
  } finally {
    engine.freeTemporaries();
  }
}
