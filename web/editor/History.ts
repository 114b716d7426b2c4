import type { InstanceRecord } from 'myriad-mesh';
import * as THREE from 'three';
import type { Thing } from './Village.js';

/** Every edit is a swap between two states, so doing it again undoes it. */
export type Swap = () => void;

/** Takes the things out if they are there, and otherwise puts them back under the same handles. */
export function presence(things: Thing[]): Swap {
  let records: InstanceRecord[] | undefined;
  return () => {
    const taken = records;
    records = taken ? undefined : things.map(({ mesh, handle }) => mesh.takeInstance(handle));
    for (const [i, record] of taken?.entries() ?? []) things[i].mesh.restoreInstance(record);
  };
}

/** Remembers the things' places and colours as they are now. */
export function appearance(things: Thing[]): Swap {
  const read = () =>
    things.map(({ mesh, handle }) => ({
      matrix: mesh.getInstanceMatrix(handle, new THREE.Matrix4()),
      color: mesh.getInstanceColor(handle, new THREE.Color()),
    }));
  let kept = read();
  return () => {
    const current = read();
    for (const [i, { mesh, handle }] of things.entries())
      mesh.setInstanceMatrix(handle, kept[i].matrix).setInstanceColor(handle, kept[i].color);
    kept = current;
  };
}

export class History {
  readonly done: Swap[] = [];
  readonly undone: Swap[] = [];
  #lastSaved: Swap | undefined;

  /** Whether the village is as it was when opened or last saved. */
  get isSaved(): boolean {
    return this.done.at(-1) === this.#lastSaved;
  }

  markSaved(): void {
    this.#lastSaved = this.done.at(-1);
  }

  /** `undo` reverses an edit that has been made. */
  record(undo: Swap): void {
    this.done.push(undo);
    this.undone.length = 0;
  }

  undo(): void {
    this.#swap(this.done, this.undone);
  }

  redo(): void {
    this.#swap(this.undone, this.done);
  }

  #swap(from: Swap[], to: Swap[]): void {
    const swap = from.pop();
    if (!swap) return;
    swap();
    to.push(swap);
  }
}
