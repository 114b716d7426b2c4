import type { ArrayCamera, BufferGeometry, Camera, Material, Mesh, Object3D } from 'three';
import { cameraId } from '../../arguments.js';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import { Morphs } from '../Morphs.js';
import type { Adapter, Change, Draw, Shown } from './adapter.js';
import { Children } from './Children.js';
import { DrawTarget, type Presentation } from './DrawTarget.js';
import { morphTargetCount } from './geometries.js';
import { chainHooks, hasOurHooks } from './hooks.js';
import type { ListBuffers } from './ListBuffers.js';
import { ListCache } from './ListCache.js';
import { OwnAttributes } from './OwnAttributes.js';
import type { Part, PartMesh } from './Parts.js';
import { bundleOf, formatOf, isBlended, levelGeometries, METHOD, type Plan, planOf, ROWS_IN_BUFFER } from './plan.js';
import { Viewers } from './Viewers.js';
import type { DisposeListener } from './WebGLAdapter.js';
import { isCrowded } from './WebGPUAdapter.js';

const NO_INSTANCES: Shown = { count: 0 };

function usesNodes(material: Material | Material[] | null): boolean {
  return Array.isArray(material) ? material.some(usesNodes) : !!material && 'isNodeMaterial' in material;
}

/**
 * Decides what a mesh and its children show a renderer in each draw.
 *
 * A mesh that needs nothing but its own attributes is drawn as a stock one, with or without our hooks. Otherwise the
 * hooks give it, for the length of each draw, the attributes of a list of instances.
 */
export class Drawing {
  readonly morphs: Morphs;
  /** The mesh itself, unless it is chunked. */
  readonly target: DrawTarget | undefined;
  readonly children: Children;
  readonly #state: MeshState;
  readonly #own: OwnAttributes;
  readonly #lists: ListCache;
  readonly #viewers = new Viewers();
  /** A renderer has drawn the mesh that takes no attributes from a hook. */
  #fallsBack = false;
  #wasListed = false;
  /** What the last recording of its bundle, and the last shader of the nodes handler, went by. */
  #recorded = '';
  #builtIn: unknown[] = [];

  /** Children that are needed go under `parent`. */
  constructor(state: MeshState, parent: Object3D) {
    this.#state = state;
    this.#own = new OwnAttributes(state);
    this.#lists = new ListCache(state.mesh);
    this.morphs = new Morphs(state);
    const present = this.#present.bind(this);
    this.target = state.chunked ? undefined : new DrawTarget(parent as Mesh, present);
    this.children = new Children(state, parent, present, (camera) => this.#updateChildren(camera));
  }

  get #owner(): Owner {
    return this.#state.owner as Owner;
  }

  #plan(): Plan {
    return planOf(this.#state, !this.#fallsBack);
  }

  #needsFallbackMesh(plan: Plan): boolean {
    return this.#fallsBack && !plan.stock;
  }

  /** The scene is being updated, so a frame may follow. */
  startFrame(): void {
    this.#lists.frame++;
    for (const view of this.#state.views) view.announcement.expectFrame();
    this.prepare();
  }

  /** WebGLRenderer asks about its listener just before it uploads the mesh's attributes. */
  prepareForGl(listener: DisposeListener): void {
    if (this.#state.deleted || this.target?.isBeingDrawn) return;
    const owner = this.#owner as Owner & Mesh & { instanceMatrix: unknown; instanceColor: unknown };
    this.#fallsBack ||= usesNodes(owner.material) && !this.#own.isOnGpu;
    this.#boundGeometry();
    // Reading them makes the attributes, and makes them anew if the old ones could not be freed.
    void [owner.instanceMatrix, owner.instanceColor];
    this.prepare(listener);
  }

  /** Sets up the children, hooks and attributes that the next draws need. */
  prepare(listener?: DisposeListener): void {
    const state = this.#state;
    if (state.deleted || this.target?.isBeingDrawn || !state.ownGeometry) return;
    const { beforeFrame } = state;
    state.beforeFrame = undefined;
    beforeFrame?.();
    this.morphs.noticeUpdate();
    const plan = this.#plan();
    if (plan.listed !== this.#wasListed) this.#lists.clear();
    this.#wasListed = plan.listed;
    this.#own.prepare(plan, listener);
    this.#placeChildren(plan);
    if (this.target && !hasOurHooks(this.#owner) && this.#needsHooks(plan)) chainHooks(this.#owner);
    if (this.#own.isOnGpu) this.#keepBundleCurrent(plan);
  }

  /** Adds or removes the child that holds the others. */
  placeChildren(): void {
    if (!this.#state.deleted && this.#state.ownGeometry) this.#placeChildren(this.#plan());
  }

  #placeChildren(plan: Plan): void {
    const { chunked, levels } = this.#state;
    this.children.attach(chunked || levels.length > 0 || plan.pieces > 1 || this.#needsFallbackMesh(plan));
  }

  #needsHooks(plan: Plan): boolean {
    const state = this.#state;
    const geometry = state.ownGeometry as BufferGeometry;
    if (!plan.stock || this.#fallsBack || morphTargetCount(geometry) > 0) return true;
    return isCrowded(geometry, 1 + +plan.colored) || this.#capacity > ROWS_IN_BUFFER;
  }

  get #capacity(): number {
    return threeEngine().c._myr_pool_capacity(this.#state.pool(METHOD));
  }

  /** A bundle that is not static follows stock attributes by itself, but no count, and nothing that a hook shows. */
  #keepBundleCurrent(plan: Plan): void {
    const bundle = bundleOf(this.#owner);
    if (!bundle || bundle.static) return;
    const { c } = threeEngine();
    const pool = this.#state.pool(METHOD);
    for (const view of this.#state.views) view.flush(METHOD, 'bounds');
    const contents = this.#needsHooks(plan) ? c._myr_pool_version(pool) : 0;
    const recorded = `${c._myr_pool_count(pool)} ${this.#capacity} ${plan.colored} ${contents}`;
    if (recorded !== this.#recorded) bundle.needsUpdate = true;
    this.#recorded = recorded;
  }

  /** As with a stock mesh, the geometry keeps the sphere that it has when first drawn. */
  #boundGeometry(): void {
    const geometry = this.#state.ownGeometry as BufferGeometry | null;
    if (geometry?.boundingSphere === null) geometry.computeBoundingSphere();
  }

  #updateChildren(camera: Camera): void {
    const state = this.#state;
    this.#viewers.note(camera);
    this.#boundGeometry();
    for (const geometry of levelGeometries(state)) this.morphs.prepare(METHOD, geometry, true);
    const plan = this.#plan();
    if (this.#needsFallbackMesh(plan)) this.children.showFallback(plan, () => this.#keepNodesCurrent());
    else this.children.showParts(plan);
    if (this.children.takeBlocksChanged()) this.#lists.dropMirrors(false);
  }

  /** WebGLNodesHandler builds the mesh's arrays into the material's shader, and builds it again once disposed of. */
  #keepNodesCurrent(): void {
    const { material } = this.#owner;
    if (!usesNodes(material) || this.#own.isOnGpu) return;
    const { instanceMatrix, instanceColor } = this.children.fallback?.shownEmpty ?? (this.#owner as unknown as Shown);
    const builtIn = [instanceMatrix, instanceMatrix?.array, instanceColor];
    if (this.#builtIn.some((each, i) => each !== builtIn[i])) for (const each of [material].flat()) each.dispose();
    this.#builtIn = builtIn;
  }

  #present(target: DrawTarget, adapter: Adapter, draw: Draw): Presentation {
    const state = this.#state;
    const own = this.#own;
    const isSelf = target === this.target;
    if (adapter.isWebGPU) own.announceDynamic();
    else own.drawnByGl();
    own.isOnGpu ||= adapter.isWebGPU;
    this.#boundGeometry();
    this.morphs.prepare(METHOD, draw.geometry, adapter.isWebGPU);
    state.flushPool(METHOD);
    for (const view of state.views) view.flush(METHOD, 'draw');
    let plan = this.#plan();
    if (adapter.isWebGPU) own.prepare(plan);
    const changes: Change[] = adapter.isWebGPU && isSelf ? [own.gpuDraw] : [];

    this.#fallsBack ||= !adapter.isWebGPU && usesNodes(draw.material);
    if (!this.#fallsBack) {
      if (isSelf && plan.listed && this.#mayKeepIndices() && adapter.readsInstanceIndex(draw))
        plan = planOf(state, false);
      const crowded = adapter.isCrowded(draw.geometry, state.attributes.size + 1 + +plan.colored);
      const usesOwn = (column: number, fits: boolean) =>
        isSelf &&
        fits &&
        !plan.listed &&
        (!adapter.isWebGPU || this.#capacity <= ROWS_IN_BUFFER) &&
        own.use(column, adapter.isWebGPU);
      const ownMatrices = usesOwn(MYR_COLUMN_MATRIX, plan.ownMatrices && (!crowded || state.isOnGpu));
      const ownColors = !plan.colored || usesOwn(MYR_COLUMN_COLOR, plan.ownColors);
      if (plan.stock && ownMatrices && ownColors && !crowded) return { changes };
      if (adapter.check(draw))
        return this.#substitute(target, adapter, draw, plan, { ownMatrices, ownColors, crowded, changes });
      this.#fallsBack = true;
    }
    this.#keepNodesCurrent();
    return { shown: isSelf ? this.children.fallback?.shownEmpty : NO_INSTANCES, changes };
  }

  /** Whether the picture would be the same with every instance drawn in its place. */
  #mayKeepIndices(): boolean {
    const { sortObjects, material } = this.#owner;
    return this.#state.levels.length === 0 && !(sortObjects && isBlended(material));
  }

  #substitute(
    target: DrawTarget,
    adapter: Adapter,
    draw: Draw,
    plan: Plan,
    {
      ownMatrices,
      ownColors,
      crowded,
      changes,
    }: { ownMatrices: boolean; ownColors: boolean; crowded: boolean; changes: Change[] },
  ): Presentation {
    const state = this.#state;
    const part = target === this.target ? this.children.ownPart(plan) : (target.object as PartMesh).part;
    const format = formatOf(state, plan, draw.geometry, plan.listed || part?.piece !== 0);
    if (crowded) format.columns[0].storage = adapter.fitsStorage(this.#capacity);
    format.columns = format.columns.filter(
      ({ column }) => !(column === MYR_COLUMN_MATRIX ? ownMatrices : column === MYR_COLUMN_COLOR && ownColors),
    );
    const buffers = (part && this.#buffersOf(part, adapter, draw, plan)) ?? this.#lists.empty(adapter);
    const shown = buffers.show(draw, format, adapter.isWebGPU ? target.weightsAt(adapter.depth) : undefined);
    if (shown.morphTexture) target.fitPreviousWeights(shown.morphTexture);
    if (shown.attributes || crowded) {
      if (target === this.target) changes.push(this.#rememberGeometry());
      changes.push(adapter.addAttributes(target.object, draw, shown.attributes ?? {}, crowded));
    }
    return { shown, changes };
  }

  /** Bounds and queries go on using the mesh's own geometry while a renderer is shown another. */
  #rememberGeometry(): Change {
    const state = this.#state;
    const { geometry } = this.#owner;
    return {
      apply: () => Object.assign(state, { hiddenGeometry: geometry }),
      undo: () => Object.assign(state, { hiddenGeometry: undefined }),
    };
  }

  /** Brings the part's list up to date. There is none if a hook has changed the mesh since its parts were chosen. */
  #buffersOf({ level, block, piece }: Part, adapter: Adapter, draw: Draw, plan: Plan): ListBuffers | undefined {
    const state = this.#state;
    if (plan.listed !== (block === undefined)) return undefined;
    if (block !== undefined) {
      const address = this.children.blocks()[block];
      const mirror = address ? this.#lists.mirror(adapter, address) : undefined;
      mirror?.list.update(METHOD);
      return mirror?.piece(piece, plan.pieceRows);
    }
    const { matrixWorld, material } = this.#owner;
    // A stock mesh with NaN in its place is unseen, and does not stop the frame.
    if (!matrixWorld.elements.every(Number.isFinite)) return undefined;
    const mesh = state.sync(METHOD, 'draw');
    if (state.levels.length > 0) {
      const viewer = this.#viewers.of(draw) as Camera & { zoom?: number };
      const { elements } = viewer.matrixWorld;
      threeEngine().c._myr_mesh_set_viewer(
        mesh,
        cameraId(viewer),
        elements[12],
        elements[13],
        elements[14],
        viewer.zoom ?? 1,
      );
    }
    const { cameras } = draw.camera as ArrayCamera;
    const cached = this.#lists.list(adapter, draw, level);
    const gathered = cached.list.gather(METHOD, cameras?.length ? cameras : [draw.camera], level, isBlended(material));
    return gathered ? cached.piece(piece, plan.pieceRows) : undefined;
  }

  dispose(): void {
    this.children.dispose();
    this.#lists.clear();
    this.#own.dispose();
    this.target?.dispose();
    this.#fallsBack = false;
  }

  /** Frees all, around `deleteMesh`. */
  delete(deleteMesh: () => void): void {
    this.dispose();
    this.children.attach(false);
    const { target } = this;
    // Renderers read the attributes when they hear `dispose`.
    const attributes = target && this.#own.release();
    if (target) target.shown = attributes;
    try {
      deleteMesh();
    } finally {
      if (target) target.shown = undefined;
    }
  }
}
