// Subsets, against plain meshes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChunkedInstancedMesh, DynamicInstancedMesh, memoryStats } from 'myriad-mesh/three';
import { Box3, BoxGeometry, MeshBasicMaterial, Object3D, Raycaster, Scene, Vector3 } from 'three';
import { drawn, EVERYWHERE, GL, GL_172, GPU, GPU_NODES } from './harness.mjs';

drawn(
  'a subset draws its instances in place of the mesh, through edits, growth, undo, snapshots and disposal',
  async ({ THREE, at, bothClasses, box, draw, grid, plainMeshes, same }) => {
    // Half transparent, so that an instance that is drawn twice shows.
    const lambert = (color) =>
      new THREE.MeshLambertMaterial({ color, transparent: true, opacity: 0.6, depthWrite: false });
    const [usual, red, blue] = [0xffffff, 0xff4040, 0x4040ff].map(lambert);
    const wrong = [];
    for (const culled of [false, true]) {
      for (const mesh of bothClasses(box, usual, [], { defragmentThreshold: Infinity })) {
        const model = new Map();
        const add = ({ matrix, color }) => model.set(mesh.addInstance(matrix, color), { matrix, color });
        grid(6).slice(0, 10).forEach(add);
        mesh.perObjectFrustumCulled = culled;
        const [first, second] = [mesh.createSubset([], red), mesh.createSubset([], blue)];
        const select = (subset, handles) => {
          subset.setHandles(handles);
          for (const [handle, each] of model) {
            if (handles.includes(handle)) each.subset = subset;
            else if (each.subset === subset) each.subset = undefined;
          }
        };
        const check = async (label) => {
          const shown = [...model.values()].filter(({ hidden }) => !hidden);
          const expected = shown.flatMap((each) => plainMeshes(box, each.subset?.material ?? usual, [each]));
          same(`${mesh.name} ${culled} ${label}`, await draw([mesh, first, second]), await draw(expected));
          for (const subset of [first, second]) {
            const handles = [...model.keys()].filter((each) => model.get(each).subset === subset);
            if (String(subset.handles()) !== String(Uint32Array.from(handles).sort())) wrong.push(label);
          }
        };
        await check('empty');
        select(first, [...model.keys()].slice(2, 5));
        await check('with three');
        grid(6).slice(10).forEach(add);
        const handles = [...model.keys()];
        select(second, [handles[4], handles[20], handles[35], handles[20]]);
        await check('grown, and one taken by the other');
        select(first, [handles[3], handles[17], handles[34], handles[33]]);
        mesh.setInstanceMatrix(handles[17], Object.assign(model.get(handles[17]), { matrix: at(3.6, 3.6) }).matrix);
        mesh.setInstanceColor(
          handles[20],
          Object.assign(model.get(handles[20]), { color: new THREE.Color(0, 1, 1) }).color,
        );
        mesh.setInstanceVisible(handles[33], false);
        model.get(handles[33]).hidden = true;
        await check('edited');
        for (const handle of [handles[0], handles[3]]) model.delete(handle) && mesh.removeInstance(handle);
        mesh.defragment();
        add(grid(6)[3]);
        await check('after removals');
        mesh.restoreInstance(mesh.takeInstance(handles[34])).deserialize(mesh.serialize()).dispose();
        first.material = null;
        await check('restored, with the usual material');
        second.dispose();
        for (const each of model.values()) if (each.subset === second) each.subset = undefined;
        await check('one disposed of');
        select(second, [handles[9]]);
        await check('used again');
        for (const subset of [first, second]) subset.dispose();
        for (const each of model.values()) each.subset = undefined;
        await check('both disposed of');
      }
    }
    return wrong;
  },
  (wrong) => assert.deepEqual(wrong, []),
  EVERYWHERE,
);

drawn(
  'a subset is where the mesh is, and has layers, a render order and a visibility of its own',
  async ({ THREE, at, bothClasses, box, camera, draw, plainMeshes, same }) => {
    const material = new THREE.MeshBasicMaterial({ depthTest: false });
    const instances = [0xff0000, 0x00ff00, 0x0000ff].map((hex, i) => ({
      matrix: at(i / 2),
      color: new THREE.Color(hex),
    }));
    const placed = (...children) =>
      new THREE.Group()
        .add(...children)
        .rotateZ(0.5)
        .translateX(-2);
    const expected = (...order) => {
      const meshes = plainMeshes(
        box,
        material,
        order.map((i) => instances[i]),
      );
      const group = placed(...meshes.map((mesh, renderOrder) => Object.assign(mesh, { renderOrder })));
      group.scale.setScalar(2);
      return draw(group);
    };
    for (const mesh of bothClasses(box, material, instances)) {
      const subset = mesh.createSubset([mesh.handles()[1]]);
      const parent = placed(mesh);
      // Before the mesh in the scene, and under a parent that is somewhere else.
      const objects = [new THREE.Group().translateY(3).add(subset), parent];
      await draw(objects);
      parent.scale.setScalar(2);
      subset.renderOrder = 1;
      objects[0].renderOrder = 1;
      same(`${mesh.name} last`, await draw(objects), await expected(0, 2, 1));
      subset.renderOrder = objects[0].renderOrder = -1;
      same(`${mesh.name} first`, await draw(objects), await expected(1, 0, 2));
      subset.layers.set(2);
      same(`${mesh.name} on another layer`, await draw(objects), await expected(0, 2));
      camera.layers.set(2);
      const alone = await draw(objects);
      camera.layers.set(0);
      same(`${mesh.name} its layer alone`, alone, await expected(1));
      subset.layers.set(0);
      mesh.visible = false;
      same(`${mesh.name} with the mesh hidden`, await draw(objects), await expected(1));
      [mesh.visible, subset.visible] = [true, false];
      same(`${mesh.name} hidden`, await draw(objects), await expected(0, 2));
    }
  },
);

drawn(
  "a subset has the mesh's opacities, levels, draw distance and shadows",
  async ({ THREE, at, bothClasses, box, draw, grid, plainMeshes, same, sun }) => {
    const lambert = (color) => new THREE.MeshLambertMaterial({ color, transparent: true });
    const [near, far, picked] = [0xffffff, 0x40ff40, 0xff4040].map(lambert);
    const cone = new THREE.ConeGeometry(0.5, 1, 5);
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).translate(0, 0, -1), new THREE.MeshLambertMaterial());
    floor.receiveShadow = true;
    Object.assign(sun, { castShadow: true }).shadow.mapSize.set(128, 128);
    // The camera is at z = 20, so the rows are at 20, 19.3, 18.6 and 17.9 from its plane.
    const instances = grid(4, 1.5).map((each, i) => ({
      ...each,
      matrix: at(0, 0, (i >> 2) * 0.7).multiply(each.matrix),
    }));
    const distanceOf = ({ matrix }) =>
      new THREE.Vector3().setFromMatrixPosition(matrix).distanceTo({ x: 0, y: 0, z: 20 });
    const isPicked = (i) => i % 2 === 1;
    const expected = (material, casts) => {
      const meshes = instances.flatMap((each, i) => {
        const [geometry, usual] = distanceOf(each) < 19 ? [box, near] : [cone, far];
        const [mesh] = plainMeshes(geometry, (isPicked(i) && material) || usual, [each]);
        return distanceOf(each) < 20.2 ? Object.assign(mesh, { castShadow: casts || !isPicked(i) }) : [];
      });
      return draw([floor, ...meshes]);
    };
    for (const mesh of bothClasses(box, near, instances)) {
      const subset = mesh.createSubset(mesh.handles().filter((_, i) => isPicked(i)));
      Object.assign(mesh, { castShadow: true, maxDistance: 20.2 }).addLevel(cone, 19, { material: far });
      same(`${mesh.name} usual`, await draw([floor, mesh, subset]), await expected(null, true));
      Object.assign(subset, { material: picked, castShadow: false });
      same(`${mesh.name} its own`, await draw([floor, mesh, subset]), await expected(picked, false));
    }
  },
  undefined,
  { on: [GL_172, GL, GPU, GPU_NODES] },
);

drawn(
  'a subset has custom attributes, instanced attributes of the geometry and morph weights',
  async ({ DynamicInstancedMesh, THREE, bothClasses, box, draw, grid, morphingBox, same, stockMesh, tinted }) => {
    const instances = grid(4).map(({ matrix, color }) => ({ matrix, attributes: { tint: color } }));
    const tints = Float32Array.from(instances.flatMap(({ attributes }) => attributes.tint.toArray()));
    const withTints = box.clone().setAttribute('tint', new THREE.InstancedBufferAttribute(tints, 3));
    const weighted = instances.map(({ matrix }, i) => ({ matrix, morphTargetInfluences: [i / 16, 1 - i / 16] }));
    const [plain, morphed] = [
      stockMesh(withTints, tinted, instances),
      stockMesh(morphingBox(), new THREE.MeshNormalMaterial(), weighted),
    ];
    const cases = [
      ...bothClasses(box, tinted, instances, { attributes: { tint: { itemSize: 3 } } }).map((mesh) => [mesh, plain]),
      [DynamicInstancedMesh.from(plain), plain],
      [DynamicInstancedMesh.from(morphed), morphed],
    ];
    for (const [i, [mesh, stock]] of cases.entries()) {
      const subset = mesh.createSubset(mesh.handles().filter((_, index) => index % 3 === 1));
      same(`case ${i}`, await draw([mesh, subset]), await draw(stock));
    }
  },
);

drawn(
  'a clone draws all instances, and has subsets like those that are children of the original',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same, unlit }) => {
    const instances = grid(3).map(({ matrix, color }) => ({ matrix, color }));
    const red = new THREE.MeshBasicMaterial({ color: 0xff0000 });
    const expected = (...picked) =>
      draw(instances.flatMap((each, i) => plainMeshes(box, picked.includes(i) ? red : unlit, [each])));
    for (const mesh of bothClasses(box, unlit, instances)) {
      const handles = mesh.handles();
      mesh.add(mesh.createSubset([handles[1]], red));
      const group = new THREE.Group().add(mesh, mesh.createSubset([handles[4]], red));
      const clone = group.clone();
      same(`${mesh.name} clone`, await draw(clone), await expected(1));
      clone.children[0].children.find((child) => child.setHandles).setHandles([handles[8]]);
      same(`${mesh.name} changed clone`, await draw(clone), await expected(8));
      same(`${mesh.name} original`, await draw(group), await expected(1, 4));
      same(`${mesh.name} as JSON`, await draw(new THREE.ObjectLoader().parse(group.toJSON())), await expected());
    }
  },
);

drawn(
  'a subset of a deleted mesh draws nothing, and disposal frees all that subsets took',
  async ({ THREE, bothClasses, box, draw, grid, heapInUse, unlit }) => {
    const round = async () => {
      let covered = 0;
      for (const mesh of bothClasses(box, unlit, grid(4))) {
        const [kept, disposed] = [0, 8].map((i) =>
          mesh.createSubset(mesh.handles().slice(i, i + 3), new THREE.MeshNormalMaterial()),
        );
        await draw([mesh, kept, disposed]);
        disposed.dispose();
        mesh.delete();
        covered += (await draw([kept, disposed])).covered;
        kept.dispose();
      }
      return [covered, await heapInUse()];
    };
    return [await round(), await round()];
  },
  ([first, second]) => assert.deepEqual([first[0], second], [0, first]),
  { on: [GL] },
);

drawn(
  'changing a selection of 10 among 200,000 uploads the rows of those that change',
  async ({ ChunkedInstancedMesh, DynamicInstancedMesh, box, draw, gpu, unlit }) => {
    gpu.skipDraws();
    const uploads = [];
    for (const Mesh of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      const mesh = Object.assign(new Mesh(box, unlit), { frustumCulled: false });
      const handles = mesh.addInstances({ positions: Float32Array.from({ length: 600000 }, (_, i) => i % 7) });
      const ten = (first) => Array.from({ length: 10 }, (_, i) => handles[first + i * 19000]);
      const subset = mesh.createSubset(ten(0));
      await draw([mesh, subset]);
      const idle = (await draw([mesh, subset])).uploaded;
      const change = async (first) => (await draw([mesh, subset.setHandles(ten(first))])).uploaded;
      uploads.push({ idle, elsewhere: await change(5000), back: await change(0), chunked: !mesh.isInstancedMesh });
    }
    return uploads;
  },
  (uploads) => {
    for (const { idle, elsewhere, back, chunked } of uploads) {
      assert.equal(idle, 0);
      assert.ok(back > 0 && back <= 30 * 64, `${back} bytes`);
      // A chunk is copied when it first loses an instance to a subset.
      assert.ok(elsewhere <= (30 + (chunked ? 10 * 4096 : 0)) * 64, `${elsewhere} bytes`);
    }
  },
);

drawn(
  'a BundleGroup shows a changed selection',
  async ({ THREE, bothClasses, box, draw, grid, nodes, plainMeshes, same, unlit }) => {
    const instances = grid(3).map(({ matrix, color }) => ({ matrix, color }));
    const red = new THREE.MeshBasicMaterial({ color: 0xff0000 });
    for (const mesh of bothClasses(box, unlit, instances)) {
      const subset = mesh.createSubset([], red);
      const bundle = Object.assign(new nodes.BundleGroup(), { static: false }).add(mesh, subset);
      for (const picked of [[], [1], [2, 7], []]) {
        subset.setHandles(picked.map((i) => mesh.handles()[i]));
        const expected = instances.flatMap((each, i) => plainMeshes(box, picked.includes(i) ? red : unlit, [each]));
        same(`${mesh.name} ${picked}`, await draw(bundle), await draw(expected));
      }
    }
  },
  undefined,
  { on: [GPU] },
);

for (const Class of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
  const inARow = () => {
    const mesh = new Class(new BoxGeometry(), new MeshBasicMaterial());
    return [mesh, mesh.addInstances({ positions: [0, 0, 0, 3, 0, 0, 6, 0, 0] })];
  };

  test(`${Class.name}: rays, queries and bounds find a subset's instances on the mesh, once`, () => {
    const [mesh, handles] = inARow();
    const scene = new Scene().add(mesh, mesh.createSubset(handles.slice(1)));
    scene.updateMatrixWorld();
    scene.traverse(() => {});
    const hits = new Raycaster(new Vector3(3.1, 0.2, 5), new Vector3(0, 0, -1)).intersectObject(scene);
    assert.deepEqual(
      hits.map(({ object, handle }) => [object === mesh, handle]),
      [[true, handles[1]]],
    );
    assert.deepEqual([...mesh.querySphere({ center: [6, 0, 0], radius: 1 }, { exact: true })], [handles[2]]);
    assert.deepEqual(new Box3().setFromObject(scene).max.toArray(), [6.5, 0.5, 0.5]);
  });

  test(`${Class.name}: a subset refuses bad values, and stays as it was`, () => {
    const [mesh, [first, second, removed]] = inARow();
    mesh.removeInstance(removed);
    const subset = mesh.createSubset([first]);
    const bytes = memoryStats().bytesInUse;
    for (const use of [(handles) => subset.setHandles(handles), (handles) => mesh.createSubset(handles)]) {
      assert.throws(() => use([first, second, removed]), { name: 'RangeError', message: /handles\[2\].*was removed/ });
      assert.throws(() => use([1]), { name: 'RangeError', message: /looks like an index/ });
      for (const bad of [first, undefined, null, ['a']])
        assert.throws(() => use(bad), { name: 'TypeError', message: /handles/ });
    }
    for (const bad of [{}, 'red', [1]]) {
      assert.throws(() => mesh.createSubset([first], bad), { name: 'TypeError', message: /THREE.Material/ });
      assert.throws(() => Object.assign(subset, { material: bad }), { name: 'TypeError', message: /THREE.Material/ });
    }
    assert.ok(memoryStats().bytesInUse <= bytes);
    assert.deepEqual([[...subset.handles()], subset.material], [[first], null]);
    mesh.delete();
    assert.throws(() => subset.setHandles([first]), { name: 'TypeError', message: /deleted/ });
  });

  test(`${Class.name}: nothing done to a subset moves its mesh`, () => {
    const [mesh, handles] = inARow();
    const subset = mesh.translateY(2).createSubset(handles);
    const scene = new Scene().add(mesh, subset);
    scene.updateMatrixWorld();
    const other = new Object3D().translateX(9);
    other.updateMatrixWorld();
    subset.copy(other).translateZ(4).updateWorldMatrix(true, true);
    subset.updateMatrixWorld();
    for (const each of [mesh, subset]) assert.deepEqual(each.matrixWorld.elements.slice(12), [0, 2, 0, 1]);
  });
}

test('a subset and its children follow a mesh that is updated after them, or is in no scene', () => {
  const mesh = new DynamicInstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), 1);
  const [label, sibling] = [new Object3D(), new Object3D()];
  const group = new Object3D().add(mesh, sibling);
  const scene = new Scene().add(mesh.createSubset(mesh.handles()).add(label), group);
  const xOf = ({ matrixWorld }) => matrixWorld.elements[12];
  for (const each of [scene, group, mesh, sibling]) each.matrixAutoUpdate = false;
  group.translateX(2).updateMatrix();
  scene.updateMatrixWorld();
  assert.deepEqual([label, sibling].map(xOf), [2, 2]);
  Object.assign(mesh.removeFromParent().translateX(3), { matrixAutoUpdate: true });
  scene.updateMatrixWorld();
  assert.equal(xOf(label), 3);
});
