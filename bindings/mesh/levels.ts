/** Levels of detail as callers give and read them. */
import { number, options } from '../arguments.js';
import { outOfRange } from '../engine/errors.js';
import { checkGeometry, type GeometryLike } from '../geometry/nativeGeometry.js';
import type { MeshState } from './MeshState.js';
import { setLevels } from './sync.js';

export interface SharedLevelOptions {
  /** A share of the distance. Default 0. */
  hysteresis?: number;
}

/** A level, with the options that it was given. */
export type Level<Options = AnyLevelOptions, TGeometry = GeometryLike> = Readonly<
  Options & { geometry: TGeometry; distance: number; hysteresis: number }
>;

export interface AnyLevelOptions extends SharedLevelOptions {
  material?: object;
  shadowGeometry?: GeometryLike;
  castShadow?: boolean;
}

/** The options that an entry takes besides `hysteresis`, each with a function that throws for a bad value. */
export type LevelChecks = Readonly<Record<string, (method: string, subject: string, value: unknown) => unknown>>;

export function addLevel(
  method: string,
  state: MeshState,
  checks: LevelChecks,
  geometry: GeometryLike,
  distance: number,
  given: number | SharedLevelOptions,
): void {
  const keys = Object.keys(checks);
  const chosen =
    typeof given === 'object' ? options(method, 'options', given, ['hysteresis', ...keys]) : { hysteresis: given };
  const { hysteresis = 0 } = chosen;
  const level = {
    geometry,
    distance: number(method, 'distance', distance),
    hysteresis: number(method, 'hysteresis', hysteresis),
  };
  for (const key of keys) {
    const value = Reflect.get(chosen, key);
    if (value == null) continue;
    checks[key](method, key, value);
    Reflect.set(level, key, Array.isArray(value) ? value.slice() : value);
  }
  const levels = [...state.levels, Object.freeze(level)].sort((a, b) => a.distance - b.distance);
  setLevels(method, state, Object.freeze(levels));
}

export function removeLevel(method: string, state: MeshState, geometry: GeometryLike): void {
  state.currentPool(method);
  const kept = state.levels.filter((level) => level.geometry !== geometry);
  if (kept.length === state.levels.length)
    throw outOfRange(method, 'geometry', checkGeometry(method, geometry), 'one that was given to addLevel()');
  setLevels(method, state, Object.freeze(kept));
}

export function setMaxDistance(method: string, state: MeshState, distance: number): void {
  const { engine } = state;
  engine.check(method, engine.c._myr_mesh_set_max_distance(state.mesh(method), number(method, 'the value', distance)));
  if (distance === state.maxDistance) return;
  state.maxDistance = distance;
  state.revise();
}
