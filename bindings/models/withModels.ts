import { whole } from '../arguments.js';
import { addInstance } from '../mesh/addInstance.js';
import type { HandleMembers } from '../mesh/InstanceMembers.js';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import type { ColorLike, MatrixLike } from '../shapes.js';
import type { ModelSet } from './ModelSet.js';

/** What a batched mesh adds, but for `addModel`, whose shapes differ between the entries. */
export interface ModelMembers {
  /** Removes its instances too, and returns their number. */
  removeModel(model: number): number;
  /** In rising order. */
  models(): Uint32Array;
  /** The handles of its instances, in storage order. */
  instancesOf(model: number): Uint32Array;
  /** Returns the instance's handle. */
  addInstance(model: number, matrix?: MatrixLike | null, color?: ColorLike | null): number;
  getInstanceModel(handle: number): number;
  /** The handle and all else stay. */
  setInstanceModel(handle: number, model: number): this;
}

export function modelOf(method: string, state: MeshState, handle: number): number {
  const { engine } = state;
  const pool = state.currentPool(method);
  engine.check(method, engine.c._myr_pool_get_model(pool, whole(method, 'handle', handle), engine.resultPointer));
  return engine.result();
}

export function withModels<Base extends Constructor<HandleMembers>>(base: Base): Constructor<ModelMembers> & Base {
  abstract class WithModels extends base implements ModelMembers {
    removeModel(model: number): number {
      return (this[STATE]().models as ModelSet).remove('removeModel', whole('removeModel', 'model', model));
    }

    models(): Uint32Array {
      const state = this[STATE]();
      state.currentPool('models');
      return Uint32Array.from((state.models as ModelSet).models.keys());
    }

    instancesOf(model: number): Uint32Array {
      const method = 'instancesOf';
      const { engine } = this[STATE]();
      const pool = this[STATE]().currentPool(method);
      const find = (handles: number) =>
        engine.check(method, engine.c._myr_pool_instances_of(pool, model, handles, engine.resultPointer));
      whole(method, 'model', model);
      find(0);
      try {
        const handles = engine.temporary(method, engine.result(), 4);
        find(handles);
        return engine.readWords(handles, engine.result());
      } finally {
        engine.freeTemporaries();
      }
    }

    addInstance(model: number, matrix?: MatrixLike | null, color?: ColorLike | null): number {
      return addInstance(this[STATE](), whole('addInstance', 'model', model), matrix, color);
    }

    getInstanceModel(handle: number): number {
      return modelOf('getInstanceModel', this[STATE](), handle);
    }

    setInstanceModel(handle: number, model: number): this {
      const method = 'setInstanceModel';
      const state = this[STATE]();
      const pool = state.currentPool(method);
      const { c } = state.engine;
      state.edited(method, c._myr_pool_set_model(pool, whole(method, 'handle', handle), whole(method, 'model', model)));
      return this;
    }
  }
  return WithModels;
}
