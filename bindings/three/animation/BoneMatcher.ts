import { Matrix4, type Object3D, type Skeleton } from 'three';
import type { Bones } from './Bones.js';
import { matrixInParent } from './transforms.js';

/** Where something is, relative to the bone that it follows. */
export interface Attachment {
  bone: number;
  matrix: Matrix4;
}

/** The bones of one of the shape's skeletons, as that lists them. */
type Order = (number | undefined)[];

/** Tells which of a shape's bones an object is or follows, be it of the shape, of a level or of another skeleton. */
export class BoneMatcher {
  /** Of the named objects at or under a bone. */
  readonly attachments = new Map<string, Attachment>();
  readonly #bones: Bones;
  /** Weak, so that a model does not keep its shape alive. */
  readonly #inShape = new WeakSet<Object3D>();
  readonly #root: WeakRef<Object3D>;
  readonly #orders: Order[];
  /** By bone: its position among its parent's children, and whether it is a `THREE.Bone`. */
  readonly #places: (number | undefined)[] = [];
  readonly #areBones: boolean[] = [];

  constructor(root: Object3D, bones: Bones, skeletons: Iterable<Skeleton>) {
    this.#bones = bones;
    this.#root = new WeakRef(root);
    root.traverse((object) => {
      const number = bones.numberOf(object);
      this.#inShape.add(object);
      if (number !== undefined) {
        this.#places[number] = object.parent?.children.indexOf(object);
        this.#areBones[number] = 'isBone' in object;
      }
      const attachment = object.name && !this.attachments.has(object.name) && this.attachmentOf(object, root);
      if (attachment) this.attachments.set(object.name, attachment);
    });
    const orders = Array.from(skeletons, (skeleton) => skeleton.bones.map((bone) => bones.numberOf(bone)));
    this.#orders = [...new Map(orders.map((order) => [order.join(), order])).values()];
  }

  /** The bone that the object is. One from outside the shape goes by its name. */
  #numberOf(object: Object3D): number | undefined {
    if (this.#inShape.has(object)) return this.#bones.numberOf(object);
    const number = object.name ? this.#bones.names.indexOf(object.name) : -1;
    return number < 0 ? undefined : number;
  }

  /** How much the object and those above it are like that bone and those above it. */
  #likeness(bone: number, object: Object3D | null): number {
    if (!object?.parent || object.name !== this.#bones.names[bone]) return 0;
    const isInPlace = object.parent.children.indexOf(object) === this.#places[bone];
    return 1 + +isInPlace + this.#likeness(this.#bones.parents[bone], object.parent);
  }

  /** For each of a skeleton's bones. A copy of one of the shape's goes by its order, since names may be missing. */
  numbersOf({ bones }: Skeleton): (number | undefined)[] {
    const isCopyOf = (order: Order) =>
      order.length === bones.length &&
      order.every((number, i) => this.#bones.names[number as number] === bones[i]?.name);
    const orders = bones.some((bone) => this.#inShape.has(bone)) ? [] : this.#orders.filter(isCopyOf);
    // Skeletons may have the same names: FBXLoader nests a bone in another of its name for each further skin.
    const score = (order: Order) => bones.reduce((sum, bone, i) => sum + this.#likeness(order[i] as number, bone), 0);
    return orders.sort((a, b) => score(b) - score(a))[0] ?? bones.map((bone) => bone && this.#numberOf(bone));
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
    const number = this.#numberOf(original ?? object);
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
    const { count, firstInside, names, parents } = this.#bones;
    const objects = new Map<number, Object3D>();
    for (const [i, number] of this.numbersOf(skeleton).entries())
      if (number !== undefined) objects.set(number, skeleton.bones[i]);
    for (let number = count - 1; number >= firstInside; number--) {
      const [parent, above] = [parents[number], objects.get(number)?.parent];
      const fits = parent < firstInside || above?.name === names[parent];
      if (above && fits && !objects.has(parent)) objects.set(parent, above);
    }
    for (let number = firstInside; number < count; number++) {
      const name = objects.has(number) ? '' : names[number];
      const child = name && objects.get(parents[number])?.children.find((each) => each.name === name);
      if (child) objects.set(number, child);
    }
    return objects;
  }

  /** The transforms of all bones, at rest where the skeleton has none. */
  poseOf(method: string, skeleton: Skeleton): Float32Array {
    const objects = this.#objectsFor(skeleton);
    if (objects.size > 0) return this.#bones.transforms(method, objects);
    throw new RangeError(
      `${method}: the skeleton has none of the model's bones (${this.#bones.names.join(', ')}); pass the shape's own, or a copy of it.`,
    );
  }
}
