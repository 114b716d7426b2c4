// Materials, attributes and morph targets, against stock meshes.
import assert from 'node:assert/strict';
import { drawn } from './harness.mjs';

drawn(
  'every stock material draws as on a stock mesh, and no shared object is changed',
  async ({ THREE, bothClasses, box, draw, nodes, perspective, same, scattered, stockMesh }) => {
    const names = ['Basic', 'Lambert', 'Phong', 'Standard', 'Physical', 'Toon', 'Matcap', 'Normal'];
    const materials = Object.fromEntries(names.map((name) => [name, new THREE[`Mesh${name}Material`]()]));
    materials.wireframe = new THREE.MeshBasicMaterial({ wireframe: true });
    materials.array = ['Basic', 'Normal', 'Lambert', 'Basic', 'Normal', 'Lambert'].map((name) => materials[name]);
    materials.glass = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.5, side: THREE.DoubleSide });
    if (nodes) {
      materials.node = new nodes.MeshBasicNodeMaterial({ colorNode: nodes.TSL.positionWorld.fract() });
    } else {
      materials.Depth = new THREE.MeshDepthMaterial();
      materials.patched = new THREE.MeshLambertMaterial();
      materials.patched.onBeforeCompile = (shader) => {
        shader.vertexShader = shader.vertexShader.replace('<begin_vertex>', '$&\ntransformed.y *= 2.0;');
      };
    }
    const shared = () => JSON.stringify([THREE.ShaderChunk, Object.keys(box.attributes), materials]);
    const before = shared();
    // With a nearer plane, every depth would be black.
    const camera = Object.assign(perspective([0, 0, 7]), { near: 1 });
    camera.updateProjectionMatrix();
    const instances = scattered(14, 5);
    const [whole, culled] = bothClasses(box, undefined, instances, { attributes: { unused: { itemSize: 1 } } });
    culled.perObjectFrustumCulled = true;
    for (const [name, material] of Object.entries(materials)) {
      const expected = await draw(stockMesh(box, material, instances), camera);
      for (const mesh of [whole, culled])
        same(`${mesh.name} ${name}`, await draw(Object.assign(mesh, { material }), camera), expected);
    }
    return shared() === before;
  },
  (unchanged) => assert.ok(unchanged),
);

drawn(
  'custom attributes grow, move and reset with their instance, in two meshes of one geometry',
  async ({ THREE, at, bothClasses, box, draw, same, scattered, stockMesh, tinted }) => {
    const crowded = box.clone();
    for (let i = 0; i < 5; i++) crowded.setAttribute(`extra${i}`, box.attributes.normal.clone());
    const options = { attributes: { tint: { itemSize: 3, default: [0, 1, 0] } } };
    const tintedAt = ({ matrix, color }) => ({ matrix, attributes: { tint: color.toArray() } });
    const stock = (instances) => {
      const tints = new Float32Array(instances.flatMap(({ attributes }) => attributes?.tint ?? [0, 1, 0]));
      return stockMesh(
        box.clone().setAttribute('tint', new THREE.InstancedBufferAttribute(tints, 3)),
        tinted,
        instances,
      );
    };
    for (const geometry of [box, crowded]) {
      for (const perObjectFrustumCulled of [false, true]) {
        const lists = [1, 2].map((seed) =>
          [{ matrix: at(50), color: new THREE.Color() }, ...scattered(20, 3.5, seed)].map(tintedAt),
        );
        const meshes = lists.map((list, i) => bothClasses(geometry, tinted, list, options)[i]);
        const check = async (step) =>
          same(`${step}, culled: ${perObjectFrustumCulled}`, await draw(meshes), await draw(stock(lists.flat())));
        for (const mesh of meshes) mesh.perObjectFrustumCulled = perObjectFrustumCulled;
        await check('at first');
        meshes.forEach((mesh, i) => {
          const handles = mesh.handles();
          mesh.setInstanceAttribute(handles[20], 'tint', [1, 0, 0]).removeInstances(handles.subarray(1, 6));
          lists[i][20].attributes.tint = [1, 0, 0];
          lists[i].splice(1, 5, { matrix: at(i * 2, 0, 6) });
          mesh.addInstance(at(i * 2, 0, 6));
        });
        await check('edited');
        for (const mesh of meshes) mesh.addInstances({ positions: Array(6000).fill(60) });
        await check('grown');
      }
    }
    return Object.keys(box.attributes);
  },
  (names) => assert.deepEqual(names, ['position', 'normal', 'uv']),
);

drawn(
  "the caller's own instanced attributes go by index, under culling and sorting too",
  async ({ DynamicInstancedMesh, THREE, at, box, draw, same, scattered, stockMesh, tinted }) => {
    const instances = [at(50), ...scattered(20).map(({ matrix }) => matrix)].map((matrix) => ({ matrix }));
    const values = new Float32Array(scattered(21).flatMap(({ color }) => [0, ...color]));
    const buffer = new THREE.InstancedInterleavedBuffer(values, 4);
    const geometry = box.clone().setAttribute('tint', new THREE.InterleavedBufferAttribute(buffer, 3, 1));
    const stock = stockMesh(geometry, tinted, instances);
    const mesh = DynamicInstancedMesh.from(stock);
    same('whole', await draw(mesh), await draw(stock));
    Object.assign(mesh, { perObjectFrustumCulled: true, sortObjects: true });
    same('culled', await draw(mesh), await draw(stock));
    values.reverse();
    buffer.needsUpdate = true;
    same('updated', await draw(mesh), await draw(stock));
    return (await draw(mesh)).uploaded;
  },
  (idle) => assert.equal(idle, 0),
);

drawn(
  'morph targets hold through growth, defragmenting and culling, and past the height of a texture',
  async ({ DynamicInstancedMesh, THREE, at, bothClasses, draw, morphingBox, same, scattered, stockMesh }) => {
    const geometry = morphingBox();
    const material = new THREE.MeshLambertMaterial();
    const all = scattered(40).map((each, i) => ({ ...each, morphTargetInfluences: [(i % 5) / 4, (i % 3) / 2] }));
    const stockPicture = (instances) => draw(stockMesh(geometry, material, instances));
    const unmorphed = await stockPicture(all.map((each) => ({ ...each, morphTargetInfluences: [0, 0] })));
    for (const mesh of bothClasses(geometry, material, all))
      same(`${mesh.name} with no weights`, await draw(mesh), unmorphed);
    const left = all.filter((_, i) => i % 4);
    const expected = {
      few: await stockPicture(all.slice(0, 4)),
      all: await stockPicture(all),
      left: await stockPicture(left),
    };
    const compiles = [];
    for (const perObjectFrustumCulled of [false, true]) {
      const mesh = Object.assign(new DynamicInstancedMesh(geometry, material, { capacity: 1 }), {
        perObjectFrustumCulled,
      });
      const add = (instance) => {
        const handle = mesh.addInstance(instance.matrix, instance.color);
        mesh.setMorphAt(mesh.indexOf(handle), instance);
        return handle;
      };
      const check = async (step, name) => {
        const picture = await draw(mesh);
        same(`${step}, culled: ${perObjectFrustumCulled}`, picture, expected[name]);
        return picture;
      };
      const handles = all.slice(0, 4).map(add);
      await check('at first', 'few');
      handles.push(...all.slice(4).map(add));
      compiles.push((await check('grown', 'all')).compiles);
      mesh.removeInstances(handles.filter((_, i) => i % 4 === 0));
      await check('defragmented', 'left');
      const speck = at(0).scale(new THREE.Vector3(1e-5, 1e-5, 1e-5)).elements;
      mesh.addInstances({ matrices: Array(8200).fill(speck).flat() });
      const last = all.filter((_, i) => i % 4 === 0).map(add);
      await check('long', 'all');
      for (const handle of last) mesh.setInstanceMatrix(handle, speck);
      await check('long and edited', 'left');
    }
    return compiles;
  },
  (compiles) => assert.deepEqual(compiles, [0, 0]),
);

drawn(
  "6,400 morphing instances are drawn where textures end at 4,096, as in WebGPU's compatibility mode",
  async ({ DynamicInstancedMesh, THREE, at, draw, same, stockMesh, unlit }) => {
    (await import('../../browser/page/gpu-faults.mjs')).limitTextures(4096);
    // A square that its one target shrinks to nothing.
    const geometry = new THREE.PlaneGeometry(0.1, 0.1);
    geometry.morphAttributes.position = [new THREE.BufferAttribute(new Float32Array(12), 3)];
    const all = Array.from({ length: 6400 }, (_, i) => ({
      matrix: at((i % 80) / 10 - 3.95, Math.floor(i / 80) / 10 - 3.95),
      morphTargetInfluences: [i % 7 < 3 ? 1 : 0],
    }));
    const expected = await draw([all.slice(0, 3200), all.slice(3200)].map((half) => stockMesh(geometry, unlit, half)));
    for (const perObjectFrustumCulled of [false, true]) {
      const mesh = Object.assign(new DynamicInstancedMesh(geometry, unlit), { perObjectFrustumCulled });
      for (const instance of all) mesh.setMorphAt(mesh.indexOf(mesh.addInstance(instance.matrix)), instance);
      same(`culled: ${perObjectFrustumCulled}`, await draw(mesh), expected);
    }
  },
);

drawn(
  'a clone, a mesh loaded from JSON and one loaded from glTF give the same picture',
  async ({ THREE, bothClasses, box, draw, same, scattered }) => {
    const { GLTFExporter } = await import('three/addons/exporters/GLTFExporter.js');
    const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
    const counts = [];
    for (const mesh of bothClasses(box, new THREE.MeshBasicMaterial(), scattered(20))) {
      mesh.removeInstance(mesh.handles()[1]).position.x = 0.5;
      const expected = await draw(mesh);
      // That exporter writes the colours of all rows, whatever the count, of a stock mesh too.
      if (THREE.REVISION === '172') mesh.shrinkToFit();
      const gltf = await new GLTFExporter().parseAsync(mesh);
      const copies = {
        clone: mesh.clone(),
        json: new THREE.ObjectLoader().parse(JSON.parse(JSON.stringify(mesh))),
        gltf: (await new GLTFLoader().parseAsync(JSON.stringify(gltf), '')).scene,
      };
      mesh.clearInstances();
      for (const [name, copy] of Object.entries(copies)) same(`${mesh.name} ${name}`, await draw(copy), expected);
      const accessors = gltf.nodes.flatMap(({ extensions }) =>
        Object.values(extensions?.EXT_mesh_gpu_instancing.attributes ?? {}),
      );
      counts.push(accessors.map((accessor) => gltf.accessors[accessor].count));
    }
    return counts;
  },
  (counts) => assert.deepEqual(counts, Array(2).fill([19, 19, 19, 19])),
);

drawn(
  'attributes that are added and removed between frames show',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same, tinted, unlit }) => {
    const instances = grid(5).map(({ matrix }) => ({ matrix }));
    const expected = (colorOf) =>
      draw(
        plainMeshes(
          box,
          unlit,
          instances.map((each, i) => ({ ...each, color: new THREE.Color(...colorOf(i)) })),
        ),
      );
    const ofIndex = (i) => [1, i % 2, (i >> 1) % 2];
    for (const perObjectFrustumCulled of [false, true]) {
      for (const mesh of bothClasses(box, unlit, instances)) {
        await draw(Object.assign(mesh, { perObjectFrustumCulled }));
        mesh.addAttribute('earlier', { itemSize: 3 }).addAttribute('tint', { itemSize: 3, default: [0, 1, 0] });
        same(
          `${mesh.name} default`,
          await draw(Object.assign(mesh, { material: tinted })),
          await expected(() => [0, 1, 0]),
        );
        mesh
          .removeAttribute('earlier')
          .updateInstances(null, { attributes: { tint: instances.flatMap((_, i) => ofIndex(i)) } });
        same(`${mesh.name} moved down`, await draw(mesh), await expected(ofIndex));
        mesh.removeAttribute('tint').addAttribute('tint', { itemSize: 3, default: [0, 0, 1] });
        same(`${mesh.name} added again`, await draw(mesh), await expected(() => [0, 0, 1]));
        mesh.removeAttribute('tint').material = unlit;
        same(`${mesh.name} removed`, await draw(mesh), await expected(() => [1, 1, 1]));
      }
    }
  },
);
