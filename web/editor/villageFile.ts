/** A village as a JSON file. Bytes are written in base 64. */
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { causeOf, Problem } from '../shell/problems.js';
import { restoreModel } from './glb.js';
import { BUILT_IN, type Model } from './models.js';
import { Village } from './Village.js';

interface SavedModel {
  name: string;
  /** The glTF file, then those that it refers to. A built-in model has none. */
  files?: { name: string; bytes: string }[];
  /** Version 1 had this single file in place of `files`. */
  glb?: string;
  /** The mesh's snapshot. */
  instances: string;
}

interface Saved {
  format: string;
  models: SavedModel[];
}

const FORMAT = 'myriad-mesh village';
const VERSION = 2;
/** A browser's longest string is not much longer. */
const MAX_MEGABYTES = 500;
/** Few enough to be the arguments of one call. */
const CHUNK_BYTES = 0x4000;

function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let i = 0; i < bytes.length; i += CHUNK_BYTES)
    text += String.fromCharCode(...bytes.subarray(i, i + CHUNK_BYTES));
  return btoa(text);
}

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

export function saveVillage(village: Village): string {
  const models = village.meshes.map((mesh) => ({
    name: mesh.name,
    files: village.modelOf(mesh).files?.map(({ name, bytes }) => ({ name, bytes: toBase64(bytes) })),
    instances: toBase64(mesh.serialize()),
  }));
  return JSON.stringify({ format: `${FORMAT} ${VERSION}`, models } satisfies Saved);
}

function parse(text: string): Saved {
  if (text === '') throw new Problem('it is empty');
  let saved: Saved | null;
  try {
    saved = JSON.parse(text);
  } catch {
    throw new Problem(
      text.trimStart().startsWith('{') ? 'it is cut off or damaged' : 'it was not saved by this editor',
    );
  }
  const version = String(saved?.format).match(`^${FORMAT} (\\d+)$`)?.[1];
  if (!saved || !version) throw new Problem('it was not saved by this editor');
  if (Number(version) > VERSION) throw new Problem('it was saved by a newer version of this editor');
  if (!(saved.models?.length > 0)) throw new Problem('it is damaged');
  return saved;
}

async function modelOf({ name, glb, files = glb ? [{ name, bytes: glb }] : undefined }: SavedModel): Promise<Model> {
  if (typeof name !== 'string') throw new Problem('it is damaged');
  if (!files) {
    const builtIn = BUILT_IN.find((model) => model.name === name);
    if (!builtIn) throw new Problem(`it has an unknown model, ${name}`);
    return builtIn;
  }
  const decoded = files.map(({ name, bytes }) => ({ name, bytes: fromBase64(bytes) }));
  return restoreModel(name, decoded).catch((error) => {
    throw new Problem(`its model ${name} does not load, as ${causeOf(error, 'it is damaged')}`);
  });
}

/** Version 1 could list one model twice. The things of the second entry join those of the first. */
function addInstances(mesh: DynamicInstancedMesh, snapshot: Uint8Array): void {
  const source = new DynamicInstancedMesh(mesh.geometry, mesh.material);
  try {
    source.deserialize(snapshot);
    for (const handle of source.handles())
      mesh.addInstance(
        source.getInstanceMatrix(handle, new THREE.Matrix4()),
        source.getInstanceColor(handle, new THREE.Color()),
      );
  } finally {
    source.delete();
  }
}

/** Throws unless the file is all that `saveVillage` wrote, in this version or an earlier one. */
export async function loadVillage(file: File): Promise<Village> {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Problem(`it is larger than ${MAX_MEGABYTES} MB`);
  const { models } = parse(await file.text());
  const village = new Village();
  try {
    for (const saved of models) {
      const model = await modelOf(saved);
      const twin = village.findModel(model);
      if (twin) addInstances(twin, fromBase64(saved.instances));
      else village.addModel(model).deserialize(fromBase64(saved.instances));
    }
  } catch (error) {
    village.dispose();
    throw error;
  }
  return village;
}
