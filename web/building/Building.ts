import * as THREE from 'three';

export interface Part {
  mesh: THREE.Mesh;
  kind: string;
  /** From 1. */
  floor: number;
}

/** Stock three.js objects, and what is known of each mesh among them. */
export interface Building {
  root: THREE.Object3D;
  parts: Part[];
  floors: number;
}

export type Look = 'solid' | 'selected' | 'ghosted' | 'hidden';

/** A way of drawing a building. */
export interface View {
  readonly object: THREE.Object3D;
  /** What the outline pass is given. */
  readonly outlined: THREE.Object3D[];
  show(lookOf: (part: Part) => Look): void;
  /** The parts that a ray hits, nearest first. */
  raycast(raycaster: THREE.Raycaster): Part[];
  /** Leaves the building as it found it. */
  dispose(): void;
}

export function boundsOf(parts: Part[]): THREE.Sphere {
  const box = new THREE.Box3();
  for (const { mesh } of parts) box.expandByObject(mesh);
  return box.getBoundingSphere(new THREE.Sphere());
}
