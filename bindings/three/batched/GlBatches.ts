/** Textures and draws in a WebGL2 context, which WebGLRenderer and WebGPURenderer's fallback share. */
import { LINE_BITS, LINE_TEXELS, type TexelKind, type TextureMaker, type TextureStore } from './ArrayTexture.js';
import { type Batch, wireframeOf } from './BatchRenderer.js';

/** Both renderers remember what is bound, and must hear of it. */
export interface GlState {
  activeTexture(slot: number): void;
  bindTexture(type: number, texture: WebGLTexture, slot: number): void;
}

const SAMPLERS = ['myr_instances', 'myr_parts', 'myr_list', 'myr_playbacks', 'myr_frames'];

interface Locations {
  firstEntriesAt: WebGLUniformLocation | null;
  clock: WebGLUniformLocation | null;
}

/** Declares `myr_instance`, `myr_part` and `myr_word`, which read the first three textures, and `myr_entry`. */
export function glslFetches(hasMultiDraw: boolean): string {
  const at = `ivec2(i & ${LINE_TEXELS - 1}, i >> ${LINE_BITS})`;
  return `
uniform highp sampler2D myr_instances;
uniform highp sampler2D myr_parts;
uniform highp usampler2D myr_list;
uniform highp int myr_firstEntriesAt;
highp vec4 myr_instance(highp int i) { return texelFetch(myr_instances, ${at}, 0); }
highp vec4 myr_part(highp int i) { return texelFetch(myr_parts, ${at}, 0); }
highp int myr_word(highp int i) { return int(texelFetch(myr_list, ${at}, 0).x); }
highp int myr_entry() { return myr_word(myr_firstEntriesAt${hasMultiDraw ? ' + gl_DrawID' : ''}) + gl_InstanceID; }
`;
}

interface GlTexture extends TextureStore {
  texture: WebGLTexture;
}

export class GlBatches implements TextureMaker {
  readonly maxLines: number;
  readonly multiDraw: WEBGL_multi_draw | null;
  readonly #gl: WebGL2RenderingContext;
  readonly #state: GlState;
  readonly #isLost: () => boolean;
  /** Ours are just below the last, which three.js keeps for uploads. It gives out the others from 0. */
  readonly #firstUnit: number;
  readonly #locations = new WeakMap<WebGLProgram, Locations>();

  constructor(gl: WebGL2RenderingContext, state: GlState, multiDraw: WEBGL_multi_draw | null, isLost: () => boolean) {
    this.#gl = gl;
    this.#state = state;
    this.#isLost = isLost;
    this.multiDraw = multiDraw;
    this.maxLines = gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? LINE_TEXELS;
    this.#firstUnit = (gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS) ?? 32) - 1 - SAMPLERS.length;
  }

  #select(texture: WebGLTexture): void {
    const slot = this.#gl.TEXTURE0 + this.#firstUnit;
    this.#state.activeTexture(slot);
    this.#state.bindTexture(this.#gl.TEXTURE_2D, texture, slot);
  }

  createTexture(kind: TexelKind, lines: number): GlTexture {
    const gl = this.#gl;
    const texture = gl.createTexture();
    const [format, type] = kind === 'floats' ? [gl.RGBA, gl.FLOAT] : [gl.RED_INTEGER, gl.UNSIGNED_INT];
    this.#select(texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, kind === 'floats' ? gl.RGBA32F : gl.R32UI, LINE_TEXELS, lines);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return {
      texture,
      write: (x, y, width, height, texels, offset) => {
        // three.js leaves these as its last texture wanted them.
        const inUse = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL].filter((each) =>
          gl.getParameter(each),
        );
        this.#select(texture);
        for (const each of inUse) gl.pixelStorei(each, false);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, format, type, texels, offset);
        for (const each of inUse) gl.pixelStorei(each, true);
      },
      dispose: () => {
        if (!this.#isLost()) gl.deleteTexture(texture);
      },
    };
  }

  /** The first call also gives the program its samplers. */
  #locationsIn(program: WebGLProgram): Locations {
    const known = this.#locations.get(program);
    if (known) return known;
    const find = (name: string) => this.#gl.getUniformLocation(program, name);
    const locations = { firstEntriesAt: find('myr_firstEntriesAt'), clock: find('myr_clock') };
    for (const [i, name] of SAMPLERS.entries()) this.#gl.uniform1i(find(name), this.#firstUnit + i);
    this.#locations.set(program, locations);
    return locations;
  }

  /**
   * The renderer has set up all else, `program` included. A wireframe has twice the indices, of `wireframeBytes` each;
   * that is 0 for triangles. `count` hears of each call.
   */
  draw(program: WebGLProgram, batch: Batch, wireframeBytes: number, count: (indices: number) => void): void {
    const gl = this.#gl;
    const draws = batch.draws();
    if (!draws) return;
    const { textures, animation } = batch;
    const { list, instanceCounts, firstEntriesAt } = draws;
    const { firstEntriesAt: location, clock } = this.#locationsIn(program);
    const ofAnimation = animation ? [animation.playbacks, animation.frames] : [];
    if (animation) gl.uniform2f(clock, animation.clock.x, animation.clock.y);
    for (const [i, { store }] of [textures.instances, textures.parts, list, ...ofAnimation].entries())
      if (store)
        this.#state.bindTexture(gl.TEXTURE_2D, (store as GlTexture).texture, gl.TEXTURE0 + this.#firstUnit + i);
    const mode = wireframeBytes ? gl.LINES : gl.TRIANGLES;
    const type = wireframeBytes === 2 ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
    const { indexCounts: counts, indexOffsets: offsets } = wireframeBytes
      ? wireframeOf(draws, batch, wireframeBytes)
      : draws;
    if (this.multiDraw) {
      gl.uniform1i(location, firstEntriesAt);
      this.multiDraw.multiDrawElementsInstancedWEBGL(
        mode,
        counts,
        0,
        type,
        offsets,
        0,
        instanceCounts,
        0,
        counts.length,
      );
      count(draws.indexTotal * (wireframeBytes ? 2 : 1));
      return;
    }
    for (let i = 0; i < counts.length; i++) {
      gl.uniform1i(location, firstEntriesAt + i);
      gl.drawElementsInstanced(mode, counts[i], type, offsets[i], instanceCounts[i]);
      count(counts[i] * instanceCounts[i]);
    }
  }
}
