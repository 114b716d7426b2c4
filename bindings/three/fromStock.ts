/** Takes over the instances of a stock `InstancedMesh`. */
import type { InstancedMesh } from 'three';
import { outOfRange } from '../engine/errors.js';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX, MYR_COLUMN_MORPH } from '../generated/abi.js';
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

/** The source's values, by column. They are copies, since it may share an attribute with the mesh that they are for. */
function columnsOf(method: string, state: MeshState, source: InstancedMesh, rows: number): Map<number, Float32Array> {
  const columns = new Map<number, Float32Array>([[MYR_COLUMN_MATRIX, Float32Array.from(source.instanceMatrix.array)]]);
  if (source.instanceColor) columns.set(MYR_COLUMN_COLOR, unpack(source.instanceColor, 3, rows));
  for (const [name, attribute] of instancedAttributes(source.geometry)) {
    const declared = state.attributes.get(name);
    if (!declared) continue;
    const subject = `the itemSize of the geometry's ${JSON.stringify(name)}`;
    if (attribute.itemSize !== declared.itemSize)
      throw outOfRange(method, subject, attribute.itemSize, `${declared.itemSize}, as in \`attributes\``);
    columns.set(declared.column, unpack(attribute, declared.itemSize, rows));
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

/** The owner copies its own part in `copyOwner`, before any listener hears. */
export function copyStock(method: string, state: MeshState, source: InstancedMesh, copyOwner: () => void): void {
  const engine = threeEngine();
  const { c } = engine;
  const rows = checkSource('instanceMatrix', 16, source.instanceMatrix);
  const columns = columnsOf(method, state, source, rows);
  const pool = state.readLinks(method);
  engine.check(method, c._myr_pool_reserve(pool, rows));
  try {
    if (source.morphTexture) engine.check(method, c._myr_pool_use_morphs(pool, source.morphTexture.image.width));
    // All that may find no room comes before the first change to an instance.
    const addresses = [...columns.keys()].map((column) => {
      engine.check(method, c._myr_pool_column(pool, column, engine.resultPointer));
      return engine.result();
    });
    c._myr_pool_clear(pool);
    for (const [i, [column, values]] of [...columns].entries()) {
      new Float32Array(engine.heap().buffer, addresses[i], values.length).set(values);
      c._myr_pool_touch(pool, column, 0, rows);
    }
    for (const column of [MYR_COLUMN_COLOR, MYR_COLUMN_MORPH])
      if (!columns.has(column)) c._myr_pool_drop_column(pool, column);
    c._myr_pool_set_count(pool, Math.min(source.count, rows));
    for (const view of state.views) view.replaced();
    state.bounds.box.set(method, null);
    state.bounds.sphere.set(method, null);
    copyOwner();
  } finally {
    state.replaced(method);
  }
}
