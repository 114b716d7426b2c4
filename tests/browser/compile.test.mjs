// `compile` builds programs and pipelines without waiting, and leaves the next frame nothing to build.
import assert from 'node:assert/strict';
import { assertSamePicture } from './harness.mjs';
import { ALL_ROLES, COMPILING_ROLES, inRoles, PARALLEL_ROLES, WEBGL2_ROLES, WEBGPU_ROLES } from './roles.mjs';

inRoles(
  ALL_ROLES,
  'after compile the first frame builds nothing, for meshes that were hidden, empty or out of view too',
  async ({ callsIn, callsUntil, compare, named, shaderWork, stageAs }, role) => {
    const { variedScene } = await import('./varied-scene.mjs');
    const [ours, unprepared] = [await stageAs(role), await stageAs(role.split(' ')[0])];
    const [scene, twin] = [variedScene(), variedScene()];
    const compiling = await callsUntil(() => ours.renderer.compile(scene.meshes));
    for (const each of [scene, twin]) each.reveal();
    let [shown, expected] = [];
    const first = callsIn(() => {
      shown = ours.show(scene.meshes);
    });
    const control = callsIn(() => {
      expected = unprepared.show(twin.meshes);
    });
    const links = named(compiling, /^linkProgram$/).map(({ parameters }) => parameters[0]);
    return {
      unwanted: named(compiling, /^(createRenderPipeline|draw(Elements|Indexed).*|finish)$/).map(({ name }) => name),
      relinked: links.length - new Set(links).size,
      first: shaderWork(first),
      again: shaderWork(await callsUntil(() => ours.renderer.compile(scene.meshes))),
      otherwise: named(control, /^(linkProgram|createRenderPipeline)$/).length,
      picture: compare(shown, expected, 0),
    };
  },
  ({ picture, otherwise, ...rest }) => {
    assert.deepEqual(rest, { unwanted: [], relinked: 0, first: [], again: [] });
    assert.ok(otherwise >= 12, `a frame without compile built ${otherwise}`);
    assertSamePicture(picture, { tolerance: 0 });
  },
);

inRoles(
  [...WEBGL2_ROLES, ...PARALLEL_ROLES],
  'compile polls the links, or else a fence, and asks for their outcome only when they are done',
  async (kit, role) => {
    const { COMPLETION_STATUS, callsIn, callsUntil, named, programQuestions, questions, shaderWork, slow } = kit;
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, show, isGuest } = await kit.stageAs(role);
    const meshes = ['r', 'g', 'b'].map((part, i) =>
      square(snippetMaterial(`color.${part} = 0.0;`, { lit: false }), i * 2 - 2),
    );
    const outcome = {};
    const calls = await callsUntil(async (log) => {
      slow.busy = true;
      const compiling = kit.watched(renderer.compile(meshes));
      await slow.refuse(8);
      outcome.early = compiling.settled;
      outcome.linked = named(log, /^linkProgram$/).length;
      outcome.polls = [
        ...new Set(
          questions(log, isGuest)
            .filter(({ name }) => name !== 'getExtension')
            .map(({ name, parameters }) => (parameters[1] === COMPLETION_STATUS ? 'completion' : name)),
        ),
      ];
      slow.busy = false;
      await compiling.promise;
    });
    const { LINK_STATUS } = WebGL2RenderingContext;
    outcome.outcomes = programQuestions(calls).filter(({ parameters }) => parameters[1] === LINK_STATUS).length;
    outcome.timeouts = named(calls, /^clientWaitSync$/).filter(({ parameters }) => parameters[2] !== 0).length;
    outcome.fencesLeft = named(calls, /^fenceSync$/).length - named(calls, /^deleteSync$/).length;
    outcome.first = shaderWork(callsIn(() => show(meshes)));
    const picture = show(meshes);
    return { ...outcome, shown: [-2, 0, 2].map((x) => picture.at(x).join()) };
  },
  (outcome, role) =>
    assert.deepEqual(outcome, {
      early: false,
      linked: 3,
      polls: [PARALLEL_ROLES.includes(role) ? 'completion' : 'clientWaitSync'],
      outcomes: 3,
      timeouts: 0,
      fencesLeft: 0,
      first: [],
      shown: ['0,255,255', '255,0,255', '255,255,0'],
    }),
);

inRoles(
  COMPILING_ROLES,
  'compiles at once share their work and each waits for it, and a frame meanwhile is drawn in full',
  async ({ callsIn, callsUntil, named, shaderWork, slow, stageAs, watched }, role) => {
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const meshes = ['r', 'g', 'b'].map((part, i) =>
      square(snippetMaterial(`color.${part} = 0.0;`, { lit: false }), i * 2 - 2),
    );
    const [cyan, magenta, yellow] = meshes;
    const colorsOf = (picture) => [-2, 0, 2].map((x) => picture.at(x).join());
    const outcome = {};
    const calls = await callsUntil(async () => {
      slow.busy = true;
      const compiles = [[cyan, magenta], [magenta, yellow], magenta].map((each) => watched(renderer.compile(each)));
      await slow.refuse(12);
      outcome.early = compiles.map(({ settled }) => settled);
      outcome.meanwhile = colorsOf(show(cyan));
      slow.busy = false;
      outcome.answers = (await Promise.all(compiles.map(({ promise }) => promise))).map(String);
    });
    outcome.built = named(calls, /^(linkProgram|createRenderPipelineAsync)$/).length;
    outcome.first = shaderWork(callsIn(() => show(meshes)));
    return { ...outcome, shown: colorsOf(show(meshes)) };
  },
  (outcome) =>
    assert.deepEqual(outcome, {
      early: [false, false, false],
      meanwhile: ['0,255,255', '0,0,0', '0,0,0'],
      answers: ['undefined', 'undefined', 'undefined'],
      built: 3,
      first: [],
      shown: ['0,255,255', '255,0,255', '255,255,0'],
    }),
);

inRoles(
  ALL_ROLES,
  'compile leaves the last frame as it was, to pick, to read and in info',
  async ({ Picture, at, compare, stageAs }, role) => {
    const { snippetMaterial, square, variedScene } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const mesh = square(snippetMaterial('color.r = 0.0;'), 2);
    const counts = () =>
      ['drawCalls', 'instancesDrawn', 'bytesUploaded', 'bytesCopied'].map((key) => renderer.info[key]);
    const shown = show(mesh);
    const before = counts();
    mesh.setMatrixAt(0, at(-2));
    mesh.addInstances({ positions: Array(30).fill(0) });
    const compiling = renderer.compile([...variedScene().meshes.slice(0, 3), mesh]);
    const look = async () => [counts(), (await renderer.pick(48, 32))?.object === mesh, await renderer.pick(16, 32)];
    const meanwhile = await look();
    await compiling;
    await renderer.compile([]);
    const picture = compare(new Picture(await renderer.readPixels(), 64, 64), shown, 0);
    return { before, looks: [meanwhile, await look()], picture, next: show(mesh).at(-2).join() !== '0,0,0' };
  },
  ({ before, looks, picture, next }) => {
    assert.deepEqual(looks, Array(2).fill([before, true, null]));
    assertSamePicture(picture, { tolerance: 0 });
    assert.ok(next);
  },
);

inRoles(
  ALL_ROLES,
  'compile prepares for a camera that mirrors or has reversed depth',
  async ({ Camera, THREE, callsIn, shaderWork, stageAs }, role) => {
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const lens = (reversed) => new THREE.Matrix4().makeOrthographic(-4, 4, 4, -4, -5, 5, undefined, reversed);
    const cameras = [
      Camera.fromViewProjection(lens(false).scale(new THREE.Vector3(-1, 1, 1))),
      Camera.fromViewProjection(lens(true), { clipDepth: 'reversed' }),
    ];
    const results = [];
    for (const [i, camera] of cameras.entries()) {
      const mesh = square(snippetMaterial(`color.${'rg'[i]} = 0.0;`, { lit: false }), 2);
      await renderer.compile(mesh, camera);
      const first = shaderWork(callsIn(() => show(mesh, camera)));
      const picture = show(mesh, camera);
      results.push([first, picture.at(-2).join(), picture.at(2).join()]);
    }
    return results;
  },
  (results) =>
    assert.deepEqual(results, [
      [[], '0,255,255', '0,0,0'],
      [[], '0,0,0', '255,0,255'],
    ]),
);

inRoles(
  WEBGPU_ROLES,
  'compile prepares GPU instances',
  async ({ GPUDynamicInstances, Geometry, at, callsIn, shaderWork, stageAs }, role) => {
    const { snippetMaterial } = await import('./varied-scene.mjs');
    const { renderer, show } = await stageAs(role);
    const material = snippetMaterial('color.g = 0.0;', { lit: false });
    const particles = new GPUDynamicInstances(renderer, Geometry.plane(), material, {});
    await renderer.compile(particles);
    particles.addInstances({ matrices: at(2).elements });
    particles.step(0);
    return [shaderWork(callsIn(() => show(particles))), show(particles).at(2)];
  },
  (result) => assert.deepEqual(result, [[], [255, 0, 255]]),
);

inRoles(
  ['webgpu guest'],
  "compile prepares for the target that it is given, or else for the last frame's",
  async ({ callsIn, callsUntil, named, shaderWork, stageAs }, role) => {
    const { snippetMaterial, square } = await import('./varied-scene.mjs');
    const { renderer, camera, device } = await stageAs(role);
    const texture = (format) =>
      device.createTexture({ size: [8, 8], format, sampleCount: 4, usage: GPUTextureUsage.RENDER_ATTACHMENT });
    const target = { color: texture('rgba16float'), depth: texture('depth24plus-stencil8') };
    const results = [];
    for (const [i, given] of [target, undefined].entries()) {
      const mesh = square(snippetMaterial(`color.${'rg'[i]} = 0.0;`));
      const calls = await callsUntil(() => renderer.compile(mesh, undefined, given));
      const formats = named(calls, /^createRenderPipelineAsync$/).map(({ parameters: [pipeline] }) =>
        [pipeline.fragment.targets[0].format, pipeline.depthStencil.format, pipeline.multisample.count].join(),
      );
      results.push([formats, shaderWork(callsIn(() => renderer.render(mesh, camera, target)))]);
    }
    return results;
  },
  (results) => assert.deepEqual(results, Array(2).fill([['rgba16float,depth24plus-stencil8,4'], []])),
);
