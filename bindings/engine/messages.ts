/** Errors for calls that C refuses. Where C names its own functions and fields, these name JavaScript's. */
import * as abi from '../generated/abi.js';

/** What `myr_last_error` and `myr_status_message` tell. */
export interface Failure {
  text: string;
  subject: string;
  position: number;
  value: number;
}

const TEXTS: Readonly<Record<number, string>> = {
  [abi.MYR_ERROR_OUT_OF_MEMORY]:
    'is more than the heap has room for; call delete() on meshes that you are done with, since dispose() keeps their instances, or shrinkToFit()',
  [abi.MYR_ERROR_MAX_CAPACITY]: 'exceeds maxCapacity; remove instances, or construct with a larger maxCapacity',
  [abi.MYR_ERROR_STALE_HANDLE]: 'was removed, or is not of this mesh; check it with hasInstance()',
  [abi.MYR_ERROR_INDEX_FOR_HANDLE]: 'looks like an index; pass a handle, from addInstance() or handleAt()',
  [abi.MYR_ERROR_HANDLE_FOR_INDEX]: 'looks like a handle; pass an index, from indexOf()',
  [abi.MYR_ERROR_NO_SUCH_ROW]: 'is past the capacity; write the row or reserve() it first',
  [abi.MYR_ERROR_HOLE]: 'is a hole left by a removal; addInstance() fills it',
  [abi.MYR_ERROR_NO_SUCH_COLUMN]: 'is not a column of this mesh; declare it in `attributes`',
  [abi.MYR_ERROR_NEEDS_CHUNKS]: 'allows no groups; use a ChunkedInstancedMesh',
  [abi.MYR_ERROR_GPU_MEMORY]: 'is more than the GPU has room for; dispose of what is not drawn',
  [abi.MYR_ERROR_GPU_LOST]: 'because the GPU was lost or the renderer disposed of; draw again',
  [abi.MYR_ERROR_NOT_TAKEN]:
    'is not reserved; restore a record once, to the mesh it was taken from, before clearing it',
  [abi.MYR_ERROR_SNAPSHOT_FOREIGN]: 'but it is not a myriad-mesh snapshot; pass what serialize() gave',
  [abi.MYR_ERROR_SNAPSHOT_ATTRIBUTES]:
    'in the snapshot does not fit this mesh; construct it with the same `attributes`, or use addAttribute() and removeAttribute()',
  [abi.MYR_ERROR_NO_SUCH_MODEL]:
    'was removed, or is not of this mesh; addModel() of a BatchedInstancedMesh gives models',
  [abi.MYR_ERROR_MODEL_MISSING]: 'come without a model; in a BatchedInstancedMesh, each needs one',
};

/** By how C's subject starts. Each has a space or a dot, so that no attribute's name is mistaken for one. */
const SUBJECTS = [
  ['max_capacity (', 'maxCapacity ('],
  ['max_distance (', 'maxDistance ('],
  ['chunk_size (', 'chunkSize ('],
  ['desc.chunk_size', 'chunkSize'],
  ['growth_factor (', 'growthFactor ('],
  ['defragment_threshold (', 'defragmentThreshold ('],
  ['attribute size (', 'itemSize ('],
  ['size of attribute ', 'itemSize of '],
  ['default value', 'default'],
  ['morph target weights', 'morphTargetInfluences'],
  ['width of a column in the record (as the pool', 'length of record.morphWeights (as the mesh'],
  ['sphere.', 'boundingSphere.'],
  ['box.', 'boundingBox.'],
  ['world matrix', 'matrixWorld'],
  ['projection matrix', 'projectionMatrix'],
  ['camera.view', 'camera.matrixWorldInverse'],
  ['camera.projection', 'camera.projectionMatrix'],
  ['material.alpha_test', 'material.alphaTest'],
  ['ambient light', 'ambientLight'],
  ['directional light', 'directionalLight'],
  ['direction of the light', 'directionalLight.direction'],
];

function renamed(subject: string): string {
  const names = SUBJECTS.find(([inC]) => subject.startsWith(inC));
  return names ? names[1] + subject.slice(names[0].length) : subject;
}

/** `setMatrixAt` for `setInstanceMatrix`, and the other way round. */
function twinOf(method: string): string | undefined {
  const byIndex = /^(get|set)(\w+)At$/.exec(method);
  const byHandle = /^(get|set)Instance(Matrix|Color)$/.exec(method);
  if (byIndex) return `${byIndex[1]}Instance${byIndex[2]}`;
  return byHandle ? `${byHandle[1]}${byHandle[2]}At` : undefined;
}

export function errorOf(method: string, status: number, { text, subject, position, value }: Failure): Error {
  const cure = TEXTS[status] ?? text;
  if (status === abi.MYR_ERROR_GPU_LOST) return new Error(`${method}: no answer, ${cure}.`);
  const mixedUp = status === abi.MYR_ERROR_INDEX_FOR_HANDLE || status === abi.MYR_ERROR_HANDLE_FOR_INDEX;
  const twin = mixedUp && twinOf(method);
  const fault = `${renamed(subject)}${position < 0 ? '' : `[${position}]`} = ${value}`;
  const message = `${method}: ${fault} ${cure}${twin ? `, or use ${twin}()` : ''}.`;
  const ofType = status === abi.MYR_ERROR_MIXED_TRANSFORMS || status === abi.MYR_ERROR_NEEDS_CHUNKS;
  return ofType ? new TypeError(message) : new RangeError(message);
}
