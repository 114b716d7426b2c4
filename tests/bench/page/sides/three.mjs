// myriad-mesh/three, drawn by the same WebGLRenderer as the peers.
import { memoryStats } from '../../../../dist/index.js';
import { ChunkedInstancedMesh, DynamicInstancedMesh } from '../../../../dist/three/index.js';
import { slice } from '../scene.mjs';
import { MAX_CAPACITY, OurMesh } from './ours.mjs';
import { createBox, createMaterial, drawInThree, plainSide } from './stage.mjs';

export const three = {
  ...plainSide(DynamicInstancedMesh),

  create({ capacity, defragmentThreshold, ...options }) {
    const settings = { capacity, defragmentThreshold, maxCapacity: MAX_CAPACITY };
    return new OurMesh(new DynamicInstancedMesh(createBox(), createMaterial(), settings), options, drawInThree);
  },

  bytesOutsideHeap: () => memoryStats().bytesInUse,
};

/** Has one chunked mesh with many groups where the others have many meshes. */
export const groups = {
  ...three,

  createGroups(scene, count) {
    const mesh = new ChunkedInstancedMesh(createBox(), createMaterial());
    for (let first = 0; first + count <= scene.size; first += count)
      mesh.addInstances({ ...slice(scene.batch, first, first + count), group: first });
    return [mesh];
  },
};
