// Subsets under passes that highlight selected objects. The reference is a plain mesh for each instance.
import assert from 'node:assert/strict';
import { drawn, GL, GL_172, GPU } from './harness.mjs';

/** The pass must show, or the comparisons would prove nothing. */
const showed = (pixels) =>
  assert.ok(pixels.length > 0 && Math.min(...pixels) > 40, `the pass changed ${pixels} pixels`);

drawn(
  "three.js's OutlinePass outlines a subset",
  async (kit) => {
    const { outlinePass } = await import('./highlights.mjs');
    const { compareSelections } = await import('./selections.mjs');
    return compareSelections(kit, await outlinePass(kit, kit.camera));
  },
  showed,
  { on: [GL_172, GL] },
);

drawn(
  "the postprocessing package's outline outlines a subset",
  async (kit) => {
    const { outlineEffect } = await import('./highlights.mjs');
    const { compareSelections } = await import('./selections.mjs');
    return compareSelections(kit, await outlineEffect(kit, kit.camera));
  },
  showed,
  { on: [GL_172, GL] },
);

drawn(
  "the postprocessing package's selective bloom lights a subset",
  async (kit) => {
    const { selectiveBloom } = await import('./highlights.mjs');
    const { compareSelections } = await import('./selections.mjs');
    return compareSelections(kit, await selectiveBloom(kit, kit.camera));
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
    const { compareSelections } = await import('./selections.mjs');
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
    const { outlineNode } = await import('./highlights.mjs');
    const { compareSelections } = await import('./selections.mjs');
    return compareSelections(kit, await outlineNode(kit, kit.camera));
  },
  showed,
  { on: [GPU] },
);
