/** Takes over the instances of a stock `InstancedMesh`. */
import type { InstancedMesh } from 'three';
import { number, whole } from '../arguments.js';
import { outOfRange } from '../engine/errors.js';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX, MYR_COLUMN_MORPH } from '../generated/abi.js';
import { refill } from '../mesh/copy.js';
import type { MeshState } from '../mesh/MeshState.js';
import { checkSource } from '../mesh/Rows.js';
import { type AnyAttribute, instancedAttributes, storageOf } from './drawing/geometries.js';
import { threeEngine } from './engine.js';
import { checkWeights } from './Morphs.js';

/** Plain floats for up to `mostRows` instances. glTF may give colours as normalised integers, and with alpha. */
function unpack(source: AnyAttribute, itemSize: number, mostRows: number): Float32Array {
  const { meshPerAttribute = 1 } = storageOf(source);
  const values = new Float32Array(Math.min(source.count * meshPerAttribute, mostRows) * itemSize);
  return values.map((_, i) => source.getComponent(Math.floor(i / itemSize / meshPerAttribute), i % itemSize));
}

/** The source's values, by column. */
function columnsOf(
  method: string,
  state: MeshState,
  source: InstancedMesh,
  rows: number,
): Map<number, ArrayLike<number>> {
  const columns = new Map<number, ArrayLike<number>>([[MYR_COLUMN_MATRIX, source.instanceMatrix.array]]);
  if (source.instanceColor) columns.set(MYR_COLUMN_COLOR, unpack(source.instanceColor, 3, rows));
  for (const [name, attribute] of instancedAttributes(source.geometry)) {
    const declared = state.attributes.get(name);
    if (!declared) continue;
    const subject = `the itemSize of the geometry's ${JSON.stringify(name)}`;
    if (attribute.itemSize !== declared.itemSize)
      throw outOfRange(method, subject, attribute.itemSize, `${declared.itemSize}, as in \`attributes\``);
    const values = unpack(attribute, declared.itemSize, rows);
    const bad = values.find((value) => !Number.isFinite(value));
    if (bad !== undefined)
      throw outOfRange(method, `a value of the geometry's ${JSON.stringify(name)}`, bad, 'finite numbers');
    columns.set(declared.column, values);
  }
  if (source.morphTexture) {
    const width = checkWeights(method, source.morphTexture);
    columns.set(
      MYR_COLUMN_MORPH,
      Float32Array.from(source.morphTexture.image.data as Float32Array).subarray(0, rows * width),
    );
  }
  return columns;
}

/** `copyOwner` copies the part that is the class's own, and must not throw. */
export function copyStock(method: string, state: MeshState, source: InstancedMesh, copyOwner: () => void): void {
  const engine = threeEngine();
  const { c } = engine;
  const rows = checkSource('instanceMatrix', 16, source.instanceMatrix);
  const count = Math.min(Math.floor(number(method, 'source.count', source.count)), rows);
  whole(method, 'source.count', count);
  const width = source.morphTexture ? checkWeights(method, source.morphTexture) : 0;
  const columns = columnsOf(method, state, source, rows);
  state.checkCapacity(method, rows);
  const capacity = Math.max(state.rows.capacity, rows);
  const maxCapacity = c._myr_pool_max_capacity(state.pool(method));
  refill(method, state, { ...state.options, capacity, maxCapacity }, (pool) => {
    if (width > 0) engine.check(method, c._myr_pool_use_morphs(pool, width));
    for (const [column, values] of columns) {
      engine.check(method, c._myr_pool_column(pool, column, engine.resultPointer));
      new Float32Array(engine.heap().buffer, engine.result(), values.length).set(values);
      c._myr_pool_touch(pool, column, 0, rows);
    }
    c._myr_pool_set_count(pool, count);
  });
  state.replaced(method, () => {
    state.bounds.box.set(method, null);
    state.bounds.sphere.set(method, null);
    copyOwner();
  });
}
