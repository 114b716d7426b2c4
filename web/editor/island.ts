/** The island, its grass, and the village that the editor starts with. */
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { hash, TURN } from '../shell/math.js';
import { ISLAND_RADIUS, nearestPlace } from './ground.js';
import { BUILT_IN } from './models.js';
import { Village } from './Village.js';

export const SEA = 0x58b7d8;

const AUTUMN = ['#f2a33c', '#f59ab8', '#a8cf45', '#e4693a'];
const PAINTS = ['#ffd0c0', '#d5ecf5', '#ffe9a0', '#ffffff'];
const TUFTS = [0x6fb043, 0x84c24c, 0x9bd05a, 0x76b847, 0x8cc850, 0xfff2a8].map((hex) => new THREE.Color(hex));

export function placement({ x, z }: THREE.Vector3, turn: number, size = 1): THREE.Matrix4 {
  return new THREE.Matrix4().makeRotationY(turn).scale(new THREE.Vector3().setScalar(size)).setPosition(x, 0, z);
}

function around(radius: number, angle: number): THREE.Vector3 {
  return new THREE.Vector3().setFromCylindricalCoords(radius, angle, 0);
}

export function createIsland(): THREE.Group {
  const terrace = (radius: number, top: number, color: number, ragged: number): THREE.Mesh => {
    const geometry = new THREE.CylinderGeometry(radius, radius + 0.6, 1, 72).translate(0, top - 0.5, 0);
    const { position } = geometry.attributes;
    for (let i = 0; i < position.count; i++) {
      const angle = Math.atan2(position.getX(i), position.getZ(i));
      const reach = 1 + ragged * (2 + Math.sin(3 * angle + radius) + Math.sin(7 * angle));
      position.setXYZ(i, position.getX(i) * reach, position.getY(i), position.getZ(i) * reach);
    }
    const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
    mesh.receiveShadow = true;
    return mesh;
  };
  return new THREE.Group().add(
    terrace(ISLAND_RADIUS, 0, 0x8cc453, 0.018),
    terrace(ISLAND_RADIUS + 1.8, -0.6, 0xf2dfa7, 0.024),
    terrace(ISLAND_RADIUS + 3.6, -1, 0x86dbe0, 0.035),
    terrace(ISLAND_RADIUS + 6.5, -1.2, 0x66c5dc, 0.045),
  );
}

export function createGrass(): DynamicInstancedMesh {
  const blade = new THREE.ConeGeometry(0.07, 0.32, 3, 1, true).translate(0, 0.16, 0);
  blade.attributes.normal.array.forEach((_, i, normals) => {
    normals[i] = i % 3 === 1 ? 1 : 0;
  });
  const grass = new DynamicInstancedMesh(blade, new THREE.MeshLambertMaterial(), { count: 0 });
  grass.receiveShadow = true;
  return grass;
}

/** Written as for a stock InstancedMesh, but with no capacity to mind. */
export function sow(grass: DynamicInstancedMesh, count: number): void {
  for (let i = grass.count; i < count; i++) {
    const place = around(ISLAND_RADIUS * Math.sqrt(hash(i, 1)), TURN * hash(i, 2));
    grass.setMatrixAt(i, placement(place, i, 0.5 + hash(i, 3)));
    grass.setColorAt(i, TUFTS[i % TUFTS.length]);
  }
  grass.count = count;
}

export function firstVillage(): Village {
  const village = new Village();
  const [trees, pines, houses, towers, rocks] = BUILT_IN.map((model) => village.addModel(model));
  const add = (mesh: DynamicInstancedMesh, radius: number, angle: number, size: number, color?: string): void => {
    const model = village.modelOf(mesh);
    const place = nearestPlace({ center: around(radius, angle), radius: model.radius * size });
    mesh.addInstance(placement(place, angle, size), new THREE.Color(color ?? model.color));
  };
  add(towers, 0, 0, 1.25);
  for (let i = 0; i < 8; i++) add(houses, 7 + 1.5 * (i % 2), 0.75 + i * 0.68, 1.1, PAINTS[i % PAINTS.length]);
  for (let i = 0; i < 64; i++) {
    const angle = 0.7 + (i / 64) * (TURN - 1.4);
    const [radius, size] = [12.5 + 6.5 * ((i * 0.618) % 1), 0.8 + 0.5 * hash(i, 4)];
    if (i % 9 === 0) add(rocks, radius, angle, size);
    else if (Math.cos(angle) < hash(i, 5) - 1) add(pines, radius, angle, 1.2 * size);
    else add(trees, radius, angle, size, AUTUMN[Math.floor(hash(i, 6) * 8)]);
  }
  return village;
}
