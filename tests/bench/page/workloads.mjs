// The timed workloads. Each takes a side (see sides/index.mjs), the scene and a time budget, and resolves to its
// figures and an `answer`: numbers on which all sides must agree, whatever number of steps each had time for.
import { Matrix4, Vector3 } from 'three';
import { drawsAreReal, gpuIdle, instancesDrawnBy } from './graphics.mjs';
import { time } from './timing.mjs';

const RAYS_COMPARED = 3;

/** A mesh that holds the whole scene, and the id of each instance in it. */
export function fill(side, scene, options) {
  const mesh = side.create({ capacity: scene.size, ...options });
  const ids = new Uint32Array(scene.size);
  mesh.addAll(scene.batch, ids);
  return { mesh, ids };
}

/** The count, and a sum to which every element of every matrix adds in its own way. */
export function digestOfMatrices(mesh, ids) {
  const matrix = new Matrix4();
  let [linear, translation] = [0, 0];
  for (let i = 0; i < ids.length; i++) {
    const elements = mesh.matrixOf(ids[i], matrix).elements;
    const weight = 1 + (i % 7);
    for (let at = 0; at < 12; at++) linear += (elements[at] + 2) ** 2 * (at + weight);
    for (let at = 12; at < 16; at++) translation += Math.abs(elements[at] + 2) * (at + weight);
  }
  return [mesh.count, linear, translation];
}

function digestOfCull(mesh, ids, scene, batch) {
  mesh.cull(scene.turn(5));
  const found = new Set(mesh.culled());
  const numbers = [];
  for (let i = 0; i < ids.length; i++) if (found.has(ids[i])) numbers.push(i);
  return [mesh.culled().length - numbers.length, ...scene.digestOfVisible(numbers, batch)];
}

const nearestHits = (mesh, scene) => scene.rays.slice(0, RAYS_COMPARED).map((ray) => mesh.nearestHit(ray));

/** With real draw calls a frame lasts until the GPU is done. Stubbed, it ends when the main thread is free. */
export function timeFrames(frame, budget) {
  if (!drawsAreReal()) return time({ run: frame, after: gpuIdle }, budget);
  const run = (step) => {
    frame(step);
    return gpuIdle();
  };
  return time({ run, after: () => {} }, budget);
}

const grow = (add) => async (side, scene, budget) => {
  const ids = new Uint32Array(scene.size);
  let mesh;
  const before = () => {
    mesh?.dispose();
    mesh = side.create({ capacity: 64 });
    globalThis.gc?.();
  };
  const timed = await time({ before, run: () => mesh[add](scene.batch, ids) }, budget);
  return { ...timed, answer: digestOfMatrices(mesh, ids) };
};

/** Removes and adds a tenth of the instances. With `options` for the mesh, only the removal is timed. */
export const churn = (remove, add, options) => async (side, scene, budget) => {
  const { mesh, ids } = fill(side, scene, options);
  let numbers, batch, chosen;
  const before = (step) => {
    numbers = scene.sample(Math.floor(scene.size / 10), step);
    batch = scene.gather(numbers);
    chosen = numbers.map((number) => ids[number]);
  };
  const run = () => {
    mesh[remove](chosen);
    if (!options) mesh[add](batch, chosen);
  };
  const after = () => {
    if (options) mesh[add](batch, chosen);
    for (let i = 0; i < numbers.length; i++) ids[numbers[i]] = chosen[i];
  };
  return { ...(await time({ before, run, after }, budget)), answer: digestOfMatrices(mesh, ids) };
};

export const workloads = {
  grow: grow('addEach'),
  growBulk: grow('addAll'),
  churn: churn('removeEach', 'addEach'),
  churnBulk: churn('removeAll', 'addAll'),

  async rewrite(side, scene, budget) {
    const { mesh, ids } = fill(side, scene);
    scene.pose(1);
    const timed = await time({ run: (step) => mesh.rewrite(scene.pose(step + 1)) }, budget);
    mesh.rewrite(scene.pose(1));
    return { ...timed, answer: digestOfMatrices(mesh, ids) };
  },

  async sphere(side, scene, budget) {
    const { mesh } = fill(side, scene);
    const before = (step) => mesh.rewrite(scene.pose(step + 1));
    const timed = await time({ before, run: () => mesh.boundingSphere() }, budget);
    before(0);
    const { center, radius } = mesh.boundingSphere();
    const point = new Vector3();
    let outside = 0;
    for (let i = 0; i < scene.size; i++) {
      outside += point.fromArray(scene.pose(1).positions, i * 3).distanceTo(center) > radius;
    }
    return { ...timed, answer: [outside, radius] };
  },

  async cull(side, scene, budget) {
    const { mesh, ids } = fill(side, scene, { culled: true });
    mesh.buildIndex?.(scene);
    const timed = await time({ run: (step) => mesh.cull(scene.turn(step)) }, budget);
    return { ...timed, answer: digestOfCull(mesh, ids, scene, scene.batch) };
  },

  async rewriteCull(side, scene, budget) {
    const { mesh, ids } = fill(side, scene, { culled: true });
    scene.pose(1);
    const run = (step) => {
      mesh.rewrite(scene.pose(step + 1));
      mesh.cull(scene.turn(step));
    };
    const timed = await time({ run }, budget);
    mesh.rewrite(scene.pose(1));
    return { ...timed, answer: digestOfCull(mesh, ids, scene, scene.pose(1)) };
  },

  async frame(side, scene, budget) {
    await side.startRenderer?.();
    const { mesh } = fill(side, scene, { culled: true, sorted: true });
    mesh.buildIndex?.(scene);
    mesh.draw(scene.turn(-1));
    await gpuIdle();
    const timed = await timeFrames((step) => mesh.draw(scene.turn(step)), budget);
    return { ...timed, answer: [instancesDrawnBy(() => mesh.draw(scene.turn(5)))] };
  },

  async ray(side, scene, budget) {
    const { mesh } = fill(side, scene);
    mesh.buildIndex?.(scene);
    mesh.nearestHit(scene.ray(0));
    const timed = await time({ run: (step) => mesh.nearestHit(scene.ray(step)) }, budget);
    return { ...timed, answer: nearestHits(mesh, scene) };
  },

  async index(side, scene, budget) {
    let mesh;
    const before = () => {
      mesh?.dispose();
      ({ mesh } = fill(side, scene));
      globalThis.gc?.();
    };
    const timed = await time({ before, run: () => mesh.buildIndex(scene) }, budget);
    return { ...timed, answer: nearestHits(mesh, scene) };
  },

  async moveRay(side, scene, budget) {
    const { mesh, ids } = fill(side, scene);
    mesh.buildIndex?.(scene);
    mesh.nearestHit(scene.ray(0));
    const count = Math.ceil(scene.size / 100);
    const turns = Math.floor(scene.size / count);
    let batch, chosen;
    const before = (step) => {
      const numbers = scene.sample(count, step);
      batch = scene.gather(numbers, scene.pose(Math.floor(step / turns) + 1));
      chosen = numbers.map((number) => ids[number]);
    };
    const run = (step) => {
      mesh.move(chosen, batch);
      return mesh.nearestHit(scene.ray(step));
    };
    // The sides share only the first step, so that is where the answer is taken: rays at instances that have moved.
    before(0);
    run(0);
    const answer = Array.from({ length: Math.min(RAYS_COMPARED, count) }, (_, i) =>
      mesh.nearestHit(scene.rayToward(batch.positions, i)),
    );
    return { ...(await time({ before: (step) => before(step + 1), run }, budget)), answer };
  },
};
