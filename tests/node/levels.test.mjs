// The settings of levels, of the draw distance and of shadows. Their pictures are tested in browsers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { box, ENTRIES, forEachMesh } from './entries.mjs';
import { assertRefused, at, preservingOperations } from './helpers.mjs';

const [near, far, shadow] = [1, 2, 30].map((size) => new THREE.PlaneGeometry(size, size));

/** Deep equality would take one geometry or material for another like it. */
function assertLevels(mesh, expected, message) {
  assert.deepEqual(mesh.levels, expected, message);
  for (const [i, level] of expected.entries())
    for (const key in level) if (!Array.isArray(level[key])) assert.equal(mesh.levels[i][key], level[key], message);
}

forEachMesh(({ create, entry, Class }) => {
  const material = entry.material();
  const options = { hysteresis: 0.25, material, ...(entry.isThree && { shadowGeometry: shadow, castShadow: false }) };
  const both = [
    { geometry: near, distance: 10, hysteresis: 0.5 },
    { geometry: far, distance: 20, ...options },
  ];

  test('levels lists what was added, nearest first, with the options that were given', () => {
    const mesh = create();
    assertLevels(mesh, []);
    assertLevels(mesh.addLevel(far, 20, options).addLevel(near, 10, 0.5), both);
    assertLevels(mesh.removeLevel(near), [both[1]]);
    mesh.removeLevel(far).addLevel(near, 5, { material: undefined });
    assertLevels(mesh, [{ geometry: near, distance: 5, hysteresis: 0 }]);
  });

  test('levels cannot be changed through the list, or through the options that made them', () => {
    const given = { ...options };
    const mesh = create().addLevel(near, 10, 0.5).addLevel(far, 20, given);
    given.hysteresis = 1;
    assert.throws(() => mesh.levels.pop(), TypeError);
    assert.throws(() => Object.assign(mesh.levels[0], { distance: 1 }), TypeError);
    assert.throws(() => Object.assign(mesh, { levels: [] }), { name: 'TypeError', message: /levels/ });
    assertLevels(mesh, both);
  });

  test('levels and maxDistance stay through growth, defragmenting, undo, snapshots, copies and dispose', () => {
    let mesh = create().addLevel(near, 10, 0.5).addLevel(far, 20, options);
    mesh.maxDistance = 70;
    mesh.addInstance(at(5));
    for (const [name, operation] of Object.entries(preservingOperations(create))) {
      mesh = operation(mesh);
      assertLevels(mesh, both, `after ${name}`);
      assert.deepEqual([mesh.maxDistance, mesh.boundingBox.max.x], [70, 6], `after ${name}`);
    }
  });

  test('a clone changes its levels apart, and copying a mesh that has none drops them', () => {
    const mesh = create().addLevel(near, 10, 0.5).addLevel(far, 20, options);
    mesh.maxDistance = 70;
    Object.assign(mesh.clone().removeLevel(far), { maxDistance: 1 });
    assertLevels(mesh, both);
    assert.equal(mesh.maxDistance, 70);
    mesh.copy(create()).addInstance();
    assert.deepEqual([mesh.levels, mesh.maxDistance, mesh.boundingBox.max.x], [[], Infinity, 0.5]);
  });

  test('bad options of a level are refused', () => {
    const mesh = create().addLevel(near, 10, 0.5);
    const foreign = ENTRIES.find((other) => other !== entry).material();
    for (const [given, type, message] of [
      [{ materal: material }, TypeError, /"materal"/],
      [{ material: foreign }, TypeError, /material is .*Material/],
      [{ material: [material, 'red'] }, TypeError, /material is an array/],
      [{ hysteresis: 2 }, RangeError, /hysteresis \(0 to 1\) = 2/],
      [{ hysteresis: '0' }, TypeError, /hysteresis is "0"/],
      [null, TypeError, /options is null/],
      [material, TypeError, /a key of options/],
      [{ castShadow: entry.isThree ? 0 : false }, TypeError, /castShadow/],
      [{ shadowGeometry: entry.isThree ? {} : shadow }, TypeError, /shadowGeometry/],
    ])
      assertRefused(mesh, () => mesh.addLevel(far, 20, given), type, RegExp(`^addLevel: .*${message.source}`));
    assertLevels(mesh, [both[0]]);
  });

  test('maxDistance takes any number from 0, and queries, rays and bounds go on past it', () => {
    const mesh = create();
    const handle = mesh.addInstance(at(0, 0, -50));
    assert.equal(mesh.maxDistance, Infinity);
    mesh.maxDistance = 0;
    for (const [value, type] of [
      [-1, RangeError],
      [NaN, RangeError],
      ['5', TypeError],
      [null, TypeError],
      [undefined, TypeError],
    ])
      assertRefused(mesh, () => Object.assign(mesh, { maxDistance: value }), type, /^maxDistance: [^_]*$/);
    assert.equal(mesh.maxDistance, 0);
    const raycaster = new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 0), new THREE.Vector3(0, 0, -1));
    assert.deepEqual([...mesh.queryFrustum(new THREE.PerspectiveCamera())], [handle]);
    assert.deepEqual([mesh.raycast(raycaster, []).length, mesh.boundingBox.min.z], [1, -50.5]);
    mesh.delete();
    assert.throws(() => Object.assign(mesh, { maxDistance: 1 }), { name: 'TypeError', message: /has been deleted/ });
  });

  if (!entry.isThree) {
    test('a copy of a three.js mesh leaves out the shape of its shadow', () => {
      const source = Object.assign(new ENTRIES[1][Class.name](box), { shadowGeometry: shadow });
      source.addInstance();
      assert.ok(create().copy(source).boundingSphere.radius < 1);
    });
    return;
  }

  test('a level keeps its own copy of an array of materials', () => {
    const materials = [material, undefined, material];
    const mesh = create().addLevel(box, 5, { material: materials });
    materials.length = 0;
    assert.deepEqual(mesh.levels[0].material, [material, undefined, material]);
  });

  test('shadowGeometry stays through copies and dispose, and the sphere that culls holds it until it is null', () => {
    let mesh = create();
    mesh.addInstance();
    assert.deepEqual([mesh.shadowGeometry, mesh.boundingSphere.radius < 1], [null, true]);
    mesh.shadowGeometry = shadow;
    for (const [name, operation] of Object.entries({ nothing: (same) => same, ...preservingOperations(create) })) {
      mesh = operation(mesh);
      assert.equal(mesh.shadowGeometry, shadow, `after ${name}`);
      assert.ok(mesh.boundingSphere.radius >= Math.hypot(15, 15) - 1e-4, `after ${name}`);
    }
    assert.equal(mesh.querySphere({ center: [9, 9, 0], radius: 1 }, { exact: true }).length, 0);
    mesh.shadowGeometry = null;
    assert.ok(mesh.boundingSphere.radius < 1);
  });

  test('a shadowGeometry that is no geometry is refused', () => {
    const mesh = Object.assign(create(), { shadowGeometry: shadow });
    for (const shadowGeometry of [undefined, false, {}, new THREE.Mesh()])
      assertRefused(
        mesh,
        () => Object.assign(mesh, { shadowGeometry }),
        TypeError,
        /^shadowGeometry: .*BufferGeometry/,
      );
    assert.equal(mesh.shadowGeometry, shadow);
    mesh.delete();
    assert.throws(() => Object.assign(mesh, { shadowGeometry: null }), {
      name: 'TypeError',
      message: /has been deleted/,
    });
  });
});
