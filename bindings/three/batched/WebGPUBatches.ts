/**
 * All that drawing a batched mesh assumes of WebGPURenderer, on either of its backends.
 *
 * After an object's hook it calls its `_handleObjectFunction`, with the material that the pass really uses, and that
 * ends in the backend's `_draw`. For the length of a draw both are ours: the first takes a facade of the material, and
 * the second issues the batch's draws.
 */
import {
  DataTexture,
  FloatType,
  type Material,
  type Mesh,
  RedIntegerFormat,
  RGBAFormat,
  type Texture,
  UnsignedIntType,
} from 'three';
import { createFacade } from '../drawing/facade.js';
import { METHOD } from '../drawing/plan.js';
import { requireThree } from '../versions.js';
import { LINE_TEXELS, type TexelKind, type TextureStore } from './ArrayTexture.js';
import { type Batch, type BatchRenderer, replaceMethod, unknownRenderer, wireframeOf } from './BatchRenderer.js';
import { GlBatches, type GlState } from './GlBatches.js';
import { type Variant, VariantCache } from './variants.js';

interface Info {
  update(object: object, count: number, instanceCount: number): void;
}

interface Backend {
  device?: GPUDevice;
  get(texture: Texture): { texture: GPUTexture };
  _draw(...parameters: never[]): void;
  /** These are the fallback's. */
  gl?: WebGL2RenderingContext;
  state: GlState;
  extensions: { has(name: string): boolean; get(name: string): WEBGL_multi_draw };
}

interface Renderer {
  backend: Backend;
  info: Info;
  initTexture(texture: Texture): void;
  _handleObjectFunction(object: Mesh, material: Material, ...others: unknown[]): void;
}

export interface GpuTexture extends TextureStore {
  texture: Texture;
}

/** How a shader finds its instance: by WebGPU's index, or else in GLSL, with or without multi-draw. */
export type Addressing = 'webgpu' | 'multiDraw' | 'singleDraws';

/** Gives the members with which a facade of `material` reads instances. `batchOf` tells what an object is drawing. */
export type InstanceNodes = (
  material: Material,
  variant: Variant,
  addressing: Addressing,
  batchOf: (object: object) => Batch | undefined,
) => object;

let instanceNodes: InstanceNodes | undefined;

export function useInstanceNodes(create: InstanceNodes): void {
  instanceNodes = create;
}

/** A texture that the renderer makes on the GPU, and leaves to us to fill. */
export function emptyTexture(kind: TexelKind, width: number, height: number): DataTexture {
  const texture =
    kind === 'floats'
      ? new DataTexture(null, width, height, RGBAFormat, FloatType)
      : new DataTexture(null, width, height, RedIntegerFormat, UnsignedIntType);
  texture.source.dataReady = false;
  texture.needsUpdate = true;
  return texture;
}

/** With this as its object, the backend sets up a draw and issues none. */
const NO_DRAWS = { object: { value: { isBatchedMesh: true, _mergedDrawCount: 0 } } };

const batches = new WeakMap<object, Batch>();
const batchOf = (object: object) => batches.get(object);
const instances = new WeakMap<object, WebGPUBatches>();

export class WebGPUBatches implements BatchRenderer {
  readonly isLost = false;
  readonly readsFirstEntries: boolean;
  readonly maxLines: number;
  readonly #renderer: Renderer;
  readonly #fallback: GlBatches | undefined;
  /** By the object's own material, since the renderer changes an override material for each. */
  readonly #facades = new WeakMap<Material, VariantCache<Material>>();

  private constructor(renderer: Renderer) {
    const { backend } = renderer;
    const { gl, state, extensions, device } = backend;
    requireThree('WebGPURenderer');
    if (!renderer._handleObjectFunction || !backend._draw) throw unknownRenderer('WebGPURenderer');
    const multiDraw = gl && extensions.has('WEBGL_multi_draw') ? extensions.get('WEBGL_multi_draw') : null;
    this.#renderer = renderer;
    this.#fallback = gl && new GlBatches(gl, state, multiDraw, () => gl.isContextLost());
    this.readsFirstEntries = !!gl;
    this.maxLines = this.#fallback?.maxLines ?? (device as GPUDevice).limits.maxTextureDimension2D;
  }

  static of(renderer: object): WebGPUBatches {
    if (!instanceNodes) {
      throw new TypeError(
        `${METHOD}: on WebGPURenderer, a BatchedInstancedMesh needs nodes; import it from 'myriad-mesh/three/webgpu'.`,
      );
    }
    const known = instances.get(renderer) ?? new WebGPUBatches(renderer as Renderer);
    instances.set(renderer, known);
    return known;
  }

  createTexture(kind: TexelKind, lines: number): TextureStore {
    if (this.#fallback) return this.#fallback.createTexture(kind, lines);
    const renderer = this.#renderer;
    const texture = emptyTexture(kind, LINE_TEXELS, lines);
    const items = kind === 'floats' ? 4 : 1;
    const bytesPerRow = LINE_TEXELS * items * 4;
    renderer.initTexture(texture);
    const store: GpuTexture = {
      texture,
      write(x, y, width, height, texels, offset) {
        const target = { texture: renderer.backend.get(texture).texture, origin: [x, y] };
        const written = texels.subarray(offset, offset + width * height * items);
        renderer.backend.device?.queue.writeTexture(target, written, { bytesPerRow }, [width, height]);
      },
      // A pass that uses it may not have reached the GPU yet.
      dispose: () => queueMicrotask(() => texture.dispose()),
    };
    return store;
  }

  #facadeOf(material: Material, source: Material, variant: Variant): Material {
    const cache = this.#facades.get(source) ?? new VariantCache<Material>();
    this.#facades.set(source, cache);
    return cache.get(material, variant, () => {
      const addressing = !this.#fallback ? 'webgpu' : this.#fallback.multiDraw ? 'multiDraw' : 'singleDraws';
      const own = (instanceNodes as InstanceNodes)(material, variant, addressing, batchOf);
      const get = () => material.version + (source === material ? 0 : source.version);
      return createFacade(
        material,
        Object.defineProperty(own, 'version', { get, enumerable: true, configurable: true }),
      );
    });
  }

  replaceDraw(object: Mesh, batch: Batch | undefined): () => void {
    const renderer = this.#renderer;
    const handle = renderer._handleObjectFunction;
    return replaceMethod(renderer, '_handleObjectFunction', (drawn, material, ...others) => {
      const run = (used: Material) => handle.call(renderer, drawn, used, ...others);
      if (drawn !== object) run(material);
      else if (batch)
        this.#draw(object, batch, () =>
          run(this.#facadeOf(material, object.material as Material, batch.variantFor(material))),
        );
    });
  }

  /** Shadows are drawn in the middle of this, and may draw the same object. */
  #draw(object: Mesh, batch: Batch, run: () => void): void {
    const { backend } = this.#renderer;
    const { geometry } = batch;
    const [outer, { instanceCount }] = [batches.get(object), geometry];
    const draw = this.#fallback ? this.#drawOnGl(object, batch) : this.#drawOnGpu(object, batch);
    const restore = replaceMethod(backend, '_draw', draw);
    batches.set(object, batch);
    geometry.instanceCount = 1;
    try {
      run();
    } finally {
      geometry.instanceCount = instanceCount;
      if (outer) batches.set(object, outer);
      else batches.delete(object);
      restore();
    }
  }

  #drawOnGpu(object: Mesh, batch: Batch): Backend['_draw'] {
    const { backend, info } = this.#renderer;
    const draw = backend._draw as (...parameters: unknown[]) => void;
    return (renderObject: { object: Mesh; material: { wireframe?: boolean } }, ...others: unknown[]) => {
      const isOurs = renderObject.object === object;
      draw.call(backend, isOurs ? Object.create(renderObject, NO_DRAWS) : renderObject, ...others);
      const draws = isOurs && batch.draws();
      if (!draws) return;
      const { instanceCounts, firstEntries } = draws;
      const encoder = others[6] as GPURenderPassEncoder;
      const { indexCounts, indexOffsets } = renderObject.material.wireframe ? wireframeOf(draws, batch, 4) : draws;
      for (let i = 0; i < indexCounts.length; i++) {
        encoder.drawIndexed(indexCounts[i], instanceCounts[i], indexOffsets[i] >> 2, 0, firstEntries[i]);
        info.update(object, indexCounts[i], instanceCounts[i]);
      }
    };
  }

  #drawOnGl(object: Mesh, batch: Batch): Backend['_draw'] {
    const { backend, info } = this.#renderer;
    const gl = backend.gl as WebGL2RenderingContext;
    const draw = backend._draw as (...parameters: unknown[]) => void;
    return (drawn: Mesh, indices: { mode: number; type: number }, ...others: unknown[]) => {
      if (drawn !== object) return draw.call(backend, drawn, indices, ...others);
      const wireframeBytes = indices.mode !== gl.LINES ? 0 : indices.type === gl.UNSIGNED_SHORT ? 2 : 4;
      this.#fallback?.draw(others[3] as WebGLProgram, batch, wireframeBytes, (count) => info.update(object, count, 1));
    };
  }
}
