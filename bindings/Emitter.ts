import { wrongType } from './engine/errors.js';

export type Listener<Events, Type extends keyof Events, Target> = (
  event: Events[Type] & { type: Type; target: Target },
) => void;

type Listeners = Record<PropertyKey, readonly unknown[] | undefined>;

/** A symbol and a function, since a private field does not work through a `Proxy`. */
const LISTENERS = Symbol('myriad-mesh listeners');

/** Events as in three.js's `EventDispatcher`. */
export class Emitter<Events extends object> {
  /** @internal Each list is replaced, never changed, so that a listener may add or remove others. */
  declare readonly [LISTENERS]: () => Listeners;

  constructor() {
    const listeners: Listeners = Object.create(null);
    Object.defineProperty(this, LISTENERS, { value: () => listeners });
  }

  addEventListener<Type extends keyof Events>(type: Type, listener: Listener<Events, Type, this>): void {
    if (typeof listener !== 'function') throw wrongType('addEventListener', 'listener', listener, 'a function');
    const listeners = this[LISTENERS]();
    if (!this.hasEventListener(type, listener)) listeners[type] = [...(listeners[type] ?? []), listener];
  }

  hasEventListener<Type extends keyof Events>(type: Type, listener: Listener<Events, Type, this>): boolean {
    return this[LISTENERS]()[type]?.includes(listener) ?? false;
  }

  removeEventListener<Type extends keyof Events>(type: Type, listener: Listener<Events, Type, this>): void {
    const listeners = this[LISTENERS]();
    listeners[type] = listeners[type]?.filter((other) => other !== listener);
  }

  /** Returns whether anyone listened. */
  protected dispatchEvent<Type extends keyof Events>(event: Events[Type] & { type: Type }): boolean {
    const listeners = (this[LISTENERS]()[event.type] ?? []) as readonly Listener<Events, Type, this>[];
    for (const listener of listeners) listener.call(this, { ...event, target: this });
    return listeners.length > 0;
  }
}
