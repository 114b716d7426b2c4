// An effect of the postprocessing package that draws the whole scene again. outlines.test.mjs has those that select.
import { drawn, GL, GL_172 } from './harness.mjs';

drawn(
  "the postprocessing package's normal pass shows each class as it does a stock mesh, and its SSAO darkens them alike",
  async (kit) => {
    const { BatchedInstancedMesh, THREE, above, at, bothClasses, box, ground, grid, renderer, scene } = kit;
    const { same, shownBy, stockMesh, unlike } = kit;
    const post = await import('/tests/three/packages/node_modules/postprocessing/build/index.js');
    const normals = new post.NormalPass(scene, above);
    const pictureWith = (effect) => {
      const composer = new post.EffectComposer(renderer);
      for (const pass of [new post.RenderPass(scene, above), normals, new post.EffectPass(above, effect)])
        composer.addPass(pass);
      return (...meshes) => shownBy(() => composer.render(), [...meshes, ground]);
    };

    // They stand on the ground, and the nearest at the sides are out of view.
    const instances = grid(6, 1.6).map(({ matrix: { elements }, color }) => ({
      matrix: at(elements[12], -0.6, elements[13]),
      color,
    }));
    const material = new THREE.MeshLambertMaterial();
    const stock = stockMesh(box, material, instances);
    const [plain] = bothClasses(box, material, instances);
    const [culled, chunked] = bothClasses(box, material, instances);
    culled.perObjectFrustumCulled = chunked.perObjectFrustumCulled = true;
    const instanced = { plain, culled, chunked };

    const normalsOf = pictureWith(new post.TextureEffect({ texture: normals.texture }));
    const stockNormals = await normalsOf(stock);
    unlike("the instances' normals", await normalsOf(), stockNormals);
    for (const [name, mesh] of Object.entries({ ...instanced, batched: BatchedInstancedMesh.from(stock) }))
      same(`the normals of ${name}`, await normalsOf(mesh), stockNormals);

    // SSAO magnifies the last bit of a depth, in which plain and batched meshes both differ from an InstancedMesh.
    const ssao = new post.SSAOEffect(above, normals.texture, { intensity: 4, luminanceInfluence: 0, radius: 0.2 });
    const occluded = pictureWith(ssao);
    const expected = await occluded(stock);
    for (const [name, mesh] of Object.entries(instanced)) same(`SSAO of ${name}`, await occluded(mesh), expected);
    ssao.blendMode.opacity.value = 0;
    unlike('no SSAO', await occluded(stock), expected);
  },
  undefined,
  { on: [GL_172, GL] },
);
