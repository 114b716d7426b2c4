/** The engine of the three.js entry, which has no renderer. */
import { Engine } from '../engine/Engine.js';
import type { ThreeFunctions } from '../generated/abi.js';
import createModule from '../generated/three-engine.js';

let engine: Engine<ThreeFunctions> | undefined;

/** Starts it on first use. */
export function threeEngine(): Engine<ThreeFunctions> {
  engine ??= new Engine(createModule);
  return engine;
}
