import { putColor, putMatrix, takeMatrix, takeVector, whole } from '../arguments.js';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../generated/abi.js';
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
    engine.c._myr_pool_set_at(state.flushPool(method), whole(method, 'index', index), column, scratch.pointer),
  );
}

/** For a matrix that the run in progress, if any, does not take. */
function writeMatrix(method: string, state: MeshState, index: number, matrix: MatrixLike): void {
  const { scratch } = state.engine;
  if (state.run.extendTo(index) && state.run.append(index, matrix)) return;
  putMatrix(method, 'matrix', matrix, scratch.floats);
  write(method, state, index, MYR_COLUMN_MATRIX);
  state.startRun(index + 1);
}

function matrixView(state: MeshState): ColumnView {
  state.flushPool('instanceMatrix');
  return state.view(MYR_COLUMN_MATRIX) ?? new ColumnView(state, 'instanceMatrix', MYR_COLUMN_MATRIX, 16);
}

function colorView(state: MeshState): ColumnView {
  state.flushPool('instanceColor');
  return state.view(MYR_COLUMN_COLOR) ?? new ColumnView(state, 'instanceColor', MYR_COLUMN_COLOR, 3);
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
      const { engine } = this[STATE]();
      return engine.c._myr_pool_count(this[STATE]().flushPool('count'));
    }

    // three.js's constructor assigns to properties before the mesh has a state.
    set count(count: number) {
      const state = this[STATE]?.();
      if (!state) return;
      const { c } = state.engine;
      const pool = state.flushPool('count');
      if (whole('count', 'count', count) !== c._myr_pool_count(pool))
        state.edited('count', c._myr_pool_set_count(pool, count));
    }

    getMatrixAt<T extends Matrix | NumberArray>(index: number, target: T): T {
      const { scratch } = this[STATE]().engine;
      read('getMatrixAt', this[STATE](), index, MYR_COLUMN_MATRIX);
      return takeMatrix('getMatrixAt', scratch.floats, target);
    }

    setMatrixAt(index: number, matrix: MatrixLike): this {
      if (!this[STATE]().run.append(index, matrix)) writeMatrix('setMatrixAt', this[STATE](), index, matrix);
      return this;
    }

    getColorAt<T extends Rgb | NumberArray>(index: number, target: T): T {
      const { scratch } = this[STATE]().engine;
      read('getColorAt', this[STATE](), index, MYR_COLUMN_COLOR);
      return takeVector('getColorAt', scratch.floats, target, 3, 'rgb');
    }

    setColorAt(index: number, color: ColorLike): this {
      const { scratch } = this[STATE]().engine;
      putColor('setColorAt', 'color', color, scratch.floats);
      write('setColorAt', this[STATE](), index, MYR_COLUMN_COLOR);
      return this;
    }

    indexOf(handle: number): number {
      const { engine } = this[STATE]();
      engine.check(
        'indexOf',
        engine.c._myr_pool_index_of(
          this[STATE]().flushPool('indexOf'),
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
          this[STATE]().flushPool('handleAt'),
          whole('handleAt', 'index', index),
          engine.resultPointer,
        ),
      );
      return engine.result();
    }

    get instanceMatrix(): Attribute {
      return attributes.of(matrixView(this[STATE]()).rows);
    }

    set instanceMatrix(source: AttributeSource) {
      if (this[STATE]) assign(matrixView(this[STATE]()), source);
    }

    get instanceColor(): Attribute | null {
      const state = this[STATE]();
      const used = state.engine.c._myr_pool_column_width(state.flushPool('instanceColor'), MYR_COLUMN_COLOR) > 0;
      return used ? attributes.of(colorView(state).rows) : null;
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
