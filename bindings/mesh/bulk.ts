/** Hands flat arrays to the engine's bulk calls. */

import { numbers, object, options, whole, wholeNumbers } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { batch, type FloatSource } from '../engine/host.js';
import {
  MYR_COLUMN_MODEL,
  MYR_FIELD_POSITIONS,
  MYR_FIELD_QUATERNIONS,
  MYR_FIELD_SCALES,
  MYR_OK,
} from '../generated/abi.js';
import type { BulkPlays } from '../models/Playbacks.js';
import { namedColumns } from './columns.js';
import type { MeshState } from './MeshState.js';

/** Flat arrays with an item for each instance. Give `matrices`, or any of the next three. */
export interface InstanceData {
  matrices?: ArrayLike<number>;
  positions?: ArrayLike<number>;
  /** x, y, z, w, of unit length. */
  quaternions?: ArrayLike<number>;
  scales?: ArrayLike<number>;
  /** Linear RGB. */
  colors?: ArrayLike<number>;
  opacities?: ArrayLike<number>;
  /** 0 or 1. */
  visible?: ArrayLike<number> | readonly boolean[];
  attributes?: Record<string, ArrayLike<number>>;
}

export type Group = string | number;

export type GroupedData = InstanceData & { group?: Group };

export interface BatchedInstanceData extends InstanceData {
  /** One for all. */
  model?: number;
  /** One for each. */
  models?: ArrayLike<number>;
}

interface Field {
  name: string;
  field: number;
  itemSize: number;
  isBoolean?: boolean;
}

const TRANSFORM_PARTS: readonly Field[] = [
  { name: 'positions', field: MYR_FIELD_POSITIONS, itemSize: 3 },
  { name: 'quaternions', field: MYR_FIELD_QUATERNIONS, itemSize: 4 },
  { name: 'scales', field: MYR_FIELD_SCALES, itemSize: 3 },
];

const NO_ATTRIBUTES: Record<string, ArrayLike<number>> = {};
const MODELS: Field = { name: 'models', field: MYR_COLUMN_MODEL, itemSize: 1 };

let accepted: { fields: Field[]; keys: string[]; groupedKeys: string[]; batchedKeys: string[] } | undefined;

/** What bulk calls take. The transforms come first, so that they decide the number of instances. */
function acceptedBy(engine: Engine): NonNullable<typeof accepted> {
  if (accepted) return accepted;
  const [matrices, ...others] = namedColumns(engine).flatMap(({ bulkName, column, itemSize, isBoolean }) =>
    bulkName ? [{ name: bulkName, field: column, itemSize, isBoolean }] : [],
  );
  const fields = [matrices, ...TRANSFORM_PARTS, ...others];
  const keys = [...fields.map(({ name }) => name), 'attributes'];
  accepted = { fields, keys, groupedKeys: ['group', ...keys], batchedKeys: ['model', 'models', ...keys] };
  return accepted;
}

function keysOf({ engine, models }: MeshState): string[] {
  const { keys, batchedKeys } = acceptedBy(engine);
  return models ? [...batchedKeys, ...(models.playbacks?.bulkKeys ?? [])] : keys;
}

/** The arrays of a call by field, with a bit for each, and its number of instances once that is known. */
interface Gathered {
  arrays: (FloatSource | undefined)[];
  fields: number;
  count: number | undefined;
  plays?: BulkPlays;
}

/** A view of the heap could change under the call that reads it. Any shared array is taken for one. */
function unshared(values: FloatSource | number[]): FloatSource {
  if (Array.isArray(values)) return new Float32Array(values);
  return values.buffer instanceof ArrayBuffer ? values : new Float32Array(values);
}

function booleansAsNumbers(given: unknown): unknown {
  return Array.isArray(given) ? given.map((value) => (typeof value === 'boolean' ? +value : value)) : given;
}

function gatherField(
  method: string,
  into: Gathered,
  { name, field, itemSize, isBoolean }: Field,
  given: unknown,
): void {
  if (given === undefined) return;
  const values = unshared(numbers(method, name, isBoolean ? booleansAsNumbers(given) : given));
  const count = into.count ?? Math.floor(values.length / itemSize);
  if (values.length !== count * itemSize) {
    throw outOfRange(
      method,
      name,
      given,
      `${itemSize} for each of ${count} instances, which is ${count * itemSize} numbers`,
    );
  }
  into.count = count;
  into.arrays[field] = values;
  into.fields |= 1 << field;
}

function gatherModels(method: string, into: Gathered, state: MeshState, { model, models }: BatchedInstanceData): void {
  if (model === undefined) {
    gatherField(method, into, MODELS, models === undefined ? models : wholeNumbers(method, 'models', models));
    return;
  }
  if (models !== undefined) throw wrongType(method, 'models', models, 'either `model` or `models`');
  // With no instances, C would not look at it.
  state.models?.check(method, whole(method, 'model', model));
  if (into.count !== undefined) gatherField(method, into, MODELS, new Float32Array(into.count).fill(model));
}

/** Reads all of `data`, which may run the caller's getters, before anything is given to the engine. */
function gather(method: string, data: InstanceData, state: MeshState, count?: number): Gathered {
  const gathered: Gathered = { arrays: [], fields: 0, count };
  for (const field of acceptedBy(state.engine).fields)
    gatherField(method, gathered, field, data[field.name as keyof InstanceData]);
  const { attributes = NO_ATTRIBUTES } = data;
  for (const name in object(method, 'attributes', attributes)) {
    const { column, itemSize } = state.attribute(method, name);
    gatherField(method, gathered, { name, field: column, itemSize }, attributes[name]);
  }
  if (state.models) gatherModels(method, gathered, state, data);
  if (gathered.count !== undefined) gathered.plays = state.models?.playbacks?.readBulk(method, data, gathered.count);
  return gathered;
}

/** Puts the arrays where the engine will read them. */
function start(engine: Engine, { arrays }: Gathered): void {
  batch.fields = arrays;
  batch.heap = engine.floats;
}

function finish(engine: Engine): void {
  batch.fields.length = 0;
  engine.freeTemporaries();
}

/** The group's name in C. As JSON, the number 1 and the string '1' stay apart. */
export function groupName(method: string, group: unknown): string {
  if (typeof group === 'string' || Number.isFinite(group)) return JSON.stringify(group);
  throw (typeof group === 'number' ? outOfRange : wrongType)(method, 'group', group, 'a string or a finite number');
}

export function addInstances(method: string, state: MeshState, data: GroupedData): Uint32Array {
  const { engine } = state;
  state.pool(method);
  const { group } = options(method, 'data', data, state.chunked ? acceptedBy(engine).groupedKeys : keysOf(state));
  const gathered = gather(method, data, state);
  const { count: added, fields } = gathered;
  if (added === undefined) throw wrongType(method, 'data', data, '{matrices} or {positions}');
  if (state.models && !gathered.arrays[MYR_COLUMN_MODEL])
    throw wrongType(method, 'data.model', undefined, '`model` for all instances, or `models` for each');
  const pool = state.currentPool(method);
  let status: number;
  let handles: Uint32Array;
  try {
    start(engine, gathered);
    const name = engine.temporaryString(method, group === undefined ? undefined : groupName(method, group));
    const pointer = engine.temporary(method, added, 4);
    // Made first, so that nothing can fail once the instances are in.
    handles = new Uint32Array(added);
    const play = gathered.plays?.(pool, pointer, gathered.arrays[MYR_COLUMN_MODEL]);
    status = engine.c._myr_js_add_batch(pool, added, fields, name, pointer);
    if (status === MYR_OK) play?.();
    handles.set(new Uint32Array(engine.heap().buffer, pointer, added));
  } finally {
    finish(engine);
  }
  state.edited(method, status);
  return handles;
}

export function updateInstances(
  method: string,
  state: MeshState,
  handles: ArrayLike<number> | null,
  data: InstanceData,
): void {
  const { engine } = state;
  state.currentPool(method);
  const listed = handles === null ? undefined : wholeNumbers(method, 'handles', handles);
  const updated = listed?.length ?? state.rows.instanceCount;
  const gathered = gather(method, options(method, 'data', data, keysOf(state)), state, updated);
  // Positions, rotations or scales alone leave the rest of each matrix as it is.
  const partial = TRANSFORM_PARTS.some(({ field }) => gathered.arrays[field]);
  const pool = partial ? state.readLinks(method) : state.currentPool(method);
  const played = gathered.plays && (listed ?? allHandles(method, state));
  let status: number;
  try {
    start(engine, gathered);
    const pointer = engine.temporaryArray(method, Uint32Array, listed);
    const playedPointer = listed ? pointer : engine.temporaryArray(method, Uint32Array, played);
    // A getter may have added or removed instances, which the update then refuses.
    const play = played?.length === updated && gathered.plays?.(pool, playedPointer, gathered.arrays[MYR_COLUMN_MODEL]);
    status = engine.c._myr_js_update_batch(pool, updated, gathered.fields, pointer);
    if (play && status === MYR_OK) play();
  } finally {
    finish(engine);
  }
  state.edited(method, status);
}

export function removeInstances(method: string, state: MeshState, handles: ArrayLike<number>): void {
  const { engine } = state;
  const listed = wholeNumbers(method, 'handles', handles);
  const pool = state.currentPool(method);
  const status = engine.c._myr_pool_remove_many(
    pool,
    engine.temporaryArray(method, Uint32Array, listed),
    listed.length,
  );
  engine.freeTemporaries();
  state.edited(method, status);
}

export function allHandles(method: string, state: MeshState): Uint32Array {
  const { engine } = state;
  const pool = state.currentPool(method);
  const total = state.rows.instanceCount;
  try {
    const pointer = engine.temporary(method, total, 4);
    engine.check(method, engine.c._myr_pool_handles(pool, pointer));
    return engine.readWords(pointer, total);
  } finally {
    engine.freeTemporaries();
  }
}
