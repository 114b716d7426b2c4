/** One of three.js's two renderers, with a count of the vertex data it uploads, which three.js does not keep. */
import * as THREE from 'three';
import { clamp } from './math.js';
import type { Backend, Surface } from './Shell.js';

export interface ThreeSurface extends Surface {
  /** Returns the bytes uploaded. */
  render(scene: THREE.Scene, camera: THREE.Camera): number;
}

type Count = (bytes: number) => void;

const UNIFORM_USAGE = 0x40;

/** `offset` and `length` are in elements of a typed array, as both APIs have them. */
function bytesOf(data: unknown, offset = 0, length?: number): number {
  const { byteLength = 0, BYTES_PER_ELEMENT: size = 1 } = (data ?? {}) as Partial<Float32Array>;
  return length ? length * size : byteLength - offset * size;
}

function watch<Target, Name extends keyof Target>(
  target: Target,
  name: Name,
  listener: (...given: never[]) => void,
): void {
  const original = target[name] as (...given: never[]) => unknown;
  target[name] = ((...given: never[]) => {
    listener(...given);
    return original.apply(target, given);
  }) as Target[Name];
}

function openWebGL2(canvas: HTMLCanvasElement, count: Count) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  const gl = renderer.getContext();
  watch(gl, 'bufferData', (_: number, data: unknown) => count(bytesOf(data)));
  watch(gl, 'bufferSubData', (_: number, __: number, data: unknown, offset?: number, length?: number) =>
    count(bytesOf(data, offset, length)),
  );
  return { backend: 'webgl2' as const, renderer };
}

async function openWebGPU(canvas: HTMLCanvasElement, count: Count) {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('WebGPU is not available in this browser.');
  const { WebGPURenderer } = await import('three/webgpu');
  watch(device, 'createBuffer', ({ size, mappedAtCreation }: GPUBufferDescriptor) => mappedAtCreation && count(size));
  watch(device.queue, 'writeBuffer', (to: GPUBuffer, _: number, data: unknown, offset?: number, length?: number) => {
    if (!(to.usage & UNIFORM_USAGE)) count(bytesOf(data, offset, length));
  });
  return { backend: 'webgpu' as const, renderer: await new WebGPURenderer({ canvas, device, antialias: true }).init() };
}

/** A shadow map belongs to the renderer that made it, so each surface makes its own sun, with a map `texels` wide. */
export async function openThreeSurface(
  canvas: HTMLCanvasElement,
  choice: Backend | 'auto',
  createSun?: (texels: number) => THREE.DirectionalLight,
): Promise<ThreeSurface> {
  let uploaded = 0;
  const count: Count = (bytes) => {
    uploaded += bytes;
  };
  const { backend, renderer } = choice === 'webgpu' ? await openWebGPU(canvas, count) : openWebGL2(canvas, count);
  let sun: THREE.DirectionalLight | undefined;
  renderer.shadowMap.enabled = true;
  return {
    info: { backend },
    setSize(width, height, pixelRatio) {
      renderer.setDrawingBufferSize(width, height, pixelRatio);
      // Shadows as fine as the picture, so that a smaller one is cheaper in both.
      const texels = clamp(THREE.MathUtils.ceilPowerOfTwo(Math.max(width, height) * pixelRatio * 1.1), 512, 2048);
      if (sun?.shadow.mapSize.x === texels) return;
      sun?.removeFromParent().dispose();
      sun = createSun?.(texels);
    },
    render(scene, camera) {
      uploaded = 0;
      if (sun && !sun.parent) scene.add(sun);
      renderer.render(scene, camera);
      return uploaded;
    },
    dispose() {
      sun?.removeFromParent().dispose();
      renderer.dispose();
    },
  };
}
