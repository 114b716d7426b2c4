/** Runs the caller's `onBeforeRender` and its like together with ours. */
import type { BufferGeometry, Camera, Material, Object3D, Scene, WebGLRenderer } from 'three';
import type { Draw } from './adapter.js';
import type { DrawTarget } from './DrawTarget.js';

/** The key of a function that gives the `DrawTarget` of an object that we draw. */
export const TARGET = Symbol('myriad-mesh target');

export const HOOKS = ['onBeforeRender', 'onAfterRender', 'onBeforeShadow', 'onAfterShadow'] as const;

export type HookName = (typeof HOOKS)[number];
type Hook = (this: Object3D, ...parameters: never[]) => void;
type Drawn = Object3D & { [TARGET]?: () => DrawTarget };

/** Our hooks, each with the caller's that it runs. */
const chained = new WeakMap<Hook, Hook | undefined>();

function drawOf(isShadowHook: boolean, parameters: unknown[]): Draw | undefined {
  const renderer = parameters[0] as WebGLRenderer & { isWebGLRenderer?: boolean; isWebGPURenderer?: boolean };
  // WebGPURenderer goes on to call onBeforeRender for a shadow too.
  if (!renderer?.isWebGLRenderer && (isShadowHook || !renderer?.isWebGPURenderer)) return undefined;
  const shift = +isShadowHook;
  const scene = isShadowHook ? undefined : (parameters[1] as Scene);
  return {
    renderer,
    scene,
    camera: parameters[2 + shift] as Camera,
    geometry: parameters[3 + shift] as BufferGeometry,
    material: parameters[4 + shift] as Material,
    isShadow: isShadowHook || (!!scene?.overrideMaterial && 'isShadowPassMaterial' in scene.overrideMaterial),
    viewer: isShadowHook ? (parameters[2] as Camera) : undefined,
  };
}

/** Our hook called `name`. The caller's runs outside it, and sees the object as it is. */
export function createHook(name: HookName, callers?: Hook): Hook {
  const isShadowHook = name.endsWith('Shadow');
  const [before, after] = HOOKS.filter((each) => each.endsWith('Shadow') === isShadowHook);
  function hook(this: Drawn, ...parameters: never[]): void {
    const target = this[TARGET]?.();
    // With only one of the pair ours, a draw would never end.
    const draw = target && chained.has(this[before]) && chained.has(this[after]) && drawOf(isShadowHook, parameters);
    if (draw && name === after) target.end();
    if (callers && target) target.asItIs(() => callers.apply(this, parameters));
    else callers?.apply(this, parameters);
    if (draw && name === before) target.begin(draw);
  }
  chained.set(hook, callers);
  return hook;
}

/** What the caller wants to run as the object's hook, if anything. */
export function callersHook(object: Object3D, name: HookName): Hook | undefined {
  const hook: Hook = object[name];
  return chained.has(hook) ? chained.get(hook) : hook;
}

export function hasOurHooks(object: Object3D): boolean {
  const { onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow } = object;
  return (
    chained.has(onBeforeRender) &&
    chained.has(onAfterRender) &&
    chained.has(onBeforeShadow) &&
    chained.has(onAfterShadow)
  );
}

/** Chains ours with each hook that the caller or a subclass has given the object, and with later ones in its place. */
export function chainHooks(object: Object3D): void {
  for (const name of HOOKS) {
    if (chained.has(object[name])) continue;
    let hook: Hook;
    const set = (callers: Hook) => {
      hook = chained.has(callers) ? callers : createHook(name, callers);
    };
    set(object[name]);
    Object.defineProperty(object, name, { get: () => hook, set, configurable: true, enumerable: true });
  }
}
