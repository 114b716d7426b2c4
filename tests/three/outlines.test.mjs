// Subsets under passes that highlight selected objects. The reference is a plain mesh for each instance.
import assert from 'node:assert/strict';
import { drawn, GL, GL_172, GPU } from './harness.mjs';

/** The pass must show, or the comparisons would prove nothing. */
const showed = (pixels) =>
  assert.ok(pixels.length > 0 && Math.min(...pixels) > 40, `the pass changed ${pixels} pixels`);

drawn(
  "three.js's OutlinePass outlines a subset",
  async (kit) => {
    const { THREE, camera, renderer, scene } = kit;
    const { EffectComposer } = await import('three/addons/postprocessing/EffectComposer.js');
    const { OutlinePass } = await import('three/addons/postprocessing/OutlinePass.js');
    const { RenderPass } = await import('three/addons/postprocessing/RenderPass.js');
    const composer = new EffectComposer(renderer);
    const outline = new OutlinePass(new THREE.Vector2(96, 96), scene, camera);
    outline.hiddenEdgeColor.set(0xff0000);
    composer.addPass(new RenderPass(scene, camera));
    composer.addPass(outline);
    const { compareSelections } = await import('/tests/three/page/selections.mjs');
    return compareSelections(kit, (selectedObjects) => {
      Object.assign(outline, { selectedObjects });
      composer.render();
    });
  },
  showed,
  { on: [GL_172, GL] },
);

drawn(
  "the postprocessing package's outline outlines a subset",
  async (kit) => {
    const { camera, renderer, scene } = kit;
    const post = await import('/tests/three/packages/node_modules/postprocessing/build/index.js');
    const composer = new post.EffectComposer(renderer);
    const effect = new post.OutlineEffect(scene, camera, { edgeStrength: 5, hiddenEdgeColor: 0xff0000 });
    composer.addPass(new post.RenderPass(scene, camera));
    composer.addPass(new post.EffectPass(camera, effect));
    const { compareSelections } = await import('/tests/three/page/selections.mjs');
    return compareSelections(kit, (selected) => {
      effect.selection.set(selected);
      composer.render();
    });
  },
  showed,
  { on: [GL_172, GL] },
);

drawn(
  "the postprocessing package's selective bloom lights a subset",
  async (kit) => {
    const { camera, renderer, scene } = kit;
    const post = await import('/tests/three/packages/node_modules/postprocessing/build/index.js');
    const composer = new post.EffectComposer(renderer);
    const effect = new post.SelectiveBloomEffect(scene, camera, { luminanceThreshold: 0, intensity: 4, levels: 3 });
    effect.ignoreBackground = true;
    composer.addPass(new post.RenderPass(scene, camera));
    composer.addPass(new post.EffectPass(camera, effect));
    const { compareSelections } = await import('/tests/three/page/selections.mjs');
    return compareSelections(kit, (selected) => {
      effect.selection.set(selected);
      composer.render();
    });
  },
  showed,
  { on: [GL_172, GL] },
);

drawn(
  'a traversal that darkens all but one layer leaves a subset with a material of its own lit',
  async (kit) => {
    const { THREE, renderer, scene, camera } = kit;
    // Unlike black, it shows where it is used.
    const dark = new THREE.MeshNormalMaterial();
    const { compareSelections } = await import('/tests/three/page/selections.mjs');
    const render = (selected) => {
      for (const object of selected) object.layers.enable(1);
      const materials = new Map();
      scene.traverse((object) => {
        if (!object.isMesh || object.layers.isEnabled(1)) return;
        materials.set(object, object.material);
        object.material = dark;
      });
      renderer.render(scene, camera);
      for (const [object, material] of materials) object.material = material;
      for (const object of selected) object.layers.disable(1);
    };
    return compareSelections(kit, render, { ownMaterial: true });
  },
  showed,
);

drawn(
  "WebGPURenderer's outline node outlines a subset",
  async (kit) => {
    const { camera, nodes, renderer, scene } = kit;
    const { outline } = await import('three/addons/tsl/display/OutlineNode.js');
    const edges = outline(scene, camera, { selectedObjects: [] });
    const pipeline = new nodes.RenderPipeline(renderer);
    const { pass, vec3 } = nodes.TSL;
    pipeline.outputNode = pass(scene, camera).add(vec3(edges.hiddenEdge, edges.visibleEdge, 0).mul(3));
    const { compareSelections } = await import('/tests/three/page/selections.mjs');
    return compareSelections(kit, (selectedObjects) => {
      Object.assign(edges, { selectedObjects });
      pipeline.render();
    });
  },
  showed,
  { on: [GPU] },
);
