/**
 * All that drawing a batched mesh assumes of WebGLRenderer.
 *
 * After an object's hook it calls its own `renderBufferDirect`, with the material that the pass really uses. For the
 * length of that draw the method is ours: it sets up a facade of that material, with no instances, and then draws.
 */
import type {
  BufferGeometry,
  Material,
  Mesh,
  ShaderMaterial,
  WebGLProgramParametersWithUniforms,
  WebGLRenderer,
} from 'three';
import { createFacade } from '../drawing/facade.js';
import { addOpacity, compileAsFacade } from '../drawing/opacityShader.js';
import { METHOD } from '../drawing/plan.js';
import type { TexelKind, TextureStore } from './ArrayTexture.js';
import { type Batch, type BatchRenderer, replaceMethod, unknownRenderer } from './BatchRenderer.js';
import { GlBatches, type GlState } from './GlBatches.js';
import { readInstancesInShader } from './instanceShader.js';
import { type Variant, VariantCache } from './variants.js';

interface MaterialProperties {
  /** The point light that a distance material measures from. */
  light?: object;
  currentProgram?: { program?: WebGLProgram };
}

const isFacade = new WeakSet<Material>();

function facadeOf(material: Material, variant: Variant): Material {
  if ('isRawShaderMaterial' in material || 'isNodeMaterial' in material) {
    throw new TypeError(
      `${METHOD}: on WebGLRenderer, a BatchedInstancedMesh cannot be drawn with a ${material.type}; use a ShaderMaterial or a stock material.`,
    );
  }
  const facade = createFacade(material, {
    onBeforeCompile(shader: WebGLProgramParametersWithUniforms, renderer: WebGLRenderer) {
      compileAsFacade(material, shader, renderer);
      if (variant.hasOpacity && !('isShaderMaterial' in material)) addOpacity(shader);
      readInstancesInShader(shader, variant, shader.extensionMultiDraw);
    },
    customProgramCacheKey: () => `${material.customProgramCacheKey()} ${variant.key}`,
    get extensions() {
      return { ...(material as ShaderMaterial).extensions, multiDraw: true };
    },
  });
  isFacade.add(facade);
  return facade;
}

const facades = new VariantCache<Material>();
const instances = new WeakMap<object, WebGLBatches>();

export class WebGLBatches implements BatchRenderer {
  readonly readsFirstEntries = true;
  readonly maxLines: number;
  readonly #renderer: WebGLRenderer;
  /** The renderer makes a new one for a restored context. */
  readonly #capabilities: object;
  readonly #gl: WebGL2RenderingContext;
  readonly #batches: GlBatches;
  readonly #geometries = new Map<number, WeakRef<BufferGeometry>>();

  private constructor(renderer: WebGLRenderer) {
    const { extensions, state } = renderer;
    const multiDraw = extensions.has('WEBGL_multi_draw') ? extensions.get('WEBGL_multi_draw') : null;
    this.#renderer = renderer;
    this.#capabilities = renderer.capabilities;
    this.#gl = renderer.getContext() as WebGL2RenderingContext;
    this.#batches = new GlBatches(this.#gl, state as GlState, multiDraw as WEBGL_multi_draw, () => this.isLost);
    this.maxLines = this.#batches.maxLines;
    renderer.domElement.addEventListener('webglcontextlost', () => this.#disposeGeometries(), { once: true });
  }

  static of(renderer: WebGLRenderer): WebGLBatches {
    const batches = instances.get(renderer.capabilities) ?? new WebGLBatches(renderer);
    instances.set(renderer.capabilities, batches);
    return batches;
  }

  get isLost(): boolean {
    return this.#renderer.capabilities !== this.#capabilities;
  }

  createTexture(kind: TexelKind, lines: number): TextureStore {
    return this.#batches.createTexture(kind, lines);
  }

  replaceDraw(object: Mesh, batch: Batch | undefined): () => void {
    const renderer = this.#renderer;
    const { renderBufferDirect } = renderer;
    return replaceMethod(renderer, 'renderBufferDirect', (camera, scene, geometry, material, drawn, group) => {
      const setUp = (used: Material) => renderBufferDirect.call(renderer, camera, scene, geometry, used, drawn, group);
      // After an error in this task, an earlier replacement may still lie under a later one.
      if (drawn !== object || isFacade.has(material)) setUp(material);
      else if (batch) this.#draw(geometry, material, batch, setUp);
    });
  }

  #noteGeometry(geometry: BufferGeometry): void {
    const { id } = geometry;
    if (this.#geometries.has(id)) return;
    const forget = () => {
      this.#geometries.delete(id);
      geometry.removeEventListener('dispose', forget);
    };
    this.#geometries.set(id, new WeakRef(geometry));
    geometry.addEventListener('dispose', forget);
  }

  /** Any later, the renderer would delete their old buffers in the restored context, which is an error. */
  #disposeGeometries(): void {
    for (const geometry of this.#geometries.values()) geometry.deref()?.dispose();
  }

  #draw(geometry: BufferGeometry, material: Material, batch: Batch, setUp: (material: Material) => void): void {
    const gl = this.#gl;
    const { properties, info } = this.#renderer;
    const variant = batch.variantFor(material);
    const facade = facades.get(material, variant, () => facadeOf(material, variant));
    const own = properties.get(facade) as MaterialProperties;
    if ('isMeshDistanceMaterial' in material) own.light = (properties.get(material) as MaterialProperties).light;
    this.#noteGeometry(batch.geometry);
    setUp(facade);
    const program = own.currentProgram?.program;
    // The renderer hears of a lost context only in a later task.
    if (!program && gl.isContextLost()) return;
    if (!program) throw unknownRenderer('WebGLRenderer');
    const wireframeBytes = Reflect.get(material, 'wireframe')
      ? gl.getBufferParameter(gl.ELEMENT_ARRAY_BUFFER, gl.BUFFER_SIZE) / (2 * (geometry.index?.count ?? 0))
      : 0;
    const mode = wireframeBytes ? gl.LINES : gl.TRIANGLES;
    this.#batches.draw(program, batch, wireframeBytes, (indices) => info.update(indices, mode, 1));
  }
}
