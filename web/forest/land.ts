/** The hills, and where each tree stands on them. */
import * as THREE from 'three';
import { GOLDEN_ANGLE, hash, smoothstep, TURN } from '../shell/math.js';
import { SPECIES } from './species.js';

export const LAND_RADIUS = 700;

const SPACING = 3.8;
/** The trees that would stand in the glade in the middle. */
const GLADE = 20;

/** The middle, where the camera circles, is a valley. */
function heightAt(x: number, z: number): number {
  const hills = 1 + 0.6 * Math.sin(x / 70 + 1) * Math.cos(z / 85) + 0.3 * Math.sin((x + z) / 47);
  return 34 * hills * smoothstep(30, 420, Math.hypot(x, z));
}

export function createLand(): THREE.Mesh {
  const geometry = new THREE.RingGeometry(0, LAND_RADIUS, 128, 48).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, heightAt(position.getX(i), position.getZ(i)));
  geometry.computeVertexNormals();
  const land = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: 0x93ad5c }));
  land.receiveShadow = true;
  return land;
}

/** Trees are numbered from the middle outward, so a larger forest keeps those of a smaller one. */
export function treeAt(index: number): { species: number; matrix: THREE.Matrix4 } {
  const [radius, angle] = [SPACING * Math.sqrt(index + GLADE), index * GOLDEN_ANGLE];
  const x = radius * Math.cos(angle) + SPACING * (hash(index, 1) - 0.5);
  const z = radius * Math.sin(angle) + SPACING * (hash(index, 2) - 0.5);
  const stand = 0.5 + 0.5 * Math.sin(x / 38) * Math.sin(z / 45 + 2);
  const size = new THREE.Vector3().setScalar(0.65 + 0.55 * hash(index, 3));
  return {
    species: Math.floor(SPECIES.length * (0.45 * stand + 0.55 * hash(index, 4))),
    matrix: new THREE.Matrix4()
      .makeRotationY(TURN * hash(index, 5))
      .scale(size)
      .setPosition(x, heightAt(x, z), z),
  };
}
