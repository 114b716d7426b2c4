import type { BufferGeometry, DataTexture } from 'three';
import { numbers, object, whole } from '../arguments.js';
import { outOfRange } from '../engine/errors.js';
import { MYR_COLUMN_MORPH } from '../generated/abi.js';
import { ColumnView } from '../mesh/ColumnView.js';
import type { MeshState } from '../mesh/MeshState.js';
import { type AttributeSource, ROWS, rowsOf } from '../mesh/Rows.js';
import { morphTargetCount } from './drawing/geometries.js';
import { weightTexture } from './drawing/WeightTexture.js';
import { threeEngine } from './engine.js';

interface Influenced {
  morphTargetInfluences?: number[];
}

/** A texture that the caller assigned, in the shape of an attribute. */
type TextureSource = AttributeSource & { texture?: DataTexture };

const sources = new WeakMap<DataTexture, TextureSource>();

function sourceOf(texture: DataTexture): TextureSource {
  const source = sources.get(texture) ?? {
    texture,
    get array() {
      return texture.image.data as Float32Array;
    },
    get version() {
      return texture.version;
    },
  };
  sources.set(texture, source);
  return source;
}

function influencesOf(method: string, source: Influenced): number[] {
  const { morphTargetInfluences } = object(method, 'object', source, 'a mesh with morphTargetInfluences');
  return numbers(method, 'morphTargetInfluences', morphTargetInfluences) as number[];
}

/** Returns the floats in each of its rows. */
export function checkWeights(method: string, texture: DataTexture): number {
  const wanted = 'a DataTexture with a row for each instance';
  const { data, width } = object(method, 'its image', object(method, 'the value', texture, wanted).image, wanted);
  if (numbers(method, 'its data', data).length % whole(method, 'its width', width) !== 0)
    throw outOfRange(method, 'its data', data, wanted);
  return width;
}

/** The floats in a row of weights, or 0 without any. */
export function weightsWidth(method: string, state: MeshState): number {
  state.currentPool(method);
  return state.rows.width(MYR_COLUMN_MORPH);
}

/** A mesh's morph weights, which are a column of its pool, behind the stock class's members. */
export class Morphs {
  readonly #state: MeshState;
  /** The version of our texture when it was last looked at. */
  #version = 0;

  constructor(state: MeshState) {
    this.#state = state;
  }

  #width(method: string): number {
    return weightsWidth(method, this.#state);
  }

  /** Frees the view of the column, unless that is of the given width. With 0 it frees any. */
  #freeStaleView(width: number): void {
    const view = this.#state.view(MYR_COLUMN_MORPH);
    if (!view || view.itemSize === width) return;
    view.free();
    this.#state.views = this.#state.views.filter((each) => each !== view);
  }

  #viewOf(width: number): ColumnView {
    this.#freeStaleView(width);
    return this.#state.view(MYR_COLUMN_MORPH) ?? new ColumnView(this.#state, 'morphTexture', MYR_COLUMN_MORPH, width);
  }

  /** Makes each row hold `width` floats. */
  #use(method: string, width: number): void {
    const engine = threeEngine();
    if (width === this.#width(method)) return;
    engine.check(method, engine.c._myr_pool_use_morphs(this.#state.currentPool(method), width));
    this.#freeStaleView(0);
  }

  get texture(): DataTexture | null {
    const width = this.#width('morphTexture');
    if (width === 0) return null;
    const { rows } = this.#viewOf(width);
    const assigned = (rows.source as TextureSource | undefined)?.texture;
    if (assigned) return assigned;
    const data = rows.array;
    const { id } = threeEngine();
    rows.attributes[id] ??= Object.assign(weightTexture(data, width), { [ROWS]: () => rows });
    const texture = rows.attributes[id] as DataTexture;
    if (texture.image.data !== data) texture.image = { data, width, height: data.length / width };
    return texture;
  }

  set texture(texture: DataTexture | null) {
    const method = 'morphTexture';
    if (texture === null) {
      this.#freeStaleView(this.#width(method));
      this.#state.dropColumn(method, MYR_COLUMN_MORPH);
      this.#freeStaleView(0);
      return;
    }
    const width = checkWeights(method, texture);
    this.#state.checkCapacity(method, (texture.image.data as Float32Array).length / width);
    this.#use(method, width);
    this.#viewOf(width).assign(rowsOf(texture) ? (texture as never) : sourceOf(texture));
  }

  /** Passes on a `morphTexture.needsUpdate`. */
  noticeUpdate(): void {
    const rows = this.#state.view(MYR_COLUMN_MORPH)?.rows;
    const texture = rows?.attributes[threeEngine().id] as DataTexture | undefined;
    if (!rows || !texture || texture.version === this.#version) return;
    this.#version = texture.version;
    rows.flag();
  }

  /** Gives weights to a mesh that has none. Only WebGLRenderer can go by the mesh's own influences instead. */
  prepare(method: string, geometry: BufferGeometry, needsRows: boolean): void {
    const targets = morphTargetCount(geometry);
    const shared = !needsRows && (this.#state.owner as Influenced).morphTargetInfluences;
    if (targets > 0 && !shared && this.#width(method) === 0) this.#use(method, targets + 1);
    this.noticeUpdate();
  }

  read(method: string, index: number, target: Influenced): void {
    const engine = threeEngine();
    const { scratch } = engine;
    const influences = influencesOf(method, target);
    const width = this.#width(method);
    const pool = this.#state.readLinks(method, whole(method, 'index', index), index + 1);
    if (width > 0) engine.check(method, engine.c._myr_pool_get_at(pool, index, MYR_COLUMN_MORPH, scratch.pointer));
    for (let i = 0; i < influences.length; i++) influences[i] = i + 1 < width ? scratch.floats[i + 1] : 0;
  }

  write(method: string, index: number, source: Influenced): void {
    const engine = threeEngine();
    const { scratch } = engine;
    const state = this.#state;
    const geometry = state.ownGeometry as BufferGeometry;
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
    const status = engine.c._myr_pool_set_morphs(state.currentPool(method), index, scratch.pointer, targets + 1);
    if (width !== this.#width(method)) this.#freeStaleView(0);
    state.edited(method, status);
  }
}
