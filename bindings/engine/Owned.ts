let registry: FinalizationRegistry<Owned> | undefined;

/** An engine object that is freed by `free`, or else once its owner has been collected. */
export class Owned {
  /** 0 once freed. */
  pointer: number;
  readonly #destroy: (pointer: number) => void;

  /** `destroy` must not refer to `owner`, or that would never be collected. */
  constructor(owner: object, pointer: number, destroy: (pointer: number) => void) {
    this.pointer = pointer;
    this.#destroy = destroy;
    registry ??= new FinalizationRegistry(Owned.#freeCollected);
    registry.register(owner, this, this);
  }

  static #freeCollected(owned: Owned): void {
    owned.free();
  }

  free(): void {
    const { pointer } = this;
    if (!pointer) return;
    this.pointer = 0;
    registry?.unregister(this);
    this.#destroy(pointer);
  }
}
