import type { Change } from './adapter.js';

/** The stacks that are not empty. */
const open = new Set<DrawStack>();
let cleanUpIsDue = false;

/** No draw outlasts its task. One that is still open was cut short by an exception. */
function cleanUp(): void {
  cleanUpIsDue = false;
  for (const stack of open) stack.popTo(0);
}

/** The draws of one object that are under way. WebGPURenderer draws shadows in the middle of a draw, so they nest. */
export class DrawStack<Entry extends Change = Change> {
  /** Only the last is applied. An undefined one leaves the object as it is, for the caller's own hook. */
  readonly #entries: (Entry | undefined)[] = [];

  get depth(): number {
    return this.#entries.length;
  }

  get top(): Entry | undefined {
    return this.#entries.at(-1);
  }

  push(entry: Entry | undefined): void {
    this.top?.undo();
    this.#entries.push(entry);
    open.add(this);
    if (!cleanUpIsDue) queueMicrotask(cleanUp);
    cleanUpIsDue = true;
    entry?.apply();
  }

  popTo(depth: number): void {
    if (this.depth <= depth) return;
    this.top?.undo();
    while (this.depth > depth) this.#entries.pop();
    if (depth === 0) open.delete(this);
    this.top?.apply();
  }
}
