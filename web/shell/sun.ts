/** The light that casts the shadows of a three.js demo. */
import * as THREE from 'three';

const TO_SUN = new THREE.Vector3(-26, 32, 22).normalize();

export function createSun(texels: number): THREE.DirectionalLight {
  const sun = new THREE.DirectionalLight(0xfff0d8, 2.4);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(texels);
  return sun;
}

/** Spreads the shadow map over `area`. */
export function aimSun({ position, target, shadow }: THREE.DirectionalLight, { center, radius }: THREE.Sphere): void {
  position.copy(center).addScaledVector(TO_SUN, radius);
  target.position.copy(center);
  target.updateMatrixWorld();
  // A shadow reaches well beyond what casts it.
  Object.assign(shadow.camera, {
    left: -radius,
    right: radius,
    top: radius,
    bottom: -radius,
    near: 0,
    far: 4 * radius,
  });
  shadow.camera.updateProjectionMatrix();
  shadow.normalBias = (4.6 * radius) / shadow.mapSize.x;
}
