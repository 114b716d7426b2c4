// Either of three.js's renderers, with the light of a whole scene.
import { Scene, WebGLRenderer } from 'three';
import { createCanvas, drawsAreReal } from '../graphics.mjs';

const STUBBED_SHADOW_SIZE = 16;

/**
 * WebGPURenderer draws shadows once in an animation frame, however often it renders. So that frames need not wait for
 * the display, the page's animation frames begin when the returned function is called.
 */
function holdAnimationFrames() {
  const waiting = [];
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  return () => {
    for (const callback of waiting.splice(0)) callback(performance.now());
  };
}

async function startWebGPU() {
  const { BundleGroup, WebGPURenderer } = await import('three/webgpu');
  const beginFrame = holdAnimationFrames();
  const renderer = await new WebGPURenderer({ canvas: createCanvas() }).init();
  if (!renderer.backend.isWebGPUBackend) throw new Error('This browser has no WebGPU.');
  return { renderer, beginFrame, BundleGroup };
}

export async function createStage(api, { light }) {
  const { renderer, beginFrame, BundleGroup } =
    api === 'webgpu' ? await startWebGPU() : { renderer: new WebGLRenderer({ canvas: createCanvas() }) };
  const scene = Object.assign(new Scene(), { matrixAutoUpdate: false });
  renderer.shadowMap.enabled = light.castShadow;
  if (!drawsAreReal()) light.shadow.mapSize.setScalar(STUBBED_SHADOW_SIZE);
  return {
    renderer,
    BundleGroup,
    draw(view, camera) {
      if (view.object.parent !== scene) scene.clear().add(light, view.object);
      beginFrame?.();
      view.update?.(camera);
      renderer.render(scene, camera);
    },
  };
}

/** For an object that stays at the origin, and is in view or culls itself. */
export const fixed = (object) => Object.assign(object, { matrixAutoUpdate: false, frustumCulled: false });
