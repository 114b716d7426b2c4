// Workloads that count bytes, or time something other than a median. They are called like those of workloads.mjs.
import { smallMeshes } from './everyday.mjs';
import { gpuIdle, instancesDrawnBy } from './graphics.mjs';
import { slice } from './scene.mjs';
import { median } from './timing.mjs';
import { digestOfMatrices, fill, timeFrames } from './workloads.mjs';

const ADDED_WHEN_GROWING = 100;
const FRAMES_IN_A_COUNT = 10;
const IN_A_TINY_MESH = 10;
const SECONDS_A_STEP = 1 / 64;

/** The spy slows the calls that it counts, so only these workloads load it. */
const loadSpy = async () => (await import('../../browser/page/gpu-spy.mjs')).gpu;

/** JavaScript objects and array buffers. It is exact only under --enable-precise-memory-info. */
const heapInUse = () => performance.memory.usedJSHeapSize;

async function heapAfterCollecting() {
  // Array buffers are freed in the background, after the collection that finds them dead.
  for (let i = 0; i < 3; i++) await gc({ type: 'major', execution: 'async' });
  return heapInUse();
}

function garbageOf(action) {
  const counts = Array.from({ length: 9 }, () => {
    const before = heapInUse();
    for (let i = 0; i < FRAMES_IN_A_COUNT; i++) action();
    return heapInUse() - before;
  });
  // A count that a collection fell into is too low.
  return median(counts.filter((bytes) => bytes >= 0)) / FRAMES_IN_A_COUNT;
}

export const bytesInUse = async (side) => (await heapAfterCollecting()) + (side.bytesOutsideHeap?.() ?? 0);

/** Code makes garbage of its own until it has been optimised. */
async function steadyGarbageOf(frame, budget) {
  for (const end = performance.now() + budget * 3; performance.now() < end; await gpuIdle()) garbageOf(frame);
  return garbageOf(frame);
}

export const quantities = {
  async uploads(side, scene) {
    const spy = await loadSpy();
    await side.startRenderer?.();
    const { mesh, ids } = fill(side, scene);
    const camera = scene.turn(0);
    const uploadOf = (edit) =>
      spy.during(() => {
        edit?.();
        mesh.draw(camera);
      }).uploaded;
    const move = (count) => () => {
      const numbers = scene.sample(count, 1);
      mesh.move(
        numbers.map((number) => ids[number]),
        scene.gather(numbers, scene.pose(1)),
      );
    };
    // A side may have rows left over from the adds to upload with its first edit.
    uploadOf();
    uploadOf(move(2));
    const added = slice(scene.pose(1), 0, ADDED_WHEN_GROWING);
    return {
      idle: uploadOf(),
      one: uploadOf(move(1)),
      hundred: uploadOf(move(100)),
      growing: uploadOf(() => mesh.addEach(added, new Uint32Array(ADDED_WHEN_GROWING))),
      answer: [instancesDrawnBy(() => mesh.draw(camera))],
    };
  },

  async cameraUpload(side, scene) {
    const spy = await loadSpy();
    await side.startRenderer?.();
    const { mesh } = fill(side, scene, { culled: true });
    for (const step of [-5, 0]) mesh.draw(scene.turn(step));
    let uploaded;
    const visible = instancesDrawnBy(() => {
      ({ uploaded } = spy.during(() => mesh.draw(scene.turn(5))));
    });
    return { bytes: uploaded / visible, answer: [visible] };
  },

  /** No mesh is freed, so that every run has to ask the system for its memory. */
  slowestAdd(side, scene) {
    const ids = new Uint32Array(scene.size);
    const meshes = [];
    const slowest = [0, 1, 2].map(() => {
      let [longest, last] = [0, performance.now()];
      meshes.unshift(side.create({ capacity: 64 }));
      meshes[0].addEach(scene.batch, ids, () => {
        const now = performance.now();
        longest = Math.max(longest, now - last);
        last = now;
      });
      return longest;
    });
    return { time: median(slowest), answer: digestOfMatrices(meshes[0], ids) };
  },

  async memory(side, scene) {
    const ids = new Uint32Array(scene.size);
    side.create({ capacity: 64 }).dispose();
    const before = await bytesInUse(side);
    const mesh = side.create({ capacity: scene.size });
    mesh.addAll(scene.batch, ids);
    mesh.buildIndex?.(scene);
    const total = (await bytesInUse(side)) - before;
    return { total, bytes: total / scene.size, answer: digestOfMatrices(mesh, ids) };
  },

  /** The first set of meshes pays for what all share, such as compiled code. */
  async meshMemory(side, scene) {
    const camera = scene.turn(0);
    const sets = [smallMeshes(side, scene, IN_A_TINY_MESH)];
    side.draw(sets[0], camera);
    const before = await bytesInUse(side);
    sets.push(smallMeshes(side, scene, IN_A_TINY_MESH));
    const drawn = instancesDrawnBy(() => side.draw(sets[1], camera));
    return { bytes: ((await bytesInUse(side)) - before) / sets[1].length, answer: [drawn] };
  },

  async stillGarbage(side, scene, budget) {
    const meshes = smallMeshes(side, scene, IN_A_TINY_MESH);
    const camera = scene.turn(0);
    const frame = () => side.draw(meshes, camera);
    return { bytes: await steadyGarbageOf(frame, budget), answer: [instancesDrawnBy(frame)] };
  },

  async garbage(side, scene, budget) {
    await side.startRenderer?.();
    const { mesh } = fill(side, scene, { culled: true, sorted: true });
    mesh.buildIndex?.(scene);
    let step = 0;
    const turn = () => scene.turn(step++);
    const frame = () => mesh.draw(turn());
    const bytes = Math.max((await steadyGarbageOf(frame, budget)) - garbageOf(turn), 0);
    return { bytes, answer: [instancesDrawnBy(() => mesh.draw(scene.turn(5)))] };
  },

  firstUse(side, scene) {
    const one = slice(scene.batch, 0, 1);
    const start = performance.now();
    const mesh = side.create({ capacity: 64 });
    mesh.addEach(one, new Uint32Array(1));
    return { time: performance.now() - start, answer: [mesh.count] };
  },

  /** Every instance rises by one unit a second. */
  async simulate(side, scene, budget) {
    const spy = await loadSpy();
    await side.startRenderer();
    const particles = side.createParticles(scene.batch);
    const frame = () => particles.stepAndDraw(SECONDS_A_STEP, scene.turn(0));
    const { time, steps } = await timeFrames(frame, budget);
    const { uploaded, uniforms } = spy.during(frame);
    const heights = await particles.heights();
    let risen = heights.reduce((sum, height) => sum + height, 0);
    for (let i = 0; i < scene.size; i++) risen -= scene.batch.positions[i * 3 + 1];
    const speed = risen / scene.size / ((steps + 1) * SECONDS_A_STEP);
    return { time, bytes: uploaded + uniforms, answer: [heights.length, speed] };
  },
};
