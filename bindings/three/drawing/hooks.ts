/** Runs the caller's `onBeforeRender` and its like together with ours. */
import { type BufferGeometry, type Camera, type Material, Object3D, type Scene, type WebGLRenderer } from 'three';
import type { Draw } from './adapter.js';
import type { DrawTarget } from './DrawTarget.js';
import { callersMaterial } from './opacity.js';

/** The key of a function that gives the `DrawTarget` of an object that we draw. */
export const TARGET = Symbol('myriad-mesh target');

export const HOOKS = ['onBeforeRender', 'onAfterRender', 'onBeforeShadow', 'onAfterShadow'] as const;

export type HookName = (typeof HOOKS)[number];
type Drawn = Object3D & { [TARGET]?: () => DrawTarget };
type Hook = ((this: Object3D, ...parameters: never[]) => void) & { [CALLERS]?: Hook | null };

/** The key, on each of our hooks, of the caller's that it runs, or of null. */
const CALLERS = Symbol('myriad-mesh hook');

function isOurs(hook: Hook | undefined): boolean {
  return hook?.[CALLERS] !== undefined;
}

/** WebGPURenderer goes on to call onBeforeRender for a shadow too. */
export function isForUs(
  renderer: { isWebGLRenderer?: boolean; isWebGPURenderer?: boolean } | undefined,
  isShadowHook: boolean,
) {
  return renderer?.isWebGLRenderer || (!isShadowHook && renderer?.isWebGPURenderer);
}

export function drawOf(isShadowHook: boolean, parameters: unknown[]): Draw {
  const renderer = parameters[0] as WebGLRenderer;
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

function hasOurPair(object: Object3D, isShadowHook: boolean): boolean {
  if (isShadowHook) return isOurs(object.onBeforeShadow) && isOurs(object.onAfterShadow);
  return isOurs(object.onBeforeRender) && isOurs(object.onAfterRender);
}

function runCallers(hook: Hook, object: Drawn, parameters: unknown[]): void {
  const run = () => Reflect.apply(hook, object, parameters);
  if (object[TARGET]) object[TARGET]().withOwnMembers(run);
  else run();
}

/**
 * Our hook called `name`. The caller's runs outside it, and sees the object as it is. A child that draws a part of a
 * mesh gives `ownerOf` instead, and runs the hook that the mesh has at that time.
 */
export function createHook(name: HookName, callers?: Hook, ownerOf?: (child: never, name: HookName) => Object3D): Hook {
  const isShadowHook = name.endsWith('Shadow');
  const isBefore = name.startsWith('onBefore');
  // The parameters are spelled out, since an array of them would be garbage in every draw.
  function hook(this: Drawn, renderer: never, second: never, c: never, d: never, e: never, f: never, g: never): void {
    const target = this[TARGET]?.();
    if (!isBefore && target?.isBeingDrawn && isForUs(renderer, isShadowHook) && hasOurPair(this, isShadowHook))
      target.end();
    const object = ownerOf ? ownerOf(this as never, name) : this;
    const theirs = ownerOf ? callersHook(object, name) : callers;
    if (theirs) {
      const parameters = [renderer, second === this ? object : second, c, d, callersMaterial(e), f, g];
      runCallers(theirs, object, isShadowHook ? parameters : parameters.slice(0, -1));
    }
    // With only one of the pair ours, a draw would never end.
    if (!isBefore || !target || !hasOurPair(this, isShadowHook)) return;
    if (target.repeat(renderer, isShadowHook ? undefined : second) || !isForUs(renderer, isShadowHook)) return;
    target.begin(drawOf(isShadowHook, [renderer, second, c, d, e, f]));
  }
  return Object.assign(hook, { [CALLERS]: callers ?? null });
}

/** What the caller wants to run as the object's hook, if anything. */
export function callersHook(object: Object3D, name: HookName): Hook | undefined {
  const hook: Hook | undefined = object[name];
  if (hook === Object3D.prototype[name]) return undefined;
  return isOurs(hook) ? (hook[CALLERS] ?? undefined) : hook;
}

export function hasOurHooks(object: Object3D): boolean {
  return hasOurPair(object, false) && hasOurPair(object, true);
}

/** Chains ours with each hook that the caller or a subclass has given the object, and with later ones in its place. */
export function chainHooks(object: Object3D): void {
  for (const name of HOOKS) {
    if (isOurs(object[name])) continue;
    let hook: Hook;
    const set = (callers: Hook) => {
      hook = isOurs(callers) ? callers : createHook(name, callers);
    };
    set(object[name]);
    Object.defineProperty(object, name, { get: () => hook, set, configurable: true, enumerable: true });
  }
}
