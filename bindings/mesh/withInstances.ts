import {
  boolean,
  number,
  putBox,
  putCamera,
  putColor,
  putMatrix,
  putSphere,
  putVector,
  takeMatrix,
  takeVector,
  whole,
} from '../arguments.js';
import {
  MYR_COLUMN_COLOR,
  MYR_COLUMN_MATRIX,
  MYR_COLUMN_OPACITY,
  MYR_COLUMN_VISIBLE,
  MYR_OK,
} from '../generated/abi.js';
import { loadColor, loadMatrix, storeMatrix } from '../plainRows.js';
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
import { addAttribute, removeAttribute } from './attributes.js';
import { boundsOf } from './Bounds.js';
import { addInstances, allHandles, type InstanceData, removeInstances, updateInstances } from './bulk.js';
import type { InstanceMembers } from './InstanceMembers.js';
import { setMaxDistance } from './levels.js';
import { type MeshState, STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';
import type { AttributeOptions } from './options.js';
import { findHandles, type QueryOptions } from './queries.js';
import { type InstanceRecord, restoreInstance, takeInstance } from './records.js';
import { loadSnapshot, saveSnapshot } from './snapshots.js';
import { releaseCaches } from './sync.js';

/** Leaves the instance's value in the scratch space. */
function readByHandle(method: string, state: MeshState, handle: number, column: number): void {
  const { engine } = state;
  const pool = state.readLinksOf(method, whole(method, 'handle', handle));
  engine.check(method, engine.c._myr_pool_get(pool, handle, column, engine.scratch.pointer));
}

/** Writes the value that is in the scratch space. */
function writeByHandle(method: string, state: MeshState, handle: number, column: number): void {
  const { c, scratch } = state.engine;
  state.edited(
    method,
    c._myr_pool_set(state.currentPool(method), whole(method, 'handle', handle), column, scratch.pointer),
  );
}

export function withInstances<Base extends Constructor>(base: Base): Constructor<InstanceMembers> & Base {
  abstract class WithInstances extends base implements InstanceMembers {
    declare [STATE]: () => MeshState;
    declare perObjectFrustumCulled: boolean;
    declare sortObjects: boolean;

    get instanceCount(): number {
      const state = this[STATE]();
      state.pool('instanceCount');
      return state.rows.instanceCount;
    }

    get capacity(): number {
      const state = this[STATE]();
      state.currentPool('capacity');
      return state.rows.capacity;
    }

    get maxCapacity(): number {
      const { engine } = this[STATE]();
      return engine.c._myr_pool_max_capacity(this[STATE]().currentPool('maxCapacity'));
    }

    removeInstance(handle: number): this {
      const method = 'removeInstance';
      const state = this[STATE]();
      state.edited(method, state.engine.c._myr_pool_remove(state.currentPool(method), whole(method, 'handle', handle)));
      return this;
    }

    hasInstance(handle: number): boolean {
      const { engine } = this[STATE]();
      const pool = this[STATE]().currentPool('hasInstance');
      return number('hasInstance', 'handle', handle) >>> 0 === handle && engine.c._myr_pool_has(pool, handle) !== 0;
    }

    handles(): Uint32Array {
      return allHandles('handles', this[STATE]());
    }

    addInstances(data: InstanceData): Uint32Array {
      return addInstances('addInstances', this[STATE](), data);
    }

    updateInstances(handles: ArrayLike<number> | null, data: InstanceData): this {
      updateInstances('updateInstances', this[STATE](), handles, data);
      return this;
    }

    removeInstances(handles: ArrayLike<number>): this {
      removeInstances('removeInstances', this[STATE](), handles);
      return this;
    }

    clearInstances(): this {
      this[STATE]().clear('clearInstances');
      return this;
    }

    getInstanceMatrix<T extends Matrix | NumberArray>(handle: number, target: T): T {
      const { scratch, scratchRows } = this[STATE]().engine;
      readByHandle('getInstanceMatrix', this[STATE](), handle, MYR_COLUMN_MATRIX);
      return loadMatrix(target, scratchRows, 0) ? target : takeMatrix('getInstanceMatrix', scratch.floats, target);
    }

    setInstanceMatrix(handle: number, matrix: MatrixLike): this {
      const { scratch, scratchRows } = this[STATE]().engine;
      if (!storeMatrix(matrix, scratchRows, 0)) putMatrix('setInstanceMatrix', 'matrix', matrix, scratch.floats);
      writeByHandle('setInstanceMatrix', this[STATE](), handle, MYR_COLUMN_MATRIX);
      return this;
    }

    getInstanceColor<T extends Rgb | NumberArray>(handle: number, target: T): T {
      const { scratch, scratchRows } = this[STATE]().engine;
      readByHandle('getInstanceColor', this[STATE](), handle, MYR_COLUMN_COLOR);
      return loadColor(target, scratchRows, 0)
        ? target
        : takeVector('getInstanceColor', scratch.floats, target, 3, 'rgb');
    }

    setInstanceColor(handle: number, color: ColorLike): this {
      const { scratch } = this[STATE]().engine;
      putColor('setInstanceColor', 'color', color, scratch.floats);
      writeByHandle('setInstanceColor', this[STATE](), handle, MYR_COLUMN_COLOR);
      return this;
    }

    getInstanceOpacity(handle: number): number {
      readByHandle('getInstanceOpacity', this[STATE](), handle, MYR_COLUMN_OPACITY);
      return this[STATE]().engine.scratch.floats[0];
    }

    setInstanceOpacity(handle: number, opacity: number): this {
      this[STATE]().engine.scratch.floats[0] = number('setInstanceOpacity', 'opacity', opacity);
      writeByHandle('setInstanceOpacity', this[STATE](), handle, MYR_COLUMN_OPACITY);
      return this;
    }

    getInstanceVisible(handle: number): boolean {
      const { scratch } = this[STATE]().engine;
      readByHandle('getInstanceVisible', this[STATE](), handle, MYR_COLUMN_VISIBLE);
      return scratch.floats[0] !== 0;
    }

    setInstanceVisible(handle: number, visible: boolean): this {
      const { scratch } = this[STATE]().engine;
      scratch.floats[0] = boolean('setInstanceVisible', 'visible', visible) ? 1 : 0;
      writeByHandle('setInstanceVisible', this[STATE](), handle, MYR_COLUMN_VISIBLE);
      return this;
    }

    getInstanceAttribute(handle: number, name: string): number | number[];
    getInstanceAttribute<T extends NumberArray | Vector2 | Rgb>(handle: number, name: string, target: T): T;
    getInstanceAttribute(handle: number, name: string, target?: object): unknown {
      const { scratch } = this[STATE]().engine;
      const method = 'getInstanceAttribute';
      const { column, itemSize } = this[STATE]().attribute(method, name);
      readByHandle(method, this[STATE](), handle, column);
      if (target === undefined && itemSize === 1) return scratch.floats[0];
      return takeVector(
        method,
        scratch.floats,
        target === undefined ? [] : target,
        itemSize,
        (target as Rgb | undefined)?.r === undefined ? 'xyzw' : 'rgba',
      );
    }

    setInstanceAttribute(handle: number, name: string, value: AttributeValue): this {
      const { scratch } = this[STATE]().engine;
      const method = 'setInstanceAttribute';
      const { column, itemSize } = this[STATE]().attribute(method, name);
      if (typeof value === 'number' && itemSize === 1) scratch.floats[0] = value;
      else
        putVector(
          method,
          name,
          value,
          scratch.floats,
          0,
          itemSize,
          (value as Rgb | undefined)?.r === undefined ? 'xyzw' : 'rgba',
        );
      writeByHandle(method, this[STATE](), handle, column);
      return this;
    }

    addAttribute(name: string, options: AttributeOptions): this {
      addAttribute('addAttribute', this[STATE](), name, options);
      return this;
    }

    removeAttribute(name: string): this {
      removeAttribute('removeAttribute', this[STATE](), name);
      return this;
    }

    reserve(capacity: number): this {
      const { engine } = this[STATE]();
      this[STATE]().edited(
        'reserve',
        engine.c._myr_pool_reserve(this[STATE]().currentPool('reserve'), whole('reserve', 'capacity', capacity)),
      );
      return this;
    }

    shrinkToFit(): this {
      const { engine } = this[STATE]();
      this[STATE]().edited('shrinkToFit', engine.c._myr_pool_shrink_to_fit(this[STATE]().currentPool('shrinkToFit')));
      return this;
    }

    defragment(): number {
      const { engine } = this[STATE]();
      const moved = engine.c._myr_pool_defragment(this[STATE]().currentPool('defragment'));
      this[STATE]().edited('defragment', MYR_OK);
      return moved;
    }

    takeInstance(handle: number): InstanceRecord {
      return takeInstance('takeInstance', this[STATE](), handle);
    }

    restoreInstance(record: InstanceRecord): this {
      restoreInstance('restoreInstance', this[STATE](), record);
      return this;
    }

    serialize(): Uint8Array {
      const { engine } = this[STATE]();
      return saveSnapshot('serialize', engine, this[STATE]().readLinks('serialize'));
    }

    deserialize(bytes: ArrayBufferLike | ArrayBufferView): this {
      const { engine } = this[STATE]();
      loadSnapshot('deserialize', engine, this[STATE]().currentPool('deserialize'), bytes);
      this[STATE]().replaced('deserialize');
      return this;
    }

    get boundingBox(): Box {
      return this[STATE]().bounds.box.get('boundingBox');
    }

    // three.js's constructors assign to properties before the mesh has a state.
    set boundingBox(box: Box | null) {
      this[STATE]?.().bounds.box.set('boundingBox', box);
    }

    get boundingSphere(): Sphere {
      return this[STATE]().bounds.sphere.get('boundingSphere');
    }

    set boundingSphere(sphere: Sphere | null) {
      this[STATE]?.().bounds.sphere.set('boundingSphere', sphere);
    }

    computeBoundingBox(): void {
      this[STATE]().bounds.box.compute('computeBoundingBox');
    }

    computeBoundingSphere(): void {
      this[STATE]().bounds.sphere.compute('computeBoundingSphere');
    }

    boundsOf<T extends Box>(handles: ArrayLike<number>, target?: T): T {
      return boundsOf('boundsOf', this[STATE](), handles, target) as T;
    }

    get maxDistance(): number {
      this[STATE]().pool('maxDistance');
      return this[STATE]().maxDistance;
    }

    set maxDistance(distance: number) {
      setMaxDistance('maxDistance', this[STATE](), distance);
    }

    queryBox(box: { min: VectorLike; max: VectorLike }, options?: QueryOptions): Uint32Array {
      const state = this[STATE]();
      const { c } = state.engine;
      return findHandles('queryBox', state, options, c._myr_mesh_query_box, c._myr_mesh_query_box_exact, (scratch) =>
        putBox('queryBox', scratch, 'box', box),
      );
    }

    querySphere(sphere: { center: VectorLike; radius: number }, options?: QueryOptions): Uint32Array {
      const state = this[STATE]();
      const { c } = state.engine;
      return findHandles(
        'querySphere',
        state,
        options,
        c._myr_mesh_query_sphere,
        c._myr_mesh_query_sphere_exact,
        (scratch) => putSphere('querySphere', scratch, 'sphere', sphere),
      );
    }

    queryFrustum(camera: CameraLike, options?: QueryOptions): Uint32Array {
      const state = this[STATE]();
      const { c } = state.engine;
      return findHandles(
        'queryFrustum',
        state,
        options,
        c._myr_mesh_query_frustum,
        c._myr_mesh_query_frustum_exact,
        (scratch) => putCamera('queryFrustum', scratch, camera),
      );
    }

    dispose(): void {
      releaseCaches('dispose', this[STATE]());
      this[STATE]().dispatch({ type: 'dispose' });
    }

    delete(): void {
      if (this[STATE]().deleted) return;
      this[STATE]().delete();
      this[STATE]().dispatch({ type: 'dispose' });
    }

    isDeleted(): boolean {
      return this[STATE]().deleted;
    }

    [Symbol.dispose](): void {
      this.delete();
    }
  }
  return WithInstances;
}
