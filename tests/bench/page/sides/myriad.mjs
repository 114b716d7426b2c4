// The root entry of myriad-mesh.
import {
  ChunkedInstancedMesh,
  createRenderer,
  DynamicInstancedMesh,
  Geometry,
  GPUDynamicInstances,
  Material,
  memoryStats,
} from '../../../../dist/index.js';
import { createCanvas } from '../graphics.mjs';
import { countOf } from '../scene.mjs';
import { MAX_CAPACITY, OurMesh } from './ours.mjs';

let renderer;
/** Where a guest on WebGPU draws. */
let target;
let look;

/** The geometry and the material. Making them starts the engine, so it waits for the first mesh. */
export function boxes() {
  look ??= [Geometry.box(), new Material({ lit: false })];
  return look;
}

export const draw = (objects, camera) => renderer.render(objects, camera, target);

export function myriad(backend) {
  return {
    async startRenderer() {
      renderer = await createRenderer({ canvas: createCanvas(), backend, antialias: false });
      return renderer;
    },

    create({ capacity, ...options }) {
      return new OurMesh(new DynamicInstancedMesh(...boxes(), { capacity, maxCapacity: MAX_CAPACITY }), options, draw);
    },

    createPlain: (count) => new DynamicInstancedMesh(...boxes(), count),
    draw,
    bytesOutsideHeap: () => memoryStats().bytesInUse,

    createParticles(batch) {
      const mesh = new DynamicInstancedMesh(...boxes(), { capacity: countOf(batch) });
      const data = { positions: batch.positions.slice() };
      const { positions } = data;
      mesh.addInstances(batch);
      return {
        stepAndDraw(seconds, camera) {
          for (let i = 1; i < positions.length; i += 3) positions[i] += seconds;
          draw(mesh.updateInstances(null, data), camera);
        },
        heights: () => mesh.instanceMatrix.array.subarray(0, mesh.count * 16).filter((_, i) => i % 16 === 13),
      };
    },
  };
}

export const webglGuest = {
  ...myriad('webgl2'),

  async startRenderer() {
    renderer = await createRenderer({ context: createCanvas().getContext('webgl2', { antialias: false }) });
  },
};

export const webgpuGuest = {
  ...myriad('webgpu'),

  async startRenderer() {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const { width, height } = createCanvas();
    const texture = (format) =>
      device.createTexture({ size: [width, height], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
    target = { color: texture(navigator.gpu.getPreferredCanvasFormat()), depth: texture('depth24plus') };
    renderer = await createRenderer({ device });
  },
};

const RISE = `fn update(instance: ptr<function, Instance>, dt: f32) -> bool {
  (*instance).matrix[3].y += dt;
  return true;
}`;

export const particles = {
  ...myriad('webgpu'),

  createParticles(batch) {
    const instances = new GPUDynamicInstances(renderer, ...boxes(), { capacity: countOf(batch), update: RISE });
    instances.addInstances(batch);
    return {
      stepAndDraw: (seconds, camera) => draw(instances.step(seconds), camera),
      heights: async () => (await instances.read()).matrices.filter((_, i) => i % 16 === 13),
    };
  },
};

export const chunked = { create: (options) => new OurMesh(new ChunkedInstancedMesh(...boxes()), options, draw) };
