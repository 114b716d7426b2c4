// Bytes and objects, counted at the graphics API.
import assert from 'node:assert/strict';
import { withCycles } from '../support/soak.mjs';
import { assertSamePicture, onBothBackends, onBothClasses } from './harness.mjs';

onBothBackends(
  'an idle frame uploads nothing, and edits upload only their rows',
  async ({ Camera, ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material, at, gpu, stage }, backend) => {
    const { renderer } = await stage(backend, { size: 8 });
    gpu.skipDraws();
    const camera = Camera.orthographic({ near: -1 });
    const speck = new Geometry({ positions: Array(9).fill(0) });
    const results = [];
    for (const Class of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      const mesh = new Class(speck, new Material());
      const handles = mesh.addInstances({ positions: new Float32Array(300_000), colors: new Float32Array(300_000) });
      const frame = (edit) => {
        edit?.();
        const counts = gpu.during(() => renderer.render(mesh, camera));
        if (counts.uploaded !== renderer.info.bytesUploaded || counts.draws !== renderer.info.drawCalls)
          throw new Error('info disagrees');
        return counts;
      };
      frame();
      const idle = frame();
      results.push({
        idle: idle.uploaded + idle.uniforms,
        one: frame(() => mesh.setInstanceMatrix(handles[777], at(0.5))).uploaded,
        scattered: frame(() =>
          Array.from({ length: 100 }, (_, i) => mesh.setInstanceMatrix(handles[i * 997], at(0.25))),
        ).uploaded,
        color: frame(() => mesh.setInstanceColor(handles[5], 0xff0000)).uploaded,
        removal: frame(() => mesh.removeInstance(handles[9])).uploaded,
      });
      mesh.delete();
    }
    return results;
  },
  (results) => assert.deepEqual(results, Array(2).fill({ idle: 0, one: 64, scattered: 6400, color: 12, removal: 64 })),
);

onBothBackends(
  'direct writes upload their ranges, many edits take few calls, and moving the count uploads each row once',
  async ({ Camera, DynamicInstancedMesh, Geometry, at, gpu, stage }, backend) => {
    const { renderer } = await stage(backend, { size: 8 });
    gpu.skipDraws();
    const camera = Camera.orthographic({ near: -1 });
    const mesh = new DynamicInstancedMesh(new Geometry({ positions: Array(9).fill(0) }), undefined, {
      count: 100,
      capacity: 40_000,
    });
    const frame = (edit) => {
      edit?.();
      return gpu.during(() => renderer.render(mesh, camera));
    };
    frame();
    const counts = [300, 50, 300, 40_000].map((count) => frame(() => Object.assign(mesh, { count })).uploaded);
    const setter = frame(() =>
      Object.assign(mesh.setMatrixAt(3, at(0.1)).instanceMatrix, { needsUpdate: true }),
    ).uploaded;
    const { array } = mesh.instanceMatrix;
    const ranged = frame(() => {
      array[16 * 7 + 12] = 0.5;
      mesh.instanceMatrix.addUpdateRange(16 * 7 + 12, 1);
      mesh.instanceMatrix.needsUpdate = true;
    }).uploaded;
    const whole = frame(() => Object.assign(mesh.instanceMatrix, { needsUpdate: true })).uploaded;
    const { uploads } = frame(() => Array.from({ length: 10_000 }, (_, i) => mesh.setMatrixAt(i * 4, at(0.2))));
    return { counts, setter, ranged, whole, fewCalls: uploads < 600 };
  },
  (result) =>
    assert.deepEqual(result, {
      counts: [200 * 64, 0, 0, 39_700 * 64],
      setter: 64,
      ranged: 64,
      whole: 40_000 * 64,
      fewCalls: true,
    }),
);

onBothBackends(
  'growth uploads only the new instances, copies the rest on the GPU and frees the old storage',
  async ({ ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material, compare, gpu, seeded, stage }, backend) => {
    const { renderer, camera, draw } = await stage(backend);
    const random = seeded(1);
    const data = (count) => {
      const numbers = (low, high) => Float32Array.from({ length: count * 3 }, () => random.between(low, high));
      return { positions: numbers(-4, 4), scales: numbers(0.05, 0.1), colors: numbers(0.2, 1) };
    };
    const grow = (mesh, counts) =>
      counts
        .map((count) => {
          mesh.addInstances(data(count));
          const { uploaded, copied } = gpu.during(() => renderer.render(mesh, camera));
          return {
            count,
            uploaded,
            copied,
            reported: renderer.info.bytesCopied,
            objects: [gpu.liveObjects, renderer.info.gpuObjects],
          };
        })
        .slice(1);
    const dynamic = new DynamicInstancedMesh(Geometry.plane(), new Material(), { capacity: 7 });
    const doubling = grow(dynamic, [7, ...Array.from({ length: 10 }, (_, i) => 7 * 2 ** i)]);
    const chunked = new ChunkedInstancedMesh(Geometry.plane(), new Material(), { chunkSize: 1000 });
    const chunks = grow(chunked, Array(12).fill(333));
    const picture = compare(await draw([dynamic, chunked]), await draw([dynamic.clone(), chunked.clone()]), 0);
    return { doubling, chunks, picture };
  },
  ({ doubling, chunks, picture }) => {
    const bytes = 64 + 12;
    for (const { count, uploaded, copied, reported, objects } of doubling) {
      assert.deepEqual(
        [uploaded, copied, reported, objects],
        [count * bytes, count * bytes, count * bytes, doubling[0].objects],
      );
    }
    for (const { count, uploaded, copied } of chunks)
      assert.deepEqual([uploaded, copied < 1000 * bytes], [count * bytes, true]);
    assert.deepEqual([picture.different, picture.covered > 5000], [0, true]);
  },
);

onBothBackends(
  'meshes and chunks out of view are neither drawn nor uploaded',
  async ({ ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material, at, gpu, stage }, backend) => {
    const { renderer, camera } = await stage(backend);
    const [geometry, material] = [Geometry.plane(), new Material()];
    const frame = (meshes) => {
      const { draws, instances, uploaded } = gpu.during(() => renderer.render(meshes, camera));
      return [draws, instances, uploaded];
    };
    frame(new DynamicInstancedMesh(geometry, material, 1));
    const away = new DynamicInstancedMesh(geometry, material, 1).setMatrixAt(0, at(100));
    const world = new ChunkedInstancedMesh(geometry, material);
    for (const x of [-100, 0, 100]) world.addInstances({ positions: [x, 0, 0, x, 1, 0], group: x });
    const results = [frame([away, world])];
    away.boundingSphere = { center: { x: 0, y: 0, z: 0 }, radius: 1 };
    world.frustumCulled = false;
    results.push(frame(away), frame(world), frame(Object.assign(world, { visible: false })));
    return results;
  },
  (results) =>
    assert.deepEqual(results, [
      [1, 2, 128],
      [1, 1, 64],
      [3, 6, 256],
      [0, 0, 0],
    ]),
);

onBothBackends(
  'meshes, geometries, materials and renderers free all that they hold',
  async ({ ChunkedInstancedMesh, Geometry, Material, gpu, memoryStats, stage }, backend) => {
    const usage = () => [gpu.liveObjects, memoryStats().bytesInUse];
    const atFirst = usage();
    const { renderer, draw } = await stage(backend, { antialias: true });
    const shader = { glsl: { vertex: 'color.r = 0.5;' }, wgsl: { vertex: 'color.r = 0.5;' } };
    const [geometry, far] = [Geometry.box(), Geometry.plane()];
    const material = new Material({ map: new ImageData(2, 2), shader, transparent: true });
    const mesh = Object.assign(new ChunkedInstancedMesh(geometry, material, { chunkSize: 2 }), {
      sortObjects: true,
    }).addLevel(far, 21, 0.1);
    mesh.addInstances({ positions: [0, 0, 0, 1, 1, -5, 2, 2, 2], colors: Array(9).fill(1) });
    const objects = [];
    await draw(mesh);
    await renderer.pick(64, 64);
    for (const one of [mesh, geometry, far, material]) {
      const before = renderer.info.gpuObjects;
      one.dispose();
      objects.push(before - renderer.info.gpuObjects);
    }
    await draw(mesh);
    renderer.dispose();
    const afterRenderer = gpu.liveObjects;
    mesh.delete();
    for (const one of [geometry, far, material]) one.dispose();
    return { objects, afterRenderer, atFirst, atLast: usage() };
  },
  // Matrices, colours and a list; vertices and indices, twice; a texture and a program.
  (result) => assert.deepEqual(result, { objects: [3, 2, 2, 2], afterRenderer: 0, atFirst: [0, 0], atLast: [0, 0] }),
);

onBothBackends(
  'many cycles of create, grow, draw and delete leave the heap and the GPU flat (soak)',
  withCycles(
    async (
      { ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material, cycles, gpu, memoryStats, stage },
      backend,
    ) => {
      const { renderer, camera } = await stage(backend, { size: 4 });
      const [geometry, material] = [Geometry.plane(), new Material()];
      const samples = [];
      // Fifty cycles share each pair of frames.
      for (let round = 0; round < cycles / 50; round++) {
        const meshes = Array.from({ length: 50 }, (_, i) =>
          i % 2 ? new DynamicInstancedMesh(geometry, material, 1) : new ChunkedInstancedMesh(geometry, material),
        );
        renderer.render(meshes, camera);
        for (const mesh of meshes) mesh.addInstances({ positions: [0, 0, 0, 1, 1, 1] });
        renderer.render(meshes, camera);
        for (const mesh of meshes) mesh.delete();
        if (round % 10 !== 9) continue;
        await renderer.readPixels();
        samples.push(
          JSON.stringify([memoryStats(), gpu.liveObjects, renderer.info.gpuBytes, renderer.info.instancesDrawn]),
        );
      }
      return [...new Set(samples)].map((sample) => JSON.parse(sample));
    },
  ),
  (samples) =>
    assert.deepEqual(
      samples.map(([{ meshes }, , , drawn]) => [meshes, drawn]),
      [[0, 125]],
    ),
);

onBothBackends(
  'dropped meshes and renderers give their GPU objects back after garbage collection',
  async ({ Camera, DynamicInstancedMesh, Geometry, collectGarbage, createRenderer, gpu, memoryStats }, backend) => {
    await (async () => {
      const renderer = await createRenderer({ canvas: new OffscreenCanvas(4, 4), backend });
      renderer.render(new DynamicInstancedMesh(Geometry.plane(), undefined, 3), Camera.orthographic({ near: -1 }));
      await renderer.readPixels();
    })();
    const held = gpu.liveObjects;
    for (let turn = 0; turn < 200 && memoryStats().bytesInUse > 0; turn++) {
      await collectGarbage();
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return [held > 4, gpu.liveObjects, memoryStats().bytesInUse];
  },
  (result) => assert.deepEqual(result, [true, 0, 0]),
  { needs: ['gc'] },
);

onBothClasses(
  'scattered edits take few calls or upload little else, dense ones take few calls, and all arrive',
  async ({ Geometry, Material, Mesh, Picture, THREE, compare, gpu, seeded, stage }, backend) => {
    const { renderer, camera } = await stage(backend, { size: 64 });
    const total = 100_000;
    const random = seeded(7);
    const mesh = new Mesh(Geometry.plane(), new Material({ lit: false }));
    mesh.frustumCulled = false;
    const handles = mesh.addInstances({
      positions: new Float32Array(total * 3).fill(50),
      colors: new Float32Array(total * 3).fill(1),
    });
    const chosen = (count) => {
      const rows = new Set();
      while (rows.size < count) rows.add(random.below(total));
      return [...rows];
    };
    const small = new THREE.Matrix4().makeScale(0.1, 0.1, 0.1);
    const edit = (rows, recolor, reach = 4) => {
      for (const row of rows) {
        mesh.setInstanceMatrix(handles[row], small.setPosition(...random.vector(-reach, reach)));
        if (recolor) mesh.setInstanceColor(handles[row], random.vector(0.2, 1));
      }
      const { uploads, uploaded } = gpu.during(() => renderer.render(mesh, camera));
      return { uploads, uploaded, changed: rows.length * (recolor ? 76 : 64) };
    };
    gpu.skipDraws();
    renderer.render(mesh, camera);
    // First, since it uploads nearly all rows, and would make up for a sparse edit that was missed.
    const dense = edit(chosen(25_000), true, 16);
    const everyHundredth = Array.from({ length: 1000 }, (_, i) => i * 100);
    const sparse = [edit(chosen(1000), false), edit(chosen(1000), true), edit(everyHundredth, true)];
    // Drawing only those in view keeps the pictures quick.
    mesh.perObjectFrustumCulled = true;
    gpu.skipDraws(false);
    const draw = async (drawn) => {
      const { uploaded } = gpu.during(() => renderer.render(drawn, camera));
      return [new Picture(await renderer.readPixels(), 64, 64), uploaded];
    };
    const [[shown, list], [expected]] = [await draw(mesh), await draw(mesh.clone())];
    return { sparse, dense, list, picture: compare(shown, expected, 0) };
  },
  ({ sparse, dense, list, picture }) => {
    for (const each of sparse) assert.ok(each.uploads <= 64 || each.uploaded <= 2 * each.changed, JSON.stringify(each));
    assert.ok(dense.uploads <= 256, JSON.stringify(dense));
    assert.ok(list <= 5000 * 4, `the frame that is compared uploaded ${list} bytes, more than its list`);
    assertSamePicture(picture, { tolerance: 0 });
  },
);

onBothBackends(
  'one instance added to a nearly full chunk uploads its own bytes, and copies none',
  async ({ ChunkedInstancedMesh, Geometry, Material, gpu, stage }, backend) => {
    const { renderer, camera, draw } = await stage(backend, { size: 16 });
    const [geometry, material] = [Geometry.plane(), new Material({ lit: false })];
    const costs = new Set();
    const shown = new Set();
    for (const [chunkSize, count] of [
      [1000, 750],
      [1000, 1997],
      [4096, 3072],
      [4096, 4096 * 2 + 4000],
    ]) {
      for (const culled of [false, true]) {
        const mesh = new ChunkedInstancedMesh(geometry, material, { chunkSize });
        mesh.perObjectFrustumCulled = culled;
        const zeros = new Float32Array(count * 3);
        mesh.addInstances({ positions: zeros, colors: zeros });
        gpu.skipDraws();
        renderer.render(mesh, camera);
        for (const x of [-2, 0, 2]) {
          mesh.addInstances({ positions: [x, 2, 0], colors: [1, 0, 0] });
          const { uploaded, copied } = gpu.during(() => renderer.render(mesh, camera));
          costs.add(`${culled ? 'culled' : 'whole'}: ${uploaded} uploaded, ${copied} copied`);
        }
        gpu.skipDraws(false);
        const picture = await draw(mesh);
        shown.add([-2, 0, 2].map((x) => picture.at(x, 2)).join());
        mesh.delete();
      }
    }
    return { costs: [...costs], shown: [...shown] };
  },
  (result) =>
    assert.deepEqual(result, {
      // A matrix and a colour, and an entry of the list.
      costs: ['whole: 76 uploaded, 0 copied', 'culled: 80 uploaded, 0 copied'],
      shown: ['255,0,0,255,0,0,255,0,0'],
    }),
);
