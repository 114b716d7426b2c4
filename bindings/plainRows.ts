/**
 * Moves a `{elements}` or an `{r, g, b}` in and out of a row of floats. Each exported function returns false, and changes
 * nothing, unless the case is that plain one; arguments.ts then deals with it, errors included. The functions have no
 * loops, which measure slower, and are short enough to inline.
 */
import type { Matrix, NumberArray, Rgb } from './shapes.js';

/** What holds rows. Its methods give a row's place in `floats`, or -1 to refuse. */
export interface RowStore {
  readonly floats: Float32Array;
  findRow(index: number): number;
  /** The same for a row that is about to be written. */
  claimRow(index: number): number;
}

/** Below the square of the largest float. */
const LARGEST_SQUARE = 1e77;

function copyFromRow(floats: Float32Array, at: number, m: NumberArray): void {
  m[0] = floats[at];
  m[1] = floats[at + 1];
  m[2] = floats[at + 2];
  m[3] = floats[at + 3];
  m[4] = floats[at + 4];
  m[5] = floats[at + 5];
  m[6] = floats[at + 6];
  m[7] = floats[at + 7];
  m[8] = floats[at + 8];
  m[9] = floats[at + 9];
  m[10] = floats[at + 10];
  m[11] = floats[at + 11];
  m[12] = floats[at + 12];
  m[13] = floats[at + 13];
  m[14] = floats[at + 14];
  m[15] = floats[at + 15];
}

/** The elements are read once, before the row is claimed, since a getter among them could move it. */
// biome-ignore format: a column of the matrix on each line
export function storeMatrix(matrix: unknown, store: RowStore, index: number): boolean {
  const elements = (matrix as Partial<Matrix> | undefined)?.elements;
  if (elements?.length !== 16) return false;
  const {
    0: a, 1: b, 2: c, 3: d,
    4: e, 5: f, 6: g, 7: h,
    8: i, 9: j, 10: k, 11: l,
    12: m, 13: n, 14: o, 15: p,
  } = elements;
  const areNumbers =
    typeof a === 'number' && typeof b === 'number' && typeof c === 'number' && typeof d === 'number' &&
    typeof e === 'number' && typeof f === 'number' && typeof g === 'number' && typeof h === 'number' &&
    typeof i === 'number' && typeof j === 'number' && typeof k === 'number' && typeof l === 'number' &&
    typeof m === 'number' && typeof n === 'number' && typeof o === 'number' && typeof p === 'number';
  const at = areNumbers ? store.claimRow(index) : -1;
  if (at < 0) return false;
  const { floats } = store;
  floats[at] = a; floats[at + 1] = b; floats[at + 2] = c; floats[at + 3] = d;
  floats[at + 4] = e; floats[at + 5] = f; floats[at + 6] = g; floats[at + 7] = h;
  floats[at + 8] = i; floats[at + 9] = j; floats[at + 10] = k; floats[at + 11] = l;
  floats[at + 12] = m; floats[at + 13] = n; floats[at + 14] = o; floats[at + 15] = p;
  return true;
}

export function loadMatrix(target: unknown, store: RowStore, index: number): boolean {
  if (!target) return false;
  const { elements } = target as Partial<Matrix>;
  if (elements?.length !== 16) return false;
  const at = store.findRow(index);
  if (at < 0) return false;
  copyFromRow(store.floats, at, elements);
  return true;
}

/** It also refuses a colour that is not finite as floats. */
export function storeColor(color: unknown, store: RowStore, index: number): boolean {
  if (typeof color !== 'object' || color === null) return false;
  const { r, g, b } = color as Rgb;
  if (typeof r !== 'number' || typeof g !== 'number' || typeof b !== 'number') return false;
  const at = r * r + g * g + b * b < LARGEST_SQUARE ? store.claimRow(index) : -1;
  if (at < 0) return false;
  const { floats } = store;
  floats[at] = r;
  floats[at + 1] = g;
  floats[at + 2] = b;
  return true;
}

export function loadColor(target: unknown, store: RowStore, index: number): boolean {
  if (typeof target !== 'object' || target === null || 'length' in target) return false;
  const at = store.findRow(index);
  if (at < 0) return false;
  const { floats } = store;
  const color = target as Rgb;
  color.r = floats[at];
  color.g = floats[at + 1];
  color.b = floats[at + 2];
  return true;
}
