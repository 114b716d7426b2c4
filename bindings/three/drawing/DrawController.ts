import type { BufferGeometry, Camera, Mesh, Object3D } from 'three';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Owner } from '../common.js';
import { Morphs } from '../Morphs.js';
import type { Adapter, Draw, Shown } from './adapter.js';
import { type Bundle, bundleOf, keepRecorded } from './bundles.js';
import { Children } from './Children.js';
import { type DrawSource, DrawTarget, type Presentation } from './DrawTarget.js';
import { morphTargetCount } from './geometries.js';
import { chainHooks, hasOurHooks } from './hooks.js';
import { levelGeometries } from './levels.js';
import { usesNodes } from './nodesHandler.js';
import { OwnAttributes } from './OwnAttributes.js';
import type { PartMesh } from './PartMesh.js';
import { Presenter } from './Presenter.js';
import { METHOD, type Plan, planOf, ROWS_IN_BUFFER } from './plan.js';
import { SubsetController } from './SubsetController.js';
import type { DrawnSubset } from './SubsetMembers.js';
import type { DisposeListener } from './WebGLAdapter.js';
import { isNearBufferLimit } from './WebGPUAdapter.js';

let lastSetupId = 0;

/**
 * Gets a mesh ready for each stage of a frame: the update of the scene, the renderer's walk of it, and each draw.
 *
 * A mesh that needs nothing but its own attributes is drawn as a stock one, with or without our hooks. Otherwise the
 * hooks give it, for the length of each draw, the attributes of a list of instances. A mesh without lists stays prepared
 * until it changes in more than its rows, and while those stay the same too, its draws are repeated as they were.
 */
export class DrawController implements DrawSource {
  readonly morphs: Morphs;
  /** The mesh itself, unless it is chunked. */
  readonly target: DrawTarget | undefined;
  readonly #state: MeshState;
  readonly own: OwnAttributes;
  readonly #children: Children;
  readonly #presenter: Presenter;
  /** What a stock mesh made by the same call would have, if any could be. */
  readonly #stockCapacity: number | undefined;
  /** What the last `prepare` found. There is no plan if each frame has to look again. */
  #preparedPlan: Plan | undefined;
  #revision = 0;
  #columns = 0;
  #usedNodes = false;
  /** What the last `keepChildrenPlaced` found. */
  #placedRevision = -1;
  #placedColumns = 0;
  /** The `dispose` listener that the mesh was last asked about, and whether a draw has shown it to be a renderer's. */
  #listener: DisposeListener | undefined;
  #listenerDraws = false;
  /** The last result of `setupId`, and what it stands for. */
  #setupId = 0;
  #blocksVersion = 0;
  #activity = 0;

  /** Children that are needed go under `parent`. */
  constructor(state: MeshState, parent: Object3D, stockCapacity?: number) {
    this.morphs = new Morphs(state);
    this.target = state.chunked ? undefined : new DrawTarget(parent as Mesh, this);
    this.#state = state;
    this.#stockCapacity = stockCapacity;
    this.own = new OwnAttributes(state);
    this.#children = new Children(state, parent, this);
    this.#presenter = new Presenter(state, this.own, this.#children);
  }

  get #owner(): Owner {
    return this.#state.owner as Owner;
  }

  /** The plan of the last `prepare`, if that still holds. Edits of rows do not change it. */
  #currentPlan(): Plan | undefined {
    const plan = this.#preparedPlan;
    const { revision, rows, owner } = this.#state;
    if (!plan || revision !== this.#revision || rows.columns !== this.#columns || rows.capacity !== plan.capacity)
      return undefined;
    const { geometry, material, perObjectFrustumCulled, sortObjects } = owner as Owner;
    if (perObjectFrustumCulled || sortObjects || usesNodes(material) !== this.#usedNodes) return undefined;
    return geometry && morphTargetCount(geometry) === 0 ? plan : undefined;
  }

  setupId(): number {
    if (!this.#currentPlan()) return 0;
    const { activity, rows } = this.#state;
    if (this.#setupId === 0 || activity !== this.#activity || rows.blocksVersion !== this.#blocksVersion) {
      this.#setupId = ++lastSetupId;
      this.#activity = activity;
      this.#blocksVersion = rows.blocksVersion;
    }
    return this.#setupId;
  }

  rowsVersion(object: Mesh): number {
    const { chunked, rows } = this.#state;
    return chunked ? this.#children.versionOf((object as PartMesh).part) : rows.version;
  }

  #plan(): Plan {
    return this.#currentPlan() ?? planOf(this.#state, !this.#children.fallsBack);
  }

  /** The scene is being updated, so a frame may follow. */
  startFrame(): void {
    // Nothing tells a mesh that it has been put in a bundle.
    if (this.own.usedByWebGPU && bundleOf(this.#owner)) this.#preparedPlan = undefined;
    if (this.target?.isUnchanged) return;
    this.#presenter.startFrame();
    const { views } = this.#state;
    for (let i = 0; i < views.length; i++) views[i].pending.expectFrame();
    if ((this.#listener && !this.#listenerDraws) || !this.#currentPlan()) this.prepare();
    else if (!this.target) this.placeChildren();
  }

  /** WebGLRenderer asks about its listener just before it uploads the mesh's attributes. */
  prepareForGl(listener: DisposeListener): void {
    if (listener === this.#listener && this.#listenerDraws && this.#currentPlan()) return;
    if (this.#state.deleted || this.target?.isBeingDrawn) return;
    const owner = this.#owner as Owner & Shown;
    this.#ensureGeometrySphere();
    // Reading them makes the attributes, if nobody has yet.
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
    this.#preparedPlan = undefined;
    const plan = this.#plan();
    this.#presenter.prepare(plan);
    this.own.prepare(plan, listener);
    this.#children.place(plan);
    if (this.target && !hasOurHooks(this.#owner) && (this.#needsHooks(plan) || !this.#isUsedAsStock(plan)))
      chainHooks(this.#owner);
    const bundle = this.own.usedByWebGPU ? bundleOf(this.#owner) : undefined;
    if (bundle) this.#keepBundleCurrent(bundle, plan);
    this.#listener = listener;
    this.#listenerDraws = false;
    if (!bundle && this.#canStayPrepared(plan)) this.#notePreparation(plan);
  }

  /** Assigned attributes and textures change without telling the mesh, and a list depends on the camera. */
  #canStayPrepared({ capacity, morphWidth, listed, hasOpacity }: Plan): boolean {
    const { linked, hasOtherShapes, subsets, maxDistance } = this.#state;
    const hasExtras = hasOtherShapes || hasOpacity || subsets.length > 0 || maxDistance < Infinity || morphWidth > 0;
    const isPlain = !linked && !hasExtras && capacity <= ROWS_IN_BUFFER && !listed;
    return isPlain && !this.#children.fallsBack && (!this.target || hasOurHooks(this.#owner));
  }

  #notePreparation(plan: Plan): void {
    this.#setupId = 0;
    this.#preparedPlan = plan;
    this.#columns = this.#state.rows.columns;
    this.#revision = this.#state.revision;
    this.#usedNodes = usesNodes(this.#owner.material);
  }

  /** Adds or removes the child that holds the others. */
  placeChildren(): void {
    if (!this.#state.deleted && this.#state.ownGeometry) this.#children.place(this.#plan());
  }

  /** The same, if the mesh has changed in more than its rows. A scene may be drawn without being updated. */
  keepChildrenPlaced(): void {
    const { deleted, revision, rows } = this.#state;
    if (deleted || (revision === this.#placedRevision && rows.columns === this.#placedColumns)) return;
    this.#placedRevision = revision;
    this.#placedColumns = rows.columns;
    this.placeChildren();
  }

  /** Such a mesh keeps the caller's hooks as they are. Any other may be edited or grown in them, and must show that. */
  #isUsedAsStock({ capacity }: Plan): boolean {
    return capacity === this.#stockCapacity && !this.own.hadUnflaggedEdits;
  }

  #needsHooks(plan: Plan): boolean {
    const geometry = this.#state.ownGeometry as BufferGeometry;
    if (!plan.stock || this.#children.fallsBack || morphTargetCount(geometry) > 0) return true;
    return isNearBufferLimit(geometry, 1 + +plan.colored) || plan.capacity > ROWS_IN_BUFFER;
  }

  /** A bundle that is not static follows stock attributes by itself, but no count, and nothing that a hook shows. */
  #keepBundleCurrent(bundle: Bundle, plan: Plan): void {
    if (bundle.static) return;
    const { rows, views } = this.#state;
    for (const view of views) view.flush(METHOD, 'bounds');
    const ofHooks = this.#needsHooks(plan) && `${rows.version} ${this.#state.revision}`;
    keepRecorded(bundle, this.#owner, `${rows.count} ${plan.capacity} ${plan.colored} ${ofHooks}`);
  }

  /** As with a stock mesh, the geometry keeps the sphere that it has when first drawn. */
  #ensureGeometrySphere(): void {
    const geometry = this.#state.ownGeometry as BufferGeometry | null;
    if (geometry?.boundingSphere === null) geometry.computeBoundingSphere();
  }

  /** Gives the geometries of all levels what children need of them. */
  prepareGeometries(): void {
    this.#ensureGeometrySphere();
    for (const geometry of levelGeometries(this.#state)) this.morphs.prepare(METHOD, geometry, true);
  }

  /** A renderer is about to look at the children. */
  updateChildren(camera: Camera): void {
    const presenter = this.#presenter;
    presenter.viewers.note(camera);
    this.prepareGeometries();
    this.#children.update(this.#plan(), camera, () => presenter.keepNodesCurrent());
    if (this.#children.takeBlocksChanged()) presenter.lists.dropStaleMirrors();
  }

  present(target: DrawTarget, adapter: Adapter, draw: Draw): Presentation {
    const state = this.#state;
    const own = this.own;
    if (adapter.isWebGPU) own.drawnByGpu();
    else own.drawnByGl(adapter);
    this.#listenerDraws ||= !adapter.isWebGPU;
    this.#ensureGeometrySphere();
    this.morphs.prepare(METHOD, draw.geometry, adapter.isWebGPU);
    this.#children.noteDraw(adapter, draw);
    if (this.#children.fallsBack) this.#preparedPlan = undefined;
    const plan = this.#plan();
    for (const view of state.views) view.flush(METHOD, 'draw');
    if (adapter.isWebGPU) own.prepare(plan);
    const presentation = this.#presenter.present(target, adapter, draw, plan);
    if (this.#children.fallsBack) this.#preparedPlan = undefined;
    return presentation;
  }

  drawSubset(subset: DrawnSubset['object']): SubsetController {
    return new SubsetController(this.#state, this, subset);
  }

  dispose(): void {
    this.#preparedPlan = undefined;
    this.#children.dispose();
    this.#presenter.clear();
    for (const subset of this.#state.subsets as SubsetController[]) subset.freeBuffers();
    this.own.dispose();
    this.target?.dispose();
  }

  /** Frees all, around `deleteMesh`. */
  delete(deleteMesh: () => void): void {
    this.dispose();
    const { target } = this;
    // A chunked mesh keeps its children, so that a render of it, if it is left in a scene, says that it was deleted.
    if (target) {
      this.#children.remove();
      // Renderers read the attributes when they hear `dispose`.
      target.shown = this.own.release();
    }
    try {
      deleteMesh();
    } finally {
      if (target) target.shown = undefined;
    }
  }
}
