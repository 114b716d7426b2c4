/** How many drawers a mesh needs, and of what kind. */

import type { BufferGeometry } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX, MYR_COLUMN_MORPH } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import { type AnyAttribute, instancedAttributes } from './geometries.js';

/** With more vertex buffers than this, WebGPURenderer binds the matrices in another way... */
const MOST_VERTEX_BUFFERS = 8;
/** ...and then takes up to 64 KiB of them for a uniform block, whose length is part of the shader. */
const MORE_ROWS_THAN_UNIFORMS = 1025;
/** Matrices, colours, and the last frame's matrices for motion vectors. */
const BUILT_IN_BUFFERS = 3;
/** WebGPU's default limits: 256 MiB of matrices in a buffer, and the height of the texture of morph weights. */
const ROWS_IN_BUFFER = 2 ** 22;
const ROWS_IN_TEXTURE = 8192;

/** All that a drawer's shaders and buffers depend on. */
export interface Format {
  geometry: BufferGeometry;
  columns: { name: string; column: number; width: number }[];
  /** The caller's instanced attributes, where a drawer's rows are not the mesh's indices. */
  indexed: [string, AnyAttribute][];
  morphWidth: number;
  /** The length of its buffers until it has something to show. WebGPU binds no empty one. */
  firstRows: number;
  /** Whether it is a further level of detail, which a renderer must sort as it does the first. */
  further: boolean;
}

export interface Plan {
  /** Whether instances are chosen or ordered for each camera. */
  listed: boolean;
  colored: boolean;
  morphWidth: number;
  /** Each table is drawn in this many pieces of up to `pieceRows`. */
  pieces: number;
  pieceRows: number;
  leastRows: number;
  /** By level of detail. */
  formats: Format[];
  signature: unknown[];
}

/** Returns `previous` for as long as it still serves. */
export function planFor(method: string, state: MeshState, previous: Plan | undefined): Plan {
  const engine = threeEngine();
  const pool = state.flushPool(method);
  const { geometry, perObjectFrustumCulled, sortObjects } = state.owner as Owner;
  const levels = [...state.levels].sort((a, b) => a.distance - b.distance);
  const geometries = [geometry, ...levels.map((level) => level.geometry as BufferGeometry)];
  const listed = Boolean(perObjectFrustumCulled || sortObjects || levels.length);
  const colored = engine.c._myr_pool_column_width(pool, MYR_COLUMN_COLOR) !== 0;
  const morphWidth = engine.c._myr_pool_column_width(pool, MYR_COLUMN_MORPH);
  const pieceRows = morphWidth ? ROWS_IN_TEXTURE : ROWS_IN_BUFFER;
  const rows = listed ? engine.c._myr_pool_instance_count(pool) : engine.c._myr_pool_longest_block(pool);
  const needed = Math.ceil(rows / pieceRows) || 1;
  // Pieces are kept, or a mesh that hovers around the limit would get new drawers on every frame.
  const pieces = previous?.listed === listed ? Math.max(needed, previous.pieces) : needed;
  const indexed = geometries.map((each) => {
    if (state.chunked || !(listed || pieces > 1)) return [];
    const byName = new Map([...instancedAttributes(geometry), ...instancedAttributes(each)]);
    return [...byName].filter(([name]) => !state.attributes.has(name));
  });
  const buffers = state.attributes.size + indexed[0].length + BUILT_IN_BUFFERS;
  const crowded = geometries.some(({ attributes }) => Object.keys(attributes).length + buffers > MOST_VERTEX_BUFFERS);

  const signature = [listed, colored, crowded, morphWidth, pieces, state.attributes, ...geometries, ...indexed.flat(2)];
  const before = previous?.signature;
  if (before?.length === signature.length && signature.every((part, i) => part === before[i])) return previous as Plan;

  const columns = [{ name: 'instanceMatrix', column: MYR_COLUMN_MATRIX, width: 16 }];
  if (colored) columns.push({ name: 'instanceColor', column: MYR_COLUMN_COLOR, width: 3 });
  for (const [name, { column, itemSize }] of state.attributes) columns.push({ name, column, width: itemSize });
  const formats = geometries.map((each, level) => ({
    geometry: each,
    columns,
    indexed: indexed[level],
    morphWidth,
    firstRows: crowded ? MORE_ROWS_THAN_UNIFORMS : 1,
    further: level > 0,
  }));
  const leastRows = crowded ? (pieces - 1) * pieceRows + MORE_ROWS_THAN_UNIFORMS : 0;
  return { listed, colored, morphWidth, pieces, pieceRows, leastRows, formats, signature };
}
