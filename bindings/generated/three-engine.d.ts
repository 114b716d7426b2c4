export default function createEngine(options: { wasmMemory: WebAssembly.Memory; host: object }): unknown;
