// Counts the bytes of buffers and 2D textures at the WebGL2 and WebGPU calls. It slows those calls.

const GL = WebGL2RenderingContext;
const GL_TEXEL_BYTES = { [GL.RGBA32F]: 16, [GL.RGBA32UI]: 16, [GL.RGBA16F]: 8, [GL.RG32F]: 8, [GL.RG32UI]: 8 };
const GPU_TEXEL_BYTES = { rgba32float: 16, rgba32uint: 16, rgba16float: 8, rg32float: 8, rg32uint: 8 };
/** Of every other format in use. */
const TEXEL_BYTES = 4;

const GL_CHANNELS = { [GL.RGBA]: 4, [GL.RGBA_INTEGER]: 4, [GL.RG]: 2, [GL.RG_INTEGER]: 2 };
const gpuTexelBytes = ({ format }) => GPU_TEXEL_BYTES[format] ?? TEXEL_BYTES;

const BINDINGS = Object.fromEntries(
  ['ARRAY', 'ELEMENT_ARRAY', 'UNIFORM', 'COPY_READ', 'COPY_WRITE', 'PIXEL_PACK', 'PIXEL_UNPACK'].map((name) => [
    GL[`${name}_BUFFER`],
    GL[`${name}_BUFFER_BINDING`],
  ]),
);

function observe(owner, name, observer) {
  const original = owner.prototype[name];
  owner.prototype[name] = function (...parameters) {
    const result = original.apply(this, parameters);
    observer(this, parameters, result);
    return result;
  };
}

/** Returns a function that gives the bytes held, of what is made from now on. */
export function watchGpuMemory() {
  const sizes = new Map();
  const noteTexture = (gl, [target, , format, width, height]) => {
    if (target !== GL.TEXTURE_2D) return;
    sizes.set(gl.getParameter(GL.TEXTURE_BINDING_2D), width * height * (GL_TEXEL_BYTES[format] ?? TEXEL_BYTES));
  };
  observe(GL, 'bufferData', (gl, [target]) =>
    sizes.set(gl.getParameter(BINDINGS[target]), gl.getBufferParameter(target, GL.BUFFER_SIZE)),
  );
  for (const name of ['texStorage2D', 'texImage2D']) observe(GL, name, noteTexture);
  for (const name of ['deleteBuffer', 'deleteTexture']) observe(GL, name, (_, [object]) => sizes.delete(object));
  if (navigator.gpu) {
    observe(GPUDevice, 'createBuffer', (_, __, buffer) => sizes.set(buffer, buffer.size));
    observe(GPUDevice, 'createTexture', (_, __, texture) =>
      sizes.set(texture, texture.width * texture.height * gpuTexelBytes(texture)),
    );
    for (const owner of [GPUBuffer, GPUTexture]) observe(owner, 'destroy', (object) => sizes.delete(object));
  }
  return () => [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

function bytesOf(data, offset = 0, length = undefined) {
  const size = data.BYTES_PER_ELEMENT ?? 1;
  return length ? length * size : data.byteLength - offset * size;
}

/** Returns a function that gives the bytes that an action sends to buffers, those of uniforms included, and textures. */
export function watchUploads() {
  let sent = 0;
  const count = (owner, name, bytes) =>
    observe(owner, name, (_, parameters) => {
      sent += bytes(...parameters);
    });
  const pixelBytes = (width, height, format, pixels) =>
    width * height * (GL_CHANNELS[format] ?? 1) * (pixels?.BYTES_PER_ELEMENT ?? 0);
  count(GL, 'bufferData', (_target, data, _usage, ...range) =>
    typeof data === 'number' ? 0 : bytesOf(data, ...range),
  );
  count(GL, 'bufferSubData', (_target, _offset, ...source) => bytesOf(...source));
  count(GL, 'texImage2D', (...p) => pixelBytes(p[3], p[4], p[6], p[8]));
  count(GL, 'texSubImage2D', (...p) => pixelBytes(p[4], p[5], p[6], p[8]));
  if (navigator.gpu) {
    count(GPUDevice, 'createBuffer', ({ mappedAtCreation, size }) => (mappedAtCreation ? size : 0));
    count(GPUQueue, 'writeBuffer', (_buffer, _offset, ...source) => bytesOf(...source));
    count(GPUQueue, 'writeTexture', ({ texture }, _data, _layout, size) => {
      const [width, height = 1] = Array.isArray(size) ? size : [size.width, size.height];
      return width * height * gpuTexelBytes(texture);
    });
  }
  return (action) => {
    sent = 0;
    action();
    return sent;
  };
}
