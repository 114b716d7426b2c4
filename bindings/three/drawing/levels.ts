/** What each level of a mesh is drawn with. Level 0 is the mesh's own geometry. */
import type { BufferGeometry, Material, MeshPhysicalMaterial } from 'three';
import type { Level } from '../../mesh/levels.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { LevelOptions, Materials, Owner } from '../common.js';
import type { DrawnSubset } from './SubsetMembers.js';

export function addedLevel(state: MeshState, level: number): Level<LevelOptions, BufferGeometry> | undefined {
  return level > 0 ? (state.levels[level - 1] as Level<LevelOptions, BufferGeometry>) : undefined;
}

/** Nearest first. */
export function levelGeometries(state: MeshState): BufferGeometry[] {
  return [state.ownGeometry, ...state.levels.map(({ geometry }) => geometry)] as BufferGeometry[];
}

export function materialOf(state: MeshState, level: number, subset?: DrawnSubset): Materials {
  return subset?.object.material ?? addedLevel(state, level)?.material ?? (state.owner as Owner).material;
}

export function shadowGeometryOf(state: MeshState, level: number): BufferGeometry | undefined {
  return (level > 0 ? addedLevel(state, level)?.shadowGeometry : (state.shadowGeometry as BufferGeometry)) ?? undefined;
}

/** Whether `test` holds at any level. */
export function someMaterial(
  state: MeshState,
  subset: DrawnSubset | undefined,
  test: (material: Materials) => boolean,
): boolean {
  for (let level = 0; level <= state.levels.length; level++) if (test(materialOf(state, level, subset))) return true;
  return false;
}

/** Those of all levels and subsets. */
export function allMaterials(state: MeshState): Set<Material> {
  const ofSubsets = (state.subsets as DrawnSubset[]).map(({ object }) => object.material);
  const all = [(state.owner as Owner).material, ...state.levels.map(({ material }) => material), ...ofSubsets];
  return new Set(all.flat().filter(Boolean) as Material[]);
}

export function isBlended(material: Materials): boolean {
  if (Array.isArray(material)) return material.some(isBlended);
  const { transparent, transmission = 0 } = (material ?? {}) as Partial<MeshPhysicalMaterial>;
  return transparent || transmission > 0;
}
