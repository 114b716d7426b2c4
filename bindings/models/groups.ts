/** Splits a part that has an array of materials by the groups of its geometry. */
import { outOfRange } from '../engine/errors.js';
import { type BufferGeometryLike, drawnIndices } from '../geometry/bufferGeometry.js';
import type { Part } from './shapes.js';

/** Triangles of one material. They are counted from the start of the draw range, and a count of 0 stands for all. */
export interface Group {
  material: object | undefined;
  materialIndex: number;
  firstTriangle: number;
  triangleCount: number;
}

type Grouped = BufferGeometryLike & { groups?: { start: number; count: number; materialIndex?: number }[] };

/** As in three.js, a group without a material is not drawn, nor is what lies in no group. */
export function groupsOf(method: string, { geometry, material }: Part): Group[] {
  if (!Array.isArray(material)) return [{ material, materialIndex: 0, firstTriangle: 0, triangleCount: 0 }];
  const drawn = drawnIndices(geometry as Grouped);
  return ((geometry as Grouped).groups ?? []).flatMap(({ start, count, materialIndex = 0 }, i) => {
    const first = Math.max(start, drawn.first);
    const triangleCount = Math.floor((Math.min(start + count, drawn.end) - first) / 3);
    if (!material[materialIndex] || !(triangleCount > 0)) return [];
    const firstTriangle = (first - drawn.first) / 3;
    if (!Number.isInteger(firstTriangle))
      throw outOfRange(method, `the geometry's groups[${i}].start`, start, 'the start of a triangle');
    return [{ material: material[materialIndex], materialIndex, firstTriangle, triangleCount }];
  });
}
