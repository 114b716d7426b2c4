import { BatchedInstancedMesh, type InstanceIntersection, type Subset } from 'myriad-mesh/three';
import * as THREE from 'three';
import type { Building, Look, Part, View } from './Building.js';

/** The building as one mesh. Two subsets draw the selected and the ghosted instances in its place. */
export class BatchedView implements View {
  readonly object = new THREE.Group();
  readonly #mesh: BatchedInstancedMesh;
  readonly #selected: Subset;
  readonly #ghosted: Subset;
  readonly #parts = new Map<number, Part>();

  constructor({ root, parts }: Building, ghost: THREE.Material) {
    const partOf = new Map<THREE.Object3D, Part>(parts.map((part) => [part.mesh, part]));
    this.#mesh = BatchedInstancedMesh.from(root, {
      onInstance: (handle, source) => this.#parts.set(handle, partOf.get(source) as Part),
    });
    this.#selected = this.#mesh.createSubset([]);
    this.#ghosted = this.#mesh.createSubset([], ghost);
    this.#ghosted.castShadow = false;
    this.object.add(this.#mesh, this.#selected, this.#ghosted);
  }

  get outlined(): THREE.Object3D[] {
    return this.#selected.handles().length > 0 ? [this.#selected] : [];
  }

  show(lookOf: (part: Part) => Look): void {
    const handles = [...this.#parts.keys()];
    const looks = [...this.#parts.values()].map(lookOf);
    this.#mesh.updateInstances(handles, { visible: looks.map((look) => look !== 'hidden') });
    this.#selected.setHandles(handles.filter((_, i) => looks[i] === 'selected'));
    this.#ghosted.setHandles(handles.filter((_, i) => looks[i] === 'ghosted'));
  }

  raycast(raycaster: THREE.Raycaster): Part[] {
    const hits = raycaster.intersectObject(this.#mesh) as InstanceIntersection[];
    return hits.map(({ handle }) => this.#parts.get(handle) as Part);
  }

  dispose(): void {
    this.object.removeFromParent();
    for (const each of [this.#selected, this.#ghosted, this.#mesh]) each.dispose();
  }
}
