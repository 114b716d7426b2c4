/** Runs a collection, and lets its finalizers run. It needs the browser's `gc`. */
export async function collectGarbage() {
  await (globalThis.TestUtils?.gc() ?? gc({ type: 'major', execution: 'async' }));
  await new Promise((resolve) => setTimeout(resolve, 10));
}
