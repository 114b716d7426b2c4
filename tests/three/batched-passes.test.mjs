// BatchedInstancedMesh under other passes and cameras. The reference is the same scene of plain meshes.
import assert from 'node:assert/strict';
import { BATCHED, drawn, GL_172 } from './harness.mjs';

const ON_WEBGL = { on: BATCHED.on.slice(0, 2) };
const WITH_NODES = { on: BATCHED.on.slice(2) };

drawn(
  'scene.overrideMaterial, and traversals that swap materials or set castShadow, reach a batched mesh',
  async ({ THREE, BatchedInstancedMesh, ground, lambert, likePlain, nineMeshes, scene, sun }) => {
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80), lambert(0x6080ff, { transparent: true })]);
    const mesh = BatchedInstancedMesh.from(plain);
    const options = { mesh, beside: [ground] };
    sun.castShadow = true;
    const unlikeThis = await likePlain('usual', plain, options);
    for (const material of [new THREE.MeshNormalMaterial(), new THREE.MeshBasicMaterial({ wireframe: true })]) {
      scene.overrideMaterial = material;
      await likePlain(material.type, plain, { ...options, unlikeThis });
    }
    scene.overrideMaterial = null;
    const forMeshes = (action) => {
      for (const root of [plain, mesh]) root.traverse((object) => object.isMesh && action(object));
    };
    const saved = new Map();
    forMeshes((object) => {
      saved.set(object, object.material);
      if (object.material.color.r < 1) object.material = new THREE.MeshNormalMaterial();
    });
    await likePlain('swapped', plain, { ...options, unlikeThis });
    forMeshes((object) => Object.assign(object, { material: saved.get(object) }));
    await likePlain('swapped back', plain, options);
    forMeshes((object) => Object.assign(object, { castShadow: false }));
    await likePlain('no shadows', plain, { ...options, unlikeThis });
    forMeshes((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
    await likePlain('all shadows', plain, options);
    forMeshes((object) => {
      const { onBeforeRender } = object;
      object.onBeforeRender = function (...parameters) {
        onBeforeRender.apply(this, parameters);
        this.material.emissive.set(0x404040);
      };
      object.onAfterRender = () => {};
    });
    const glowing = await likePlain('hooks', plain, { ...options, unlikeThis });
    forMeshes((object) => Object.assign(object, { visible: object.material.color.r < 1 }));
    await likePlain('some hidden', plain, { ...options, unlikeThis: glowing });
  },
  undefined,
  BATCHED,
);

drawn(
  "OutlinePass and the postprocessing package's outline show a batched mesh and its subsets",
  async (kit) => {
    const { outlineEffect, outlinePass } = await import('./highlights.mjs');
    await kit.compareOutlines('OutlinePass', await outlinePass(kit, kit.above));
    await kit.compareOutlines('OutlineEffect', await outlineEffect(kit, kit.above));
  },
  undefined,
  ON_WEBGL,
);

drawn(
  'the outline nodes show a batched mesh and its subsets',
  async (kit) => {
    const { above, nodes, renderer, scene } = kit;
    const { outlineNode } = await import('./highlights.mjs');
    await kit.compareOutlines('outline', await outlineNode(kit, above));

    const { vec3 } = nodes.TSL;
    const plain = kit.nineMeshes(new nodes.MeshToonNodeMaterial());
    const picture = (object) => kit.shownBy(() => toon.render(), [object]);
    const thickness = nodes.TSL.uniform(0.03);
    const toon = new nodes.RenderPipeline(
      renderer,
      new nodes.ToonOutlinePassNode(scene, above, vec3(1, 0, 0), thickness, nodes.TSL.float(1)),
    );
    const expected = await picture(plain);
    kit.same('toon outlines', await picture(kit.BatchedInstancedMesh.from(plain)), expected);
    thickness.value = 0;
    kit.unlike('toon outlines', await picture(plain), expected);
  },
  undefined,
  WITH_NODES,
);

drawn(
  'GTAOPass darkens a batched mesh and the ground by it',
  async ({ BatchedInstancedMesh, above, ground, lambert, nineMeshes, renderer, same, scene, shownBy, unlike }) => {
    const { EffectComposer } = await import('three/addons/postprocessing/EffectComposer.js');
    const { GTAOPass } = await import('three/addons/postprocessing/GTAOPass.js');
    const { RenderPass } = await import('three/addons/postprocessing/RenderPass.js');
    const composer = new EffectComposer(renderer);
    const occlusion = new GTAOPass(scene, above, 96, 96);
    occlusion.updateGtaoMaterial({ radius: 1.5 });
    composer.addPass(new RenderPass(scene, above));
    composer.addPass(occlusion);
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80)]);
    const mesh = BatchedInstancedMesh.from(plain);
    const picture = (object) => shownBy(() => composer.render(), [object, ground]);
    const expected = await picture(plain);
    for (const frame of [1, 2]) same(`frame ${frame}`, await picture(mesh), expected);
    occlusion.blendIntensity = 0;
    unlike('no occlusion', await picture(mesh), expected);
  },
  undefined,
  { on: [GL_172] },
);

drawn(
  'the GTAO node darkens a batched mesh and the ground by it, and motion vectors follow the camera',
  async ({
    BatchedInstancedMesh,
    above,
    ground,
    lambert,
    nineMeshes,
    nodes,
    renderer,
    same,
    scene,
    shownBy,
    unlike,
  }) => {
    const { ao } = await import('three/addons/tsl/display/GTAONode.js');
    const { mrt, normalView, output, pass, uniform, vec4, velocity } = nodes.TSL;
    const drawing = pass(scene, above).setMRT(mrt({ output, normal: normalView, velocity }));
    const occlusion = ao(drawing.getTextureNode('depth'), drawing.getTextureNode('normal'), above);
    const strength = uniform(1);
    const pipeline = new nodes.RenderPipeline(renderer);
    const lit = drawing.getTextureNode('output').rgb.mul(strength.mix(1, occlusion.getTextureNode().r));
    occlusion.radius.value = 1.5;
    pipeline.outputNode = vec4(lit.add(drawing.getTextureNode('velocity').xy.length().mul(4)), 1);
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80)]);
    const mesh = BatchedInstancedMesh.from(plain);
    const picture = async (object, step = 0) => {
      const frame = () => shownBy(() => pipeline.render(), [object, ground]);
      for (let i = 0; i < 2; i++) await frame();
      above.position.x += step;
      const shown = await frame();
      above.position.x -= step;
      return shown;
    };
    const expected = await picture(plain);
    same('still', await picture(mesh), expected);
    strength.value = 0;
    const still = await picture(mesh);
    unlike('no occlusion', still, expected);
    const moving = await picture(plain, 0.3);
    same('moving', await picture(mesh, 0.3), moving);
    unlike('motion', moving, still);
  },
  undefined,
  WITH_NODES,
);

drawn(
  'an ArrayCamera, a mirror and a BundleGroup each show what they would of plain meshes',
  async (kit) => {
    const { THREE, BatchedInstancedMesh, draw, ground, lambert, likePlain, nineMeshes, nodes, perspective, renderer } =
      kit;
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80)]);
    const mesh = BatchedInstancedMesh.from(plain);
    kit.sun.castShadow = true;
    const plane = new THREE.PlaneGeometry(9, 6);
    let mirror;
    if (nodes) {
      const colorNode = nodes.TSL.reflector();
      mirror = new THREE.Mesh(plane, new nodes.MeshBasicNodeMaterial({ colorNode })).add(colorNode.target);
    } else {
      const { Reflector } = await import('three/addons/objects/Reflector.js');
      mirror = new Reflector(plane, { textureWidth: 96, textureHeight: 96 });
    }
    mirror.position.set(0, 1, -3.2);
    // Some instances are behind it, and seen only in the mirror.
    const camera = perspective([1, 1.5, 0.8], [0, 0, -3]);
    const unlikeThis = await draw([plain, ground], camera);
    for (const renderOrder of [-1, 1]) {
      mirror.renderOrder = renderOrder;
      await likePlain(`mirror ${renderOrder}`, plain, { mesh, camera, beside: [mirror, ground], unlikeThis });
    }

    // More renders in the middle of a frame than a list is kept for between frames.
    const target = new THREE.WebGLRenderTarget(8, 8);
    const others = Array.from({ length: 20 }, (_, i) => perspective([i - 10, 0, 1], [i - 10, 0, 0]));
    const busy = Object.assign(new THREE.Mesh(kit.box, kit.unlit), { renderOrder: 1, frustumCulled: false });
    busy.onBeforeRender = () => {
      const before = renderer.getRenderTarget();
      busy.visible = false;
      renderer.setRenderTarget(target);
      for (const other of others) renderer.render(kit.scene, other);
      renderer.setRenderTarget(before);
      busy.visible = true;
    };
    kit.sun.castShadow = false;
    await likePlain('many nested renders', plain, { mesh, beside: [busy] });

    if (nodes) {
      const bundle = new nodes.BundleGroup().add(mesh);
      for (const x of [-2, 2, 2.1]) {
        camera.position.set(x, 3, 3);
        camera.lookAt(x, 0, 0);
        await likePlain(`bundle ${x}`, plain, { mesh: bundle, camera, beside: [ground] });
      }
    }

    const eyes = [-1, 1].map((side, i) =>
      Object.assign(perspective([0, 2, 3], [side * 3, 0, 0]), { viewport: new THREE.Vector4(i * 48, 24, 48, 48) }),
    );
    const array = new THREE.ArrayCamera(eyes);
    // Older renderers cull whole objects by the array's own frustum.
    array.position.z = 60;
    for (const frame of [1, 2]) {
      renderer.setViewport(0, 0, 96, 96);
      await likePlain(`ArrayCamera ${frame}`, plain, { mesh, camera: array });
    }
  },
  undefined,
  BATCHED,
);

drawn(
  'compileAsync takes a batched mesh, which is then drawn in its first frame',
  async ({ BatchedInstancedMesh, above, draw, ground, lambert, nineMeshes, renderer, same, scene }) => {
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80, { flatShading: true })]);
    const mesh = BatchedInstancedMesh.from(plain);
    // WebGPURenderer has an output pass, which only a render compiles.
    await draw(ground, above);
    await renderer.compileAsync(scene.add(mesh), above);
    scene.remove(mesh);
    const first = await draw(mesh, above);
    same('first frame', first, await draw(plain, above));
    return first.compiles;
  },
  // WebGLRenderer compiles without calling the hooks that bring our shaders.
  (compiles, { renderer }) => assert.equal(compiles, renderer === 'WebGLRenderer' ? 2 : 0),
  { ...BATCHED, allow: /KHR_parallel_shader_compile/ },
);
