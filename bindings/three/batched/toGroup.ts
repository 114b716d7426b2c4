/** A batched mesh as stock meshes. */
import { type BufferGeometry, Color, Group, LOD, type Material, Matrix4, Mesh, Object3D } from 'three';
import { MYR_PASS_COLOR, MYR_PASS_SHADOW } from '../../generated/abi.js';
import type { HandleMembers } from '../../mesh/InstanceMembers.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { AddedModel } from '../../models/ModelSet.js';
import type { AddedPart } from '../../models/nativeModel.js';
import type { ModelMembers } from '../../models/withModels.js';
import { jointsNow, skinnedMeshIn } from '../animation/posedMeshes.js';
import { INHERITED } from '../drawing/SubsetMembers.js';
import { type BatchedOwner, modelsOf, type Settings, type SharedCopy, type ThreeModels } from './ThreeModels.js';

type Owner = BatchedOwner & HandleMembers & ModelMembers;
type Part = AddedPart<SharedCopy>;

interface Instance {
  handle: number;
  joints: Matrix4[];
}

/** Sets the matrix, and as nearly as can be the position, rotation and scale, which some exporters read instead. */
function place<T extends Object3D>(object: T, matrix: Matrix4): T {
  matrix.decompose(object.position, object.quaternion, object.scale);
  object.matrix.copy(matrix);
  return Object.assign(object, { matrixAutoUpdate: false, matrixWorldNeedsUpdate: true });
}

/** Makes the meshes, which share geometries and materials where they can. */
class MeshMaker {
  readonly #owner: Owner;
  readonly #models: ThreeModels;
  readonly #geometries = new Map<SharedCopy, Map<string, BufferGeometry>>();
  readonly #tinted = new Map<string, Material>();

  constructor(state: MeshState) {
    this.#owner = state.owner as Owner;
    this.#models = modelsOf(state);
  }

  #geometryOf({ geometry: copy, firstTriangle, triangleCount }: Part): BufferGeometry {
    const end = triangleCount ? firstTriangle + triangleCount : copy.indexCount / 3;
    const key = `${firstTriangle} ${end}`;
    const known = this.#geometries.get(copy) ?? new Map<string, BufferGeometry>();
    const geometry = known.get(key) ?? this.#models.buffersAt(copy.buffer).read(copy, firstTriangle, end);
    this.#geometries.set(copy, known.set(key, geometry));
    return geometry;
  }

  /** An instance's colour and opacity go into a copy of the material. */
  #materialOf(part: Part, handle: number): Material {
    const material = this.#models.materialAt(part.material);
    const color = this.#owner.getInstanceColor(handle, new Color());
    const opacity = this.#owner.getInstanceOpacity(handle);
    if (opacity === 1 && color.r === 1 && color.g === 1 && color.b === 1) return material;
    const key = `${material.uuid} ${color.toArray()} ${opacity}`;
    const known = this.#tinted.get(key);
    if (known) return known;
    const { onBeforeCompile, customProgramCacheKey } = material;
    const copy = Object.assign(material.clone(), {
      onBeforeCompile,
      customProgramCacheKey,
      opacity: material.opacity * opacity,
    });
    (copy as { color?: Color }).color?.multiply(color);
    this.#tinted.set(key, copy);
    return copy;
  }

  #meshOf(part: Part, { handle, joints }: Instance, matrix: Matrix4): Mesh {
    const [geometry, material] = [this.#geometryOf(part), this.#materialOf(part, handle)];
    const mesh = part.geometry.skin ? skinnedMeshIn(joints, geometry, material) : new Mesh(geometry, material);
    const {
      layers,
      material: _,
      motion: __,
      ...settings
    } = (this.#models.materials.at(part.material)?.settings ?? {}) as Settings;
    for (const key of INHERITED) Reflect.set(mesh, key, this.#owner[key]);
    Object.assign(mesh, settings).layers.mask = layers ?? this.#owner.layers.mask;
    const placed = part.joint === undefined ? matrix : matrix.clone().multiply(joints[part.joint]);
    return place(mesh, part.matrix ? new Matrix4().fromArray(part.matrix).premultiply(placed) : placed);
  }

  /** No stock mesh only casts a shadow, so a part whose shadow is another shape's casts its own. */
  #meshesOf({ parts }: AddedModel<SharedCopy>, level: number, instance: Instance, matrix: Matrix4): Mesh[] {
    const own = parts.filter((part) => part.level === level);
    const casts = own.some(({ passes }) => passes & MYR_PASS_SHADOW);
    const seen = own.filter(({ passes, geometry }) => passes & MYR_PASS_COLOR && geometry.indexCount > 0);
    const meshes = seen.map((part) => this.#meshOf(part, instance, matrix));
    for (const mesh of meshes) mesh.castShadow &&= casts;
    return meshes;
  }

  objectsOf(instance: Instance): Object3D[] {
    const { handle } = instance;
    const owner = this.#owner;
    const model = this.#models.models.get(owner.getInstanceModel(handle)) as AddedModel<SharedCopy>;
    const matrix = owner.getInstanceMatrix(handle, new Matrix4());
    const maxDistance = Math.min(model.maxDistance, owner.maxDistance);
    if (model.levels.length === 1 && maxDistance === Infinity) return this.#meshesOf(model, 0, instance, matrix);
    const lod = place(new LOD(), matrix);
    for (const [level, { distance, hysteresis }] of model.levels.entries()) {
      if (distance >= maxDistance) break;
      const group = Object.assign(new Group(), { visible: level === 0 });
      for (const mesh of this.#meshesOf(model, level, instance, new Matrix4())) group.add(mesh);
      lod.addLevel(group, distance, hysteresis);
    }
    if (maxDistance < Infinity) lod.addLevel(Object.assign(new Object3D(), { visible: false }), maxDistance);
    lod.layers.enableAll();
    return [lod];
  }
}

export function toGroup(method: string, state: MeshState): Group {
  state.currentPool(method);
  const owner = state.owner as Owner;
  const maker = new MeshMaker(state);
  // A group's own renderOrder would go before that of its children.
  const group = Object.assign(new Group().copy(owner, false), { renderOrder: 0 });
  for (const handle of owner.handles()) {
    if (!owner.getInstanceVisible(handle)) continue;
    for (const object of maker.objectsOf({ handle, joints: jointsNow(method, state, handle) })) group.add(object);
  }
  return group;
}
