/** The two ways in which a drawer gets its instances. */

import {
  type ArrayCamera,
  type Camera,
  Layers,
  type Material,
  Matrix4,
  type MeshPhysicalMaterial,
  Sphere,
} from 'three';
import { putCamera } from '../../arguments.js';
import { MYR_SORT_INSTANCES, myr_sphere } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { CameraLike } from '../../shapes.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import type { Selection } from './Drawer.js';
import { Table } from './Table.js';

export const METHOD = 'render';

/** What selections need of their drawing. */
export interface Source {
  readonly state: MeshState;
  /** Counts the passes. */
  readonly clock: number;
  /** The engine's mesh, as of the pass's start. */
  readonly mesh: number;
  /** The camera of the last pass that was not a shadow's. */
  readonly viewer: Camera | undefined;
  readonly leastRows: number;
  /** Whether the pool still has the columns that the drawers were made for. */
  isCurrent(): boolean;
  isPlaced(): boolean;
}

/** Renderers ask several times in a pass. */
function sphereOf(source: Source, block: number): () => Sphere {
  const engine = threeEngine();
  const { scratch } = engine;
  const sphere = new Sphere();
  let clock: number | undefined;
  return () => {
    if (clock === source.clock) return sphere;
    clock = source.clock;
    if (!source.state.bounds.putAssignedSphere(METHOD))
      engine.check(METHOD, engine.c._myr_mesh_loose_sphere(source.mesh, block, scratch.pointer));
    sphere.center.fromArray(scratch.doubles, myr_sphere.center / 8);
    sphere.radius = scratch.doubles[myr_sphere.radius / 8];
    return sphere;
  };
}

/** All rows of one block, the same for every camera. */
export function wholeBlock(source: Source, block: number): Selection {
  const engine = threeEngine();
  const table = Table.mirror(METHOD, source.mesh, block);
  return {
    table,
    sphere: sphereOf(source, block),
    refresh() {
      if (!source.isCurrent() || !engine.c._myr_mirror_block(table.pointer)) return false;
      engine.check(METHOD, engine.c._myr_mirror_update(table.pointer, source.leastRows));
      return true;
    },
  };
}

function isBlended(material: Material | Material[]): boolean {
  if (Array.isArray(material)) return material.some(isBlended);
  const { transparent, transmission = 0 } = (material ?? {}) as Partial<MeshPhysicalMaterial>;
  return transparent || transmission > 0;
}

/** An array of cameras that is drawn at once takes its order and its levels from the first. */
function firstOf(camera: Camera): Camera {
  return (camera as ArrayCamera).cameras?.[0] ?? camera;
}

/** What one camera sees, at each level of detail. */
export class Sight {
  /** One camera of an `ArrayCamera`, to go by in place of the pass's. */
  part: Camera | undefined;
  readonly #source: Source;
  readonly #shadow: boolean;
  readonly #sphere: () => Sphere;
  readonly #camera = { projectionMatrix: new Matrix4(), matrixWorldInverse: new Matrix4() };

  constructor(source: Source, shadow: boolean) {
    this.#source = source;
    this.#shadow = shadow;
    this.#sphere = sphereOf(source, 0);
  }

  /** As with `THREE.LOD`, a shadow is that of the level in view: this has the light's frustum and the viewer's place. */
  #fromViewer(light: Camera, viewer: Camera): CameraLike {
    const { projectionMatrix, matrixWorldInverse } = this.#camera;
    projectionMatrix.copy(viewer.matrixWorldInverse).invert().premultiply(light.matrixWorldInverse);
    projectionMatrix.premultiply(light.projectionMatrix);
    matrixWorldInverse.copy(viewer.matrixWorldInverse);
    return Object.assign(this.#camera, {
      coordinateSystem: light.coordinateSystem,
      reversedDepth: light.reversedDepth,
    });
  }

  level(level: number): Selection {
    const engine = threeEngine();
    const { scratch } = engine;
    const source = this.#source;
    const { state } = source;
    const table = Table.list(METHOD, state.mesh);
    const refresh = (passCamera: Camera) => {
      if (!source.isCurrent() || !source.isPlaced()) return false;
      const camera = this.part ?? passCamera;
      const mesh = state.sync(METHOD);
      const first = firstOf(camera);
      // One list serves all of these cameras, so it cannot be culled by one of them.
      if (first !== camera) engine.c._myr_mesh_set_flags(mesh, MYR_SORT_INSTANCES);
      const viewer = this.#shadow && state.levels.length > 0 && source.viewer;
      const pointer = putCamera(METHOD, scratch, viewer ? this.#fromViewer(first, firstOf(viewer)) : first);
      const blended = isBlended((state.owner as Owner).material);
      return table.gather(METHOD, { camera: pointer, level, blended, leastRows: source.leastRows });
    };
    return { table, refresh, sphere: this.#sphere };
  }
}

/** Hides a drawer from all cameras of an `ArrayCamera` but its own. */
export class PartLayers extends Layers {
  readonly #whole: Camera;
  readonly #sight: Sight;

  constructor(whole: Camera, sight: Sight) {
    super();
    this.#whole = whole;
    this.#sight = sight;
  }

  override test(layers: Layers): boolean {
    return (layers === this.#whole.layers || layers === this.#sight.part?.layers) && super.test(layers);
  }
}
