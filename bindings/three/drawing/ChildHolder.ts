/** Puts our children under a mesh, where renderers find them and tools do not. */
import { type Camera, LOD, Object3D } from 'three';
import type { PartMesh } from './PartMesh.js';

/** Renderers skip an object whose `visible` is false, and exporters one whose `visible` is falsy. */
export function hideFromTools(object: Object3D): void {
  Object.assign(object, { visible: null, matrixAutoUpdate: false });
}

/** Renderers update an `LOD` as they list a camera's objects, and never while they look for what casts shadows. */
function runWhenListed(lod: LOD, update: (camera: Camera) => void): LOD {
  lod.update = update;
  lod.layers.enableAll();
  hideFromTools(lod);
  return lod;
}

/** A hidden object to hold children, and one to follow it, which shows it once a camera's objects have been listed. */
function createShadowHolder(): [Object3D, LOD] {
  const holder = new Object3D();
  return [holder, runWhenListed(new LOD(), () => hideFromTools(holder))];
}

/**
 * The one child that holds the others. It is an `LOD`, since renderers tell those the camera before they look at their
 * children. Traversals, searches, rays, copies and most exporters pass it by.
 */
export class ChildHolder extends LOD {
  private shadowHolder: [Object3D, LOD] | undefined;

  constructor(update: (camera: Camera) => void) {
    super();
    runWhenListed(this, update);
  }

  /** No render outlasts its task. Afterwards the children go, so that tools which read `children` do not find them. */
  showForThisTask(meshes: readonly PartMesh[]): void {
    if (this.children.length === 0 && meshes.length > 0) queueMicrotask(() => Object.assign(this, { children: [] }));
    for (let i = 0; i < meshes.length; i++) meshes[i].parent = this;
    this.children = meshes.at(-1)?.part.isShadow ? this.withShadowsApart(meshes) : meshes.slice();
  }

  /** Those that only cast shadows come last. */
  private withShadowsApart(meshes: readonly PartMesh[]): Object3D[] {
    const first = meshes.findIndex(({ part }) => part.isShadow);
    this.shadowHolder ??= createShadowHolder();
    Object.assign(this.shadowHolder[0], { visible: false, children: meshes.slice(first) });
    return [...meshes.slice(0, first), ...this.shadowHolder];
  }

  /** Makes this the last child of `parent`, with no event. */
  keepLastIn(parent: Object3D): void {
    if (parent.children.at(-1) === this) return;
    this.leave();
    parent.children.push(this);
    this.parent = parent;
  }

  leave(): void {
    const children = this.parent?.children ?? [];
    if (children.includes(this)) children.splice(children.indexOf(this), 1);
    this.parent = null;
  }

  override traverse(): void {}

  override traverseVisible(): void {}

  override getObjectByProperty(): undefined {}

  override getObjectsByProperty(_name: string, _value: unknown, result: Object3D[] = []): Object3D[] {
    return result;
  }

  override updateMatrixWorld(): void {}

  override raycast(): false {
    return false;
  }

  /** `Object3D.copy` adds a clone of every child. This one leaves again at once. */
  override clone(): this {
    const clone = new Object3D();
    clone.addEventListener('added', () => clone.removeFromParent());
    return clone as this;
  }
}

/** The children that the caller added. */
export function callersChildren(object: Object3D): Object3D[] {
  return object.children.filter((child) => !(child instanceof ChildHolder));
}
