// Post-processing that highlights selected objects. Each set-up takes the kit and a camera, and resolves to a function
// that renders the kit's scene with the objects that it is given selected.

const RED = 0xff0000;

export async function outlinePass({ THREE, renderer, scene }, camera) {
  const { EffectComposer } = await import('three/addons/postprocessing/EffectComposer.js');
  const { OutlinePass } = await import('three/addons/postprocessing/OutlinePass.js');
  const { RenderPass } = await import('three/addons/postprocessing/RenderPass.js');
  const composer = new EffectComposer(renderer);
  const outline = new OutlinePass(renderer.getSize(new THREE.Vector2()), scene, camera);
  outline.hiddenEdgeColor.set(RED);
  composer.addPass(new RenderPass(scene, camera));
  composer.addPass(outline);
  return (selected) => {
    outline.selectedObjects = selected;
    composer.render();
  };
}

/** For WebGPURenderer. */
export async function outlineNode({ nodes, renderer, scene }, camera) {
  const { outline } = await import('three/addons/tsl/display/OutlineNode.js');
  const { pass, vec3 } = nodes.TSL;
  const edges = outline(scene, camera, { selectedObjects: [] });
  const pipeline = new nodes.RenderPipeline(renderer);
  pipeline.outputNode = pass(scene, camera).add(vec3(edges.hiddenEdge, edges.visibleEdge, 0).mul(3));
  return (selected) => {
    edges.selectedObjects = selected;
    pipeline.render();
  };
}

/** `createEffect` is given the exports of the postprocessing package. */
async function withEffect({ renderer, scene }, camera, createEffect) {
  const post = await import('/tests/three/packages/node_modules/postprocessing/build/index.js');
  const composer = new post.EffectComposer(renderer);
  const effect = createEffect(post);
  composer.addPass(new post.RenderPass(scene, camera));
  composer.addPass(new post.EffectPass(camera, effect));
  return (selected) => {
    effect.selection.set(selected);
    composer.render();
  };
}

export function outlineEffect(kit, camera) {
  const options = { edgeStrength: 5, hiddenEdgeColor: RED };
  return withEffect(kit, camera, ({ OutlineEffect }) => new OutlineEffect(kit.scene, camera, options));
}

export function selectiveBloom(kit, camera) {
  const options = { luminanceThreshold: 0, intensity: 4, levels: 3 };
  return withEffect(kit, camera, ({ SelectiveBloomEffect }) =>
    Object.assign(new SelectiveBloomEffect(kit.scene, camera, options), { ignoreBackground: true }),
  );
}
