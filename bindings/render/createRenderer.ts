import { boolean, choice, options } from '../arguments.js';
import { wrongType } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import type { BackendName, Canvas } from './backends.js';
import { CanvasOutput } from './CanvasOutput.js';
import type { ColorSpace } from './guest/hostTarget.js';
import { WebGLHost } from './guest/WebGLHost.js';
import { WebGPUHost } from './guest/WebGPUHost.js';
import type { Output } from './Output.js';
import { Renderer } from './Renderer.js';

export interface RendererOptions {
  canvas: Canvas;
  /** `'auto'`, the default, takes WebGPU where it works and WebGL2 otherwise. */
  backend?: BackendName | 'auto';
  /** Default true. */
  antialias?: boolean;
  /** Which GPU to ask for where there are two. By default the browser chooses. */
  powerPreference?: 'default' | 'high-performance' | 'low-power';
}

/** For a guest, which draws with other code's context or device. Give one of the two. */
export interface GuestOptions {
  context?: WebGL2RenderingContext;
  /** A `GPUDevice`. Not all versions of TypeScript have that type. */
  device?: { readonly queue: object; readonly lost: Promise<unknown> };
  /** `'auto'`, the default, writes linear colour to targets of an sRGB or a float format, and sRGB to all others. */
  outputColorSpace?: ColorSpace;
}

type AnyOptions = Partial<RendererOptions> & GuestOptions;

const METHOD = 'createRenderer';
const KEYS = ['canvas', 'backend', 'antialias', 'powerPreference', 'context', 'device', 'outputColorSpace'];

function hostOf({ canvas, context, device, backend = 'auto', outputColorSpace = 'auto' }: AnyOptions): Output {
  choice(METHOD, 'outputColorSpace', outputColorSpace, { auto: 0, srgb: 0, 'srgb-linear': 0 });
  const [source, api] = context === undefined ? ['device', 'webgpu'] : ['context', 'webgl2'];
  if (context !== undefined && typeof context?.fenceSync !== 'function')
    throw wrongType(METHOD, 'context', context, "a WebGL2RenderingContext, from getContext('webgl2')");
  if (device !== undefined && typeof (device as GPUDevice | null)?.createRenderPipeline !== 'function')
    throw wrongType(METHOD, 'device', device, 'a GPUDevice');
  if ((context && device) || (canvas !== undefined && canvas !== context?.canvas))
    throw new TypeError(`${METHOD}: it has several things to draw with; pass one of canvas, context and device.`);
  if (backend !== 'auto' && backend !== api) throw wrongType(METHOD, 'backend', backend, `'${api}' with a ${source}`);
  return context ? new WebGLHost(context, outputColorSpace) : new WebGPUHost(device as GPUDevice, outputColorSpace);
}

export async function createRenderer(chosen: RendererOptions | GuestOptions): Promise<Renderer> {
  const all: AnyOptions = options(METHOD, 'options', chosen, KEYS);
  const { canvas, backend = 'auto', antialias = true, powerPreference = 'default' } = all;
  const isGuest = all.context !== undefined || all.device !== undefined;
  if (!isGuest && typeof canvas?.getContext !== 'function')
    throw wrongType(METHOD, 'canvas', canvas, 'a canvas or an OffscreenCanvas, or else a context or a device');
  choice(METHOD, 'backend', backend, { auto: 0, webgpu: 0, webgl2: 0 });
  boolean(METHOD, 'antialias', antialias);
  choice(METHOD, 'powerPreference', powerPreference, { default: 0, 'high-performance': 0, 'low-power': 0 });
  if (isGuest) {
    const host = hostOf(all);
    return new Renderer(host, host.open());
  }
  if (all.outputColorSpace !== undefined)
    throw wrongType(METHOD, 'outputColorSpace', all.outputColorSpace, 'it only with a context or a device');
  // Before the browser is asked for a device that a failed start would leave open.
  rootEngine();
  const output = new CanvasOutput(canvas as Canvas, antialias, powerPreference);
  return new Renderer(output, await output.openFirst(backend));
}
