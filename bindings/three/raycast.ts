/** Rays, with what only three.js's meshes have: material arrays and a second set of UVs. */
import {
  BackSide,
  type BufferAttribute,
  type BufferGeometry,
  FrontSide,
  type Intersection,
  type Material,
  type Object3D,
  type Raycaster,
  Vector2,
} from 'three';
import { wrongType } from '../engine/errors.js';
import { MYR_SIDE_BACK, MYR_SIDE_DOUBLE, MYR_SIDE_FRONT } from '../generated/abi.js';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import { raycast as cast, type Intersection as Hit } from '../mesh/queries.js';
import type { Owner } from './common.js';

declare module 'three' {
  interface Raycaster {
    /** Each mesh of this entry then gives its nearest hit alone, as with three-mesh-bvh. */
    firstHitOnly?: boolean;
  }
}

/** A `Raycaster`'s hit on a mesh of this entry. */
export interface InstanceIntersection<Mesh extends Object3D = Object3D> extends Intersection<Mesh> {
  handle: number;
}

/** One on a `BatchedInstancedMesh`. */
export interface BatchedIntersection<Mesh extends Object3D = Object3D> extends InstanceIntersection<Mesh> {
  model: number;
  /** The part's position in the model's shape. */
  part: number;
}

type Mesh = Owner & { [STATE]: () => MeshState };

/** The `myr_side` that rays hit. */
export function sideOf(material: Material | null | undefined): number {
  const { side = FrontSide } = material ?? {};
  return side === FrontSide ? MYR_SIDE_FRONT : side === BackSide ? MYR_SIDE_BACK : MYR_SIDE_DOUBLE;
}

function hitsOn(
  method: string,
  mesh: Mesh,
  raycaster: Raycaster,
  material: Material | null,
  firstOnly?: boolean,
): Hit[] {
  const hits: Hit[] = [];
  cast(method, mesh, raycaster, sideOf(material), hits, firstOnly);
  return hits;
}

function hitsOnGroups(
  method: string,
  mesh: Mesh,
  raycaster: Raycaster,
  materials: Material[],
  firstOnly = false,
): Hit[] {
  const bySide = new Map<number, Hit[]>();
  const hits = mesh.geometry.groups.flatMap(({ start, count, materialIndex = 0 }) => {
    const material = materials[materialIndex];
    if (!material) return [];
    if (!bySide.has(material.side)) bySide.set(material.side, hitsOn(method, mesh, raycaster, material, firstOnly));
    return (bySide.get(material.side) as Hit[])
      .filter(({ faceIndex }) => faceIndex * 3 >= start && faceIndex * 3 < start + count)
      .map((hit) => ({ ...hit, face: { ...hit.face, materialIndex } }));
  });
  // The nearest triangle may be in a group that is not drawn from that side, and hide one that is.
  const isLeftOut = ([first]: Hit[]) => first && !hits.some(({ distance }) => distance <= first.distance);
  if (firstOnly && [...bySide.values()].some(isLeftOut)) return hitsOnGroups(method, mesh, raycaster, materials);
  return hits.sort((a, b) => (a.instanceId ?? a.handle) - (b.instanceId ?? b.handle));
}

function nearest(hits: Hit[]): Hit[] {
  return hits.sort((a, b) => a.distance - b.distance).slice(0, 1);
}

export function interpolate(attribute: BufferAttribute, { face, barycoord }: Pick<Hit, 'face' | 'barycoord'>): Vector2 {
  const corner = new Vector2();
  return new Vector2()
    .addScaledVector(corner.fromBufferAttribute(attribute, face.a), barycoord.x)
    .addScaledVector(corner.fromBufferAttribute(attribute, face.b), barycoord.y)
    .addScaledVector(corner.fromBufferAttribute(attribute, face.c), barycoord.z);
}

export function raycast(method: string, mesh: Mesh, raycaster: Raycaster, intersects: Intersection[]): void {
  if (!Array.isArray(intersects)) throw wrongType(method, 'intersects', intersects, 'an array');
  const { geometry, material } = mesh;
  const firstOnly = raycaster?.firstHitOnly === true;
  const hits = Array.isArray(material)
    ? hitsOnGroups(method, mesh, raycaster, material, firstOnly)
    : hitsOn(method, mesh, raycaster, material, firstOnly);
  const uv1 = (geometry as BufferGeometry | null)?.attributes.uv1 as BufferAttribute | undefined;
  for (const hit of firstOnly ? nearest(hits) : hits) {
    if (uv1) Object.assign(hit, { uv1: interpolate(uv1, hit) });
    // react-three-fiber tells hits on one object apart by `instanceId` and `index` alone.
    if (mesh[STATE]().chunked) Object.assign(hit, { index: hit.handle });
    intersects.push(hit as unknown as Intersection);
  }
}
