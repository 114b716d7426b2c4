/** The town square: its measures in metres, and its scenery. */
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { hash, linear, mixColors, type Triple, TURN } from '../shell/math.js';
import { Shape } from '../shell/Shape.js';
import { threeGeometry } from '../shell/threeGeometry.js';

export const SQUARE_RADIUS = 28;
export const FOUNTAIN_RADIUS = 4;
export const GATES = 5;
export const GATE_WIDTH = 9;
export const TOWN_RADIUS = 41;

const WALLS = [0xf7e3c4, 0xf4b6a0, 0xbfe0e6, 0xf9d77e, 0xfaf4ea, 0xd9c5ec].map(linear);
const CROWNS = [0x5cb24a, 0x82c341, 0x3f9c55, 0xf2a2bd].map(linear);
const STONE = linear(0xefe6d6);

type Ring = [number, number];

function polar(radius: number, angle: number, y = 0): Triple {
  return [radius * Math.sin(angle), y, radius * Math.cos(angle)];
}

/** Metres from the middle of the nearest street. */
function offStreet(radius: number, angle: number): number {
  const streets = (angle / TURN) * GATES;
  return (Math.abs(streets - Math.round(streets)) / GATES) * TURN * radius;
}

function ground(): Shape {
  const shape = new Shape();
  for (let radius = FOUNTAIN_RADIUS - 1; radius < TOWN_RADIUS; radius++) {
    const stones = GATES * (radius < SQUARE_RADIUS ? radius : 40);
    for (let i = 0; i < stones; i++) {
      const [from, to] = [(i / stones) * TURN, ((i + 1) / stones) * TURN];
      const paved = radius <= SQUARE_RADIUS || offStreet(SQUARE_RADIUS, (from + to) / 2) < GATE_WIDTH / 2;
      const paving = radius % 8 === 4 && radius <= SQUARE_RADIUS ? 0xc98f76 : 0xe0d0b6;
      shape.color = mixColors(linear(paved ? paving : 0x86c25a), [0, 0, 0], 0.14 * hash(radius, i));
      // Each ring reaches under the next, whose corners do not meet its own.
      const outer = (angle: number): Triple => polar(radius + 1.1, angle, -0.02);
      shape.face(polar(radius, from), outer(from), outer(to), polar(radius, to));
    }
  }
  shape.color = linear(0x8a6a4f);
  const rim: Ring[] = [
    [TOWN_RADIUS - 2, -3],
    [TOWN_RADIUS + 0.2, -0.1],
  ];
  return shape.lathe(96, rim);
}

function addFountain(shape: Shape): void {
  const basin = (radius: number, foot: number, brim: number): void => {
    shape.color = STONE;
    shape.lathe(16, [
      [0.3 * radius, foot - 0.3 * radius],
      [radius, foot],
      [radius, brim],
    ]);
    shape.color = linear(0x4cc3ee);
    shape.lathe(16, [[radius - 0.35, brim + 0.02]]);
  };
  basin(FOUNTAIN_RADIUS, 0, 0.7);
  basin(2, 2.2, 2.5);
  basin(1, 3.7, 3.9);
  shape.color = STONE;
  shape.lathe(8, [
    [0.7, 0],
    [0.2, 4.6],
    [0, 5.2],
  ]);
}

/** White, for the instance's colour to paint. It faces -z. */
function house(): Shape {
  const shape = new Shape().box([0, 0, 0], [5, 5, 5]);
  shape.color = linear(0xd9674a);
  shape.lathe(4, [
    [2.9, 4.9],
    [0, 7.6],
  ]);
  shape.color = linear(0x4a6488);
  for (const y of [1.1, 3.2]) {
    for (const across of [-1.3, 1.3]) shape.box([across, y, 0], [0.9, 1.1, 5.1]).box([0, y, across], [5.1, 1.1, 0.9]);
  }
  shape.color = linear(0x7a4a30);
  return shape.box([0, 0, -2.5], [1, 2, 0.2]);
}

function tree(): Shape {
  const shape = new Shape();
  shape.color = [0.5, 0.12, 0.2];
  shape.box([0, 0, 0], [0.35, 1.8, 0.35]);
  shape.color = [1, 1, 1];
  const crown: Ring[] = [
    [0.4, 1.5],
    [1.35, 2.3],
    [1.15, 3.5],
    [0, 4.4],
  ];
  return shape.lathe(6, crown);
}

export function createScenery(): THREE.Group {
  const material = new THREE.MeshLambertMaterial({ vertexColors: true });
  const floor = ground();
  addFountain(floor);
  const ring = (shape: Shape, radius: number, places: number, width: number, colors: Triple[]) => {
    const mesh = new DynamicInstancedMesh(threeGeometry(shape), material, { count: 0 });
    for (let i = 0; i < places; i++) {
      const angle = ((i + 0.5) / places) * TURN;
      if (offStreet(SQUARE_RADIUS, angle) < GATE_WIDTH / 2 + width / 4) continue;
      mesh.addInstances({
        positions: polar(radius, angle),
        quaternions: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)],
        scales: [1, 0.8 + 0.5 * hash(i, places), 1],
        colors: colors[Math.floor(hash(places, i) * colors.length)],
      });
    }
    return mesh;
  };
  const meshes = [
    ring(house(), SQUARE_RADIUS + 8.5, 35, 5, WALLS),
    ring(tree(), SQUARE_RADIUS + 2.5, 45, 2.5, CROWNS),
    new THREE.Mesh(threeGeometry(floor), material),
  ];
  for (const mesh of meshes) mesh.castShadow = mesh.receiveShadow = true;
  return new THREE.Group().add(...meshes);
}
