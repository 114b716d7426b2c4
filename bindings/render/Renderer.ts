import { boolean, number, putCamera, putColor } from '../arguments.js';
import { Emitter } from '../Emitter.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { closeTicket } from '../engine/host.js';
import { Owned } from '../engine/Owned.js';
import { rootEngine } from '../engine/root.js';
import { MYR_ERROR_DEGENERATE, MYR_ERROR_SHADER, MYR_OK, myr_render_info } from '../generated/abi.js';
import type { CameraLike, ColorLike } from '../shapes.js';
import { ask, checkUnlessLost, lateError, listenWeakly } from './answers.js';
import type { Backend, BackendName } from './backends.js';
import { Connection } from './Connection.js';
import { type DirectionalLight, type Light, sendLights } from './lights.js';
import type { HostTextures, Output } from './Output.js';
import { type Drawable, type Mesh, NATIVE, RenderItems } from './RenderItems.js';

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

interface RendererEvents {
  /** What no call could throw: the GPU may tell of a faulty shader snippet or of exhausted memory only later. */
  error: { error: Error };
  /** The context or device is gone. Until it is back, `render` draws nothing. */
  lost: object;
  /** It is back. The last frame has been drawn again, unless this is a guest. */
  restored: object;
}

const shaderError = (method: string, status: number, message: number): Error =>
  lateError(method, `${method}: the material's`, status, message);

function closer(connection: Connection, ticket: number): () => void {
  return () => {
    closeTicket(ticket);
    connection.close();
  };
}

/** Draws meshes on a canvas, or as a guest into what other code draws. `createRenderer` makes one. */
export class Renderer extends Emitter<RendererEvents> {
  ambientLight: Light = { color: 0xffffff, intensity: 0.3 };
  directionalLight: DirectionalLight = { color: 0xffffff, intensity: 0.7, direction: { x: 1, y: 3, z: 2 } };

  readonly #output: Output;
  readonly #backend: BackendName;
  readonly #connection: Connection;
  readonly #owned: Owned;
  readonly #items: RenderItems = new RenderItems(this);
  #autoClear: boolean;
  /** From `setSize`. */
  #pixelRatio: number | undefined;
  /** The meshes of the last frame. A pick that is under way keeps the array, and the next frame starts another. */
  #drawn: Drawable[] = [];
  #camera: CameraLike | undefined;
  #picking = false;
  #spare: Drawable[] = [];
  #lateError: Error | undefined;
  /** What `#lateError` was when the last frame was drawn. That error is not the frame's. */
  #pastError: Error | undefined;

  /** @internal */
  constructor(output: Output, backend: Backend) {
    super();
    const ticket = listenWeakly(this, Renderer.#onLateError);
    const connection = new Connection(output, backend, new WeakRef(this));
    this.#output = output;
    this.#connection = connection;
    this.#autoClear = !output.isGuest;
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

  /** Whether `render` clears colour and depth first. At first true, but false for a guest. */
  get autoClear(): boolean {
    return this.#autoClear;
  }

  set autoClear(value: boolean) {
    this.#autoClear = boolean('autoClear', 'the value', value);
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

  /**
   * In CSS pixels. As in three.js, this also sets the canvas's style, unless `updateStyle` is false.
   * A guest resizes nothing, and only takes the ratio for `pick`.
   */
  setSize(width: number, height: number, pixelRatio = 1, updateStyle = true): this {
    const method = 'setSize';
    if (!(number(method, 'pixelRatio', pixelRatio) > 0 && pixelRatio < Infinity))
      throw outOfRange(method, 'pixelRatio', pixelRatio, 'a number above 0');
    const pixels = Object.entries({ width, height }).map(([name, size]) => {
      if (!(number(method, name, size) >= 0 && size * pixelRatio < 2 ** 32))
        throw outOfRange(method, name, size, 'a size from 0');
      // A hidden element measures 0, which is no fault of the caller's.
      return Math.max(Math.floor(size * pixelRatio), 1);
    });
    const pointer = this[NATIVE](method);
    this.#output.resize?.(pointer, pixels, updateStyle ? [width, height] : undefined);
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

  /**
   * Draws the meshes: opaque ones in the order given, then transparent ones from far to near.
   * `target` is for a guest on WebGPU, which needs it.
   */
  render(meshes: Drawable | readonly Drawable[], camera: CameraLike, target?: HostTextures): void {
    const engine = rootEngine();
    const method = 'render';
    const pointer = this[NATIVE](method);
    const drawn = this.#spare;
    this.#connection.catchUp();
    this.#checkTakesTarget(method, target);
    this.#items.list(method, meshes, number(method, 'camera.zoom', camera?.zoom ?? 1), drawn);
    sendLights(pointer, this.ambientLight, this.directionalLight);
    engine.c._myr_renderer_set_auto_clear(pointer, this.#autoClear);
    const host = this.#output.beginFrame(method, pointer, Boolean(camera?.reversedDepth), target);
    let status: number | undefined;
    try {
      const view = putCamera(method, engine.scratch, camera);
      status = engine.c._myr_renderer_render_into(
        pointer,
        this.#items.put(method, drawn.length),
        drawn.length,
        view,
        host,
      );
    } finally {
      engine.freeTemporaries();
      this.#output.endFrame?.(status === MYR_OK);
    }
    if (status === MYR_ERROR_SHADER) throw shaderError(method, status, engine.c._myr_renderer_shader_error(pointer));
    checkUnlessLost(method, status);
    this.#spare = this.#picking ? [] : this.#drawn;
    this.#spare.length = 0;
    this.#drawn = drawn;
    this.#picking = false;
    this.#camera = camera;
    this.#pastError = this.#lateError;
  }

  /**
   * Prepares the meshes' shaders without blocking, so that their first frame does not stall. It rejects over a faulty
   * snippet. `camera` matters only if it mirrors or has reversed depth, and `target` only for its formats.
   */
  async compile(meshes: Drawable | readonly Drawable[], camera?: CameraLike, target?: HostTextures): Promise<void> {
    const engine = rootEngine();
    const method = 'compile';
    const pointer = this[NATIVE](method);
    const listed: Drawable[] = [];
    this.#connection.catchUp();
    this.#checkTakesTarget(method, target);
    this.#items.list(method, meshes, 1, listed);
    const host = this.#output.putFormats?.(method, target) ?? 0;
    const viewer = camera === undefined ? this.#camera : camera;
    const view = viewer === undefined ? 0 : putCamera(method, engine.scratch, viewer);
    const items = this.#items.put(method, listed.length);
    const request = (ticket: number): void =>
      engine.c._myr_js_compile(pointer, items, listed.length, view, host, ticket);
    const fault = (status: number, message: number) => (status ? shaderError(method, status, message) : undefined);
    const answer = ask(method, request, () => {}, fault);
    engine.freeTemporaries();
    return answer;
  }

  /** Anything else there is passed over, such as the array that `forEach` adds. */
  #checkTakesTarget(method: string, target: HostTextures | undefined): void {
    if (!this.#output.putFormats && (target?.color || target?.depth))
      throw wrongType(method, 'target', target, 'it only to a renderer that was created with a device');
  }

  static #onLateError(renderer: Renderer, status: number, message: number): void {
    const error = shaderError('render', status, message);
    renderer.#lateError = error;
    // Not from inside the engine, where a listener must not call it.
    queueMicrotask(() => renderer.#report(error));
  }

  /** Returns a function that gives the error, if any, that the GPU has reported since the frame that is now the last. */
  #watchLastFrame(): () => Error | undefined {
    const past = this.#pastError;
    return () => (this.#lateError === past ? undefined : this.#lateError);
  }

  #report(error: Error): void {
    if (!this.dispatchEvent({ type: 'error', error })) console.error(error);
  }

  /** @internal */
  connectionChanged(type: 'lost' | 'restored'): void {
    this.#pastError = this.#lateError;
    try {
      // An application that draws only on demand would otherwise stay blank. A guest waits for its host to draw.
      const remaining = this.#drawn.filter((mesh) => !mesh.isDeleted());
      if (type === 'restored' && this.#camera && !this.#output.isGuest) this.render(remaining, this.#camera);
    } catch (error) {
      this.#report(error as Error);
    }
    this.dispatchEvent({ type });
  }

  /** The last frame as RGBA bytes with premultiplied alpha, top row first. A guest's has its own instances alone. */
  async readPixels(): Promise<Uint8Array> {
    const engine = rootEngine();
    const pointer = this[NATIVE]('readPixels');
    if (!this.#output.isGuest && this.#drawn.length === 0) this.#output.beginFrame('readPixels', pointer, false);
    const request = (ticket: number): void => engine.c._myr_js_read_pixels(pointer, ticket);
    const read = (pixels: number, bytes: number): Uint8Array =>
      new Uint8Array(engine.heap().buffer, pixels, bytes).slice();
    const lastFrameError = this.#watchLastFrame();
    const fault = (status: number) =>
      status === MYR_ERROR_DEGENERATE
        ? new Error('readPixels: a guest has no frame yet; call render().')
        : lastFrameError();
    return ask('readPixels', request, read, fault);
  }

  /** What the last frame showed at a point, in CSS pixels from the top left. Null too if it has been removed since. */
  async pick(x: number, y: number): Promise<{ object: Mesh; handle: number } | null> {
    const engine = rootEngine();
    const pointer = this[NATIVE]('pick');
    for (const [name, value] of Object.entries({ x, y })) {
      if (!Number.isFinite(number('pick', name, value))) throw outOfRange('pick', name, value, 'a finite number');
    }
    const ratio = this.#pixelRatio;
    const pixel = this.#output.pixelAt?.(x, y, ratio) ?? [x * (ratio ?? 1), y * (ratio ?? 1)];
    const [column, row] = pixel.map(Math.floor);
    if (column >>> 0 !== column || row >>> 0 !== row) return null;
    const drawn = this.#drawn;
    this.#picking = true;
    const request = (ticket: number): void => engine.c._myr_js_pick(pointer, column, row, ticket);
    const read = (item: number, handle: number) => (handle ? { object: drawn[item] as Mesh, handle } : null);
    return ask('pick', request, read, this.#watchLastFrame());
  }

  /** Frees all that the renderer holds. Meshes, geometries, materials and a host's GPU stay usable. It is final. */
  dispose(): void {
    this.#owned.free();
    this.#items.dispose();
    this.#drawn = [];
    this.#camera = undefined;
  }
}
