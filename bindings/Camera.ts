import {
  choice,
  number,
  options,
  putCamera,
  putMatrix,
  putVector,
  THREE_WEBGL_COORDINATES,
  THREE_WEBGPU_COORDINATES,
} from './arguments.js';
import { rootEngine } from './engine/root.js';
import {
  MYR_DEPTH_MINUS_ONE_TO_ONE,
  MYR_DEPTH_ONE_TO_ZERO,
  MYR_DEPTH_ZERO_TO_ONE,
  myr_camera,
  myr_ray,
} from './generated/abi.js';
import { identity, vectorAt } from './plain.js';
import type { Matrix, MatrixLike, Vector3, VectorLike } from './shapes.js';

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

export interface ViewProjectionOptions {
  /** The matrix's depth from near to far: −1 to 1 for `'webgl'`, the default; 0 to 1; or 1 to 0. */
  clipDepth?: 'webgl' | 'webgpu' | 'reversed';
}

type Lens = Record<string, number>;

const DEPTH_RANGES = {
  webgl: MYR_DEPTH_MINUS_ONE_TO_ONE,
  webgpu: MYR_DEPTH_ZERO_TO_ONE,
  reversed: MYR_DEPTH_ONE_TO_ZERO,
};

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
  /** These two tell the projection's range of depth, as in three.js. */
  readonly coordinateSystem: number;
  readonly reversedDepth: boolean;
  /** Absent if it was made from a matrix. */
  #lens: Lens | undefined;
  readonly #depthRange: number;

  private constructor(clipDepth: keyof typeof DEPTH_RANGES, lens?: Lens) {
    if (!Object.hasOwn(DEPTH_RANGES, clipDepth))
      throw new TypeError('new Camera: call Camera.perspective() or Camera.orthographic().');
    this.coordinateSystem = clipDepth === 'webgl' ? THREE_WEBGL_COORDINATES : THREE_WEBGPU_COORDINATES;
    this.reversedDepth = clipDepth === 'reversed';
    this.#depthRange = DEPTH_RANGES[clipDepth];
    this.#lens = lens;
  }

  static perspective(lens: PerspectiveOptions = {}): Camera {
    const defaults = { fov: 50, aspect: 1, near: 0.1, far: 2000 };
    return new Camera('webgl', defaults).#setLens('Camera.perspective', lens);
  }

  static orthographic(lens: OrthographicOptions = {}): Camera {
    const defaults = { left: -1, right: 1, top: 1, bottom: -1, near: 0.1, far: 2000 };
    return new Camera('webgl', defaults).#setLens('Camera.orthographic', lens);
  }

  /** From a projection times a view, as a map gives it. The eye is worked out from it. */
  static fromViewProjection(matrix: MatrixLike, lens: ViewProjectionOptions = {}): Camera {
    const method = 'Camera.fromViewProjection';
    const { clipDepth = 'webgl' } = options(method, 'options', lens, ['clipDepth']);
    choice(method, 'clipDepth', clipDepth, DEPTH_RANGES);
    return new Camera(clipDepth).#setFromMatrix(method, matrix);
  }

  /** Replaces both the projection and the view. */
  setViewProjection(matrix: MatrixLike): this {
    return this.#setFromMatrix('setViewProjection', matrix);
  }

  /** Changes some of the options that the camera was made with, such as `aspect` after a resize. */
  setProjection(lens: PerspectiveOptions | OrthographicOptions): this {
    return this.#setLens('setProjection', lens);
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

  #setFromMatrix(method: string, matrix: MatrixLike): this {
    const engine = rootEngine();
    const { scratch } = engine;
    putMatrix(method, 'matrix', matrix, scratch.doubles, AFTER_CAMERA);
    const address = scratch.pointer + AFTER_CAMERA * 8;
    engine.check(method, engine.c._myr_camera_from_view_projection(scratch.pointer, address, this.#depthRange));
    readMatrix(myr_camera.view, this.matrixWorldInverse);
    readMatrix(myr_camera.projection, this.projectionMatrix);
    return this;
  }

  #setLens(method: string, chosen: object): this {
    const engine = rootEngine();
    const { scratch } = engine;
    if (!this.#lens) throw new TypeError(`${method}: this camera was made from a matrix; call setViewProjection().`);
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
