// Makes a GPU take its time as a real one does. Import it before the call log, which then lists the answers given here.

const GL = WebGL2RenderingContext;
const COMPLETION_STATUS_KHR = 0x91b1;

export const slow = {
  /** While true, no fence is signalled, no link completes and no asynchronous pipeline is handed over. */
  busy: false,
  /** Whether later renderers find KHR_parallel_shader_compile, whatever the browser itself offers. */
  linksInParallel: false,
  /** How often the renderer has been told to wait. */
  refusals: 0,
  /** Resolves once it has been told so `count` more times. */
  async refuse(count) {
    const [end, deadline] = [slow.refusals + count, performance.now() + 20_000];
    while (slow.refusals < end) {
      if (performance.now() > deadline) throw new Error('The renderer does not ask whether the GPU is done.');
      await pause();
    }
  },
};

const pause = () => new Promise((resolve) => setTimeout(resolve, 2));
const refuses = () => slow.busy && ++slow.refusals > 0;

const { clientWaitSync, getExtension, getSyncParameter, isContextLost } = GL.prototype;
const enabled = new WeakSet();

GL.prototype.clientWaitSync = function (...parameters) {
  return !isContextLost.call(this) && refuses() ? GL.TIMEOUT_EXPIRED : clientWaitSync.apply(this, parameters);
};
GL.prototype.getSyncParameter = function (sync, name) {
  const waits = name === GL.SYNC_STATUS && !isContextLost.call(this) && refuses();
  return waits ? GL.UNSIGNALED : getSyncParameter.call(this, sync, name);
};
GL.prototype.getExtension = function (name) {
  if (name !== 'KHR_parallel_shader_compile') return getExtension.call(this, name);
  if (!slow.linksInParallel || isContextLost.call(this)) return null;
  enabled.add(this);
  return { COMPLETION_STATUS_KHR };
};
for (const method of ['getProgramParameter', 'getShaderParameter']) {
  const original = GL.prototype[method];
  GL.prototype[method] = function (object, name) {
    if (name !== COMPLETION_STATUS_KHR || !enabled.has(this)) return original.call(this, object, name);
    // The extension answers true for a lost context.
    if (isContextLost.call(this)) return true;
    // So that asking about a deleted object is an error, as it would be.
    original.call(this, object, GL.DELETE_STATUS);
    return !refuses();
  };
}

if (navigator.gpu) {
  const { createRenderPipelineAsync } = GPUDevice.prototype;
  GPUDevice.prototype.createRenderPipelineAsync = function (descriptor) {
    return createRenderPipelineAsync.call(this, descriptor).finally(async () => {
      while (refuses()) await pause();
    });
  };
}

/** `{ promise, settled }`, where `settled` tells at any time whether the promise has. */
export function watched(promise) {
  const state = { promise, settled: false };
  const settle = () => Object.assign(state, { settled: true });
  promise.then(settle, settle);
  return state;
}
