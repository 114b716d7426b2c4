import type { Camera } from 'three';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Adapter, Draw } from './adapter.js';
import { bundleOf, keepRecorded } from './bundles.js';
import { Children, type ChildSource } from './Children.js';
import type { DrawController } from './DrawController.js';
import type { DrawTarget, Presentation } from './DrawTarget.js';
import type { PartMesh } from './PartMesh.js';
import { Presenter } from './Presenter.js';
import { METHOD, type Plan, planOf } from './plan.js';
import { type DrawnSubset, SubsetMembers } from './SubsetMembers.js';

/** The children that draw a subset of a mesh with one geometry. */
export class SubsetController extends SubsetMembers implements ChildSource {
  readonly #ofMesh: DrawController;
  readonly #children: Children;
  readonly #presenter: Presenter;
  readonly #keepNodesCurrent = () => this.#presenter.keepNodesCurrent();

  constructor(state: MeshState, ofMesh: DrawController, object: DrawnSubset['object']) {
    super(state, object);
    this.#ofMesh = ofMesh;
    this.#children = new Children(state, object, this, this);
    this.#presenter = new Presenter(state, ofMesh.own, this.#children);
  }

  /** The mesh draws all of its instances where only the GPU knows their matrices. */
  get #draws(): boolean {
    const { deleted, ownGeometry, hasStorageMatrices } = this.state;
    return this.pointer !== 0 && !deleted && !!ownGeometry && !hasStorageMatrices;
  }

  #plan(): Plan {
    return planOf(this.state, !this.#children.fallsBack && !bundleOf(this.object));
  }

  protected placeChildren(): void {
    if (!this.#draws) {
      this.#children.remove();
      return;
    }
    const plan = this.#plan();
    this.#presenter.prepare(plan);
    this.#children.place(plan);
  }

  startFrame(): void {
    const { state, object } = this;
    if (this.#draws) this.#ofMesh.prepare();
    this.#presenter.startFrame();
    this.placeChildren();
    const bundle = bundleOf(object);
    if (!bundle || bundle.static) return;
    for (const view of state.views) view.flush(METHOD, 'bounds');
    keepRecorded(bundle, object, this.#draws ? `${state.rows.version} ${state.revision}` : '');
  }

  override traversed(): readonly PartMesh[] {
    if (!this.#draws) return [];
    this.#ofMesh.prepareGeometries();
    return this.#children
      .meshesFor(this.#plan(), undefined, this.#keepNodesCurrent)
      .filter(({ part }) => !part.isShadow);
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
  setupId(): number {
    return 0;
  }

  rowsVersion(): number {
    return 0;
  }

  freeBuffers(): void {
    this.#children.dispose();
    this.#presenter.clear();
  }

  protected removeChildren(): void {
    this.#children.remove();
  }
}
