// Makes a GPU fail as a real one does: it goes away, runs out of memory, or is small.

const GL = WebGL2RenderingContext;

/** Puts `replacement(callOriginal, parameters, self)` in the place of a method. */
function replace(owner, name, replacement) {
  const original = owner.prototype[name];
  owner.prototype[name] = function (...parameters) {
    return replacement((...others) => original.apply(this, others.length ? others : parameters), parameters, this);
  };
}

/** A program that waits for an event is held only by its emitter, and both could be collected. */
const awaited = [];

export function next(emitter, type) {
  awaited.push(emitter);
  return new Promise((resolve) => {
    emitter.addEventListener(type, function once(event) {
      emitter.removeEventListener(type, once);
      awaited.splice(awaited.indexOf(emitter), 1);
      resolve(event);
    });
  });
}

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

let adapters = Promise.resolve();
if (navigator.gpu) replace(GPU, 'requestAdapter', (call) => adapters.then(() => call()));

/** Takes the GPU from a renderer, which hears of it later. It stays away until `restore` is called. */
export function loseGpu({ canvas, renderer }) {
  let giveBack;
  if (renderer.info.backend === 'webgl2') {
    const extension = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    extension.loseContext();
    giveBack = () => extension.restoreContext();
  } else {
    adapters = new Promise((resolve) => {
      giveBack = resolve;
    });
    canvas.getContext('webgpu').getConfiguration().device.destroy();
  }
  const lost = next(renderer, 'lost').then(nextTask);
  const restore = async () => {
    await lost;
    const restored = next(renderer, 'restored');
    giveBack();
    await restored;
  };
  return { lost, restore, giveBack };
}

/** From now on `observe(name, context)` runs before each WebGL2 call. */
export function beforeEachGlCall(observe) {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(GL.prototype))) {
    if (typeof value !== 'function' || name === 'constructor') continue;
    replace(GL, name, (call, _, gl) => {
      observe(name, gl);
      return call();
    });
  }
}

const GL_BYTES = {
  bufferData: ([, bytes]) => bytes,
  texStorage2D: ([, , format, width, height]) => width * height * (format === GL.RGBA32UI ? 16 : 4),
  renderbufferStorageMultisample: ([, , , width, height]) => width * height * 4,
};
const WEBGPU_BYTES = {
  createBuffer: ({ size }) => size,
  createTexture: ({ size }) => size.width * size.height * 4,
};

/** From now on the GPU has no memory for an object if `memory.refuses(bytes)`. */
export function scarceMemory() {
  const memory = { refuses: () => false };

  const flagged = new WeakSet();
  for (const [name, bytesOf] of Object.entries(GL_BYTES))
    replace(GL, name, (call, parameters, gl) => (memory.refuses(bytesOf(parameters)) ? flagged.add(gl) : call()));
  replace(GL, 'getError', (call, _, gl) => (flagged.delete(gl) ? GL.OUT_OF_MEMORY : call()));
  if (!navigator.gpu) return memory;

  // A refused object is really invalid, so that WebGPU voids all work that uses it.
  const scopes = [];
  replace(GPUDevice, 'pushErrorScope', (call, [filter]) => scopes.push({ filter }) && call());
  replace(GPUDevice, 'popErrorScope', (call) => {
    const { error } = scopes.pop();
    return call().then((real) => error ?? real);
  });
  for (const [name, bytesOf] of Object.entries(WEBGPU_BYTES)) {
    replace(GPUDevice, name, (call, [descriptor], device) => {
      if (!memory.refuses(bytesOf(descriptor))) return call();
      scopes.findLast(({ filter }) => filter === 'out-of-memory').error = new GPUOutOfMemoryError('refused');
      device.pushErrorScope('validation');
      const invalid = call({ ...descriptor, usage: 0 });
      device.popErrorScope();
      return invalid;
    });
  }
  return memory;
}

/** Makes no texture with a longer side, and complains of each that is asked for. */
export function limitTextures(side) {
  const fits = (...sides) => Math.max(...sides) <= side || console.error(`${sides.join(' by ')} exceeds ${side}`);
  replace(GL, 'texStorage2D', (call, [, , , width, height]) => fits(width, height) && call());
  if (!navigator.gpu) return;
  replace(GPUDevice, 'createTexture', (call, [{ size, ...rest }]) =>
    fits(size.width ?? size[0], size.height ?? size[1]) ? call() : call({ ...rest, size: [0, 0] }),
  );
}

/** With these, 60,787 instances fill the small GPU's largest texture, or a binding of 16 MiB. */
export const MANY_ATTRIBUTES = Object.fromEntries(Array.from({ length: 16 }, (_, i) => [`extra${i}`, { itemSize: 4 }]));

/** Gives later renderers the smallest textures that WebGL2 allows, and WebGPU bindings of `bindingBytes`. */
export function smallGpu(bindingBytes) {
  const small = new WeakSet();
  const enforce = (owner, size, limit) => small.has(owner) && size > limit && console.error(`${size} exceeds ${limit}`);
  replace(GL, 'getParameter', (call, [name], gl) =>
    [GL.MAX_TEXTURE_SIZE, GL.MAX_RENDERBUFFER_SIZE].includes(name) && small.add(gl) ? 2048 : call(),
  );
  replace(GL, 'texStorage2D', (call, [, , , width, height], gl) => {
    enforce(gl, Math.max(width, height), 2048);
    return call();
  });
  if (!navigator.gpu) return;
  const limits = {
    maxStorageBufferBindingSize: bindingBytes,
    maxBufferSize: bindingBytes * 4,
    maxTextureDimension2D: 2048,
  };
  for (const [name, value] of Object.entries(limits))
    Object.defineProperty(GPUSupportedLimits.prototype, name, { value });
  replace(GPUAdapter, 'requestDevice', (call) => call().then((device) => small.add(device) && device));
  replace(GPUDevice, 'createBindGroup', (call, [{ entries }], device) => {
    for (const { resource } of entries) enforce(device, resource.size, bindingBytes);
    return call();
  });
}
