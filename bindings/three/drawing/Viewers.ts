import type { ArrayCamera, Camera } from 'three';
import { objectId } from '../../objectId.js';
import { threeEngine } from '../engine.js';
import type { Draw } from './adapter.js';

/** `THREE.StereoCamera` places its eyes itself, and gives layer 1 to the left and layer 2 to the right. */
function isEye({ matrixAutoUpdate, layers }: Camera, layer: 1 | 2): boolean {
  return !matrixAutoUpdate && layers.isEnabled(layer) && !layers.isEnabled(3 - layer);
}

/** Finds the camera whose distance decides the levels of a draw. Shadows and both eyes go by one. */
export class Viewers {
  readonly #byCamera = new WeakMap<Camera, Camera>();
  #last: Camera | undefined;

  /** A renderer is about to draw the scene for `camera`. */
  note(camera: Camera): void {
    const last = this.#last;
    this.#last = last && isEye(last, 1) && isEye(camera, 2) ? last : camera;
    this.#byCamera.set(camera, this.#last);
    for (const part of (camera as ArrayCamera).cameras ?? []) this.#byCamera.set(part, camera);
  }

  /** Gives the engine's mesh the viewer of the draw. */
  send(mesh: number, draw: Draw): void {
    const viewer: Camera & { zoom?: number } = this.#of(draw);
    const { 12: x, 13: y, 14: z } = viewer.matrixWorld.elements;
    threeEngine().c._myr_mesh_set_viewer(mesh, objectId(viewer), x, y, z, viewer.zoom ?? 1);
  }

  #of({ camera, isShadow, viewer }: Draw): Camera {
    if (isShadow && !viewer) return this.#last ?? camera;
    return this.#byCamera.get(viewer ?? camera) ?? viewer ?? camera;
  }
}
