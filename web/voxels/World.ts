import { ChunkedInstancedMesh, type Geometry } from 'myriad-mesh';
import { smoothstep } from '../shell/math.js';
import { bevelledBlock, farBlock, hazyMaterial, plainBlock } from './looks.js';
import { buildTile, TILE } from './terrain.js';

/** The middle of the world that is shown, and its radius. */
export interface View {
  x: number;
  z: number;
  reach: number;
}

interface Tile {
  left: number;
  back: number;
  handles: Uint32Array;
  positions: Float32Array;
  hazedFor: View;
}

/** How far the camera may move before a tile's haze is worked out again. */
const HAZE_SLACK = 1;

function distanceToTile(left: number, back: number, { x, z }: View): number {
  return Math.hypot(Math.max(left - x, x - left - TILE, 0), Math.max(back - z, z - back - TILE, 0));
}

function hazeOf(positions: Float32Array, { x, z, reach }: View): Float32Array {
  const haze = new Float32Array(positions.length / 3);
  for (let i = 0; i < haze.length; i++) {
    const distance = Math.sqrt((positions[3 * i] - x) ** 2 + (positions[3 * i + 2] - z) ** 2);
    haze[i] = smoothstep(0.35 * reach, reach, distance) ** 3;
  }
  return haze;
}

/** Keeps the tiles within reach in the mesh, each as a group. */
export class World {
  readonly mesh = new ChunkedInstancedMesh(bevelledBlock(), hazyMaterial(), { attributes: { haze: { itemSize: 1 } } });
  tilesFreed = 0;
  readonly #tiles = new Map<string, Tile>();
  #levels: Geometry[] = [];

  constructor() {
    this.mesh.perObjectFrustumCulled = true;
    this.tintLevels(false);
  }

  get tileCount(): number {
    return this.#tiles.size;
  }

  tintLevels(tinted: boolean): void {
    for (const level of this.#levels) {
      this.mesh.removeLevel(level);
      level.dispose();
    }
    this.#levels = [plainBlock(tinted ? [1.6, 0.4, 0.4] : [1, 1, 1]), farBlock(tinted ? [0.6, 0.4, 2] : [1, 1, 1])];
    this.mesh.addLevel(this.#levels[0], 45).addLevel(this.#levels[1], 130);
  }

  /** Builds the nearest missing tiles for up to `milliseconds`. */
  stream(view: View, milliseconds: number): void {
    for (const [group, tile] of this.#tiles) {
      if (distanceToTile(tile.left, tile.back, view) > view.reach + TILE / 4) this.#free(group);
      else this.#refreshHaze(tile, view);
    }
    const end = performance.now() + milliseconds;
    for (const { group, left, back } of this.#missing(view)) {
      const blocks = buildTile(left, back);
      const positions = new Float32Array(blocks.positions);
      const attributes = { haze: hazeOf(positions, view) };
      const handles = this.mesh.addInstances({ ...blocks, positions, attributes, group });
      this.#tiles.set(group, { left, back, handles, positions, hazedFor: view });
      if (performance.now() > end) break;
    }
  }

  #free(group: string): void {
    this.mesh.removeGroup(group);
    this.#tiles.delete(group);
    this.tilesFreed++;
  }

  #refreshHaze(tile: Tile, view: View): void {
    const { x, z, reach } = tile.hazedFor;
    if (reach === view.reach && Math.hypot(x - view.x, z - view.z) < HAZE_SLACK) return;
    this.mesh.updateInstances(tile.handles, { attributes: { haze: hazeOf(tile.positions, view) } });
    tile.hazedFor = view;
  }

  #missing(view: View): { group: string; left: number; back: number }[] {
    const first = (centre: number): number => Math.floor((centre - view.reach) / TILE) * TILE;
    const missing = [];
    for (let back = first(view.z); back < view.z + view.reach; back += TILE) {
      for (let left = first(view.x); left < view.x + view.reach; left += TILE) {
        const group = `${left},${back}`;
        const distance = distanceToTile(left, back, view);
        if (distance < view.reach && !this.#tiles.has(group)) missing.push({ group, left, back, distance });
      }
    }
    return missing.sort((a, b) => a.distance - b.distance);
  }
}
