import { DynamicDrawUsage, type Material } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../../generated/abi.js';
import type { ColumnView } from '../../mesh/ColumnView.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { isStorage } from '../../mesh/Rows.js';
import { assignedAttribute, attributeOf, uploadsOf } from '../ColumnAttribute.js';
import type { Owner } from '../common.js';
import { type Change, MOST_WAITING_RANGES, type Shown } from './adapter.js';
import type { Plan } from './plan.js';
import type { DisposeListener } from './WebGLAdapter.js';

/** Setters need no `needsUpdate`, so an assigned attribute that they wrote to gets one before it is drawn. */
function flagEdits({ rows }: ColumnView): void {
  const attribute = assignedAttribute(rows);
  const { unflagged } = rows.sharing;
  // The array of a storage attribute is older than what the GPU has.
  if (!attribute || !unflagged || isStorage(attribute)) return;
  rows.sharing.unflagged = undefined;
  // A range where the caller has none would hide their own writes.
  if (attribute.updateRanges.length > 0) attribute.addUpdateRange(unflagged.start, unflagged.end - unflagged.start);
  if (attribute.version === unflagged.version) attribute.needsUpdate = true;
}

/** WebGPURenderer does not upload an assigned attribute that a draw goes without, so its next upload must be whole. */
function noteSkipped({ rows }: ColumnView): void {
  const attribute = assignedAttribute(rows);
  if (!attribute) return;
  const { length } = attribute.array;
  rows.sharing.unflagged = { start: 0, end: length, version: rows.sharing.unflagged?.version };
  // Nothing else takes the caller's ranges away.
  if (attribute.updateRanges.length > MOST_WAITING_RANGES) attribute.updateRanges = [{ start: 0, count: length }];
}

/** Keeps a mesh's `instanceMatrix` and `instanceColor` ready for renderers to draw from. */
export class OwnAttributes {
  /** For the length of a draw by WebGPURenderer. */
  readonly gpuDraw: Change = { apply: () => this.#setGpuDraw(true), undo: () => this.#setGpuDraw(false) };
  isOnGpu = false;
  readonly #state: MeshState;
  #shaderInputs: number | undefined;

  constructor(state: MeshState) {
    this.#state = state;
  }

  #setGpuDraw(inGpuDraw: boolean): void {
    for (const { rows, column } of this.#state.views) {
      const uploads = column <= MYR_COLUMN_COLOR && uploadsOf(rows);
      if (uploads) uploads.inGpuDraw = inGpuDraw;
    }
  }

  /** Before a renderer reads them. `listener` is what WebGLRenderer may be about to free their buffers with. */
  prepare(plan: Plan, listener?: DisposeListener): void {
    const { owner, views } = this.#state;
    let shaderInputs = +plan.colored + 2 * Math.sign(plan.morphWidth);
    for (const view of views) {
      if (view.column > MYR_COLUMN_COLOR) continue;
      const idle = plan.listed || !(view.column === MYR_COLUMN_MATRIX ? plan.ownMatrices : plan.ownColors);
      if (!idle) flagEdits(view);
      else if (this.isOnGpu) noteSkipped(view);
      if (isStorage(view.rows.source)) shaderInputs += 4 << view.column;
      const uploads = (view.column === MYR_COLUMN_MATRIX || plan.colored) && uploadsOf(view.rows);
      if (!uploads) continue;
      uploads.idle = idle;
      uploads.renewOnGl((owner as Owner).id);
      uploads.gl.candidate = listener;
      this.isOnGpu ||= uploads.isOnGpu;
    }
    if (this.isOnGpu && shaderInputs !== this.#shaderInputs) this.#rebuildShaders();
    this.#shaderInputs = shaderInputs;
  }

  /** WebGPURenderer notices that a mesh has gained or lost colours only when its material has a new version. */
  #rebuildShaders(): void {
    if (this.#shaderInputs === undefined) return;
    for (const material of [(this.#state.owner as Owner).material].flat() as (Material | undefined)[])
      if (material) material.needsUpdate = true;
  }

  /** WebGPURenderer shows direct writes to a dynamic attribute with no `needsUpdate`. */
  announceDynamic(): void {
    for (const view of this.#state.views) {
      if (view.column > MYR_COLUMN_COLOR) continue;
      const usage = (assignedAttribute(view.rows) ?? uploadsOf(view.rows))?.usage;
      if (usage === DynamicDrawUsage && (view.isLinked || view.rows.reads > 0)) view.announce();
    }
  }

  /** WebGLRenderer is drawing the mesh, so the listener that it asked about was its own. */
  drawnByGl(): void {
    for (const { rows, column } of this.#state.views) if (column <= MYR_COLUMN_COLOR) uploadsOf(rows)?.drawnByGl();
  }

  /** Makes a draw that goes by the column's attribute after all see the setters' writes. Returns false if too late. */
  use(column: number, isWebGPU: boolean): boolean {
    const view = this.#state.view(column);
    if (!view) return isWebGPU;
    const uploads = uploadsOf(view.rows);
    const unflagged = !uploads && view.rows.sharing.unflagged && !isStorage(view.rows.source);
    flagEdits(view);
    if (uploads) uploads.idle = false;
    return isWebGPU || (uploads ? uploads.isCurrentOnGl() : !unflagged);
  }

  /** Lets the attributes keep their rows without the mesh, for a stock mesh that shares one, and returns them. */
  release(): Shown {
    const [instanceMatrix, instanceColor] = [MYR_COLUMN_MATRIX, MYR_COLUMN_COLOR].map((column) => {
      const view = this.#state.view(column);
      const attribute = view && (assignedAttribute(view.rows) ?? uploadsOf(view.rows)) && attributeOf(view.rows);
      view?.detach();
      return attribute;
    });
    return { count: 0, instanceMatrix, instanceColor: instanceColor ?? null };
  }

  /** Frees their buffers, as disposing of a stock mesh does. */
  dispose(): void {
    const { owner, views } = this.#state;
    for (const { rows, column } of views) {
      if (column > MYR_COLUMN_COLOR) continue;
      uploadsOf(rows)?.dispose((owner as Owner).id);
      assignedAttribute(rows)?.dispose?.();
    }
  }
}
