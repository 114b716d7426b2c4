import { number, options, putMatrix, whole } from '../arguments.js';
import { Emitter } from '../Emitter.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { closeTicket } from '../engine/host.js';
import { Owned } from '../engine/Owned.js';
import { rootEngine } from '../engine/root.js';
import {
  MYR_CULL_INSTANCES,
  MYR_ERROR_GPU_LOST,
  MYR_ERROR_SHADER,
  MYR_GPU_PARAMS,
  myr_gpu_instances_desc,
  myr_gpu_instances_info,
} from '../generated/abi.js';
import { checkGeometry, type GeometryLike, nativeGeometry } from '../geometry/nativeGeometry.js';
import { identity } from '../plain.js';
import { ask, lateError, listenWeakly } from '../render/answers.js';
import { type Material, nativeMaterial } from '../render/Material.js';
import { Renderer } from '../render/Renderer.js';
import { NATIVE } from '../render/RenderItems.js';
import type { Matrix } from '../shapes.js';
import { type GPUInstanceData, type GPUReadout, putInstanceData, takeReadout } from './instanceData.js';

/** The WGSL sees `struct Instance { matrix: mat4x4f, color: vec4f, data: vec4f }`, `params`, `time` and `random()`. */
export interface GPUInstancesOptions {
  /** Default 1024. */
  capacity?: number;
  /** Default: the most that the device allows. */
  maxCapacity?: number;
  /** `fn spawn(serial: u32) -> Instance`, where `serial` counts up from 0. */
  spawn?: string;
  /** `fn update(instance: ptr<function, Instance>, dt: f32) -> bool`. False removes it. May call `emit(child)`. */
  update?: string;
}

interface GPUInstancesEvents {
  /** The WGSL did not compile, or the GPU had no memory for a growth. */
  error: { error: Error };
  /** The instances went with the device. Emitting and adding go on. */
  lost: object;
}

const CLASS = 'GPUDynamicInstances';

function putDesc(method: string, chosen: GPUInstancesOptions, ticket: number): number {
  const engine = rootEngine();
  const { scratch } = engine;
  const desc = myr_gpu_instances_desc;
  const words = new Uint32Array(desc.sizeof / 4);
  const { capacity, maxCapacity, spawn, update } = options(method, 'options', chosen, [
    'capacity',
    'maxCapacity',
    'spawn',
    'update',
  ]);
  // Zero would ask for the default, and a buffer cannot be empty.
  if (capacity !== undefined) words[desc.capacity / 4] = whole(method, 'capacity', capacity) || 1;
  if (maxCapacity === 0) throw outOfRange(method, 'maxCapacity', 0, 'a whole number from 1');
  if (maxCapacity !== undefined) words[desc.max_capacity / 4] = whole(method, 'maxCapacity', maxCapacity);
  for (const [name, source] of [
    ['spawn', spawn],
    ['update', update],
  ] as const) {
    if (source !== undefined && typeof source !== 'string') throw wrongType(method, name, source, 'a string of WGSL');
    words[desc[name] / 4] = engine.temporaryString(method, source);
  }
  words[desc.user / 4] = ticket;
  scratch.words.set(words);
  return scratch.pointer;
}

function destroyer(ticket: number): (pointer: number) => void {
  const engine = rootEngine();
  return (pointer) => {
    closeTicket(ticket);
    engine.c._myr_gpu_instances_destroy(pointer);
  };
}

/** Instances that compute shaders spawn, update, remove and cull. No call but `read` waits for the GPU. */
export class GPUDynamicInstances extends Emitter<GPUInstancesEvents> {
  geometry: GeometryLike;
  material: Material | undefined;
  visible = true;
  /** Each instance by itself. */
  frustumCulled = true;
  matrixWorld: Matrix = identity();

  readonly #params = new Float32Array(MYR_GPU_PARAMS);
  readonly #renderer: Renderer;
  readonly #owned: Owned;
  #shaderError: Error | undefined;

  constructor(renderer: Renderer, geometry: GeometryLike, material?: Material, chosen: GPUInstancesOptions = {}) {
    super();
    const method = `new ${CLASS}`;
    if (!((renderer as unknown) instanceof Renderer))
      throw wrongType(method, 'renderer', renderer, 'one from createRenderer()');
    const pointer = renderer[NATIVE](method);
    if (renderer.info.backend !== 'webgpu')
      throw new Error(`${method}: the renderer is on WebGL2, which has no compute shaders; use DynamicInstancedMesh.`);
    this.geometry = checkGeometry(method, geometry);
    if (material != null) nativeMaterial(method, material);
    this.material = material ?? undefined;
    this.#renderer = renderer;
    const engine = rootEngine();
    const ticket = listenWeakly(this, GPUDynamicInstances.#onStatus);
    try {
      engine.check(
        method,
        engine.c._myr_js_gpu_instances_create(pointer, putDesc(method, chosen, ticket), engine.resultPointer),
      );
    } catch (error) {
      closeTicket(ticket);
      throw error;
    } finally {
      engine.freeTemporaries();
    }
    this.#owned = new Owned(this, engine.result(), destroyer(ticket));
  }

  static #onStatus(instances: GPUDynamicInstances, status: number, message: number): void {
    const error = status === MYR_ERROR_GPU_LOST ? undefined : lateError(CLASS, `${CLASS}:`, status, message);
    if (status === MYR_ERROR_SHADER) instances.#shaderError = error;
    // Not from inside the engine, where a listener must not call it.
    queueMicrotask(() => {
      if (instances.isDeleted() || !instances.#renderer[NATIVE]()) return;
      if (!error) instances.dispatchEvent({ type: 'lost' });
      else if (!instances.dispatchEvent({ type: 'error', error })) console.error(error);
    });
  }

  #pointer(method: string): number {
    if (this.isDeleted()) throw new TypeError(`${method}: these instances have been disposed of; make new ones.`);
    return this.#owned.pointer;
  }

  /** The pointer, for a call that needs the GPU. */
  #running(method: string): number {
    const pointer = this.#pointer(method);
    this.#renderer[NATIVE](method);
    if (this.#shaderError) throw this.#shaderError;
    return pointer;
  }

  #info(method: string): DataView {
    const engine = rootEngine();
    const { scratch } = engine;
    engine.c._myr_gpu_instances_get_info(scratch.pointer, this.#pointer(method));
    return scratch.data;
  }

  /** Sixteen floats to write into, which the next `step` gives the WGSL as `params[0]` to `params[15]`. */
  get params(): Float32Array {
    return this.#params;
  }

  /** The live instances, as last heard from the GPU: a frame or two ago. */
  get count(): number {
    return this.#info('count').getUint32(myr_gpu_instances_info.count, true);
  }

  /** The running total of instances that found no room, as last heard. */
  get dropped(): number {
    return this.#info('dropped').getFloat64(myr_gpu_instances_info.dropped, true);
  }

  get capacity(): number {
    return this.#info('capacity').getUint32(myr_gpu_instances_info.capacity, true);
  }

  get maxCapacity(): number {
    return this.#info('maxCapacity').getUint32(myr_gpu_instances_info.max_capacity, true);
  }

  reserve(capacity: number): this {
    const engine = rootEngine();
    engine.check(
      'reserve',
      engine.c._myr_gpu_instances_reserve(this.#running('reserve'), whole('reserve', 'capacity', capacity)),
    );
    return this;
  }

  /** Has the next `step` spawn `count` more. */
  emit(count: number): this {
    const engine = rootEngine();
    engine.check('emit', engine.c._myr_gpu_instances_emit(this.#running('emit'), whole('emit', 'count', count)));
    return this;
  }

  /** Takes effect at once. */
  addInstances(data: GPUInstanceData): this {
    const engine = rootEngine();
    const method = 'addInstances';
    try {
      const given = putInstanceData(method, data);
      engine.check(method, engine.c._myr_gpu_instances_add(this.#running(method), given));
    } finally {
      engine.freeTemporaries();
    }
    return this;
  }

  /** Updates every instance, then adds those that were emitted. */
  step(dt: number): this {
    const engine = rootEngine();
    const { scratch } = engine;
    const pointer = this.#running('step');
    scratch.floats.set(this.#params);
    engine.check('step', engine.c._myr_gpu_instances_step(pointer, number('step', 'dt', dt), scratch.pointer));
    return this;
  }

  /** A copy of the instances as they are now. */
  async read(): Promise<GPUReadout> {
    const engine = rootEngine();
    const pointer = this.#running('read');
    const request = (ticket: number): void => engine.c._myr_js_gpu_instances_read(pointer, ticket);
    return ask('read', request, takeReadout, () => this.#shaderError);
  }

  /** Frees the instances and all that holds them. It leaves the geometry and material alone, and is final. */
  dispose(): void {
    this.#owned.free();
  }

  /** Whether `dispose` has been called. */
  isDeleted(): boolean {
    return this.#owned.pointer === 0;
  }

  /** @internal The engine's mesh, with the properties as they are now. */
  [NATIVE](method: string, renderer: object): number {
    const engine = rootEngine();
    const { scratch } = engine;
    const pointer = this.#pointer(method);
    const mesh = engine.c._myr_gpu_instances_mesh(pointer);
    if (renderer !== this.#renderer)
      throw new TypeError(`${method}: a ${CLASS} is of another renderer; draw it with the one it was made for.`);
    // Sends what was added while the device was lost. If that fails, the next step says why.
    engine.c._myr_gpu_instances_emit(pointer, 0);
    engine.c._myr_mesh_set_geometry(
      mesh,
      this.geometry ? nativeGeometry(method, engine, this.geometry, 'triangles').owned.pointer : 0,
    );
    putMatrix(method, 'matrixWorld', this.matrixWorld, scratch.doubles);
    engine.check(method, engine.c._myr_mesh_set_world(mesh, scratch.pointer));
    engine.c._myr_mesh_set_flags(mesh, this.frustumCulled ? MYR_CULL_INSTANCES : 0);
    return mesh;
  }
}
