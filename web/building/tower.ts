/** A tower whose floors turn and taper, so that half of its parts have a shape of their own. */
import * as THREE from 'three';
import { hash, linear, mixColors, type Triple, TURN } from '../shell/math.js';
import { Shape } from '../shell/Shape.js';
import { threeGeometry } from '../shell/threeGeometry.js';
import type { Building, Part } from './Building.js';

const BAYS = 24;
const STOREY = 3.4;
const SLAB = 0.45;
const CORE = 4;
const KINDS = {
  Slabs: 0xf4f1ea,
  Glass: 0xffffff,
  Frames: 0x39424e,
  Columns: 0xd9694a,
  Walls: 0xd8cdb8,
  Furniture: 0xf2b23e,
};

type Kind = keyof typeof KINDS;
type Corner = [number, number];

/** On the facade of a floor, or a `share` of the way there from the middle, and then `beyond` metres further out. */
function plan(floor: number, bay: number, share = 1, beyond = 0): Corner {
  const angle = (bay / BAYS) * TURN;
  const radius = (17 - floor / 10 + 2 * Math.cos(floor / 4)) * (1 + 0.22 * Math.cos(2 * angle)) * share + beyond;
  return [radius * Math.sin(angle + floor / 11), radius * Math.cos(angle + floor / 11)];
}

export function createTower(floors: number): Building {
  const materials = new Map<Kind, THREE.Material>();
  const parts: Part[] = [];
  const add = (kind: Kind, floor: number, geometry: THREE.BufferGeometry, [x, z]: Corner = [0, 0]): void => {
    if (!materials.has(kind))
      materials.set(kind, new THREE.MeshLambertMaterial({ color: KINDS[kind], vertexColors: true }));
    const mesh = new THREE.Mesh(geometry, materials.get(kind));
    mesh.position.set(x, (floor - 1) * STOREY + SLAB, z);
    mesh.rotation.y = Math.atan2(x, z);
    mesh.castShadow = mesh.receiveShadow = true;
    parts.push({ mesh, kind, floor });
  };
  const box = (size: Triple, y = 0): Shape => new Shape().box([0, y, 0], size);
  const [mullion, column, desk, chair, core] = [
    box([0.22, STOREY - SLAB, 0.4]),
    box([0.7, STOREY - SLAB, 0.7]),
    box([1.9, 0.08, 0.9], 0.7).box([0, 0, 0], [1.3, 0.7, 0.15]),
    box([0.5, 0.45, 0.5]).box([0, 0.45, -0.22], [0.5, 0.5, 0.06]),
    new Shape().lathe(8, [
      [0.01, 0],
      [CORE, 0],
      [CORE, STOREY + 0.01],
    ]),
  ].map(threeGeometry);

  for (let floor = 1; floor <= floors; floor++) {
    add('Walls', floor, core);
    for (let bay = 0; bay < BAYS; bay++) {
      const at = (along: number, share?: number, beyond?: number): Corner => plan(floor, bay + along, share, beyond);
      const prism = (kind: Kind, outline: Corner[], bottom: number, top: number, shape = new Shape()): void =>
        add(kind, floor, threeGeometry(shape.prism(outline, bottom, top)));
      const spoke = (width: number, share: number): Corner[] => [
        at(0, 0, CORE),
        at(0, share),
        at(width, share),
        at(3 * width, 0, CORE),
      ];
      const balcony = (along: number): Corner =>
        at(along, 1, 1.7 + 0.8 * Math.sin((3 * TURN * (bay + along)) / BAYS + floor / 2));
      const pane = new Shape();
      pane.color = ([, y]) => mixColors(linear(0x3f8fc4), linear(0xbfe8f7), 0.45 * hash(floor, bay) + y / 9);
      const slab = [at(0, 0, CORE - 0.1), balcony(0), balcony(1), at(1, 0, CORE - 0.1)];

      prism('Slabs', slab, -SLAB, 0);
      if (floor === floors) prism('Slabs', slab, STOREY - SLAB, STOREY);
      prism('Glass', [at(0, 1, -0.1), at(0), at(1), at(1, 1, -0.1)], 0, STOREY - SLAB, pane);
      prism('Frames', [at(0), at(0, 1, 0.12), at(1, 1, 0.12), at(1)], 0.9, 1);
      add('Frames', floor, mullion, at(0));
      add('Furniture', floor, desk, at(0.5, 0.84));
      add('Furniture', floor, chair, at(0.5, 0.84, -0.9));
      if (bay % 2) continue;
      add('Columns', floor, column, at(0, 0.68));
      prism('Columns', spoke(0.08, 0.97), STOREY - SLAB - 0.4, STOREY - SLAB);
      if (bay % 4 === 0) prism('Walls', spoke(0.05, 0.66), 0, STOREY - SLAB - 0.4);
    }
  }
  const root = new THREE.Group();
  for (const { mesh } of parts) root.add(mesh);
  return { root, parts, floors };
}
