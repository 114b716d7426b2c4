import type { DataTexture, Mesh } from 'three';
import type { Adapter, Change, Draw, Shown } from './adapter.js';
import { DrawStack } from './DrawStack.js';
import { returnOverlay } from './geometries.js';
import { WebGLAdapter } from './WebGLAdapter.js';
import { WebGPUAdapter } from './WebGPUAdapter.js';
import { WeightTexture } from './WeightTexture.js';

/** What an object shows in one draw, and what else has to change for the length of it. */
export interface Presentation {
  shown?: Shown;
  changes: Change[];
}

interface OpenDraw extends Change {
  draw: Draw;
  adapter: Adapter;
  shown: Shown | undefined;
}

export type Present = (target: DrawTarget, adapter: Adapter, draw: Draw) => Presentation;

/** An object that a renderer draws: the mesh itself, or a child for a level or a chunk. */
export class DrawTarget {
  readonly object: Mesh;
  /** What the object's members give instead of their own values, during a draw. */
  shown: Shown | undefined;
  readonly #present: Present;
  readonly #stack = new DrawStack<OpenDraw>();
  readonly #weights: WeightTexture[] = [];

  constructor(object: Mesh, present: Present) {
    this.object = object;
    this.#present = present;
  }

  get isBeingDrawn(): boolean {
    return this.#stack.depth > 0;
  }

  /** Runs `action` while the object has its own members, also in the middle of a draw. */
  asItIs<Result>(action: () => Result): Result {
    const { depth } = this.#stack;
    this.#stack.push(undefined);
    try {
      return action();
    } finally {
      this.#stack.popTo(depth);
    }
  }

  begin(draw: Draw): void {
    const adapter =
      'isWebGPURenderer' in draw.renderer ? WebGPUAdapter.of(draw.renderer) : WebGLAdapter.of(draw.renderer);
    const present = () => this.#present(this, adapter, draw);
    const { shown, changes } = this.#stack.top ? this.asItIs(present) : present();
    const apply = () => {
      this.shown = shown;
      for (const change of changes) change.apply();
    };
    const undo = () => {
      this.shown = undefined;
      for (const change of changes) change.undo();
    };
    this.#stack.push({ draw, adapter, shown, apply, undo });
  }

  end(): void {
    const { top, depth } = this.#stack;
    // The caller's hook may call the one that it replaced, which is ours.
    if (!top) return;
    top.adapter.drawn(this.object, top.draw, top.shown);
    this.#stack.popTo(depth - 1);
  }

  /** WebGPURenderer builds the texture of weights into the object's shaders, separately for each depth of nesting. */
  weightsAt(depth: number): WeightTexture {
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
    for (const texture of this.#weights.splice(0)) texture?.dispose();
    returnOverlay(this.object);
  }
}
