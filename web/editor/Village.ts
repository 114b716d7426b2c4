import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { disposeResources } from '../shell/disposeResources.js';
import type { Footprint } from './ground.js';
import type { Model, ModelFile } from './models.js';

/** One placed thing. The handle stays good through growth, removals of others, undo and redo. */
export interface Thing {
  mesh: DynamicInstancedMesh;
  handle: number;
}

function sameFiles(some: ModelFile[], others: ModelFile[]): boolean {
  const same = (one: Uint8Array, other: Uint8Array): boolean =>
    one.length === other.length && one.every((byte, i) => byte === other[i]);
  return some.length === others.length && some.every(({ bytes }, i) => same(bytes, others[i].bytes));
}

/** The document: a mesh for each model. */
export class Village {
  readonly group = new THREE.Group();
  /** A removed model stays here, outside the group, so that undo can bring it back. */
  readonly #models = new Map<DynamicInstancedMesh, Model>();

  get meshes(): DynamicInstancedMesh[] {
    return [...this.#models.keys()].filter((mesh) => this.has(mesh));
  }

  has(mesh: DynamicInstancedMesh): boolean {
    return mesh.parent === this.group;
  }

  modelOf(mesh: DynamicInstancedMesh): Model {
    return this.#models.get(mesh) as Model;
  }

  /** The mesh of the model that was made from these same files, whatever they were called. */
  findModel({ files }: Model): DynamicInstancedMesh | undefined {
    return files && this.meshes.find((mesh) => sameFiles(files, this.modelOf(mesh).files ?? []));
  }

  /** The mesh gets the model's name, with a number if that is taken. */
  addModel(model: Model): DynamicInstancedMesh {
    const mesh = new DynamicInstancedMesh(model.geometry, model.material, { capacity: 8 });
    const taken = new Set(this.meshes.map(({ name }) => name));
    mesh.name = model.name;
    for (let number = 2; taken.has(mesh.name); number++) mesh.name = `${model.name} ${number}`;
    mesh.castShadow = mesh.receiveShadow = true;
    this.#models.set(mesh, model);
    this.group.add(mesh);
    return mesh;
  }

  /** Removes a model with all that is placed of it, or brings a removed one back. */
  toggleModel(mesh: DynamicInstancedMesh): void {
    if (this.has(mesh)) {
      this.group.remove(mesh);
      this.#freeGpuMemory(mesh);
    } else {
      this.group.add(mesh);
    }
  }

  footprintOf({ mesh, handle }: Thing): Footprint {
    const matrix = mesh.getInstanceMatrix(handle, new THREE.Matrix4());
    return {
      center: new THREE.Vector3().setFromMatrixPosition(matrix),
      radius: this.modelOf(mesh).radius * matrix.getMaxScaleOnAxis(),
    };
  }

  pick(raycaster: THREE.Raycaster): { thing: Thing; point: THREE.Vector3 } | undefined {
    const [hit] = raycaster.intersectObjects<DynamicInstancedMesh>(this.meshes);
    if (!hit) return undefined;
    return { thing: { mesh: hit.object, handle: hit.object.handleAt(hit.instanceId as number) }, point: hit.point };
  }

  /** Goes by triangles: bounding spheres would also find the things just outside the view. */
  seenBy(camera: THREE.Camera): Thing[] {
    return this.meshes.flatMap((mesh) =>
      Array.from(mesh.queryFrustum(camera, { exact: true }), (handle) => ({ mesh, handle })),
    );
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const mesh of this.#models.keys()) {
      this.#freeGpuMemory(mesh);
      mesh.delete();
    }
  }

  #freeGpuMemory(mesh: DynamicInstancedMesh): void {
    mesh.dispose();
    // Every village shares the built-in models.
    if (this.modelOf(mesh).files) disposeResources([mesh]);
  }
}
