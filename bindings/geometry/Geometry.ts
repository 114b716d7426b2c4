import { numbers, options, wholeNumbers } from '../arguments.js';
import { outOfRange } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import type { Sphere } from '../shapes.js';
import { type GeometryArrays, registerGeometry, releaseGeometry } from './nativeGeometry.js';
import { box, plane, sphere } from './primitives.js';

/** Flat arrays for triangles that are counter-clockwise from the front. */
export interface GeometryData {
  positions: ArrayLike<number>;
  /** Computed when left out. */
  normals?: ArrayLike<number>;
  uvs?: ArrayLike<number>;
  /** Linear RGB or RGBA, used by a material with `vertexColors`. */
  colors?: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

const METHOD = 'new Geometry';

function copyOf(name: string, values: unknown, vertexCount: number, sizes: number[]): Float32Array | undefined {
  if (values === undefined) return undefined;
  const copy = new Float32Array(numbers(METHOD, name, values));
  if (sizes.some((size) => copy.length === size * vertexCount)) return copy;
  throw outOfRange(METHOD, name, values, `${sizes.join(' or ')} numbers for each of the ${vertexCount} vertices`);
}

/** The shape of one instance. The arrays are copied, and cannot be changed afterwards. */
export class Geometry {
  /** Culling goes by this. Enlarge it if a shader displaces vertices. */
  boundingSphere: Sphere;

  constructor(data: GeometryData) {
    const { positions, normals, uvs, colors, indices } = options(METHOD, 'data', data, [
      'positions',
      'normals',
      'uvs',
      'colors',
      'indices',
    ]);
    const vertexCount = Math.ceil(numbers(METHOD, 'positions', positions).length / 3);
    const arrays: GeometryArrays = {
      positions: copyOf('positions', positions, vertexCount, [3]) as Float32Array,
      normals: copyOf('normals', normals, vertexCount, [3]),
      uvs: copyOf('uvs', uvs, vertexCount, [2]),
      colors: copyOf('colors', colors, vertexCount, [3, 4]),
      indices: indices === undefined ? undefined : new Uint32Array(wholeNumbers(METHOD, 'indices', indices)),
    };
    this.boundingSphere = registerGeometry(METHOD, rootEngine(), this, arrays);
  }

  static box(width = 1, height = 1, depth = 1): Geometry {
    return new Geometry(box(width, height, depth));
  }

  static sphere(radius = 1, widthSegments = 32, heightSegments = 16): Geometry {
    return new Geometry(sphere(radius, widthSegments, heightSegments));
  }

  /** In the xy plane, facing +z. */
  static plane(width = 1, height = 1): Geometry {
    return new Geometry(plane(width, height));
  }

  /** Frees what it holds on the GPU and in the engine. Using it again brings that back. */
  dispose(): void {
    releaseGeometry(this);
  }
}
