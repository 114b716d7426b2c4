/**
 * What the drawing needs of a renderer. Whatever gives a renderer other rows than the mesh's own leans on its internals,
 * and is behind this, in one class for each.
 */
import type {
  BufferGeometry,
  Camera,
  DataTexture,
  InstancedBufferAttribute,
  Material,
  Mesh,
  Scene,
  TypedArray,
  WebGLRenderer,
} from 'three';
import type { AnyAttribute } from './geometries.js';

/** Update ranges pile up on an attribute that no shader reads. More than this give way to one. */
export const MOST_WAITING_RANGES = 2048;

/** One call of a hook. */
export interface Draw {
  /** Or a WebGPURenderer, which has the members that are used of it outside its adapter. */
  renderer: WebGLRenderer;
  scene: Scene | undefined;
  camera: Camera;
  geometry: BufferGeometry;
  material: Material;
  isShadow: boolean;
  /** The camera that a shadow is drawn for, if the renderer tells it. */
  viewer: Camera | undefined;
}

/** What an object shows a renderer during one draw. What is left out is its own. */
export interface Shown {
  count: number;
  instanceMatrix?: InstancedBufferAttribute;
  instanceColor?: InstancedBufferAttribute | null;
  morphTexture?: DataTexture | null;
  /** To add to its geometry's. */
  attributes?: Record<string, AnyAttribute>;
}

export interface BufferFormat {
  itemSize: number;
  normalized?: boolean;
  gpuType?: number;
  /** Bound as a storage buffer, which leaves a vertex buffer free. */
  storage?: boolean;
}

/** Ranges of an array's elements, each as a start and then a count. Objects would be garbage in every frame. */
export type Changes = ArrayLike<number>;

export const UNCHANGED: Changes = new Uint32Array();

/** An instanced attribute that can be filled, and can grow, from within a hook. */
export interface InstanceBuffer {
  readonly attribute: InstancedBufferAttribute;
  /** With the same array as last time, only `changes` are uploaded. */
  update(array: TypedArray, changes: Changes): void;
  dispose(): void;
}

/** Changes an object for the length of one draw. It may be undone and done again around a nested one. */
export interface Change {
  apply(): void;
  undo(): void;
}

export interface Adapter {
  readonly isWebGPU: boolean;
  /** Whether its buffers went with a lost context. */
  readonly isLost: boolean;
  /** How deeply the present pass is nested in others that have not reached the GPU yet. */
  readonly depth: number;
  /** Whether the renderer behaves as the members below assume. The first call finds out, and warns if not. */
  check(draw: Draw): boolean;
  /** Whether the shader may go by the number of the instance, which culling would change. */
  readsInstanceIndex(draw: Draw): boolean;
  /** Whether the geometry and that many instanced attributes come near the limit on vertex buffers. */
  isNearBufferLimit(geometry: BufferGeometry, instanced: number): boolean;
  /** Whether matrices for that many rows can be a storage buffer. */
  fitsStorage(rows: number): boolean;
  createBuffer(format: BufferFormat, array: TypedArray, draw: Draw): InstanceBuffer;
  /** Gives the object's geometry further attributes. Other users of the geometry never see them. */
  addAttributes(object: Mesh, draw: Draw, attributes: Record<string, AnyAttribute>, nearBufferLimit: boolean): Change;
  /** Called at the end of a draw, while the object still shows `shown`. */
  drawn(object: Mesh, draw: Draw, shown: Shown | undefined): void;
}

let warned = false;

export function warnOfFallback(renderer: string, revision: string): void {
  if (warned) return;
  warned = true;
  console.warn(
    `myriad-mesh: the ${renderer} of three.js r${revision} does not work as expected, so meshes are drawn without culling, sorting or levels. A newer myriad-mesh may support it.`,
  );
}
