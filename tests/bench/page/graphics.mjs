// Stands between every side and the graphics APIs alike: counts what draw calls draw, and stubs the calls.

const contexts = [];
const devices = [];
const pixel = new Uint8Array(4);
/** Of the frame that is being counted, if any. */
let counts;
let real;

const noCounts = () => ({ calls: 0, instances: 0, triangles: 0 });

function countDraw(into, vertices, instances = 1) {
  into.instances += instances;
  into.triangles += (vertices / 3) * instances;
}

function countMultiDraw(into, vertices, first, draws, instances, firstInstances) {
  for (let i = 0; i < draws; i++) countDraw(into, vertices[first + i], instances?.[firstInstances + i]);
}

/** For each call, how to count its parameters. */
const GL_DRAWS = {
  drawArrays: (into, p) => countDraw(into, p[2]),
  drawElements: (into, p) => countDraw(into, p[1]),
  drawArraysInstanced: (into, p) => countDraw(into, p[2], p[3]),
  drawElementsInstanced: (into, p) => countDraw(into, p[1], p[4]),
};
const MULTI_DRAWS = {
  multiDrawArraysWEBGL: (into, p) => countMultiDraw(into, p[3], p[4], p[5]),
  multiDrawElementsWEBGL: (into, p) => countMultiDraw(into, p[1], p[2], p[6]),
  multiDrawArraysInstancedWEBGL: (into, p) => countMultiDraw(into, p[3], p[4], p[7], p[5], p[6]),
  multiDrawElementsInstancedWEBGL: (into, p) => countMultiDraw(into, p[1], p[2], p[8], p[6], p[7]),
};
/** What an indirect draw draws is known only to the GPU. */
const GPU_DRAWS = {
  draw: (into, p) => countDraw(into, p[0], p[1]),
  drawIndexed: (into, p) => countDraw(into, p[0], p[1]),
  drawIndirect() {},
  drawIndexedIndirect() {},
};

/** Spelled-out parameters keep the wrapper itself from making garbage. */
function intercept(owner, draws, countsOf = () => counts) {
  for (const [name, count] of Object.entries(draws)) {
    const original = owner[name];
    owner[name] = function (a, b, c, d, e, f, g, h, i) {
      const into = countsOf(this);
      if (into) {
        into.calls++;
        count(into, [a, b, c, d, e, f, g, h, i]);
      }
      if (real) original.call(this, a, b, c, d, e, f, g, h, i);
    };
  }
}

function afterCall(owner, name, observe) {
  const original = owner[name];
  owner[name] = function (...parameters) {
    const result = original.apply(this, parameters);
    if (result) observe(result, parameters[0], this);
    return result;
  };
}

/** A bundle's draws are stubbed as it is recorded, and counted each time that it is replayed. */
function watchBundles() {
  const recorded = new WeakMap();
  afterCall(GPUDevice.prototype, 'createRenderBundleEncoder', (encoder) => recorded.set(encoder, noCounts()));
  intercept(GPURenderBundleEncoder.prototype, GPU_DRAWS, (encoder) => recorded.get(encoder));
  afterCall(GPURenderBundleEncoder.prototype, 'finish', (bundle, _, encoder) =>
    recorded.set(bundle, recorded.get(encoder)),
  );
  const { executeBundles } = GPURenderPassEncoder.prototype;
  GPURenderPassEncoder.prototype.executeBundles = function (bundles) {
    for (const bundle of bundles) for (const name in counts) counts[name] += recorded.get(bundle)[name];
    if (real) executeBundles.call(this, bundles);
  };
}

export function watchGraphics(realDraws) {
  real = realDraws;
  intercept(WebGL2RenderingContext.prototype, GL_DRAWS);
  afterCall(HTMLCanvasElement.prototype, 'getContext', (context, kind) => {
    if (kind !== 'webgl2' || contexts.includes(context)) return;
    contexts.push(context);
    const multiDraw = context.getExtension('WEBGL_multi_draw');
    if (multiDraw) intercept(multiDraw, MULTI_DRAWS);
  });
  if (!navigator.gpu) return;
  intercept(GPURenderPassEncoder.prototype, GPU_DRAWS);
  watchBundles();
  afterCall(GPUAdapter.prototype, 'requestDevice', (request) => request.then((device) => devices.push(device)));
}

export const drawsAreReal = () => real;

/** A stubbed frame needs no pixels, and software rendering would take the processor from what is being timed. */
export function createCanvas() {
  const side = real ? 720 : 16;
  return document.body.appendChild(Object.assign(document.createElement('canvas'), { width: side, height: side }));
}

/** The `calls`, `instances` and `triangles` of the draws that `action` makes. A multi-draw is one call. */
export function drawnBy(action) {
  const drawn = noCounts();
  counts = drawn;
  action();
  counts = undefined;
  return drawn;
}

export const instancesDrawnBy = (action) => drawnBy(action).instances;

/** How many values of a WebGL2 context's state `action` asks for. The calls are wrapped only meanwhile. */
export function stateReadsOf(action) {
  const { prototype } = WebGL2RenderingContext;
  const names = Object.keys(prototype).filter((name) => /^(get.*Parameter|isEnabled)$/.test(name));
  const originals = Object.fromEntries(names.map((name) => [name, prototype[name]]));
  let reads = 0;
  for (const name of names) {
    prototype[name] = function (...parameters) {
      reads++;
      return originals[name].apply(this, parameters);
    };
  }
  action();
  Object.assign(prototype, originals);
  return reads;
}

/** Resolves once the GPU has done all that it was given. */
export async function gpuIdle() {
  for (const gl of contexts) {
    const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
  }
  await Promise.all(devices.map((device) => device.queue.onSubmittedWorkDone()));
}
