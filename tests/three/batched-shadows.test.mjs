// The shadows and levels of BatchedInstancedMesh. The reference is the same scene of plain meshes.
import { BATCHED, drawn } from './harness.mjs';

drawn(
  'a batched mesh casts and receives the shadows of a sun, a spot and a point light, also from out of view',
  async ({
    THREE,
    BatchedInstancedMesh,
    draw,
    ground,
    lambert,
    likePlain,
    nineMeshes,
    perspective,
    scene,
    sun,
    unlike,
  }) => {
    const plain = nineMeshes([lambert(0xff8060), lambert(0x60ff80)]);
    for (const each of plain.children) each.receiveShadow = true;
    const mesh = BatchedInstancedMesh.from(plain);
    const [spot, point] = [new THREE.SpotLight(0xffffff, 90), new THREE.PointLight(0xffffff, 30)];
    spot.position.set(-4, 5, 1);
    point.position.set(0.9, 1.6, 0.8);
    const close = perspective([-2.6, -0.2, -1], [-2.6, -1, -3]);
    sun.visible = false;
    for (const light of [sun.clone(), spot, point]) {
      scene.add(Object.assign(light, { visible: true, castShadow: true }));
      light.shadow.mapSize.set(256, 256);
      const shaded = await likePlain(light.type, plain, { mesh, beside: [ground] });
      await likePlain(`${light.type}, close`, plain, { mesh, beside: [ground], camera: close });
      mesh.castShadow = false;
      unlike(`${light.type} without shadows`, await draw([mesh, ground], perspective([0.3, 5, 6.5])), shaded);
      mesh.castShadow = true;
      scene.remove(light);
    }
  },
  undefined,
  BATCHED,
);

drawn(
  "a batched mesh's shadows go by alpha tests, sides, displacement, custom materials and `shadow` shapes",
  async (kit) => {
    const { THREE, BatchedInstancedMesh, above, checker, draw, ground, lambert, likePlain, nineMeshes, nodes } = kit;
    const { placed, placeOf, same, scene, sun, threeShapes, unlike } = kit;
    const beside = [ground];
    const holes = checker([255, 255, 255, 255], [0, 0, 0, 0]);
    const grey = lambert(0xc0a080);
    sun.castShadow = true;
    const solid = await likePlain('solid', nineMeshes(grey), { beside });
    const cut = [lambert(0xff8060, { map: holes, alphaTest: 0.5, side: THREE.DoubleSide }), grey];
    cut.push(lambert(0x6080ff, { alphaMap: holes, alphaTest: 0.5 }));
    await likePlain('alpha tests', nineMeshes(cut), { beside, unlikeThis: solid });
    const swollen = lambert(0xc0a080, { displacementMap: holes, displacementScale: 0.3 });
    await likePlain('displacement', nineMeshes([swollen, grey]), { beside, unlikeThis: solid });

    const mesh = Object.assign(new BatchedInstancedMesh(grey), { castShadow: true });
    const [box, cone, torus] = threeShapes();
    const shadows = [cone, null, undefined];
    const models = [box, torus, cone].map((shape, i) => mesh.addModel(shape, { shadow: shadows[i] }));
    const unseen = new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false });
    const [plain, own] = [new THREE.Group(), new THREE.Group()];
    for (let i = 0; i < 9; i++) {
      const add = (group, geometry, material, castShadow) =>
        group.add(Object.assign(placed(new THREE.Mesh(geometry, material), placeOf(i)), { castShadow }));
      mesh.addInstance(models[i % 3], placeOf(i));
      add(plain, [box, torus, cone][i % 3], grey, i % 3 === 2);
      add(own, [box, torus, cone][i % 3], grey, true);
      if (i % 3 === 0) add(plain, cone, unseen, true);
    }
    await likePlain('shadow shapes', plain, { mesh, beside, unlikeThis: await draw([own, ground], above) });
    if (nodes) return;

    const point = Object.assign(new THREE.PointLight(0xffffff, 30), { castShadow: true });
    point.position.set(0.9, 2.6, 0.8);
    scene.add(point);
    const usual = await draw([nineMeshes(grey), ground], above);
    const onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader.replace('#include <begin_vertex>', '$&\ntransformed.x *= 0.3;');
    };
    const custom = {
      customDepthMaterial: new THREE.MeshDepthMaterial({ depthPacking: THREE.RGBADepthPacking }),
      customDistanceMaterial: new THREE.MeshDistanceMaterial(),
    };
    for (const [key, material] of Object.entries(custom)) {
      const [all, some] = [nineMeshes(grey), nineMeshes(grey)];
      const whole = Object.assign(BatchedInstancedMesh.from(all), { [key]: material });
      Object.assign(material, { onBeforeCompile });
      for (const each of [...all.children, ...some.children.slice(3)]) each[key] = material;
      const expected = await draw([all, ground], above);
      same(key, await draw([whole, ground], above), expected);
      unlike(key, expected, usual);
      await likePlain(`${key} on some`, some, { beside, unlikeThis: expected });
    }
  },
  undefined,
  BATCHED,
);

drawn(
  "levels follow THREE.LOD, with hysteresis, zoom and maxDistance, and shadows go by the viewer's level",
  async (kit) => {
    const { THREE, BatchedInstancedMesh, draw, flatCamera, ground, lambert, placed, placeOf, same, sun } = kit;
    const materials = [lambert(0xff4040), lambert(0x40ff40), lambert(0x4040ff)];
    const parts = kit.threeShapes().map((geometry, i) => [{ geometry, material: materials[i] }]);
    const distances = [0, 12, 18];
    const mesh = Object.assign(new BatchedInstancedMesh(), { castShadow: true });
    const levels = [1, 2].map((i) => ({ shape: parts[i], distance: distances[i], hysteresis: 0.2 }));
    const model = mesh.addModel(parts[0], { levels });
    const plain = new THREE.Group();
    for (let i = 0; i < 9; i++) {
      const lod = placed(new THREE.LOD(), placeOf(i));
      for (const [level, [{ geometry, material }]] of parts.entries())
        lod.addLevel(Object.assign(new THREE.Mesh(geometry, material), { castShadow: true }), distances[level], 0.2);
      mesh.addInstance(model, placeOf(i));
      plain.add(lod);
    }
    sun.castShadow = true;
    // Its picture changes with its distance only through the levels.
    const camera = flatCamera();
    const from = async (distance, label = '') => {
      camera.position.set(0, 0.6 * distance, 0.8 * distance);
      camera.lookAt(0, 0, 0);
      camera.updateProjectionMatrix();
      const expected = await draw([plain, ground], camera);
      same(`from ${distance} ${label}`, await draw([mesh, ground], camera), expected);
      return expected;
    };
    await from(7);
    const leaving = await from(11.5);
    await from(17.5);
    await from(25);
    await from(15);
    kit.unlike('hysteresis', await from(11.5, 'again'), leaving);
    camera.zoom = 1.5;
    await from(25, 'zoomed');
    await from(14, 'zoomed');
    camera.zoom = 1;
    const all = await from(25);
    mesh.maxDistance = 25;
    for (const lod of plain.children) lod.addLevel(new THREE.Object3D(), 25);
    kit.unlike('maxDistance', await from(25.1, 'with maxDistance'), all);
  },
  undefined,
  BATCHED,
);
