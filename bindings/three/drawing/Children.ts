import { type ArrayCamera, type BufferGeometry, type Camera, type Layers, type Object3D, Sphere } from 'three';
import { myr_sphere } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { syncShape } from '../../mesh/sync.js';
import type { Owner } from '../common.js';
import { threeEngine } from '../engine.js';
import type { Adapter, Draw } from './adapter.js';
import type { DrawSource } from './DrawTarget.js';
import { FallbackMesh } from './FallbackMesh.js';
import { TARGET } from './hooks.js';
import { usesNodes } from './nodesHandler.js';
import { type Part, PartMesh, Parts, withSphereOf } from './Parts.js';
import { formatOf, isBlended, levelGeometries, METHOD, type Plan, refuseInstancedAttributes } from './plan.js';

/** The cameras of an `ArrayCamera`, if a renderer can be made to draw an object for one of them alone. */
function camerasOf(camera: Camera): Camera[] | undefined {
  const { cameras = [], isMultiViewCamera } = camera as Partial<ArrayCamera>;
  const distinct = new Set([camera, ...cameras].map(({ layers }) => layers)).size > cameras.length;
  return distinct && !isMultiViewCamera ? cameras : undefined;
}

/** The owner's layers, but for a test that the other cameras fail. */
function layersFor(camera: Camera, cameras: Camera[], ofOwner: Layers): Layers {
  const isOther = (layers: Layers) => layers !== camera.layers && cameras.some((each) => each.layers === layers);
  return Object.assign(Object.create(ofOwner), { test: (layers: Layers) => !isOther(layers) && ofOwner.test(layers) });
}

const NO_MESHES: readonly PartMesh[] = [];
const NO_BLOCKS: readonly number[] = [];

interface ChildSource extends DrawSource {
  updateChildren(camera: Camera): void;
}

/** Shares a mesh's instances out among itself and its children, before each render. */
export class Children {
  /** A renderer has failed its adapter's check. */
  checkFailed = false;
  fallback: FallbackMesh | undefined;
  /** A renderer draws all cameras of an `ArrayCamera` at once, and each needs its own order. */
  sortsByCamera = false;
  readonly #state: MeshState;
  readonly #parent: Object3D;
  readonly #source: ChildSource;
  #holder: Parts | undefined;
  /** Whether WebGLRenderer drew last, and whether it has ever drawn with a node material in place of the mesh's. */
  #onGl = false;
  #overriddenByNodes = false;
  /** Spare ones too: WebGPURenderer drops a pipeline with its last user. */
  #meshes = NO_MESHES;
  /** Those of them that have a part, and the source's stillness when they got it. */
  #shown = NO_MESHES;
  #chosenAt = 0;
  /** What their spheres were worked out from. */
  #geometrySphere: Sphere | undefined;
  /** Whether the children draw the part that is usually the mesh's own. */
  #drawAll = false;
  #blocks = NO_BLOCKS;
  #blocksVersion: number | undefined;
  #blocksChanged = false;

  constructor(state: MeshState, parent: Object3D, source: ChildSource) {
    this.#state = state;
    this.#parent = parent;
    this.#source = source;
  }

  /** Whether the renderer in use cannot be given other attributes in a hook. */
  get fallsBack(): boolean {
    return (
      this.checkFailed || (this.#onGl && (this.#overriddenByNodes || usesNodes((this.#state.owner as Owner).material)))
    );
  }

  noteDraw({ isWebGPU }: Adapter, { scene }: Draw): void {
    this.#onGl = !isWebGPU;
    this.#overriddenByNodes ||= !isWebGPU && usesNodes(scene?.overrideMaterial ?? null);
  }

  /** Adds or removes the child that holds the others. */
  place(plan: Plan): void {
    const { chunked, levels } = this.#state;
    this.sortsByCamera &&= plan.listed;
    if (chunked || levels.length > 0 || plan.pieces > 1 || this.sortsByCamera || (this.fallsBack && !plan.stock)) {
      this.#holder ??= new Parts((camera) => this.#source.updateChildren(camera));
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
    if (this.fallsBack && !plan.stock) this.#showFallback(plan, beforeFallback);
    else this.#showParts(plan, camera);
  }

  /** What the mesh itself draws. */
  ownPart({ listed }: Plan): Part | undefined {
    return this.#drawAll ? undefined : { level: 0, block: listed ? undefined : 0, piece: 0 };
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
  #parts({ listed, pieces }: Plan, levels: number): Part[] {
    const parts: Part[] = [];
    for (let i = 0, count = listed ? levels : this.blocks().length; i < count; i++) {
      for (let piece = 0; piece < pieces; piece++)
        parts.push(listed ? { level: levels - 1 - i, piece } : { level: 0, block: i, piece });
    }
    return this.#drawAll ? parts : parts.filter(({ level, piece }) => level + piece > 0);
  }

  #showParts(plan: Plan, camera: Camera): void {
    const state = this.#state;
    const owner = state.owner as Owner;
    const geometries = levelGeometries(state);
    this.fallback?.dispose();
    this.fallback = undefined;
    this.#start(geometries);
    const stillness = this.#source.stillness();
    const isStill = stillness !== 0 && stillness === this.#chosenAt;
    if (!isStill) this.#choose(plan, camera, geometries.length);
    this.#chosenAt = stillness;
    const shown = this.#shown;
    const isAssigned = state.chunked && state.bounds.putAssignedSphere(METHOD) !== 0;
    const ofGeometry = isAssigned ? undefined : geometries[0].boundingSphere;
    const keepsSpheres = isStill && ofGeometry && this.#geometrySphere?.equals(ofGeometry);
    if (!keepsSpheres) this.#geometrySphere = ofGeometry ? new Sphere().copy(ofGeometry) : undefined;
    for (let i = 0; i < shown.length; i++) {
      const mesh = shown[i];
      const { level, block, camera: ofPart } = mesh.part;
      mesh.follow(owner, withSphereOf(geometries[level], geometries[0]));
      if (ofPart) mesh.layers = layersFor(ofPart, camerasOf(camera) ?? [], owner.layers);
      const version = this.versionOf(mesh.part);
      if (keepsSpheres && version === mesh.sphereVersion) continue;
      mesh.sphereVersion = version;
      this.#putSphere(mesh.boundingSphere as Sphere, block === undefined ? 0 : this.#blocks[block], isAssigned);
    }
    this.#holder?.showForThisTask(shown);
  }

  /** Gives each part a child. */
  #choose(plan: Plan, camera: Camera, levels: number): void {
    const owner = this.#state.owner as Owner;
    const ordered = plan.listed && isBlended(owner.material);
    const cameras = (ordered && this.sortsByCamera && camerasOf(camera)) || [];
    // The mesh was made before its children, so it would be drawn before the farther levels.
    this.#drawAll = this.#state.chunked || (ordered && levels > 1) || cameras.length > 0;
    const parts = this.#parts(plan, levels);
    const all =
      cameras.length > 0 ? cameras.flatMap((each) => parts.map((part) => ({ ...part, camera: each }))) : parts;
    this.#shown = all.map((part, i) => {
      const mesh = this.#meshes[i] ?? new PartMesh(owner, this.#source);
      mesh.part = part;
      mesh[TARGET]().forgetDraw();
      return mesh;
    });
    if (this.#shown.length > this.#meshes.length) this.#meshes = this.#shown;
  }

  #showFallback(plan: Plan, beforeDraw: () => void): void {
    const state = this.#state;
    const geometry = state.ownGeometry as BufferGeometry;
    this.#start([geometry]);
    this.fallback ??= new FallbackMesh(state, beforeDraw);
    for (const view of state.views) view.flush(METHOD, 'draw');
    const mesh = this.fallback.update(formatOf(state, plan, geometry, true));
    this.#putSphere(mesh.boundingSphere as Sphere, 0, state.bounds.putAssignedSphere(METHOD) !== 0);
    this.#holder?.showForThisTask([mesh]);
  }

  #start(geometries: BufferGeometry[]): void {
    const state = this.#state;
    if (state.chunked) for (const geometry of geometries) refuseInstancedAttributes(METHOD, geometry, state.attributes);
    syncShape(METHOD, state, 'bounds', 'sphere');
  }

  /** What a renderer culls and sorts the block's instances by, or with 0 all. An assigned sphere is in the scratch space. */
  #putSphere(sphere: Sphere, block: number, isAssigned: boolean): void {
    const state = this.#state;
    const engine = threeEngine();
    const { doubles, pointer } = engine.scratch;
    if (!state.chunked) {
      sphere.copy(state.bounds.sphere.get(METHOD) as Sphere);
      return;
    }
    if (!isAssigned) engine.check(METHOD, engine.c._myr_mesh_loose_sphere(state.mesh(METHOD), block, pointer));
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
