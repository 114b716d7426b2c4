import { closeTicket, openTicket } from '../../engine/host.js';
import { rootEngine } from '../../engine/root.js';
import { type Backend, type Canvas, startOnContext, unavailable } from '../backends.js';
import {
  disableDepthClamp,
  drawToFirstBuffer,
  extensionsOf,
  provokeFirstVertex,
  resetDepthRange,
  setClipSpace,
} from '../contextState.js';
import type { Output } from '../Output.js';
import { type ColorSpace, putHostTarget } from './hostTarget.js';
import { StateGuard } from './StateGuard.js';

/** Where a frame went. `canvasHeight` is absent if that was a framebuffer. */
interface Place {
  viewport: ArrayLike<number>;
  canvasHeight?: number;
}

const NOWHERE: Place = { viewport: [0, 0, 0, 0] };

/** A guest's side of a host's WebGL2 context. */
export class WebGLHost implements Output {
  readonly isGuest = true;
  readonly canvas: Canvas;
  readonly #gl: WebGL2RenderingContext;
  readonly #colorSpace: ColorSpace;
  /** By texture or renderbuffer, since asking for the format of one waits for the GPU. */
  readonly #isLinear = new WeakMap<object, boolean>();
  #hasClipControl = false;
  #next = NOWHERE;
  #last = NOWHERE;

  constructor(gl: WebGL2RenderingContext, colorSpace: ColorSpace) {
    this.canvas = gl.canvas;
    this.#gl = gl;
    this.#colorSpace = colorSpace;
  }

  open(): Backend {
    const gl = this.#gl;
    if (gl.isContextLost()) throw unavailable('WebGL2', 'the context is lost', 'wait until it is restored');
    const guard = new StateGuard(gl);
    const extensions = extensionsOf(gl);
    const maxDrawBuffers = gl.getParameter(gl.MAX_DRAW_BUFFERS);
    this.#hasClipControl = extensions.clipControl !== null;
    const ticket = openTicket((_, drawing, reversed) => {
      if (!drawing) return guard.restore();
      guard.note(resetDepthRange(gl));
      guard.note(drawToFirstBuffer(gl, maxDrawBuffers));
      guard.note(setClipSpace(gl, extensions, reversed !== 0));
      guard.note(disableDepthClamp(gl, extensions));
      guard.note(provokeFirstVertex(gl, extensions));
    });
    const { c, resultPointer } = rootEngine();
    return startOnContext(
      guard.standIn,
      (id) => c._myr_js_create_webgl2_guest(id, ticket, resultPointer),
      () => closeTicket(ticket),
    );
  }

  hasContext(): boolean {
    return !this.#gl.isContextLost();
  }

  beginFrame(_method: string, _renderer: number, reversed: boolean): number {
    const gl = this.#gl;
    const viewport = gl.getParameter(gl.VIEWPORT) ?? NOWHERE.viewport;
    const onCanvas = !gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    const [x, y, width, height] = viewport;
    const linear = this.#colorSpace === 'auto' ? this.#takesLinear(onCanvas) : this.#colorSpace === 'srgb-linear';
    this.#next = { viewport, canvasHeight: onCanvas ? gl.drawingBufferHeight : undefined };
    return putHostTarget({ x, y, width, height, linear, clips_at_zero: reversed && this.#hasClipControl });
  }

  endFrame(drawn: boolean): void {
    if (drawn) this.#last = this.#next;
  }

  #takesLinear(onCanvas: boolean): boolean {
    const gl = this.#gl;
    if (onCanvas) return (gl as { drawingBufferFormat?: number }).drawingBufferFormat === gl.SRGB8_ALPHA8;
    const ask = (name: number) => gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, name);
    const attached = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (!attached) return false;
    const linear =
      this.#isLinear.get(attached) ??
      (ask(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) === gl.FLOAT ||
        ask(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB);
    this.#isLinear.set(attached, linear);
    return linear;
  }

  pixelAt(x: number, y: number, pixelRatio?: number): number[] {
    const gl = this.#gl;
    const { clientWidth, clientHeight } = this.canvas as Partial<HTMLCanvasElement>;
    const column = x * (pixelRatio ?? (clientWidth ? gl.drawingBufferWidth / clientWidth : 1));
    const row = y * (pixelRatio ?? (clientHeight ? gl.drawingBufferHeight / clientHeight : 1));
    const { viewport, canvasHeight } = this.#last;
    if (canvasHeight === undefined) return [column, row];
    // A viewport is placed from the bottom.
    return [column - viewport[0], row - (canvasHeight - viewport[1] - viewport[3])];
  }
}
