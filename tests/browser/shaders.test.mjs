import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { inPage, onBothBackends, WGSL_COMPLAINTS } from './harness.mjs';

onBothBackends(
  'snippets read attributes of every size, move vertices, colour and discard',
  async ({ DynamicInstancedMesh, Geometry, Material, at, stage }, backend) => {
    const { draw } = await stage(backend);
    const shader = {
      glsl: {
        vertex: 'position.xy += shift;\ncolor.r = red;',
        fragment: 'color.gb = vec2(rest.z, more.w);\nif (uv.x > 0.75) discard;',
      },
      wgsl: {
        vertex: 'position += vec3f(shift, 0);\ncolor.r = red;',
        fragment: 'color = vec4f(color.r, rest.z, more.w, 1);\nif (uv.x > 0.75) { discard; }',
      },
    };
    const material = new Material({ lit: false, shader });
    const [red, shift, rest, more] = [1, 2, 3, 4].map((itemSize) => ({ itemSize }));
    // One material serves meshes whose attributes are laid out differently, and a keyword may name one that it does not use.
    const meshes = [
      { red, shift, rest, more },
      { switch: red, more, rest, shift, red },
    ].map((attributes) => new DynamicInstancedMesh(Geometry.plane(), material, { attributes }));
    for (const [i, mesh] of meshes.entries()) {
      const values = { red: [1, 0], shift: [0, 2, 0, -2], rest: [9, 9, 0, 9, 9, 1], more: [9, 9, 9, i, 9, 9, 9, i] };
      mesh.addInstances({ matrices: [...at(i * 2).elements, ...at(i * 2).elements], attributes: values });
    }
    const picture = await draw(meshes);
    return [picture.at(0, 2), picture.at(0, -2), picture.at(2, 2), picture.at(2, -2), picture.covered];
  },
  (result) => assert.deepEqual(result, [[255, 0, 0], [0, 255, 0], [255, 0, 255], [0, 255, 255], 4 * 12 * 16]),
);

onBothBackends(
  'a snippet that does not compile is reported with its own line, and the renderer goes on',
  async ({ DynamicInstancedMesh, Geometry, Material, failure, stage }, backend) => {
    const { draw, renderer, camera } = await stage(backend);
    const mesh = new DynamicInstancedMesh(Geometry.plane(), undefined, {
      count: 1,
      attributes: { glow: { itemSize: 1 } },
    });
    const events = [];
    renderer.addEventListener('error', ({ error }) => events.push(error.message));
    const messages = [];
    const fine = 'color.r = glow;\ncolor.g = 1.0;';
    for (const snippets of [
      { vertex: `${fine}\n\ncolor.b = missing;`, fragment: fine },
      { vertex: fine, fragment: `// a comment\ncolor.b = missing;\n${fine}` },
    ]) {
      mesh.material = new Material({ shader: { glsl: snippets, wgsl: snippets } });
      messages.push(
        (await failure(() => draw(mesh))).message,
        (await failure(() => renderer.render(mesh, camera))).message,
      );
    }
    mesh.material.shader = { [backend === 'webgl2' ? 'wgsl' : 'glsl']: { vertex: fine } };
    messages.push((await failure(() => draw(mesh))).message);
    mesh.material.shader = null;
    return { messages, events, covered: (await draw(mesh)).covered };
  },
  ({ messages, events, covered }, backend) => {
    const language = backend === 'webgl2' ? 'glsl' : 'wgsl';
    const places = ['vertex, line 4', 'vertex, line 4', 'fragment, line 2', 'fragment, line 2'];
    for (const [i, place] of places.entries())
      assert.match(messages[i], new RegExp(`^render: .*shader.${language}.${place}: .*missing`));
    assert.match(messages[4], new RegExp(`shader.${language} is missing`));
    assert.deepEqual([events, covered], [backend === 'webgpu' ? [messages[0], messages[2]] : [], 256]);
  },
  { allow: WGSL_COMPLAINTS },
);

test('an error in WGSL is one line with its place and cause, however it was found', needing('webgpu'), async () => {
  // Chromium's words come first, then Firefox's.
  const faults = [
    ['color.b = missing;', /(unresolved value|no definition).*missing/],
    ['color.b = sin(true);', /(no matching call|wrong type).*sin/],
    ['color.b = vec2f(1);', /cannot assign|doesn't match the type stored/],
    ['position = position * vec2f(1.0, color.r);', /no matching overload|Multiply can't work/],
  ];
  const messages = await inPage(
    async ({ DynamicInstancedMesh, Geometry, Material, failure, stage }, statements) => {
      const { draw, renderer } = await stage('webgpu');
      renderer.addEventListener('error', () => {});
      // Firefox quotes the lines around an error before it gives the cause.
      const long = `color.r = 1.0; // ${'long '.repeat(2000)}`;
      const messages = [];
      for (const statement of statements) {
        const material = new Material({ shader: { wgsl: { vertex: [long, long, statement, long].join('\n') } } });
        messages.push((await failure(() => draw(new DynamicInstancedMesh(Geometry.plane(), material, 1))))?.message);
      }
      return messages;
    },
    faults.map(([statement]) => statement),
    { allow: WGSL_COMPLAINTS },
  );
  for (const [i, [, cause]] of faults.entries()) {
    assert.match(messages[i], /^render: the material's shader.wgsl.vertex, line 3: \S.*$/);
    assert.match(messages[i], cause);
  }
});

test('WGSL that compiles but makes no pipeline is reported, and the renderer goes on', needing('webgpu'), async () => {
  const { messages, covered } = await inPage(
    async ({ DynamicInstancedMesh, Geometry, Material, failure, stage }) => {
      const { draw, renderer } = await stage('webgpu');
      renderer.addEventListener('error', () => {});
      const create = (wgsl) => new DynamicInstancedMesh(Geometry.plane(), new Material({ shader: { wgsl } }), 1);
      // The map is bound for the fragment stage only.
      const invalid = await failure(() => draw(create({ vertex: 'color = textureLoad(myr_map, vec2u(), 0);' })));

      // A driver's own compiler may give up on valid code.
      const [device] = (await import('./gpu-spy.mjs')).gpu.devices;
      const { pushErrorScope, popErrorScope } = device;
      const filters = [];
      device.pushErrorScope = (filter) => filters.push(filter) && pushErrorScope.call(device, filter);
      device.popErrorScope = () => {
        const answer = popErrorScope.call(device);
        return filters.pop() === 'internal' ? answer.then(() => new GPUInternalError('out of registers')) : answer;
      };
      const internal = await failure(() => draw(create({ vertex: 'color.r = 0.5;', fragment: 'color.g = 0.5;' })));
      Object.assign(device, { pushErrorScope, popErrorScope });
      const { covered } = await draw(create({ fragment: 'color.b = 0.5;' }));
      return { messages: [invalid?.message, internal?.message], covered };
    },
    undefined,
    { allow: /Invalid|invalid/ },
  );
  assert.match(messages[0], /^render: the material's shader.wgsl: .*visibility/i);
  assert.equal(messages[1], "render: the material's shader.wgsl: out of registers");
  assert.equal(covered, 256);
});

test(
  'no reading is answered before a slow compiler has told of the error that spoilt it',
  needing('webgpu'),
  async () => {
    const messages = await inPage(
      async ({ DynamicInstancedMesh, GPUDynamicInstances, Geometry, Material, failure, stage }) => {
        const { draw, renderer } = await stage('webgpu');
        const { getCompilationInfo } = GPUShaderModule.prototype;
        const { mapAsync } = GPUBuffer.prototype;
        const mappings = [];
        GPUBuffer.prototype.mapAsync = function (...parameters) {
          mappings.push(mapAsync.apply(this, parameters));
          return mappings.at(-1);
        };
        GPUShaderModule.prototype.getCompilationInfo = async function () {
          const info = await getCompilationInfo.call(this);
          await Promise.allSettled(mappings);
          await new Promise((resolve) => setTimeout(resolve, 100));
          return info;
        };
        const material = new Material({ shader: { wgsl: { vertex: 'nonsense();' } } });
        const particles = new GPUDynamicInstances(renderer, Geometry.box(), undefined, { update: 'nonsense' });
        for (const each of [renderer, particles]) each.addEventListener('error', () => {});
        const errors = await Promise.all([
          failure(() => particles.emit(1).step(1).read()),
          failure(() => draw(new DynamicInstancedMesh(Geometry.box(), material, 1))),
          failure(() => renderer.pick(64, 64)),
        ]);
        return errors.map((error) => /\w+, line \d+/.exec(error?.message)?.[0]);
      },
      undefined,
      { allow: WGSL_COMPLAINTS },
    );
    assert.deepEqual(messages, ['update, line 1', 'vertex, line 1', 'vertex, line 1']);
  },
);
