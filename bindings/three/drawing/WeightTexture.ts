import { DataTexture, FloatType, RedFormat } from 'three';

export function weightTexture(weights: Float32Array, width: number): DataTexture {
  return new DataTexture(weights, width, weights.length / width, RedFormat, FloatType);
}

/** The morph weights of a draw. The texture stays one object as it grows, since a shader may have it built in. */
export class WeightTexture {
  readonly #texture = weightTexture(new Float32Array(1), 1);
  #shown: unknown[] = [];

  /** Copies `count` rows, unless it has those of that `source` and `version`. */
  show(rows: Float32Array, width: number, count: number, source: object, version: number): DataTexture {
    const texture = this.#texture;
    const shown = [source, version, count, width];
    if (shown.every((each, i) => each === this.#shown[i])) return texture;
    this.#shown = shown;
    if (width !== texture.image.width || count > texture.image.height) {
      const height = 2 ** Math.ceil(Math.log2(count || 1));
      texture.dispose();
      texture.image = { data: new Float32Array(width * height), width, height };
    }
    (texture.image.data as Float32Array).set(rows.subarray(0, count * width));
    texture.needsUpdate = true;
    return texture;
  }

  dispose(): void {
    this.#texture.dispose();
  }
}
