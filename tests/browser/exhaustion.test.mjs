// A GPU without memory. The expected pictures come from another renderer, once there is memory again.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, inPage, onBothBackends } from './harness.mjs';

// Both APIs complain of work on an object that they refused.
const REFUSED = { allow: /Invalid|invalid|INVALID_|too many/i };
const NO_ROOM = /^RangeError: \w+: .* = \d+ is more than the GPU has room for; dispose of what is not drawn\.$/;

onBothBackends(
  'whichever object the GPU refuses, the error says so and the next frame is right',
  async ({ compare, gpu, stage }, backend) => {
    const memory = (await import('./gpu-faults.mjs')).scarceMemory();
    const { sampleScene } = await import('./sample-scene.mjs');
    const [ours, reference] = [await stage(backend, { size: 32 }), await stage(backend, { size: 32 })];
    const { renderer, camera } = ours;
    const rounds = [];
    let errors;
    renderer.addEventListener('error', ({ error }) => errors.push(String(error)));
    for (let granted = 0, left = -1; left < 0; granted++) {
      const { meshes, grow } = sampleScene();
      errors = [];
      left = granted;
      memory.refuses = () => left-- === 0;
      // With no pause, so that WebGPU tells of a refusal only after the object has been copied and replaced.
      for (const count of [0, 20, 60]) {
        grow(count);
        try {
          renderer.render(meshes, camera);
        } catch (error) {
          errors.push(String(error));
        }
      }
      memory.refuses = () => false;
      await gpu.settle();
      rounds.push({ errors, picture: compare(await ours.draw(meshes), await reference.draw(meshes)) });
      for (const mesh of meshes) for (const part of [mesh.geometry, mesh.material, mesh]) part.dispose();
    }
    for (const each of [ours, reference]) each.renderer.dispose();
    return { rounds, left: gpu.liveObjects };
  },
  ({ rounds, left }) => {
    assert.ok(rounds.length > 15, `${rounds.length} rounds`);
    for (const [i, { errors, picture }] of rounds.entries()) {
      assert.equal(errors.length, i < rounds.length - 1 ? 1 : 0, `round ${i}: ${errors}`);
      for (const error of errors) assert.match(error, NO_ROOM);
      assertSamePicture(picture, { label: `round ${i}` });
    }
    assert.equal(left, 0);
  },
  REFUSED,
);

onBothBackends(
  'a mesh that does not fit is refused once a frame, stays whole, and is drawn again once it has shrunk',
  async ({ compare, failure, gpu, stage }, backend) => {
    const memory = (await import('./gpu-faults.mjs')).scarceMemory();
    const { meshes } = (await import('./sample-scene.mjs')).sampleScene();
    const { renderer, draw } = await stage(backend);
    const before = await draw(meshes);
    let heard = 0;
    renderer.addEventListener('error', () => heard++);
    memory.refuses = (bytes) => bytes > 2 ** 20;
    meshes[0].reserve(100_000);
    const errors = [await failure(() => draw(meshes)), await failure(() => draw(meshes))];
    await gpu.settle();
    meshes[0].shrinkToFit();
    return { errors, heard, picture: compare(await draw(meshes), before) };
  },
  ({ errors, heard, picture }, backend) => {
    for (const { name, message } of errors) assert.match(`${name}: ${message}`, NO_ROOM);
    assert.equal(heard, backend === 'webgpu' ? 2 : 0);
    assertSamePicture(picture);
  },
  REFUSED,
);

onBothBackends(
  'a growth for which there is room only without the old storage is drawn in the next frame',
  async ({ DynamicInstancedMesh, Geometry, compare, failure, stage }, backend) => {
    const memory = (await import('./gpu-faults.mjs')).scarceMemory();
    const { renderer, draw } = await stage(backend);
    renderer.addEventListener('error', () => {});
    const mesh = new DynamicInstancedMesh(Geometry.box(), undefined, { count: 1, capacity: 30_000 });
    const before = await draw(mesh);
    const full = renderer.info.gpuBytes;
    let held = full;
    memory.refuses = (bytes) => held + bytes > full + 1_000_000;
    mesh.reserve(40_000);
    const error = await failure(() => draw(mesh));
    held = renderer.info.gpuBytes;
    return { error, picture: compare(await draw(mesh), before) };
  },
  ({ error, picture }) => {
    assert.match(`${error.name}: ${error.message}`, NO_ROOM);
    assertSamePicture(picture);
  },
  REFUSED,
);

onBothBackends(
  'a canvas that does not fit is refused, and a smaller one works, also when set from the listener',
  async ({ compare, failure, stage }, backend) => {
    const memory = (await import('./gpu-faults.mjs')).scarceMemory();
    const { meshes } = (await import('./sample-scene.mjs')).sampleScene();
    const { renderer, draw } = await stage(backend);
    const before = await draw(meshes);
    let redrawn;
    renderer.addEventListener('error', () => {
      renderer.setSize(128, 128);
      redrawn ??= draw(meshes);
    });
    memory.refuses = (bytes) => bytes > 2 ** 20;
    const error = await failure(() => renderer.setSize(600, 600) && draw(meshes));
    return { error, picture: compare(await (redrawn ?? draw(meshes)), before) };
  },
  ({ error, picture }) => {
    assert.match(`${error.name}: ${error.message}`, NO_ROOM);
    assertSamePicture(picture);
  },
  REFUSED,
);

onBothBackends(
  'a pick or a reading without memory is refused, and the next one works',
  async ({ DynamicInstancedMesh, Geometry, failure, stage }, backend) => {
    const memory = (await import('./gpu-faults.mjs')).scarceMemory();
    const mesh = new DynamicInstancedMesh(Geometry.box(), undefined, 1);
    const rounds = [];
    for (let granted = 0, left = -1; left < 0; granted++) {
      const { renderer, camera } = await stage(backend, { size: 16 });
      renderer.addEventListener('error', () => {});
      renderer.render(mesh, camera);
      left = granted;
      memory.refuses = () => left-- === 0;
      const error = await failure(async () => [await renderer.pick(8, 8), await renderer.readPixels()]);
      memory.refuses = () => false;
      renderer.render(mesh, camera);
      rounds.push({ error, found: (await renderer.pick(8, 8))?.object === mesh });
      renderer.dispose();
    }
    return rounds;
  },
  (rounds) => {
    assert.ok(rounds.length > 3 && rounds.every(({ found }) => found));
    assert.equal(rounds.pop().error, null);
    for (const { error } of rounds) assert.match(`${error?.name}: ${error?.message}`, NO_ROOM);
  },
  REFUSED,
);

test(
  'GPU instances whose growth is refused go back to what they were, and count what was sent since',
  needing('webgpu'),
  async () => {
    const rounds = await inPage(
      async ({ GPUDynamicInstances, Geometry, failure, gpu, stage }) => {
        const memory = (await import('./gpu-faults.mjs')).scarceMemory();
        const { renderer, draw } = await stage('webgpu', { size: 32 });
        const update =
          'fn update(instance: ptr<function, Instance>, dt: f32) -> bool { return (*instance).data.x != dt; }';
        const rounds = [];
        for (let granted = 0, left = -1; left < 0; granted++) {
          const particles = new GPUDynamicInstances(renderer, Geometry.box(), undefined, { capacity: 4, update });
          const errors = [];
          particles.addEventListener('error', ({ error }) => errors.push(String(error)));
          await particles.addInstances({ positions: [-2, 0, 0, 2, 0, 0], data: [1, 0, 0, 0, 2, 0, 0, 0] }).read();
          left = granted;
          memory.refuses = () => left-- === 0;
          particles.emit(10);
          memory.refuses = () => false;
          if (left >= 0) break;
          const doomed = [failure(() => particles.step(9).read())];
          // A second growth finds memory, and a step on it would remove an instance.
          doomed.push(failure(() => particles.emit(100).step(1).read()));
          for (const error of await Promise.all(doomed)) errors.push(`${error?.name}: ${error?.message}`);
          await gpu.settle();
          const { data, dropped } = await particles.read();
          const shown = (await draw(particles)).at(-2)[0] > 0;
          const ids = [...data.filter((_, i) => i % 4 === 0)].sort();
          const state = { ids, dropped, shown, capacity: particles.capacity };
          state.later = (await particles.reserve(50).emit(40).step(9).read()).count;
          rounds.push({ errors, state });
          particles.dispose();
        }
        return rounds;
      },
      undefined,
      REFUSED,
    );
    assert.ok(rounds.length >= 5);
    for (const { errors, state } of rounds) {
      assert.deepEqual(state, { ids: [1, 2], dropped: 110, shown: true, capacity: 4, later: 42 });
      assert.equal(errors.length, 3);
      for (const error of errors) assert.match(error, NO_ROOM);
    }
  },
);

test('GPU instances that get no memory at all say so, and work once there is some', needing('webgpu'), async () => {
  const { error, count } = await inPage(
    async ({ GPUDynamicInstances, Geometry, stage }) => {
      const { next, scarceMemory } = await import('./gpu-faults.mjs');
      const memory = scarceMemory();
      const { renderer } = await stage('webgpu');
      memory.refuses = (bytes) => bytes > 2 ** 20;
      const particles = new GPUDynamicInstances(renderer, Geometry.box(), undefined, { capacity: 100_000 });
      const { error } = await next(particles, 'error');
      return { error: String(error), count: (await particles.emit(500).step(1).read()).count };
    },
    undefined,
    REFUSED,
  );
  assert.match(error, NO_ROOM);
  assert.equal(count, 500);
});
