/** Models from glTF, and a village as glTF. */
import type { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { type LoadedGltf, loadGltf } from '../shell/gltf.js';
import { Problem } from '../shell/problems.js';
import { footprintRadius } from './ground.js';
import type { Model, ModelFile } from './models.js';

const LONGEST_SIDE = 3.5;
const MAX_TRIANGLES = 500_000;
/** What stands in for an attribute that one part has and another lacks. */
const DEFAULTS = { position: [0, 0, 0], normal: [0, 1, 0], uv: [0, 0], uv1: [0, 0], color: [1, 1, 1] };

/** Plain floats with no index, so that any parts can be merged. */
function flatten(source: THREE.BufferGeometry, matrix: THREE.Matrix4, tint: THREE.Color): THREE.BufferGeometry {
  const flat = new THREE.BufferGeometry();
  const count = source.index?.count ?? source.attributes.position.count;
  const mirrored = matrix.determinant() < 0;
  for (const [name, fallback] of Object.entries(DEFAULTS)) {
    const attribute = source.getAttribute(name);
    const factors = name === 'color' ? tint.toArray() : [1, 1, 1];
    const values = Float32Array.from({ length: count * fallback.length }, (_, i) => {
      const [corner, part] = [Math.floor(i / fallback.length), i % fallback.length];
      const turned = mirrored ? count - 1 - corner : corner;
      return (attribute?.getComponent(source.index?.getX(turned) ?? turned, part) ?? fallback[part]) * factors[part];
    });
    flat.setAttribute(name, new THREE.BufferAttribute(values, fallback.length));
  }
  flat.applyMatrix4(matrix);
  if (!source.hasAttribute('normal')) flat.computeVertexNormals();
  return flat;
}

function copiesOf(mesh: THREE.Mesh): THREE.BufferGeometry[] {
  if (!(mesh instanceof THREE.InstancedMesh)) return [flatten(mesh.geometry, mesh.matrixWorld, new THREE.Color())];
  return Array.from({ length: mesh.count }, (_, i) => {
    const [matrix, tint] = [new THREE.Matrix4(), new THREE.Color()];
    mesh.getMatrixAt(i, matrix);
    if (mesh.instanceColor) mesh.getColorAt(i, tint);
    return flatten(mesh.geometry, matrix.premultiply(mesh.matrixWorld), tint);
  });
}

/** Full metal, which is glTF's default, would be black with no surroundings to mirror. */
function suitToIsland(material: THREE.Material): THREE.Material {
  if (material instanceof THREE.MeshStandardMaterial) material.metalness = Math.min(material.metalness, 0.3);
  material.vertexColors = true;
  return material;
}

function meshesOf(scene: THREE.Group): THREE.Mesh[] {
  const meshes = scene.getObjectsByProperty('isMesh', true) as THREE.Mesh[];
  return meshes.filter(({ geometry }) => geometry.hasAttribute('position'));
}

function triangleCount(mesh: THREE.Mesh): number {
  const corners = (mesh.geometry.index ?? mesh.geometry.attributes.position).count;
  return (corners / 3) * (mesh instanceof THREE.InstancedMesh ? mesh.count : 1);
}

/** Makes one model of all the file's meshes, standing on the ground and about as big as a tree. */
function createModel(name: string, { scene, missing }: LoadedGltf, files: ModelFile[]): Model {
  const parts = new Map<THREE.Material, THREE.BufferGeometry[][]>();
  for (const mesh of meshesOf(scene)) {
    const material = mesh.material as THREE.Material;
    if (!parts.has(material)) parts.set(material, []);
    parts.get(material)?.push(copiesOf(mesh));
  }
  const geometry = mergeGeometries(
    [...parts.values()].map((pieces) => mergeGeometries(pieces.flat())),
    true,
  );
  const bounds = new THREE.Box3().setFromBufferAttribute(geometry.attributes.position as THREE.BufferAttribute);
  const { x, z } = bounds.getCenter(new THREE.Vector3());
  const scale = LONGEST_SIDE / Math.max(...bounds.getSize(new THREE.Vector3()));
  if (!(scale > 0 && scale < Infinity)) throw new Problem('its mesh has no size');
  geometry.translate(-x, -bounds.min.y, -z).scale(scale, scale, scale);
  const material = [...parts.keys()].map(suitToIsland);
  return { name, geometry, material, color: '#ffffff', radius: footprintRadius(geometry), files, missing };
}

/** A model from a visitor's .glb or .gltf. It keeps those of the files `beside` it that it needs. */
export async function importModel(file: File, beside: File[]): Promise<Model> {
  const gltf = await loadGltf(file, beside);
  if (meshesOf(gltf.scene).reduce((sum, mesh) => sum + triangleCount(mesh), 0) > MAX_TRIANGLES)
    throw new Problem(`it has more than ${MAX_TRIANGLES.toLocaleString('en')} triangles`);
  // In order of name, so that the same files compare as equal however they were dropped.
  const used = [file, ...gltf.used.sort((one, other) => one.name.localeCompare(other.name))];
  const files = await Promise.all(
    used.map(async (each) => ({ name: each.name, bytes: new Uint8Array(await each.arrayBuffer()) })),
  );
  return createModel(file.name.replace(/\.(glb|gltf)$/i, '').trim() || 'Model', gltf, files);
}

/** A model of a saved village. It was accepted once, perhaps by a less strict editor, so it is not checked again. */
export async function restoreModel(name: string, files: ModelFile[]): Promise<Model> {
  const [file, ...beside] = files.map((each) => new File([each.bytes], each.name));
  return createModel(name, await loadGltf(file, beside, { lenient: true }), files);
}

/** The exporter writes every row, so it is given stock meshes, without the holes that removals leave. */
function withoutHoles(mesh: DynamicInstancedMesh): THREE.InstancedMesh {
  const stock = new THREE.InstancedMesh(mesh.geometry, mesh.material, mesh.instanceCount);
  stock.name = mesh.name;
  for (const [i, handle] of [...mesh.handles()].entries()) {
    stock.setMatrixAt(i, mesh.getInstanceMatrix(handle, new THREE.Matrix4()));
    stock.setColorAt(i, mesh.getInstanceColor(handle, new THREE.Color()));
  }
  return stock;
}

/** Instances are written with EXT_mesh_gpu_instancing. */
export function toGlb(meshes: DynamicInstancedMesh[]): Promise<ArrayBuffer> {
  return new GLTFExporter().parseAsync(meshes.map(withoutHoles), { binary: true }) as Promise<ArrayBuffer>;
}
