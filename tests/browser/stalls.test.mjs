// Calls that make the page wait for a real GPU. Software rendering hides the wait, so the calls are counted.
import assert from 'node:assert/strict';
import { assertSamePicture, onBothBackends } from './harness.mjs';
import { ALL_ROLES, inRoles, WEBGL2_ROLES } from './roles.mjs';

inRoles(
  ALL_ROLES,
  'a steady frame asks the GPU nothing and builds no shader',
  async (kit, role) => {
    const { BatchedInstancedMesh, Geometry, Material, at, callsIn, compare, named, questions, shaderWork } = kit;
    const { render, show, camera, isGuest } = await kit.stageAs(role);
    const { meshes, handles } = (await import('./sample-scene.mjs')).sampleScene();
    const batched = new BatchedInstancedMesh(new Material());
    const model = batched.addModel([{ geometry: Geometry.box(), material: new Material({ color: 0xff0000 }) }]);
    handles.push(batched.addInstances({ model, positions: [1, 1, 5, -1, 2, 5], colors: Array(6).fill(1) }));
    meshes.push(batched);
    const each = (edit) => () => {
      for (const [i, mesh] of meshes.entries()) edit(mesh, handles[i]);
    };
    const edits = {
      idle() {},
      'a moving camera': () => camera.lookAt([1, 2, 20], [0, 0, 0]),
      moves: each((mesh, [first]) => mesh.setInstanceMatrix(first, at(0.5, 1, 2))),
      colours: each((mesh, [first]) => mesh.setInstanceColor(first, 0x00ff00)),
      removals: each((mesh, [, second]) => mesh.removeInstance(second)),
      'a material': () => Object.assign(meshes[1].material, { color: 0xff8080, opacity: 0.8 }),
    };
    render(meshes);
    const waits = {};
    for (const [name, edit] of Object.entries(edits)) {
      edit();
      const calls = callsIn(() => render(meshes));
      const asked = [...questions(calls, isGuest), ...named(calls, /^(mapAsync|onSubmittedWorkDone)$/)];
      waits[name] = [...asked.map((call) => call.name), ...shaderWork(calls)];
    }
    const fresh = await kit.stageAs(role.split(' ')[0]);
    return { waits, picture: compare(show(meshes), fresh.show(meshes, camera), 0) };
  },
  ({ waits, picture }) => {
    for (const [name, calls] of Object.entries(waits)) assert.deepEqual(calls, [], `${name}: ${calls}`);
    assertSamePicture(picture);
  },
);

inRoles(
  WEBGL2_ROLES,
  'a frame that allocates checks for errors once, whatever the number and size of chunks, and a guest never',
  async ({ ChunkedInstancedMesh, Geometry, Material, callsIn, gpu, named, stageAs }, role) => {
    const { render, renderer } = await stageAs(role, 8);
    gpu.skipDraws();
    const [geometry, material] = [Geometry.plane(), new Material()];
    const chunked = (chunks, chunkSize) => {
      const mesh = new ChunkedInstancedMesh(geometry, material, { chunkSize });
      const zeros = new Float32Array(chunks * chunkSize * 3);
      mesh.addInstances({ positions: zeros, colors: zeros });
      return mesh;
    };
    render(chunked(1, 4));
    const many = Array.from({ length: 20 }, () => chunked(3, 16));
    return [chunked(1, 4), chunked(300, 4), chunked(30, 4096), chunked(3, 100_000), many].map((meshes) => {
      const calls = callsIn(() => render(meshes));
      return [named(calls, /^(getError|checkFramebufferStatus|finish)$/).length, renderer.info.instancesDrawn];
    });
  },
  (frames, role) =>
    assert.deepEqual(
      frames,
      [4, 1200, 122_880, 300_000, 960].map((instances) => [role === 'webgl2' ? 1 : 0, instances]),
    ),
);

inRoles(
  WEBGL2_ROLES,
  'each program is linked once, and all of a frame are linked before any is waited for',
  async ({ DynamicInstancedMesh, Geometry, Material, at, callsUntil, named, programQuestions, stageAs }, role) => {
    const { show, renderer } = await stageAs(role);
    const colors = ['1, 0, 0', '0, 1, 0', '0, 0, 1', '1, 1, 0'];
    const meshes = colors.map((rgb, i) => {
      const material = new Material({ lit: false, shader: { glsl: { fragment: `color.rgb = vec3(${rgb});` } } });
      return new DynamicInstancedMesh(Geometry.plane(), material, 1).setMatrixAt(0, at(i * 2 - 3));
    });
    let picture;
    const calls = await callsUntil(async () => {
      picture = show(meshes);
      await renderer.pick(8, 32);
      await renderer.readPixels();
      show(meshes.toReversed());
    });
    const links = named(calls, /^linkProgram$/);
    return {
      links: links.length,
      programs: new Set(links.map(({ parameters }) => parameters[0])).size,
      compiles: named(calls, /^compileShader$/).length,
      linkedFirst: calls.indexOf(links.at(-1)) < calls.indexOf(programQuestions(calls)[0]),
      shown: [-3, -1, 1, 3].map((x) => picture.at(x).join()),
    };
  },
  (result) =>
    assert.deepEqual(result, {
      links: 4,
      programs: 4,
      compiles: 8,
      linkedFirst: true,
      shown: ['255,0,0', '0,255,0', '0,0,255', '255,255,0'],
    }),
);

inRoles(
  WEBGL2_ROLES,
  'a faulty snippet among new programs is thrown by its frame, and the others still draw',
  async ({ DynamicInstancedMesh, Geometry, Material, at, failure, stageAs }, role) => {
    const { show } = await stageAs(role);
    const [red, faulty, blue] = ['color.gb *= 0.0;', '\ncolor.r = missing;', 'color.rg *= 0.0;'].map((fragment, i) => {
      const material = new Material({ lit: false, shader: { glsl: { fragment } } });
      return new DynamicInstancedMesh(Geometry.plane(), material, 1).setMatrixAt(0, at(i * 2 - 2));
    });
    const errors = [await failure(() => show([red, faulty, blue])), await failure(() => show([blue, faulty]))];
    const picture = show([red, blue]);
    return { errors, shown: [-2, 0, 2].map((x) => picture.at(x).join()) };
  },
  ({ errors, shown }) => {
    for (const error of errors) assert.match(error?.message, /^render: .*shader.glsl.fragment, line 2: .*missing/);
    assert.deepEqual(shown, ['255,0,0', '0,0,0', '0,0,255']);
  },
);

onBothBackends(
  'powerPreference goes to the browser, also after a loss, and nothing is asked for by default',
  async ({ createRenderer, failure }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const [owner, method] = backend === 'webgl2' ? [HTMLCanvasElement, 'getContext'] : [GPU, 'requestAdapter'];
    const original = owner.prototype[method];
    let asked;
    owner.prototype[method] = function (...parameters) {
      asked.push(parameters[backend === 'webgl2' ? 1 : 0]?.powerPreference ?? 'nothing');
      return original.apply(this, parameters);
    };
    const requests = [];
    for (const powerPreference of [undefined, 'default', 'high-performance', 'low-power']) {
      asked = [];
      const canvas = document.createElement('canvas');
      const renderer = await createRenderer({ canvas, backend, powerPreference });
      // A restored context keeps the attributes that it was made with.
      if (backend === 'webgpu') await loseGpu({ canvas, renderer }).restore();
      renderer.dispose();
      requests.push(asked);
    }
    asked = [];
    const canvas = document.createElement('canvas');
    return {
      requests,
      error: await failure(() => createRenderer({ canvas, backend, powerPreference: 'fast' })),
      asked,
    };
  },
  ({ requests, error, asked }, backend) => {
    // WebGL has a word for no preference, which WebGPU would refuse.
    const spelt = requests.map((each) =>
      each.map((one) => (backend === 'webgl2' && one === 'default' ? 'nothing' : one)),
    );
    const expected = ['nothing', 'nothing', 'high-performance', 'low-power'];
    assert.deepEqual(
      spelt,
      expected.map((one) => Array(backend === 'webgpu' ? 2 : 1).fill(one)),
    );
    assert.match(error?.message, /^createRenderer: powerPreference .*low-power/);
    assert.deepEqual(asked, []);
  },
);
