import type { Camera } from 'three';
import { wholeNumbers } from '../../arguments.js';
import { myr_found } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { threeEngine } from '../engine.js';
import type { Adapter, Draw } from './adapter.js';
import { bundleOf, keepRecorded } from './bundles.js';
import { Children, type ChildSource } from './Children.js';
import type { Drawing } from './Drawing.js';
import type { DrawTarget, Presentation } from './DrawTarget.js';
import type { DrawnSubset, PartMesh } from './Parts.js';
import { Presenter } from './Presenter.js';
import { METHOD, type Plan, planOf } from './plan.js';

/** A subset's side of the engine, and the children that draw it. The mesh keeps it until it is disposed of. */
export class SubsetDrawing implements ChildSource, DrawnSubset {
  readonly object: DrawnSubset['object'];
  readonly assigned: DrawnSubset['assigned'] = {};
  readonly state: MeshState;
  pointer = 0;
  size = 0;
  readonly #ofMesh: Drawing;
  readonly #children: Children;
  readonly #presenter: Presenter;
  readonly #keepNodesCurrent = () => this.#presenter.keepNodesCurrent();

  constructor(state: MeshState, ofMesh: Drawing, object: DrawnSubset['object']) {
    this.object = object;
    this.state = state;
    this.#ofMesh = ofMesh;
    this.#children = new Children(state, object, this, this);
    this.#presenter = new Presenter(state, ofMesh.own, this.#children);
  }

  setHandles(method: string, handles: ArrayLike<number>): void {
    const { state } = this;
    const engine = threeEngine();
    const listed = wholeNumbers(method, 'handles', handles);
    state.currentPool(method);
    const isNew = this.pointer === 0;
    if (isNew && listed.length === 0) return;
    if (isNew) engine.check(method, engine.c._myr_subset_create(state.mesh(method), engine.resultPointer));
    const pointer = this.pointer || engine.result();
    try {
      const array = engine.temporaryArray(method, Uint32Array, listed);
      engine.check(method, engine.c._myr_subset_set_handles(pointer, array, listed.length));
    } catch (error) {
      if (isNew) engine.c._myr_subset_destroy(pointer);
      throw error;
    } finally {
      engine.freeTemporaries();
    }
    this.pointer = pointer;
    this.size = listed.length;
    if (isNew) state.subsets = [...state.subsets, this];
    state.revise();
    if (isNew) this.#prepare();
  }

  handles(method: string): Uint32Array {
    const engine = threeEngine();
    const { words, pointer } = engine.scratch;
    this.state.currentPool(method);
    if (!this.pointer) return new Uint32Array();
    engine.check(method, engine.c._myr_subset_handles(this.pointer, pointer));
    return engine.readWords(words[myr_found.handles / 4], words[myr_found.count / 4]);
  }

  /** The mesh draws all of its instances where only the GPU knows their matrices. */
  get #draws(): boolean {
    const { deleted, ownGeometry, hasStorageMatrices } = this.state;
    return this.pointer !== 0 && !deleted && !!ownGeometry && !hasStorageMatrices;
  }

  #plan(): Plan {
    return planOf(this.state, !this.#children.fallsBack && !bundleOf(this.object));
  }

  #prepare(): void {
    if (!this.#draws) {
      this.#children.remove();
      return;
    }
    const plan = this.#plan();
    this.#presenter.prepare(plan);
    this.#children.place(plan);
  }

  /** The scene is being updated, so a frame may follow. The mesh need not be in it. */
  startFrame(): void {
    const { state, object } = this;
    if (this.#draws) this.#ofMesh.prepare();
    this.#presenter.startFrame();
    this.#prepare();
    const bundle = bundleOf(object);
    if (!bundle || bundle.static) return;
    for (const view of state.views) view.flush(METHOD, 'bounds');
    keepRecorded(bundle, object, this.#draws ? `${state.rows.version} ${state.revision}` : '');
  }

  /** The objects that draw the subset in the next render. */
  meshes(): readonly PartMesh[] {
    if (!this.#draws) return [];
    this.#ofMesh.prepareGeometries();
    return this.#children.meshesFor(this.#plan(), undefined, this.#keepNodesCurrent);
  }

  updateChildren(camera: Camera): void {
    if (!this.#draws) return;
    this.#presenter.viewers.note(camera);
    this.#ofMesh.prepareGeometries();
    this.#children.update(this.#plan(), camera, this.#keepNodesCurrent);
  }

  present(target: DrawTarget, adapter: Adapter, draw: Draw): Presentation {
    // A hook may have disposed of the subset since the renderer listed its children.
    if (!this.#draws) return { shown: { count: 0 }, changes: [] };
    if (adapter.isWebGPU) this.#ofMesh.own.drawnByGpu();
    this.#children.noteDraw(adapter, draw);
    for (const view of this.state.views) view.flush(METHOD, 'draw');
    return this.#presenter.present(target, adapter, draw, this.#plan());
  }

  /** Its draws are never repeated as they were. */
  stillness(): number {
    return 0;
  }

  rowsVersion(): number {
    return 0;
  }

  freeBuffers(): void {
    this.#children.dispose();
    this.#presenter.clear();
  }

  dispose(): void {
    const { state } = this;
    if (!this.pointer) return;
    this.freeBuffers();
    this.#children.remove();
    // The engine's subsets go with their mesh.
    if (!state.deleted) threeEngine().c._myr_subset_destroy(this.pointer);
    this.pointer = this.size = 0;
    state.subsets = state.subsets.filter((each) => each !== this);
    state.revise();
  }
}
