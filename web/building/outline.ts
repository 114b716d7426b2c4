/** three.js's own outline effects, one for each renderer. Neither knows of myriad-mesh. */
import * as THREE from 'three';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import type { WebGPURenderer } from 'three/webgpu';

/** Draws the scene with an outline around these objects. */
export type DrawOutlined = (objects: THREE.Object3D[]) => void;

const COLOR = new THREE.Color(0xff2fa0);
const STRENGTH = 5;

function withPasses(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera): DrawOutlined {
  const size = new THREE.Vector2(1, 1);
  const composer = new EffectComposer(
    renderer,
    new THREE.WebGLRenderTarget(1, 1, { type: THREE.HalfFloatType, samples: 4 }),
  );
  const outline = new OutlinePass(size, scene, camera);
  Object.assign(outline, { visibleEdgeColor: COLOR, hiddenEdgeColor: COLOR, edgeStrength: STRENGTH });
  // The default, which adds the colour, is lost on a bright scene.
  outline.overlayMaterial.blending = THREE.CustomBlending;
  composer.setPixelRatio(1);
  for (const pass of [new RenderPass(scene, camera), outline, new OutputPass()]) composer.addPass(pass);
  return (objects) => {
    const { width, height } = renderer.domElement;
    if (size.x !== width || size.y !== height) composer.setSize(...size.set(width, height).toArray());
    outline.selectedObjects = objects;
    composer.render();
  };
}

async function withNodes(renderer: WebGPURenderer, scene: THREE.Scene, camera: THREE.Camera): Promise<DrawOutlined> {
  const { RenderPipeline, TSL } = await import('three/webgpu');
  const { outline } = await import('three/addons/tsl/display/OutlineNode.js');
  const edges = outline(scene, camera);
  const share = edges.visibleEdge.add(edges.hiddenEdge).mul(STRENGTH).saturate();
  const pipeline = new RenderPipeline(renderer, TSL.mix(TSL.pass(scene, camera), TSL.vec4(TSL.color(COLOR), 1), share));
  return (objects) => {
    edges.selectedObjects = objects;
    pipeline.render();
  };
}

export async function openOutline(
  renderer: THREE.WebGLRenderer | WebGPURenderer,
  scene: THREE.Scene,
  camera: THREE.Camera,
): Promise<DrawOutlined> {
  return renderer instanceof THREE.WebGLRenderer
    ? withPasses(renderer, scene, camera)
    : withNodes(renderer, scene, camera);
}
