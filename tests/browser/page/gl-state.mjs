// Reads all the state of a WebGL2 context, to find what a guest has changed.
import { nextTask } from './gpu-faults.mjs';

const words = (text) => text.trim().split(/\s+/);
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

export const CAPABILITIES = words(`BLEND CULL_FACE DEPTH_TEST DITHER POLYGON_OFFSET_FILL RASTERIZER_DISCARD
  SAMPLE_ALPHA_TO_COVERAGE SAMPLE_COVERAGE SCISSOR_TEST STENCIL_TEST`);
export const TEXTURE_KINDS = ['2D', '3D', '2D_ARRAY', 'CUBE_MAP'];
export const BUFFER_TARGETS = words(`ARRAY_BUFFER COPY_READ_BUFFER COPY_WRITE_BUFFER ELEMENT_ARRAY_BUFFER
  PIXEL_PACK_BUFFER PIXEL_UNPACK_BUFFER TRANSFORM_FEEDBACK_BUFFER UNIFORM_BUFFER`);

const BLENDING = words(
  'BLEND_DST_ALPHA BLEND_DST_RGB BLEND_EQUATION_ALPHA BLEND_EQUATION_RGB BLEND_SRC_ALPHA BLEND_SRC_RGB',
);
const STENCIL = words('FAIL FUNC PASS_DEPTH_FAIL PASS_DEPTH_PASS REF VALUE_MASK WRITEMASK');
/** All that `getParameter` takes, but for limits and what is read by unit or by index below. */
const PARAMETERS = [
  ...CAPABILITIES,
  ...BLENDING,
  ...BUFFER_TARGETS.map((target) => `${target}_BINDING`),
  ...STENCIL.flatMap((name) => [`STENCIL_${name}`, `STENCIL_BACK_${name}`]),
  ...words(`ACTIVE_TEXTURE BLEND_COLOR COLOR_CLEAR_VALUE COLOR_WRITEMASK CULL_FACE_MODE CURRENT_PROGRAM
    DEPTH_CLEAR_VALUE DEPTH_FUNC DEPTH_RANGE DEPTH_WRITEMASK DRAW_FRAMEBUFFER_BINDING FRAGMENT_SHADER_DERIVATIVE_HINT
    FRONT_FACE GENERATE_MIPMAP_HINT LINE_WIDTH PACK_ALIGNMENT PACK_ROW_LENGTH PACK_SKIP_PIXELS PACK_SKIP_ROWS
    POLYGON_OFFSET_FACTOR POLYGON_OFFSET_UNITS READ_BUFFER READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING
    SAMPLE_COVERAGE_INVERT SAMPLE_COVERAGE_VALUE SCISSOR_BOX STENCIL_CLEAR_VALUE TRANSFORM_FEEDBACK_ACTIVE
    TRANSFORM_FEEDBACK_BINDING TRANSFORM_FEEDBACK_PAUSED UNPACK_ALIGNMENT UNPACK_COLORSPACE_CONVERSION_WEBGL
    UNPACK_FLIP_Y_WEBGL UNPACK_IMAGE_HEIGHT UNPACK_PREMULTIPLY_ALPHA_WEBGL UNPACK_ROW_LENGTH UNPACK_SKIP_IMAGES
    UNPACK_SKIP_PIXELS UNPACK_SKIP_ROWS VERTEX_ARRAY_BINDING VIEWPORT DRAW_BUFFER0 DRAW_BUFFER1 DRAW_BUFFER2 DRAW_BUFFER3`),
];
const EXTENSION_PARAMETERS = {
  EXT_clip_control: ['CLIP_ORIGIN_EXT', 'CLIP_DEPTH_MODE_EXT'],
  EXT_depth_clamp: ['DEPTH_CLAMP_EXT'],
  EXT_polygon_offset_clamp: ['POLYGON_OFFSET_CLAMP_EXT'],
  WEBGL_clip_cull_distance: ['CLIP_DISTANCE0_WEBGL'],
  WEBGL_provoking_vertex: ['PROVOKING_VERTEX_WEBGL'],
};
const ATTRIBUTE = words('BUFFER_BINDING DIVISOR ENABLED INTEGER NORMALIZED SIZE STRIDE TYPE');
const TEXTURE = words('IMMUTABLE_FORMAT MAG_FILTER MIN_FILTER WRAP_S WRAP_T');

const numbers = new WeakMap();
let numbered = 0;

/** Objects are told apart by a number, and show the properties that anyone has added. */
function describe(value) {
  if (value === null || typeof value !== 'object') return String(value);
  if (value.length !== undefined) return `${value.constructor.name}(${[...value]})`;
  if (!numbers.has(value)) numbers.set(value, ++numbered);
  return `${value.constructor.name} ${numbers.get(value)} {${Reflect.ownKeys(value).map(String)}}`;
}

function readTextureUnits(gl, state) {
  for (const unit of upTo(gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS))) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    state[`sampler ${unit}`] = gl.getParameter(gl.SAMPLER_BINDING);
    for (const kind of TEXTURE_KINDS) state[`${kind} texture ${unit}`] = gl.getParameter(gl[`TEXTURE_BINDING_${kind}`]);
  }
  gl.activeTexture(state.ACTIVE_TEXTURE);
  if (!gl.getParameter(gl.TEXTURE_BINDING_2D)) return;
  for (const name of TEXTURE) state[`TEXTURE_${name}`] = gl.getTexParameter(gl.TEXTURE_2D, gl[`TEXTURE_${name}`]);
}

function readBuffers(gl, state) {
  for (const target of BUFFER_TARGETS.filter((each) => state[`${each}_BINDING`]))
    state[`size of the ${target}`] = gl.getBufferParameter(gl[target], gl.BUFFER_SIZE);
  for (const [target, limit] of [
    ['UNIFORM_BUFFER', gl.MAX_UNIFORM_BUFFER_BINDINGS],
    ['TRANSFORM_FEEDBACK_BUFFER', gl.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS],
  ]) {
    for (const i of upTo(gl.getParameter(limit))) {
      const read = (name) => gl.getIndexedParameter(gl[`${target}_${name}`], i);
      state[`${target} ${i}`] = read('BINDING');
      if (state[`${target} ${i}`]) state[`range of ${target} ${i}`] = [read('START'), read('SIZE')];
    }
  }
}

function readVertexArrays(gl, state) {
  const attributes = upTo(gl.getParameter(gl.MAX_VERTEX_ATTRIBS));
  for (const i of attributes) state[`value of attribute ${i}`] = gl.getVertexAttrib(i, gl.CURRENT_VERTEX_ATTRIB);
  for (const array of new Set([null, state.VERTEX_ARRAY_BINDING])) {
    const which = array ? 'the bound vertex array' : 'the default vertex array';
    gl.bindVertexArray(array);
    state[`indices of ${which}`] = gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING);
    for (const i of attributes) {
      state[`attribute ${i} of ${which}`] = [
        ...ATTRIBUTE.map((name) => describe(gl.getVertexAttrib(i, gl[`VERTEX_ATTRIB_ARRAY_${name}`]))),
        gl.getVertexAttribOffset(i, gl.VERTEX_ATTRIB_ARRAY_POINTER),
      ];
    }
  }
}

function readFramebuffers(gl, state) {
  for (const target of ['DRAW_FRAMEBUFFER', 'READ_FRAMEBUFFER'].filter((each) => state[`${each}_BINDING`])) {
    for (const point of ['COLOR_ATTACHMENT0', 'COLOR_ATTACHMENT1', 'DEPTH_ATTACHMENT', 'STENCIL_ATTACHMENT']) {
      const name = gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
      state[`${point} of the ${target}`] = gl.getFramebufferAttachmentParameter(gl[target], gl[point], name);
    }
  }
  if (state.RENDERBUFFER_BINDING)
    state.RENDERBUFFER_WIDTH = gl.getRenderbufferParameter(gl.RENDERBUFFER, gl.RENDERBUFFER_WIDTH);
}

function readExtensions(gl, state) {
  for (const [name, parameters] of Object.entries(EXTENSION_PARAMETERS)) {
    const extension = gl.getExtension(name);
    if (extension) for (const parameter of parameters) state[parameter] = gl.getParameter(extension[parameter]);
  }
  if (!gl.getExtension('OES_draw_buffers_indexed')) return;
  // WebGL cannot tell whether blending is enabled for a buffer after the first.
  for (const i of upTo(4))
    for (const name of [...BLENDING, 'COLOR_WRITEMASK']) state[`${name} ${i}`] = gl.getIndexedParameter(gl[name], i);
}

/** Returns the error flags that are set, and clears them. */
export function takeErrors(gl) {
  const errors = [];
  for (let error = gl.getError(); error; error = gl.getError()) errors.push(error);
  return errors;
}

/** A text for each piece of state. It changes nothing, but for enabling extensions and clearing the error flags. */
export function readState(gl) {
  const { canvas } = gl;
  // Firefox clamps STENCIL_REF by the framebuffer that its driver used last. This makes that the bound one.
  if (navigator.userAgent.includes('Firefox')) gl.clear(0);
  const state = Object.fromEntries(PARAMETERS.map((name) => [name, gl.getParameter(gl[name])]));
  for (const read of [readTextureUnits, readBuffers, readVertexArrays, readFramebuffers, readExtensions])
    read(gl, state);
  Object.assign(state, {
    context: gl,
    canvas,
    markup: canvas.outerHTML,
    size: [canvas.width, canvas.height, gl.drawingBufferWidth, gl.drawingBufferHeight],
    colorSpaces: [gl.drawingBufferColorSpace, gl.unpackColorSpace],
    query: gl.getQuery(gl.ANY_SAMPLES_PASSED, gl.CURRENT_QUERY),
    errors: takeErrors(gl),
  });
  return Object.fromEntries(Object.entries(state).map(([name, value]) => [name, describe(value)]));
}

export function differences(before, after) {
  return Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .map((name) => `${name} was ${before[name]} and is ${after[name]}`);
}

/** Collects, in `changes`, what the actions given to `during` do to a context. */
export class StateWatch {
  changes = [];

  constructor(gl) {
    this.gl = gl;
    this.accept();
  }

  /** Takes the present state as the host's. Call it after the host has changed something. */
  accept() {
    this.expected = readState(this.gl);
  }

  check(label) {
    const before = this.expected;
    this.accept();
    this.changes.push(...differences(before, this.expected).map((change) => `${label}: ${change}`));
  }

  /**
   * Checks when `action` returns or throws, and in each task until its promise settles. Between those tasks, the host
   * may change its state in `meanwhile`.
   */
  async during(label, action, meanwhile) {
    let pending = true;
    const outcome = (async () => action())();
    const settle = () => {
      pending = false;
    };
    outcome.then(settle, settle);
    this.check(label);
    await null;
    while (pending) {
      if (meanwhile) {
        meanwhile();
        this.accept();
      }
      await nextTask();
      this.check(`a later step of ${label}`);
    }
    return outcome;
  }
}
