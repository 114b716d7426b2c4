import * as THREE from 'three';
import { treeAt } from './land.js';
import { SPECIES } from './species.js';

/** The forest in stock three.js: an LOD for each tree. An InstancedMesh has no levels, and is culled only as a whole. */
export class StockForest {
  readonly object = new THREE.Group();

  constructor() {
    // Trees do not move, which spares three.js a pass over their matrices on each frame.
    this.object.updateMatrixWorld = () => {};
  }

  resize(trees: number): void {
    const { children } = this.object;
    children.splice(trees);
    while (children.length < trees) {
      const { species, matrix } = treeAt(children.length);
      const tree = new THREE.LOD();
      for (const { geometry, material, distance, castShadow } of SPECIES[species]) {
        const mesh = Object.assign(new THREE.Mesh(geometry, material), { castShadow, receiveShadow: true });
        tree.addLevel(mesh, distance);
      }
      tree.applyMatrix4(matrix);
      tree.updateMatrixWorld();
      this.object.add(tree);
    }
  }

  dispose(): void {
    this.object.removeFromParent();
  }
}
