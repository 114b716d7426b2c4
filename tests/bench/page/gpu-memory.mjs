// Adds up the buffers and 2D textures that exist, at the calls that make and free them.

const GL = WebGL2RenderingContext;
const GL_TEXEL_BYTES = { [GL.RGBA32F]: 16, [GL.RGBA32UI]: 16, [GL.RGBA16F]: 8, [GL.RG32F]: 8, [GL.RG32UI]: 8 };
const GPU_TEXEL_BYTES = { rgba32float: 16, rgba32uint: 16, rgba16float: 8, rg32float: 8, rg32uint: 8 };
/** Of every other format in use. */
const TEXEL_BYTES = 4;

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
      sizes.set(texture, texture.width * texture.height * (GPU_TEXEL_BYTES[texture.format] ?? TEXEL_BYTES)),
    );
    for (const owner of [GPUBuffer, GPUTexture]) observe(owner, 'destroy', (object) => sizes.delete(object));
  }
  return () => [...sizes.values()].reduce((sum, size) => sum + size, 0);
}
