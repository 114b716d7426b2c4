import * as THREE from 'three';
import type { Shape } from './Shape.js';

export function threeGeometry({ data }: Shape): THREE.BufferGeometry {
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(data.positions, 3))
    .setAttribute('normal', new THREE.Float32BufferAttribute(data.normals, 3))
    .setAttribute('color', new THREE.Float32BufferAttribute(data.colors, 3))
    .setIndex(data.indices);
}
