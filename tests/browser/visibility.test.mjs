// Culling, sorting and levels of detail.
import assert from 'node:assert/strict';
import { assertSamePicture, onBothBackends, onBothClasses } from './harness.mjs';

onBothBackends(
  'culling on and off give the same pixels for every kind of camera, sheared instances included',
  async (
    {
      ChunkedInstancedMesh,
      DynamicInstancedMesh,
      Geometry,
      Material,
      THREE,
      compare,
      perspective,
      scatter,
      seeded,
      stage,
    },
    backend,
  ) => {
    const { draw, renderer } = await stage(backend, { size: 96 });
    const random = seeded(6);
    const eye = [3, 2, 5];
    const altered = (camera, changes) => {
      camera.position.set(...eye);
      camera.lookAt(0, 0, 0);
      Object.assign(camera, changes).updateProjectionMatrix();
      camera.updateMatrixWorld();
      return camera;
    };
    const lens = () => perspective(eye, [0, 0, 0], { near: 2, far: 25 });
    const flat = () => new THREE.OrthographicCamera(-6, 6, 6, -6, -3, 12);
    const endless = lens();
    Object.assign(endless.projectionMatrix.elements, { 10: -1, 14: -4 });
    const families = {
      perspective: [
        lens(),
        altered(lens(), { coordinateSystem: THREE.WebGPUCoordinateSystem }),
        altered(lens(), { _reversedDepth: true }),
      ],
      orthographic: [
        altered(flat()),
        altered(flat(), { coordinateSystem: THREE.WebGPUCoordinateSystem }),
        altered(flat(), { _reversedDepth: true }),
      ],
      endless: [endless],
    };
    const results = {};
    for (const mesh of [
      new DynamicInstancedMesh(Geometry.box(), new Material()),
      new ChunkedInstancedMesh(Geometry.box(), new Material(), { chunkSize: 400 }),
    ]) {
      mesh.matrixWorld = new THREE.Matrix4().makeRotationY(0.4).scale(new THREE.Vector3(1.2, 0.8, 1));
      for (let i = 0; i < 1200; i++) {
        mesh.addInstance(
          scatter(random, 20).multiply(new THREE.Matrix4().makeShear(i % 3 ? 0 : 2, i % 5 ? 0 : 2, 0, 0, 0, 0)),
          random.vector(0.1, 1),
        );
      }
      for (const [family, cameras] of Object.entries(families)) {
        const whole = await draw(
          Object.assign(mesh, { perObjectFrustumCulled: false, frustumCulled: false }),
          cameras[0],
        );
        for (const [i, camera] of cameras.entries()) {
          const culled = await draw(Object.assign(mesh, { perObjectFrustumCulled: true, frustumCulled: true }), camera);
          results[`${mesh.constructor.name} ${family} ${i}`] = {
            ...compare(culled, whole, 0),
            drawn: renderer.info.instancesDrawn,
          };
        }
      }
    }
    return results;
  },
  (results) => {
    for (const [label, result] of Object.entries(results)) {
      assertSamePicture(result, { label, tolerance: 0 });
      assert.ok(result.drawn < 400, `${label} drew ${result.drawn} of 1200`);
    }
  },
);

onBothBackends(
  'a moving camera uploads only a list, a resting one nothing, and two cameras each get their own picture',
  async (
    {
      DynamicInstancedMesh,
      ChunkedInstancedMesh,
      Geometry,
      Material,
      compare,
      gpu,
      perspective,
      scatter,
      seeded,
      stage,
    },
    backend,
  ) => {
    const { draw, renderer } = await stage(backend, { size: 64 });
    const random = seeded(8);
    const results = [];
    for (const Class of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      const mesh = new Class(Geometry.box(), new Material({ transparent: true, opacity: 0.7 }));
      for (let i = 0; i < 9000; i++) mesh.addInstance(scatter(random, 50), random.vector(0.1, 1));
      Object.assign(mesh, { perObjectFrustumCulled: true, sortObjects: true });
      const cameras = [perspective([0, 0, 0], [0, 0, -1]), perspective([0, 0, 0], [1, 0, 0])];
      const frame = (camera) => {
        const { uploaded, uniforms, instances } = gpu.during(() => renderer.render(mesh, camera));
        return { bytes: uploaded + uniforms, uploaded, instances };
      };
      const alone = [await draw(mesh.clone(), cameras[0]), await draw(mesh.clone(), cameras[1])];
      renderer.render(mesh, cameras[0]);
      const first = renderer.readPixels();
      const second = await draw(mesh, cameras[1]);
      const pictures = [compare({ pixels: await first }, alone[0], 0), compare(second, alone[1], 0)];
      const alternating = [frame(cameras[0]).uploaded, frame(cameras[1]).uploaded];
      cameras[1].rotateY(0.3).updateMatrixWorld();
      results.push({ pictures, alternating, moving: frame(cameras[1]), resting: frame(cameras[1]).bytes });
    }
    return results;
  },
  (results) => {
    for (const { pictures, alternating, moving, resting } of results) {
      for (const picture of pictures) assertSamePicture(picture, { tolerance: 0 });
      assert.deepEqual([alternating, resting], [[0, 0], 0]);
      assert.ok(
        moving.instances > 200 && moving.bytes > 0 && moving.bytes <= 8 * moving.instances,
        JSON.stringify(moving),
      );
    }
  },
);

onBothBackends(
  'sorted transparent instances look as plain meshes sorted by three.js do, across chunks in one draw',
  async (
    { ChunkedInstancedMesh, DynamicInstancedMesh, Material, THREE, at, compare, seeded, stage, stock, tilted },
    backend,
  ) => {
    const { draw, renderer } = await stage(backend);
    const drawStock = stock();
    const random = seeded(2);
    const geometry = new THREE.PlaneGeometry(2, 2);
    const material = new Material({ lit: false, transparent: true, side: 'double' });
    const meshes = [
      new DynamicInstancedMesh(geometry, material),
      new ChunkedInstancedMesh(geometry, material, { chunkSize: 24 }),
    ];
    const plain = [];
    const results = {};
    for (const [round, eye] of [
      [0, 0, 12],
      [3, 1, -12],
      [-2, 4, 11],
    ].entries()) {
      for (let i = 0; i < 50; i++) {
        const [matrix, color, opacity] = [
          at(...random.vector(-3, 3)),
          new THREE.Color(...random.vector(0, 1)),
          random.between(0.3, 1),
        ];
        const handles = meshes.map((mesh) => mesh.addInstance(matrix, color));
        for (const [k, mesh] of meshes.entries()) mesh.setInstanceOpacity(handles[k], opacity);
        const one = new THREE.Mesh(
          geometry,
          new THREE.MeshBasicMaterial({ color, opacity, transparent: true, side: THREE.DoubleSide }),
        );
        one.position.setFromMatrixPosition(matrix);
        plain.push({ one, handles });
      }
      for (const { handles } of plain.splice(0, 20))
        for (const [k, mesh] of meshes.entries()) mesh.removeInstance(handles[k]);
      const camera = tilted(eye);
      const expected = drawStock(
        plain.map(({ one }) => one),
        camera,
      );
      for (const mesh of meshes) {
        const picture = await draw(Object.assign(mesh, { sortObjects: true }), camera);
        results[`${mesh.constructor.name} ${round}`] = {
          ...compare(picture, expected, 3),
          draws: renderer.info.drawCalls,
        };
      }
    }
    return results;
  },
  (results) => {
    for (const [label, result] of Object.entries(results)) {
      assertSamePicture(result, { label, tolerance: 0.005 });
      assert.equal(result.draws, 1);
    }
  },
);

onBothClasses(
  'half-transparent red before opaque blue looks the same in either order, within a mesh and across meshes',
  async ({ Mesh, Geometry, Material, at, stage }, backend) => {
    const { draw } = await stage(backend);
    const layers = { red: [at(0, 0, 1), 0xff0000, 0.4], blue: [at(0, 0, 0), 0x0000ff, 1] };
    const create = (names, transparent = true) => {
      const mesh = Object.assign(new Mesh(Geometry.plane(), new Material({ lit: false, transparent })), {
        sortObjects: true,
      });
      for (const [matrix, color, opacity] of names.map((name) => layers[name]))
        mesh.setInstanceOpacity(mesh.addInstance(matrix, color), opacity);
      return mesh;
    };
    const scenes = [
      create(['red', 'blue']),
      create(['blue', 'red']),
      [create(['red']), create(['blue'])],
      [create(['red']), create(['blue'], false)],
    ];
    const colors = [];
    for (const scene of scenes) colors.push((await draw(scene)).at(0));
    return colors;
  },
  (colors) => assert.deepEqual(colors, Array(4).fill([0.4 * 255, 0, 0.6 * 255])),
);

onBothClasses(
  'with the first instance culled each shows its own attribute, and a ray still hits it once',
  async ({ Mesh, Geometry, Material, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    const shader = { glsl: { vertex: 'color = tint;' }, wgsl: { vertex: 'color = tint;' } };
    const mesh = new Mesh(Geometry.plane(), new Material({ lit: false, shader }), {
      attributes: { tint: { itemSize: 4 } },
    });
    const handles = mesh.addInstances({
      positions: [99, 0, 0, 0, 0, 0, 2, 0, 0],
      attributes: { tint: [1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1] },
    });
    const picture = await draw(Object.assign(mesh, { perObjectFrustumCulled: true }));
    const hits = mesh.raycast({ ray: { origin: [99.1, 0.2, 5], direction: [0, 0, -1] } });
    return [
      renderer.info.instancesDrawn,
      picture.at(0),
      picture.at(2),
      hits.map(({ handle }) => handles.indexOf(handle)),
    ];
  },
  (result) => assert.deepEqual(result, [2, [0, 255, 0], [0, 0, 255], [0]]),
);

onBothBackends(
  'levels of detail and their hysteresis are those of THREE.LOD, for each camera, through defragmenting',
  async (
    { ChunkedInstancedMesh, DynamicInstancedMesh, Material, THREE, at, compare, seeded, stage, stock, tilted },
    backend,
  ) => {
    const { draw, renderer } = await stage(backend);
    const drawStock = stock();
    const levels = [
      [new THREE.BoxGeometry(), 0],
      [new THREE.OctahedronGeometry(0.9), 14, 0.2],
      [new THREE.PlaneGeometry(0.6, 1.5), 20, 0.1],
    ];
    const results = {};
    for (const [Class, options] of [
      [DynamicInstancedMesh, {}],
      [ChunkedInstancedMesh, { chunkSize: 32 }],
    ]) {
      const random = seeded(3);
      const mesh = new Class(levels[0][0], new Material(), options).addLevel(...levels[2]).addLevel(...levels[1]);
      const cameras = [tilted([0, 0, 1]), tilted([0, 0, 1])];
      const instances = Array.from({ length: 60 }, () => {
        const position = random.vector(-6, 6);
        const lods = cameras.map(() => {
          const lod = new THREE.LOD();
          for (const [geometry, ...range] of levels)
            lod.addLevel(
              Object.assign(new THREE.Mesh(geometry, new THREE.MeshLambertMaterial()), { visible: false }),
              ...range,
            );
          lod.position.set(...position);
          return lod;
        });
        return { handle: mesh.addInstance(at(...position)), lods };
      });
      for (const [step, distances] of [
        [22, 10],
        [17, 17],
        [15, 19],
        [12, 17.5],
      ].entries()) {
        if (step === 2) mesh.removeInstances(instances.splice(0, 30).map(({ handle }) => handle));
        for (const [k, camera] of cameras.entries()) {
          camera.position.z = distances[k];
          camera.updateMatrixWorld();
          const difference = compare(
            await draw(mesh, camera),
            drawStock(
              instances.map(({ lods }) => lods[k]),
              camera,
            ),
          );
          const inUse = new Set(instances.map(({ lods }) => lods[k].getCurrentLevel())).size;
          results[`${Class.name} step ${step} camera ${k}`] = {
            ...difference,
            fewDraws: renderer.info.drawCalls <= inUse * (mesh.chunkCount ?? 1),
          };
        }
      }
      mesh.removeLevel(levels[1][0]).removeLevel(levels[2][0]);
      const plain = instances.map(({ lods }) =>
        Object.assign(new THREE.Mesh(levels[0][0], new THREE.MeshLambertMaterial()), {
          matrixAutoUpdate: false,
          matrix: lods[0].matrix,
        }),
      );
      results[`${Class.name} without levels`] = {
        ...compare(await draw(mesh, cameras[1]), drawStock(plain, cameras[1])),
        fewDraws: renderer.info.drawCalls <= (mesh.chunkCount ?? 1),
      };
    }
    return results;
  },
  (results) => {
    for (const [label, result] of Object.entries(results)) {
      assertSamePicture(result, { label, tolerance: 0.005 });
      assert.ok(result.fewDraws, label);
    }
  },
);

onBothBackends(
  "distances of levels are divided by the camera's zoom, and a geometry with flawed attributes is drawn",
  async ({ DynamicInstancedMesh, Material, THREE, compare, stage, stock, tilted }, backend) => {
    const { FLAWS } = await import('../../three/scenes.mjs');
    const { draw } = await stage(backend);
    const drawStock = stock();
    const camera = Object.assign(tilted([6, 8, 20]), { zoom: 4 });
    camera.updateProjectionMatrix();
    const results = {};
    for (const name of ['a NaN uv', 'an empty uv', 'an instanced colour']) {
      const shapes = [new THREE.BoxGeometry(2, 2, 2), new THREE.OctahedronGeometry()];
      const lod = new THREE.LOD();
      for (const [i, shape] of shapes.entries())
        lod.addLevel(new THREE.Mesh(shape.clone(), new THREE.MeshLambertMaterial()), i * 10);
      FLAWS[name](shapes[0]);
      const mesh = new DynamicInstancedMesh(shapes[0], new Material(), 1).addLevel(shapes[1], 10);
      results[name] = compare(await draw(mesh, camera), drawStock([lod], camera));
    }
    return results;
  },
  (results) => {
    for (const [label, result] of Object.entries(results)) assertSamePicture(result, { label, tolerance: 0.005 });
  },
);
