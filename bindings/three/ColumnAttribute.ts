import { type BufferAttribute, InstancedBufferAttribute, StaticDrawUsage } from 'three';
import { isStorage, ROWS, type Rows } from '../mesh/Rows.js';
import { Uploads } from './drawing/Uploads.js';
import { threeEngine } from './engine.js';

const UPLOADS = Symbol('myriad-mesh uploads');

function afterUpload(this: ColumnAttribute): void {
  this[UPLOADS]().uploadedToGl();
  this[UPLOADS]().callersCallback?.call(this);
}

/** `instanceMatrix` or `instanceColor`. Callers and renderers use it as a stock attribute. */
class ColumnAttribute extends InstancedBufferAttribute {
  declare readonly [ROWS]: () => Rows;
  declare readonly [UPLOADS]: () => Uploads;

  constructor(rows: Rows) {
    super(new Float32Array(), rows.itemSize);
    const uploads = new Uploads(rows, this);
    this[ROWS] = () => rows;
    this[UPLOADS] = () => uploads;
    this.updateRanges = rows.ranges;
  }

  override set needsUpdate(value: boolean) {
    if (value) this[UPLOADS]().flag();
  }

  override addUpdateRange(start: number, count: number): void {
    this[ROWS]().addRange(start, count);
  }

  override clearUpdateRanges(): void {
    this[UPLOADS]().clearRanges();
  }

  override addEventListener(type: never, listener: never): void {
    super.addEventListener(type, listener);
    this[UPLOADS]().uploadedToGpu();
  }

  override dispose(): void {
    // r172 has no such method.
    super.dispose?.();
    this[UPLOADS]().freedOnGpu();
  }

  override clone(): BufferAttribute {
    return new InstancedBufferAttribute(new Float32Array(), this.itemSize).copy(this);
  }

  static {
    // The stock constructor assigns these before there are rows.
    const accessors: PropertyDescriptorMap & ThisType<ColumnAttribute> = {
      onUploadCallback: {
        get: () => afterUpload,
        set(callback) {
          if (callback !== afterUpload) this[UPLOADS]().callersCallback = callback;
        },
      },
      array: {
        get() {
          return this[UPLOADS]().array;
        },
        set(array) {
          // Programs assign null after an upload to save memory. The mesh needs its rows, so they stay.
          if (this[ROWS] && array !== null) this[ROWS]().array = array;
        },
      },
      count: {
        get() {
          return this[ROWS]().count;
        },
        // BufferAttribute.copy assigns it, after the array from which it follows.
        set() {},
      },
      version: {
        get() {
          return this[UPLOADS]().pollVersion();
        },
        set() {
          this[UPLOADS]?.().flag();
        },
      },
      usage: {
        get() {
          return this[UPLOADS]().readUsage();
        },
        set(usage = StaticDrawUsage) {
          if (this[UPLOADS]) this[UPLOADS]().usage = usage;
        },
      },
      // Keeps WebGLRenderer from uploading an array that it cannot take. The mesh is then drawn from its column.
      isGLBufferAttribute: {
        get() {
          return this[UPLOADS]().isUploadable ? undefined : true;
        },
      },
    };
    Object.defineProperties(ColumnAttribute.prototype, accessors);
  }
}

/** The caller's own attribute, if that is the rows' home and three.js can draw from it. */
export function assignedAttribute({ source }: Rows): InstancedBufferAttribute | undefined {
  const attribute = source as InstancedBufferAttribute | undefined;
  const drawable =
    attribute?.isInstancedBufferAttribute && (attribute.array instanceof Float32Array || isStorage(source));
  return drawable ? attribute : undefined;
}

/** Of our attribute for these rows, if anyone has asked for one. */
export function uploadsOf(rows: Rows): Uploads | undefined {
  const attribute = rows.attributes[threeEngine().id] as ColumnAttribute | undefined;
  return attribute && !assignedAttribute(rows) ? attribute[UPLOADS]() : undefined;
}

function ensureAttribute(rows: Rows): InstancedBufferAttribute {
  const { id } = threeEngine();
  const known = rows.attributes[id] as ColumnAttribute | undefined;
  known?.[UPLOADS]().renewOnGpu();
  const attribute = known && !known[UPLOADS]().gl.isStuck ? known : new ColumnAttribute(rows);
  if (known && known !== attribute) attribute.setUsage(known[UPLOADS]().usage).name = known.name;
  rows.attributes[id] = attribute;
  if (rows.view) rows.checkedAttribute = attribute;
  return attribute;
}

export function attributeOf(rows: Rows): InstancedBufferAttribute {
  return (rows.checkedAttribute as ColumnAttribute | undefined) ?? assignedAttribute(rows) ?? ensureAttribute(rows);
}
