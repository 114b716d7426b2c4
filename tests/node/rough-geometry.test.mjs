// Geometry as programs really have it: whatever stock draws must have bounds and hits here.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { FLAWS } from '../three/scenes.mjs';
import { forEachMesh } from './entries.mjs';
import { at } from './helpers.mjs';

const ray = new THREE.Raycaster(new THREE.Vector3(3.1, 0.2, 9), new THREE.Vector3(0, 0, -1));

forEachMesh(({ create }) => {
  test('flawed attributes leave the bounds and the hits of the sound triangles', (t) => {
    // three.js reports the NaN position by itself.
    t.mock.method(console, 'error', () => {});
    for (const [name, spoil] of Object.entries(FLAWS)) {
      const geometry = new THREE.BoxGeometry();
      spoil(geometry);
      const mesh = create();
      Object.assign(mesh, { geometry }).addInstance(at(3));
      const hits = mesh.raycast(ray).map(({ distance }) => distance);
      assert.deepEqual([hits, mesh.boundingBox.max.x, mesh.boundingSphere.center.x], [[8.5], 3.5, 3], name);
    }
  });

  test('bounds and volume queries do not read the vertices of a geometry that has bounds', () => {
    const geometry = new THREE.BoxGeometry();
    geometry.computeBoundingSphere();
    geometry.computeBoundingBox();
    const mesh = create({}, geometry).addLevel(geometry, 9);
    mesh.addInstance(at(3));
    geometry.attributes.position.getX = () => assert.fail('It was read.');
    geometry.attributes.position.needsUpdate = true;
    const found = mesh.querySphere({ center: [3, 0, 0], radius: 1 });
    assert.deepEqual([found.length, mesh.boundingBox.max.x, mesh.boundingSphere.center.x], [1, 3.5, 3]);
    assert.throws(() => mesh.raycast(ray), /It was read/);
  });

  test('a custom attribute may not be called color, and the error says what to use', () => {
    const make = () => create({ attributes: { color: { itemSize: 3 } } });
    assert.throws(make, { name: 'RangeError', message: /"color".*setInstanceColor/ });
  });
});
