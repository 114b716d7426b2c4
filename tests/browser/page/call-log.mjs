// Lists the calls made to WebGL2 and WebGPU, in order. Importing it starts the watching.

const GL = WebGL2RenderingContext;
const WEBGPU_CLASSES = [
  'GPU',
  'GPUBuffer',
  'GPUCommandEncoder',
  'GPUDevice',
  'GPUQueue',
  'GPURenderPassEncoder',
  'GPUShaderModule',
];

const logs = new Set();
/** Set inside a call, where the calls that other spies make for themselves are left out. */
let inside = false;

/** Emscripten's glue may use a descriptor or a list again. */
function copyOf(value) {
  if (Array.isArray(value)) return value.map(copyOf);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyOf(each)]));
}

/** The dynamic offsets may be a view of the wasm heap, which is soon overwritten. */
function withOffsets([index, group, offsets = [], first = 0, length = offsets.length]) {
  return [index, group, [...offsets.slice(first, first + length)]];
}

function watch({ prototype }) {
  for (const [name, { value: original }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof original !== 'function' || name === 'constructor') continue;
    prototype[name] = function (...parameters) {
      if (inside || logs.size === 0) return original.apply(this, parameters);
      const call = {
        name,
        parameters: name === 'setBindGroup' ? withOffsets(parameters) : copyOf(parameters),
        self: this,
      };
      for (const log of logs) log.push(call);
      inside = true;
      try {
        call.result = original.apply(this, parameters);
        return call.result;
      } finally {
        inside = false;
      }
    };
  }
}

watch(GL);
if (navigator.gpu) for (const name of WEBGPU_CLASSES) watch(globalThis[name]);

/** The calls that `action` makes before it returns, each as `{ name, parameters, self, result }`. */
export function callsIn(action) {
  const log = [];
  logs.add(log);
  try {
    action();
  } finally {
    logs.delete(log);
  }
  return log;
}

/** The calls made until the promise of `action` settles. It is given the list, which grows meanwhile. */
export async function callsUntil(action) {
  const log = [];
  logs.add(log);
  try {
    await action(log);
  } finally {
    logs.delete(log);
  }
  return log;
}

export const named = (calls, pattern) => calls.filter(({ name }) => pattern.test(name));

/** How often each name occurs. */
export function tally(calls) {
  const counts = {};
  for (const { name } of calls) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

/** `isContextLost` reads a flag of the page's own. */
const ASKS = /^(get|check|is(?!ContextLost)|finish$|readPixels$|clientWaitSync$|validateProgram$)/;

function readsState({ name, parameters }) {
  if (name === 'getProgramParameter') return parameters[1] === GL.DELETE_STATUS;
  if (name === 'getFramebufferAttachmentParameter') return parameters[2] === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
  return ['getParameter', 'isEnabled', 'getIndexedParameter'].includes(name);
}

/** The WebGL2 calls that ask for an answer. A guest may read the state that it has to put back. */
export function questions(calls, isGuest = false) {
  return calls.filter((call) => call.self instanceof GL && ASKS.test(call.name) && !(isGuest && readsState(call)));
}

const BUILDS = /^(create(Program|Shader|ShaderModule|RenderPipeline|RenderPipelineAsync)|compileShader|linkProgram)$/;
const WAITS_FOR_BUILD = /^(get(Program|Shader)(Parameter|InfoLog)|get(Uniform|Attrib|Active).+|uniformBlockBinding)$/;
export const COMPLETION_STATUS = 0x91b1;

/** The calls that block until a program has been linked. */
export function programQuestions(calls) {
  return named(calls, WAITS_FOR_BUILD).filter(
    ({ name, parameters }) =>
      !(name.endsWith('Parameter') && [GL.DELETE_STATUS, COMPLETION_STATUS].includes(parameters[1])),
  );
}

/** The names of the calls that make a program or a pipeline, or that wait for one. */
export function shaderWork(calls) {
  return [...named(calls, BUILDS), ...programQuestions(calls)].map(({ name }) => name);
}
