import type * as THREE from 'three';
import type { Building, Look, Part, View } from './Building.js';

/** The building in stock three.js: a Mesh for each part. */
export class StockView implements View {
  readonly object: THREE.Object3D;
  outlined: THREE.Object3D[] = [];
  readonly #ghost: THREE.Material;
  readonly #parts: Map<THREE.Object3D, { part: Part; material: THREE.Mesh['material'] }>;

  constructor({ root, parts }: Building, ghost: THREE.Material) {
    this.object = root;
    this.#ghost = ghost;
    this.#parts = new Map(parts.map((part) => [part.mesh, { part, material: part.mesh.material }]));
    // Parts do not move, which spares three.js their matrices on each frame.
    root.updateMatrixWorld();
    root.traverse((object) => {
      object.matrixAutoUpdate = false;
    });
  }

  show(lookOf: (part: Part) => Look): void {
    this.outlined = [];
    for (const { part, material } of this.#parts.values()) {
      const look = lookOf(part);
      part.mesh.material = look === 'ghosted' ? this.#ghost : material;
      part.mesh.castShadow = look !== 'ghosted';
      // `visible` would hide its children too.
      part.mesh.layers.set(look === 'hidden' ? 1 : 0);
      if (look === 'selected') this.outlined.push(part.mesh);
    }
  }

  raycast(raycaster: THREE.Raycaster): Part[] {
    return raycaster.intersectObject(this.object).flatMap(({ object }) => this.#parts.get(object)?.part ?? []);
  }

  dispose(): void {
    this.show(() => 'solid');
    this.object.removeFromParent();
  }
}
