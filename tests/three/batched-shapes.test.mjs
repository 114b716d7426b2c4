// The pictures of `BatchedInstancedMesh.from` and `toGroup`. The reference is the object that was given.
import { BATCHED, drawn } from './harness.mjs';

drawn(
  'from and toGroup keep the picture of geometries and nodes as loaders give them',
  async (kit) => {
    const { THREE, BatchedInstancedMesh, above, at, checker, draw, ground, lambert, likePlain, nineMeshes, same } = kit;
    const { interleaveAttributes } = await import('three/addons/utils/BufferGeometryUtils.js');
    const map = checker([255, 80, 0, 255], [0, 120, 255, 255]);
    const [mapped, green, blue] = [lambert(0xffffff, { map }), lambert(0x60ff80), lambert(0x6080ff)];
    const changed = (change) => kit.threeShapes().map((geometry, i) => change(geometry, i) ?? geometry);
    const quantise = (geometry, name, Integers) => {
      const { array, itemSize, count } = geometry.attributes[name];
      const buffer = new THREE.InterleavedBuffer(new Integers(4 * count), 4);
      const packed = new THREE.InterleavedBufferAttribute(buffer, itemSize, 0, true);
      for (let i = 0; i < array.length; i++) packed.setComponent(Math.floor(i / itemSize), i % itemSize, array[i]);
      geometry.setAttribute(name, packed);
    };
    const nested = () => {
      const inner = nineMeshes([mapped, green]);
      inner.rotation.z = 0.5;
      const outer = new THREE.Group().add(inner);
      outer.scale.set(-0.8, 1.2, 0.9);
      const root = new THREE.Group().add(outer);
      root.position.x = 0.4;
      root.scale.z = -1;
      return root;
    };
    const instanced = () => {
      const instances = kit.scattered(7, 2);
      const lod = new THREE.LOD();
      for (const [i, shape] of kit.threeShapes().entries()) lod.addLevel(new THREE.Mesh(shape, blue), 7 * i);
      lod.position.set(2, 1, 0);
      return new THREE.Group().add(kit.stockMesh(kit.box, green, instances), lod);
    };
    const mixed = () => {
      const group = nineMeshes([green, blue]);
      for (const [i, each] of group.children.entries())
        Object.assign(each, { castShadow: i % 3 > 0, receiveShadow: i > 4 });
      Object.assign(group.children[4], { material: lambert(0xff0000, { depthTest: false }), renderOrder: 1 });
      Object.assign(group.children[5], { material: group.children[4].material, renderOrder: -1 });
      group.children[3].layers.set(3);
      return group;
    };
    const lacking = () => {
      const geometries = changed((each, i) =>
        i === 0 ? each.toNonIndexed() : each.deleteAttribute(i === 1 ? 'normal' : 'uv'),
      );
      const group = nineMeshes(green, geometries);
      // WebGLRenderer keeps the shading of a material's first geometry, and r172 lights none without normals.
      const flat = lambert(0xff8060, { flatShading: THREE.REVISION === '172' });
      for (const each of group.children) if (!each.geometry.attributes.normal) each.material = flat;
      return group;
    };
    const objects = {
      interleaved: nineMeshes(
        mapped,
        changed((geometry) => {
          const { position, normal, uv } = geometry.attributes;
          const packed = interleaveAttributes([position, normal, uv]);
          geometry.attributes = { position: packed[0], normal: packed[1], uv: packed[2] };
        }),
      ),
      quantised: nineMeshes(
        mapped,
        changed((geometry) => {
          quantise(geometry, 'position', Int16Array);
          quantise(geometry, 'normal', Int8Array);
          quantise(geometry, 'uv', Uint16Array);
        }),
      ),
      'no index, normals or uvs': lacking(),
      groups: nineMeshes([[mapped, green, blue, green, mapped, blue]], kit.threeShapes().slice(0, 2)),
      'a draw range': nineMeshes(
        green,
        changed((geometry) => geometry.setDrawRange(6, 30)),
      ),
      'sheared and mirrored': nested(),
      'InstancedMesh and LOD': instanced(),
      'mixed settings': mixed(),
    };
    kit.sun.castShadow = true;
    for (const [name, object] of Object.entries(objects)) {
      const mesh = BatchedInstancedMesh.from(object);
      const expected = await likePlain(name, object, { mesh, beside: [ground] });
      same(`${name}, by toGroup`, await draw([mesh.toGroup(), ground], above), expected);
    }

    const whole = Object.assign(new BatchedInstancedMesh(), { castShadow: true });
    const shape = nested().children[0];
    whole.addInstance(whole.addModel(new THREE.Group().add(shape)), at(0, 0.3, 0));
    const plain = kit.placed(new THREE.Group().add(shape), at(0, 0.3, 0));
    await likePlain('an object as a shape', plain, { mesh: whole, beside: [ground] });
  },
  undefined,
  BATCHED,
);

drawn(
  'a glTF looks the same batched, and so does a batched mesh that is exported through toGroup',
  async ({ THREE, BatchedInstancedMesh, above, draw, likePlain, nineMeshes, same }) => {
    const { GLTFExporter } = await import('three/addons/exporters/GLTFExporter.js');
    const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
    const throughFile = async (object) =>
      (await new GLTFLoader().parseAsync(await new GLTFExporter().parseAsync(object, { binary: true }), '')).scene;
    const canvas = Object.assign(document.createElement('canvas'), { width: 4, height: 4 });
    Object.assign(canvas.getContext('2d'), { fillStyle: 'orange' }).fillRect(0, 0, 3, 2);
    const settings = [{ map: new THREE.CanvasTexture(canvas) }, { color: 0x60ff80, side: THREE.DoubleSide }, {}];
    const materials = settings.map((each) => new THREE.MeshStandardMaterial(each));
    const source = nineMeshes(materials);
    source.children[0].material = [...materials, ...materials];
    source.children[2].geometry = new THREE.IcosahedronGeometry(0.7).deleteAttribute('normal');
    const loaded = await throughFile(source);
    const mesh = BatchedInstancedMesh.from(loaded);
    const expected = await likePlain('loaded', loaded, { mesh });
    same('exported', await draw(await throughFile(mesh.toGroup()), above), expected);
  },
  undefined,
  BATCHED,
);
