import type { DataTexture, Mesh, Scene } from 'three';
import type { Adapter, Change, Draw, Shown } from './adapter.js';
import { DrawStack } from './DrawStack.js';
import { returnOverlay } from './geometries.js';
import { usesNodes } from './nodesHandler.js';
import { WebGLAdapter } from './WebGLAdapter.js';
import { WebGPUAdapter } from './WebGPUAdapter.js';
import { WeightTexture } from './WeightTexture.js';

/** What an object shows in one draw, and what else has to change for the length of it. */
export interface Presentation {
  shown?: Shown;
  changes: readonly Change[];
}

/** A draw that is under way. */
class OpenDraw implements Change {
  readonly adapter: Adapter;
  readonly #target: DrawTarget;
  readonly #presentation: Presentation;
  #draw: Draw | undefined;

  constructor(target: DrawTarget, adapter: Adapter, draw: Draw, presentation: Presentation) {
    this.adapter = adapter;
    this.#target = target;
    this.#draw = draw;
    this.#presentation = presentation;
  }

  apply(): void {
    const { shown, changes } = this.#presentation;
    this.#target.shown = shown;
    for (let i = 0; i < changes.length; i++) changes[i].apply();
  }

  undo(): void {
    const { changes } = this.#presentation;
    this.#target.shown = undefined;
    for (let i = 0; i < changes.length; i++) changes[i].undo();
  }

  /** A repeat has nothing new for the adapter, and must not keep the first one's scene alive. */
  finish(): void {
    if (this.#draw) this.adapter.drawn(this.#target.object, this.#draw, this.#presentation.shown);
    this.#draw = undefined;
  }
}

/** Decides what targets show. */
export interface DrawSource {
  present(target: DrawTarget, adapter: Adapter, draw: Draw): Presentation;
  /** A number that stays the same for as long as nothing but the mesh's rows changes, or 0 if that cannot be told. */
  setupId(): number;
  /** Moves with the rows that the object draws. It means something only while `setupId` stays the same. */
  rowsVersion(object: Mesh): number;
}

/** An object that a renderer draws: the mesh itself, or a child for a level or a chunk. */
export class DrawTarget {
  readonly object: Mesh;
  /** What the object's members give instead of their own values, during a draw. */
  shown: Shown | undefined;
  isBeingDrawn = false;
  readonly #source: DrawSource;
  #stack: DrawStack<OpenDraw> | undefined;
  #weights: WeightTexture[] | undefined;
  /** The last draw by WebGLRenderer that later ones may repeat. It has no entry if the object showed itself. */
  #setupId = 0;
  #rowsVersion = 0;
  #renderer: unknown;
  #repeated: OpenDraw | undefined;

  constructor(object: Mesh, source: DrawSource) {
    this.object = object;
    this.#source = source;
  }

  get #draws(): DrawStack<OpenDraw> {
    this.#stack ??= new DrawStack(this);
    return this.#stack;
  }

  /** Whether WebGLRenderer has drawn the object as it is now. */
  get isUnchanged(): boolean {
    const source = this.#source;
    const isPrepared = this.#setupId !== 0 && this.#setupId === source.setupId();
    return isPrepared && this.#rowsVersion === source.rowsVersion(this.object);
  }

  /** Runs `action` while the object has its own members, also in the middle of a draw. */
  withOwnMembers<Result>(action: () => Result): Result {
    const stack = this.#draws;
    const { depth } = stack;
    stack.push(undefined);
    try {
      return action();
    } finally {
      stack.popTo(depth);
    }
  }

  /** Begins a draw like the last one, and returns false if it may have to differ. */
  repeat(renderer: unknown, scene: Scene | undefined): boolean {
    if (renderer !== this.#renderer || this.isBeingDrawn || !this.isUnchanged) return false;
    const entry = this.#repeated;
    if (usesNodes(scene?.overrideMaterial ?? null) || entry?.adapter.isLost) return false;
    // A draw gives the geometry its sphere.
    if (this.object.geometry.boundingSphere === null) return false;
    if (entry) this.#draws.push(entry);
    return true;
  }

  /** The next draw must not be a repeat. */
  forgetDraw(): void {
    this.#setupId = 0;
    this.#renderer = this.#repeated = undefined;
  }

  begin(draw: Draw): void {
    const source = this.#source;
    const adapter =
      'isWebGPURenderer' in draw.renderer ? WebGPUAdapter.of(draw.renderer) : WebGLAdapter.of(draw.renderer);
    const presentation = this.#stack?.top
      ? this.withOwnMembers(() => source.present(this, adapter, draw))
      : source.present(this, adapter, draw);
    const entry = new OpenDraw(this, adapter, draw, presentation);
    this.forgetDraw();
    if (!adapter.isWebGPU && presentation.changes.length === 0 && !this.isBeingDrawn) {
      this.#setupId = source.setupId();
      this.#rowsVersion = source.rowsVersion(this.object);
      this.#renderer = this.#setupId === 0 ? undefined : draw.renderer;
      this.#repeated = this.#renderer && presentation.shown ? entry : undefined;
    }
    this.#draws.push(entry);
  }

  end(): void {
    const stack = this.#stack;
    const top = stack?.top;
    // The caller's hook may call the one that it replaced, which is ours.
    if (!top) return;
    top.finish();
    stack.popTo(stack.depth - 1);
  }

  /** WebGPURenderer builds the texture of weights into the object's shaders, separately for each depth of nesting. */
  weightsAt(depth: number): WeightTexture {
    this.#weights ??= [];
    this.#weights[depth + 1] ??= new WeightTexture();
    return this.#weights[depth + 1];
  }

  /** WebGPURenderer copies the weights into a texture of the last frame's, which must have their size. */
  fitPreviousWeights({ image }: DataTexture): void {
    const object = this.object as { previousMorphTexture?: DataTexture | null };
    const previous = object.previousMorphTexture;
    if (!previous || (previous.image.width === image.width && previous.image.height === image.height)) return;
    previous.dispose();
    object.previousMorphTexture = null;
  }

  dispose(): void {
    for (const texture of this.#weights?.splice(0) ?? []) texture?.dispose();
    this.forgetDraw();
    returnOverlay(this.object);
  }
}
