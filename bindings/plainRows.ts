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

function areSixteenNumbers(m: ArrayLike<unknown>): boolean {
  // biome-ignore format: a column of the matrix on each line
  return (
    m.length === 16 &&
    typeof m[0] === 'number' && typeof m[1] === 'number' && typeof m[2] === 'number' && typeof m[3] === 'number' &&
    typeof m[4] === 'number' && typeof m[5] === 'number' && typeof m[6] === 'number' && typeof m[7] === 'number' &&
    typeof m[8] === 'number' && typeof m[9] === 'number' && typeof m[10] === 'number' && typeof m[11] === 'number' &&
    typeof m[12] === 'number' && typeof m[13] === 'number' && typeof m[14] === 'number' && typeof m[15] === 'number'
  );
}

function copyToRow(m: ArrayLike<number>, floats: Float32Array, at: number): void {
  floats[at] = m[0];
  floats[at + 1] = m[1];
  floats[at + 2] = m[2];
  floats[at + 3] = m[3];
  floats[at + 4] = m[4];
  floats[at + 5] = m[5];
  floats[at + 6] = m[6];
  floats[at + 7] = m[7];
  floats[at + 8] = m[8];
  floats[at + 9] = m[9];
  floats[at + 10] = m[10];
  floats[at + 11] = m[11];
  floats[at + 12] = m[12];
  floats[at + 13] = m[13];
  floats[at + 14] = m[14];
  floats[at + 15] = m[15];
}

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

export function storeMatrix(matrix: unknown, store: RowStore, index: number): boolean {
  if (!matrix) return false;
  const { elements } = matrix as Matrix;
  const at = elements && areSixteenNumbers(elements) ? store.claimRow(index) : -1;
  if (at >= 0) copyToRow(elements, store.floats, at);
  return at >= 0;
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
