/** The shapes in which values are taken, so that three.js and gl-matrix objects work as they are. */

export interface NumberArray extends ArrayLike<number> {
  [index: number]: number;
}

export interface Matrix {
  elements: NumberArray;
}

export interface Vector2 {
  x: number;
  y: number;
}

export interface Vector3 extends Vector2 {
  z: number;
}

/** Linear. */
export interface Rgb {
  r: number;
  g: number;
  b: number;
}

export interface Box {
  min: Vector3;
  max: Vector3;
}

export interface Sphere {
  center: Vector3;
  radius: number;
}

/** Sixteen numbers, column-major. */
export type MatrixLike = { readonly elements: ArrayLike<number> } | ArrayLike<number>;
export type VectorLike = Vector3 | ArrayLike<number>;
/** Linear `{r, g, b}`, three linear numbers, or an sRGB hex number. */
export type ColorLike = Rgb | ArrayLike<number> | number;
export type AttributeValue = number | ArrayLike<number> | Vector2 | Rgb;

export interface CameraLike {
  projectionMatrix: MatrixLike;
  matrixWorldInverse: MatrixLike;
  /** three.js's; without it, depth runs from -1 to 1 as in WebGL. */
  coordinateSystem?: number;
  reversedDepth?: boolean;
  /** three.js's. The distances of levels of detail are divided by it. */
  zoom?: number;
}

export interface RaycasterLike {
  ray: { origin: VectorLike; direction: VectorLike };
  near?: number;
  far?: number;
  /** Asks for the nearest hit alone. */
  firstHitOnly?: boolean;
}
