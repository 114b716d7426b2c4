// What drawing a BatchedInstancedMesh asks of the GPU, and what it leaves there.
import assert from 'node:assert/strict';
import { BATCHED, drawn, GPU } from './harness.mjs';

const ON_GL = { on: BATCHED.on.filter(({ renderer, forceWebGL }) => forceWebGL || renderer === 'WebGLRenderer') };

drawn(
  'a batched mesh takes one multi-draw for each material and pass, and gives the same picture without the extension',
  async ({ BatchedInstancedMesh, above, anotherStage, draw, ground, lambert, nineMeshes, renderer, same, sun }) => {
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80)]);
    const mesh = BatchedInstancedMesh.from(plain);
    const extension = renderer.getContext().getExtension('WEBGL_multi_draw');
    const { multiDrawElementsInstancedWEBGL } = extension ?? {};
    let multiDraws = 0;
    Object.assign(extension ?? {}, {
      multiDrawElementsInstancedWEBGL(...parameters) {
        multiDraws++;
        multiDrawElementsInstancedWEBGL.apply(this, parameters);
      },
    });
    sun.castShadow = true;
    const withIt = await draw([mesh, ground], above);
    const expected = await draw([plain, ground], above);
    same('with it', withIt, expected);

    const { prototype } = WebGL2RenderingContext;
    const { getExtension, getSupportedExtensions } = prototype;
    prototype.getExtension = function (name) {
      return name === 'WEBGL_multi_draw' ? null : getExtension.call(this, name);
    };
    prototype.getSupportedExtensions = function () {
      return getSupportedExtensions.call(this).filter((name) => name !== 'WEBGL_multi_draw');
    };
    const other = await anotherStage();
    other.sun.castShadow = true;
    const without = await other.draw([mesh, ground], above);
    same('without it', without, expected);
    return { calls: extension && [multiDraws, withIt.draws], without: without.instances };
  },
  ({ calls, without }) => {
    if (calls) assert.deepEqual(calls, [4, 0]);
    assert.equal(without, 18);
  },
  ON_GL,
);

drawn(
  'a batched mesh uploads only what has changed',
  async ({ THREE, BatchedInstancedMesh, at, draw, flatCamera, ground, lambert, scene }) => {
    const mesh = new BatchedInstancedMesh(lambert(0xff8060));
    const shape = () => new THREE.BoxGeometry(0.2, 0.2, 0.2);
    const models = Array.from({ length: 100 }, () => mesh.addModel(shape()));
    for (let i = 0; i < 3000; i++) mesh.addInstance(models[i % 100], at((i % 300) - 150, Math.floor(i / 300) - 4.5, 0));
    const camera = flatCamera(0.5);
    const uploaded = async () => (await draw([mesh, ground], camera)).uploaded;
    const bytes = { first: await uploaded(), still: await uploaded() };
    camera.position.x += 3;
    bytes.moving = await uploaded();
    mesh.setInstanceMatrix(mesh.handles()[0], at(-140, 0, 0));
    bytes.edit = await uploaded();
    mesh.addModel(shape());
    bytes.model = await uploaded();
    const point = Object.assign(new THREE.PointLight(0xffffff, 30, 6), { castShadow: true });
    point.shadow.mapSize.set(32, 32);
    point.position.set(0, 0, 1);
    scene.add(point);
    mesh.castShadow = true;
    return { ...bytes, firstWithLight: await uploaded(), stillWithLight: await uploaded() };
  },
  ({ first, still, moving, edit, model, firstWithLight, stillWithLight }) => {
    // The camera sees 8 by 8 instances, of 8 models. A box has 24 vertices of 32 bytes, and 36 indices.
    const box = 24 * 32 + 36 * 4;
    assert.ok(first > 100 * box && firstWithLight > 0);
    assert.deepEqual([still, stillWithLight], [0, 0]);
    assert.ok(moving > 0 && moving <= 8 * 64 + 32 * 8, `a moving camera uploads ${moving} B`);
    assert.ok(edit > 0 && edit <= 64, `an edit uploads ${edit} B`);
    assert.ok(model > 0 && model <= box, `a model uploads ${model} B`);
  },
  BATCHED,
);

drawn(
  'memory stays flat while models stream through a batched mesh, and is freed with it',
  async ({ THREE, BatchedInstancedMesh, above, at, draw, gpu, ground, heapInUse, lambert, placeOf, sun }) => {
    const materials = [lambert(0xff8060), lambert(0x60ff80)];
    const usage = async () => {
      await draw(ground, above);
      return { objects: gpu.liveObjects, heap: await heapInUse() };
    };
    const stream = async (mesh, steps) => {
      for (let step = 0; step < steps; step++) {
        const geometry = new THREE.SphereGeometry(0.5, 6 + (step % 3), 5);
        const model = mesh.addModel([{ geometry, material: materials[step % 2], matrix: at(0, 0.1, 0) }]);
        mesh.addInstance(model, placeOf(step % 6));
        if (mesh.models().length > 1 + (step % 2)) mesh.removeModel(mesh.models()[0]);
        await draw([mesh, ground], above);
      }
    };
    const create = () => Object.assign(new BatchedInstancedMesh(materials[0]), { castShadow: true });
    sun.castShadow = true;
    // Renderers keep programs for as long as their materials.
    const first = create();
    await stream(first, 6);
    first.delete();
    const before = await usage();
    const mesh = create();
    // The table of handles grows until it starts to use old ones again.
    const model = mesh.addModel(new THREE.BoxGeometry());
    for (let i = 0; i < 5000; i++) mesh.removeInstance(mesh.addInstance(model));
    await stream(mesh, 12);
    const early = await usage();
    await stream(mesh, 12);
    const late = await usage();
    mesh.delete();
    return { before, early, late, after: await usage() };
  },
  ({ before, early, late, after }) => {
    assert.ok(early.objects > before.objects && early.heap > before.heap);
    assert.deepEqual({ late, after }, { late: early, after: before });
  },
  BATCHED,
);

drawn(
  'two renderers draw one batched mesh, whichever sees an edit first',
  async ({ THREE, above, anotherStage, at, draw, lambert, trackerOf, nodes, same }) => {
    const tracker = trackerOf([lambert(0xff8060), lambert(0x60ff80)]);
    const { mesh } = tracker;
    const draws = [draw, (await anotherStage()).draw];
    if (nodes) draws.push((await anotherStage({ renderer: 'WebGLRenderer' })).draw);
    await draw(mesh, above);
    for (let round = 0; round < 4; round++) {
      const geometry = new THREE.TetrahedronGeometry(0.6 + 0.1 * round);
      tracker.removeModel(mesh.models()[0]);
      tracker.add(tracker.addModel([{ geometry }]), at(round - 2, 1.5, 0));
      draws.reverse();
      for (const [i, each] of draws.entries())
        same(`round ${round}, renderer ${i}`, await each(mesh, above), await each(tracker.plain(), above));
    }
  },
  undefined,
  BATCHED,
);

drawn(
  'a batched mesh comes back with a lost context, with the edits made meanwhile',
  async ({ above, at, draw, ground, lambert, trackerOf, likePlain, renderer, scene, sun }) => {
    const tracker = trackerOf([lambert(0xff8060), lambert(0x60ff80)]);
    const { mesh } = tracker;
    const event = (name) =>
      new Promise((resolve) => renderer.domElement.addEventListener(name, resolve, { once: true }));
    mesh.castShadow = sun.castShadow = true;
    let unlikeThis = await draw([mesh, ground], above);
    for (const round of [0, 1]) {
      const lost = event('webglcontextlost');
      renderer.forceContextLoss();
      // Before the renderer knows, and with a shader that it has yet to compile.
      mesh.addAttribute(`extra${round}`, { itemSize: 1 });
      renderer.debug.checkShaderErrors = false;
      renderer.render(scene, above);
      await lost;
      tracker.add(mesh.models()[round], at(round, 2, 0));
      await draw([mesh, ground], above);
      renderer.forceContextRestore();
      await event('webglcontextrestored');
      renderer.setClearColor(0, 1);
      unlikeThis = await likePlain(`round ${round}`, tracker.plain(), { mesh, beside: [ground], unlikeThis });
    }
    mesh.delete();
    await draw(ground, above);
  },
  undefined,
  { on: BATCHED.on.slice(0, 2), allow: /Context (Lost|Restored)|CONTEXT_LOST_WEBGL/ },
);

drawn(
  'on WebGPURenderer, a batched mesh without the webgpu entry says what to import',
  ({ above, draw, lambert, trackerOf }) => draw(trackerOf([lambert(0xff8060)]).mesh, above).catch(String),
  (error) => assert.match(error, /^TypeError: .*import it from 'myriad-mesh\/three\/webgpu'/),
  { on: [GPU] },
);
