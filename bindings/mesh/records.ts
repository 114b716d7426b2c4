/** Instances as plain records, for undo and redo. */

import { boolean, number, numbers, object, putMatrix, putVector, whole } from '../arguments.js';
import type { Scratch } from '../engine/Engine.js';
import {
  MYR_COLUMN_ATTRIBUTE,
  MYR_COLUMN_COLOR,
  MYR_COLUMN_COUNT,
  MYR_COLUMN_MATRIX,
  MYR_COLUMN_MODEL,
  MYR_COLUMN_PLAYBACK,
  MYR_OK,
  myr_record,
} from '../generated/abi.js';
import type { AnimationRecord } from '../models/Playbacks.js';
import { type Group, groupName } from './bulk.js';
import { type Column, namedColumns } from './columns.js';
import type { MeshState } from './MeshState.js';

export interface InstanceRecord {
  handle: number;
  group?: Group;
  /** From a batched mesh. */
  model?: number;
  /** If the model has bones. */
  animation?: AnimationRecord;
  matrix: number[];
  color: number[];
  opacity: number;
  visible: boolean;
  attributes: Record<string, number[]>;
}

/** Where a `myr_record` in the scratch space has these, in words. */
const WIDTHS = myr_record.widths / 4;
const VALUES = myr_record.values / 4;

/** A snapshot written from C may name a group with any text. */
function groupOf(name: string): Group {
  try {
    const group = JSON.parse(name);
    return typeof group === 'string' || Number.isFinite(group) ? group : name;
  } catch {
    return name;
  }
}

function readColumns({ floats, words }: Scratch): number[][] {
  let end = VALUES;
  return Array.from(words.subarray(WIDTHS, WIDTHS + MYR_COLUMN_COUNT), (width) => {
    end += width;
    return [...floats.subarray(end - width, end)];
  });
}

export function takeInstance(method: string, state: MeshState, handle: number): InstanceRecord {
  const { engine } = state;
  const pool = state.readLinksOf(method, whole(method, 'handle', handle));
  const group = engine.c._myr_pool_group_of(pool, handle);
  const record: Record<string, unknown> = group ? { handle, group: groupOf(engine.readString(group)) } : { handle };
  const animation = state.models?.playbacks?.toRecord(method, handle);
  engine.check(method, engine.c._myr_pool_take_record(pool, handle, engine.scratch.pointer));
  const values = readColumns(engine.scratch);
  for (const { column, name, itemSize, isBoolean } of namedColumns(engine)) {
    const [first] = values[column];
    if (first !== undefined) record[name] = isBoolean ? first !== 0 : itemSize === 1 ? first : values[column];
  }
  if (state.models) [record.model] = values[MYR_COLUMN_MODEL];
  if (animation) record.animation = animation;
  record.attributes = Object.fromEntries([...state.attributes].map(([name, { column }]) => [name, values[column]]));
  state.edited(method, MYR_OK);
  return record as unknown as InstanceRecord;
}

/** Checks the type of one member of a record. */
function valuesOf(method: string, { column, name, itemSize, isBoolean }: Column, value: unknown): ArrayLike<number> {
  const subject = `record.${name}`;
  if (itemSize === 0) return Array.from(numbers(method, subject, value));
  if (itemSize === 1) return [isBoolean ? +boolean(method, subject, value) : number(method, subject, value)];
  const values: number[] = [];
  if (column === MYR_COLUMN_MATRIX) putMatrix(method, subject, value, values);
  else putVector(method, subject, value, values, 0, itemSize, column === MYR_COLUMN_COLOR ? 'rgb' : 'xyzw');
  return values;
}

/** By column number. */
function columnsOf(method: string, state: MeshState, record: InstanceRecord): (ArrayLike<number> | undefined)[] {
  const columns: ArrayLike<number>[] = [];
  for (const column of namedColumns(state.engine)) {
    const value = record[column.name as keyof InstanceRecord];
    // Every record has the columns that come before the attributes. Older ones may lack any later column.
    if (value != null || column.column < MYR_COLUMN_ATTRIBUTE) columns[column.column] = valuesOf(method, column, value);
  }
  if (state.models) columns[MYR_COLUMN_MODEL] = [whole(method, 'record.model', record.model)];
  // The record may be older than a change of the attributes.
  const mayDiffer = (name: string) => state.changedAttributes.includes(name);
  for (const name in object(method, 'record.attributes', record.attributes))
    if (!mayDiffer(name)) state.attribute(method, name);
  for (const [name, { column, itemSize }] of state.attributes) {
    const values: number[] = [];
    let value: ArrayLike<number> = record.attributes[name];
    if (
      mayDiffer(name) &&
      (!Object.hasOwn(record.attributes, name) || (Array.isArray(value) && value.length !== itemSize))
    )
      value = state.options.attributes?.[name].default ?? new Float32Array(itemSize);
    putVector(method, `record.attributes.${name}`, value, values, 0, itemSize);
    columns[column] = values;
  }
  return columns;
}

export function restoreInstance(method: string, state: MeshState, record: InstanceRecord): void {
  const { engine } = state;
  const { floats, words, pointer } = engine.scratch;
  state.pool(method);
  const { handle, group } = object(method, 'record', record, 'what takeInstance() gave');
  whole(method, 'record.handle', handle);
  const columns = columnsOf(method, state, record);
  const { animation } = record;
  // Last, since it stores a pose that the next call on the mesh would sweep up.
  if (animation != null)
    columns[MYR_COLUMN_PLAYBACK] = state.models?.playbacks?.fromRecord(
      method,
      animation,
      columns[MYR_COLUMN_MODEL]?.[0] as number,
      handle,
    );
  const pool = state.currentPool(method);
  words[myr_record.handle / 4] = handle;
  // C refuses a column that is too wide for the record before it reads any of it.
  for (let column = 0, at = VALUES; column < MYR_COLUMN_COUNT; column++) {
    const values = columns[column] ?? [];
    words[WIDTHS + column] = values.length;
    for (let i = 0; i < values.length; i++) floats[at++] = values[i];
  }
  const name = engine.temporaryString(method, group === undefined ? undefined : groupName(method, group));
  const status = engine.c._myr_pool_restore_record(pool, pointer, name);
  engine.freeTemporaries();
  state.edited(method, status);
}
