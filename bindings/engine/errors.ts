/** Errors for arguments that the bindings refuse themselves. */

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const { length } = value as { length?: unknown };
  return typeof length === 'number' ? `an array of length ${length}` : 'an object of another shape';
}

export function wrongType(method: string, subject: string, value: unknown, wanted: string): TypeError {
  return new TypeError(`${method}: ${subject} is ${describe(value)}; pass ${wanted}.`);
}

export function outOfRange(method: string, subject: string, value: unknown, wanted: string): RangeError {
  return new RangeError(`${method}: ${subject} is ${describe(value)}; pass ${wanted}.`);
}
