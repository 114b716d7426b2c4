/** What drawing a batched mesh needs of a renderer. It leans on their internals, in one class for each. */
import { type InstancedBufferGeometry, type Material, type Mesh, REVISION } from 'three';
import type { AnimationTextures } from '../animation/AnimationTextures.js';
import { METHOD } from '../drawing/plan.js';
import type { ArrayTexture, TextureMaker } from './ArrayTexture.js';
import type { InstanceTextures } from './InstanceTextures.js';
import type { Variant } from './variants.js';

/** The draws of one material in one pass. The arrays have an item for each. */
export interface Draws {
  /** The entries, as src/spatial/part_list.h describes them. */
  list: ArrayTexture;
  entryWords: number;
  indexCounts: Int32Array;
  /** In bytes, of 32-bit indices. */
  indexOffsets: Int32Array;
  instanceCounts: Int32Array;
  firstEntries: Int32Array;
  /** Where the list has `firstEntries`. */
  firstEntriesAt: number;
  indexTotal: number;
}

export interface Batch {
  /** Ask at the last moment: a hook may run in the middle of a draw, and free the memory that they lie in. */
  draws(): Draws | undefined;
  /** The shared one. The object may show another that is derived from it. */
  geometry: InstancedBufferGeometry;
  textures: InstanceTextures;
  /** If its parts follow bones. */
  animation: AnimationTextures | undefined;
  /** The first index of the triangles that wind the other way, or 0 if there are none. */
  mirrorOffset: number;
  /** For the material that the renderer is really using. */
  variantFor(material: Material): Variant;
}

/** A wireframe has two indices for each of a triangle's. Its lines keep their direction in a mirror, as on a plain mesh. */
export function wireframeOf({ indexCounts, indexOffsets }: Draws, { mirrorOffset }: Batch, indexBytes: number) {
  return {
    indexCounts: indexCounts.map((count) => 2 * count),
    indexOffsets: indexOffsets.map((bytes) => 2 * indexBytes * ((bytes >> 2) % (mirrorOffset || Infinity))),
  };
}

export interface BatchRenderer extends TextureMaker {
  /** Whether its textures went with a lost context. */
  readonly isLost: boolean;
  /** Whether shaders look up where a draw's entries start. */
  readonly readsFirstEntries: boolean;
  /** Puts the batch, if any, in place of the renderer's own draw of `object`, until the result is called. */
  replaceDraw(object: Mesh, batch: Batch | undefined): () => void;
}

/** Replaces a method of a renderer, until the result is called. */
export function replaceMethod<Holder extends object, Key extends keyof Holder>(
  holder: Holder,
  key: Key,
  replacement: Holder[Key],
): () => void {
  const before = holder[key];
  holder[key] = replacement;
  return () => {
    if (holder[key] === replacement) holder[key] = before;
  };
}

export function unknownRenderer(name: string): Error {
  return new Error(
    `${METHOD}: the ${name} of three.js r${REVISION} does not work as BatchedInstancedMesh expects; draw what toGroup() gives, or try a newer myriad-mesh.`,
  );
}
