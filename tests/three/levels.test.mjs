// Levels of detail against THREE.LOD, and the cost of passes that see nothing move.
import assert from 'node:assert/strict';
import { drawn, EVERYWHERE } from './harness.mjs';

drawn(
  'a level without morph targets is drawn unmorphed beside one that has them',
  async ({ DynamicInstancedMesh, THREE, at, draw, morphingBox, same, stockMesh }) => {
    const [near, far] = [morphingBox(), new THREE.ConeGeometry(0.5, 1, 4)];
    const material = new THREE.MeshLambertMaterial();
    const instances = [at(-2, 0, 10), at(2, 0, -10)].map((matrix) => ({ matrix, morphTargetInfluences: [1, 0.5] }));
    const mesh = DynamicInstancedMesh.from(stockMesh(near, material, instances)).addLevel(far, 20);
    const stock = [
      stockMesh(near, material, [instances[0]]),
      stockMesh(far, material, [{ matrix: instances[1].matrix }]),
    ];
    same('both', await draw(mesh), await draw(stock));
  },
  undefined,
  EVERYWHERE,
);

drawn(
  'levels go by the zoom, and both eyes and the shadow have one level, as with THREE.LOD',
  async ({ THREE, at, bothClasses, box, draw, perspective, renderer, same, scene, snap, sun }) => {
    const material = new THREE.MeshLambertMaterial();
    const shapes = [box, new THREE.ConeGeometry(0.4, 2, 4)];
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).translate(0, 0, -1), material);
    floor.receiveShadow = true;
    Object.assign(sun, { castShadow: true }).shadow.mapSize.set(128, 128);
    // From the middle, both are just inside the first level. Each is outside it for one of the eyes.
    const instances = [at(-1), at(1)].map((matrix) => ({ matrix }));
    const distance = Math.hypot(1, 6) + 0.01;
    const reference = instances.map(({ matrix }) => {
      const lod = new THREE.LOD();
      for (const [i, shape] of shapes.entries())
        lod.addLevel(Object.assign(new THREE.Mesh(shape, material), { castShadow: true }), i * distance);
      lod.applyMatrix4(matrix);
      return lod;
    });
    const zoomed = Object.assign(perspective([0, 0, 20]), { zoom: 4 });
    zoomed.updateProjectionMatrix();
    const eyes = [-0.5, 0.5].map((x, i) =>
      Object.assign(perspective([x, 0, 6], [x, 0, 0]), { viewport: new THREE.Vector4(i * 48, 24, 48, 48) }),
    );
    const pair = new THREE.ArrayCamera(eyes);
    pair.position.z = 6;
    const middle = perspective([0, 0, 6]);
    const stereo = Object.assign(new THREE.StereoCamera(), { eyeSep: 1 });
    const views = async (objects) => {
      renderer.setViewport(0, 0, 96, 96);
      return {
        far: await draw([floor, ...objects], perspective([0, 0, 20])),
        zoomed: await draw([floor, ...objects], zoomed),
        pair: await draw([floor, ...objects], pair),
      };
    };
    const expected = await views(reference);
    const meshes = bothClasses(box, material, instances);
    for (const mesh of meshes) {
      Object.assign(mesh, { castShadow: true }).addLevel(shapes[1], distance);
      for (const [name, picture] of Object.entries(await views([mesh])))
        same(`${mesh.name} ${name}`, picture, expected[name]);
    }

    // THREE.LOD does not know the eyes of a StereoCamera for a pair, so there it is told which to go by.
    renderer.setViewport(0, 0, 96, 96);
    await draw(floor, middle);
    stereo.update(middle);
    const rightEye = async (objects, between) => {
      await draw(objects, stereo.cameraL);
      between?.();
      renderer.render(scene, stereo.cameraR);
      return snap();
    };
    const right = await rightEye(reference, () => reference.map((lod) => Object.assign(lod, { autoUpdate: false })));
    for (const mesh of meshes) same(`${mesh.name} right eye`, await rightEye(mesh), right);
  },
);

drawn(
  'transparent levels are drawn from the farthest to the nearest',
  async ({ THREE, at, bothClasses, draw, perspective, same, stockMesh }) => {
    const shapes = [
      new THREE.PlaneGeometry(2, 2),
      new THREE.PlaneGeometry(4, 4).translate(0, 0, 1),
      new THREE.PlaneGeometry(7, 7),
    ];
    const material = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.6 });
    const instances = [0xff0000, 0x00ff00, 0x0000ff].map((hex, i) => ({
      matrix: at(0, 0, -i * 4),
      color: new THREE.Color(hex),
    }));
    const camera = perspective([0, 0, 6]);
    const stock = shapes.map((shape, i) =>
      Object.assign(stockMesh(shape, material, [instances[i]]), { renderOrder: -i }),
    );
    const expected = await draw(stock, camera);
    for (const mesh of bothClasses(shapes[0], material, instances))
      same(mesh.name, await draw(mesh.addLevel(shapes[1], 8).addLevel(shapes[2], 12), camera), expected);
  },
);

drawn(
  'with culling on and nothing moving, any number of shadows upload nothing',
  async ({ THREE, bothClasses, box, draw, same, scattered, scene, stockMesh }) => {
    const material = new THREE.MeshLambertMaterial();
    const lights = [
      ...[-6, 6].map((x) => new THREE.SpotLight(0xffffff, 40, 0, 0.5).translateX(x).translateZ(6)),
      ...[-2, -1, 0, 1, 2, 3].map((x) => new THREE.PointLight(0xffffff, 3).translateX(x).translateZ(x % 2)),
    ];
    for (const light of lights) Object.assign(light, { castShadow: true }).shadow.mapSize.set(32, 32);
    scene.add(...lights);
    const instances = scattered(100, 6);
    const show = (mesh) => draw(Object.assign(mesh, { castShadow: true, receiveShadow: true }));
    const expected = await show(stockMesh(box, material, instances));
    const uploads = [];
    for (const mesh of bothClasses(box, material, instances)) {
      mesh.perObjectFrustumCulled = true;
      for (const withLevel of [false, true]) {
        if (withLevel) mesh.addLevel(box.clone(), 20, 0.1);
        await show(mesh);
        const picture = await show(mesh);
        same(mesh.name, picture, expected);
        uploads.push(picture.uploaded);
      }
    }
    return uploads;
  },
  (uploads) => assert.deepEqual(uploads, [0, 0, 0, 0]),
);

drawn(
  'culled morph targets cast the shadows of a stock mesh, and each camera sees its own weights',
  async ({ DynamicInstancedMesh, THREE, draw, flatCamera, morphingBox, same, scattered, stockMesh, sun }) => {
    const material = new THREE.MeshLambertMaterial();
    const wall = new THREE.Mesh(new THREE.PlaneGeometry(30, 30).translate(0, 0, -8), material);
    wall.receiveShadow = true;
    Object.assign(sun, { castShadow: true }).position.set(5, 3, 20);
    const instances = scattered(60, 7).map((each, i) => ({
      ...each,
      morphTargetInfluences: [(i % 5) / 4, (i % 3) / 2],
    }));
    const stock = Object.assign(stockMesh(morphingBox(), material, instances), { castShadow: true, renderOrder: -1 });
    const mesh = Object.assign(DynamicInstancedMesh.from(stock), { perObjectFrustumCulled: true });
    for (const camera of [flatCamera(-3), flatCamera(3)])
      same(`from ${camera.position.x}`, await draw([mesh, wall], camera), await draw([stock, wall], camera));
  },
  undefined,
  EVERYWHERE,
);

drawn(
  'each camera of an ArrayCamera gets its own order of transparent instances, in a static mesh too',
  async ({ THREE, at, bothClasses, draw, perspective, same, scattered, stockMesh }) => {
    const geometry = new THREE.PlaneGeometry(6, 6);
    const material = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.5, side: THREE.DoubleSide });
    material.forceSinglePass = true;
    const rising = scattered(5).map(({ color }, i) => ({ color, matrix: at(0, 0, i - 2) }));
    const sides = [9, -9].map((z, i) =>
      Object.assign(perspective([0, 0, z]), { viewport: new THREE.Vector4(i * 48, 24, 48, 48) }),
    );
    const array = new THREE.ArrayCamera(sides);
    array.position.z = 60;
    const stock = [rising, rising.toReversed()].map((instances, i) => {
      const mesh = stockMesh(geometry, material, instances);
      for (const each of [array, sides[i]]) each.layers.enable(i + 3);
      mesh.layers.set(i + 3);
      return mesh;
    });
    const expected = await draw(stock, array);
    for (const mesh of bothClasses(geometry, material, rising)) {
      await draw(Object.assign(mesh, { sortObjects: true, static: true }), array);
      same(mesh.name, await draw(mesh, array), expected);
    }
  },
  undefined,
  EVERYWHERE,
);
