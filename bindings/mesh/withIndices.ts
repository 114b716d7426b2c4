import { putColor, putMatrix, takeMatrix, takeVector, whole } from '../arguments.js';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../generated/abi.js';
import { loadColor, loadMatrix, storeColor, storeMatrix } from '../plainRows.js';
import type { ColorLike, Matrix, MatrixLike, NumberArray, Rgb } from '../shapes.js';
import { ColumnView } from './ColumnView.js';
import type { InstanceMembers } from './InstanceMembers.js';
import { type MeshState, STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';
import { type AttributeSource, isStorage, type Rows } from './Rows.js';

/** What a mesh without chunks adds: all that goes by index. */
export interface IndexMembers<Attribute> {
  /** Slots drawn, holes included. Lowering it keeps the rows' data and retires their handles. */
  get count(): number;
  set count(count: number);
  getMatrixAt<T extends Matrix | NumberArray>(index: number, target: T): T;
  /** Grows the mesh if `index` is past its capacity. The row is drawn once `count` covers it. */
  setMatrixAt(index: number, matrix: MatrixLike): this;
  getColorAt<T extends Rgb | NumberArray>(index: number, target: T): T;
  setColorAt(index: number, color: ColorLike): this;
  indexOf(handle: number): number;
  /** 0 for a hole, and for a slot past `count`. */
  handleAt(index: number): number;
  /** An attribute that you assign holds the mesh's rows, until the mesh outgrows it. */
  get instanceMatrix(): Attribute;
  set instanceMatrix(source: AttributeSource);
  /** Null until a colour is set. */
  get instanceColor(): Attribute | null;
  set instanceColor(source: AttributeSource | null);
}

function read(method: string, state: MeshState, index: number, column: number): void {
  const { engine } = state;
  const { scratch } = engine;
  const pool = state.readLinks(method, whole(method, 'index', index), index + 1);
  engine.check(method, engine.c._myr_pool_get_at(pool, index, column, scratch.pointer));
}

function write(method: string, state: MeshState, index: number, column: number): void {
  const { engine } = state;
  const { scratch } = engine;
  state.edited(
    method,
    engine.c._myr_pool_set_at(state.currentPool(method), whole(method, 'index', index), column, scratch.pointer),
  );
}

/** This and the next three are the slow paths, for a value or a row that plainRows.ts has refused. */
function readMatrix<T>(method: string, state: MeshState, index: number, target: T): T {
  const link = state.linkOf(method, MYR_COLUMN_MATRIX);
  if (link && loadMatrix(target, link, index)) return target;
  read(method, state, index, MYR_COLUMN_MATRIX);
  return takeMatrix(method, state.engine.scratch.floats, target);
}

function writeMatrix(method: string, state: MeshState, index: number, matrix: MatrixLike): void {
  const { scratch, scratchRows } = state.engine;
  const link = state.linkOf(method, MYR_COLUMN_MATRIX);
  if (link && storeMatrix(matrix, link, index)) return;
  if (!storeMatrix(matrix, scratchRows, 0)) putMatrix(method, 'matrix', matrix, scratch.floats);
  write(method, state, index, MYR_COLUMN_MATRIX);
}

function readColor<T>(method: string, state: MeshState, index: number, target: T): T {
  const link = state.linkOf(method, MYR_COLUMN_COLOR);
  if (link && loadColor(target, link, index)) return target;
  read(method, state, index, MYR_COLUMN_COLOR);
  return takeVector(method, state.engine.scratch.floats, target, 3, 'rgb');
}

function writeColor(method: string, state: MeshState, index: number, color: ColorLike): void {
  const link = state.linkOf(method, MYR_COLUMN_COLOR);
  if (link && storeColor(color, link, index)) return;
  putColor(method, 'color', color, state.engine.scratch.floats);
  write(method, state, index, MYR_COLUMN_COLOR);
}

function matrixView(state: MeshState): ColumnView {
  state.pool('instanceMatrix');
  state.matrixView ??= new ColumnView(state, 'instanceMatrix', MYR_COLUMN_MATRIX, 16);
  return state.matrixView;
}

function colorView(state: MeshState): ColumnView {
  state.currentPool('instanceColor');
  return state.view(MYR_COLUMN_COLOR) ?? new ColumnView(state, 'instanceColor', MYR_COLUMN_COLOR, 3);
}

export function countOf(state: MeshState): number {
  state.pool('count');
  return state.rows.count;
}

export function matrixRows(state: MeshState): Rows {
  return (state.matrixView ?? matrixView(state)).rows;
}

export function colorRows(state: MeshState): Rows | undefined {
  state.currentPool('instanceColor');
  return state.rows.width(MYR_COLUMN_COLOR) > 0 ? colorView(state).rows : undefined;
}

/** How the entries' attributes differ. */
interface AttributeKind<Attribute> {
  /** The object that the entry gives for these rows. */
  of(rows: Rows): Attribute;
  /** Whether its renderers can draw from an attribute that the GPU writes. */
  drawsStorage: boolean;
}

export function withIndices<Base extends Constructor<InstanceMembers>, Attribute>(
  base: Base,
  attributes: AttributeKind<Attribute>,
): Constructor<IndexMembers<Attribute>> & Base {
  function assign(view: ColumnView, source: AttributeSource): void {
    if (!attributes.drawsStorage && typeof source === 'object' && isStorage(source)) {
      throw new TypeError(
        `${view.name}: a storage attribute is written on the GPU, where the mesh cannot follow it; use GPUDynamicInstances, or an InstancedBufferAttribute.`,
      );
    }
    view.assign(source);
  }

  abstract class WithIndices extends base implements IndexMembers<Attribute> {
    get count(): number {
      return countOf(this[STATE]());
    }

    // three.js's constructor assigns to properties before the mesh has a state.
    set count(count: number) {
      const state = this[STATE]?.();
      if (!state) return;
      const { c } = state.engine;
      const pool = state.currentPool('count');
      if (whole('count', 'count', count) !== state.rows.count)
        state.edited('count', c._myr_pool_set_count(pool, count));
    }

    getMatrixAt<T extends Matrix | NumberArray>(index: number, target: T): T {
      const state = this[STATE]();
      return loadMatrix(target, state.rows.matrices, index) ? target : readMatrix('getMatrixAt', state, index, target);
    }

    setMatrixAt(index: number, matrix: MatrixLike): this {
      const state = this[STATE]();
      if (!storeMatrix(matrix, state.rows.matrices, index)) writeMatrix('setMatrixAt', state, index, matrix);
      return this;
    }

    getColorAt<T extends Rgb | NumberArray>(index: number, target: T): T {
      const state = this[STATE]();
      return loadColor(target, state.rows.colors, index) ? target : readColor('getColorAt', state, index, target);
    }

    setColorAt(index: number, color: ColorLike): this {
      const state = this[STATE]();
      if (!storeColor(color, state.rows.colors, index)) writeColor('setColorAt', state, index, color);
      return this;
    }

    indexOf(handle: number): number {
      const { engine } = this[STATE]();
      engine.check(
        'indexOf',
        engine.c._myr_pool_index_of(
          this[STATE]().currentPool('indexOf'),
          whole('indexOf', 'handle', handle),
          engine.resultPointer,
        ),
      );
      return engine.result();
    }

    handleAt(index: number): number {
      const { engine } = this[STATE]();
      engine.check(
        'handleAt',
        engine.c._myr_pool_handle_at(
          this[STATE]().currentPool('handleAt'),
          whole('handleAt', 'index', index),
          engine.resultPointer,
        ),
      );
      return engine.result();
    }

    get instanceMatrix(): Attribute {
      return attributes.of(matrixRows(this[STATE]()));
    }

    set instanceMatrix(source: AttributeSource) {
      if (this[STATE]) assign(matrixView(this[STATE]()), source);
    }

    get instanceColor(): Attribute | null {
      const rows = colorRows(this[STATE]());
      return rows ? attributes.of(rows) : null;
    }

    set instanceColor(source: AttributeSource | null) {
      const state = this[STATE]?.();
      if (!state) return;
      if (source === null) state.dropColumn('instanceColor', MYR_COLUMN_COLOR);
      else assign(colorView(state), source);
    }
  }
  return WithIndices;
}
