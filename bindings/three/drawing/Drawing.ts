import type { ArrayCamera, BufferGeometry, Camera, Object3D } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_MORPH } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import { Morphs } from '../Morphs.js';
import { Drawer, type Selection } from './Drawer.js';
import { type Gate, gateOf } from './Gate.js';
import { Lookout, type Pass } from './Lookout.js';
import { type Format, type Plan, planFor } from './plans.js';
import { METHOD, PartLayers, Sight, type Source, wholeBlock } from './selections.js';

/** Cameras that keep lists of their own. */
const MOST_PASSES = 32;

/** The cameras of an `ArrayCamera`, if a renderer can be made to draw each with its own list. */
function partsOf(camera: Camera | undefined): Camera[] | undefined {
  const { cameras, isMultiViewCamera } = (camera ?? {}) as Partial<ArrayCamera>;
  if (!camera || !cameras?.length || isMultiViewCamera) return undefined;
  return new Set([camera, ...cameras].map(({ layers }) => layers)).size > cameras.length ? cameras : undefined;
}

/**
 * Draws a mesh through stock meshes that only renderers see. Without culling, sorting or levels there is one for each
 * block of the pool, whose columns it uploads from where they lie. With them there is one for each camera and level:
 * WebGPURenderer submits a pass only at its end, so no two passes can share a buffer whose contents differ.
 */
export class Drawing implements Source {
  readonly state: MeshState;
  readonly gate: Gate;
  readonly morphs: Morphs;
  clock = 0;
  mesh = 0;
  viewer: Camera | undefined;

  #plan: Plan | undefined;
  #blocks = new Map<number, Drawer[]>();
  /** The most recently used last. */
  readonly #passes = new Map<object, { sights: Sight[]; drawers: Drawer[] }>();
  readonly #retired: Drawer[] = [];

  /** Renderers find the drawers behind `entrance`. */
  constructor(state: MeshState, entrance: Object3D) {
    this.state = state;
    this.morphs = new Morphs(state);
    this.gate = gateOf(entrance);
    this.gate.hidden = new Lookout((pass) => this.#drawersFor(pass));
    if (entrance !== this.#owner) this.gate.follows = this.#owner;
  }

  get #owner(): Owner {
    return this.state.owner as Owner;
  }

  get leastRows(): number {
    return this.#plan?.leastRows ?? 0;
  }

  isCurrent(): boolean {
    const engine = threeEngine();
    const plan = this.#plan;
    if (!plan) return false;
    const pool = this.state.flushPool(METHOD);
    if (plan.morphWidth && engine.c._myr_pool_column_width(pool, MYR_COLUMN_MORPH) !== plan.morphWidth) return false;
    return !plan.colored || engine.c._myr_pool_column_width(pool, MYR_COLUMN_COLOR) !== 0;
  }

  #drawersFor(pass: Pass): Drawer[] {
    const { state } = this;
    const owner = this.#owner;
    this.clock++;
    if (pass.camera) {
      this.viewer = pass.camera;
      this.#disposeRetired();
    }
    if (!this.isPlaced()) return [];
    if (owner.geometry.boundingSphere === null) owner.geometry.computeBoundingSphere();
    this.morphs.prepare(METHOD, owner.geometry);
    for (const { geometry } of state.levels) this.morphs.prepare(METHOD, geometry as BufferGeometry);
    this.mesh = state.sync(METHOD);
    const plan = planFor(METHOD, state, this.#plan);
    if (plan !== this.#plan) this.#retireAll();
    this.#plan = plan;
    const drawers = plan.listed ? this.#listDrawers(plan, pass) : this.#blockDrawers(plan);
    for (const drawer of drawers) drawer.follow();
    return drawers;
  }

  /** A stock mesh with NaN in its place is unseen, and does not stop the frame. */
  isPlaced(): boolean {
    return this.#owner.matrixWorld.elements.every(Number.isFinite);
  }

  #pieceDrawers({ pieces, pieceRows }: Plan, format: Format, selection: Selection): Drawer[] {
    return Array.from(
      { length: pieces },
      (_, i) => new Drawer(this.#owner, format, selection, selection.table.piece(i * pieceRows, pieceRows)),
    );
  }

  #blockDrawers(plan: Plan): Drawer[] {
    const engine = threeEngine();
    const pool = this.state.flushPool(METHOD);
    const before = this.#blocks;
    const all: Drawer[] = [];
    this.#blocks = new Map();
    for (
      let block = engine.c._myr_pool_next_drawn_block(pool, 0);
      block;
      block = engine.c._myr_pool_next_drawn_block(pool, block)
    ) {
      const known = before.get(block);
      // A new block may lie where a freed one did.
      const kept = known && engine.c._myr_mirror_block(known[0].selection.table.pointer) && before.delete(block);
      const drawers = kept ? known : this.#pieceDrawers(plan, plan.formats[0], wholeBlock(this, block));
      this.#blocks.set(block, drawers);
      all.push(...drawers);
    }
    for (const drawers of before.values()) this.#retire(drawers);
    return all;
  }

  #listDrawers(plan: Plan, { camera, key }: Pass): Drawer[] {
    const parts = partsOf(camera) ?? [undefined];
    let pass = this.#passes.get(key);
    this.#passes.delete(key);
    if (pass?.sights.length !== parts.length || !pass.sights[0].part !== !parts[0]) {
      this.#retire(pass?.drawers ?? []);
      const sights = parts.map(() => new Sight(this, !camera));
      pass = { sights, drawers: sights.flatMap((sight) => this.#levelDrawers(plan, sight, parts[0] && camera)) };
    }
    for (const [i, sight] of pass.sights.entries()) sight.part = parts[i];
    this.#passes.set(key, pass);
    if (this.#passes.size > MOST_PASSES) {
      const [[oldestKey, oldest]] = this.#passes;
      this.#passes.delete(oldestKey);
      this.#retire(oldest.drawers);
    }
    return pass.drawers;
  }

  /** The farthest level first: renderers draw what is equally deep in the order of its making. */
  #levelDrawers(plan: Plan, sight: Sight, arrayCamera: Camera | undefined): Drawer[] {
    const levels = [...plan.formats.entries()].reverse();
    const drawers = levels.flatMap(([level, format]) => this.#pieceDrawers(plan, format, sight.level(level)));
    if (arrayCamera) for (const drawer of drawers) drawer.layers = new PartLayers(arrayCamera, sight);
    return drawers;
  }

  /** WebGPURenderer drops a pipeline with its last user, so those wait until their successors have been drawn. */
  #retire(drawers: Drawer[]): void {
    const waiting = drawers.some((drawer) => drawer.hasPipelines);
    for (const drawer of drawers) {
      if (waiting) this.#retired.push(drawer);
      else drawer.dispose();
    }
  }

  #retireAll(): void {
    for (const drawers of this.#blocks.values()) this.#retire(drawers);
    for (const { drawers } of this.#passes.values()) this.#retire(drawers);
    this.#blocks.clear();
    this.#passes.clear();
  }

  #disposeRetired(): void {
    while (this.#retired.length > 0) this.#retired.pop()?.dispose();
  }

  dispose(): void {
    this.#retireAll();
    this.#disposeRetired();
    this.viewer = this.#plan = undefined;
  }
}
