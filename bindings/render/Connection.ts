import { rootEngine } from '../engine/root.js';
import { type Backend, type Canvas, openWebGL2, openWebGPU, requestDevice } from './backends.js';

interface Owner {
  announce(type: 'lost' | 'restored'): void;
}

const LONGEST_PAUSE_MS = 5000;

/** Keeps an engine renderer supplied with a context or device, through losses. It keeps its owner alive only while lost. */
export class Connection {
  readonly #canvas: Canvas;
  readonly #antialias: boolean;
  readonly #owner: WeakRef<Owner>;
  /** An app that pauses until 'restored' may be held by nothing but that listener. */
  #waiting: Owner | undefined;
  readonly #pointer: number;
  readonly #closing = new AbortController();
  /** Unset while lost. */
  #backend: Backend | undefined;
  #pause = 0;
  #openedAt = 0;

  constructor(canvas: Canvas, backend: Backend, antialias: boolean, owner: WeakRef<Owner>) {
    this.#canvas = canvas;
    this.#antialias = antialias;
    this.#owner = owner;
    this.#pointer = backend.pointer;
    this.#adopt(backend);
    if (backend.device) return;
    const { signal } = this.#closing;
    const onLost = (event: Event): void => {
      // Otherwise the browser would never restore it.
      event.preventDefault();
      this.#lose();
    };
    canvas.addEventListener('webglcontextlost', onLost, { signal });
    canvas.addEventListener('webglcontextrestored', () => this.#reopen(false), { signal });
  }

  #adopt(backend: Backend): void {
    this.#backend = backend;
    this.#openedAt = performance.now();
    backend.device?.lost.then(() => {
      if (performance.now() - this.#openedAt > LONGEST_PAUSE_MS) this.#pause = 0;
      // First, so that a listener that throws cannot prevent it.
      this.#reopenLater(true);
      this.#lose();
    });
  }

  #lose(): void {
    const engine = rootEngine();
    if (!this.#backend) return;
    // At once: a restored context takes the deletion of its former objects for an error.
    engine.c._myr_renderer_lose(this.#pointer);
    this.#release();
    this.#waiting = this.#owner.deref();
    this.#waiting?.announce('lost');
  }

  #release(): void {
    this.#backend?.release();
    this.#backend = undefined;
  }

  /** The pause grows while no device is to be had, or while each is soon lost again. */
  #reopenLater(webgpu: boolean): void {
    if (this.#closing.signal.aborted) return;
    setTimeout(() => this.#reopen(webgpu), this.#pause);
    this.#pause = Math.min(this.#pause * 2 + 50, LONGEST_PAUSE_MS);
  }

  async #reopen(webgpu: boolean): Promise<void> {
    const engine = rootEngine();
    try {
      const device = webgpu && (await requestDevice());
      if (this.#backend || this.#closing.signal.aborted) {
        if (device) device.destroy();
        return;
      }
      const fresh = device
        ? openWebGPU(this.#canvas, this.#antialias, device)
        : openWebGL2(this.#canvas, this.#antialias);
      engine.c._myr_renderer_restore(this.#pointer, fresh.pointer);
      this.#adopt(fresh);
    } catch {
      this.#reopenLater(webgpu);
      return;
    }
    const owner = this.#waiting;
    this.#waiting = undefined;
    owner?.announce('restored');
  }

  close(): void {
    const engine = rootEngine();
    this.#closing.abort();
    this.#waiting = undefined;
    engine.c._myr_renderer_destroy(this.#pointer);
    this.#release();
  }
}
