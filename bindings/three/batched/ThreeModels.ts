import type { BufferGeometry, Material, Object3D, Raycaster } from 'three';
import { MYR_SIDE_NONE } from '../../generated/abi.js';
import type { MeshOwner, MeshState } from '../../mesh/MeshState.js';
import type { BatchedIntersection } from '../../mesh/queries.js';
import { copyOfGeometry, type GeometryCopy } from '../../models/geometryCopy.js';
import { ModelSet } from '../../models/ModelSet.js';
import type { AddedPart } from '../../models/nativeModel.js';
import type { Part, Skin } from '../../models/shapes.js';
import type { Motion } from '../animation/animatedModel.js';
import { ThreePlaybacks } from '../animation/ThreePlaybacks.js';
import { threeEngine } from '../engine.js';
import { interpolate, sideOf } from '../raycast.js';
import { type GeometryRange, SharedBuffers } from './SharedBuffers.js';
import { checkInstancedAttributes, checkShareable, type VertexData, vertexDataOf } from './vertexData.js';

export type BatchedOwner = Object3D & MeshOwner & { material: Material };

/** What parts are drawn with in place of the mesh's own. */
export interface Settings
  extends Partial<
    Pick<Object3D, 'castShadow' | 'receiveShadow' | 'renderOrder' | 'customDepthMaterial' | 'customDistanceMaterial'>
  > {
  layers?: number;
  motion?: Motion;
  /** Given by a traversal. */
  material?: Material;
}

export interface SharedCopy extends GeometryCopy, GeometryRange {
  buffer: number;
  firstIndex: number;
  isFlat: boolean;
  /** If it is skinned. The arrays are needed only while its model is added, to tell copies of one geometry apart. */
  skin: WeakRef<Skin> | undefined;
}

function setSkin(method: string, geometry: number, { joints, weights }: Skin): void {
  const engine = threeEngine();
  try {
    const [ofJoints, ofWeights] = [joints, weights].map((values) =>
      engine.temporaryArray(method, Float32Array, values),
    );
    engine.check(method, engine.c._myr_geometry_set_skin(geometry, ofJoints, ofWeights));
  } finally {
    engine.freeTemporaries();
  }
}

/** The models of a three.js mesh, whose geometries lie in shared buffers. */
export class ThreeModels extends ModelSet<SharedCopy> {
  override readonly playbacks = new ThreePlaybacks(this.state);
  /** Most meshes need one. A number is used again once its last geometry has gone. */
  readonly buffers: ({ shared: SharedBuffers; geometries: number } | undefined)[] = [];

  constructor(state: MeshState, source?: ThreeModels) {
    super(state, source);
    for (const each of source?.buffers ?? [])
      this.buffers.push(each && { shared: new SharedBuffers('copy', each.shared), geometries: each.geometries });
  }

  buffersAt(number: number | undefined): SharedBuffers {
    return this.buffers[number as number]?.shared as SharedBuffers;
  }

  /** The material with that number, as it is drawn. */
  materialAt(number: number): Material {
    const { material, settings } = this.materials.at(number) ?? {};
    return (settings as Settings | undefined)?.material ?? (material as Material) ?? this.#ofMesh;
  }

  get #ofMesh(): Material {
    return (this.state.owner as BatchedOwner).material;
  }

  /** three.js shades a geometry without normals flat. Only some materials need vertices of their own for that. */
  #needsFlatNormals({ geometry, material = this.#ofMesh }: Part): boolean {
    if ((geometry as BufferGeometry).attributes.normal?.count) return false;
    return [material]
      .flat()
      .some((each) => each && !Reflect.get(each, 'flatShading') && !('isMeshBasicMaterial' in each));
  }

  protected override checkPart(method: string, { geometry, material = this.#ofMesh }: Part): void {
    checkInstancedAttributes(method, geometry as BufferGeometry, [material].flat());
  }

  protected override serves({ isFlat, skin }: SharedCopy, part: Part): boolean {
    return skin?.deref() === part.skin && isFlat === this.#needsFlatNormals(part);
  }

  protected copyGeometry(method: string, part: Part): SharedCopy {
    const { engine } = this.state;
    const { skin } = part;
    const geometry = part.geometry as BufferGeometry;
    const isFlat = this.#needsFlatNormals(part);
    checkShareable(method, geometry, isFlat);
    const { copy, arrays } = copyOfGeometry(method, engine, geometry);
    try {
      const data = vertexDataOf(method, geometry, arrays, isFlat, skin);
      this.checkIsCurrent(method);
      if (skin) setSkin(method, copy.pointer, skin);
      return { ...copy, ...this.#store(method, data), isFlat, skin: skin && new WeakRef(skin) };
    } catch (error) {
      engine.c._myr_geometry_release(copy.pointer);
      throw error;
    }
  }

  #store(method: string, data: VertexData): GeometryRange & { buffer: number } {
    const { buffers } = this;
    let buffer = buffers.findIndex((each) => each?.shared.accepts(data));
    if (buffer < 0) buffer = buffers.includes(undefined) ? buffers.indexOf(undefined) : buffers.length;
    const chosen = buffers[buffer] ?? { shared: new SharedBuffers(method), geometries: 0 };
    const range = chosen.shared.add(method, data);
    chosen.geometries++;
    buffers[buffer] = chosen;
    return { ...range, buffer };
  }

  protected override releaseGeometry(copy: SharedCopy): void {
    const chosen = this.buffers[copy.buffer];
    chosen?.shared.remove(copy);
    if (!chosen || --chosen.geometries > 0) return;
    chosen.shared.free();
    this.buffers[copy.buffer] = undefined;
  }

  /** The raycaster has tested the mesh's layers, but not those of parts that have their own. */
  protected sideOf(_: string, number: number, { layers }: Raycaster): number {
    const own = (this.materials.at(number)?.settings as Settings | undefined)?.layers;
    return own !== undefined && layers && !(own & layers.mask) ? MYR_SIDE_NONE : sideOf(this.materialAt(number));
  }

  override completeHit(hit: BatchedIntersection, { geometry }: AddedPart<SharedCopy>): void {
    // react-three-fiber tells hits on one object apart by `instanceId` and `index` alone.
    Object.assign(hit, { index: hit.handle });
    if (!geometry.names.includes('uv1')) return;
    const triangle = hit.faceIndex - geometry.firstTriangle;
    const { attribute, ...corners } = this.buffersAt(geometry.buffer).cornersOf('uv1', geometry, triangle);
    Object.assign(hit, { uv1: interpolate(attribute, { ...hit, face: { ...hit.face, ...corners } }) });
  }

  free(): void {
    for (const each of this.buffers.splice(0)) each?.shared.free();
  }
}

export function modelsOf(state: MeshState): ThreeModels {
  return state.models as ThreeModels;
}
