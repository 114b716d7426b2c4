// Levels with materials of their own, against separate meshes and against arithmetic.
import assert from 'node:assert/strict';
import { assertSamePicture, onBothBackends, onBothClasses } from './harness.mjs';

const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

onBothBackends(
  'opaque, transparent and mapped levels look like THREE.LOD objects as the camera moves',
  async (
    { ChunkedInstancedMesh, DynamicInstancedMesh, Material, THREE, compare, scatter, seeded, stage, stock, tilted },
    backend,
  ) => {
    const { draw } = await stage(backend);
    const drawStock = stock();
    const map = { data: Uint8Array.of(255, 200, 0, 255, 0, 200, 255, 255), width: 2, height: 1 };
    const texture = Object.assign(new THREE.DataTexture(map.data, 2, 1), {
      colorSpace: THREE.SRGBColorSpace,
      generateMipmaps: true,
      minFilter: THREE.NearestMipmapLinearFilter,
      needsUpdate: true,
    });
    const glass = { color: 0x4080ff, transparent: true, opacity: 0.5 };
    const looks = {
      solid: [new Material({ color: 0xff4020 }), new THREE.MeshLambertMaterial({ color: 0xff4020 })],
      glass: [new Material(glass), new THREE.MeshLambertMaterial(glass)],
      mapped: [
        new Material({ map, mapFilter: 'nearest', lit: false, side: 'double' }),
        new THREE.MeshBasicMaterial({ map: texture, side: THREE.DoubleSide }),
      ],
    };
    // Each is centred on its origin, by which both libraries then sort.
    const shapes = [
      new THREE.BoxGeometry(),
      new THREE.OctahedronGeometry(),
      new THREE.PlaneGeometry(2, 2),
      new THREE.BoxGeometry(2, 1, 1),
    ];
    const distances = [0, 15, 18, 21];
    const results = {};
    for (const [Class, options] of [
      [DynamicInstancedMesh, {}],
      [ChunkedInstancedMesh, { chunkSize: 16 }],
    ]) {
      for (const names of [
        ['solid', 'glass', 'mapped'],
        ['glass', 'solid', 'mapped'],
      ]) {
        const mesh = Object.assign(new Class(shapes[0], looks[names[0]][0], options), { sortObjects: true });
        // The last level has the mesh's material.
        for (const i of [2, 3, 1]) mesh.addLevel(shapes[i], distances[i], { material: looks[names[i]]?.[0] });
        const random = seeded(4);
        const lods = Array.from({ length: 70 }, () => {
          const matrix = scatter(random, 5);
          const lod = new THREE.LOD();
          for (const [i, shape] of shapes.entries())
            lod.addLevel(new THREE.Mesh(shape, looks[names[i % 3]][1]), distances[i]);
          lod.applyMatrix4(matrix);
          mesh.addInstance(matrix);
          return lod;
        });
        for (const z of [18, 14, 21]) {
          const camera = tilted([1, 2, z]);
          mesh.perObjectFrustumCulled = z === 14;
          results[`${Class.name}, ${names}, from ${z}`] = compare(await draw(mesh, camera), drawStock(lods, camera), 3);
        }
      }
    }
    return results;
  },
  (results) => {
    for (const [label, result] of Object.entries(results)) assertSamePicture(result, { label, tolerance: 0.005 });
  },
);

onBothClasses(
  "a level's material shows its later changes, and comes back after any dispose and in copies",
  async ({ Geometry, Material, Mesh, at, stage }, backend) => {
    const { draw } = await stage(backend);
    const material = new Material({ lit: false, color: 0x00ff00 });
    const shape = Geometry.plane();
    let mesh = new Mesh(Geometry.plane(), new Material({ lit: false, color: 0xff0000 })).addLevel(shape, 30, {
      material,
    });
    mesh.addInstance(at(-2));
    mesh.addInstance(at(2, 0, -20));
    const map = { data: Uint8Array.of(255, 255, 0, 255), width: 1, height: 1 };
    const snippets = { fragment: 'color.g = 0.0;' };
    const changes = {
      nothing() {},
      color: () => Object.assign(material, { color: 0x0000ff }),
      map: () => Object.assign(material, { color: 0xffffff, map }),
      'material.dispose'() {
        map.data.set([0, 255, 255]);
        material.dispose();
      },
      shader: () => Object.assign(material, { shader: { glsl: snippets, wgsl: snippets } }),
      transparent: () => Object.assign(material, { transparent: true, opacity: 0.2 }),
      opaque: () => Object.assign(material, { transparent: false }),
      'mesh.dispose': () => mesh.dispose(),
      'geometry.dispose': () => shape.dispose(),
      growth: () => mesh.reserve(9000),
      snapshot: () => mesh.deserialize(mesh.serialize()),
      clone() {
        const original = mesh;
        mesh = original.clone();
        original.delete();
      },
      'a nearer level': () => mesh.addLevel(Geometry.plane(), 25),
      side: () => Object.assign(material, { side: 'back' }),
      removeLevel: () => mesh.removeLevel(shape),
      'the level without a material': () => mesh.addLevel(shape, 30),
    };
    const seen = {};
    for (const [name, change] of Object.entries(changes)) {
      change();
      const picture = await draw(mesh);
      seen[name] = [picture.at(-2), picture.at(2)];
    }
    return seen;
  },
  (seen) => {
    const expected = {
      nothing: GREEN,
      map: [255, 255, 0],
      'material.dispose': [0, 255, 255],
      transparent: [0, 0, 51],
      side: BLACK,
      removeLevel: RED,
      'the level without a material': RED,
    };
    for (const [name, colors] of Object.entries(seen)) assert.deepEqual(colors, [RED, expected[name] ?? BLUE], name);
  },
);

onBothClasses(
  "a transparent level blends over a later mesh, and the same mesh's opaque level hides one",
  async ({ DynamicInstancedMesh, Geometry, Material, Mesh, at, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    const flat = (color, opacity = 1) => new Material({ lit: false, color, opacity, transparent: opacity < 1 });
    const mesh = new Mesh(Geometry.plane(), flat(0xff0000)).addLevel(Geometry.plane(), 30, {
      material: flat(0x00ff00, 0.5),
    });
    mesh.addInstances({ positions: [-2, 0, 0, 2, 0, -20], opacities: [1, 0.4] });
    const wall = new DynamicInstancedMesh(Geometry.plane(8, 8), flat(0x0000ff), 1).setMatrixAt(0, at(0, 0, -40));
    const picture = await draw([mesh, wall]);
    const { instancesDrawn, drawCalls } = renderer.info;
    await draw([mesh, wall]);
    return [picture.at(-2), picture.at(2), instancesDrawn, drawCalls, renderer.info.bytesUploaded];
  },
  (result) => assert.deepEqual(result, [RED, [0, 51, 204], 3, 3, 0]),
);

onBothClasses(
  "a pick finds each level's instances, and goes through what a level's material cuts out",
  async ({ Geometry, Material, Mesh, at, stage }, backend) => {
    const { renderer, camera } = await stage(backend);
    const map = { data: Uint8Array.of(255, 255, 255, 255, 255, 255, 255, 0), width: 2, height: 1 };
    const cut = new Material({ map, mapFilter: 'nearest', alphaTest: 0.5 });
    const shape = Geometry.plane(2, 2);
    const mesh = new Mesh(Geometry.plane(), new Material())
      .addLevel(Geometry.plane(), 30, { material: new Material({ transparent: true, opacity: 0.5 }) })
      .addLevel(shape, 50, { material: cut });
    const handles = [at(-3), at(-1, 0, -20), at(2, 0, -40)].map((matrix) => mesh.addInstance(matrix));
    const picks = async () => {
      renderer.render(mesh, camera);
      const found = await Promise.all([-3, -1, 1.25, 1.75, 2.25].map((x) => renderer.pick(64 + 16 * x, 64)));
      return found.map((pick) => handles.indexOf(pick?.handle));
    };
    const first = await picks();
    cut.dispose();
    const afterDispose = await picks();
    mesh.removeLevel(shape);
    return [first, afterDispose, await picks()];
  },
  (result) =>
    assert.deepEqual(result, [
      [0, 1, 2, 2, -1],
      [0, 1, 2, 2, -1],
      [0, 1, -1, 2, 2],
    ]),
);

onBothClasses(
  'a material that only a level holds outlives garbage collection, and serves several meshes',
  async ({ Geometry, Material, Mesh, at, collectGarbage, stage }, backend) => {
    const { draw } = await stage(backend);
    const first = new Mesh(Geometry.plane()).addLevel(Geometry.plane(), 0, {
      material: new Material({ lit: false, color: 0x00ff00 }),
    });
    const second = first.clone();
    first.addInstance(at(-2));
    second.addInstance(at(2));
    await draw([first, second]);
    await collectGarbage();
    const both = await draw([first, second]);
    first.delete();
    return [both.at(-2), both.at(2), (await draw(second)).at(2)];
  },
  (result) => assert.deepEqual(result, [GREEN, GREEN, GREEN]),
);
