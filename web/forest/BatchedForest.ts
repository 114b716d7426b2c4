import { BatchedInstancedMesh } from 'myriad-mesh/three';
import { treeAt } from './land.js';
import { SPECIES } from './species.js';

/** The forest as one mesh, with a model for each species. */
export class BatchedForest {
  readonly object = Object.assign(new BatchedInstancedMesh(), { castShadow: true, receiveShadow: true });
  readonly #handles: number[] = [];
  readonly #models = SPECIES.map((species) => {
    const [nearest, ...levels] = species.map(({ geometry, material, distance, castShadow }) => ({
      shape: [{ geometry, material }],
      distance,
      shadow: castShadow ? undefined : null,
    }));
    return this.object.addModel(nearest.shape, { levels });
  });

  resize(trees: number): void {
    const handles = this.#handles;
    if (handles.length > trees) this.object.removeInstances(handles.splice(trees));
    while (handles.length < trees) {
      const { species, matrix } = treeAt(handles.length);
      handles.push(this.object.addInstance(this.#models[species], matrix));
    }
  }

  dispose(): void {
    this.object.removeFromParent().dispose();
  }
}
