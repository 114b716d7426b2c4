// Levels with their own materials and shadows, and the draw distance, against THREE.LOD.
import assert from 'node:assert/strict';
import { drawn, EVERYWHERE } from './harness.mjs';

drawn(
  'levels have their own materials and shadows, and end at the draw distance, under each kind of light',
  async ({ THREE, at, bothClasses, draw, perspective, same, scene, sun }) => {
    const lambert = (options) => new THREE.MeshLambertMaterial(options);
    const map = new THREE.DataTexture(
      Uint8Array.of(0, 255, 0, 255, 0, 0, 0, 0, 255, 255, 0, 255, 0, 255, 255, 255),
      2,
      2,
    );
    map.needsUpdate = true;
    const levels = [
      {
        geometry: new THREE.SphereGeometry(0.6, 12, 8),
        distance: 0,
        material: lambert({ color: 0xff8080 }),
        shadowGeometry: new THREE.BoxGeometry(1.6, 0.2, 0.4),
      },
      { geometry: new THREE.ConeGeometry(0.6, 1.2, 5), distance: 10.5 },
      {
        geometry: new THREE.PlaneGeometry(1.4, 1.4).rotateX(-0.8),
        distance: 11.9,
        material: lambert({ map, alphaTest: 0.5, side: THREE.DoubleSide }),
      },
      {
        geometry: new THREE.BoxGeometry(),
        distance: 13.2,
        material: lambert({ color: 0x8080ff }),
        shadowGeometry: new THREE.TetrahedronGeometry(0.9),
      },
      { geometry: new THREE.OctahedronGeometry(0.7), distance: 14.7, castShadow: false },
    ];
    const maxDistance = 16.3;
    const instances = [];
    for (let z = -7; z <= 3; z += 2) for (const x of [-3, 0, 3]) instances.push({ matrix: at(x, 1.2, z) });
    const unseen = lambert({ colorWrite: false, depthWrite: false });
    const reference = instances.map(({ matrix }) => {
      const lod = new THREE.LOD().addLevel(new THREE.Object3D(), maxDistance);
      for (const { geometry, distance, material = levels[0].material, shadowGeometry, castShadow = true } of levels) {
        const mesh = Object.assign(new THREE.Mesh(geometry, material), { castShadow: castShadow && !shadowGeometry });
        if (shadowGeometry) mesh.add(Object.assign(new THREE.Mesh(shadowGeometry, unseen), { castShadow }));
        lod.addLevel(mesh, distance);
      }
      lod.applyMatrix4(matrix);
      return lod;
    });
    const meshes = bothClasses(levels[0].geometry, levels[0].material, instances);
    for (const mesh of meshes) {
      Object.assign(mesh, { castShadow: true, maxDistance, shadowGeometry: levels[0].shadowGeometry });
      for (const { geometry, distance, ...options } of levels.slice(1).reverse())
        mesh.addLevel(geometry, distance, options);
    }
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(30, 30).rotateX(-Math.PI / 2), lambert());
    floor.receiveShadow = true;
    const lights = [sun, new THREE.SpotLight(0xffffff, 200, 0, 1.1), new THREE.PointLight(0xffffff, 200)];
    Object.assign(sun.shadow.camera, { left: -10, right: 10, top: 10, bottom: -10 });
    sun.removeFromParent();
    const [camera, moved] = [perspective([0, 9, 8], [0, 0, -1]), perspective([1, 10, 5], [0, 0, -1])];
    for (const light of lights) {
      Object.assign(light, { castShadow: true }).shadow.mapSize.set(256, 256);
      light.position.set(4, 8, -1);
      scene.add(light);
      for (const through of [camera, moved]) {
        const expected = await draw([floor, ...reference], through);
        for (const mesh of meshes) same(`${mesh.name} ${light.type}`, await draw([floor, mesh], through), expected);
      }
      for (const mesh of meshes) mesh.perObjectFrustumCulled = true;
      light.removeFromParent();
    }
    const cloned = await draw([floor, sun, meshes[0].clone()], camera);
    same('a clone', cloned, await draw([floor, sun, ...reference], camera));
    return levels
      .map((_, level) => reference.filter((lod) => lod.getCurrentLevel() === level).length)
      .concat(reference.filter((lod) => lod.getCurrentLevel() === 5).length);
  },
  (counts) =>
    assert.ok(
      counts.every((count) => count > 0),
      `instances at each level and beyond: ${counts}`,
    ),
  EVERYWHERE,
);

drawn(
  'a shadow geometry casts the shadow alone, also from outside the geometry and with an array of materials',
  async ({ THREE, at, bothClasses, box, draw, same, stockMesh, sun }) => {
    const materials = [0, 1, 2, 3, 4, 5].map(() => new THREE.MeshLambertMaterial({ color: 0x80ff80 }));
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).translate(0, 0, -1), new THREE.MeshLambertMaterial());
    floor.receiveShadow = true;
    Object.assign(sun, { castShadow: true }).shadow.mapSize.set(128, 128);
    sun.position.set(1, 1, 8);
    // Positions alone, and far enough away that the last instance is outside the light's view and its shape inside.
    const shape = new THREE.TetrahedronGeometry(0.8)
      .translate(-5, 0, 0)
      .deleteAttribute('normal')
      .deleteAttribute('uv');
    const instances = [at(2, -2), at(3, 0), at(8, 2)].map((matrix) => ({ matrix }));
    const unseen = new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false });
    const casting = (mesh) => Object.assign(mesh, { castShadow: true });
    const own = await draw([floor, casting(stockMesh(box, materials, instances))]);
    const expected = await draw([
      floor,
      stockMesh(box, materials, instances),
      casting(stockMesh(shape, unseen, instances)),
    ]);
    const none = await draw([floor, stockMesh(box, materials, instances)]);
    for (const perObjectFrustumCulled of [false, true]) {
      for (const mesh of bothClasses(box, materials, instances)) {
        Object.assign(mesh, { castShadow: true, perObjectFrustumCulled });
        same(`${mesh.name} before`, await draw([floor, mesh]), own);
        same(`${mesh.name} with one`, await draw([floor, Object.assign(mesh, { shadowGeometry: shape })]), expected);
        same(`${mesh.name} casting none`, await draw([floor, Object.assign(mesh, { castShadow: false })]), none);
        same(
          `${mesh.name} after`,
          await draw([floor, Object.assign(mesh, { castShadow: true, shadowGeometry: null })]),
          own,
        );
      }
    }
  },
);

drawn(
  'the shadow pass draws the triangles of the shadow geometry, and none for a level that casts no shadow',
  async ({ DynamicInstancedMesh, THREE, at, draw, renderer, sun }) => {
    const mesh = new DynamicInstancedMesh(new THREE.IcosahedronGeometry(0.2), new THREE.MeshLambertMaterial());
    for (let i = 0; i < 10; i++) mesh.addInstance(at(i / 5, 0, i < 7 ? 0.5 : -0.5));
    mesh.addLevel(new THREE.OctahedronGeometry(0.2), 20, { castShadow: false });
    Object.assign(mesh, { castShadow: true, receiveShadow: true, shadowGeometry: new THREE.TetrahedronGeometry(0.2) });
    Object.assign(sun, { castShadow: true }).position.multiplyScalar(3);
    const triangles = async () => {
      await draw(mesh);
      renderer.info.autoReset = false;
      renderer.info.reset();
      await draw(mesh);
      return renderer.info.render.triangles;
    };
    const all = await triangles();
    mesh.castShadow = false;
    return all - (await triangles());
  },
  (ofShadow) => assert.equal(ofShadow, 7 * 4),
);

drawn(
  'an opaque and a transparent level blend as plain meshes do, and a level may cast a shadow where the mesh casts none',
  async ({ THREE, at, bothClasses, box, draw, perspective, plainMeshes, same, sun }) => {
    const opaque = new THREE.MeshLambertMaterial();
    const glass = new THREE.MeshLambertMaterial({ transparent: true, opacity: 0.5 });
    const pane = new THREE.BoxGeometry(4, 4, 0.1);
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(30, 30).translate(0, 0, -6), opaque);
    floor.receiveShadow = true;
    Object.assign(sun, { castShadow: true }).shadow.mapSize.set(128, 128);
    sun.position.set(1, 2, 8);
    const instances = [3, -2, -4, -3].map((z, i) => ({
      matrix: at(i / 2, 0, z),
      color: new THREE.Color().setHSL(i / 4, 1, 0.5),
    }));
    const camera = perspective([0, 0, 8]);
    const panes = plainMeshes(pane, glass, instances.slice(1)).map((mesh) => Object.assign(mesh, { castShadow: true }));
    const expected = await draw([floor, ...plainMeshes(box, opaque, instances.slice(0, 1)), ...panes], camera);
    for (const mesh of bothClasses(box, opaque, instances)) {
      Object.assign(mesh, { sortObjects: true }).addLevel(pane, 7, { material: glass, castShadow: true });
      same(mesh.name, await draw([floor, mesh], camera), expected);
    }
  },
);

drawn(
  'a draw distance alone follows its value and the zoom, and is not measured from the light',
  async ({ THREE, at, bothClasses, box, draw, perspective, same, stockMesh, sun }) => {
    const material = new THREE.MeshLambertMaterial();
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).translate(0, 0, -1), material);
    floor.receiveShadow = true;
    Object.assign(sun, { castShadow: true }).shadow.mapSize.set(128, 128);
    sun.position.set(10, 20, 60);
    // From the camera, they are at exactly 4, 5 and 5, and at the square root of 20.
    const instances = [at(0), at(3), at(0, -3), at(-2)].map((matrix) => ({ matrix }));
    const cases = [
      [Infinity, 1, [0, 1, 2, 3]],
      [5, 1, [0, 3]],
      [4.2, 1, [0]],
      [4.2, 1.1, [0, 3]],
      [5.01, 1, [0, 1, 2, 3]],
    ];
    const meshes = bothClasses(box, material, instances);
    for (const [maxDistance, zoom, shown] of [...cases, cases[0]]) {
      const camera = Object.assign(perspective([0, 0, 4]), { fov: 90, zoom });
      camera.updateProjectionMatrix();
      const stock = stockMesh(
        box,
        material,
        shown.map((i) => instances[i]),
      );
      const expected = await draw([floor, Object.assign(stock, { castShadow: true })], camera);
      for (const mesh of meshes)
        same(
          `${mesh.name} ${maxDistance}`,
          await draw([floor, Object.assign(mesh, { maxDistance, castShadow: true })], camera),
          expected,
        );
    }
  },
);

drawn(
  'a hook that sets or lifts the draw distance does not blank the mesh',
  async ({ THREE, bothClasses, box, draw, grid, plainMeshes, same }) => {
    const material = new THREE.MeshBasicMaterial({ transparent: true });
    const expected = await draw(plainMeshes(box, material, grid(5)));
    for (const mesh of bothClasses(box, material, grid(5))) {
      for (const maxDistance of [50, Infinity]) {
        mesh.onBeforeRender = () => Object.assign(mesh, { maxDistance });
        same(`${mesh.name} ${maxDistance}`, await draw(mesh), expected);
      }
    }
  },
);
