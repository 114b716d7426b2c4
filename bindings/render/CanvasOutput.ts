import { rootEngine } from '../engine/root.js';
import { checkUnlessLost } from './answers.js';
import { type Backend, type BackendName, type Canvas, openWebGL2, openWebGPU, requestDevice } from './backends.js';
import type { Output } from './Output.js';

/** A canvas that the renderer has to itself. */
export class CanvasOutput implements Output {
  readonly isGuest = false;
  readonly canvas: Canvas;
  readonly #antialias: boolean;
  readonly #power: WebGLPowerPreference;

  constructor(canvas: Canvas, antialias: boolean, power: WebGLPowerPreference) {
    this.canvas = canvas;
    this.#antialias = antialias;
    this.#power = power;
  }

  async openFirst(choice: BackendName | 'auto'): Promise<Backend> {
    if (choice === 'webgl2') return this.open();
    const opening = this.requestDevice().then((device) => this.open(device));
    return choice === 'auto' ? opening.catch(() => this.open()) : opening;
  }

  /** @internal */
  open(device?: GPUDevice): Backend {
    const { canvas } = this;
    return device ? openWebGPU(canvas, this.#antialias, device) : openWebGL2(canvas, this.#antialias, this.#power);
  }

  /** @internal */
  requestDevice(): Promise<GPUDevice> {
    return requestDevice(this.#power);
  }

  resize(renderer: number, [width, height]: number[], style?: number[]): void {
    const { canvas } = this;
    checkUnlessLost('setSize', rootEngine().c._myr_renderer_resize(renderer, width, height));
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    if (style && 'style' in canvas) Object.assign(canvas.style, { width: `${style[0]}px`, height: `${style[1]}px` });
  }

  /** The caller may have resized the canvas directly. */
  beginFrame(method: string, renderer: number): number {
    const { canvas } = this;
    // WebGPU would void the whole frame over a canvas without pixels.
    canvas.width ||= 1;
    canvas.height ||= 1;
    checkUnlessLost(method, rootEngine().c._myr_renderer_resize(renderer, canvas.width, canvas.height));
    return 0;
  }
}
