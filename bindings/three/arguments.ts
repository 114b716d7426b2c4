/** Checks of the values that only the three.js classes take. */
import type { BufferGeometry, Material } from 'three';
import { wrongType } from '../engine/errors.js';

export function checkGeometry(method: string, subject: string, geometry: unknown): void {
  if (!(geometry as BufferGeometry | undefined)?.isBufferGeometry)
    throw wrongType(method, subject, geometry, 'a THREE.BufferGeometry');
}

export function checkMaterial(method: string, subject: string, material: unknown): void {
  if (!(material as Material | undefined)?.isMaterial) throw wrongType(method, subject, material, 'a THREE.Material');
}

/** An array may have gaps, for groups that are not drawn. */
export function checkMaterials(method: string, subject: string, materials: unknown): void {
  const isMaterial = (each: unknown) => (each as Material | undefined)?.isMaterial;
  if (!(Array.isArray(materials) ? materials.every((each) => each == null || isMaterial(each)) : isMaterial(materials)))
    throw wrongType(method, subject, materials, 'a THREE.Material, or an array of them');
}
