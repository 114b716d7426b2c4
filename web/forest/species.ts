/** The kinds of tree, each with three levels of detail. */
import * as THREE from 'three';
import { hash, linear, mixColors, type Triple } from '../shell/math.js';
import { Shape } from '../shell/Shape.js';
import { threeGeometry } from '../shell/threeGeometry.js';
import { createBillboard } from './billboard.js';

export interface Level {
  geometry: THREE.BufferGeometry;
  material: THREE.MeshLambertMaterial | THREE.MeshBasicMaterial;
  /** From the camera, in metres, where this level begins. */
  distance: number;
  castShadow: boolean;
}

/** `[radius, height]`, from the bottom up. */
type Profile = [number, number][];

const BARK = linear(0x6b4a35);

function conifer(tiers: number): Profile[] {
  return Array.from({ length: tiers }, (_, tier) => {
    const [radius, foot] = [2.5 * (1 - tier / (tiers + 0.6)), 1.8 + (8 * tier) / tiers];
    return [
      [0.2, foot + 0.3],
      [radius, foot],
      [0, Math.min(foot + 15 / tiers, 11)],
    ];
  });
}

function broadleaf(rings: number): Profile[] {
  const angles = Array.from({ length: rings + 1 }, (_, ring) => (Math.PI * (ring + 0.3)) / (rings + 0.3));
  return [angles.map((angle, ring) => [ring < rings ? 2.7 * Math.sin(angle) : 0, 5.4 - 3.2 * Math.cos(angle)])];
}

function tree(crown: Profile[], sides: number, leaves: Triple): Shape {
  const shape = new Shape();
  // Corners at one place move alike, so the crown stays closed.
  const roughen = (corner: Triple): Triple => {
    const [x, y, z] = corner.map((part) => Math.round(part * 50));
    const reach = 0.85 + 0.25 * hash(x + 1000 * y, z);
    return [corner[0] * reach, corner[1], corner[2] * reach];
  };
  shape.color = BARK;
  shape.lathe(sides >> 1, [
    [0.35, -1],
    [0.2, 3],
  ]);
  shape.color = ([, height]) => mixColors([0, 0, 0], leaves, 0.45 + height / 12);
  for (const profile of crown) shape.lathe(sides, profile, roughen);
  return shape;
}

const near = new THREE.MeshLambertMaterial({ vertexColors: true });
const coarse = near.clone();

function levels(crown: (detail: number) => Profile[], color: number): Level[] {
  const [fine, rough] = [tree(crown(7), 12, linear(color)), tree(crown(4), 6, linear(color))];
  return [
    { geometry: threeGeometry(fine), material: near, distance: 0, castShadow: true },
    { geometry: threeGeometry(rough), material: coarse, distance: 60, castShadow: true },
    { ...createBillboard(rough), distance: 140, castShadow: false },
  ];
}

export const SPECIES = [
  levels(conifer, 0x2f7048),
  levels(conifer, 0x4a8a4a),
  levels(broadleaf, 0x7fae3f),
  levels(broadleaf, 0xe8b23a),
  levels(broadleaf, 0xd9682f),
];

export function tintLevels(tinted: boolean): void {
  const tints: Triple[] = [
    [1, 1, 1],
    [4, 0.15, 4],
    [0.1, 0.4, 12],
  ];
  for (const each of SPECIES)
    for (const [i, { material }] of each.entries()) material.color.setRGB(...tints[tinted ? i : 0]);
}
