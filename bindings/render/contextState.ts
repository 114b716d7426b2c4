/** State of a WebGL2 context that the engine cannot reach. What changes any returns how to undo that. */

type GL = WebGL2RenderingContext;
export type Undo = () => void;

interface ClipControl {
  clipControlEXT(origin: number, depth: number): void;
  CLIP_ORIGIN_EXT: number;
  CLIP_DEPTH_MODE_EXT: number;
  LOWER_LEFT_EXT: number;
  NEGATIVE_ONE_TO_ONE_EXT: number;
  ZERO_TO_ONE_EXT: number;
}

interface ProvokingVertex {
  provokingVertexWEBGL(mode: number): void;
  FIRST_VERTEX_CONVENTION_WEBGL: number;
  PROVOKING_VERTEX_WEBGL: number;
}

export interface Extensions {
  clipControl: ClipControl | null;
  depthClamp: { DEPTH_CLAMP_EXT: number } | null;
  /** Offered where the default is slow to emulate. Our flat values are the same at every vertex. */
  provoking: ProvokingVertex | null;
}

export function extensionsOf(gl: GL): Extensions {
  return {
    clipControl: gl.getExtension('EXT_clip_control'),
    depthClamp: gl.getExtension('EXT_depth_clamp'),
    provoking: gl.getExtension('WEBGL_provoking_vertex'),
  };
}

export function hasActiveFeedback(gl: GL): boolean {
  // It needs a buffer, which is far quicker to ask for.
  return (
    gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, 0) && gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE)
  );
}

/**
 * No other program can be used while transform feedback runs. Pausing it is not enough: Firefox then links none, and
 * WebKit loses a draw.
 */
export function unbindActiveFeedback(gl: GL): Undo | undefined {
  if (!hasActiveFeedback(gl)) return undefined;
  const runs = !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED);
  const [active, idle] = [gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING), gl.createTransformFeedback()];
  if (runs) gl.pauseTransformFeedback();
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, idle);
  return () => {
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, active);
    gl.deleteTransformFeedback(idle);
    if (runs) gl.resumeTransformFeedback();
  };
}

export function setClipSpace(gl: GL, { clipControl: control }: Extensions, depthFromZero: boolean): Undo | undefined {
  if (!control) return undefined;
  const [origin, depth] = [gl.getParameter(control.CLIP_ORIGIN_EXT), gl.getParameter(control.CLIP_DEPTH_MODE_EXT)];
  const wanted = depthFromZero ? control.ZERO_TO_ONE_EXT : control.NEGATIVE_ONE_TO_ONE_EXT;
  if (origin === control.LOWER_LEFT_EXT && depth === wanted) return undefined;
  control.clipControlEXT(control.LOWER_LEFT_EXT, wanted);
  return () => control.clipControlEXT(origin, depth);
}

export function disableDepthClamp(gl: GL, { depthClamp }: Extensions): Undo | undefined {
  if (!depthClamp || !gl.isEnabled(depthClamp.DEPTH_CLAMP_EXT)) return undefined;
  gl.disable(depthClamp.DEPTH_CLAMP_EXT);
  return () => gl.enable(depthClamp.DEPTH_CLAMP_EXT);
}

export function provokeFirstVertex(gl: GL, { provoking }: Extensions): Undo | undefined {
  if (!provoking) return undefined;
  const mode = gl.getParameter(provoking.PROVOKING_VERTEX_WEBGL);
  provoking.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  return () => provoking.provokingVertexWEBGL(mode);
}

/**
 * A map draws its solids in a range that stops a little short of 1, to keep the rest for flat layers, and ours must
 * meet them there. Any other range is taken to be left over from a sky or an overlay.
 */
export function resetDepthRange(gl: GL): Undo | undefined {
  const [near, far] = gl.getParameter(gl.DEPTH_RANGE) ?? [0, 1];
  if (near === 0 && far > 0.5) return undefined;
  gl.depthRange(0, 1);
  return () => gl.depthRange(near, far);
}

/** WebGL refuses a draw whose shader does not write to all of the bound framebuffer's draw buffers. */
export function drawToFirstBuffer(gl: GL, maxDrawBuffers: number): Undo | undefined {
  if (!gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING)) return undefined;
  const buffers = Array.from({ length: maxDrawBuffers }, (_, i): number => gl.getParameter(gl.DRAW_BUFFER0 + i));
  if (!buffers.some((buffer, i) => i > 0 && buffer)) return undefined;
  gl.drawBuffers([buffers[0]]);
  return () => gl.drawBuffers(buffers);
}
