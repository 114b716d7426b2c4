import { DynamicDrawUsage } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../../generated/abi.js';
import type { ColumnView } from '../../mesh/ColumnView.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { isStorage, type Rows } from '../../mesh/Rows.js';
import { assignedAttribute, attributeOf, uploadsOf } from '../ColumnAttribute.js';
import type { Owner } from '../common.js';
import { type Adapter, type Change, MOST_WAITING_RANGES, type Shown } from './adapter.js';
import { allMaterials } from './levels.js';
import type { Plan } from './plan.js';
import { type DisposeListener, noteOwner } from './WebGLAdapter.js';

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
export class OwnAttributes implements Change {
  usedByWebGPU = false;
  /** Whether a setter has had to show with no `needsUpdate`. */
  hadUnflaggedEdits = false;
  readonly #state: MeshState;
  #firstDrawWasHooked = false;
  #shaderInputs: string | undefined;
  #shaderAttributes: object | undefined;
  #glListener: DisposeListener | undefined;
  /** By column, the rows that the mesh had when it was last prepared. */
  readonly #rows: (Rows | undefined)[] = [undefined, undefined];

  constructor(state: MeshState) {
    this.#state = state;
  }

  /** These two enclose a draw by WebGPURenderer. */
  apply(): void {
    this.#setGpuDraw(true);
  }

  undo(): void {
    this.#setGpuDraw(false);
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
    this.#glListener = listener ?? this.#glListener;
    for (const view of views) {
      if (view.column > MYR_COLUMN_COLOR) continue;
      const idle = plan.listed || !(view.column === MYR_COLUMN_MATRIX ? plan.ownMatrices : plan.ownColors);
      if (!idle) flagEdits(view);
      else if (this.usedByWebGPU) noteSkipped(view);
      this.#freeFormerRows(view);
      const uploads = (view.column === MYR_COLUMN_MATRIX || plan.colored) && uploadsOf(view.rows);
      if (!uploads) continue;
      uploads.idle = idle;
      uploads.renew((owner as Owner).id);
      uploads.gl.candidate = listener;
      this.usedByWebGPU ||= uploads.usedByWebGPU;
      this.hadUnflaggedEdits ||= uploads.hadUnflaggedEdits;
    }
    if (this.usedByWebGPU) this.#rebuildShadersFor(plan);
  }

  /** Our attribute that the mesh no longer has is out of the reach of `dispose`. */
  #freeFormerRows({ rows, column }: ColumnView): void {
    const former = this.#rows[column];
    this.#rows[column] = rows;
    if (former && former !== rows && former.followers === 0)
      uploadsOf(former)?.dispose((this.#state.owner as Owner).id);
  }

  /** WebGPURenderer notices that a mesh has gained or lost an attribute only when its material has a new version. */
  #rebuildShadersFor({ colored, morphWidth }: Plan): void {
    const [matrices, colors] = this.#rows;
    const inputs = `${colored} ${morphWidth > 0} ${isStorage(matrices?.source)} ${isStorage(colors?.source)}`;
    const { attributes } = this.#state;
    const isSame = inputs === this.#shaderInputs && attributes === this.#shaderAttributes;
    const before = this.#shaderInputs;
    this.#shaderInputs = inputs;
    this.#shaderAttributes = attributes;
    // The first time, a draw without our hooks may have gone before.
    if (isSame || (before === undefined && this.#firstDrawWasHooked)) return;
    for (const material of allMaterials(this.#state)) material.needsUpdate = true;
  }

  /** WebGPURenderer shows direct writes to a dynamic attribute with no `needsUpdate`. */
  drawnByGpu(): void {
    this.#firstDrawWasHooked ||= !this.usedByWebGPU;
    this.usedByWebGPU = true;
    for (const view of this.#state.views) {
      if (view.column > MYR_COLUMN_COLOR) continue;
      const usage = (assignedAttribute(view.rows) ?? uploadsOf(view.rows))?.usage;
      if (usage === DynamicDrawUsage && (view.isLinked || view.rows.reads > 0)) view.flag();
    }
  }

  /** WebGLRenderer is drawing the mesh, so the listener that it asked about was its own. */
  drawnByGl(adapter: Adapter): void {
    if (this.#glListener) noteOwner(this.#glListener, adapter);
    for (const { rows, column } of this.#state.views) if (column <= MYR_COLUMN_COLOR) uploadsOf(rows)?.drawnByGl();
  }

  /** Readies the column's attribute for the draw under way. Returns false if the renderer has uploaded it too early. */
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
    this.#rows.fill(undefined);
    return { count: 0, instanceMatrix, instanceColor: instanceColor ?? null };
  }

  /** Frees their buffers, as disposing of a stock mesh does. */
  dispose(): void {
    const { owner, views } = this.#state;
    for (const view of views) {
      if (view.column > MYR_COLUMN_COLOR) continue;
      this.#freeFormerRows(view);
      uploadsOf(view.rows)?.dispose((owner as Owner).id);
      assignedAttribute(view.rows)?.dispose?.();
    }
  }
}
