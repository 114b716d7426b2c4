// A scene that keeps every kind of thing on the GPU.
import { ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material } from 'myriad-mesh';
import { seeded } from '../../support/random.mjs';

/** Two meshes, the same for each call, and `grow(count)`, which adds to both and returns the handles. */
export function sampleScene() {
  const random = seeded(5);
  const map = { width: 2, height: 1, data: Uint8Array.of(255, 255, 0, 255, 0, 255, 255, 255) };
  const textured = new DynamicInstancedMesh(Geometry.box(), new Material({ map, mapFilter: 'nearest' }), {
    capacity: 8,
  });
  const shader = { glsl: { fragment: 'color.g = green;' }, wgsl: { fragment: 'color.g = green;' } };
  const glass = new Material({ shader, transparent: true, opacity: 0.6 });
  const sorted = new ChunkedInstancedMesh(Geometry.plane(), glass, {
    chunkSize: 16,
    attributes: { green: { itemSize: 1 } },
  });
  sorted.perObjectFrustumCulled = sorted.sortObjects = true;
  const numbers = (count, least, most) => Array.from({ length: count }, () => random.vector(least, most)[0]);
  const grow = (count) => {
    const data = () => ({ positions: numbers(count * 3, -4, 4), colors: numbers(count * 3, 0.2, 1) });
    return [
      textured.addInstances(data()),
      sorted.addInstances({ ...data(), attributes: { green: numbers(count, 0, 1) } }),
    ];
  };
  return { meshes: [textured, sorted], handles: grow(20), grow };
}
