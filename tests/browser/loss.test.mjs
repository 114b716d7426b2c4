// A lost WebGL context or WebGPU device. The expected pictures come from a renderer that lost nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, inPage, onBothBackends } from './harness.mjs';

// Firefox calls the buffers of a lost device invalid.
const LOSS = { allow: /CONTEXT_LOST_WEBGL|Buffer with '' label is invalid/ };

onBothBackends(
  'the picture comes back by itself after each of three losses, with the edits made meanwhile',
  async ({ Picture, compare, gpu, memoryStats, stage }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const { meshes, handles, grow } = (await import('./sample-scene.mjs')).sampleScene();
    const [ours, reference] = [await stage(backend, { antialias: true }), await stage(backend, { antialias: true })];
    const { canvas, renderer, camera } = ours;
    for (const each of [ours, reference]) each.renderer.setClearColor(0x000010);
    const result = { events: [], pictures: [], whileLost: [], held: [] };
    let shown;
    for (const type of ['lost', 'restored', 'error']) renderer.addEventListener(type, () => result.events.push(type));
    renderer.addEventListener('restored', () => {
      shown = Picture.ofCanvas(canvas);
    });
    await ours.draw(meshes);

    for (let round = 0; round < 3; round++) {
      const { lost, restore } = loseGpu(ours);
      if (round === 0) {
        // Before the renderer has heard of it.
        grow(30);
        renderer.render(meshes, camera);
        await lost;
        for (const [i, mesh] of meshes.entries()) mesh.removeInstances(handles[i]);
        for (const each of [ours, reference]) each.renderer.setSize(96, 96);
        renderer.render(meshes, camera);
        grow(10);
      }
      await lost;
      result.whileLost.push(renderer.info.gpuObjects);
      await restore();
      const read = new Picture(await renderer.readPixels(), canvas.width, canvas.height);
      const expected = await reference.draw(meshes);
      result.pictures.push(compare(read, expected), compare(shown, expected));
      await gpu.settle();
      result.held.push([gpu.liveObjects, memoryStats().bytesInUse]);
    }
    const [column, row] = [48, 48];
    const handle = meshes[0].addInstances({ positions: [0, 0, 10] })[0];
    renderer.render(meshes, camera);
    return { ...result, picked: (await renderer.pick(column, row))?.handle === handle };
  },
  ({ events, pictures, whileLost, held, picked }) => {
    assert.deepEqual(events, ['lost', 'restored', 'lost', 'restored', 'lost', 'restored']);
    for (const picture of pictures) assertSamePicture(picture, { tolerance: 0 });
    assert.deepEqual(whileLost, [0, 0, 0]);
    assert.deepEqual(held[2], held[1]);
    assert.ok(picked);
  },
  LOSS,
);

onBothBackends(
  'readPixels and pick never hang over a loss, nor give a wrong answer',
  async ({ DynamicInstancedMesh, Geometry, Material, stage }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const ours = await stage(backend, { size: 16 });
    const { renderer, camera } = ours;
    const mesh = new DynamicInstancedMesh(Geometry.box(), new Material({ lit: false }), 1);
    const ask = () =>
      [
        renderer.readPixels().then((pixels) => (pixels[(8 * 16 + 8) * 4] === 255 ? 'right' : 'wrong')),
        renderer.pick(8, 8).then((hit) => (hit?.object === mesh ? 'right' : 'nothing')),
      ].map((answer) => answer.catch(String));
    renderer.render(mesh, camera);
    const pending = ask();
    const { lost, restore } = loseGpu(ours);
    const unaware = ask();
    await lost;
    const aware = ask();
    await restore();
    return Promise.all([...pending, ...unaware, ...aware, ...ask()]);
  },
  (answers) => {
    const gone = (method) =>
      `Error: ${method}: no answer, because the GPU was lost or the renderer disposed of; draw again.`;
    assert.ok(['right', gone('readPixels')].includes(answers[0]), answers[0]);
    assert.ok(['right', gone('pick')].includes(answers[1]), answers[1]);
    assert.deepEqual(answers.slice(2), [
      gone('readPixels'),
      gone('pick'),
      gone('readPixels'),
      'nothing',
      'right',
      'right',
    ]);
  },
  LOSS,
);

onBothBackends(
  'an OffscreenCanvas comes back too, also if it is lost again at once, without what was deleted meanwhile',
  async ({ Picture, compare, createRenderer, stage }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const { meshes } = (await import('./sample-scene.mjs')).sampleScene();
    const reference = await stage(backend);
    const canvas = new OffscreenCanvas(128, 128);
    const renderer = await createRenderer({ canvas, backend, antialias: false });
    renderer.render(meshes, reference.camera);
    let second;
    renderer.addEventListener('restored', () => {
      second ??= loseGpu({ canvas, renderer });
    });
    await loseGpu({ canvas, renderer }).restore();
    await second.lost;
    meshes[1].delete();
    meshes[0].geometry.dispose();
    meshes[0].material.dispose();
    await second.restore();
    return compare(new Picture(await renderer.readPixels(), 128, 128), await reference.draw(meshes[0]));
  },
  assertSamePicture,
  { ...LOSS, needs: ['offscreenWebgl2'] },
);

onBothBackends(
  'listeners may edit, resize, draw and read, and one that throws does not prevent the return',
  async ({ compare, failure, stage }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const { meshes, grow } = (await import('./sample-scene.mjs')).sampleScene();
    const [ours, reference] = [await stage(backend), await stage(backend, { size: 64 })];
    const { renderer, camera } = ours;
    let refused;
    let drawn;
    await ours.draw(meshes);
    const { restore } = loseGpu(ours);
    renderer.addEventListener('lost', () => {
      grow(20);
      renderer.setSize(32, 32).render(meshes[0], camera);
      refused = failure(() => renderer.readPixels());
      throw new Error('thrown by a listener');
    });
    renderer.addEventListener('restored', () => {
      grow(20);
      renderer.setSize(64, 64);
      drawn = ours.draw(meshes);
    });
    await restore();
    return { refused: await refused, picture: compare(await drawn, await reference.draw(meshes)) };
  },
  ({ refused, picture }) => {
    assert.match(refused.message, /^readPixels: no answer, because the GPU was lost/);
    assertSamePicture(picture);
  },
  { allow: /CONTEXT_LOST_WEBGL|thrown by a listener/ },
);

onBothBackends(
  'a renderer that is disposed of from its own events leaves nothing, and is not restored afterwards',
  async ({ gpu, memoryStats, stage }, backend) => {
    const { loseGpu, nextTask } = await import('./gpu-faults.mjs');
    const { meshes } = (await import('./sample-scene.mjs')).sampleScene();
    const result = { events: [], held: [] };
    for (const type of [undefined, 'lost', 'restored']) {
      const ours = await stage(backend);
      await ours.draw(meshes);
      if (type) {
        const { lost, restore, giveBack } = loseGpu(ours);
        ours.renderer.addEventListener(type, () => ours.renderer.dispose());
        ours.renderer.addEventListener('restored', () => result.events.push(`restored, disposed of when ${type}`));
        await (type === 'lost' ? lost.then(giveBack) : restore());
        // A later renderer gets its GPU after this one would have.
        (await stage(backend)).renderer.dispose();
      }
      // A mesh keeps a list for each camera.
      for (const each of [ours.renderer, ...meshes]) each.dispose();
      await gpu.settle();
      await nextTask();
      result.held.push([gpu.liveObjects, memoryStats().bytesInUse]);
    }
    return result;
  },
  ({ events, held }) => {
    assert.deepEqual(events, ['restored, disposed of when restored']);
    assert.deepEqual(held, Array(3).fill([0, held[0][1]]));
  },
  LOSS,
);

test('a WebGL context may be lost at any call of a frame', async () => {
  const rounds = await inPage(
    async ({ Picture, compare, createRenderer, failure, stage }) => {
      const { beforeEachGlCall, loseGpu } = await import('./gpu-faults.mjs');
      const { meshes } = (await import('./sample-scene.mjs')).sampleScene();
      const reference = await stage('webgl2', { size: 32 });
      let observe;
      beforeEachGlCall((name) => observe?.(name));
      const names = new Set();
      observe = (name) => names.add(name);
      reference.renderer.render(meshes, reference.camera);
      observe = undefined;
      const expected = await reference.draw(meshes);
      const ours = await stage('webgl2', { size: 32 });
      const rounds = [];
      for (const fatal of names) {
        let loss;
        observe = (name) => {
          if (name !== fatal) return;
          observe = undefined;
          loss = loseGpu(ours);
        };
        const error = await failure(() => ours.renderer.render(meshes, ours.camera));
        await loss.restore();
        rounds.push({
          fatal,
          error,
          picture: compare(new Picture(await ours.renderer.readPixels(), 32, 32), expected),
        });
        // Only a renderer's first frame makes every call.
        ours.renderer.dispose();
        ours.renderer = await createRenderer({ canvas: ours.canvas, backend: 'webgl2', antialias: false });
        ours.renderer.setSize(32, 32);
      }
      return rounds;
    },
    undefined,
    LOSS,
  );
  assert.ok(rounds.some(({ fatal }) => fatal === 'linkProgram'));
  assert.deepEqual(
    rounds.filter(({ error }) => error).map(({ fatal }) => fatal),
    [],
  );
  for (const { fatal, picture } of rounds) assertSamePicture(picture, { tolerance: 0, label: fatal });
});

test('while the browser offers no adapter, the renderer keeps asking', needing('webgpu'), async () => {
  const { refusals, covered } = await inPage(async ({ Picture, stage }) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const ours = await stage('webgpu');
    await ours.draw((await import('./sample-scene.mjs')).sampleScene().meshes);
    let refusals = 0;
    navigator.gpu.requestAdapter = async () => {
      if (++refusals === 3) delete navigator.gpu.requestAdapter;
      return null;
    };
    await loseGpu(ours).restore();
    return { refusals, covered: new Picture(await ours.renderer.readPixels(), 128, 128).covered };
  });
  assert.equal(refusals, 3);
  assert.ok(covered > 1000);
});

test(
  'GPU instances tell that they are gone, and keep what is added or emitted until the device is back',
  needing('webgpu'),
  async () => {
    const result = await inPage(
      async ({ GPUDynamicInstances, Geometry, Material, Picture, failure, stage }) => {
        const { loseGpu } = await import('./gpu-faults.mjs');
        const ours = await stage('webgpu');
        const { renderer, camera } = ours;
        const create = () => new GPUDynamicInstances(renderer, Geometry.box(), new Material({ lit: false }));
        const particles = create().addInstances({ positions: [-2, 0, 0] });
        const result = { losses: 0, rounds: [] };
        particles.addEventListener('lost', () => {
          result.losses++;
          particles.addInstances({ positions: [2, 0, 0] });
        });
        for (let round = 0; round < 2; round++) {
          await particles.read();
          renderer.render(particles, camera);
          const { lost, restore } = loseGpu(ours);
          const pending = failure(() => particles.read());
          await lost;
          const count = particles.count;
          for (const emitted of [3, 5, 4]) particles.emit(emitted).step(1);
          renderer.render(particles.reserve(2000), camera);
          const refused = await failure(() => particles.read());
          const newborn = create().emit(7);
          await restore();
          const picture = new Picture(await renderer.readPixels(), 128, 128);
          result.rounds.push({
            errors: [(await pending).message, refused.message],
            pixels: [picture.at(-2)[0], picture.at(2)[0]],
            picked: await renderer.pick(96, 64),
            counts: [count, (await particles.step(1).read()).count, (await newborn.step(1).read()).count],
            capacity: particles.capacity,
          });
        }
        // This is no loss, and a listener could not refill them.
        renderer.dispose();
        await new Promise((resolve) => setTimeout(resolve));
        return result;
      },
      undefined,
      LOSS,
    );
    const errors = Array(2).fill('read: no answer, because the GPU was lost or the renderer disposed of; draw again.');
    const round = { errors, pixels: [0, 255], picked: null, counts: [0, 1 + 5, 7], capacity: 2000 };
    assert.deepEqual(result, { losses: 2, rounds: [round, round] });
  },
);

onBothBackends(
  "a renderer that only its 'restored' listener refers to comes back after garbage collection",
  async ({ collectGarbage, stage }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    let restored = false;
    const hear = () => {
      restored = true;
    };
    const lose = async () => {
      const { canvas, renderer } = await stage(backend);
      renderer.addEventListener('restored', hear);
      const { lost, giveBack } = loseGpu({ canvas, renderer });
      await lost;
      return giveBack;
    };
    const giveBack = await lose();
    for (let i = 0; i < 3; i++) await pause(10).then(collectGarbage);
    giveBack();
    for (let i = 0; i < 600 && !restored; i++) await pause(100);
    return restored;
  },
  (restored) => assert.ok(restored),
  { ...LOSS, needs: ['gc'] },
);
