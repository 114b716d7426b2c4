import { type BufferGeometry, DataTexture, FloatType, RedFormat } from 'three';
import { numbers, object, whole } from '../arguments.js';
import { outOfRange } from '../engine/errors.js';
import { MYR_COLUMN_MORPH } from '../generated/abi.js';
import { ColumnView } from '../mesh/ColumnView.js';
import type { MeshState } from '../mesh/MeshState.js';
import { threeEngine } from './engine.js';

interface Influenced {
  morphTargetInfluences?: number[];
}

function morphTargetCount({ morphAttributes }: BufferGeometry): number {
  return (morphAttributes.position ?? morphAttributes.normal ?? morphAttributes.color)?.length ?? 0;
}

export function weightTexture(weights: Float32Array, width: number): DataTexture {
  return new DataTexture(weights, width, weights.length / width, RedFormat, FloatType);
}

function influencesOf(method: string, source: Influenced): number[] {
  const { morphTargetInfluences } = object(method, 'object', source, 'a mesh with morphTargetInfluences');
  return numbers(method, 'morphTargetInfluences', morphTargetInfluences) as number[];
}

/** A mesh's morph weights, which are a column of its pool, behind the stock class's members. */
export class Morphs {
  readonly #state: MeshState;
  #view: ColumnView | undefined;
  #texture: DataTexture | undefined;
  #version = 0;

  constructor(state: MeshState) {
    this.#state = state;
  }

  #width(method: string): number {
    const engine = threeEngine();
    return engine.c._myr_pool_column_width(this.#state.flushPool(method), MYR_COLUMN_MORPH);
  }

  /** Makes each row hold `width` floats. */
  #use(method: string, width: number): void {
    const engine = threeEngine();
    if (width === this.#width(method)) return;
    engine.check(method, engine.c._myr_pool_use_morphs(this.#state.flushPool(method), width));
    this.#view?.forgetStorage();
  }

  #viewOf(width: number): ColumnView {
    if (this.#view?.itemSize !== width)
      this.#view = new ColumnView(this.#state, 'morphTexture', MYR_COLUMN_MORPH, width);
    return this.#view;
  }

  get texture(): DataTexture | null {
    const width = this.#width('morphTexture');
    if (width === 0) return null;
    const data = this.#viewOf(width).array;
    this.#texture ??= weightTexture(data, width);
    if (this.#texture.image.data !== data) this.#texture.image = { data, width, height: data.length / width };
    return this.#texture;
  }

  set texture(texture: DataTexture | null) {
    const engine = threeEngine();
    const method = 'morphTexture';
    if (texture === this.#texture && this.#width(method) > 0) return;
    if (texture === null) {
      this.#view?.forgetStorage();
      engine.c._myr_pool_drop_column(this.#state.flushPool(method), MYR_COLUMN_MORPH);
      return;
    }
    const wanted = 'a DataTexture with a row for each instance';
    const { data, width } = object(method, 'its image', object(method, 'the value', texture, wanted).image, wanted);
    const array = numbers(method, 'its data', data);
    if (array.length % whole(method, 'its width', width) !== 0) throw outOfRange(method, 'its data', data, wanted);
    this.#use(method, width);
    this.#viewOf(width).link({
      array,
      get version() {
        return texture.version;
      },
    });
  }

  /** Notices `morphTexture.needsUpdate`, and gives weights to a mesh that has none, on which three.js would fail. */
  prepare(method: string, geometry: BufferGeometry): void {
    const targets = morphTargetCount(geometry);
    if (targets > 0 && this.#width(method) === 0) this.#use(method, targets + 1);
    if (!this.#texture || this.#texture.version === this.#version) return;
    this.#version = this.#texture.version;
    if (this.#view?.itemSize === this.#width('morphTexture')) this.#view.announce();
  }

  read(method: string, index: number, target: Influenced): void {
    const engine = threeEngine();
    const { scratch } = engine;
    const influences = influencesOf(method, target);
    const width = this.#width(method);
    whole(method, 'index', index);
    if (width > 0)
      engine.check(
        method,
        engine.c._myr_pool_get_at(this.#state.flushPool(method), index, MYR_COLUMN_MORPH, scratch.pointer),
      );
    for (let i = 0; i < influences.length; i++) influences[i] = i + 1 < width ? scratch.floats[i + 1] : 0;
  }

  write(method: string, index: number, source: Influenced): void {
    const engine = threeEngine();
    const { scratch } = engine;
    const state = this.#state;
    const geometry = state.owner.geometry as BufferGeometry;
    const influences = influencesOf(method, source);
    const width = this.#width(method);
    const targets = morphTargetCount(geometry) || (width ? width - 1 : influences.length);
    if (influences.length !== targets)
      throw outOfRange(method, 'morphTargetInfluences', influences, `${targets} numbers, one for each morph target`);
    whole(method, 'index', index);
    // C refuses more weights than the scratch space holds, before it reads any.
    let sum = 0;
    for (let i = 0; i < targets; i++) {
      scratch.floats[i + 1] = influences[i];
      sum += influences[i];
    }
    scratch.floats[0] = geometry.morphTargetsRelative ? 1 : 1 - sum;
    const status = engine.c._myr_pool_set_morphs(state.flushPool(method), index, scratch.pointer, targets + 1);
    if (width !== this.#width(method)) this.#view?.forgetStorage();
    state.edited(method, status);
  }
}
