import { boolean, choice, number, object, options, putCamera, putColor, putVector } from '../arguments.js';
import { Emitter } from '../Emitter.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { closeTicket } from '../engine/host.js';
import { Owned } from '../engine/Owned.js';
import { rootEngine } from '../engine/root.js';
import {
  MYR_ERROR_GPU_LOST,
  MYR_ERROR_SHADER,
  myr_lights,
  myr_render_info,
  myr_render_item,
} from '../generated/abi.js';
import type { GPUDynamicInstances } from '../gpu/GPUDynamicInstances.js';
import type { BatchedInstancedMesh } from '../mesh/BatchedInstancedMesh.js';
import type { ChunkedInstancedMesh } from '../mesh/ChunkedInstancedMesh.js';
import type { DynamicInstancedMesh } from '../mesh/DynamicInstancedMesh.js';
import { MeshBase } from '../mesh/MeshBase.js';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import { syncMesh } from '../mesh/sync.js';
import type { CameraLike, ColorLike, VectorLike } from '../shapes.js';
import { ask, lateError, listenWeakly } from './answers.js';
import { type Backend, type BackendName, type Canvas, openBackend } from './backends.js';
import { Connection } from './Connection.js';
import { Material, nativeMaterial } from './Material.js';

export interface RendererOptions {
  canvas: Canvas;
  /** `'auto'`, the default, takes WebGPU where it works and WebGL2 otherwise. */
  backend?: BackendName | 'auto';
  /** Default true. */
  antialias?: boolean;
}

export interface RenderInfo {
  backend: BackendName;
  /** These four are of the last frame. A multi-draw is one call. */
  drawCalls: number;
  instancesDrawn: number;
  /** Instances, draw lists, geometry and textures; not the 256 bytes of uniforms of each draw that changed. */
  bytesUploaded: number;
  /** From GPU to GPU, for growth. */
  bytesCopied: number;
  /** These two are as of now. */
  gpuObjects: number;
  gpuBytes: number;
}

/** At an intensity of 1, a white light shows a surface that faces it in its own colour. */
export interface Light {
  color: ColorLike;
  intensity: number;
}

interface RendererEvents {
  /** What no call could throw: WebGPU tells of a faulty shader snippet or of exhausted memory only after the frame. */
  error: { error: Error };
  /** The context or device is gone. Until it is back, `render` draws nothing. */
  lost: object;
  /** It is back, and the last frame has been drawn again. */
  restored: object;
}

type Mesh = DynamicInstancedMesh | ChunkedInstancedMesh | BatchedInstancedMesh;
type Drawable = Mesh | GPUDynamicInstances;

/** The key of the methods through which a renderer and its GPU instances reach each other's side of the engine. */
export const NATIVE = Symbol();

/** What errors call a light and its members. Joining the names in each frame would make garbage. */
const namesOf = (light: string) => ({ light, color: `${light}.color`, intensity: `${light}.intensity` });
const AMBIENT = /* @__PURE__ */ namesOf('ambientLight');
const DIRECTIONAL = /* @__PURE__ */ namesOf('directionalLight');

function putLight(names: typeof AMBIENT, light: Light, offset: number): void {
  const { scratch } = rootEngine();
  putColor('render', names.color, object('render', names.light, light).color, scratch.floats, offset / 4);
  const intensity = number('render', names.intensity, light.intensity);
  for (let i = 0; i < 3; i++) scratch.floats[offset / 4 + i] *= intensity;
}

const SHADER_FAULT = "render: the material's";

/** A lost GPU is no fault of the caller's. */
function checkUnlessLost(method: string, status: number): void {
  const engine = rootEngine();
  if (status !== MYR_ERROR_GPU_LOST) engine.check(method, status);
}

function syncWithMaterials(state: MeshState): void {
  const engine = rootEngine();
  syncMesh('render', state, 'draw', 'triangles');
  for (let i = 0; i < state.levels.length; i++) {
    const { material } = state.levels[i];
    if (!material) continue;
    const native = nativeMaterial('render', material as Material);
    engine.check('render', engine.c._myr_mesh_set_level_material(state.mesh('render'), i + 1, native));
  }
  const materials = state.models?.materials;
  for (let i = 0; materials && i < materials.length; i++) {
    const material = materials.at(i)?.material;
    const native = material ? nativeMaterial('render', material as Material) : 0;
    engine.check('render', engine.c._myr_mesh_set_part_material(state.mesh('render'), i, native));
  }
}

function closer(connection: Connection, ticket: number): () => void {
  return () => {
    closeTicket(ticket);
    connection.close();
  };
}

/** Draws meshes on a canvas. `createRenderer` makes one. */
export class Renderer extends Emitter<RendererEvents> {
  ambientLight: Light = { color: 0xffffff, intensity: 0.3 };
  /** `direction` points toward the light, in world space. */
  directionalLight: Light & { direction: VectorLike } = {
    color: 0xffffff,
    intensity: 0.7,
    direction: { x: 1, y: 3, z: 2 },
  };

  readonly #canvas: Canvas;
  readonly #backend: BackendName;
  readonly #owned: Owned;
  #pixelRatio = 1;
  #defaultMaterial: Material | undefined;
  /** The meshes of the last frame. A pick that is under way keeps the array, and the next frame starts another. */
  #drawn: Drawable[] = [];
  #camera: CameraLike | undefined;
  #picking = false;
  #spare: Drawable[] = [];
  #items: number[] = [];
  #lateError: Error | undefined;
  /** The late error as of the last frame, which has no part in it. */
  #pastError: Error | undefined;

  /** @internal */
  constructor(canvas: Canvas, backend: Backend, antialias: boolean) {
    super();
    const ticket = listenWeakly(this, Renderer.#hearOfError);
    const connection = new Connection(canvas, backend, antialias, new WeakRef(this));
    this.#canvas = canvas;
    this.#backend = backend.name;
    this.#owned = new Owned(this, backend.pointer, closer(connection, ticket));
    rootEngine().c._myr_js_report_errors(backend.pointer, ticket);
  }

  /** @internal Once disposed of, it throws in the name of `method`, or gives 0 without one. */
  [NATIVE](method?: string): number {
    if (method && !this.#owned.pointer)
      throw new TypeError(`${method}: this renderer has been disposed of; call createRenderer() again.`);
    return this.#owned.pointer;
  }

  get info(): RenderInfo {
    const engine = rootEngine();
    const { scratch } = engine;
    const { pointer } = this.#owned;
    if (pointer) engine.c._myr_renderer_info(scratch.pointer, pointer);
    const read = (offset: number): number => (pointer ? Number(scratch.data.getBigUint64(offset, true)) : 0);
    return {
      backend: this.#backend,
      drawCalls: read(myr_render_info.draw_calls),
      instancesDrawn: read(myr_render_info.instances_drawn),
      bytesUploaded: read(myr_render_info.bytes_uploaded),
      bytesCopied: read(myr_render_info.bytes_copied),
      gpuObjects: read(myr_render_info.gpu_objects),
      gpuBytes: read(myr_render_info.gpu_bytes),
    };
  }

  /** In CSS pixels. As in three.js, this also sets the canvas's style, unless `updateStyle` is false. */
  setSize(width: number, height: number, pixelRatio = 1, updateStyle = true): this {
    const engine = rootEngine();
    const method = 'setSize';
    if (!(number(method, 'pixelRatio', pixelRatio) > 0 && pixelRatio < Infinity))
      throw outOfRange(method, 'pixelRatio', pixelRatio, 'a number above 0');
    const [pixelsWide, pixelsHigh] = Object.entries({ width, height }).map(([name, size]) => {
      if (!(number(method, name, size) >= 0 && size * pixelRatio < 2 ** 32))
        throw outOfRange(method, name, size, 'a size from 0');
      // A hidden element measures 0, which is no fault of the caller's.
      return Math.max(Math.floor(size * pixelRatio), 1);
    });
    checkUnlessLost(method, engine.c._myr_renderer_resize(this[NATIVE](method), pixelsWide, pixelsHigh));
    const canvas = this.#canvas;
    if (canvas.width !== pixelsWide) canvas.width = pixelsWide;
    if (canvas.height !== pixelsHigh) canvas.height = pixelsHigh;
    if (updateStyle && 'style' in canvas) Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    this.#pixelRatio = pixelRatio;
    return this;
  }

  setClearColor(color: ColorLike, alpha = 1): this {
    const engine = rootEngine();
    const { scratch } = engine;
    putColor('setClearColor', 'color', color, scratch.floats);
    scratch.floats[3] = number('setClearColor', 'alpha', alpha);
    engine.check(
      'setClearColor',
      engine.c._myr_renderer_set_clear_color(this[NATIVE]('setClearColor'), scratch.pointer),
    );
    return this;
  }

  /** Clears the canvas and draws the meshes: opaque ones in the order given, then transparent ones from far to near. */
  render(meshes: Drawable | readonly Drawable[], camera: CameraLike): void {
    const engine = rootEngine();
    const { scratch } = engine;
    const method = 'render';
    const pointer = this[NATIVE](method);
    const drawn = this.#spare;
    const zoom = number(method, 'camera.zoom', camera?.zoom ?? 1);
    drawn.length = 0;
    if (Array.isArray(meshes)) for (let i = 0; i < meshes.length; i++) this.#list(meshes[i], drawn, zoom);
    else this.#list(meshes as Drawable, drawn, zoom);

    putLight(AMBIENT, this.ambientLight, myr_lights.ambient);
    putLight(DIRECTIONAL, this.directionalLight, myr_lights.directional);
    putVector(
      method,
      'directionalLight.direction',
      this.directionalLight.direction,
      scratch.floats,
      myr_lights.direction / 4,
    );
    engine.check(method, engine.c._myr_renderer_set_lights(pointer, scratch.pointer));
    this.#followCanvas(method);
    const view = putCamera(method, scratch, camera);
    const status = engine.c._myr_renderer_render(
      pointer,
      engine.temporaryWords(method, this.#items, (drawn.length * myr_render_item.sizeof) / 4),
      drawn.length,
      view,
    );
    engine.freeTemporaries();
    if (status === MYR_ERROR_SHADER)
      throw lateError(method, SHADER_FAULT, status, engine.c._myr_renderer_shader_error(pointer));
    checkUnlessLost(method, status);
    this.#spare = this.#picking ? [] : this.#drawn;
    this.#spare.length = 0;
    this.#drawn = drawn;
    this.#picking = false;
    this.#camera = camera;
    this.#pastError = this.#lateError;
  }

  #list(mesh: Drawable, drawn: Drawable[], zoom: number): void {
    let onGpu = 0;
    if (mesh instanceof MeshBase) mesh[STATE]().currentPool('render');
    else if (mesh?.[NATIVE]) onGpu = mesh[NATIVE](this);
    else throw wrongType('render', 'a mesh', mesh, "a mesh from 'myriad-mesh', or an array of them");
    if (!mesh.visible || ('geometry' in mesh && !mesh.geometry)) return;
    if (!mesh.material) this.#defaultMaterial ??= new Material();
    const at = drawn.length * myr_render_item.sizeof;
    if (!onGpu) syncWithMaterials((mesh as Mesh)[STATE]());
    const native = onGpu || (mesh as Mesh)[STATE]().mesh('render');
    rootEngine().c._myr_mesh_set_viewer(native, 0, 0, 0, 0, zoom);
    this.#items[(at + myr_render_item.mesh) / 4] = native;
    this.#items[(at + myr_render_item.material) / 4] = nativeMaterial(
      'render',
      mesh.material ?? (this.#defaultMaterial as Material),
    );
    drawn.push(mesh);
  }

  /** The caller may have resized the canvas directly. */
  #followCanvas(method: string): void {
    const engine = rootEngine();
    const canvas = this.#canvas;
    // WebGPU would void the whole frame over a canvas without pixels.
    canvas.width ||= 1;
    canvas.height ||= 1;
    checkUnlessLost(method, engine.c._myr_renderer_resize(this[NATIVE](method), canvas.width, canvas.height));
  }

  static #hearOfError(renderer: Renderer, status: number, message: number): void {
    const error = lateError('render', SHADER_FAULT, status, message);
    renderer.#lateError = error;
    // Not from inside the engine, where a listener must not call it.
    queueMicrotask(() => renderer.#report(error));
  }

  /** Tells what has spoilt the last frame, also once later ones have been drawn. */
  #fault(): () => Error | undefined {
    const past = this.#pastError;
    return () => (this.#lateError === past ? undefined : this.#lateError);
  }

  #report(error: Error): void {
    if (!this.dispatchEvent({ type: 'error', error })) console.error(error);
  }

  /** @internal */
  announce(type: 'lost' | 'restored'): void {
    this.#pastError = this.#lateError;
    try {
      // An application that draws only on demand would otherwise stay blank.
      const remaining = this.#drawn.filter((mesh) => !mesh.isDeleted());
      if (type === 'restored' && this.#camera) this.render(remaining, this.#camera);
    } catch (error) {
      this.#report(error as Error);
    }
    this.dispatchEvent({ type });
  }

  /** The last frame as RGBA bytes with premultiplied alpha, top row first. */
  async readPixels(): Promise<Uint8Array> {
    const engine = rootEngine();
    const pointer = this[NATIVE]('readPixels');
    if (this.#drawn.length === 0) this.#followCanvas('readPixels');
    const request = (ticket: number): void => engine.c._myr_js_read_pixels(pointer, ticket);
    const read = (pixels: number, bytes: number): Uint8Array =>
      new Uint8Array(engine.heap().buffer, pixels, bytes).slice();
    return ask('readPixels', request, read, this.#fault());
  }

  /** What the last frame showed at a point, in CSS pixels from the top left. Null too if it has been removed since. */
  async pick(x: number, y: number): Promise<{ object: Mesh; handle: number } | null> {
    const engine = rootEngine();
    const pointer = this[NATIVE]('pick');
    const [column, row] = Object.entries({ x, y }).map(([name, value]) => {
      if (!Number.isFinite(number('pick', name, value))) throw outOfRange('pick', name, value, 'a finite number');
      return Math.floor(value * this.#pixelRatio);
    });
    if (column >>> 0 !== column || row >>> 0 !== row) return null;
    const drawn = this.#drawn;
    this.#picking = true;
    const request = (ticket: number): void => engine.c._myr_js_pick(pointer, column, row, ticket);
    const read = (item: number, handle: number) => (handle ? { object: drawn[item] as Mesh, handle } : null);
    return ask('pick', request, read, this.#fault());
  }

  /** Frees all that the renderer holds. Meshes, geometries and materials stay usable. It is final. */
  dispose(): void {
    this.#owned.free();
    this.#defaultMaterial?.dispose();
    this.#drawn = [];
    this.#camera = undefined;
  }
}

export async function createRenderer(chosen: RendererOptions): Promise<Renderer> {
  const method = 'createRenderer';
  const {
    canvas,
    backend = 'auto',
    antialias = true,
  } = options(method, 'options', chosen, ['canvas', 'backend', 'antialias']);
  if (typeof canvas?.getContext !== 'function')
    throw wrongType(method, 'canvas', canvas, 'a canvas or an OffscreenCanvas');
  choice(method, 'backend', backend, { auto: 0, webgpu: 0, webgl2: 0 });
  boolean(method, 'antialias', antialias);
  // Before the browser is asked for a device that a failed start would leave open.
  rootEngine();
  return new Renderer(canvas, await openBackend(canvas, backend, antialias), antialias);
}
