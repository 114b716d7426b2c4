// An Emscripten library: replaces the functions of its graphics glue that fail along with the GPU or the heap.

// A context can be lost in the middle of a task. It then gives null for shaders, programs and logs, over which these
// would throw through the engine. The engine asks afterward whether the context was lost.
for (const name of [
  'glCreateProgram',
  'glShaderSource',
  'glCompileShader',
  'glAttachShader',
  'glLinkProgram',
  'glGetShaderiv',
  'glGetProgramiv',
  'glGetShaderInfoLog',
  'glGetProgramInfoLog',
  'glGetUniformLocation',
  'glUniformBlockBinding',
]) {
  LibraryManager.library[name] = modifyJSFunction(
    LibraryManager.library[name].toString(),
    (parameters, body) =>
      new Function(parameters, `try { ${body} } catch (error) { if (!GLctx.isContextLost()) throw error; }`),
  );
}

// The original passes the whole heap, and browsers refuse an array of over 2 GiB.
addToLibrary({
  glMultiDrawElementsInstancedWEBGL: new Function(
    'mode, counts, type, offsets, instanceCounts, length',
    `var part = (pointer) => HEAP32.subarray(pointer >>> 2, (pointer >>> 2) + length);
    GLctx.multiDrawWebgl.multiDrawElementsInstancedWEBGL(
      mode, part(counts), 0, type, part(offsets), 0, part(instanceCounts), 0, length);`,
  ),
});

// The original writes the messages to the heap without checking its allocations, and never answers if the GPU process
// dies. This one gives the first error only, on the stack. Long lines are cut first, since Firefox quotes the source
// before it gives the cause.
const { WGPUCompilationInfo: info, WGPUCompilationMessage: message } = C_STRUCTS;
addToLibrary({
  wgpuShaderModuleGetCompilationInfo__deps: [
    '$WebGPU',
    '$stackSave',
    '$stackAlloc',
    '$stackRestore',
    '$stringToUTF8OnStack',
  ],
  wgpuShaderModuleGetCompilationInfo: new Function(
    'module, callback, user',
    `WebGPU.mgrShaderModule.get(module).getCompilationInfo().catch(() => {}).then((answer) => {
      var error = answer?.messages.find((each) => each.type == 'error');
      var top = stackSave();
      var info = stackAlloc(${info.__size__});
      var message = stackAlloc(${message.__size__});
      ${makeSetValue('info', info.messageCount, '+!!error', '*')};
      ${makeSetValue('info', info.messages, 'message', '*')};
      if (error) {
        var text = error.message.replace(/(.{512}).+/g, '$1').slice(0, 16384);
        ${makeSetValue('message', message.message, 'stringToUTF8OnStack(text)', '*')};
        ${makeSetValue('message', message.type, 'WebGPU.Int_CompilationMessageType[error.type]', 'i32')};
        ${makeSetValue('message', message.lineNum, 'error.lineNum', 'i64')};
      }
      ${makeDynCall('vipp', 'callback')}(/* success */ 0, info, user);
      stackRestore(top);
    });`,
  ),
});
