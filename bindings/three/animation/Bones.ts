import { Matrix4, Object3D, type Skeleton } from 'three';
import { MYR_TRANSFORM_FLOATS } from '../../generated/abi.js';
import { matrixInParent, standInFor, writeTransform } from './transforms.js';

/** The parent of the outermost bones, which is the model's space. */
const NO_BONE = -1;

/** Where something is, relative to the bone that it follows. */
export interface Attachment {
  bone: number;
  matrix: Matrix4;
}

/** The bones of one of the shape's skeletons, as that lists them. */
type Order = (number | undefined)[];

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
  /** Of the named objects at or under a bone. */
  readonly attachments = new Map<string, Attachment>();
  readonly #numbers = new WeakMap<Object3D, number>();
  readonly #inShape = new WeakSet<Object3D>();
  readonly #root: WeakRef<Object3D>;
  /** Lower numbers are the shape itself, whose place is the instance's. */
  readonly #firstInside: number;
  readonly #orders: Order[];
  /** Among the children of its parent. */
  readonly #places: (number | undefined)[] = [];
  readonly #areBones: boolean[] = [];

  /** `moving` may hold objects that are not in the shape. */
  constructor(root: Object3D, moving: ReadonlySet<Object3D>, skeletons: Iterable<Skeleton>) {
    const needed = new Set<Object3D | null>();
    for (let object of moving as Iterable<Object3D | null>)
      for (; object && object !== root && !needed.has(object); object = object.parent) needed.add(object);
    this.#root = new WeakRef(root);
    if (moving.has(root)) {
      for (const standIn of inverseOf(standInFor(root))) this.#add(standIn, this.count - 1);
      this.#add(root, this.count - 1);
    }
    this.#firstInside = this.count;
    root.traverse((object) => {
      this.#inShape.add(object);
      if (needed.has(object)) this.#add(object, this.#numbers.get(object.parent as Object3D) ?? NO_BONE);
      const attachment = object.name && !this.attachments.has(object.name) && this.attachmentOf(object, root);
      if (attachment) this.attachments.set(object.name, attachment);
    });
    const orders = Array.from(skeletons, ({ bones }) => bones.map((bone) => this.#numbers.get(bone)));
    this.#orders = [...new Map(orders.map((order) => [order.join(), order])).values()];
  }

  get count(): number {
    return this.parents.length;
  }

  #add(object: Object3D, parent: number): void {
    this.#numbers.set(object, this.count);
    this.parents.push(parent);
    this.names.push(object.name);
    this.#places.push(object.parent?.children.indexOf(object));
    this.#areBones.push('isBone' in object);
    this.standIns.push(standInFor(object));
  }

  /** The bone that the object is. One from outside the shape goes by its name. */
  numberOf(object: Object3D): number | undefined {
    if (this.#inShape.has(object)) return this.#numbers.get(object);
    const number = object.name ? this.names.indexOf(object.name) : -1;
    return number < 0 ? undefined : number;
  }

  /** How much the object and those above it are like that bone and those above it. */
  #likeness(bone: number, object: Object3D | null): number {
    if (!object?.parent || object.name !== this.names[bone]) return 0;
    const isInPlace = object.parent.children.indexOf(object) === this.#places[bone];
    return 1 + +isInPlace + this.#likeness(this.parents[bone], object.parent);
  }

  /** For each of a skeleton's bones. A copy of one of the shape's goes by its order, since names may be missing. */
  numbersOf({ bones }: Skeleton): (number | undefined)[] {
    const isCopyOf = (order: Order) =>
      order.length === bones.length && order.every((number, i) => this.names[number as number] === bones[i]?.name);
    const orders = bones.some((bone) => this.#inShape.has(bone)) ? [] : this.#orders.filter(isCopyOf);
    // Skeletons may have the same names: FBXLoader nests a bone in another of its name for each further skin.
    const score = (order: Order) => bones.reduce((sum, bone, i) => sum + this.#likeness(order[i] as number, bone), 0);
    return orders.sort((a, b) => score(b) - score(a))[0] ?? bones.map((bone) => bone && this.numberOf(bone));
  }

  /** What stands in the shape where `object` does in `top`, if those two are alike that far. */
  #originalOf(object: Object3D, top: Object3D): Object3D | undefined {
    const parent = object.parent as Object3D;
    const original =
      object === top ? this.#root.deref() : this.#originalOf(parent, top)?.children[parent.children.indexOf(object)];
    return original?.name === object.name && original.type === object.type ? original : undefined;
  }

  /** The bone that an object of a level is: by its place in a copy of the shape, or else by its name and kind. */
  #numberIn(object: Object3D, top: Object3D): number | undefined {
    const original = this.#inShape.has(object) ? object : this.#originalOf(object, top);
    const number = this.numberOf(original ?? object);
    return original || this.#areBones[number as number] === 'isBone' in object ? number : undefined;
  }

  /** Nothing if it follows no bone. `top` is the shape or the level that it is in. */
  attachmentOf(object: Object3D, top: Object3D): Attachment | undefined {
    const end = this.#inShape.has(object) ? this.#root.deref() : top;
    const matrix = new Matrix4();
    for (let each: Object3D | null = object; each; each = each === end ? null : each.parent) {
      const bone = this.#numberIn(each, top);
      if (bone !== undefined) return { bone, matrix };
      matrix.premultiply(matrixInParent(each));
    }
    return undefined;
  }

  /** The skeleton's bones, then the objects above and beside them that have the names of other bones. */
  #objectsFor(skeleton: Skeleton): Map<number, Object3D> {
    const objects = new Map<number, Object3D>();
    for (const [i, number] of this.numbersOf(skeleton).entries())
      if (number !== undefined) objects.set(number, skeleton.bones[i]);
    for (let number = this.count - 1; number >= this.#firstInside; number--) {
      const [parent, above] = [this.parents[number], objects.get(number)?.parent];
      const fits = parent < this.#firstInside || above?.name === this.names[parent];
      if (above && fits && !objects.has(parent)) objects.set(parent, above);
    }
    for (let number = this.#firstInside; number < this.count; number++) {
      const name = objects.has(number) ? '' : this.names[number];
      const child = name && objects.get(this.parents[number])?.children.find((each) => each.name === name);
      if (child) objects.set(number, child);
    }
    return objects;
  }

  /** The transforms of all bones, at rest where the skeleton has none. */
  poseOf(method: string, skeleton: Skeleton): Float32Array {
    const objects = this.#objectsFor(skeleton);
    if (objects.size > 0) return this.transforms(method, objects);
    throw new RangeError(
      `${method}: the skeleton has none of the model's bones (${this.names.join(', ')}); pass the shape's own, or a copy of it.`,
    );
  }

  /** Those of `objects`, and at rest for the other bones. */
  transforms(method: string, objects?: ReadonlyMap<number, Object3D>): Float32Array {
    const transforms = new Float32Array(this.count * MYR_TRANSFORM_FLOATS);
    for (const [number, standIn] of this.standIns.entries()) {
      const object = number < this.#firstInside ? undefined : objects?.get(number);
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
