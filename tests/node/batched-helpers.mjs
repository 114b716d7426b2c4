// Batched meshes of each entry, and comparisons with plain three.js meshes.
import assert from 'node:assert/strict';
import { memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { assertClose, assertRefused, collectUntil, sorted } from './helpers.mjs';

/** Stock `raycast` tests the ray against the mesh's own sphere and side, so this is all that a reference needs. */
export function plainMesh(geometry, material, ...matrices) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.matrixAutoUpdate = false;
  for (const matrix of matrices) mesh.matrix.multiply(matrix);
  mesh.updateMatrixWorld(true);
  return mesh;
}

/** From all sides at points near the origins of `places`. */
export function raysAt(random, places, count, spread = 0.5) {
  return Array.from({ length: count }, () => {
    const direction = new THREE.Vector3(...random.vector(-1, 1)).normalize();
    const target = new THREE.Vector3(...random.vector(-spread, spread)).applyMatrix4(random.pick(places));
    return new THREE.Raycaster(target.addScaledVector(direction, -40), direction);
  });
}

/** The hits on what three.js would draw: it casts rays at hidden objects too. */
export function visibleHits(raycaster, object) {
  const meshes = [];
  object.updateWorldMatrix(true, true);
  object.traverseVisible((each) => each.isMesh && meshes.push(each));
  return raycaster.intersectObjects(meshes, false);
}

const OPTIONAL = ['uv', 'uv1', 'normal'];

/** `expected` are stock hits, nearest first. `further(hit)` gives what else ours must have. Returns their number. */
export function assertSameHits(actual, expected, further = () => ({}), optional = OPTIONAL) {
  const nearestFirst = actual.toSorted((a, b) => a.distance - b.distance);
  assert.equal(actual.length, expected.length);
  for (const [i, hit] of expected.entries()) {
    const { distance, point, face, faceIndex, barycoord } = hit;
    const others = Object.fromEntries(optional.map((key) => [key, hit[key]]));
    assertClose(nearestFirst[i], { distance, point, face, faceIndex, barycoord, ...others }, 2e-3, `hits[${i}]`);
    assertClose(nearestFirst[i], further(hit), 0, `hits[${i}]`);
  }
  return expected.length;
}

/** Once what earlier tests dropped has been collected. */
export async function settledBytes() {
  let turns = 0;
  await collectUntil(() => turns++ > 3 && memoryStats().meshes === 0);
  return memoryStats().bytesInUse;
}

/** `create` gives a mesh. That and its clone must be freed at once by `delete`, and in the end when they are dropped. */
export async function assertFreed(create) {
  const before = await settledBytes();
  const fill = () => {
    const mesh = create();
    return [mesh, mesh.clone()];
  };
  for (const mesh of fill()) mesh.delete();
  assert.equal(memoryStats().bytesInUse, before);
  fill();
  await collectUntil(() => memoryStats().bytesInUse === before);
  assert.deepEqual([memoryStats().bytesInUse, memoryStats().meshes], [before, 0]);
}

/**
 * Queries the sphere, its box and a frustum like that box. `triangles` are those of each of the stock meshes `parts`.
 * Returns the numbers of instances that each query found, exactly and by spheres.
 */
export function assertQueries(mesh, parts, triangles, sphere) {
  const { center, radius: r } = sphere;
  const touching = (test) =>
    sorted(new Set(parts.filter((_, i) => triangles[i].some(test)).map(({ userData }) => userData.handle)));
  const volume = sphere.getBoundingBox(new THREE.Box3());
  const camera = new THREE.OrthographicCamera(-r, r, r, -r, -r, r);
  camera.position.copy(center);
  camera.updateMatrixWorld();
  const inBox = touching((triangle) => volume.intersectsTriangle(triangle));
  const inSphere = touching((each) => sphere.containsPoint(each.closestPointToPoint(center, new THREE.Vector3())));
  const cases = { queryBox: [volume, inBox], querySphere: [sphere, inSphere], queryFrustum: [camera, inBox] };
  return Object.entries(cases).map(([method, [shape, expected]]) => {
    assert.deepEqual(sorted(mesh[method](shape, { exact: true })), expected, method);
    const loose = mesh[method](shape);
    assert.ok(
      expected.every((handle) => loose.includes(handle)),
      method,
    );
    return { exact: expected.length, loose: loose.length };
  });
}

/** Also shows that the models are as they were. */
export function assertModelsKept(mesh, action, type, message) {
  const before = mesh.models();
  assertRefused(mesh, action, type, message);
  assert.deepEqual(mesh.models(), before);
}
