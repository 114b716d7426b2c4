// Counts at the WebGL2 and WebGPU calls themselves, so that tests need not trust `renderer.info`.

const live = new Set();
const devices = [];
const contexts = [];
let counts;
let drawsAreSkipped = false;

function reset() {
  counts = { uploaded: 0, uploads: 0, uniforms: 0, copied: 0, draws: 0, instances: 0, compiles: 0 };
}

function spy(owner, name, observe) {
  const original = owner.prototype[name];
  owner.prototype[name] = function (...parameters) {
    const result = drawsAreSkipped && name.startsWith('draw') ? undefined : original.apply(this, parameters);
    observe(parameters, result, this);
    return result;
  };
}

function upload(bytes, isUniforms) {
  counts[isUniforms ? 'uniforms' : 'uploaded'] += bytes;
  counts.uploads += !isUniforms;
}

function bytesOf(data, offset = 0, length = undefined) {
  const size = data.BYTES_PER_ELEMENT ?? 1;
  return length ? length * size : data.byteLength - offset * size;
}

function draw(instances) {
  counts.draws++;
  counts.instances += instances;
}

const GL = WebGL2RenderingContext;
const texelBytes = (format, type) =>
  ([GL.RGBA, GL.RGBA_INTEGER].includes(format) ? 4 : 1) * (type === GL.UNSIGNED_BYTE ? 1 : 4);
for (const kind of ['Buffer', 'Texture', 'Framebuffer', 'Renderbuffer', 'Program', 'VertexArray']) {
  spy(GL, `create${kind}`, (_, object) => live.add(object));
  spy(GL, `delete${kind}`, ([object]) => live.delete(object));
}
spy(GL, 'bufferData', ([target, data, , offset, length]) => {
  if (typeof data !== 'number') upload(bytesOf(data, offset, length), target === GL.UNIFORM_BUFFER);
});
spy(GL, 'bufferSubData', ([target, , data, offset, length]) =>
  upload(bytesOf(data, offset, length), target === GL.UNIFORM_BUFFER),
);
spy(GL, 'texSubImage2D', ([, , , , width, height, format, type]) => {
  if (type) upload(width * height * texelBytes(format, type));
});
spy(GL, 'copyTexSubImage2D', ([, , , , , , width, height], _, gl) => {
  counts.copied +=
    width *
    height *
    (gl.getFramebufferAttachmentParameter(
      GL.READ_FRAMEBUFFER,
      GL.COLOR_ATTACHMENT0,
      GL.FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE,
    )
      ? 16
      : 4);
});
spy(GL, 'copyBufferSubData', (parameters) => {
  counts.copied += parameters[4];
});
spy(GL, 'drawElementsInstanced', (parameters) => draw(parameters[4]));
spy(GL, 'drawArraysInstanced', (parameters) => draw(parameters[3]));
spy(GL, 'linkProgram', () => counts.compiles++);
for (const owner of [HTMLCanvasElement, OffscreenCanvas])
  spy(owner, 'getContext', (_, context) => context instanceof GL && contexts.push(new WeakRef(context)));

const { getError, getExtension } = GL.prototype;

/** The extension's class is not global, so each object is spied on as it is handed out. */
function spyOnMultiDraw(offered) {
  GL.prototype.getExtension = function (name) {
    if (name !== 'WEBGL_multi_draw') return getExtension.call(this, name);
    const extension = offered ? getExtension.call(this, name) : null;
    if (extension && !Object.hasOwn(extension, 'multiDrawElementsInstancedWEBGL')) {
      const original = extension.multiDrawElementsInstancedWEBGL;
      extension.multiDrawElementsInstancedWEBGL = (...parameters) => {
        const [instances, first, count] = parameters.slice(-3);
        if (!drawsAreSkipped) original.apply(extension, parameters);
        draw(instances.slice(first, first + count).reduce((sum, each) => sum + each, 0));
      };
    }
    return extension;
  };
}

/** Only Chromium shows its driver the console messages of WebGL. */
function reportGlErrors() {
  for (const gl of contexts.map((context) => context.deref())) {
    const error = gl && getError.call(gl);
    if (error && error !== GL.CONTEXT_LOST_WEBGL) console.error(`WebGL: error 0x${error.toString(16)}`);
  }
}

function spyOnWebGPU() {
  for (const name of ['createBuffer', 'createTexture']) spy(GPUDevice, name, (_, object) => live.add(object));
  for (const owner of [GPUBuffer, GPUTexture]) spy(owner, 'destroy', (_, __, object) => live.delete(object));
  spy(GPUQueue, 'writeBuffer', ([buffer, , data, offset, length]) =>
    upload(bytesOf(data, offset, length), buffer.usage & GPUBufferUsage.UNIFORM),
  );
  spy(GPUQueue, 'writeTexture', ([, data]) => upload(data.byteLength));
  spy(GPUCommandEncoder, 'copyBufferToBuffer', (parameters) => {
    counts.copied += parameters.at(-1);
  });
  for (const name of ['draw', 'drawIndexed']) spy(GPURenderPassEncoder, name, ([, instances = 1]) => draw(instances));
  spy(GPUDevice, 'createShaderModule', () => counts.compiles++);
  spy(GPUAdapter, 'requestDevice', (_, request) =>
    request.then(
      (device) => {
        devices.push(device);
        device.addEventListener('uncapturederror', ({ error }) => console.error(`WebGPU: ${error.message}`));
      },
      () => {},
    ),
  );
}

if (navigator.gpu) spyOnWebGPU();

reset();

export const gpu = {
  devices,
  /** What `action` makes the graphics API do. `uploaded` leaves out `uniforms`; both are in bytes. */
  during(action) {
    reset();
    action();
    return { ...counts };
  },
  /** Draws are only counted, until it is called with false. In software, a draw of 100,000 instances takes seconds. */
  skipDraws(skipped = true) {
    drawsAreSkipped = skipped;
  },
  /** A multi-draw of a later renderer counts as one draw. With false, it finds no WEBGL_multi_draw, as in Firefox. */
  spyOnMultiDraw,
  /** Buffers, textures and the like that were created and not yet destroyed. */
  get liveObjects() {
    return live.size;
  },
  /** Waits until the errors of all work so far have been reported. */
  async settle() {
    await Promise.allSettled(devices.map((device) => device.queue.onSubmittedWorkDone()));
    reportGlErrors();
  },
};
