import { Matrix4, type SkinnedMesh } from 'three';
import { outOfRange, wrongType } from '../../engine/errors.js';
import { MYR_INFLUENCES } from '../../generated/abi.js';
import { type AttributeLike, unpack } from '../../geometry/bufferGeometry.js';
import type { Skin } from '../../models/shapes.js';
import type { BoneMatcher } from './BoneMatcher.js';

export interface Joint {
  bone: number;
  before: Matrix4;
  after: Matrix4;
}

function readAttribute(method: string, { geometry }: SkinnedMesh, name: string): Float32Array {
  const attribute = geometry.attributes[name] as AttributeLike | undefined;
  const count = geometry.attributes.position?.count ?? 0;
  if (attribute && attribute.count >= count) return unpack(method, name, attribute, count, MYR_INFLUENCES).slice();
  throw new TypeError(`${method}: the geometry has no ${name} for each vertex; give it that, or use a plain Mesh.`);
}

/** As `SkinnedMesh.normalizeSkinWeights` does. */
function normalize(method: string, weights: Float32Array): void {
  for (let first = 0; first < weights.length; first += MYR_INFLUENCES) {
    let sum = 0;
    for (let i = first; i < first + MYR_INFLUENCES; i++) {
      if (!(weights[i] >= 0 && weights[i] < Infinity))
        throw outOfRange(method, `the geometry's skinWeight[${i}]`, weights[i], 'a finite number from 0');
      sum += weights[i];
    }
    for (let i = first; i < first + MYR_INFLUENCES; i++) weights[i] = sum > 0 ? weights[i] / sum : +(i === first);
  }
}

/** The matrices that move a model's vertices, as src/animation/skeleton.h describes them. Equal ones share a number. */
export class Joints {
  readonly all: Joint[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #skins = new Map<SkinnedMesh, Map<string, Skin>>();
  readonly #matcher: BoneMatcher;

  constructor(matcher: BoneMatcher) {
    this.#matcher = matcher;
  }

  numberOf(bone: number, before = new Matrix4(), after = new Matrix4()): number {
    const key = `${bone} ${before.elements} ${after.elements}`;
    const number = this.#numbers.get(key) ?? this.all.push({ bone, before, after }) - 1;
    this.#numbers.set(key, number);
    return number;
  }

  /** As in three.js, the joints lead into the mesh's own space, and `place` from there into the model's. */
  skinOf(method: string, mesh: SkinnedMesh, place: Matrix4): Skin {
    const known = this.#skins.get(mesh) ?? new Map<string, Skin>();
    const skin = known.get(`${place.elements}`) ?? this.#readSkin(method, mesh, place.clone().invert());
    this.#skins.set(mesh, known.set(`${place.elements}`, skin));
    return skin;
  }

  #readSkin(method: string, mesh: SkinnedMesh, before: Matrix4): Skin {
    const { skeleton, bindMatrix, bindMode } = mesh;
    if (!skeleton) throw new TypeError(`${method}: there is no skeleton; bind() one first.`);
    if (skeleton.boneInverses.length < skeleton.bones.length)
      throw wrongType(method, 'skeleton.boneInverses', skeleton.boneInverses, 'a matrix for each bone');
    if (bindMode !== 'attached')
      throw new TypeError(`${method}: the bindMode is ${JSON.stringify(bindMode)}; bind it as "attached".`);
    const [joints, weights] = [readAttribute(method, mesh, 'skinIndex'), readAttribute(method, mesh, 'skinWeight')];
    const bones = this.#matcher.numbersOf(skeleton);
    const numbers: number[] = [];
    const jointFor = (index: number, at: number): number => {
      const [given, bone] = [skeleton.bones[index], bones[index]];
      if (!given)
        throw outOfRange(method, `the geometry's skinIndex[${at}]`, index, `one of its ${bones.length} bones`);
      if (bone === undefined) {
        throw new TypeError(
          `${method}: the bone ${JSON.stringify(given.name)} is not in the model's shape; pass an object that holds the meshes and their bones, such as gltf.scene, and give a level's bones the same names.`,
        );
      }
      const after = skeleton.boneInverses[index].clone().multiply(bindMatrix);
      if (after.elements.every((value) => Number.isFinite(Math.fround(value))))
        return this.numberOf(bone, before, after);
      throw new RangeError(
        `${method}: the bind matrix for the bone ${JSON.stringify(given.name)} is not finite; mend it.`,
      );
    };
    normalize(method, weights);
    // Only bones that carry weight become joints.
    for (let i = 0; i < joints.length; i++) {
      if (weights[i] > 0) numbers[joints[i]] ??= jointFor(joints[i], i);
      joints[i] = weights[i] > 0 ? numbers[joints[i]] : 0;
    }
    return { joints, weights };
  }
}
