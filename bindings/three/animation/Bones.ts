import { Object3D } from 'three';
import { MYR_TRANSFORM_FLOATS } from '../../generated/abi.js';
import { standInFor, writeTransform } from './transforms.js';

/** The parent of the outermost bones, which is the model's space. */
const NO_BONE = -1;

/** A clip may move the shape itself, whose own place does not count. These two undo that place. */
function inverseOf({ position, quaternion, scale }: Object3D): Object3D[] {
  const [scaled, turned] = [new Object3D(), new Object3D()];
  scaled.scale.set(1 / scale.x, 1 / scale.y, 1 / scale.z);
  turned.quaternion.copy(quaternion).invert();
  turned.position.copy(position).negate().applyQuaternion(turned.quaternion);
  return [scaled, turned];
}

/** The objects of a shape that move, and their ancestors, numbered from the top down. It keeps none of them alive. */
export class Bones {
  readonly parents: number[] = [];
  readonly names: string[] = [];
  /** In the rest pose, except while clips are sampled. */
  readonly standIns: Object3D[] = [];
  /** Lower numbers are the shape itself, whose place is the instance's. */
  readonly firstInside: number;
  readonly #numbers = new WeakMap<Object3D, number>();

  /** `moving` may hold objects that are not in the shape. */
  constructor(root: Object3D, moving: ReadonlySet<Object3D>) {
    const needed = new Set<Object3D | null>();
    for (let object of moving as Iterable<Object3D | null>)
      for (; object && object !== root && !needed.has(object); object = object.parent) needed.add(object);
    if (moving.has(root)) {
      for (const standIn of inverseOf(standInFor(root))) this.#add(standIn, this.count - 1);
      this.#add(root, this.count - 1);
    }
    this.firstInside = this.count;
    root.traverse((object) => {
      if (needed.has(object)) this.#add(object, this.#numbers.get(object.parent as Object3D) ?? NO_BONE);
    });
  }

  get count(): number {
    return this.parents.length;
  }

  #add(object: Object3D, parent: number): void {
    this.#numbers.set(object, this.count);
    this.parents.push(parent);
    this.names.push(object.name);
    this.standIns.push(standInFor(object));
  }

  /** Nothing unless this very object is one of the bones. */
  numberOf(object: Object3D): number | undefined {
    return this.#numbers.get(object);
  }

  /** Those of `objects`, and at rest for the other bones. */
  transforms(method: string, objects?: ReadonlyMap<number, Object3D>): Float32Array {
    const transforms = new Float32Array(this.count * MYR_TRANSFORM_FLOATS);
    for (const [number, standIn] of this.standIns.entries()) {
      const object = number < this.firstInside ? undefined : objects?.get(number);
      writeTransform(object ?? standIn, transforms, number * MYR_TRANSFORM_FLOATS);
    }
    this.checkFinite(method, transforms);
    return transforms;
  }

  /** Of one or more frames. */
  checkFinite(method: string, transforms: Float32Array): void {
    for (let i = 0; i < transforms.length; i++) {
      if (Number.isFinite(transforms[i])) continue;
      const name = JSON.stringify(this.names[Math.floor(i / MYR_TRANSFORM_FLOATS) % this.count]);
      throw new RangeError(`${method}: the transform of ${name} is not finite; mend it.`);
    }
  }
}
