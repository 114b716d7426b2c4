// Addresses above 2 GiB, and meshes too large for one buffer or texture.
import assert from 'node:assert/strict';
import { assertSamePicture, onBothBackends, WGSL_COMPLAINTS } from './harness.mjs';

onBothBackends(
  'drawing, reading, picking and reporting work at addresses above 2 GiB',
  async (kit, backend) => {
    const { DynamicInstancedMesh, GPUDynamicInstances, Geometry, Material, compare, failure, stage } = kit;
    kit.configure({ maxHeapBytes: 2 ** 32 });
    const engine = (await import('/dist/engine/root.js')).rootEngine();
    const { sampleScene } = await import('./sample-scene.mjs');
    // Whatever was collected would leave a gap at a low address.
    FinalizationRegistry.prototype.register = () => {};
    const use = async () => {
      const { renderer, draw } = await stage(backend);
      const { meshes, grow } = sampleScene();
      await draw(meshes);
      grow(100);
      const [handle] = meshes[0].addInstances({ positions: [0, 0, 10] });
      const picture = await draw(meshes);
      const hit = await renderer.pick(64, 64);
      const faulty = new Material({ shader: { glsl: { vertex: '\nnonsense;' }, wgsl: { vertex: '\nnonsense();' } } });
      renderer.addEventListener('error', () => {});
      const { message } = await failure(() => draw(new DynamicInstancedMesh(Geometry.box(), faulty, 1)));
      const facts = { picked: hit.object === meshes[0] && hit.handle === handle, message };
      if (backend === 'webgpu') {
        const particles = new GPUDynamicInstances(renderer, Geometry.box(), new Material({ lit: false }));
        particles.addInstances({ positions: [2, 0, 0], data: [1, 2, 3, 4] }).step(1);
        facts.particles = [...(await particles.read()).data, ...(await draw(particles)).at(2)];
      }
      return { picture, facts, address: meshes[0].instanceMatrix.array.byteOffset };
    };
    const low = await use();
    await kit.gpu.settle();
    // Never touched, so it takes addresses and no memory. The small blocks fill the gaps below it.
    engine.c._myr_alloc(2 ** 30, 2);
    while (engine.c._myr_alloc(1, 1) > 0);
    const high = await use();
    return { picture: compare(high.picture, low.picture, 0), facts: high.facts, address: high.address };
  },
  ({ picture, facts, address }, backend) => {
    assert.ok(address > 2 ** 31);
    assertSamePicture(picture, { tolerance: 0 });
    assert.ok(facts.picked);
    assert.match(facts.message, /vertex, line 2: .*nonsense/);
    if (backend === 'webgpu') assert.deepEqual(facts.particles, [1, 2, 3, 4, 255, 255, 255]);
  },
  { allow: WGSL_COMPLAINTS },
);

onBothBackends(
  'a mesh too large for one buffer or texture is drawn whole, and picked',
  async ({ DynamicInstancedMesh, Geometry, Material, stage }, backend) => {
    const { MANY_ATTRIBUTES, smallGpu } = await import('./gpu-faults.mjs');
    // A binding for 32,768 matrices.
    smallGpu(2 ** 21);
    const attributes = backend === 'webgl2' ? MANY_ATTRIBUTES : {};
    // One triangle on each pixel, which makes 61,009.
    const side = 247;
    const { renderer, camera } = await stage(backend, { size: side });
    const pixel = 8 / side;
    const triangle = new Geometry({ positions: [-0.4, -0.4, 0, 0.4, -0.4, 0, 0, 0.4, 0].map((x) => x * pixel) });
    const mesh = new DynamicInstancedMesh(triangle, new Material({ lit: false }), {
      capacity: side * side,
      attributes,
    });
    const positions = new Float32Array(side * side * 3);
    for (let i = 0; i < side * side; i++) {
      positions[i * 3] = ((i % side) + 0.5) * pixel - 4;
      positions[i * 3 + 1] = 4 - (Math.floor(i / side) + 0.5) * pixel;
    }
    const handles = mesh.addInstances({ positions });
    renderer.render(mesh, camera);
    const lit = (await renderer.readPixels()).reduce((sum, value, i) => sum + (i % 4 === 0 && value === 255), 0);
    const hit = await renderer.pick(side - 1, side - 1);
    return { lit, picked: hit?.handle === handles.at(-1), drawCalls: renderer.info.drawCalls };
  },
  (result) => assert.deepEqual(result, { lit: 247 * 247, picked: true, drawCalls: 2 }),
);

onBothBackends(
  'meshes that outgrow one buffer or texture are culled, sorted, edited and picked as on a large GPU',
  async (kit, backend) => {
    const { ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material, compare, seeded, stage } = kit;
    const large = await stage(backend, { size: 64 });
    const { MANY_ATTRIBUTES: attributes, smallGpu } = await import('./gpu-faults.mjs');
    smallGpu(2 ** 24);
    const small = await stage(backend, { size: 64 });
    const snippet = { vertex: 'color.b = extra15.w;' };
    const material = new Material({ lit: false, opacity: 0.5, shader: { glsl: snippet, wgsl: snippet } });
    const random = seeded(8);
    const batch = (count) => ({
      positions: Float32Array.from({ length: count * 3 }, (_, i) => (random() - 0.5) * (i % 3 === 2 ? 10 : 200)),
      colors: Float32Array.from({ length: count * 3 }, random),
      attributes: { extra15: Float32Array.from({ length: count * 4 }, random) },
    });
    const rounds = [];
    for (const Mesh of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      const mesh = new Mesh(Geometry.plane(), material, { attributes });
      const check = async (label) => {
        const picture = compare(await small.draw(mesh), await large.draw(mesh), 0);
        const picks = [];
        for (const { renderer } of [small, large])
          picks.push(await Promise.all([8, 30, 50].map(async (at) => (await renderer.pick(at, at))?.handle)));
        const draws = [small, large].map(({ renderer }) => renderer.info.drawCalls);
        rounds.push({ label: `${Mesh.name}, ${label}`, picture, picks, draws });
      };
      mesh.perObjectFrustumCulled = true;
      material.transparent = false;
      const first = mesh.addInstances(batch(50_000));
      for (const each of [small, large]) await each.draw(mesh);
      mesh.addInstances(batch(80_000));
      await check('grown');
      mesh.sortObjects = material.transparent = true;
      await check('far to near');
      material.transparent = false;
      mesh.addLevel(Geometry.box(), 20);
      mesh.removeInstances(first.subarray(0, 20_000));
      mesh.defragment();
      await check('near to far, with levels, defragmented');
      mesh.delete();
    }
    return rounds;
  },
  (rounds) => {
    for (const { label, picture, picks } of rounds) {
      assertSamePicture(picture, { tolerance: 0, label });
      assert.deepEqual(picks[0], picks[1], label);
      assert.ok(picks[0].some(Boolean), label);
    }
    // Proof that the small GPU had to split them.
    for (const { label, draws } of [...rounds.slice(0, 3), rounds[4]]) assert.ok(draws[0] > draws[1], label);
  },
);

onBothBackends(
  'a geometry, map or canvas past what the GPU allows is refused, and the renderer goes on',
  async ({ DynamicInstancedMesh, Geometry, Material, failure, stage }, backend) => {
    (await import('./gpu-faults.mjs')).smallGpu(2 ** 20);
    const { canvas, renderer, draw } = await stage(backend);
    const map = { width: 2049, height: 1, data: new Uint8Array(2049 * 4) };
    const plain = new Material({ lit: false });
    const huge = new Geometry({ positions: Float32Array.from({ length: 9 * 100_000 }, (_, i) => i % 7) });
    const errors = [
      await failure(() => renderer.setSize(2049, 1)),
      await failure(() => draw(new DynamicInstancedMesh(Geometry.box(), new Material({ map }), 1))),
    ];
    if (backend === 'webgpu') errors.push(await failure(() => draw(new DynamicInstancedMesh(huge, plain, 1))));
    return {
      errors,
      width: canvas.width,
      pixel: (await draw(new DynamicInstancedMesh(Geometry.box(), plain, 1))).at(0),
    };
  },
  ({ errors, width, pixel }) => {
    for (const { name, message } of errors) assert.match(`${name} ${message}`, /^RangeError .*exceeds what this GPU/);
    assert.deepEqual([width, pixel], [128, [255, 255, 255]]);
  },
);
