/** What the mesh classes of the three.js entry share: their types, and how their state is made. */
import {
  Box3,
  type BufferGeometry,
  type Material,
  type Object3D,
  type Object3DEventMap,
  Sphere,
  Vector2,
  Vector3,
} from 'three';
import type { SharedLevelOptions } from '../mesh/levels.js';
import { type MeshEvents, type MeshOwner, MeshState } from '../mesh/MeshState.js';
import type { PoolOptions } from '../mesh/options.js';
import type { ValueFactory } from '../plain.js';
import { checkGeometry, checkMaterials } from './arguments.js';
import { threeEngine } from './engine.js';
import { requireThree } from './versions.js';

/** The key of a function that gives a mesh's `DrawController`. */
export const CONTROLLER = Symbol('myriad-mesh controller');

export type EventMap = Object3DEventMap & MeshEvents;

export type Materials = Material | Material[];

export interface LevelOptions extends SharedLevelOptions {
  /** In place of the mesh's. */
  material?: Materials;
  /** Casts the level's shadow in place of its geometry. */
  shadowGeometry?: BufferGeometry;
  /** In place of the mesh's. */
  castShadow?: boolean;
}

/** A dynamic or a chunked mesh. */
export interface Owner extends Object3D {
  geometry: BufferGeometry;
  material: Materials;
  perObjectFrustumCulled: boolean;
  sortObjects: boolean;
}

const threeValues: ValueFactory = {
  vector2: (x, y) => new Vector2(x, y),
  vector3: (x, y, z) => new Vector3(x, y, z),
  box: () => new Box3(),
  sphere: () => new Sphere(),
};

export function createState(
  method: string,
  owner: Object3D & MeshOwner & { material: Materials },
  options: PoolOptions,
): MeshState {
  requireThree('WebGLRenderer');
  const { geometry, material } = owner;
  if (geometry != null) checkGeometry(method, 'geometry', geometry);
  if (material !== null && !Array.isArray(material)) checkMaterials(method, 'material', material);
  // three.js's own tools take a hole for an instance. They never see the rows of a batched mesh.
  const { defragmentThreshold = options.hasModels ? undefined : 0 } = options;
  const dispatch = (event: { type: string }) => owner.dispatchEvent(event as never);
  return new MeshState(method, threeEngine(), owner, { ...options, defragmentThreshold }, threeValues, dispatch);
}
