/// <reference lib="esnext.disposable" preserve="true" />
import type {
  AttributeValue,
  Box,
  CameraLike,
  ColorLike,
  Matrix,
  MatrixLike,
  NumberArray,
  Rgb,
  Sphere,
  Vector2,
  VectorLike,
} from '../shapes.js';
import type { InstanceData } from './bulk.js';
import type { MeshState, STATE } from './MeshState.js';
import type { AttributeOptions } from './options.js';
import type { QueryOptions } from './queries.js';
import type { InstanceRecord } from './records.js';

/** What every mesh class offers, its bounds aside. A handle names an instance for its life. */
export interface HandleMembers<TBox extends Box = Box> {
  /** @internal The class's constructor sets it. */
  [STATE]: () => MeshState;
  /** Skips each instance that is out of view. */
  perObjectFrustumCulled: boolean;
  /** Draws transparent instances from far to near, and opaque ones from near to far. */
  sortObjects: boolean;
  /** An instance whose origin is this far from the camera or farther is not drawn. Default `Infinity`. */
  maxDistance: number;
  /** Live instances. */
  get instanceCount(): number;
  /** Slots allocated. */
  get capacity(): number;
  get maxCapacity(): number;
  removeInstance(handle: number): this;
  hasInstance(handle: number): boolean;
  /** The handles of all live instances, in storage order. */
  handles(): Uint32Array;
  addInstances(data: InstanceData): Uint32Array;
  /** `null` stands for `handles()`. What `data` leaves out keeps its value. */
  updateInstances(handles: ArrayLike<number> | null, data: InstanceData): this;
  removeInstances(handles: ArrayLike<number>): this;
  clearInstances(): this;
  getInstanceMatrix<T extends Matrix | NumberArray>(handle: number, target: T): T;
  setInstanceMatrix(handle: number, matrix: MatrixLike): this;
  getInstanceColor<T extends Rgb | NumberArray>(handle: number, target: T): T;
  setInstanceColor(handle: number, color: ColorLike): this;
  getInstanceOpacity(handle: number): number;
  /** It multiplies the material's alpha, so it shows where that does. */
  setInstanceOpacity(handle: number, opacity: number): this;
  getInstanceVisible(handle: number): boolean;
  /** A hidden instance keeps its data, and is neither drawn nor found. */
  setInstanceVisible(handle: number, visible: boolean): this;
  /** Without a target, gives a number for an `itemSize` of 1, and otherwise a new array. */
  getInstanceAttribute(handle: number, name: string): number | number[];
  getInstanceAttribute<T extends NumberArray | Vector2 | Rgb>(handle: number, name: string, target: T): T;
  setInstanceAttribute(handle: number, name: string, value: AttributeValue): this;
  /** As the `attributes` option. The instances that there are take the default. */
  addAttribute(name: string, options: AttributeOptions): this;
  removeAttribute(name: string): this;
  /** Raises the capacity to at least `capacity`. */
  reserve(capacity: number): this;
  /** Defragments, and lowers the capacity to the number of instances. */
  shrinkToFit(): this;
  /** Fills the holes from the end. Returns the number of instances moved. */
  defragment(): number;
  /** Removes an instance and reserves its handle, for `restoreInstance`. The record survives `structuredClone`. */
  takeInstance(handle: number): InstanceRecord;
  /** Brings a taken instance back under the same handle. */
  restoreInstance(record: InstanceRecord): this;
  /** All live instances, with their handles, groups and columns. */
  serialize(): Uint8Array;
  /** Replaces the instances by those of a snapshot, which may be of another mesh class. */
  deserialize(bytes: ArrayBufferLike | ArrayBufferView): this;
  computeBoundingBox(): void;
  computeBoundingSphere(): void;
  /** The box around these instances, in the mesh's own space. */
  boundsOf(handles: ArrayLike<number>): TBox;
  boundsOf<T extends Box>(handles: ArrayLike<number>, target: T): T;
  /** The handles of the visible instances whose bounding spheres touch the box, in world space. */
  queryBox(box: { min: VectorLike; max: VectorLike }, options?: QueryOptions): Uint32Array;
  querySphere(sphere: { center: VectorLike; radius: number }, options?: QueryOptions): Uint32Array;
  queryFrustum(camera: CameraLike, options?: QueryOptions): Uint32Array;
  /** Frees GPU memory and caches. The instances stay, and the mesh still works. */
  dispose(): void;
  /** Frees everything at once. Any later use throws. */
  delete(): void;
  isDeleted(): boolean;
  /** `delete()`, for `using`. */
  [Symbol.dispose](): void;
}

export interface InstanceMembers<TBox extends Box = Box, TSphere extends Sphere = Sphere> extends HandleMembers<TBox> {
  /** Never stale. A box that you assign or change holds until you assign null or compute it again. */
  get boundingBox(): TBox;
  set boundingBox(box: TBox | null);
  /** Never stale. A sphere that you assign or change holds until you assign null or compute it again. */
  get boundingSphere(): TSphere;
  set boundingSphere(sphere: TSphere | null);
}
