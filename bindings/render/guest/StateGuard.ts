/** Lets the engine use a host's WebGL2 context and leave no trace. */
import { type Undo, unbindActiveFeedback } from '../contextState.js';

type GL = WebGL2RenderingContext;
type Calls = Record<string, (...values: unknown[]) => unknown>;
type Enums = Record<string, number>;

/** Setters whose arguments are the values of these parameters. */
const PARAMETERS: Record<string, string[]> = {
  bindVertexArray: ['VERTEX_ARRAY_BINDING'],
  blendEquationSeparate: ['BLEND_EQUATION_RGB', 'BLEND_EQUATION_ALPHA'],
  blendFuncSeparate: ['BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA'],
  clearColor: ['COLOR_CLEAR_VALUE'],
  clearDepth: ['DEPTH_CLEAR_VALUE'],
  colorMask: ['COLOR_WRITEMASK'],
  cullFace: ['CULL_FACE_MODE'],
  depthFunc: ['DEPTH_FUNC'],
  depthMask: ['DEPTH_WRITEMASK'],
  frontFace: ['FRONT_FACE'],
  scissor: ['SCISSOR_BOX'],
  viewport: ['VIEWPORT'],
};

/** The binding of indices is missing, since it belongs to a vertex array, which is then ours. */
const BUFFER_TARGETS = ['ARRAY', 'COPY_READ', 'COPY_WRITE', 'PIXEL_PACK', 'PIXEL_UNPACK', 'UNIFORM'];

function saveParameters(gl: GL, calls: Calls, setter: string): Undo {
  const values = PARAMETERS[setter].flatMap((name) => {
    const value = gl.getParameter((gl as unknown as Enums)[name]);
    return value?.length ? [...value] : [value];
  });
  return () => calls[setter](...values);
}

function saveCapability(gl: GL, calls: Calls, capability: number): Undo {
  const enabled = gl.isEnabled(capability);
  return () => calls[enabled ? 'enable' : 'disable'](capability);
}

function saveBuffer(gl: GL, target: number): Undo | undefined {
  const enums = gl as unknown as Enums;
  const name = BUFFER_TARGETS.find((each) => enums[`${each}_BUFFER`] === target);
  if (!name) return undefined;
  const buffer = gl.getParameter(enums[`${name}_BUFFER_BINDING`]);
  return () => gl.bindBuffer(target, buffer);
}

function saveUniformRange(gl: GL, index: number): Undo {
  const undoGeneric = saveBuffer(gl, gl.UNIFORM_BUFFER);
  const buffer = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, index);
  const start = buffer && gl.getIndexedParameter(gl.UNIFORM_BUFFER_START, index);
  const size = buffer && gl.getIndexedParameter(gl.UNIFORM_BUFFER_SIZE, index);
  return () => {
    if (size) gl.bindBufferRange(gl.UNIFORM_BUFFER, index, buffer, start, size);
    else gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);
    undoGeneric?.();
  };
}

function saveFramebuffers(gl: GL): Undo {
  const [read, draw] = [gl.getParameter(gl.READ_FRAMEBUFFER_BINDING), gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING)];
  return () => {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, draw);
  };
}

/** The engine chooses a unit before it binds a texture or a sampler there. */
function saveUnit(gl: GL, unit: number): Undo {
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  gl.activeTexture(unit);
  const [texture, sampler] = [gl.getParameter(gl.TEXTURE_BINDING_2D), gl.getParameter(gl.SAMPLER_BINDING)];
  return () => {
    gl.activeTexture(unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.bindSampler(unit - gl.TEXTURE0, sampler);
    gl.activeTexture(active);
  };
}

function saveProgram(gl: GL): Undo {
  const rebindFeedback = unbindActiveFeedback(gl);
  const current = gl.getParameter(gl.CURRENT_PROGRAM);
  // A deleted program lasts only while it is in use.
  const program = current && !gl.getProgramParameter(current, gl.DELETE_STATUS) ? current : null;
  return () => {
    gl.useProgram(program);
    rebindFeedback?.();
  };
}

/** The context's functions. Blending and masks go to the first draw buffer alone, since the others may differ. */
function callsOf(gl: GL): Calls {
  const own = gl as unknown as Calls;
  const calls: Calls = {};
  for (const name in gl) if (typeof own[name] === 'function') calls[name] = (...values) => own[name](...values);
  const indexed = gl.getExtension('OES_draw_buffers_indexed') as unknown as Calls | null;
  if (!indexed) return calls;
  for (const name of ['colorMask', 'blendEquationSeparate', 'blendFuncSeparate'])
    calls[name] = (...values) => indexed[`${name}iOES`](0, ...values);
  for (const name of ['enable', 'disable'])
    calls[name] = (which) => (which === gl.BLEND ? indexed[`${name}iOES`](which, 0) : own[name](which));
  return calls;
}

/**
 * Reading a value of the state may be a round trip to the GPU's process. So each is saved only when the engine first
 * changes it, through the stand-in for the context that it is given.
 */
export class StateGuard {
  readonly standIn: GL;
  readonly #gl: GL;
  readonly #undos: Undo[] = [];
  readonly #saved: Set<number>[] = [];

  constructor(gl: GL) {
    const calls = callsOf(gl);
    this.#gl = gl;
    this.standIn = { ...calls } as unknown as GL;
    for (const setter in PARAMETERS) this.#watch(calls, [setter], () => saveParameters(gl, calls, setter));
    this.#watch(calls, ['useProgram', 'linkProgram'], () => saveProgram(gl));
    this.#watch(calls, ['bindFramebuffer'], () => saveFramebuffers(gl));
    this.#watch(calls, ['enable', 'disable'], (capability) => saveCapability(gl, calls, capability), 0);
    this.#watch(calls, ['activeTexture'], (unit) => saveUnit(gl, unit), 0);
    this.#watch(calls, ['bindBuffer'], (target) => saveBuffer(gl, target), 0);
    this.#watch(calls, ['bindBufferRange'], (index) => saveUniformRange(gl, index), 1);
    this.#watch(calls, ['bindRenderbuffer'], () =>
      gl.bindRenderbuffer.bind(gl, gl.RENDERBUFFER, gl.getParameter(gl.RENDERBUFFER_BINDING)),
    );
    this.#watch(calls, ['pixelStorei'], (name) => gl.pixelStorei.bind(gl, name, gl.getParameter(name)), 0);
  }

  /** `keyAt` is the place of the argument that says which of several values the setters change. */
  #watch(calls: Calls, setters: string[], save: (key: number) => Undo | undefined, keyAt?: number): void {
    const saved = new Set<number>();
    this.#saved.push(saved);
    for (const setter of setters) {
      const call = calls[setter];
      (this.standIn as unknown as Calls)[setter] = (...values) => {
        const key = keyAt === undefined ? 0 : (values[keyAt] as number);
        if (!saved.has(key)) this.note(save(key));
        saved.add(key);
        call(...values);
      };
    }
  }

  /** For a change that was not made through the stand-in. */
  note(undo: Undo | undefined): void {
    if (undo) this.#undos.push(undo);
  }

  restore(): void {
    // What was read from a lost context is not worth putting back.
    if (this.#gl.isContextLost()) this.#undos.length = 0;
    while (this.#undos.length > 0) this.#undos.pop()?.();
    for (const saved of this.#saved) saved.clear();
  }
}
