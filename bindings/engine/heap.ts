/** Reserves an engine's heap. */
import { number, options } from '../arguments.js';
import { MYR_INITIAL_HEAP_PAGES } from '../generated/abi.js';
import { outOfRange } from './errors.js';
import { isWebKit } from './support.js';

export interface Configuration {
  /** The most that each entry's heap may grow to, from 2 MiB to 4 GiB. Default 4 GiB, or 1 GiB in WebKit. */
  maxHeapBytes?: number;
}

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;
/** WebKit fits all heaps and typed arrays of a process into one range of addresses, which 15 heaps of 4 GiB fill. */
const WEBKIT_PAGES = MAX_PAGES / 4;

let wantedPages: number | undefined;
let reserved = false;

/** Holds for both entries, and must come before either is first used. */
export function configure(configuration: Configuration): void {
  const { maxHeapBytes } = options('configure', 'the configuration', configuration, ['maxHeapBytes']);
  if (reserved) throw new Error('configure: the heap is already in use; call this before making the first mesh.');
  if (maxHeapBytes === undefined) return;
  const pages = number('configure', 'maxHeapBytes', maxHeapBytes) / PAGE_BYTES;
  if (!(pages >= MYR_INITIAL_HEAP_PAGES && pages <= MAX_PAGES))
    throw outOfRange('configure', 'maxHeapBytes', maxHeapBytes, 'a number of bytes from 2 MiB to 4 GiB');
  wantedPages = Math.floor(pages);
}

/** Shared memory reserves its maximum at once, which a phone may refuse. */
export function reserveHeap(): { memory: WebAssembly.Memory; maxBytes: number } {
  const wanted = wantedPages ?? (isWebKit() ? WEBKIT_PAGES : MAX_PAGES);
  for (let maximum = wanted; ; maximum = Math.max(maximum >> 1, MYR_INITIAL_HEAP_PAGES)) {
    try {
      const memory = new WebAssembly.Memory({ initial: MYR_INITIAL_HEAP_PAGES, maximum, shared: true });
      reserved = true;
      return { memory, maxBytes: maximum * PAGE_BYTES };
    } catch (error) {
      if (maximum === MYR_INITIAL_HEAP_PAGES) throw error;
    }
  }
}
