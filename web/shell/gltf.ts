/** Loads a glTF file that a visitor hands over, and says in their words what is wrong with one that does not load. */
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { Problem } from './problems.js';

export interface LoadedGltf {
  scene: THREE.Group;
  /** The names of the textures that did not come with the file, or could not be decoded. */
  missing: string[];
  /** The files that it took from those beside it. */
  used: File[];
}

/** For a file chooser: glTF, and what a .gltf may refer to. */
export const GLTF_FILE_TYPES = '.glb,.gltf,.bin,.png,.jpg,.jpeg,.webp,.avif';

const MAX_MEGABYTES = 256;
const MAX_NAMES_LISTED = 3;
const GLB_HEADER_BYTES = 12;
/** tools/build-site.mjs copies the decoder here. Every script of the site is one folder deep. */
const DRACO_FOLDER = new URL('../draco/', import.meta.url).href;

const isEmbedded = (uri: string): boolean => /^(data|blob):/i.test(uri);

/** Dropped files have no folders, so only the last part of an address can be matched. */
function fileNameOf(uri: string): string {
  const name = uri.split(/[/\\]/).at(-1) as string;
  try {
    return decodeURIComponent(name);
  } catch {
    // Some exporters leave a percent sign unescaped.
    return name;
  }
}

function findFile(uri: string, files: File[]): File | undefined {
  const wanted = fileNameOf(uri);
  return (
    files.find(({ name }) => name === wanted) ?? files.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())
  );
}

/** Throws unless the bytes are a whole .glb or .gltf of version 2. */
function checkContainer(bytes: ArrayBuffer): void {
  if (bytes.byteLength === 0) throw new Problem('it is empty');
  const start = new TextDecoder().decode(bytes.slice(0, 1024));
  let version: number;
  if (start.startsWith('glTF')) {
    const header = new DataView(bytes);
    if (bytes.byteLength < GLB_HEADER_BYTES || bytes.byteLength < header.getUint32(8, true))
      throw new Problem('it is cut off');
    version = header.getUint32(4, true);
  } else {
    if (!start.trimStart().startsWith('{')) throw new Problem('it is not a glTF file');
    try {
      version = Number.parseInt(JSON.parse(new TextDecoder().decode(bytes)).asset?.version, 10);
    } catch {
      throw new Problem('it is cut off or damaged');
    }
    if (Number.isNaN(version)) throw new Problem('it is not a glTF file');
  }
  if (version !== 2) throw new Problem(`it is glTF ${version}, and only glTF 2 can be read`);
}

/** Refuses what the loader would get wrong without a word, or explain only to a developer. */
function requirementsPlugin(parser: GLTFParser, beside: File[]): GLTFLoaderPlugin {
  return {
    name: 'requirements',
    async beforeRoot() {
      const { json, extensions } = parser;
      for (const name of json.extensionsRequired ?? []) {
        if (name === 'KHR_texture_basisu') throw new Problem('its textures are KTX2, which this page cannot read');
        if (!extensions[name]) throw new Problem(`it needs the extension ${name}, which this page cannot read`);
      }
      for (const { uri, byteLength } of json.buffers ?? []) {
        const file = uri && findFile(uri, beside);
        if (file && file.size < byteLength) throw new Problem(`its data file ${file.name} is cut off`);
      }
    },
  };
}

/** Leaves out the textures that cannot be had, and adds their names to `missing`. */
function missingTexturesPlugin(parser: GLTFParser, beside: File[], missing: Set<string>): GLTFLoaderPlugin {
  const imageOf = (index: number): { uri?: string; name?: string } => {
    const { source, extensions = {} } = parser.json.textures[index];
    return parser.json.images[(extensions.EXT_texture_webp ?? extensions.EXT_texture_avif)?.source ?? source] ?? {};
  };
  const externalUri = (index: number): string | undefined => {
    const { uri } = imageOf(index);
    return uri && !isEmbedded(uri) ? uri : undefined;
  };
  return {
    name: 'missing-textures',
    loadTexture(index) {
      const uri = externalUri(index);
      // The loader takes a promise of null as "no texture", though its types do not say so.
      return uri && !findFile(uri, beside) ? Promise.resolve(null as unknown as THREE.Texture) : null;
    },
    async afterRoot() {
      for (const index of parser.json.textures?.keys() ?? []) {
        if (await parser.getDependency('texture', index).catch(() => null)) continue;
        const uri = externalUri(index);
        missing.add(uri ? fileNameOf(uri) : (imageOf(index).name ?? `number ${index + 1}`));
      }
    },
  };
}

function hasMesh(scene: THREE.Group | undefined): boolean {
  const meshes = (scene?.getObjectsByProperty('isMesh', true) ?? []) as THREE.Mesh[];
  return meshes.some(({ geometry }) => geometry.attributes.position?.count > 0);
}

/**
 * Loads a .glb or a .gltf, or throws a `Problem`. The files that it names are taken from `beside`, and never fetched.
 * With `lenient`, for a file that was accepted once and then stored, whatever three.js can make of it will do.
 */
export async function loadGltf(file: File, beside: File[] = [], { lenient = false } = {}): Promise<LoadedGltf> {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Problem(`it is larger than ${MAX_MEGABYTES} MB`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Problem('it is a folder, or a file that cannot be read');
  });
  if (!lenient) checkContainer(bytes);

  const missing = new Set<string>();
  const urls = new Map<File, string>();
  const manager = new THREE.LoadingManager().setURLModifier((uri) => {
    if (isEmbedded(uri)) return uri;
    const found = findFile(uri, beside);
    if (!found) throw new Problem(`it needs ${fileNameOf(uri)}; choose or drop both files together`);
    if (!urls.has(found)) urls.set(found, URL.createObjectURL(found));
    return urls.get(found) as string;
  });
  let cause = 'it is damaged';
  const dracoManager = new THREE.LoadingManager(undefined, undefined, () => {
    cause = 'the Draco decoder that it needs could not be downloaded';
  });
  const draco = new DRACOLoader(dracoManager).setDecoderPath(DRACO_FOLDER);
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => missingTexturesPlugin(parser, beside, missing));
  if (!lenient) loader.register((parser) => requirementsPlugin(parser, beside));

  try {
    const { scene } = await loader.parseAsync(bytes, '');
    if (!hasMesh(scene)) throw new Problem('it holds no mesh');
    return { scene, missing: [...missing], used: [...urls.keys()] };
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(cause, { cause: error });
  } finally {
    draco.dispose();
    for (const url of urls.values()) URL.revokeObjectURL(url);
  }
}

/** Tells a visitor which textures a file is shown without. Empty if none is missing. */
export function missingSentence(fileName: string, missing: string[]): string {
  if (missing.length === 0) return '';
  const names = missing.slice(0, MAX_NAMES_LISTED);
  if (missing.length > names.length) names.push(`${missing.length - names.length} more`);
  const [textures, are] = missing.length === 1 ? ['texture', 'is'] : ['textures', 'are'];
  const list = new Intl.ListFormat('en-GB').format(names);
  return `${fileName} is shown without its ${textures} ${list}, which ${are} missing or damaged.`;
}
