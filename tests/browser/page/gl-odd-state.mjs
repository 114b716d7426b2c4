// State that a host may leave behind. Each piece spoils the work of a guest that relies on the default, or else is
// something that a guest is likely to overwrite.
import { linkSquareProgram } from './gl-host.mjs';
import { TEXTURE_KINDS } from './gl-state.mjs';

function bindNewBuffer(gl, target, bytes = 1024) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, bytes, gl.STATIC_DRAW);
  return buffer;
}

function forEachUnit(gl, action) {
  for (let unit = gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit--; ) action(unit);
}

function fillVertexArray(gl) {
  bindNewBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, 6);
  bindNewBuffer(gl, gl.ARRAY_BUFFER, 12);
  for (let i = gl.getParameter(gl.MAX_VERTEX_ATTRIBS); i--; ) {
    gl.enableVertexAttribArray(i);
    gl.vertexAttribIPointer(i, 1, gl.SHORT, 6, 2 * i);
    gl.vertexAttribDivisor(i, i + 1);
  }
}

function beginFeedback(gl) {
  gl.useProgram(linkSquareProgram(gl, ['gl_Position']));
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
  gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, bindNewBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER), 16, 64);
  gl.beginTransformFeedback(gl.POINTS);
}

const PIXEL_STORE = {
  PACK_ALIGNMENT: 8,
  PACK_ROW_LENGTH: 301,
  PACK_SKIP_PIXELS: 3,
  PACK_SKIP_ROWS: 2,
  UNPACK_ALIGNMENT: 8,
  UNPACK_COLORSPACE_CONVERSION_WEBGL: 0,
  UNPACK_FLIP_Y_WEBGL: true,
  UNPACK_IMAGE_HEIGHT: 5,
  UNPACK_PREMULTIPLY_ALPHA_WEBGL: true,
  UNPACK_ROW_LENGTH: 5000,
  UNPACK_SKIP_IMAGES: 1,
  UNPACK_SKIP_PIXELS: 3,
  UNPACK_SKIP_ROWS: 2,
};

/** Pieces that can all be set at once, in this order. One named after an extension is given that extension too. */
const COMPATIBLE = {
  'scissor test'(gl) {
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(3, 5, 7, 9);
  },
  'stencil test'(gl) {
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.NEVER, 3, 0x0f);
    gl.stencilOp(gl.INCR, gl.INVERT, gl.REPLACE);
    gl.stencilMask(0x3c);
  },
  'polygon offset'(gl) {
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(3, 1e8);
  },
  'rasterizer discard': (gl) => gl.enable(gl.RASTERIZER_DISCARD),
  'sample coverage'(gl) {
    gl.enable(gl.SAMPLE_COVERAGE);
    gl.sampleCoverage(0.75, true);
  },
  'alpha to coverage': (gl) => gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE),
  dither: (gl) => gl.enable(gl.DITHER),
  culling(gl) {
    gl.enable(gl.CULL_FACE);
    gl.cullFace(gl.FRONT_AND_BACK);
  },
  'front face': (gl) => gl.frontFace(gl.CW),
  'blend functions'(gl) {
    gl.enable(gl.BLEND);
    gl.blendColor(0.25, 0.5, 0.75, 0.125);
    gl.blendFuncSeparate(gl.CONSTANT_COLOR, gl.DST_ALPHA, gl.ZERO, gl.SRC_COLOR);
  },
  'blend equations': (gl) => gl.blendEquationSeparate(gl.FUNC_REVERSE_SUBTRACT, gl.MIN),
  'colour mask': (gl) => gl.colorMask(false, true, false, false),
  'depth mask': (gl) => gl.depthMask(false),
  'depth function'(gl) {
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.NEVER);
  },
  'depth range': (gl) => gl.depthRange(0.75, 0.75),
  'clear values'(gl) {
    gl.clearColor(1, 0.5, 0.25, 0.75);
    gl.clearDepth(0.125);
    gl.clearStencil(9);
  },
  'textures on every unit'(gl) {
    forEachUnit(gl, (unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      for (const kind of TEXTURE_KINDS) gl.bindTexture(gl[`TEXTURE_${kind}`], gl.createTexture());
      // A draw fails if a sampler for floats or for unsigned integers finds this.
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8I, 1, 1);
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    });
  },
  'samplers on every unit'(gl) {
    forEachUnit(gl, (unit) => {
      // Filtering makes an integer texture incomplete, and repeating shows at the edges of a map.
      const sampler = gl.createSampler();
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      gl.bindSampler(unit, sampler);
    });
  },
  'the last unit active'(gl) {
    gl.activeTexture(gl.TEXTURE0 + gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  },
  'a read framebuffer'(gl) {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
    gl.readBuffer(gl.NONE);
  },
  'a renderbuffer'(gl) {
    gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.R8, 3, 3);
  },
  ...Object.fromEntries(
    Object.entries(PIXEL_STORE).map(([name, value]) => [name, (gl) => gl.pixelStorei(gl[name], value)]),
  ),
  'a pixel pack buffer': (gl) => bindNewBuffer(gl, gl.PIXEL_PACK_BUFFER),
  'a pixel unpack buffer': (gl) => bindNewBuffer(gl, gl.PIXEL_UNPACK_BUFFER),
  'copy buffers'(gl) {
    for (const target of [gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER]) bindNewBuffer(gl, target);
  },
  'whole uniform buffers'(gl) {
    for (let i = 0; i < 4; i++) gl.bindBufferBase(gl.UNIFORM_BUFFER, i, bindNewBuffer(gl, gl.UNIFORM_BUFFER));
  },
  'ranges of uniform buffers'(gl) {
    for (let i = gl.getParameter(gl.MAX_UNIFORM_BUFFER_BINDINGS); i--; )
      gl.bindBufferRange(gl.UNIFORM_BUFFER, i, bindNewBuffer(gl, gl.UNIFORM_BUFFER), 256, 16 + 4 * i);
    bindNewBuffer(gl, gl.UNIFORM_BUFFER);
  },
  'attributes in the default vertex array': fillVertexArray,
  'a vertex array'(gl) {
    gl.bindVertexArray(gl.createVertexArray());
    fillVertexArray(gl);
    bindNewBuffer(gl, gl.ARRAY_BUFFER);
  },
  'attribute values'(gl) {
    for (let i = gl.getParameter(gl.MAX_VERTEX_ATTRIBS); i--; ) gl.vertexAttribI4i(i, 5, -6, 7, i);
  },
  'a program': (gl) => gl.useProgram(linkSquareProgram(gl)),
  'an occlusion query': (gl) => gl.beginQuery(gl.ANY_SAMPLES_PASSED, gl.createQuery()),
  'EXT_clip_control origin': (_, control) => control.clipControlEXT(control.UPPER_LEFT_EXT, control.ZERO_TO_ONE_EXT),
  EXT_depth_clamp: (gl, clamp) => gl.enable(clamp.DEPTH_CLAMP_EXT),
  OES_draw_buffers_indexed(gl, indexed) {
    indexed.enableiOES(gl.BLEND, 1);
    indexed.colorMaskiOES(0, false, false, true, true);
    indexed.colorMaskiOES(1, true, false, false, true);
    indexed.blendEquationiOES(2, gl.MAX);
    indexed.blendFunciOES(1, gl.DST_COLOR, gl.SRC_ALPHA);
  },
  WEBGL_clip_cull_distance: (gl, clip) => gl.enable(clip.CLIP_DISTANCE0_WEBGL),
  WEBGL_provoking_vertex: (_, provoking) => provoking.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL),
  'active transform feedback': beginFeedback,
};

const ALTERNATIVES = {
  'EXT_clip_control depth': (_, control) => control.clipControlEXT(control.LOWER_LEFT_EXT, control.ZERO_TO_ONE_EXT),
  'paused transform feedback'(gl) {
    beginFeedback(gl);
    gl.pauseTransformFeedback();
  },
};

function offered(gl, pieces) {
  return Object.entries(pieces).flatMap(([name, set]) => {
    const [extension] = name.match(/^(EXT|OES|WEBGL)_\w+/) ?? [];
    if (extension && !gl.getSupportedExtensions().includes(extension)) return [];
    return [{ name, set: () => set(gl, extension && gl.getExtension(extension)) }];
  });
}

/** Each piece that this browser has, as `{name, set}`. */
export const oddPieces = (gl) => offered(gl, { ...COMPATIBLE, ...ALTERNATIVES });

export function setAllOddly(gl) {
  for (const { set } of offered(gl, COMPATIBLE)) set();
}
