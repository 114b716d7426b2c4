/** The live and visible instances in the form of a stock `InstancedMesh`, for whatever reads or writes one. */

import { BufferGeometry, type DataTexture, InstancedBufferAttribute, type Object3D } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX, MYR_COLUMN_MORPH } from '../generated/abi.js';
import type { MeshState } from '../mesh/MeshState.js';
import { callersChildren } from './drawing/ChildHolder.js';
import { DrawList } from './drawing/DrawList.js';
import { emptyLike, gatherRows, instancedAttributes } from './drawing/geometries.js';
import { weightTexture } from './drawing/WeightTexture.js';

export interface StockCopy {
  count: number;
  geometry: BufferGeometry;
  instanceMatrix: InstancedBufferAttribute;
  instanceColor: InstancedBufferAttribute | null;
  morphTexture: DataTexture | null;
}

export function stockCopy(method: string, state: MeshState): StockCopy {
  state.readLinks(method);
  const list = DrawList.list(method, state.mesh(method));
  try {
    list.gather(method);
    const { count } = list;
    const attributeOf = (column: number) => {
      const width = state.rows.width(column);
      return width ? new InstancedBufferAttribute(list.column(column, width).slice(0, count * width), width) : null;
    };
    let geometry = state.ownGeometry as BufferGeometry;
    const indexed = state.chunked || count === state.rows.count ? [] : instancedAttributes(geometry);
    // Not a clone, which for a BoxGeometry and its like would be saved as its parameters alone.
    if (state.attributes.size + indexed.length > 0) geometry = new BufferGeometry().copy(geometry);
    for (const [name, source] of indexed) {
      const attribute = emptyLike(source, count);
      gatherRows(source, list.rows(), attribute.array);
      geometry.setAttribute(name, attribute);
    }
    for (const [name, { column }] of state.attributes)
      geometry.setAttribute(name, attributeOf(column) as InstancedBufferAttribute);
    const weights = attributeOf(MYR_COLUMN_MORPH);
    return {
      count,
      geometry,
      instanceMatrix: attributeOf(MYR_COLUMN_MATRIX) as InstancedBufferAttribute,
      instanceColor: attributeOf(MYR_COLUMN_COLOR),
      morphTexture: weights && weightTexture(weights.array as Float32Array, weights.itemSize),
    };
  } finally {
    list.free();
  }
}

/** `mesh` with the copy's members in place of its own, for a stock method to read. */
export function asStock<Mesh extends Object3D>(mesh: Mesh, copy: StockCopy): Mesh {
  return Object.create(mesh, Object.getOwnPropertyDescriptors({ ...copy, children: callersChildren(mesh) }));
}
