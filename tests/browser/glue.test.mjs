// Emscripten's tables of GPU objects, which no public figure shows, and the rules of both APIs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, inPage, onBothBackends, WGSL_COMPLAINTS } from './harness.mjs';

onBothBackends(
  "renderers that draw, pick, grow and lose their GPU leave Emscripten's tables empty, and do not lengthen them",
  async ({ GPUDynamicInstances, Geometry, gpu, stage }, backend) => {
    const engine = (await import('/dist/engine/root.js')).rootEngine();
    const { loseGpu, nextTask } = await import('./gpu-faults.mjs');
    const { sampleScene } = await import('./sample-scene.mjs');
    const rounds = [];
    for (let round = 0; round < 2; round++) {
      const ours = await stage(backend, { size: 16, antialias: true });
      const { meshes, grow } = sampleScene();
      if (backend === 'webgpu') meshes.push(new GPUDynamicInstances(ours.renderer, Geometry.box()).emit(2000).step(1));
      await ours.draw(meshes);
      await loseGpu(ours).restore();
      grow(50);
      await ours.draw(meshes);
      await ours.renderer.pick(8, 8);
      const tables = () => [
        ...Object.values(engine.c.GL).filter(Array.isArray),
        ...Object.values(engine.c.WebGPU).flatMap(({ objects }) => (objects ? [Object.values(objects)] : [])),
      ];
      const inUse = tables().flat().filter(Boolean).length;
      ours.renderer.dispose();
      await gpu.settle();
      await nextTask();
      rounds.push({
        inUse,
        left: tables().flat().filter(Boolean).length,
        lengths: tables().map(({ length }) => length),
      });
    }
    return rounds;
  },
  ([first, second]) => {
    assert.ok(first.inUse > 10);
    assert.deepEqual([first.left, second.left], [0, 0]);
    assert.deepEqual(second.lengths, first.lengths);
  },
  { allow: /CONTEXT_LOST_WEBGL/ },
);

test('drawing goes on after 2,147,483,648 WebGPU objects of each kind', needing('webgpu'), async () => {
  const pictures = await inPage(async ({ compare, stage }) => {
    const engine = (await import('/dist/engine/root.js')).rootEngine();
    const { sampleScene } = await import('./sample-scene.mjs');
    const { draw } = await stage('webgpu');
    const { meshes } = sampleScene();
    const expected = await draw(meshes);
    for (const table of Object.values(engine.c.WebGPU)) if (table.objects) table.nextId = 2 ** 31 - 2;
    return [compare(await draw(sampleScene().meshes), expected), compare(await draw(meshes), expected)];
  });
  for (const picture of pictures) assertSamePicture(picture);
});

onBothBackends(
  'a chunk grows inside the storage that sorted chunks share, though no API copies within one object',
  async ({ ChunkedInstancedMesh, Geometry, Material, compare, seeded, stage }, backend) => {
    const { renderer, draw } = await stage(backend);
    const random = seeded(2);
    const mesh = new ChunkedInstancedMesh(Geometry.plane(0.3, 0.3), new Material({ transparent: true, opacity: 0.5 }));
    mesh.sortObjects = true;
    const add = (count, group) =>
      mesh.addInstances({ positions: Array.from({ length: count * 3 }, () => random.between(-4, 4)), group });
    add(1000, 'large');
    add(60, 'small');
    await draw(mesh);
    add(60, 'small');
    const grown = await draw(mesh);
    const { bytesCopied } = renderer.info;
    mesh.dispose();
    return { bytesCopied, picture: compare(grown, await draw(mesh), 0) };
  },
  ({ bytesCopied, picture }) => {
    assert.ok(bytesCopied >= 60 * 64 && bytesCopied < 1000 * 64, `${bytesCopied} bytes copied`);
    assertSamePicture(picture, { tolerance: 0 });
  },
);

test('a drawing buffer smaller than its canvas shows the whole frame', async () => {
  const colors = await inPage(async ({ DynamicInstancedMesh, Geometry, Material, Picture, at, stage }) => {
    const { canvas, renderer, camera } = await stage('webgl2', { size: 64 });
    const mesh = new DynamicInstancedMesh(Geometry.plane(), new Material({ lit: false }));
    mesh.addInstance(at(-3, -3), 0xff0000);
    mesh.addInstance(at(3, 3), 0x00ff00);
    // As if the browser had granted a canvas of 256 only 64 pixels a side.
    for (const side of ['width', 'height']) Object.defineProperty(canvas, side, { value: 256, configurable: true });
    renderer.render(mesh, camera);
    for (const side of ['width', 'height']) delete canvas[side];
    const shown = Picture.ofCanvas(canvas);
    return [shown.at(-3, -3), shown.at(3, 3), shown.at(0, 0)];
  });
  assert.deepEqual(colors, [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 0],
  ]);
});

test('flat values come from the first vertex where the browser offers that as faster', async () => {
  const chosen = await inPage(async ({ stage }) => {
    const chosen = [];
    const extension = { FIRST_VERTEX_CONVENTION_WEBGL: 0x8e4d, provokingVertexWEBGL: (mode) => chosen.push(mode) };
    WebGL2RenderingContext.prototype.getExtension = (name) => (name === 'WEBGL_provoking_vertex' ? extension : null);
    await stage('webgl2');
    return chosen;
  });
  assert.deepEqual(chosen, [0x8e4d]);
});

test(
  "a compiler's message that arrives when the heap is full is reported, and harms nothing",
  needing('webgpu'),
  async () => {
    const { message, picture } = await inPage(
      async ({ DynamicInstancedMesh, Geometry, Material, compare, stage }) => {
        const engine = (await import('/dist/engine/root.js')).rootEngine();
        const { next } = await import('./gpu-faults.mjs');
        const { sampleScene } = await import('./sample-scene.mjs');
        // Whatever was collected would make room.
        FinalizationRegistry.prototype.register = () => {};
        const { renderer, camera, draw } = await stage('webgpu');
        const expected = await draw(sampleScene().meshes);
        const material = new Material({ shader: { wgsl: { vertex: `${'long'.repeat(5000)}();` } } });
        renderer.render(new DynamicInstancedMesh(Geometry.box(), material, 1), camera);
        const ballast = [];
        for (let size = 2 ** 30; size >= 1; size /= 2) {
          do ballast.push(engine.c._myr_alloc(size, 1));
          while (ballast.at(-1));
        }
        const { error } = await next(renderer, 'error');
        for (const block of ballast) engine.c._myr_release(block);
        return {
          message: error.message,
          picture: compare(await (await stage('webgpu')).draw(sampleScene().meshes), expected),
        };
      },
      undefined,
      { allow: WGSL_COMPLAINTS },
    );
    assert.match(message, /^render: the material's shader: it did not compile/);
    assertSamePicture(picture, { tolerance: 0 });
  },
);

test("an overlay that uses an owner's context between frames does not spoil the next", async () => {
  const picture = await inPage(async ({ compare, stage }) => {
    const { meshes } = (await import('./sample-scene.mjs')).sampleScene();
    const { canvas, draw } = await stage('webgl2');
    const expected = await draw(meshes);
    const gl = canvas.getContext('webgl2');
    gl.disable(gl.DEPTH_TEST);
    for (const target of [gl.ARRAY_BUFFER, gl.ELEMENT_ARRAY_BUFFER]) gl.bindBuffer(target, gl.createBuffer());
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    return compare(await draw(meshes), expected);
  });
  assertSamePicture(picture, { tolerance: 0 });
});

test('destroying a renderer ends picks whose callbacks each start the next, as a C program may have them', async () => {
  const found = await inPage(
    async ({ DynamicInstancedMesh, Geometry, stage }) => {
      const { c } = (await import('/dist/engine/root.js')).rootEngine();
      const { openTicket } = await import('/dist/engine/host.js');
      const { NATIVE } = await import('/dist/render/RenderItems.js');
      const { renderer, camera } = await stage('webgl2', { size: 16 });
      renderer.render(new DynamicInstancedMesh(Geometry.box(), undefined, 1), camera);
      const pointer = renderer[NATIVE]();
      const found = [];
      const ticket = openTicket((status, _item, handle) => {
        found.push(handle !== 0);
        if (status === 0 && found.length < 10) c._myr_js_pick(pointer, 8, 8, ticket);
      });
      c._myr_js_pick(pointer, 8, 8, ticket);
      renderer.dispose();
      return found;
    },
    undefined,
    { allow: /without waiting on a fence|pipeline stalls/ },
  );
  assert.deepEqual(found, [true, false]);
});
