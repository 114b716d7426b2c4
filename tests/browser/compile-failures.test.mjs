// `compile` settles whatever goes wrong before or while it is under way.
import assert from 'node:assert/strict';
import { WGSL_COMPLAINTS } from './harness.mjs';
import { COMPILING_ROLES, inRoles, WEBGPU_ROLES } from './roles.mjs';

// Firefox complains of the buffers of a lost device, and of a shader module that is made on one.
const LOSS = { allow: /CONTEXT_LOST_WEBGL|Buffer with '' label is invalid|creating shader module|device is lost/ };

inRoles(
  COMPILING_ROLES,
  'compile rejects with the error of a faulty snippet, and tells no one else',
  async ({ Geometry, failure, gpu, stageAs }, role) => {
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const events = [];
    renderer.addEventListener('error', ({ error }) => events.push(error.message));
    const fine = square(snippetMaterial('color.r = 0.0;', { lit: false }));
    const faulty = square(snippetMaterial('\ncolor.b = missing;'));
    const far = square().addLevel(Geometry.box(), 500, { material: snippetMaterial('\n\ncolor.b = missing;') });
    const drawn = square(undefined, 2);
    show(drawn);
    const attempt = (meshes) => failure(() => renderer.compile(meshes));
    const [first, beside, twin] = await Promise.all([attempt([fine, faulty]), attempt(fine), attempt(faulty)]);
    const errors = [first, twin, await attempt(faulty), await attempt(far)];
    const picked = (await renderer.pick(48, 32))?.object === drawn;
    await gpu.settle();
    const told = [...events];
    return { errors, beside, picked, told, frame: await failure(() => show(faulty)), shown: show(fine).at(0) };
  },
  ({ errors, frame, ...rest }, role) => {
    const place = (line) =>
      `the material's shader.${role.startsWith('webgl2') ? 'glsl' : 'wgsl'}.fragment, line ${line}`;
    for (const [i, line] of [2, 2, 2, 3].entries())
      assert.match(errors[i]?.message, new RegExp(`^compile: ${place(line)}: .*missing`));
    assert.match(frame?.message, new RegExp(`^render: ${place(2)}: .*missing`));
    assert.deepEqual(rest, { beside: null, picked: true, told: [], shown: [0, 255, 255] });
  },
  { allow: WGSL_COMPLAINTS },
);

inRoles(
  WEBGPU_ROLES,
  'compile rejects WGSL that compiles but makes no pipeline',
  async ({ Material, failure, gpu, stageAs }, role) => {
    const { square } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const events = [];
    renderer.addEventListener('error', ({ error }) => events.push(error.message));
    // The map is bound for the fragment stage only.
    const mesh = square(new Material({ shader: { wgsl: { vertex: 'color = textureLoad(myr_map, vec2u(), 0);' } } }));
    const error = await failure(() => renderer.compile(mesh));
    await gpu.settle();
    return { error, events, covered: show(square()).covered };
  },
  ({ error, ...rest }) => {
    assert.match(error?.message, /^compile: the material's shader.wgsl: .*visibility/i);
    assert.deepEqual(rest, { events: [], covered: 64 });
  },
);

inRoles(
  ['webgl2', 'webgpu'],
  'compile rejects, rather than throws, what render would refuse',
  async ({ Material, stageAs }, role) => {
    const { square } = await import('./varied-scene.mjs');
    const { renderer } = await stageAs(role);
    const refusal = (...given) => renderer.compile(...given).then(String, String);
    const deleted = square();
    deleted.delete();
    const foreign = new Material({ shader: { [role === 'webgl2' ? 'wgsl' : 'glsl']: { vertex: 'color.r = 0.5;' } } });
    const refusals = [
      await refusal(),
      await refusal([square(), {}]),
      await refusal(deleted),
      await refusal(square(), {}),
      await refusal(square(foreign)),
    ];
    renderer.dispose();
    return [...refusals, await refusal(square())];
  },
  (refusals) => {
    const expected = [
      /^TypeError: compile: a mesh/,
      /^TypeError: compile: a mesh/,
      /^TypeError: compile: .*deleted/,
      /^TypeError: compile: camera/,
      /^Error: compile: .*shader.(glsl|wgsl) is missing/,
      /^TypeError: compile: .*disposed/,
    ];
    for (const [i, pattern] of expected.entries()) assert.match(refusals[i], pattern);
  },
);

inRoles(
  COMPILING_ROLES,
  'compile rejects if the GPU is lost meanwhile, or is lost already',
  async ({ failure, slow, stageAs }, role) => {
    const { next } = await import('./gpu-faults.mjs');
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, lose } = await stageAs(role);
    const attempt = (part) => failure(() => renderer.compile(square(snippetMaterial(`color.${part} = 0.0;`))));
    slow.busy = true;
    const attempts = [attempt('r')];
    await slow.refuse(3);
    const lost = next(renderer, 'lost');
    lose();
    // The renderer has not heard of it yet.
    attempts.push(attempt('g'));
    await lost;
    attempts.push(attempt('b'));
    slow.busy = false;
    return Promise.all(attempts);
  },
  (errors) => {
    for (const error of errors) assert.match(error?.message, /^compile: .*lost/);
  },
  LOSS,
);

inRoles(
  ['webgl2 with parallel links', 'webgpu'],
  'compile works again once the GPU is restored',
  async ({ callsIn, failure, shaderWork, slow, stageAs }, role) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const ours = await stageAs(role);
    const mesh = square(snippetMaterial('color.r = 0.0;', { lit: false }));
    ours.show([]);
    slow.busy = true;
    const interrupted = failure(() => ours.renderer.compile(mesh));
    await slow.refuse(2);
    await loseGpu(ours).restore();
    // What the old device still owes arrives while the new one is at work.
    const again = ours.renderer.compile(mesh);
    slow.busy = false;
    await again;
    return [(await interrupted)?.message, shaderWork(callsIn(() => ours.show(mesh))), ours.show(mesh).at(0)];
  },
  ([message, ...rest]) => {
    assert.match(message, /^compile: .*lost/);
    assert.deepEqual(rest, [[], [0, 255, 255]]);
  },
  LOSS,
);

inRoles(
  COMPILING_ROLES,
  'compile rejects if the renderer is disposed of meanwhile, and nothing is left',
  async ({ failure, gpu, memoryStats, slow, stageAs }, role) => {
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer } = await stageAs(role);
    const meshes = ['r', 'g'].map((part) => square(snippetMaterial(`color.${part} = 0.0;`)));
    slow.busy = true;
    const attempts = [failure(() => renderer.compile(meshes[0]))];
    await slow.refuse(3);
    attempts.push(failure(() => renderer.compile(meshes[1])));
    renderer.dispose();
    slow.busy = false;
    const errors = await Promise.all(attempts);
    for (const mesh of meshes) {
      for (const each of [mesh.geometry, mesh.material]) each.dispose();
      mesh.delete();
    }
    for (let turn = 0; turn < 300 && memoryStats().bytesInUse > 0; turn++)
      await new Promise((resolve) => setTimeout(resolve, 10));
    return { errors, objects: gpu.liveObjects, bytes: memoryStats().bytesInUse };
  },
  ({ errors, ...left }, role) => {
    for (const error of errors) assert.match(error?.message, /^compile: .*(disposed|lost)/);
    // The one object is the host's depth texture.
    assert.deepEqual(left, { objects: role === 'webgpu guest' ? 1 : 0, bytes: 0 });
  },
  LOSS,
);

inRoles(
  COMPILING_ROLES,
  'compile resolves if a material is disposed of or a mesh deleted meanwhile, and frees what it built for them',
  async ({ callsIn, shaderWork, slow, stageAs }, role) => {
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const meshes = ['r', 'g', 'b'].map((part, i) =>
      square(snippetMaterial(`color.${part} = 0.0;`, { lit: false }), i * 2 - 2),
    );
    const [disposed, deleted, kept] = meshes;
    const { geometry, material } = deleted;
    show(square());
    const before = renderer.info.gpuObjects;
    slow.busy = true;
    const compiling = renderer.compile(meshes);
    await slow.refuse(3);
    disposed.material.dispose();
    deleted.delete();
    for (const each of [geometry, material]) each.dispose();
    slow.busy = false;
    await compiling;
    const first = shaderWork(callsIn(() => show(kept)));
    const picture = show([disposed, kept]);
    for (const mesh of [disposed, kept]) for (const each of [mesh, mesh.geometry, mesh.material]) each.dispose();
    show([]);
    return { first, shown: [-2, 2].map((x) => picture.at(x).join()), gained: renderer.info.gpuObjects > before };
  },
  (result) => assert.deepEqual(result, { first: [], shown: ['0,255,255', '255,255,0'], gained: false }),
);
