// Subclasses and derived types, which break more easily than calls do.
import * as root from 'myriad-mesh';
import { ChunkedInstancedMesh, DynamicInstancedMesh } from 'myriad-mesh/three';
import type { Box3, BoxGeometry, Color, InstancedMesh, Matrix4, MeshBasicMaterial, Sphere } from 'three';

export class WrittenForStock extends DynamicInstancedMesh<BoxGeometry, MeshBasicMaterial> {
  declare boundingBox: Box3 | null;
  declare boundingSphere: Sphere | null;

  override getMatrixAt(index: number, matrix: Matrix4): Matrix4 {
    return super.getMatrixAt(index, matrix);
  }

  override getColorAt(index: number, color: Color): Color {
    return super.getColorAt(index, color);
  }

  override setMatrixAt(index: number, matrix: Matrix4): this {
    return super.setMatrixAt(index, matrix);
  }
}

export class Counted extends root.DynamicInstancedMesh {
  override get count(): number {
    return 1;
  }

  override removeInstance(handle: number): this {
    return super.removeInstance(handle);
  }
}

export const stock: InstancedMesh = new WrittenForStock().reserve(10).setColorAt(0, 0xff0000);
export const props: Partial<DynamicInstancedMesh> = { boundingSphere: null, count: 3, sortObjects: true };
export const matrix: Parameters<DynamicInstancedMesh['setMatrixAt']>[1] = new Float32Array(16);
export const tile: Parameters<ChunkedInstancedMesh['addInstances']>[0] = { positions: [0, 0, 0], group: 'tile' };
export const rootTile: Parameters<root.ChunkedInstancedMesh['addInstances']>[0] = { positions: [0, 0, 0], group: 1 };
export const box: Box3 = new ChunkedInstancedMesh().clearInstances().boundingBox;
