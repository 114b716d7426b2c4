/** The models that come with the editor. Their white parts take the instance's colour. */
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { footprintRadius } from './ground.js';

export interface ModelFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Model {
  name: string;
  geometry: THREE.BufferGeometry;
  material: THREE.Material | THREE.Material[];
  /** The colour to offer when it is chosen. */
  color: string;
  /** Of the ground that it covers. */
  radius: number;
  /** Of a loaded model: its glTF file, then those that it refers to. They are saved with the village. */
  files?: ModelFile[];
  /** The names of the textures that it is shown without. */
  missing?: string[];
}

type Part = [geometry: THREE.BufferGeometry, at: [number, number, number], color?: number];

const material = new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.85 });
const BARK = 0xc0603c;
const PANE = 0x44607f;

function model(name: string, color: string, parts: Part[]): Model {
  const pieces = parts.map(([geometry, at, hex = 0xffffff]) => {
    const piece = (geometry.index ? geometry.toNonIndexed() : geometry).translate(...at).deleteAttribute('uv');
    const colors = new Array(piece.attributes.position.count).fill(new THREE.Color(hex).toArray()).flat();
    piece.computeVertexNormals();
    return piece.setAttribute('color', new THREE.Float32BufferAttribute(colors, 3));
  });
  const geometry = mergeGeometries(pieces);
  return { name, color, material, geometry, radius: footprintRadius(geometry) };
}

const box = (...size: [number, number, number]) => new THREE.BoxGeometry(...size);
const cone = (radius: number, height: number, sides: number) => new THREE.ConeGeometry(radius, height, sides);
const trunk = (height: number): Part => [new THREE.CylinderGeometry(0.13, 0.2, height, 6), [0, height / 2, 0], BARK];
const gable = () => new THREE.CylinderGeometry(1.4, 1.4, 2.7, 3).rotateX(-Math.PI / 2).rotateY(Math.PI / 2);

export const BUILT_IN: Model[] = [
  model('Tree', '#7cc242', [
    trunk(1.4),
    [new THREE.IcosahedronGeometry(1.1, 1), [0, 2.1, 0]],
    [new THREE.IcosahedronGeometry(0.65, 1), [0.75, 1.6, 0.3]],
  ]),
  model('Pine', '#2f8f5b', [
    trunk(1),
    [cone(1.15, 1.7, 7), [0, 1.5, 0]],
    [cone(0.88, 1.5, 7), [0, 2.35, 0]],
    [cone(0.6, 1.2, 7), [0, 3.15, 0]],
  ]),
  model('House', '#fbe8c8', [
    [box(2.3, 1.6, 1.9), [0, 0.8, 0]],
    [gable().scale(1, 0.55, 1), [0, 1.95, 0], 0xd9603f],
    [box(0.32, 0.9, 0.32), [0.65, 2.5, 0.3]],
    [box(0.5, 1.05, 1.96), [-0.5, 0.52, 0], 0x8a5232],
    [box(0.55, 0.5, 1.96), [0.5, 0.95, 0], PANE],
    [box(2.36, 0.5, 0.55), [0, 0.95, 0], PANE],
  ]),
  model('Tower', '#f1ece4', [
    [new THREE.CylinderGeometry(0.85, 1.05, 4, 10), [0, 2, 0]],
    [new THREE.CylinderGeometry(1.15, 0.85, 0.6, 10), [0, 4.2, 0]],
    [cone(1.35, 2, 10), [0, 5.5, 0], 0x3f73c4],
    [box(0.3, 0.6, 1.84), [0, 3, 0], PANE],
    [box(1.92, 0.6, 0.3), [0, 1.9, 0], PANE],
  ]),
  model('Rock', '#a9adb5', [
    [new THREE.DodecahedronGeometry(0.7).scale(1.2, 0.8, 1), [0, 0.3, 0]],
    [new THREE.DodecahedronGeometry(0.35), [0.8, 0.15, 0.4]],
  ]),
];
