import { rootEngine } from '../engine/root.js';
import type { Backend } from './backends.js';
import type { Output } from './Output.js';

interface Owner {
  connectionChanged(type: 'lost' | 'restored'): void;
}

const LONGEST_PAUSE_MS = 5000;

/** Keeps an engine renderer supplied with a context or device, through losses. It keeps its owner alive only while lost. */
export class Connection {
  readonly #output: Output;
  readonly #owner: WeakRef<Owner>;
  /** An app that pauses until 'restored' may be held by nothing but that listener. */
  #waiting: Owner | undefined;
  readonly #pointer: number;
  readonly #closing = new AbortController();
  /** Unset while lost. */
  #backend: Backend | undefined;
  #pause = 0;
  #openedAt = 0;

  constructor(output: Output, backend: Backend, owner: WeakRef<Owner>) {
    this.#output = output;
    this.#owner = owner;
    this.#pointer = backend.pointer;
    this.#adopt(backend);
    const { canvas, isGuest } = output;
    if (backend.device || !canvas) return;
    const { signal } = this.#closing;
    const onLost = (event: Event): void => {
      // Otherwise the browser would never restore it. For a guest, that is its host's choice.
      if (!isGuest) event.preventDefault();
      this.#lose();
    };
    canvas.addEventListener('webglcontextlost', onLost, { signal });
    canvas.addEventListener('webglcontextrestored', () => this.#recover(), { signal });
  }

  /** A host may hear before us that its context is back, and draw at once. */
  catchUp(): void {
    if (!this.#backend && this.#output.hasContext?.()) this.#reopen();
  }

  #adopt(backend: Backend): void {
    this.#backend = backend;
    this.#openedAt = performance.now();
    backend.device?.lost.then(() => {
      if (performance.now() - this.#openedAt > LONGEST_PAUSE_MS) this.#pause = 0;
      // First, so that a listener that throws cannot prevent it.
      if (this.#output.requestDevice) this.#later(() => this.#recover(true));
      this.#lose();
    });
  }

  #lose(): void {
    const engine = rootEngine();
    if (!this.#backend) return;
    // At once: a restored context takes the deletion of its former objects for an error.
    engine.c._myr_renderer_lose(this.#pointer);
    this.#release();
    const owner = this.#owner.deref();
    // A host's device never comes back.
    if (this.#output.canvas) this.#waiting = owner;
    owner?.connectionChanged('lost');
  }

  #release(): void {
    this.#backend?.release();
    this.#backend = undefined;
  }

  /** The pause grows while no device is to be had, or while each is soon lost again. */
  #later(retry: () => void): void {
    if (this.#closing.signal.aborted) return;
    setTimeout(retry, this.#pause);
    this.#pause = Math.min(this.#pause * 2 + 50, LONGEST_PAUSE_MS);
  }

  #reopen(device?: GPUDevice): void {
    if (this.#backend || this.#closing.signal.aborted) {
      device?.destroy();
      return;
    }
    const fresh = this.#output.open(device);
    rootEngine().c._myr_renderer_restore(this.#pointer, fresh.pointer);
    this.#adopt(fresh);
  }

  async #recover(needsDevice = false): Promise<void> {
    try {
      this.#reopen(needsDevice ? await this.#output.requestDevice?.() : undefined);
    } catch {
      this.#later(() => this.#recover(needsDevice));
      return;
    }
    const owner = this.#waiting;
    this.#waiting = undefined;
    owner?.connectionChanged('restored');
  }

  close(): void {
    const engine = rootEngine();
    this.#closing.abort();
    this.#waiting = undefined;
    engine.c._myr_renderer_destroy(this.#pointer);
    this.#release();
  }
}
