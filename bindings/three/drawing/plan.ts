/** How a mesh is drawn, as far as that is the same for every renderer and pass. */
import type { BufferGeometry, InstancedBufferAttribute } from 'three';
import {
  MYR_COLUMN_COLOR,
  MYR_COLUMN_MATRIX,
  MYR_COLUMN_MORPH,
  MYR_COLUMN_OPACITY,
  MYR_COLUMN_VISIBLE,
} from '../../generated/abi.js';
import type { ColumnView } from '../../mesh/ColumnView.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { isStorage } from '../../mesh/Rows.js';
import { assignedAttribute } from '../ColumnAttribute.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import { bundleOf } from './bundles.js';
import { instancedAttributes, morphTargetCount, storageOf } from './geometries.js';
import type { Format } from './ListBuffers.js';

export const METHOD = 'render';

/** WebGPU's default limit of 256 MiB for a buffer, in matrices. */
export const ROWS_IN_BUFFER = 2 ** 22;
/** Each row of morph weights is a line of a texture, and WebGPU's compatibility mode allows no more. */
const ROWS_IN_TEXTURE = 4096;

export interface Plan {
  /** Whether instances are chosen or ordered for each pass. */
  listed: boolean;
  capacity: number;
  colored: boolean;
  hasOpacity: boolean;
  morphWidth: number;
  /** Each list or chunk is drawn in this many spans of up to `spanRows`. */
  spans: number;
  spanRows: number;
  /** Whether the mesh's own attributes show what is to be drawn, row for row. */
  ownMatrices: boolean;
  ownColors: boolean;
  /** Whether a renderer needs nothing but those. */
  stock: boolean;
}

/** The view's attribute, if it has rows that cannot be copied one for one into a list. */
export function ungatherable(view: ColumnView | undefined): InstancedBufferAttribute | undefined {
  const attribute = view && assignedAttribute(view.rows);
  return attribute && (isStorage(attribute) || attribute.meshPerAttribute !== 1) ? attribute : undefined;
}

/** Whether three.js can draw `count` instances from the view's attribute. */
function isDrawable(view: ColumnView | undefined, count: number): boolean {
  const source = view?.rows.source;
  return !source || !!ungatherable(view) || (source.array instanceof Float32Array && view.rows.count >= count);
}

/** Whether instances can be drawn in other rows than their own. */
function canGather(state: MeshState): boolean {
  if (ungatherable(state.view(MYR_COLUMN_MATRIX)) || ungatherable(state.view(MYR_COLUMN_COLOR))) return false;
  const geometry = state.ownGeometry as BufferGeometry;
  return instancedAttributes(geometry).every(([, each]) => each.array && !isStorage(storageOf(each)));
}

/** Whether the camera's distance decides what is drawn. */
export function goesByDistance({ levels, maxDistance }: MeshState): boolean {
  return levels.length > 0 || maxDistance < Infinity;
}

export function planOf(state: MeshState, mayList: boolean): Plan {
  const { c } = threeEngine();
  const pool = state.currentPool(METHOD);
  const owner = state.owner as Owner;
  const wantsLists = owner.perObjectFrustumCulled || owner.sortObjects || goesByDistance(state);
  const listed = Boolean(wantsLists && mayList && !bundleOf(owner) && canGather(state));
  const colored = state.rows.width(MYR_COLUMN_COLOR) !== 0;
  const hasOpacity = state.rows.width(MYR_COLUMN_OPACITY) !== 0;
  const morphWidth = state.rows.width(MYR_COLUMN_MORPH);
  const { count, capacity, instanceCount } = state.rows;
  const spanRows = morphWidth ? ROWS_IN_TEXTURE : ROWS_IN_BUFFER;
  const rows = state.chunked && !listed && count > spanRows ? c._myr_pool_longest_block(pool) : count;
  const spans = (!state.hasStorageMatrices && Math.ceil(rows / spanRows)) || 1;

  const matrices = state.view(MYR_COLUMN_MATRIX);
  // An array outside the mesh may hold anything in a hole.
  const openHoles = matrices?.isLinked && count !== instanceCount;
  const hidesRows = openHoles || state.rows.width(MYR_COLUMN_VISIBLE) !== 0 || state.subsets.length > 0;
  const ownMatrices = !state.chunked && (state.hasStorageMatrices || (!hidesRows && isDrawable(matrices, count)));
  const ownColors = !state.chunked && (!colored || isDrawable(state.view(MYR_COLUMN_COLOR), count));
  const extras = state.attributes.size + morphWidth + spans - 1 + +hasOpacity + +!!state.shadowGeometry;
  const stock = !listed && ownMatrices && ownColors && extras === 0;
  return { listed, capacity, colored, hasOpacity, morphWidth, spans, spanRows, ownMatrices, ownColors, stock };
}

/** A level's own attribute goes before the mesh's of the same name, and a declared one before both. */
function indexedAttributes(state: MeshState, geometry: BufferGeometry): Format['indexed'] {
  const all = instancedAttributes(state.ownGeometry as BufferGeometry).concat(instancedAttributes(geometry));
  return all.length === 0 ? all : [...new Map(all)].filter(([name]) => !state.attributes.has(name));
}

/** All that a draw of `geometry` reads for each instance. `reordered`: its rows are not the mesh's indices. */
export function formatOf(state: MeshState, plan: Plan, geometry: BufferGeometry, reordered: boolean): Format {
  const columns: Format['columns'] = [{ name: 'instanceMatrix', column: MYR_COLUMN_MATRIX, itemSize: 16 }];
  if (plan.colored) columns.push({ name: 'instanceColor', column: MYR_COLUMN_COLOR, itemSize: 3 });
  for (const [name, { column, itemSize }] of state.attributes) columns.push({ name, column, itemSize });
  const indexed = reordered && !state.chunked ? indexedAttributes(state, geometry) : [];
  return { columns, indexed, morphWidth: morphTargetCount(geometry) ? plan.morphWidth : 0 };
}

/** A chunked mesh has no indices for such an attribute to go by. */
export function refuseInstancedAttributes(
  method: string,
  geometry: BufferGeometry,
  declared: { has(name: string): boolean },
): void {
  const [name] = instancedAttributes(geometry).find(([each]) => !declared.has(each)) ?? [];
  if (name === undefined) return;
  throw new TypeError(
    `${method}: the geometry's ${JSON.stringify(name)} is an instanced attribute, which goes by index, and a chunked mesh has no indices; declare it in the \`attributes\` option instead.`,
  );
}
