import { type ArrayCamera, type BufferGeometry, type Camera, type Layers, type Object3D, Sphere } from 'three';
import { MYR_COLUMN_OPACITY, myr_sphere } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { syncShape } from '../../mesh/sync.js';
import type { Materials, Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import type { Adapter, Draw } from './adapter.js';
import { ChildHolder } from './ChildHolder.js';
import type { DrawSource } from './DrawTarget.js';
import { FallbackMesh } from './FallbackMesh.js';
import { withSphereOf } from './geometries.js';
import { TARGET } from './hooks.js';
import { addedLevel, isBlended, levelGeometries, materialOf, shadowGeometryOf, someMaterial } from './levels.js';
import { usesNodes } from './nodesHandler.js';
import { prepareOpacity, withOpacity } from './opacity.js';
import { type Part, PartMesh } from './PartMesh.js';
import { formatOf, goesByDistance, METHOD, type Plan, refuseInstancedAttributes } from './plan.js';
import type { DrawnSubset } from './SubsetMembers.js';

/** The cameras of an `ArrayCamera`, if a renderer can be made to draw an object for one of them alone. */
function separableCameras(camera: Camera): Camera[] | undefined {
  const { cameras = [], isMultiViewCamera } = camera as Partial<ArrayCamera>;
  const distinct = new Set([camera, ...cameras].map(({ layers }) => layers)).size > cameras.length;
  return distinct && !isMultiViewCamera ? cameras : undefined;
}

/** The owner's layers, but for a test that the other cameras fail. */
function layersFor(camera: Camera, cameras: Camera[], ofOwner: Layers): Layers {
  const isOther = (layers: Layers) => layers !== camera.layers && cameras.some((each) => each.layers === layers);
  return Object.assign(Object.create(ofOwner), { test: (layers: Layers) => !isOther(layers) && ofOwner.test(layers) });
}

/** With an array of materials, a renderer draws nothing of a geometry that has no groups. */
function shadowMaterial(material: Materials, { groups }: BufferGeometry): Materials {
  return Array.isArray(material) && groups.length === 0 ? (material.find(Boolean) ?? material) : material;
}

const NO_MESHES: readonly PartMesh[] = [];
const NO_BLOCKS: readonly number[] = [];

export interface ChildSource extends DrawSource {
  updateChildren(camera: Camera): void;
}

/** Shares a mesh's instances out among itself and its children, or a subset's among its children, before each render. */
export class Children {
  /** A renderer has failed its adapter's check. */
  checkFailed = false;
  fallback: FallbackMesh | undefined;
  /** A renderer draws all cameras of an `ArrayCamera` at once, and each needs its own order. */
  sortsByCamera = false;
  readonly subset: DrawnSubset | undefined;
  readonly #state: MeshState;
  readonly #parent: Object3D;
  readonly #source: ChildSource;
  #holder: ChildHolder | undefined;
  /** Whether WebGLRenderer drew last, and whether it has ever drawn with a node material in place of the mesh's. */
  #onGl = false;
  #overriddenByNodes = false;
  /** Spare ones too: WebGPURenderer drops a pipeline with its last user. */
  #meshes = NO_MESHES;
  /** Those of them that have a part, and the source's `setupId` when they got it. */
  #shown = NO_MESHES;
  #chosenAt = 0;
  /** What their spheres were worked out from. */
  #geometrySphere: Sphere | undefined;
  /** Whether the children draw the part that is usually the mesh's own. */
  #drawAll = false;
  #blocks = NO_BLOCKS;
  #blocksVersion: number | undefined;
  #blocksChanged = false;

  constructor(state: MeshState, parent: Object3D, source: ChildSource, subset?: DrawnSubset) {
    this.subset = subset;
    this.#state = state;
    this.#parent = parent;
    this.#source = source;
  }

  /** Whether the renderer in use cannot be given other attributes in a hook. */
  get fallsBack(): boolean {
    return (
      this.checkFailed || (this.#onGl && (this.#overriddenByNodes || someMaterial(this.#state, this.subset, usesNodes)))
    );
  }

  noteDraw({ isWebGPU }: Adapter, { scene }: Draw): void {
    this.#onGl = !isWebGPU;
    this.#overriddenByNodes ||= !isWebGPU && usesNodes(scene?.overrideMaterial ?? null);
  }

  /** Adds or removes the child that holds the others. */
  place(plan: Plan): void {
    const { chunked, hasOtherShapes } = this.#state;
    this.sortsByCamera &&= plan.listed;
    const hasParts = chunked || hasOtherShapes || plan.hasOpacity || plan.spans > 1 || this.sortsByCamera;
    // Only the holder learns of the viewer before WebGPURenderer draws shadows.
    if (hasParts || goesByDistance(this.#state) || this.subset || (this.fallsBack && !plan.stock)) {
      this.#holder ??= new ChildHolder((camera) => this.#source.updateChildren(camera));
      this.#holder.keepLastIn(this.#parent);
    } else {
      this.remove();
    }
  }

  remove(): void {
    if (!this.#holder) return;
    this.#disposeMeshes();
    this.#holder.leave();
    this.#holder = undefined;
  }

  /** Chooses the children for a render. A fallback mesh calls `beforeFallback` for each of its draws. */
  update(plan: Plan, camera: Camera, beforeFallback: () => void): void {
    this.#holder?.showForThisTask(this.meshesFor(plan, camera, beforeFallback));
  }

  /** The children that would draw now. */
  meshesFor(plan: Plan, camera: Camera | undefined, beforeFallback: () => void): readonly PartMesh[] {
    return this.fallsBack && !plan.stock
      ? [this.#updateFallback(plan, beforeFallback)]
      : this.#updateParts(plan, camera);
  }

  /** What the mesh itself draws. */
  ownPart({ listed }: Plan): Part | undefined {
    return this.#drawAll ? undefined : { level: 0, block: listed ? undefined : 0, span: 0 };
  }

  /** The addresses of the blocks that are drawn. */
  blocks(): readonly number[] {
    const { c } = threeEngine();
    const pool = this.#state.currentPool(METHOD);
    const { blocksVersion } = this.#state.rows;
    if (this.#blocksVersion === blocksVersion) return this.#blocks;
    this.#blocksVersion = blocksVersion;
    this.#blocksChanged = true;
    const blocks: number[] = [];
    for (let block = c._myr_pool_next_drawn_block(pool, 0); block; block = c._myr_pool_next_drawn_block(pool, block))
      blocks.push(block);
    this.#blocks = blocks;
    return blocks;
  }

  /** Moves with the rows of the part's chunk, for as long as the blocks are those of the last `blocks`. */
  versionOf({ block }: Part): number {
    const { rows } = this.#state;
    return block === undefined ? rows.version : rows.versionOf(this.#blocks[block]);
  }

  takeBlocksChanged(): boolean {
    const changed = this.#blocksChanged;
    this.#blocksChanged = false;
    return changed;
  }

  /** The farthest level first: renderers draw what is equally deep in the order of its making. */
  #parts(plan: Plan, levels: number): Part[] {
    const { subset } = this;
    const spans = subset ? Math.ceil(subset.size / plan.spanRows) : plan.spans;
    const count = plan.listed ? levels : subset ? 1 : this.blocks().length;
    const parts: Part[] = [];
    for (let i = 0; i < count; i++) {
      for (let span = 0; span < spans; span++)
        parts.push(plan.listed || subset ? { level: count - 1 - i, span } : { level: 0, block: i, span });
    }
    return parts;
  }

  #updateParts(plan: Plan, camera: Camera | undefined): readonly PartMesh[] {
    const state = this.#state;
    const geometries = levelGeometries(state);
    this.fallback?.dispose();
    this.fallback = undefined;
    this.#syncGeometries(geometries);
    const setupId = this.#source.setupId();
    const isUnchanged = setupId !== 0 && setupId === this.#chosenAt;
    if (!isUnchanged) this.#choose(plan, camera, geometries.length);
    this.#chosenAt = setupId;
    const shown = this.#shown;
    const isAssigned = (state.chunked || !!this.subset) && state.bounds.putAssignedSphere(METHOD) !== 0;
    const ofGeometry = isAssigned ? undefined : geometries[0].boundingSphere;
    const keepsSpheres = isUnchanged && ofGeometry && this.#geometrySphere?.equals(ofGeometry);
    if (!keepsSpheres) this.#geometrySphere = ofGeometry ? new Sphere().copy(ofGeometry) : undefined;
    for (let i = 0; i < shown.length; i++) {
      const mesh = shown[i];
      const { block, camera: ofPart } = mesh.part;
      this.#follow(mesh, plan, geometries);
      if (ofPart && camera) mesh.layers = layersFor(ofPart, separableCameras(camera) ?? [], mesh.layers);
      const version = this.versionOf(mesh.part);
      if (keepsSpheres && version === mesh.sphereVersion) continue;
      mesh.sphereVersion = version;
      this.#putSphere(mesh.boundingSphere as Sphere, block === undefined ? 0 : this.#blocks[block], isAssigned);
    }
    return shown;
  }

  #follow(mesh: PartMesh, plan: Plan, geometries: BufferGeometry[]): void {
    const { level, isShadow } = mesh.part;
    const material = materialOf(this.#state, level, this.subset);
    const castShadow = addedLevel(this.#state, level)?.castShadow;
    const ofShadow = shadowGeometryOf(this.#state, level);
    if (isShadow && ofShadow) {
      mesh.follow(ofShadow, shadowMaterial(material, ofShadow), castShadow);
    } else {
      const geometry = withSphereOf(geometries[level], geometries[0]);
      mesh.follow(geometry, plan.hasOpacity ? withOpacity(material) : material, castShadow);
      if (ofShadow) mesh.castShadow = false;
    }
  }

  /** Gives each part a child. */
  #choose(plan: Plan, camera: Camera | undefined, levels: number): void {
    const state = this.#state;
    const { subset } = this;
    const ordered = plan.listed && someMaterial(state, subset, isBlended);
    const cameras = (ordered && this.sortsByCamera && camera && separableCameras(camera)) || [];
    // The mesh was made before its children, so it would be drawn before the farther levels.
    this.#drawAll = state.chunked || !!subset || plan.hasOpacity || (ordered && levels > 1) || cameras.length > 0;
    const parts = this.#parts(plan, levels);
    const seen = this.#drawAll ? parts : parts.filter(({ level, span }) => level + span > 0);
    const all =
      cameras.length > 0
        ? cameras.flatMap((each) => seen.map((part): Part => ({ ...part, camera: each })))
        : seen.slice();
    for (const part of parts) if (shadowGeometryOf(state, part.level)) all.push({ ...part, isShadow: true });
    this.#shown = all.map((part, i) => {
      const mesh = this.#meshes[i] ?? new PartMesh(state.owner as Owner, this.#source, subset);
      mesh.part = part;
      mesh[TARGET]().forgetDraw();
      return mesh;
    });
    if (this.#shown.length > this.#meshes.length) this.#meshes = this.#shown;
  }

  #updateFallback(plan: Plan, beforeDraw: () => void): PartMesh {
    const state = this.#state;
    const geometry = state.ownGeometry as BufferGeometry;
    this.#syncGeometries([geometry]);
    this.fallback ??= new FallbackMesh(state, this.subset, beforeDraw);
    for (const view of state.views) view.flush(METHOD, 'draw');
    const format = formatOf(state, plan, geometry, true);
    const own = materialOf(state, 0, this.subset);
    const material = plan.hasOpacity ? withOpacity(own) : own;
    for (const each of plan.hasOpacity ? [material].flat() : []) {
      const name = prepareOpacity(state, each, geometry, !this.#onGl, false);
      if (name) format.columns.push({ name, column: MYR_COLUMN_OPACITY, itemSize: 1 });
    }
    const mesh = this.fallback.update(format, material);
    this.#putSphere(mesh.boundingSphere as Sphere, 0, state.bounds.putAssignedSphere(METHOD) !== 0);
    return mesh;
  }

  #syncGeometries(geometries: BufferGeometry[]): void {
    const state = this.#state;
    if (state.chunked) for (const geometry of geometries) refuseInstancedAttributes(METHOD, geometry, state.attributes);
    syncShape(METHOD, state, 'bounds', 'sphere');
  }

  /** What a renderer culls and sorts the block's instances by, or with 0 all. An assigned sphere is in the scratch space. */
  #putSphere(sphere: Sphere, block: number, isAssigned: boolean): void {
    const state = this.#state;
    const engine = threeEngine();
    const { doubles, pointer } = engine.scratch;
    const { subset } = this;
    if (!state.chunked && !subset) {
      sphere.copy(state.bounds.sphere.get(METHOD) as Sphere);
      return;
    }
    if (!isAssigned && subset) engine.check(METHOD, engine.c._myr_subset_loose_sphere(subset.pointer, pointer));
    else if (!isAssigned) engine.check(METHOD, engine.c._myr_mesh_loose_sphere(state.mesh(METHOD), block, pointer));
    sphere.center.fromArray(doubles, myr_sphere.center / 8);
    sphere.radius = doubles[myr_sphere.radius / 8];
  }

  dispose(): void {
    this.#disposeMeshes();
    this.checkFailed = this.#overriddenByNodes = false;
  }

  #disposeMeshes(): void {
    for (const mesh of this.#meshes) mesh.dispose();
    this.fallback?.dispose();
    this.fallback = undefined;
    this.#drawAll = false;
    this.#meshes = this.#shown = NO_MESHES;
    this.#chosenAt = 0;
    if (this.#holder) this.#holder.children = [];
  }
}
