/** Tells what kind of browser this is, and why the engine could not start in it. */

const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];
/** Adds a type section whose one function returns a v128, which only engines with SIMD accept. */
const SIMD_MODULE = [...EMPTY_MODULE, 1, 5, 1, 96, 0, 1, 123];

function mayCompile(): boolean {
  try {
    return !!new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
  } catch {
    return false;
  }
}

export function explainFailure(cause: unknown): string {
  if (typeof WebAssembly !== 'object') return 'this browser has no WebAssembly, or has it switched off; switch it on.';
  if (!mayCompile())
    return "the page may not run WebAssembly; add 'wasm-unsafe-eval' to script-src in its content security policy.";
  if (!WebAssembly.validate(new Uint8Array(SIMD_MODULE)))
    return 'this browser has no WebAssembly SIMD; use a newer one.';
  if (cause instanceof RangeError) return 'the browser has no memory for its heap; close other tabs.';
  return `this browser refused its WebAssembly (${cause}); use a newer one.`;
}

/** Chromium calls itself AppleWebKit too, but has stayed at version 537. */
export function isWebKit(): boolean {
  return globalThis.navigator?.userAgent?.includes('AppleWebKit/6') ?? false;
}
