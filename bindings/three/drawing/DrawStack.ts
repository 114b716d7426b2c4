import type { Change } from './adapter.js';

/** The stacks that this task has used. */
const used: DrawStack[] = [];

/** No draw outlasts its task. One that is still open was cut short by an exception. */
function cleanUp(): void {
  for (const stack of used.splice(0)) {
    stack.isListed = false;
    stack.popTo(0);
  }
}

/** The draws of one object that are under way. WebGPURenderer draws shadows in the middle of a draw, so they nest. */
export class DrawStack<Entry extends Change = Change> {
  isListed = false;
  depth = 0;
  /** Only the last is applied. An undefined one leaves the object as it is, for the caller's own hook. */
  readonly #entries: (Entry | undefined)[] = [undefined];
  readonly #target: { isBeingDrawn: boolean };

  constructor(target: { isBeingDrawn: boolean }) {
    this.#target = target;
  }

  get top(): Entry | undefined {
    return this.depth > 0 ? this.#entries[this.depth - 1] : undefined;
  }

  push(entry: Entry | undefined): void {
    this.top?.undo();
    this.#entries[this.depth++] = entry;
    if (!this.isListed && used.push(this) === 1) queueMicrotask(cleanUp);
    this.isListed = this.#target.isBeingDrawn = true;
    entry?.apply();
  }

  popTo(depth: number): void {
    if (this.depth <= depth) return;
    this.top?.undo();
    while (this.depth > depth) this.#entries[--this.depth] = undefined;
    this.#target.isBeingDrawn = depth > 0;
    this.top?.apply();
  }
}
