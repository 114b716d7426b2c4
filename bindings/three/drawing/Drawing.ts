import type { BufferGeometry, Camera, Mesh, Object3D } from 'three';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import { Morphs } from '../Morphs.js';
import type { Adapter, Draw, Shown } from './adapter.js';
import { Children } from './Children.js';
import { DrawTarget, type Presentation } from './DrawTarget.js';
import { morphTargetCount } from './geometries.js';
import { chainHooks, hasOurHooks } from './hooks.js';
import { OwnAttributes } from './OwnAttributes.js';
import { Presenter } from './Presenter.js';
import { bundleOf, levelGeometries, METHOD, type Plan, planOf, ROWS_IN_BUFFER } from './plan.js';
import type { DisposeListener } from './WebGLAdapter.js';
import { isCrowded } from './WebGPUAdapter.js';

/**
 * Gets a mesh ready for each stage of a frame: the update of the scene, the renderer's walk of it, and each draw.
 *
 * A mesh that needs nothing but its own attributes is drawn as a stock one, with or without our hooks. Otherwise the
 * hooks give it, for the length of each draw, the attributes of a list of instances.
 */
export class Drawing {
  readonly morphs: Morphs;
  /** The mesh itself, unless it is chunked. */
  readonly target: DrawTarget | undefined;
  readonly #state: MeshState;
  readonly #own: OwnAttributes;
  readonly #children: Children;
  readonly #presenter: Presenter;
  /** What a stock mesh made by the same call would have, if any could be. */
  readonly #stockCapacity: number | undefined;
  #wasListed = false;
  /** The state of the mesh when its `BundleGroup` was last told to record its draws again. */
  #recorded = '';

  /** Children that are needed go under `parent`. */
  constructor(state: MeshState, parent: Object3D, stockCapacity?: number) {
    const present = this.#present.bind(this);
    this.morphs = new Morphs(state);
    this.target = state.chunked ? undefined : new DrawTarget(parent as Mesh, present);
    this.#state = state;
    this.#stockCapacity = stockCapacity;
    this.#own = new OwnAttributes(state);
    this.#children = new Children(state, parent, present, (camera) => this.#updateChildren(camera));
    this.#presenter = new Presenter(state, this.#own, this.#children);
  }

  get #owner(): Owner {
    return this.#state.owner as Owner;
  }

  #plan(): Plan {
    return planOf(this.#state, !this.#children.fallsBack);
  }

  /** The scene is being updated, so a frame may follow. */
  startFrame(): void {
    this.#presenter.lists.frame++;
    for (const view of this.#state.views) view.announcement.expectFrame();
    this.prepare();
  }

  /** WebGLRenderer asks about its listener just before it uploads the mesh's attributes. */
  prepareForGl(listener: DisposeListener): void {
    if (this.#state.deleted || this.target?.isBeingDrawn) return;
    const owner = this.#owner as Owner & Shown;
    this.#boundGeometry();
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
    const plan = this.#plan();
    if (plan.listed !== this.#wasListed) this.#presenter.lists.clear();
    this.#wasListed = plan.listed;
    this.#own.prepare(plan, listener);
    this.#children.place(plan);
    if (this.target && !hasOurHooks(this.#owner) && (this.#needsHooks(plan) || !this.#isUsedAsStock(plan)))
      chainHooks(this.#owner);
    if (this.#own.usedByWebGPU) this.#keepBundleCurrent(plan);
  }

  /** Adds or removes the child that holds the others. */
  placeChildren(): void {
    if (!this.#state.deleted && this.#state.ownGeometry) this.#children.place(this.#plan());
  }

  /** A renderer is about to cull the mesh, maybe in a scene that is never updated. */
  prepareHooks(): void {
    if (!hasOurHooks(this.#owner)) this.prepare();
  }

  /** Such a mesh keeps the caller's hooks as they are. Any other may be edited or grown in them, and must show that. */
  #isUsedAsStock({ capacity }: Plan): boolean {
    return capacity === this.#stockCapacity && !this.#own.hadUnflaggedEdits;
  }

  #needsHooks(plan: Plan): boolean {
    const geometry = this.#state.ownGeometry as BufferGeometry;
    if (!plan.stock || this.#children.fallsBack || morphTargetCount(geometry) > 0) return true;
    return isCrowded(geometry, 1 + +plan.colored) || plan.capacity > ROWS_IN_BUFFER;
  }

  /** A bundle that is not static follows stock attributes by itself, but no count, and nothing that a hook shows. */
  #keepBundleCurrent(plan: Plan): void {
    const bundle = bundleOf(this.#owner);
    if (!bundle || bundle.static) return;
    const { c } = threeEngine();
    const pool = this.#state.pool(METHOD);
    for (const view of this.#state.views) view.flush(METHOD, 'bounds');
    const contents = this.#needsHooks(plan) ? c._myr_pool_version(pool) : 0;
    const recorded = `${c._myr_pool_count(pool)} ${plan.capacity} ${plan.colored} ${contents}`;
    if (recorded !== this.#recorded) bundle.needsUpdate = true;
    this.#recorded = recorded;
  }

  /** As with a stock mesh, the geometry keeps the sphere that it has when first drawn. */
  #boundGeometry(): void {
    const geometry = this.#state.ownGeometry as BufferGeometry | null;
    if (geometry?.boundingSphere === null) geometry.computeBoundingSphere();
  }

  #updateChildren(camera: Camera): void {
    const presenter = this.#presenter;
    presenter.viewers.note(camera);
    this.#boundGeometry();
    for (const geometry of levelGeometries(this.#state)) this.morphs.prepare(METHOD, geometry, true);
    this.#children.update(this.#plan(), camera, () => presenter.keepNodesCurrent());
    if (this.#children.takeBlocksChanged()) presenter.lists.dropStaleMirrors();
  }

  #present(target: DrawTarget, adapter: Adapter, draw: Draw): Presentation {
    const state = this.#state;
    const own = this.#own;
    if (adapter.isWebGPU) own.drawnByGpu();
    else own.drawnByGl(adapter);
    this.#boundGeometry();
    this.morphs.prepare(METHOD, draw.geometry, adapter.isWebGPU);
    this.#children.noteDraw(adapter, draw);
    const plan = this.#plan();
    for (const view of state.views) view.flush(METHOD, 'draw');
    if (adapter.isWebGPU) own.prepare(plan);
    return this.#presenter.present(target, adapter, draw, plan);
  }

  dispose(): void {
    this.#children.dispose();
    this.#presenter.lists.clear();
    this.#own.dispose();
    this.target?.dispose();
  }

  /** Frees all, around `deleteMesh`. */
  delete(deleteMesh: () => void): void {
    this.dispose();
    // A chunked mesh that is left in a scene says that it was deleted when its children are asked for.
    if (this.target) this.#children.remove();
    const { target } = this;
    // Renderers read the attributes when they hear `dispose`.
    if (target) target.shown = this.#own.release();
    try {
      deleteMesh();
    } finally {
      if (target) target.shown = undefined;
    }
  }
}
