// The instances that the recorded snapshots hold. Run with a release's package, this writes those snapshots.
//
// usage: snapshots.mjs FOLDER
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as root from 'myriad-mesh';
import * as dropIn from 'myriad-mesh/three';
import * as THREE from 'three';

export const attributes = { wind: { itemSize: 2 }, age: { itemSize: 1 } };

export const SAVED = [
  { file: 'dynamic', Class: root.DynamicInstancedMesh, opacities: true },
  { file: 'chunked', Class: root.ChunkedInstancedMesh, opacities: true, groups: true },
  { file: 'three-dynamic', Class: dropIn.DynamicInstancedMesh, morphs: true },
  { file: 'three-chunked', Class: dropIn.ChunkedInstancedMesh, groups: true },
];

const ADDED = 12;
const isRemoved = (number) => number % 5 === 1;

/** Instance `number` as `takeInstance` gives it, without its handle. Every value is exact as a float. */
export function recordOf(number, { opacities, groups, morphs }) {
  const group = groups ? [undefined, 'north', 7][Math.floor(number / 4)] : undefined;
  return {
    ...(group !== undefined && { group }),
    matrix: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, number, 2 * number, 5 - number, 1],
    color: [number / 16, 0.5, 1],
    opacity: opacities ? 1 - number / 16 : 1,
    visible: number % 4 !== 3,
    attributes: { wind: [number, number + 0.5], age: [100 + number] },
    ...(morphs && { morphWeights: [1 - number / 16, number / 16] }),
  };
}

function save(kind, folder) {
  const geometry = new THREE.BoxGeometry();
  if (kind.morphs) geometry.morphAttributes.position = [geometry.attributes.position.clone()];
  const options = { attributes, defragmentThreshold: Infinity, ...(kind.groups && { chunkSize: 3 }) };
  const mesh = new kind.Class(geometry, undefined, options);
  // So that the handles are not all of the first generation.
  for (let i = 0; i < 600; i++) mesh.removeInstance(mesh.addInstance());
  const handles = Array.from({ length: ADDED }, (_, number) => {
    const { group, matrix, color, opacity, visible, attributes, morphWeights } = recordOf(number, kind);
    const extras = { ...(kind.opacities && { opacities: [opacity] }), ...(group !== undefined && { group }) };
    const [handle] = mesh.addInstances({ matrices: matrix, colors: color, attributes, ...extras });
    mesh.setInstanceVisible(handle, visible);
    if (morphWeights) mesh.setMorphAt(mesh.indexOf(handle), { morphTargetInfluences: morphWeights.slice(1) });
    return handle;
  });
  mesh.removeInstances(handles.filter((_, number) => isRemoved(number)));
  writeFileSync(join(folder, `${kind.file}.snapshot`), mesh.serialize());
  return [kind.file, [...handles.entries()].filter(([number]) => !isRemoved(number))];
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const handles = Object.fromEntries(SAVED.map((kind) => save(kind, process.argv[2])));
  writeFileSync(join(process.argv[2], 'handles.json'), JSON.stringify(handles));
}
