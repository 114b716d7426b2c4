// The package's entries. Every suite here runs on each, since they promise one API.
import { describe } from 'node:test';
import * as root from 'myriad-mesh';
import * as dropIn from 'myriad-mesh/three';
import * as THREE from 'three';

const SIDES = ['front', 'back', 'double'];

export const ENTRIES = [
  {
    name: 'myriad-mesh',
    ...root,
    isThree: false,
    material: (side = THREE.FrontSide) => new root.Material({ side: SIDES[side] }),
  },
  {
    name: 'myriad-mesh/three',
    ...dropIn,
    isThree: true,
    material: (side = THREE.FrontSide) => new THREE.MeshBasicMaterial({ side }),
  },
];

export const box = new THREE.BoxGeometry();

function kind(entry, className) {
  const Class = entry[className];
  const material = entry.material();
  const chunked = className === 'ChunkedInstancedMesh';
  // Small chunks, so that a few instances fill several; and one threshold, where the entries' defaults differ.
  const defaults = { defragmentThreshold: 0.3, ...(chunked && { chunkSize: 16 }) };
  const create = (options = {}, geometry = box, chosen = material) =>
    new Class(geometry, chosen, { ...defaults, ...options });
  return { entry, Class, chunked, create };
}

/** Calls `define({ entry, Class, chunked, create })` for each entry and each of the named classes. */
function forClasses(classNames, define) {
  for (const entry of ENTRIES) {
    for (const className of classNames) describe(`${className} of ${entry.name}`, () => define(kind(entry, className)));
  }
}

export const forEachMesh = (define) => forClasses(['DynamicInstancedMesh', 'ChunkedInstancedMesh'], define);
export const forEachDynamicMesh = (define) => forClasses(['DynamicInstancedMesh'], define);
export const forEachChunkedMesh = (define) => forClasses(['ChunkedInstancedMesh'], define);

/** The same for `BatchedInstancedMesh`. Each new mesh has one model, a box, whose number is `BOX_MODEL`. */
export function forEachBatchedMesh(define) {
  for (const entry of ENTRIES) {
    const Class = entry.BatchedInstancedMesh;
    const create = (options, material = entry.material()) => {
      const mesh = new Class(material, options);
      mesh.addModel(box);
      return mesh;
    };
    describe(`BatchedInstancedMesh of ${entry.name}`, () => define({ entry, Class, batched: true, create }));
  }
}

export const BOX_MODEL = 1;
