import { ROWS, type Rows, type UpdateRange } from './Rows.js';

const THREE_STATIC_DRAW_USAGE = 35044;

/** `instanceMatrix` or `instanceColor`: what programs use of a `THREE.InstancedBufferAttribute`. */
export class InstanceAttribute {
  /** Kept for stock programs. It has no effect. */
  usage: number = THREE_STATIC_DRAW_USAGE;
  /** Counts each `needsUpdate = true`. */
  version = 0;
  /** @internal */
  readonly [ROWS]: () => Rows;

  /** @internal */
  constructor(rows: Rows) {
    this[ROWS] = () => rows;
  }

  /** Every row. It stays good until this mesh changes capacity. `array.buffer` is the whole heap: `slice()` to keep. */
  get array(): Float32Array {
    return this[ROWS]().array;
  }

  set array(array: Float32Array) {
    this[ROWS]().array = array;
  }

  get itemSize(): number {
    return this[ROWS]().itemSize;
  }

  /** The number of rows in `array`. */
  get count(): number {
    return this[ROWS]().count;
  }

  /** Set it after writing into `array`. Setters do not need it. */
  set needsUpdate(value: boolean) {
    if (!value) return;
    this[ROWS]().flag();
    this.version++;
  }

  get updateRanges(): UpdateRange[] {
    return this[ROWS]().ranges;
  }

  /** Narrows the next `needsUpdate` to `count` floats from `start`. */
  addUpdateRange(start: number, count: number): void {
    this[ROWS]().addRange(start, count);
  }

  clearUpdateRanges(): void {
    this[ROWS]().ranges.length = 0;
  }

  setUsage(usage: number): this {
    this.usage = usage;
    return this;
  }

  set(values: ArrayLike<number>, offset = 0): this {
    this.array.set(values, offset);
    return this;
  }

  copyArray(values: ArrayLike<number>): this {
    return this.set(values);
  }

  getComponent(index: number, component: number): number {
    return this.array[index * this.itemSize + component];
  }

  setComponent(index: number, component: number, value: number): this {
    this.array[index * this.itemSize + component] = value;
    return this;
  }

  getX(index: number): number {
    return this.getComponent(index, 0);
  }

  getY(index: number): number {
    return this.getComponent(index, 1);
  }

  getZ(index: number): number {
    return this.getComponent(index, 2);
  }

  setXYZ(index: number, x: number, y: number, z: number): this {
    return this.setComponent(index, 0, x).setComponent(index, 1, y).setComponent(index, 2, z);
  }
}
