import { METHOD } from '../drawing/plan.js';

/** Every GPU allows this width. */
export const LINE_BITS = 11;
export const LINE_TEXELS = 1 << LINE_BITS;

/** Four floats a texel, or one word. */
export type TexelKind = 'floats' | 'words';
export type Texels = Float32Array | Uint32Array;

/** A texture of one renderer. */
export interface TextureStore {
  /** `offset` counts the array's items. */
  write(x: number, y: number, width: number, height: number, texels: Texels, offset: number): void;
  dispose(): void;
}

export interface TextureMaker {
  readonly maxLines: number;
  createTexture(kind: TexelKind, lines: number): TextureStore;
}

/** An array on the GPU, as a texture that is filled line by line. */
export class ArrayTexture {
  store: TextureStore | undefined;
  readonly #maker: TextureMaker;
  readonly #kind: TexelKind;
  #lines = 0;

  constructor(maker: TextureMaker, kind: TexelKind) {
    this.#maker = maker;
    this.#kind = kind;
  }

  /** Makes room for `needed` texels, or for `wanted` if it can. Returns whether that lost its contents. */
  reserve(subject: string, needed: number, wanted: number): boolean {
    const { maxLines } = this.#maker;
    if (needed > maxLines * LINE_TEXELS) {
      throw new RangeError(
        `${METHOD}: ${subject} need ${needed} texels, and a texture of this GPU holds ${maxLines * LINE_TEXELS}; split them between meshes.`,
      );
    }
    const lines = Math.min(Math.max(Math.ceil(wanted / LINE_TEXELS), 1), maxLines);
    if (this.store && needed <= this.#lines * LINE_TEXELS && this.#lines <= 16 * lines) return false;
    this.dispose();
    this.store = this.#maker.createTexture(this.#kind, lines);
    this.#lines = lines;
    return true;
  }

  /** Writes the first `count` of `texels` from texel `first` on: whole lines where it can, and else parts of one. */
  write(first: number, count: number, texels: Texels): void {
    for (let done = 0; done < count; ) {
      const x = (first + done) % LINE_TEXELS;
      const width = Math.min(count - done, LINE_TEXELS - x);
      const height = x === 0 ? Math.max((count - done) >> LINE_BITS, 1) : 1;
      const offset = this.#kind === 'floats' ? 4 * done : done;
      this.store?.write(x, (first + done) >> LINE_BITS, width, height, texels, offset);
      done += width * height;
    }
  }

  dispose(): void {
    this.store?.dispose();
    this.store = undefined;
  }
}
