/** Adds custom attributes to a mesh that may have instances, and removes them. */
import { outOfRange, wrongType } from '../engine/errors.js';
import { MYR_ERROR_ATTRIBUTE_NAME, MYR_OK } from '../generated/abi.js';
import type { MeshState } from './MeshState.js';
import { type AttributeOptions, attributeColumns, copyAttribute, putAttributes } from './options.js';

type Declared = [string, AttributeOptions][];

function declare(method: string, state: MeshState, changed: string, attributes: Declared): void {
  state.options = { ...state.options, attributes: Object.fromEntries(attributes) };
  state.attributes = attributeColumns(attributes);
  if (!state.changedAttributes.includes(changed)) state.changedAttributes = [...state.changedAttributes, changed];
  state.revise();
  state.edited(method, MYR_OK);
}

export function addAttribute(method: string, state: MeshState, name: string, given: AttributeOptions): void {
  const { engine } = state;
  if (typeof name !== 'string') throw wrongType(method, 'name', name, 'a string');
  const added: Declared = [[name, copyAttribute(method, name, given)]];
  const pool = state.currentPool(method);
  if (state.attributes.has(name)) throw outOfRange(method, 'name', name, 'one that the mesh does not have yet');
  try {
    const status = engine.c._myr_pool_add_attribute(pool, putAttributes(method, engine, added));
    // C tells the attribute by its number, which means nothing to this caller.
    if (status === MYR_ERROR_ATTRIBUTE_NAME) {
      const cure = engine.readString(engine.c._myr_status_message(status));
      throw new RangeError(`${method}: attribute ${JSON.stringify(name)} ${cure}.`);
    }
    engine.check(method, status);
  } finally {
    engine.freeTemporaries();
  }
  declare(method, state, name, [...Object.entries(state.options.attributes ?? {}), ...added]);
}

export function removeAttribute(method: string, state: MeshState, name: string): void {
  const { engine } = state;
  const pool = state.currentPool(method);
  engine.check(method, engine.c._myr_pool_remove_attribute(pool, state.attribute(method, name).column));
  const kept = Object.entries(state.options.attributes ?? {}).filter(([each]) => each !== name);
  declare(method, state, name, kept);
}
