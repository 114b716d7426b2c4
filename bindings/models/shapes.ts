/** Reads the arguments of `addModel` into one plain form. */
import { number, options, putMatrix } from '../arguments.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { MYR_MAX_PARTS } from '../generated/abi.js';
import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { MatrixLike } from '../shapes.js';

export type ShapeOf<TGeometry, TMaterial> =
  TGeometry | readonly { geometry: TGeometry; material?: TMaterial; matrix?: MatrixLike }[];

export interface SharedModelOptions<TShape, Further = object> {
  /** From each `distance` on, instances are drawn with that shape. `hysteresis` is a share of the distance. */
  levels?: readonly ({ shape: TShape; distance: number; hysteresis?: number } & Further)[];
  /** The smaller of this and the mesh's holds. */
  maxDistance?: number;
}

/** Four of each for every vertex. The joints are the model's, and the weights add up to 1. */
export interface Skin {
  joints: Float32Array;
  weights: Float32Array;
}

export interface Part {
  geometry: GeometryLike;
  /** An array goes by the geometry's groups. Without any, the part has the mesh's. */
  material?: object | (object | null | undefined)[];
  matrix?: ArrayLike<number>;
  /** In a model with bones, a part may have a skin, or follow a joint as a whole. Its matrix is then relative to that. */
  skin?: Skin;
  joint?: number;
  /** What else it is drawn with. Parts are drawn together only if these are equal, key for key. */
  settings?: object;
  /** What errors call it, if not by the argument. */
  name?: string;
}

export interface Level {
  parts: Part[];
  /** Cast the shadow instead, even if there are none. */
  shadow?: Part[];
  distance: number;
  hysteresis: number;
}

export interface Model {
  /** Nearest first. There is at least one. */
  levels: Level[];
  maxDistance: number;
  /** With bones: what the entry keeps of them, and a function that gives a temporary `myr_skeleton_desc`. */
  rig?: object;
  putSkeleton?: () => number;
  /** What errors call it, if not by the argument. */
  name?: string;
}

/** What an entry takes as a shape. */
export interface ShapeReader {
  hasShadows: boolean;
  /** Options that the entry reads itself. */
  ownKeys?: string[];
  /** The first is at distance 0. */
  read(method: string, subject: string, shape: unknown): Level[];
}

type Check = (method: string, subject: string, value: unknown) => unknown;

/** The engine would refuse so many too, but only once all had been read. */
export function checkPartCount(method: string, count: number): void {
  if (count > MYR_MAX_PARTS) throw outOfRange(method, 'the number of parts', count, `at most ${MYR_MAX_PARTS}`);
}

/** The engine would not know which part to name. */
export function checkMatrix(method: string, { matrix = [] }: Part): void {
  for (let i = 0; i < matrix.length; i++) {
    if (!Number.isFinite(Math.fround(matrix[i])))
      throw outOfRange(method, `matrix[${i}]`, matrix[i], 'a number that is finite as a 32-bit float');
  }
}

function upTo(method: string, subject: string, value: unknown, most: number): number {
  const given = number(method, subject, value);
  if (given >= 0 && given <= most) return given;
  throw outOfRange(method, subject, given, most < Infinity ? `0 to ${most}` : '0 or more');
}

/** A geometry, or an array of parts. */
export function readParts(
  method: string,
  subject: string,
  shape: unknown,
  checkGeometry: (method: string, geometry: unknown, subject: string) => unknown,
  checkMaterial: Check,
): Level {
  const readPart = (given: Part, i: number): Part => {
    const name = `${subject}[${i}]`;
    const { geometry, material, matrix } = options(method, name, given, ['geometry', 'material', 'matrix']);
    const part: Part = { geometry, name };
    checkGeometry(method, geometry, `${name}.geometry`);
    if (material != null) {
      checkMaterial(method, `${name}.material`, material);
      part.material = Array.isArray(material) ? material.slice() : material;
    }
    if (matrix == null) return part;
    const elements = new Float64Array(16);
    putMatrix(method, `${name}.matrix`, matrix, elements);
    return { ...part, matrix: elements };
  };
  if (Array.isArray(shape)) checkPartCount(method, shape.length);
  else checkGeometry(method, shape, subject);
  const parts = Array.isArray(shape)
    ? Array.from(shape, readPart)
    : [{ geometry: shape as GeometryLike, name: subject }];
  return { parts, distance: 0, hysteresis: 0 };
}

function readPlainShape(method: string, reader: ShapeReader, subject: string, shape: unknown): Part[] {
  const [{ parts }, further] = reader.read(method, subject, shape);
  if (further) throw wrongType(method, subject, shape, 'a shape with no levels of its own');
  return parts;
}

function readShadow(method: string, reader: ShapeReader, subject: string, shape: unknown): Part[] | undefined {
  return shape === undefined ? undefined : shape === null ? [] : readPlainShape(method, reader, subject, shape);
}

type Options = SharedModelOptions<unknown, { shadow?: unknown }> & { shadow?: unknown };

export function readModel(method: string, reader: ShapeReader, shape: unknown, given: Options = {}): Model {
  const shadowKeys = reader.hasShadows ? ['shadow'] : [];
  const chosen = options(method, 'options', given, ['levels', 'maxDistance', ...shadowKeys, ...(reader.ownKeys ?? [])]);
  const { levels: added = [], maxDistance = Infinity } = chosen;
  if (!Array.isArray(added)) throw wrongType(method, 'levels', added, 'an array of {shape, distance}');
  upTo(method, 'maxDistance', maxDistance, Infinity);
  const shadow = readShadow(method, reader, 'shadow', chosen.shadow);
  const [nearest, ...others] = reader.read(method, 'shape', shape).map((level): Level => ({ ...level, shadow }));
  for (const [i, level] of added.entries()) {
    const name = `levels[${i}]`;
    options(method, name, level, ['shape', 'distance', 'hysteresis', ...shadowKeys]);
    const { distance, hysteresis = 0, shadow: own = chosen.shadow === null ? null : undefined } = level;
    others.push({
      parts: readPlainShape(method, reader, `${name}.shape`, level.shape),
      shadow: readShadow(method, reader, `${name}.shadow`, own),
      distance: upTo(method, `${name}.distance`, distance, Infinity),
      hysteresis: upTo(method, `${name}.hysteresis`, hysteresis, 1),
    });
  }
  return { levels: [nearest, ...others.sort((a, b) => a.distance - b.distance)], maxDistance };
}
