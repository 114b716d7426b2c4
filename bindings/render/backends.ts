/** Gets a WebGPU device or a WebGL2 context from the browser, and an engine renderer on it. */
import { rootEngine } from '../engine/root.js';
import { disableDepthClamp, extensionsOf, hasActiveFeedback, setClipSpace } from './contextState.js';
import { patchWebGL2, patchWebGPU } from './glue.js';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type BackendName = 'webgpu' | 'webgl2';

export interface Backend {
  name: BackendName;
  /** The engine's renderer. */
  pointer: number;
  /** @internal Users' DOM types have WebGPU only from TypeScript 6. */
  device?: GPUDevice;
  /** Gives back what the browser lent, once the engine has let go of it. */
  release(): void;
}

const METHOD = 'createRenderer';

export function unavailable(api: string, reason: string, cure: string): Error {
  return new Error(`${METHOD}: ${api} is not available, because ${reason}; ${cure}.`);
}

/** @internal */
export async function requestDevice(power: WebGLPowerPreference): Promise<GPUDevice> {
  const cure = "use backend 'auto' or 'webgl2'";
  const gpu = globalThis.navigator?.gpu as GPU | undefined;
  if (!gpu) throw unavailable('WebGPU', 'this browser lacks it or the page is not served securely', cure);
  const refused = (error: unknown): never => {
    throw unavailable('WebGPU', `the browser refused a device (${error})`, cure);
  };
  const adapter = await gpu.requestAdapter(power === 'default' ? {} : { powerPreference: power }).catch(refused);
  if (!adapter) throw unavailable('WebGPU', 'the browser offers no adapter', cure);
  // A default device binds only 128 MiB, which is 2,097,152 matrices.
  const { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D } = adapter.limits;
  return adapter
    .requestDevice({
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D },
    })
    .catch(refused);
}

/** Browsers throw for a canvas that has been transferred, and not all of them say so. */
function contextOf(canvas: Canvas, api: 'WebGPU' | 'WebGL2', attributes?: WebGLContextAttributes): unknown {
  try {
    return (canvas as OffscreenCanvas).getContext(api.toLowerCase() as BackendName, attributes);
  } catch (error) {
    if ((error as Error).name !== 'InvalidStateError') throw error;
    throw unavailable(api, 'the canvas has been transferred', 'pass the OffscreenCanvas that took its place');
  }
}

/** @internal With a canvas's context, the device is ours to destroy. Without, the renderer is a guest. */
export function startOnDevice(device: GPUDevice, context?: GPUCanvasContext, antialias = false): Backend {
  const engine = rootEngine();
  patchWebGPU();
  const { mgrDevice, mgrQueue, mgrSurface } = engine.c.WebGPU;
  const queueId = mgrQueue.create(device.queue);
  const deviceId = mgrDevice.create(device, { queueId });
  const surfaceId = context ? mgrSurface.create(context) : 0;
  const status = engine.c._myr_renderer_create_webgpu(deviceId, surfaceId, antialias, engine.resultPointer);
  const pointer = engine.result();
  mgrQueue.release(queueId);
  mgrDevice.release(deviceId);
  if (context) mgrSurface.release(surfaceId);
  const release = (): void => context && device.destroy();
  if (status) release();
  engine.check(METHOD, status);
  return { name: 'webgpu', pointer, device, release };
}

/** `create` is given the context's id, leaves a renderer as the engine's result, and returns a status. */
export function startOnContext(
  context: WebGL2RenderingContext,
  create: (id: number) => number,
  onRelease?: () => void,
): Backend {
  const engine = rootEngine();
  patchWebGL2();
  const id = engine.c.GL.registerContext(context, { majorVersion: 2 });
  const status = create(id);
  const pointer = engine.result();
  const release = (): void => {
    engine.c.GL.makeContextCurrent(0);
    engine.c.GL.deleteContext(id);
    onRelease?.();
  };
  if (status) release();
  engine.check(METHOD, status);
  return { name: 'webgl2', pointer, release };
}

/** @internal The canvas is asked last, since it can never give WebGL2 once it has given WebGPU. */
export function openWebGPU(canvas: Canvas, antialias: boolean, device: GPUDevice): Backend {
  let context: GPUCanvasContext | null = null;
  try {
    context = contextOf(canvas, 'WebGPU') as GPUCanvasContext | null;
  } finally {
    if (!context) device.destroy();
  }
  if (!context) throw unavailable('WebGPU', 'the canvas already has another kind of context', 'pass a new canvas');
  return startOnDevice(device, context, antialias);
}

export function openWebGL2(canvas: Canvas, antialias: boolean, powerPreference: WebGLPowerPreference): Backend {
  const { c, resultPointer } = rootEngine();
  // The engine draws into its own framebuffer, so the canvas needs neither depth nor samples.
  const attributes: WebGLContextAttributes = { alpha: true, antialias: false, depth: false, powerPreference };
  const context = contextOf(canvas, 'WebGL2', attributes) as WebGL2RenderingContext | null;
  if (!context) {
    throw unavailable(
      'WebGL2',
      'this browser lacks it or the canvas already has another kind of context',
      'turn on hardware acceleration, or pass a new canvas',
    );
  }
  if (context.isContextLost())
    throw unavailable('WebGL2', 'the context of the canvas is lost', 'wait until it is restored, or pass a new canvas');
  if (context.getContextAttributes()?.antialias)
    throw unavailable('WebGL2', 'the canvas already has a context with antialiasing', 'pass a new canvas');
  // An earlier user of the context may have left these. The engine resets the rest.
  const extensions = extensionsOf(context);
  if (hasActiveFeedback(context)) context.endTransformFeedback();
  setClipSpace(context, extensions, false);
  disableDepthClamp(context, extensions);
  extensions.provoking?.provokingVertexWEBGL(extensions.provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  return startOnContext(context, (id) => c._myr_renderer_create_webgl2(id, antialias, resultPointer));
}
