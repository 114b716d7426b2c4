import type { Backend, Canvas } from './backends.js';

/** A `GPUTexture`. Not all versions of TypeScript have that type. */
export interface TextureLike {
  readonly width: number;
  readonly height: number;
  readonly format: string;
  readonly sampleCount: number;
}

/** What a guest on WebGPU draws into. */
export interface HostTextures {
  color: TextureLike;
  depth: TextureLike;
}

/** Where a renderer's frames go: to a canvas of its own, or for a guest, to what its host gives it. */
export interface Output {
  readonly isGuest: boolean;
  /** Absent for a guest on WebGPU. */
  readonly canvas?: Canvas;
  /** @internal An engine renderer on the context, or on `device`. */
  open(device?: GPUDevice): Backend;
  /** @internal Absent unless a lost device is ours to replace. */
  requestDevice?(): Promise<GPUDevice>;
  /** For a guest on WebGL2: false while the context is lost. */
  hasContext?(): boolean;
  /** `size` is in pixels, and `style` in CSS pixels. */
  resize?(renderer: number, size: number[], style?: number[]): void;
  /** Gets ready for a frame. Returns the address of a `myr_host_target`, or 0 for a canvas of our own. */
  beginFrame(method: string, renderer: number, reversed: boolean, textures?: HostTextures): number;
  /** Follows each `beginFrame`. */
  endFrame?(drawn: boolean): void;
  /** The address of a `myr_host_target` with the formats to compile for, where they matter. */
  putFormats?(method: string, textures?: HostTextures): number;
  /** The pixel of the last frame at a point in CSS pixels, where that is not simply the point times the ratio. */
  pixelAt?(x: number, y: number, pixelRatio?: number): number[];
}
