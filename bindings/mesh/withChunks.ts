import { MYR_OK } from '../generated/abi.js';
import { type Group, groupName } from './bulk.js';
import type { InstanceMembers } from './InstanceMembers.js';
import { STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';

/** What a chunked mesh adds. */
export interface ChunkMembers {
  get chunkCount(): number;
  /** Frees the group's chunks. Returns the number of instances removed, which is 0 for an unknown group. */
  removeGroup(group: Group): number;
}

export function withChunks<Base extends Constructor<InstanceMembers>>(base: Base): Constructor<ChunkMembers> & Base {
  abstract class WithChunks extends base implements ChunkMembers {
    get chunkCount(): number {
      const { engine } = this[STATE]();
      return engine.c._myr_pool_chunk_count(this[STATE]().currentPool('chunkCount'));
    }

    removeGroup(group: Group): number {
      const { engine } = this[STATE]();
      const method = 'removeGroup';
      const removed = engine.c._myr_pool_remove_group(
        this[STATE]().currentPool(method),
        engine.temporaryString(method, groupName(method, group)),
      );
      engine.freeTemporaries();
      this[STATE]().edited(method, MYR_OK);
      return removed;
    }
  }
  return WithChunks;
}
