import { MYR_OK, MYR_PASS_COLOR, MYR_PASS_SHADOW } from '../generated/abi.js';
import type { MeshState } from '../mesh/MeshState.js';
import type { BatchedIntersection } from '../mesh/queries.js';
import type { RaycasterLike } from '../shapes.js';
import { withErrorContext } from './errorContext.js';
import type { GeometryCopy } from './geometryCopy.js';
import { groupsOf } from './groups.js';
import { MaterialTable } from './MaterialTable.js';
import { type AddedPart, addNativeModel } from './nativeModel.js';
import type { Playbacks } from './Playbacks.js';
import { checkMatrix, type Model, type Part } from './shapes.js';

/** What is kept of a model. It never changes, so copies of a mesh share it. */
export interface AddedModel<Copy extends GeometryCopy = GeometryCopy> {
  /** In the engine's order. */
  parts: readonly AddedPart<Copy>[];
  levels: readonly { distance: number; hysteresis: number }[];
  maxDistance: number;
  rig: object | undefined;
}

/** The bindings' side of a batched mesh's models: their materials, and what hits tell of them. */
export abstract class ModelSet<Copy extends GeometryCopy = GeometryCopy> {
  readonly state: MeshState;
  readonly materials: MaterialTable;
  /** In an entry that plays clips. */
  readonly playbacks: Playbacks | undefined;
  /** By rising number. */
  readonly models: Map<number, AddedModel<Copy>>;
  /** No model has a higher number. */
  lastModel: number;
  /** The number of parts that have each geometry. */
  readonly #users: Map<Copy, number>;

  /** With `source`, it goes with a copy of that one's pool. */
  constructor(state: MeshState, source?: ModelSet<Copy>) {
    this.state = state;
    this.materials = new MaterialTable(source?.materials);
    this.models = new Map(source?.models);
    this.lastModel = source?.lastModel ?? 0;
    this.#users = new Map(source ? source.#users : []);
  }

  /** Gives the caller one reference to the engine's geometry. */
  protected abstract copyGeometry(method: string, part: Part): Copy;

  /** The `myr_side` that the raycaster hits of the material with that number, or `MYR_SIDE_NONE`. */
  protected abstract sideOf(method: string, number: number, raycaster: RaycasterLike): number;

  /** Follows the reading of a caller's values: a getter among them may have deleted the mesh, or copied onto it. */
  protected checkIsCurrent(method: string): void {
    this.state.currentPool(method);
    if (this.state.models !== this)
      throw new TypeError(`${method}: the mesh was overwritten by copy() during this call; make the call again.`);
  }

  /** Refuses what the entry cannot draw. */
  protected checkPart(_method: string, _part: Part): void {}

  /** Whether a copy that was made for another part with the same geometry serves this one. */
  protected serves(_copy: Copy, _part: Part): boolean {
    return true;
  }

  /** No part has it any longer. */
  protected releaseGeometry(_copy: Copy): void {}

  completeHit(_hit: BatchedIntersection, _part: AddedPart<Copy>): void {}

  /** Calls that pass the same `copies` copy each geometry once. None of them may fail, or remove a model, before the last. */
  add(method: string, model: Model, copies = new Map<object, Copy[]>()): number {
    const { state } = this;
    const parts: AddedPart<Copy>[] = [];
    const created: Copy[] = [];
    const addPart = (part: Part, level: number, passes: number, position: number) => {
      checkMatrix(method, part);
      this.checkPart(method, part);
      for (const group of groupsOf(method, part)) {
        const geometry = this.#copyFor(method, part, copies, created);
        const material = this.materials.take(group.material, geometry.buffer, part.settings);
        this.#users.set(geometry, (this.#users.get(geometry) ?? 0) + 1);
        parts.push({ ...group, geometry, matrix: part.matrix, joint: part.joint, material, level, passes, position });
      }
    };
    const addParts = (given: Part[], level: number, passes: number) => {
      for (const [position, part] of given.entries())
        withErrorContext(method, part.name, () => addPart(part, level, passes, position));
    };
    this.checkIsCurrent(method);
    try {
      for (const [level, { parts: seen, shadow }] of model.levels.entries()) {
        addParts(seen, level, shadow ? MYR_PASS_COLOR : MYR_PASS_COLOR | MYR_PASS_SHADOW);
        if (shadow) addParts(shadow, level, MYR_PASS_SHADOW);
      }
      this.checkIsCurrent(method);
      const number = withErrorContext(method, model.name, () => addNativeModel(method, state, model, parts));
      const levels = model.levels.map(({ distance, hysteresis }) => ({ distance, hysteresis }));
      this.models.set(number, { parts, levels, maxDistance: model.maxDistance, rig: model.rig });
      this.lastModel = number;
      state.revise();
      return number;
    } catch (error) {
      this.#releaseParts(parts);
      throw error;
    } finally {
      for (const { pointer } of created) state.engine.c._myr_geometry_release(pointer);
    }
  }

  #copyFor(method: string, part: Part, copies: Map<object, Copy[]>, created: Copy[]): Copy {
    const known = copies.get(part.geometry) ?? [];
    const found = known.find((copy) => this.serves(copy, part));
    if (found) return found;
    const copy = this.copyGeometry(method, part);
    created.push(copy);
    copies.set(part.geometry, [...known, copy]);
    return copy;
  }

  #releaseParts(parts: readonly AddedPart<Copy>[]): void {
    for (const { material, geometry } of parts) {
      const users = (this.#users.get(geometry) as number) - 1;
      this.materials.release(material);
      this.#users.set(geometry, users);
      if (users > 0) continue;
      this.#users.delete(geometry);
      this.releaseGeometry(geometry);
    }
  }

  /** Returns the number of instances removed. */
  remove(method: string, model: number): number {
    const { state } = this;
    const { engine } = state;
    engine.check(method, engine.c._myr_pool_remove_model(state.currentPool(method), model, engine.resultPointer));
    const removed = engine.result();
    this.#releaseParts((this.models.get(model) as AddedModel<Copy>).parts);
    this.models.delete(model);
    state.revise();
    state.edited(method, MYR_OK);
    return removed;
  }

  /** Throws unless the mesh has that model. */
  check(method: string, model: number): void {
    const { engine } = this.state;
    const pool = this.state.currentPool(method);
    // The engine refuses this call, which gives the same error as elsewhere.
    if (!this.models.has(model))
      engine.check(method, engine.c._myr_pool_instances_of(pool, model, 0, engine.resultPointer));
  }

  partOf(model: number, index: number): AddedPart<Copy> {
    return (this.models.get(model) as AddedModel<Copy>).parts[index];
  }

  /** Materials change without telling the mesh, so this comes before each ray. */
  sendSides(method: string, raycaster: RaycasterLike): void {
    const { engine } = this.state;
    const sides = new Uint8Array(this.materials.length);
    for (let i = 0; i < sides.length; i++) sides[i] = this.sideOf(method, i, raycaster);
    const mesh = this.state.mesh(method);
    const status = engine.c._myr_mesh_set_sides(mesh, engine.temporaryArray(method, Uint8Array, sides), sides.length);
    engine.freeTemporaries();
    engine.check(method, status);
  }
}
