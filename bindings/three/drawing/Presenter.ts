import type { ArrayCamera, BufferGeometry, Material, Mesh } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { syncMesh } from '../../mesh/sync.js';
import type { Owner } from '../common.js';
import type { Adapter, Change, Draw, Shown } from './adapter.js';
import type { Children } from './Children.js';
import { camerasOf } from './cameras.js';
import type { DrawTarget, Presentation } from './DrawTarget.js';
import type { Format, ListBuffers } from './ListBuffers.js';
import { type CachedList, ListCache } from './ListCache.js';
import { isBlended, materialOf, shadowGeometryOf, someMaterial } from './levels.js';
import { rebuildForArrays, usesNodes } from './nodesHandler.js';
import type { OwnAttributes } from './OwnAttributes.js';
import { prepareOpacity } from './opacity.js';
import { type Part, PartMesh } from './PartMesh.js';
import { formatOf, goesByDistance, METHOD, type Plan, planOf, ROWS_IN_BUFFER, ungatherable } from './plan.js';
import { Viewers } from './Viewers.js';

/** Sets a property for the length of a draw. */
function propertyChange<Holder extends object, Key extends keyof Holder>(
  holder: Holder,
  key: Key,
  value: Holder[Key],
): Change {
  const before = holder[key];
  return { apply: () => Reflect.set(holder, key, value), undo: () => Reflect.set(holder, key, before) };
}

function hasMaterial({ material: own }: Mesh, material: Material): boolean {
  return Array.isArray(own) ? own.includes(material) : own === material;
}

function isOverridden({ scene, material, isShadow }: Draw): boolean {
  return !isShadow && !!scene?.overrideMaterial && material.allowOverride;
}

/** Decides what a mesh, or one of its children, shows a renderer in one draw. */
export class Presenter {
  readonly #state: MeshState;
  readonly #own: OwnAttributes;
  readonly #children: Children;
  /** Most meshes never need these two. */
  #lists: ListCache | undefined;
  #viewers: Viewers | undefined;
  /** What the lists were made for. */
  #listed = false;
  #attributes: object | undefined;

  constructor(state: MeshState, own: OwnAttributes, children: Children) {
    this.#state = state;
    this.#own = own;
    this.#children = children;
  }

  get lists(): ListCache {
    this.#lists ??= new ListCache(this.#state.mesh(METHOD));
    return this.#lists;
  }

  get viewers(): Viewers {
    this.#viewers ??= new Viewers();
    return this.#viewers;
  }

  startFrame(): void {
    if (this.#lists) this.#lists.frame++;
  }

  clear(): void {
    this.#lists?.clear();
  }

  /** Frees the lists that the mesh can no longer use. */
  prepare({ listed }: Plan): void {
    const { attributes } = this.#state;
    if (listed !== this.#listed || attributes !== this.#attributes) this.clear();
    this.#listed = listed;
    this.#attributes = attributes;
  }

  present(target: DrawTarget, adapter: Adapter, draw: Draw, plan: Plan): Presentation {
    const children = this.#children;
    const isChild = target.object instanceof PartMesh;
    const changes: Change[] = adapter.isWebGPU && !isChild ? [this.#own] : [];
    if (!children.fallsBack) {
      const chosen = this.#state.chunked || children.subset ? plan : this.#planForShader(adapter, draw, plan);
      const nearBufferLimit = adapter.isNearBufferLimit(
        draw.geometry,
        this.#state.attributes.size + 1 + +plan.colored + +plan.hasOpacity,
      );
      const ownColumns = isChild ? [] : this.#ownColumns(adapter, chosen, nearBufferLimit);
      if (chosen.stock && !nearBufferLimit && ownColumns.length === 1 + +plan.colored) return { changes };
      if (adapter.check(draw)) {
        const shown = this.#show(target, adapter, draw, chosen, ownColumns, nearBufferLimit);
        return { shown, changes: [...changes, ...this.#changesFor(target, adapter, draw, shown, nearBufferLimit)] };
      }
      children.checkFailed = true;
    }
    this.keepNodesCurrent();
    return { shown: isChild ? { count: 0 } : children.fallback?.shownEmpty, changes };
  }

  keepNodesCurrent(): void {
    const owner = this.#state.owner as Owner & Shown;
    const { subset, checkFailed, fallback } = this.#children;
    const material = materialOf(this.#state, 0, subset);
    if (usesNodes(material) && !checkFailed)
      rebuildForArrays(subset?.object ?? owner, material, fallback?.shownEmpty ?? owner);
  }

  /** Where lists only save work, a shader that goes by the number of the instance does without them. */
  #planForShader(adapter: Adapter, draw: Draw, plan: Plan): Plan {
    const state = this.#state;
    const { sortObjects, material } = state.owner as Owner;
    if (!plan.listed || goesByDistance(state) || plan.spans > 1 || (sortObjects && isBlended(material))) return plan;
    return adapter.readsInstanceIndex(draw) ? planOf(state, false) : plan;
  }

  /** The columns that the mesh's own attributes serve in this draw. */
  #ownColumns({ isWebGPU }: Adapter, plan: Plan, nearBufferLimit: boolean): number[] {
    const columns: number[] = [];
    if (plan.listed || (isWebGPU && plan.capacity > ROWS_IN_BUFFER && !this.#state.hasStorageMatrices)) return columns;
    const matrices = plan.ownMatrices && (!nearBufferLimit || this.#state.hasStorageMatrices);
    if (matrices && this.#own.use(MYR_COLUMN_MATRIX, isWebGPU)) columns.push(MYR_COLUMN_MATRIX);
    if (plan.colored && plan.ownColors && this.#own.use(MYR_COLUMN_COLOR, isWebGPU)) columns.push(MYR_COLUMN_COLOR);
    return columns;
  }

  #show(
    target: DrawTarget,
    adapter: Adapter,
    draw: Draw,
    plan: Plan,
    ownColumns: number[],
    nearBufferLimit: boolean,
  ): Shown {
    const state = this.#state;
    const part = this.#partOf(target, draw, plan);
    // Only the mesh's own geometry has the caller's instanced attributes.
    const format = formatOf(
      state,
      plan,
      draw.geometry,
      part?.block === undefined || part.span !== 0 || !!part.isShadow,
    );
    // Opacities that are given as vertex colours would hide the geometry's from an override material.
    if (plan.hasOpacity && !(adapter.isWebGPU && isOverridden(draw)))
      format.opacity = prepareOpacity(state, draw.material, draw.geometry, adapter.isWebGPU, true);
    // The outline node draws with a material whose colour is a mask, which the instances' colours would spoil.
    if (this.#children.subset && adapter.isWebGPU && !hasMaterial(target.object, draw.material))
      format.columns = format.columns.filter(({ column }) => column !== MYR_COLUMN_COLOR);
    if (nearBufferLimit) format.columns[0].storage = adapter.fitsStorage(plan.capacity);
    const borrowed = target.object instanceof PartMesh && part?.block === 0 ? this.#borrowedBy(format) : undefined;
    if (ownColumns.length > 0 || borrowed)
      format.columns = format.columns.filter(
        ({ name, column }) => !ownColumns.includes(column) && !(borrowed && name in borrowed),
      );
    const buffers = (part && this.#buffersOf(part, adapter, draw, plan)) ?? this.lists.empty(adapter);
    const shown = buffers.show(draw, format, adapter.isWebGPU ? target.weightsAt(adapter.depth) : undefined);
    if (shown.morphTexture) target.fitPreviousWeights(shown.morphTexture);
    return borrowed ? Object.assign(shown, borrowed) : shown;
  }

  /** What the target draws in this pass, if anything. */
  #partOf({ object }: DrawTarget, draw: Draw, plan: Plan): Part | undefined {
    const state = this.#state;
    const part = object instanceof PartMesh ? object.part : this.#children.ownPart(plan);
    if (!part || (draw.isShadow && !part.isShadow && shadowGeometryOf(state, part.level))) return undefined;
    if (state.chunked || this.#children.subset || part.level > 0) return part;
    // Since the part was chosen, a hook may have asked for a list, or a hook or the shader may have ruled one out.
    const block = plan.listed ? undefined : 0;
    return block === part.block ? part : { ...part, block };
  }

  /** The mesh's own attributes that a child must draw from, since their rows cannot be copied. */
  #borrowedBy({ columns }: Format): Partial<Shown> | undefined {
    let borrowed: Partial<Shown> | undefined;
    for (const { name, column } of this.#state.linked ? columns : []) {
      const attribute = ungatherable(this.#state.view(column));
      if (attribute) borrowed = { ...borrowed, [name]: attribute };
    }
    return borrowed;
  }

  #changesFor({ object }: DrawTarget, adapter: Adapter, draw: Draw, shown: Shown, nearBufferLimit: boolean): Change[] {
    // WebGPURenderer does not look at the attributes of a static object again.
    const changes = object.static ? [propertyChange(object, 'static', false)] : [];
    if (!shown.attributes && !nearBufferLimit) return changes;
    // Bounds and queries go on using the mesh's own geometry while a renderer is shown another.
    if (!(object instanceof PartMesh))
      changes.push(propertyChange(this.#state, 'hiddenGeometry', object.geometry as BufferGeometry));
    return [...changes, adapter.addAttributes(object, draw, shown.attributes ?? {}, nearBufferLimit)];
  }

  /** Brings the part's list up to date. There is none if a hook has changed the mesh since its parts were chosen. */
  #buffersOf(part: Part, adapter: Adapter, draw: Draw, plan: Plan): ListBuffers | undefined {
    const { subset } = this.#children;
    const { block, level, span } = part;
    if (subset?.pointer === 0 || (level > 0 && !plan.listed)) return undefined;
    if (subset ? plan.listed : block === undefined) return this.#gather(part, adapter, draw)?.span(span, plan.spanRows);
    const list = subset ? this.#wholeSubset(subset.pointer, adapter) : this.#mirror(block as number, adapter);
    return list?.span(span, plan.spanRows);
  }

  #wholeSubset(subset: number, adapter: Adapter): CachedList {
    const cached = this.lists.list(adapter, undefined, false, 0);
    cached.list.gather(METHOD, subset);
    return cached;
  }

  #mirror(block: number, adapter: Adapter): CachedList | undefined {
    const address = this.#children.blocks()[block];
    const mirror = address ? this.lists.mirror(adapter, address) : undefined;
    mirror?.list.update(METHOD);
    return mirror;
  }

  #gather({ level, camera: ofPart }: Part, adapter: Adapter, draw: Draw): CachedList | undefined {
    const state = this.#state;
    const { subset } = this.#children;
    const { matrixWorld, sortObjects } = state.owner as Owner;
    // A stock mesh with NaN in its place is unseen, and does not stop the frame.
    for (let i = 0; i < 16; i++) if (!Number.isFinite(matrixWorld.elements[i])) return undefined;
    syncMesh(METHOD, state, 'draw');
    if (goesByDistance(state)) this.viewers.send(state.mesh(METHOD), draw);
    const camera = (!draw.isShadow && ofPart) || draw.camera;
    const { cameras } = camera as Partial<ArrayCamera>;
    const blended = someMaterial(state, subset, isBlended);
    this.#children.sortsByCamera ||= !!cameras?.length && sortObjects && blended;
    const cached = this.lists.list(adapter, camera, draw.isShadow, level);
    return cached.list.gather(METHOD, subset?.pointer ?? 0, camerasOf(camera), level, blended) ? cached : undefined;
  }
}
