/** What the GPU tells after the call that asked or caused it. */

import { closeTicket, openTicket } from '../engine/host.js';
import { rootEngine } from '../engine/root.js';
import { MYR_ERROR_SHADER, MYR_OK } from '../generated/abi.js';

/** Settles with one answer. `fault` gives the error, if any, that has made the answer worthless meanwhile. */
export function ask<T>(
  method: string,
  request: (ticket: number) => void,
  read: (first: number, second: number) => T,
  fault: () => Error | undefined,
): Promise<T> {
  const engine = rootEngine();
  return new Promise((resolve, reject) => {
    const ticket = openTicket((status, first, second) => {
      closeTicket(ticket);
      // An exception must not unwind the engine, which is on the stack.
      try {
        const error = fault() ?? (status !== MYR_OK && engine.error(method, status));
        if (error) reject(error);
        else resolve(read(first, second));
      } catch (error) {
        reject(error);
      }
    });
    request(ticket);
  });
}

/** Returns a ticket that does not keep `owner` alive. Nor must `listener`. */
export function listenWeakly<T extends object>(
  owner: T,
  listener: (owner: T, status: number, message: number) => void,
): number {
  const reference = new WeakRef(owner);
  return openTicket((status, message) => {
    const target = reference.deref();
    if (target) listener(target, status, message);
  });
}

/** `prefix` goes before a compiler's message. */
export function lateError(method: string, prefix: string, status: number, message: number): Error {
  const engine = rootEngine();
  return status === MYR_ERROR_SHADER
    ? new Error(`${prefix} ${engine.readString(message)}`)
    : engine.error(method, status);
}
