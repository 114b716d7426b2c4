/** One of three.js's two renderers, with a count of the vertex data it uploads, which three.js does not keep. */
import * as THREE from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import { clamp } from './math.js';
import type { Orbit } from './Orbit.js';
import type { Backend, Surface } from './Shell.js';
import { aimSun, createSun } from './sun.js';

export interface ThreeSurface extends Surface {
  readonly renderer: THREE.WebGLRenderer | WebGPURenderer;
  /** The sphere that shadows are drawn in, which a demo sets before it renders. */
  readonly shadowed: THREE.Sphere;
  /** Of the last frame, in all its passes. */
  readonly drawCalls: number;
  /** Returns the bytes uploaded. `draw` takes the place of the renderer's own call, for post-processing. */
  render(scene: THREE.Scene, camera: THREE.Camera, draw?: () => void): number;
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
  const close = (): void => {
    renderer.dispose();
    renderer.forceContextLoss();
  };
  return { backend: 'webgl2' as const, renderer, close };
}

async function openWebGPU(canvas: HTMLCanvasElement, count: Count) {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('WebGPU is not available in this browser.');
  // This entry adds what WebGPURenderer needs to the classes of myriad-mesh/three.
  const [{ WebGPURenderer }] = await Promise.all([import('three/webgpu'), import('myriad-mesh/three/webgpu')]);
  watch(device, 'createBuffer', ({ size, mappedAtCreation }: GPUBufferDescriptor) => mappedAtCreation && count(size));
  watch(device.queue, 'writeBuffer', (to: GPUBuffer, _: number, data: unknown, offset?: number, length?: number) => {
    if (!(to.usage & UNIFORM_USAGE)) count(bytesOf(data, offset, length));
  });
  const renderer = await new WebGPURenderer({ canvas, device, antialias: true }).init();
  const close = async (): Promise<void> => {
    await renderer.dispose();
    device.destroy();
  };
  return { backend: 'webgpu' as const, renderer, close };
}

/** A shadow map belongs to the renderer that made it, so each surface makes its own sun. */
export async function openThreeSurface(canvas: HTMLCanvasElement, choice: Backend | 'auto'): Promise<ThreeSurface> {
  let uploaded = 0;
  const count: Count = (bytes) => {
    uploaded += bytes;
  };
  const { backend, renderer, close } =
    choice === 'webgpu' ? await openWebGPU(canvas, count) : openWebGL2(canvas, count);
  let sun: THREE.DirectionalLight | undefined;
  const shadowed = new THREE.Sphere();
  renderer.shadowMap.enabled = true;
  renderer.info.autoReset = false;
  return {
    info: { backend },
    renderer,
    shadowed,
    get drawCalls() {
      const { render } = renderer.info;
      return 'drawCalls' in render ? render.drawCalls : render.calls;
    },
    setSize(width, height, pixelRatio) {
      renderer.setDrawingBufferSize(width, height, pixelRatio);
      // Shadows as fine as the picture, so that a smaller one is cheaper in both.
      const texels = clamp(THREE.MathUtils.ceilPowerOfTwo(Math.max(width, height) * pixelRatio * 1.1), 512, 2048);
      if (sun?.shadow.mapSize.x === texels) return;
      sun?.removeFromParent().dispose();
      sun = createSun(texels);
    },
    render(scene, camera, draw = () => renderer.render(scene, camera)) {
      uploaded = 0;
      renderer.info.reset();
      if (sun && !sun.parent) scene.add(sun);
      if (sun) aimSun(sun, shadowed);
      draw();
      return uploaded;
    },
    dispose() {
      sun?.removeFromParent().dispose();
      // The scene's objects go on referring to the renderer, so its context would never be collected.
      close();
    },
  };
}

export function followOrbit(camera: THREE.PerspectiveCamera, { projection, eye, target }: Orbit): void {
  Object.assign(camera, projection).updateProjectionMatrix();
  camera.position.set(...eye);
  camera.lookAt(...target);
}

/** `x` and `y` go from -1 to 1, as `Orbit.onTap` gives them. */
export function rayAt(x: number, y: number, camera: THREE.Camera): THREE.Raycaster {
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera(new THREE.Vector2(x, y), camera);
  return raycaster;
}
