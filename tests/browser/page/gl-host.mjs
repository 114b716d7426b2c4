// A program that draws with plain WebGL2, and lends its context to a guest.
import { createRenderer } from 'myriad-mesh';
import { BUFFER_TARGETS, CAPABILITIES, TEXTURE_KINDS } from './gl-state.mjs';
import { next, nextTask } from './gpu-faults.mjs';
import { encodeSrgb, HALF_DEPTH, HALF_SPAN } from './guest-scenes.mjs';
import { Picture } from './pictures.mjs';

const SQUARE = {
  VERTEX_SHADER: `#version 300 es
    uniform vec4 place;
    void main() {
      vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
      gl_Position = vec4(place.xy + corner * place.w, place.z, 1);
    }`,
  FRAGMENT_SHADER: `#version 300 es
    precision highp float;
    uniform vec4 color;
    layout(location = 0) out vec4 results[2];
    void main() { results[0] = results[1] = color; }`,
};
const PIXEL_STORE = {
  PACK_ALIGNMENT: 4,
  PACK_ROW_LENGTH: 0,
  PACK_SKIP_PIXELS: 0,
  PACK_SKIP_ROWS: 0,
  UNPACK_ALIGNMENT: 4,
  UNPACK_COLORSPACE_CONVERSION_WEBGL: WebGL2RenderingContext.BROWSER_DEFAULT_WEBGL,
  UNPACK_FLIP_Y_WEBGL: false,
  UNPACK_IMAGE_HEIGHT: 0,
  UNPACK_PREMULTIPLY_ALPHA_WEBGL: false,
  UNPACK_ROW_LENGTH: 0,
  UNPACK_SKIP_IMAGES: 0,
  UNPACK_SKIP_PIXELS: 0,
  UNPACK_SKIP_ROWS: 0,
};

export function linkSquareProgram(gl, captured = []) {
  const program = gl.createProgram();
  for (const [type, source] of Object.entries(SQUARE)) {
    const shader = gl.createShader(gl[type]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, captured, gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  return program;
}

function resetBindings(gl) {
  if (gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE)) gl.endTransformFeedback();
  if (gl.getQuery(gl.ANY_SAMPLES_PASSED, gl.CURRENT_QUERY)) gl.endQuery(gl.ANY_SAMPLES_PASSED);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null);
  gl.useProgram(null);
  gl.bindVertexArray(null);
  gl.bindRenderbuffer(gl.RENDERBUFFER, null);
  for (let i = gl.getParameter(gl.MAX_UNIFORM_BUFFER_BINDINGS); i--; ) gl.bindBufferBase(gl.UNIFORM_BUFFER, i, null);
  for (const target of BUFFER_TARGETS) gl.bindBuffer(gl[target], null);
  for (let i = gl.getParameter(gl.MAX_VERTEX_ATTRIBS); i--; ) {
    gl.disableVertexAttribArray(i);
    gl.vertexAttribDivisor(i, 0);
    gl.vertexAttrib4f(i, 0, 0, 0, 1);
  }
  for (let unit = gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit--; ) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindSampler(unit, null);
    for (const kind of TEXTURE_KINDS) gl.bindTexture(gl[`TEXTURE_${kind}`], null);
  }
}

function resetSettings(gl) {
  for (const name of CAPABILITIES) gl.disable(gl[name]);
  for (const [name, value] of Object.entries(PIXEL_STORE)) gl.pixelStorei(gl[name], value);
  gl.colorMask(true, true, true, true);
  gl.depthMask(true);
  gl.stencilMask(0xff);
  gl.depthFunc(gl.LESS);
  gl.depthRange(0, 1);
  gl.frontFace(gl.CCW);
  gl.cullFace(gl.BACK);
  gl.blendEquation(gl.FUNC_ADD);
  gl.blendFunc(gl.ONE, gl.ZERO);
  gl.clearColor(0, 0, 0, 0);
  gl.clearDepth(1);
  const [control, clamp, clip, provoking] = [
    'EXT_clip_control',
    'EXT_depth_clamp',
    'WEBGL_clip_cull_distance',
    'WEBGL_provoking_vertex',
  ].map((name) => gl.getExtension(name));
  control?.clipControlEXT(control.LOWER_LEFT_EXT, control.NEGATIVE_ONE_TO_ONE_EXT);
  if (clamp) gl.disable(clamp.DEPTH_CLAMP_EXT);
  if (clip) gl.disable(clip.CLIP_DISTANCE0_WEBGL);
  provoking?.provokingVertexWEBGL(provoking.LAST_VERTEX_CONVENTION_WEBGL);
}

export class GlHost {
  #program;

  constructor({ width = 64, height = width, ...attributes } = {}) {
    this.canvas = Object.assign(document.body.appendChild(document.createElement('canvas')), { width, height });
    this.gl = this.canvas.getContext('webgl2', {
      antialias: false,
      stencil: true,
      preserveDrawingBuffer: true,
      ...attributes,
    });
    /** The canvas, as a target like those of `createTarget`. */
    this.screen = { framebuffer: null, width, height, format: 'RGBA8' };
  }

  createGuest(options) {
    return createRenderer({ context: this.gl, ...options });
  }

  /** A framebuffer with depth, stencil and `outputs` colour attachments: textures, unless they are multisampled. */
  createTarget({
    width = this.canvas.width,
    height = this.canvas.height,
    format = 'RGBA8',
    samples = 0,
    outputs = 1,
  } = {}) {
    const { gl } = this;
    if (format.endsWith('F')) gl.getExtension('EXT_color_buffer_float');
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    const attachRenderbuffer = (point, storage) => {
      const renderbuffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, storage, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, renderbuffer);
      return renderbuffer;
    };
    const attachTexture = (point, storage) => {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, storage, width, height);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
      return texture;
    };
    const points = Array.from({ length: outputs }, (_, i) => gl.COLOR_ATTACHMENT0 + i);
    const attachments = points.map((point) => (samples ? attachRenderbuffer : attachTexture)(point, gl[format]));
    attachRenderbuffer(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8);
    gl.drawBuffers(points);
    return { framebuffer, attachments, width, height, format, samples };
  }

  /** Binds all of a target, with plain state. */
  reset(target = this.screen) {
    resetBindings(this.gl);
    resetSettings(this.gl);
    this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, target.framebuffer);
    this.gl.viewport(0, 0, target.width, target.height);
  }

  /** The same, and clears it. */
  begin(target = this.screen, { color = [0, 0, 0, 1], depth = 1 } = {}) {
    const { gl } = this;
    this.reset(target);
    gl.clearColor(...color);
    gl.clearDepth(depth);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  }

  /** Draws a square where `frontCamera` would see it, with the depth function and range that are set. */
  drawSquare([x, y, z], color, side = 1) {
    const { gl } = this;
    this.#program ??= linkSquareProgram(gl);
    gl.useProgram(this.#program);
    const uniform = (name, values) => gl.uniform4fv(gl.getUniformLocation(this.#program, name), values);
    uniform('place', [x / HALF_SPAN, y / HALF_SPAN, -z / HALF_DEPTH, side / HALF_SPAN]);
    uniform('color', [...color.map((channel) => channel / 255), 1]);
    gl.enable(gl.DEPTH_TEST);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /** What a target holds, with floats taken as linear and encoded as sRGB. It resets the state. */
  picture(target = this.screen, { output = 0, area = [0, 0, target.width, target.height] } = {}) {
    const { gl } = this;
    this.reset(target);
    if (target.samples) {
      const resolved = this.createTarget({ ...target, samples: 0 });
      const whole = [0, 0, target.width, target.height];
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, target.framebuffer);
      gl.blitFramebuffer(...whole, ...whole, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      return this.picture(resolved, { area });
    }
    if (target.framebuffer) gl.readBuffer(gl.COLOR_ATTACHMENT0 + output);
    const [, , width, height] = area;
    const isFloat = target.format.endsWith('F');
    const values = new (isFloat ? Float32Array : Uint8Array)(width * height * 4);
    gl.readPixels(...area, gl.RGBA, isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE, values);
    const bytes = isFloat ? values.map((value, i) => 255 * (i % 4 < 3 ? encodeSrgb(value) : value)) : values;
    const pixels = new Uint8ClampedArray(values.length);
    for (let row = 0; row < height; row++)
      pixels.set(bytes.subarray(row * width * 4, (row + 1) * width * 4), (height - 1 - row) * width * 4);
    return new Picture(pixels, width, height);
  }

  /** Loses the context, and asks to have it back. `lost` resolves once all listeners have heard. */
  lose() {
    const extension = this.gl.getExtension('WEBGL_lose_context');
    this.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault(), { once: true });
    const lost = next(this.canvas, 'webglcontextlost').then(nextTask);
    extension.loseContext();
    this.#program = undefined;
    const restore = async () => {
      await lost;
      const restored = next(this.canvas, 'webglcontextrestored');
      extension.restoreContext();
      await restored.then(nextTask);
    };
    return { lost, restore };
  }
}
