/** Keeps things on the island, the whole of each and not only its middle. */
import type * as THREE from 'three';

export const ISLAND_RADIUS = 20;

/** The circle of ground that a thing covers. */
export interface Footprint {
  center: THREE.Vector3;
  radius: number;
}

/** How far a geometry reaches from its upright axis. */
export function footprintRadius({ attributes: { position } }: THREE.BufferGeometry): number {
  let radius = 0;
  for (let i = 0; i < position.count; i++) radius = Math.max(radius, Math.hypot(position.getX(i), position.getZ(i)));
  return radius;
}

/** The nearest place at which the footprint is on the island. */
export function nearestPlace({ center, radius }: Footprint): THREE.Vector3 {
  return center.clone().clampLength(0, ISLAND_RADIUS - radius);
}

/**
 * Limits a move of several things together, so that they slide along the border.
 * One that is over the border already, as in an older file, may stay there but goes no further out.
 */
export function limitMove(footprints: Footprint[], wanted: THREE.Vector3): THREE.Vector3 {
  const limits = footprints.map(({ center, radius }) => ({
    center,
    reach: Math.max(ISLAND_RADIUS - radius, center.length()),
  }));
  const move = wanted.clone();
  for (const { center, reach } of limits) move.add(center).clampLength(0, reach).sub(center);

  // Pulling one in may have pushed an earlier one out. Shortening the move cannot: it solves |center + t move| = reach.
  for (const { center, reach } of limits) {
    const [a, b, c] = [move.lengthSq(), move.dot(center), center.lengthSq() - reach ** 2];
    const t = (Math.sqrt(Math.max(b * b - a * c, 0)) - b) / a;
    if (t < 1) move.multiplyScalar(t);
  }
  return move;
}
