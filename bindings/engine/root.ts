/** The engine of the root entry, which has the renderer. */
import type { RootFunctions } from '../generated/abi.js';
import createModule from '../generated/root-engine.js';
import { Engine } from './Engine.js';

interface Registry<T> {
  create(object: T, extra?: object): number;
  release(id: number): void;
}

/** The parts of Emscripten's glue through which C is given a context or a device. */
interface Glue {
  GL: {
    registerContext(context: WebGL2RenderingContext, attributes: { majorVersion: 2 }): number;
    counter: number;
    getNewId(table: unknown[]): number;
    makeContextCurrent(context: number): boolean;
    deleteContext(context: number): void;
  };
  WebGPU: {
    mgrDevice: Registry<GPUDevice>;
    mgrQueue: Registry<GPUQueue>;
    mgrSurface: Registry<GPUCanvasContext>;
    mgrTextureView: Registry<GPUTextureView>;
    /** The names, by their numbers in C. */
    TextureFormat: string[];
  };
}

let engine: Engine<RootFunctions & Glue> | undefined;

/** @internal Starts it on first use. */
export function rootEngine(): Engine<RootFunctions & Glue> {
  engine ??= new Engine(createModule);
  return engine;
}
