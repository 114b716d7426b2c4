import { putColor, putMatrix } from '../arguments.js';
import { MYR_MATRIX_FLOATS } from '../generated/abi.js';
import { storeMatrix } from '../plainRows.js';
import type { ColorLike, MatrixLike } from '../shapes.js';
import type { MeshState } from './MeshState.js';

/** `model` is undefined for a mesh without models. */
export function addInstance(
  state: MeshState,
  model: number | undefined,
  matrix: MatrixLike | null | undefined,
  color: ColorLike | null | undefined,
): number {
  const method = 'addInstance';
  const { engine } = state;
  const { floats, pointer } = engine.scratch;
  if (matrix != null && !storeMatrix(matrix, engine.scratchRows, 0)) putMatrix(method, 'matrix', matrix, floats);
  if (color != null) putColor(method, 'color', color, floats, MYR_MATRIX_FLOATS);
  const matrixPointer = matrix != null ? pointer : 0;
  const colorPointer = color != null ? pointer + MYR_MATRIX_FLOATS * 4 : 0;
  const pool = state.currentPool(method);
  const status =
    model === undefined
      ? engine.c._myr_pool_add(pool, matrixPointer, colorPointer, engine.resultPointer)
      : engine.c._myr_pool_add_with_model(pool, model, matrixPointer, colorPointer, engine.resultPointer);
  const handle = engine.result();
  state.edited(method, status);
  return handle;
}
