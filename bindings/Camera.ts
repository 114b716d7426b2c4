import { number, options, putCamera, putVector } from './arguments.js';
import { rootEngine } from './engine/root.js';
import { myr_camera, myr_ray } from './generated/abi.js';
import { identity, vectorAt } from './plain.js';
import type { Matrix, Vector3, VectorLike } from './shapes.js';

export interface PerspectiveOptions {
  /** Vertical, in degrees. Default 50. */
  fov?: number;
  /** Width over height. Default 1. */
  aspect?: number;
  /** Default 0.1. */
  near?: number;
  /** May be `Infinity`. Default 2000. */
  far?: number;
}

/** The sides default to -1 and 1, `near` to 0.1 and `far` to 2000. */
export interface OrthographicOptions {
  left?: number;
  right?: number;
  top?: number;
  bottom?: number;
  near?: number;
  far?: number;
}

type Lens = Record<string, number>;

/** Where arguments go in the scratch space, in doubles, when a camera takes its start. */
const AFTER_CAMERA = myr_camera.sizeof / 8;

function readMatrix(offset: number, { elements }: Matrix): void {
  const { scratch } = rootEngine();
  for (let i = 0; i < 16; i++) elements[i] = scratch.doubles[offset / 8 + i];
}

/** A camera in doubles. It starts at the origin and looks down -z. */
export class Camera {
  readonly projectionMatrix: Matrix = identity();
  readonly matrixWorldInverse: Matrix = identity();
  #lens: Lens;

  private constructor(method: string, defaults: Lens, chosen: object) {
    if (typeof method !== 'string')
      throw new TypeError('new Camera: call Camera.perspective() or Camera.orthographic().');
    this.#lens = defaults;
    this.#project(method, chosen);
  }

  static perspective(lens: PerspectiveOptions = {}): Camera {
    return new Camera('Camera.perspective', { fov: 50, aspect: 1, near: 0.1, far: 2000 }, lens);
  }

  static orthographic(lens: OrthographicOptions = {}): Camera {
    return new Camera('Camera.orthographic', { left: -1, right: 1, top: 1, bottom: -1, near: 0.1, far: 2000 }, lens);
  }

  /** Changes some of the options that the camera was made with, such as `aspect` after a resize. */
  setProjection(lens: PerspectiveOptions | OrthographicOptions): this {
    return this.#project('setProjection', lens);
  }

  lookAt(eye: VectorLike, target: VectorLike, up: VectorLike = [0, 1, 0]): this {
    const engine = rootEngine();
    const { scratch } = engine;
    putVector('lookAt', 'eye', eye, scratch.doubles, AFTER_CAMERA);
    putVector('lookAt', 'target', target, scratch.doubles, AFTER_CAMERA + 3);
    putVector('lookAt', 'up', up, scratch.doubles, AFTER_CAMERA + 6);
    const vectors = scratch.pointer + AFTER_CAMERA * 8;
    engine.check('lookAt', engine.c._myr_camera_look_at(scratch.pointer, vectors, vectors + 24, vectors + 48));
    readMatrix(myr_camera.view, this.matrixWorldInverse);
    return this;
  }

  /** The ray through a point of the picture, from -1 to 1 with y up, for `mesh.raycast`. */
  raycaster(ndcX: number, ndcY: number): { ray: { origin: Vector3; direction: Vector3 }; near: number; far: number } {
    const engine = rootEngine();
    const { scratch } = engine;
    const x = number('raycaster', 'ndcX', ndcX);
    const y = number('raycaster', 'ndcY', ndcY);
    const ray = AFTER_CAMERA * 8;
    engine.check(
      'raycaster',
      engine.c._myr_camera_ray(putCamera('raycaster', scratch, this), x, y, scratch.pointer + ray),
    );
    const { data } = scratch;
    return {
      ray: { origin: vectorAt(data, ray + myr_ray.origin), direction: vectorAt(data, ray + myr_ray.direction) },
      near: data.getFloat64(ray + myr_ray.near_distance, true),
      far: data.getFloat64(ray + myr_ray.far_distance, true),
    };
  }

  #project(method: string, chosen: object): this {
    const engine = rootEngine();
    const { scratch } = engine;
    const lens = { ...this.#lens };
    for (const [name, value] of Object.entries(options(method, 'options', chosen, Object.keys(lens)))) {
      if (value !== undefined) lens[name] = number(method, name, value);
    }
    const { fov, aspect, left, right, bottom, top, near, far } = lens;
    const status =
      fov === undefined
        ? engine.c._myr_camera_orthographic(scratch.pointer, left, right, bottom, top, near, far)
        : engine.c._myr_camera_perspective(scratch.pointer, fov, aspect, near, far);
    engine.check(method, status);
    readMatrix(myr_camera.projection, this.projectionMatrix);
    this.#lens = lens;
    return this;
  }
}
