// Opacity by instance, against plain meshes that each have a material with that opacity.
import assert from 'node:assert/strict';
import { drawn, GL, GL_172, GPU, GPU_NODES, GPU_ON_GL } from './harness.mjs';

const WITH_NODES = [GL_172, GL, GPU_NODES, { ...GPU_ON_GL, entry: GPU_NODES.entry }];
const ALL = [GL_172, GL, GPU, GPU_NODES];

drawn(
  'opacity shows with each stock mesh material',
  async ({ THREE, bothClasses, draw, grid, nodes, plainMeshes, same }) => {
    const ball = new THREE.SphereGeometry(0.7, 8, 6).rotateX(0.3);
    const kinds = ['Basic', 'Lambert', 'Phong', 'Standard', 'Physical', 'Toon', 'Matcap', 'Normal'];
    for (const kind of nodes ? kinds : [...kinds, 'Depth']) {
      const material = new THREE[`Mesh${kind}Material`]({ transparent: true, opacity: 0.9 });
      const expected = await draw(plainMeshes(ball, material, grid(4)));
      for (const mesh of bothClasses(ball, material, grid(4))) same(`${kind} ${mesh.name}`, await draw(mesh), expected);
    }
  },
  undefined,
  { on: WITH_NODES },
);

drawn(
  'opacity shows with maps, arrays, alphaTest, two sides and additive blending, and follows the material',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same }) => {
    const map = new THREE.DataTexture(
      Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 200, 255, 255, 255, 60),
      2,
      2,
    );
    map.needsUpdate = true;
    const turned = box.clone().rotateX(0.5).rotateY(0.6);
    const basic = (options) => new THREE.MeshBasicMaterial(options);
    const materials = {
      map: basic({ map, transparent: true }),
      alphaMap: basic({ alphaMap: map, transparent: true }),
      alphaTest: basic({ alphaTest: 0.45 }),
      'alphaTest and a map': basic({ alphaTest: 0.3, map }),
      'two sides': new THREE.MeshLambertMaterial({ transparent: true, side: THREE.DoubleSide }),
      additive: basic({ blending: THREE.AdditiveBlending }),
      opaque: basic({}),
      array: [0, 1, 2, 3, 4, 5].map(
        (i) => new THREE.MeshLambertMaterial({ transparent: i !== 2, opacity: 1 - i / 10 }),
      ),
    };
    const instances = grid(5);
    for (const [name, material] of Object.entries(materials)) {
      const meshes = bothClasses(turned, material, instances);
      const check = async (label) => {
        const expected = await draw(plainMeshes(turned, material, instances));
        for (const mesh of meshes) same(`${name} ${mesh.name} ${label}`, await draw(mesh), expected);
      };
      await check('at first');
      for (const each of [material].flat()) Object.assign(each, { opacity: 0.7 }).color.set(0xffc080);
      await check('after a change of values');
      for (const each of [material].flat()) Object.assign(each, { map: null, transparent: true, needsUpdate: true });
      await check('after a change of shader');
    }
  },
  undefined,
  { on: ALL },
);

drawn(
  'opacity shows with vertex colours of three and of four numbers',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same }) => {
    for (const size of [3, 4]) {
      const values = Float32Array.from({ length: 24 * size }, (_, i) => 0.3 + ((i * 7) % 10) / 14);
      const geometry = box.clone().setAttribute('color', new THREE.BufferAttribute(values, size));
      const material = new THREE.MeshLambertMaterial({ transparent: true, vertexColors: true });
      const expected = await draw(plainMeshes(geometry, material, grid(5)));
      for (const mesh of bothClasses(geometry, material, grid(5)))
        same(`${size} ${mesh.name}`, await draw(mesh), expected);
    }
  },
  undefined,
  { on: WITH_NODES },
);

drawn(
  'without the webgpu entry, an opacity that needs nodes names that entry, unless it would not show',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same }) => {
    const colors = new THREE.BufferAttribute(new Float32Array(72).fill(0.5), 3);
    const geometry = box.clone().setAttribute('color', colors);
    for (const options of [{ vertexColors: true }, { transparent: true }]) {
      const material = new THREE.MeshBasicMaterial(options);
      const [mesh] = bothClasses(geometry, material, grid(3));
      same(Object.keys(options)[0], await draw(mesh), await draw(plainMeshes(geometry, material, grid(3))));
    }
    const messages = [];
    for (const material of [new THREE.MeshBasicMaterial({ vertexColors: true }), new THREE.MeshNormalMaterial()]) {
      const [mesh] = bothClasses(geometry, Object.assign(material, { transparent: true }), grid(3));
      messages.push(await draw(mesh).catch(String));
    }
    return messages;
  },
  (messages) => {
    for (const message of messages) assert.match(message, /^TypeError.*'myriad-mesh\/three\/webgpu'/);
  },
  { on: [GPU] },
);

drawn(
  'with alphaHash, an instance leaves out the pixels that a stock one with that opacity does',
  async ({ THREE, at, bothClasses, draw, same, stockMesh }) => {
    // The hash goes by the position, which WebGPURenderer takes after the instance's matrix.
    const plane = new THREE.PlaneGeometry(2, 6);
    const instances = [0.2, 0.5, 0.9].map((opacity, i) => ({ matrix: at(2.5 * i - 2.5), opacity }));
    const hashed = (opacity) => new THREE.MeshBasicMaterial({ alphaHash: true, opacity });
    const expected = await draw(instances.map((each) => stockMesh(plane, hashed(each.opacity), [each])));
    for (const mesh of bothClasses(plane, hashed(1), instances)) same(mesh.name, await draw(mesh), expected);
    return expected.covered / (72 * 72);
  },
  (share) => assert.ok(Math.abs(share - 1.6 / 3) < 0.06, `${share} of the pixels show`),
  { on: ALL },
);

drawn(
  'overlapping instances blend from far to near when sorted, and in storage order when not',
  async ({ THREE, at, bothClasses, draw, perspective, plainMeshes, same }) => {
    const plane = new THREE.PlaneGeometry(4, 4);
    const material = new THREE.MeshBasicMaterial({ transparent: true, depthWrite: false });
    const instances = [1, -2, 2, 0, -1].map((z, i) => ({
      matrix: at(i / 4 - 0.5, 0, z),
      color: new THREE.Color().setHSL(i / 5, 1, 0.5),
      opacity: 0.3 + i / 8,
    }));
    const camera = perspective([0, 0, 9]);
    const reference = plainMeshes(plane, material, instances);
    const sorted = await draw(reference, camera);
    const unsorted = await draw(
      reference.map((mesh, i) => Object.assign(mesh, { renderOrder: i })),
      camera,
    );
    for (const mesh of bothClasses(plane, material, instances)) {
      same(`${mesh.name} unsorted`, await draw(mesh, camera), unsorted);
      Object.assign(mesh, { sortObjects: true, perObjectFrustumCulled: true });
      same(`${mesh.name} sorted`, await draw(mesh, camera), sorted);
    }
  },
  undefined,
  { on: ALL },
);

drawn(
  "opacity works with the caller's onBeforeCompile, whose kept shader goes on steering its uniforms",
  async ({ THREE, at, bothClasses, box, draw, grid, plainMeshes, same }) => {
    const patched = (green) => {
      const material = new THREE.MeshBasicMaterial({ transparent: true });
      material.onBeforeCompile = function (shader) {
        shader.uniforms.green = { value: green };
        shader.fragmentShader = `uniform float green;\n${shader.fragmentShader}`.replace(
          'vec4( diffuse, opacity );',
          'vec4( diffuse * vec3( 1, green, 1 ), opacity * 0.8 );',
        );
        this.userData.shader = shader;
      };
      return material;
    };
    const alone = [{ matrix: at(0, 3.5) }];
    const expected = (green) => draw(plainMeshes(box, patched(green), [...grid(4, 1.4), ...alone]));
    for (const which of [0, 1]) {
      for (const otherFirst of [true, false]) {
        const material = patched(1);
        const mesh = bothClasses(box, material, grid(4, 1.4))[which];
        const other = new THREE.Mesh(box, material).translateY(3.5);
        await draw(otherFirst ? other : mesh);
        same(`${mesh.name} beside a plain mesh`, await draw([mesh, other]), await expected(1));
        material.userData.shader.uniforms.green.value = 0.2;
        same(`${mesh.name} steered`, await draw([mesh, other]), await expected(0.2));
      }
    }
  },
  undefined,
  { on: [GL_172, GL] },
);

drawn(
  "opacity multiplies a node material's own opacityNode",
  async ({ bothClasses, box, draw, grid, nodes, plainMeshes, same }) => {
    const { uv, vec3 } = nodes.TSL;
    const material = new nodes.MeshStandardNodeMaterial({ transparent: true, emissiveNode: vec3(0, 0, 0.2) });
    const meshes = bothClasses(box, material, grid(5));
    for (const opacityNode of [null, uv().x, uv().y.oneMinus()]) {
      Object.assign(material, { opacityNode, needsUpdate: true });
      const expected = await draw(plainMeshes(box, material, grid(5)));
      for (const mesh of meshes) {
        same(mesh.name, await draw(mesh), expected);
        mesh.perObjectFrustumCulled = true;
      }
    }
  },
  undefined,
  { on: [GPU, GPU_NODES] },
);

drawn(
  'a ShaderMaterial reads instanceOpacity, with a default for before any is set',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same }) => {
    const material = new THREE.ShaderMaterial({
      transparent: true,
      vertexShader: `attribute float instanceOpacity; varying float alpha;
        void main() {
          alpha = instanceOpacity;
          gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1);
        }`,
      fragmentShader: 'varying float alpha; void main() { gl_FragColor = vec4(1, 1, 1, alpha); }',
    });
    material.defaultAttributeValues.instanceOpacity = [1];
    const white = new THREE.MeshBasicMaterial({ transparent: true });
    const places = grid(5).map(({ matrix }) => ({ matrix }));
    const faded = grid(5).map(({ matrix, opacity }) => ({ matrix, opacity }));
    for (const mesh of bothClasses(box, material, places)) {
      same(`${mesh.name} before`, await draw(mesh), await draw(plainMeshes(box, white, places)));
      mesh.updateInstances(null, { opacities: faded.map(({ opacity }) => opacity) });
      same(`${mesh.name} after`, await draw(mesh), await draw(plainMeshes(box, white, faded)));
    }
  },
  undefined,
  { on: [GL_172, GL] },
);

drawn(
  'opacities last through edits, growth, undo, snapshots, clones and disposal, and the material stays as it was',
  async ({ THREE, at, bothClasses, box, draw, grid, plainMeshes, same }) => {
    const material = new THREE.MeshLambertMaterial({ transparent: true });
    const described = () => JSON.stringify([Object.keys(material).filter((key) => key[0] !== '_'), material]);
    const before = described();
    const hookMaterials = new Set();
    for (const mesh of bothClasses(box, material, [])) {
      const model = new Map();
      const check = async (label, shown = mesh) =>
        same(`${mesh.name} ${label}`, await draw(shown), await draw(plainMeshes(box, material, [...model.values()])));
      const add = (instance) => model.set(mesh.addInstance(instance.matrix, instance.color), instance);
      const fade = (handle, opacity) => {
        mesh.setInstanceOpacity(handle, opacity);
        model.get(handle).opacity = opacity;
      };
      mesh.onBeforeRender = (...parameters) => hookMaterials.add(parameters[4]);
      const instances = grid(6).map((each) => ({ ...each, opacity: 1 }));
      instances.slice(0, 5).forEach(add);
      await check('with none');
      fade(mesh.handles()[4], 0.25);
      await check('with the first');
      instances.slice(5).forEach(add);
      const handles = mesh.handles();
      fade(handles[30], 0.5);
      await check('grown');
      fade(handles[35], 0.1);
      mesh.removeInstance(handles[2]);
      model.delete(handles[2]);
      await check('after a removal');
      mesh.restoreInstance(mesh.takeInstance(handles[4])).deserialize(mesh.serialize());
      await check('restored');
      await check('cloned', mesh.clone());
      mesh.dispose();
      material.dispose();
      mesh.setInstanceMatrix(handles[0], Object.assign(model.get(handles[0]), { matrix: at(0.6, 3.8) }).matrix);
      await check('disposed of');
    }
    return { unchanged: described() === before, hookMaterials: [...hookMaterials].map((each) => each === material) };
  },
  (result) => assert.deepEqual(result, { unchanged: true, hookMaterials: [true] }),
  { on: ALL },
);

drawn(
  'faded instances cast and receive shadows as plain meshes do',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same, sun }) => {
    const material = new THREE.MeshLambertMaterial({ transparent: true });
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).translate(0, 0, -1), new THREE.MeshLambertMaterial());
    Object.assign(sun, { castShadow: true }).shadow.mapSize.set(128, 128);
    const shadowed = (mesh) => Object.assign(mesh, { castShadow: true, receiveShadow: true });
    floor.receiveShadow = true;
    const expected = await draw([floor, ...plainMeshes(box, material, grid(4)).map(shadowed)]);
    for (const mesh of bothClasses(box, material, grid(4)))
      same(mesh.name, await draw([floor, shadowed(mesh)]), expected);
  },
  undefined,
  { on: ALL },
);

drawn(
  'a mesh with no opacity has no child and no further upload, and one changed opacity uploads little',
  async ({ DynamicInstancedMesh, THREE, box, draw, memoryStats }) => {
    const mesh = new DynamicInstancedMesh(box, new THREE.MeshBasicMaterial({ transparent: true }));
    const positions = Float32Array.from({ length: 30000 }, (_, i) => (i % 3 ? 0 : i));
    const handles = mesh.addInstances({ positions });
    await draw(mesh);
    const bytes = memoryStats().bytesInUse;
    mesh.restoreInstance(mesh.takeInstance(handles[1]));
    await draw(mesh);
    const without = { children: mesh.children.length, grown: memoryStats().bytesInUse - bytes };
    await draw(mesh.setInstanceOpacity(handles[0], 0.5));
    const [idle, edited] = [await draw(mesh), await draw(mesh.setInstanceOpacity(handles[5000], 0.25))];
    return { without, extra: edited.uploaded - idle.uploaded, idle: idle.uploaded };
  },
  ({ without, extra, idle }) => {
    assert.equal(without.children, 0);
    assert.ok(without.grown < 4 * 10000, `the heap grew by ${without.grown} bytes`);
    assert.ok(idle < 1024 && extra > 0 && extra <= 1024, `${idle} bytes at rest, and ${extra} more for the edit`);
  },
  { on: ALL },
);

drawn(
  'opacity shows with matrices that a compute shader has written',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, nodes, plainMeshes, renderer, same }) => {
    const material = new THREE.MeshBasicMaterial({ transparent: true });
    const mesh = new DynamicInstancedMesh(box, material, 2);
    mesh.updateInstances(null, { opacities: [0.3, 0.6] });
    mesh.instanceMatrix = new nodes.StorageInstancedBufferAttribute(2, 16);
    const { Fn, float, instanceIndex, mat4, storage, vec4 } = nodes.TSL;
    const place = Fn(() => {
      const columns = [
        vec4(1, 0, 0, 0),
        vec4(0, 1, 0, 0),
        vec4(0, 0, 1, 0),
        vec4(float(instanceIndex).mul(2), 1, 0, 1),
      ];
      storage(mesh.instanceMatrix, 'mat4', 2)
        .element(instanceIndex)
        .assign(mat4(...columns));
    });
    renderer.compute(place().compute(2));
    const instances = [0.3, 0.6].map((opacity, i) => ({ matrix: at(2 * i, 1), opacity }));
    same('computed', await draw(mesh), await draw(plainMeshes(box, material, instances)));
  },
  undefined,
  { on: [GPU, GPU_NODES] },
);

drawn(
  'opacity shows with a node material on WebGLRenderer',
  async ({ DynamicInstancedMesh, THREE, box, draw, grid, plainMeshes, renderer, same }) => {
    const { MeshBasicNodeMaterial } = await import('three/webgpu');
    const { WebGLNodesHandler } = await import('three/addons/tsl/WebGLNodesHandler.js');
    renderer.setNodesHandler(new WebGLNodesHandler());
    const instances = grid(4).map(({ matrix, opacity }) => ({ matrix, opacity }));
    const mesh = new DynamicInstancedMesh(box, new MeshBasicNodeMaterial({ transparent: true }));
    for (const { matrix, opacity } of instances) mesh.setInstanceOpacity(mesh.addInstance(matrix), opacity);
    const expected = await draw(plainMeshes(box, new THREE.MeshBasicMaterial({ transparent: true }), instances));
    await draw(mesh);
    same('second frame', await draw(mesh), expected);
  },
  undefined,
  { on: [{ ...GL, entry: GPU_NODES.entry }] },
);

drawn(
  "a material's onBeforeRender has the material itself as `this`, private fields included",
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same }) => {
    class Tinted extends THREE.MeshBasicMaterial {
      #tint = 0xff8000;
      onBeforeRender() {
        this.color.set(this.#tint);
      }
    }
    const instances = grid(4).map(({ matrix, opacity }) => ({ matrix, opacity }));
    const expected = await draw(plainMeshes(box, new Tinted({ transparent: true }), instances));
    for (const mesh of bothClasses(box, new Tinted({ transparent: true }), instances))
      same(mesh.name, await draw(mesh), expected);
  },
  undefined,
  { on: [GL_172, GL] },
);

drawn(
  'the first opacity shows in a scene whose matrices are no longer updated',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same, scene }) => {
    const material = new THREE.MeshBasicMaterial({ transparent: true });
    const expected = await draw(plainMeshes(box, material, grid(4)));
    const opaque = grid(4).map(({ matrix, color }) => ({ matrix, color }));
    const meshes = bothClasses(box, material, opaque);
    await draw(meshes);
    scene.matrixWorldAutoUpdate = false;
    for (const mesh of meshes) {
      mesh.updateInstances(null, { opacities: grid(4).map(({ opacity }) => opacity) });
      same(mesh.name, await draw(mesh), expected);
    }
  },
);

drawn(
  "an override material reads the geometry's vertex colours, and no opacities",
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same, scene }) => {
    const colors = new THREE.BufferAttribute(new Float32Array(72).fill(0.3), 3);
    const geometry = box.clone().setAttribute('color', colors);
    const material = new THREE.MeshBasicMaterial({ transparent: true });
    const instances = grid(4).map(({ matrix, opacity }) => ({ matrix, opacity }));
    const meshes = bothClasses(geometry, material, instances);
    for (const overrideMaterial of [new THREE.MeshBasicMaterial({ vertexColors: true }), null]) {
      Object.assign(scene, { overrideMaterial });
      const expected = await draw(plainMeshes(geometry, material, instances));
      for (const mesh of meshes) same(`${mesh.name} ${!!overrideMaterial}`, await draw(mesh), expected);
    }
  },
  undefined,
  { on: [GPU] },
);
