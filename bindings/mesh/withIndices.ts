import { putColor, putMatrix, takeMatrix, takeVector, whole } from '../arguments.js';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../generated/abi.js';
import type { ColorLike, Matrix, MatrixLike, NumberArray, Rgb } from '../shapes.js';
import type { AttributeSource } from './AttributeLink.js';
import { ColumnView } from './ColumnView.js';
import type { InstanceMembers } from './InstanceMembers.js';
import { type MeshState, STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';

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
  /** An attribute assigned here is copied in, then and on each `needsUpdate`, until the capacity changes. */
  get instanceMatrix(): Attribute;
  set instanceMatrix(source: AttributeSource);
  /** Null until a colour is set. */
  get instanceColor(): Attribute | null;
  set instanceColor(source: AttributeSource | null);
}

function read(method: string, state: MeshState, index: number, column: number): void {
  const { engine } = state;
  const { scratch } = engine;
  engine.check(
    method,
    engine.c._myr_pool_get_at(state.flushPool(method), whole(method, 'index', index), column, scratch.pointer),
  );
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

/** `createAttribute` makes the object that the entry gives for a column. */
export function withIndices<Base extends Constructor<InstanceMembers>, Attribute>(
  base: Base,
  createAttribute: (view: ColumnView) => Attribute,
): Constructor<IndexMembers<Attribute>> & Base {
  function open(state: MeshState, name: string, column: number, itemSize: number) {
    const view = new ColumnView(state, name, column, itemSize);
    return { view, attribute: createAttribute(view) };
  }

  abstract class WithIndices extends base implements IndexMembers<Attribute> {
    #matrices: ReturnType<typeof open> | undefined;
    #colors: ReturnType<typeof open> | undefined;

    get count(): number {
      const { engine } = this[STATE];
      return engine.c._myr_pool_count(this[STATE].flushPool('count'));
    }

    // three.js's constructor assigns to properties before the mesh has a state.
    set count(count: number) {
      if (!this[STATE]) return;
      const { engine } = this[STATE];
      this[STATE].edited(
        'count',
        engine.c._myr_pool_set_count(this[STATE].flushPool('count'), whole('count', 'count', count)),
      );
    }

    getMatrixAt<T extends Matrix | NumberArray>(index: number, target: T): T {
      const { scratch } = this[STATE].engine;
      read('getMatrixAt', this[STATE], index, MYR_COLUMN_MATRIX);
      return takeMatrix('getMatrixAt', scratch.floats, target);
    }

    setMatrixAt(index: number, matrix: MatrixLike): this {
      if (!this[STATE].run.append(index, matrix)) writeMatrix('setMatrixAt', this[STATE], index, matrix);
      return this;
    }

    getColorAt<T extends Rgb | NumberArray>(index: number, target: T): T {
      const { scratch } = this[STATE].engine;
      read('getColorAt', this[STATE], index, MYR_COLUMN_COLOR);
      return takeVector('getColorAt', scratch.floats, target, 3, 'rgb');
    }

    setColorAt(index: number, color: ColorLike): this {
      const { scratch } = this[STATE].engine;
      putColor('setColorAt', 'color', color, scratch.floats);
      write('setColorAt', this[STATE], index, MYR_COLUMN_COLOR);
      return this;
    }

    indexOf(handle: number): number {
      const { engine } = this[STATE];
      engine.check(
        'indexOf',
        engine.c._myr_pool_index_of(
          this[STATE].flushPool('indexOf'),
          whole('indexOf', 'handle', handle),
          engine.resultPointer,
        ),
      );
      return engine.result();
    }

    handleAt(index: number): number {
      const { engine } = this[STATE];
      engine.check(
        'handleAt',
        engine.c._myr_pool_handle_at(
          this[STATE].flushPool('handleAt'),
          whole('handleAt', 'index', index),
          engine.resultPointer,
        ),
      );
      return engine.result();
    }

    get instanceMatrix(): Attribute {
      return this.#matrixColumn().attribute;
    }

    set instanceMatrix(source: AttributeSource) {
      if (!this[STATE]) return;
      const { view, attribute } = this.#matrixColumn();
      if (source !== attribute) view.link(source);
    }

    get instanceColor(): Attribute | null {
      const state = this[STATE];
      const used = state.engine.c._myr_pool_column_width(state.flushPool('instanceColor'), MYR_COLUMN_COLOR) > 0;
      return used ? this.#colorColumn().attribute : null;
    }

    set instanceColor(source: AttributeSource | null) {
      const state = this[STATE];
      if (!state) return;
      const pool = state.flushPool('instanceColor');
      const { view, attribute } = this.#colorColumn();
      if (source === null) {
        view.forgetStorage();
        state.engine.c._myr_pool_drop_column(pool, MYR_COLUMN_COLOR);
      } else if (source !== attribute) {
        view.link(source);
      }
    }

    #matrixColumn(): ReturnType<typeof open> {
      this[STATE].flushPool('instanceMatrix');
      this.#matrices ??= open(this[STATE], 'instanceMatrix', MYR_COLUMN_MATRIX, 16);
      return this.#matrices;
    }

    #colorColumn(): ReturnType<typeof open> {
      this.#colors ??= open(this[STATE], 'instanceColor', MYR_COLUMN_COLOR, 3);
      return this.#colors;
    }
  }
  return WithIndices;
}
