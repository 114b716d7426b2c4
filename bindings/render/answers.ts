/** What the GPU tells after the call that asked or caused it. */

import { closeTicket, openTicket } from '../engine/host.js';
import { rootEngine } from '../engine/root.js';
import { MYR_ERROR_GPU_LOST, MYR_ERROR_SHADER, MYR_OK } from '../generated/abi.js';

/** A lost GPU is no fault of the caller's. */
export function checkUnlessLost(method: string, status: number): void {
  if (status !== MYR_ERROR_GPU_LOST) rootEngine().check(method, status);
}

/** Settles with one answer. `fault` gives the error, if any, that has made the answer worthless. */
export function ask<T>(
  method: string,
  request: (ticket: number) => void,
  read: (first: number, second: number) => T,
  fault: (status: number, first: number) => Error | undefined,
): Promise<T> {
  const engine = rootEngine();
  return new Promise((resolve, reject) => {
    const ticket = openTicket((status, first, second) => {
      closeTicket(ticket);
      // An exception must not unwind the engine, which is on the stack.
      try {
        const error = fault(status, first) ?? (status !== MYR_OK && engine.error(method, status));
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
