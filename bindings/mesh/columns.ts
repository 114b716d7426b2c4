/** C's table of columns, which bulk calls and records go by. */
import type { Engine } from '../engine/Engine.js';
import {
  MYR_COLUMN_BOOLEAN,
  MYR_COLUMN_COUNT,
  MYR_COLUMN_MODEL,
  MYR_COLUMN_MORPH,
  myr_column,
} from '../generated/abi.js';

export interface Column {
  column: number;
  /** Its key in a record. */
  name: string;
  /** Its key in a bulk call, if that takes it. */
  bulkName: string | undefined;
  /** 0 if each mesh chooses it. */
  itemSize: number;
  isBoolean: boolean;
}

let table: readonly Column[] | undefined;

function readRow(engine: Engine, column: number): Column[] {
  const row = engine.c._myr_column_row(column);
  const word = (offset: number) => engine.heap().getUint32(row + offset, true);
  const text = (offset: number) => (word(offset) ? engine.readString(word(offset)) : undefined);
  const name = column === MYR_COLUMN_MORPH ? 'morphWeights' : text(myr_column.name);
  const isBoolean = (word(myr_column.flags) & MYR_COLUMN_BOOLEAN) !== 0;
  return name && column !== MYR_COLUMN_MODEL
    ? [{ column, name, bulkName: text(myr_column.bulk_name), itemSize: word(myr_column.width), isBoolean }]
    : [];
}

/** All but the custom attributes, the handle and the model, by rising number. They are the same in every engine. */
export function namedColumns(engine: Engine): readonly Column[] {
  table ??= Array.from({ length: MYR_COLUMN_COUNT }, (_, column) => readRow(engine, column)).flat();
  return table;
}
