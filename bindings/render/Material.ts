import { boolean, choice, number, options, putColor } from '../arguments.js';
import { wrongType } from '../engine/errors.js';
import { Owned } from '../engine/Owned.js';
import { rootEngine } from '../engine/root.js';
import {
  MYR_BLEND_ADDITIVE,
  MYR_BLEND_MULTIPLY,
  MYR_BLEND_NORMAL,
  MYR_SIDE_BACK,
  MYR_SIDE_DOUBLE,
  MYR_SIDE_FRONT,
  myr_material_desc,
  myr_snippets,
  myr_style,
} from '../generated/abi.js';
import type { ColorLike } from '../shapes.js';
import { type Image, pixelsOf } from './images.js';

/** Statements that may read the mesh's custom attributes by name, and assign `position` (vertex) and `color`. */
export interface Snippets {
  vertex?: string;
  fragment?: string;
}

export type MaterialOptions = Partial<Omit<Material, 'dispose'>>;

const SIDES = { front: MYR_SIDE_FRONT, back: MYR_SIDE_BACK, double: MYR_SIDE_DOUBLE };
const BLENDINGS = { normal: MYR_BLEND_NORMAL, additive: MYR_BLEND_ADDITIVE, multiply: MYR_BLEND_MULTIPLY };

/** The engine's material, and the properties that were built into it. */
type Built = Pick<Material, 'map' | 'mapFilter' | 'mapWrap' | 'shader'> & { owned: Owned };

const built = new WeakMap<Material, Built>();

/** How a mesh looks. Every property may be assigned at any time, and shows in the next frame. */
export class Material {
  color: ColorLike = 0xffffff;
  /** Shaded by the renderer's lights. Unlit matches three.js's `MeshBasicMaterial`. */
  lit = true;
  /** Shows if the material is `transparent`. */
  opacity = 1;
  transparent = false;
  /** Pixels whose alpha is below this are left out. */
  alphaTest = 0;
  blending: 'normal' | 'additive' | 'multiply' = 'normal';
  side: 'front' | 'back' | 'double' = 'front';
  vertexColors = false;
  depthWrite = true;
  /** An sRGB image. Its pixels are read when it is first used, and again after `dispose()`. */
  map: Image | null = null;
  mapFilter: 'linear' | 'nearest' = 'linear';
  mapWrap: 'clamp' | 'repeat' = 'clamp';
  /** Replace the whole object to change it. */
  shader: Readonly<{ glsl?: Readonly<Snippets>; wgsl?: Readonly<Snippets> }> | null = null;

  constructor(chosen: MaterialOptions = {}) {
    const method = 'new Material';
    const given = Object.entries(options(method, 'options', chosen, Object.keys(this)));
    Object.assign(this, Object.fromEntries(given.filter(([, value]) => value !== undefined)));
    try {
      nativeMaterial(method, this);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Frees what it holds on the GPU and in the engine. Using it again brings that back. */
  dispose(): void {
    built.get(this)?.owned.free();
  }
}

/** The text of each stage, after the offset of its pointer in a `myr_material_desc`. */
function readSnippets(method: string, language: 'glsl' | 'wgsl', snippets: Snippets = {}) {
  options(method, `shader.${language}`, snippets, ['vertex', 'fragment']);
  return (['vertex', 'fragment'] as const).map((stage) => {
    const text = snippets[stage];
    if (text !== undefined && typeof text !== 'string')
      throw wrongType(method, `shader.${language}.${stage}`, text, 'a string');
    return [myr_material_desc[language] + myr_snippets[stage], text] as const;
  });
}

function build(method: string, material: Material): Built {
  const engine = rootEngine();
  const { scratch } = engine;
  const { map, mapFilter, mapWrap, shader } = material;
  const { glsl, wgsl } = options(method, 'shader', shader ?? {}, ['glsl', 'wgsl']);
  const pixels = map == null ? undefined : pixelsOf(method, map);
  const snippets = [...readSnippets(method, 'glsl', glsl), ...readSnippets(method, 'wgsl', wgsl)];
  const desc = myr_material_desc;
  const { words, data } = scratch;
  try {
    words[desc.map / 4] = engine.temporaryArray(method, Uint8Array, pixels?.data);
    words[desc.map_width / 4] = pixels?.width ?? 0;
    words[desc.map_height / 4] = pixels?.height ?? 0;
    data.setUint8(desc.map_nearest, choice(method, 'mapFilter', mapFilter, { linear: 0, nearest: 1 }));
    data.setUint8(desc.map_repeats, choice(method, 'mapWrap', mapWrap, { clamp: 0, repeat: 1 }));
    for (const [offset, text] of snippets) words[offset / 4] = engine.temporaryString(method, text);
    engine.check(method, engine.c._myr_material_create(scratch.pointer, engine.resultPointer));
  } finally {
    engine.freeTemporaries();
  }
  return {
    map,
    mapFilter,
    mapWrap,
    shader,
    owned: new Owned(material, engine.result(), engine.c._myr_material_destroy),
  };
}

function putStyle(method: string, material: Material): number {
  const { scratch } = rootEngine();
  const { floats, words, data } = scratch;
  putColor(method, 'material.color', material.color, floats, myr_style.color / 4);
  floats[myr_style.opacity / 4] = number(method, 'material.opacity', material.opacity);
  floats[myr_style.alpha_test / 4] = number(method, 'material.alphaTest', material.alphaTest);
  words[myr_style.blending / 4] = choice(method, 'material.blending', material.blending, BLENDINGS);
  words[myr_style.side / 4] = sideOf(method, material);
  data.setUint8(myr_style.lit, +boolean(method, 'material.lit', material.lit));
  data.setUint8(myr_style.transparent, +boolean(method, 'material.transparent', material.transparent));
  data.setUint8(myr_style.vertex_colors, +boolean(method, 'material.vertexColors', material.vertexColors));
  data.setUint8(myr_style.depth_write, +boolean(method, 'material.depthWrite', material.depthWrite));
  return scratch.pointer;
}

export function checkMaterial(method: string, subject: string, material: unknown): void {
  if (!(material instanceof Material))
    throw wrongType(method, subject, material, "a Material; for three.js's, use myriad-mesh/three");
}

/** The engine's material, with the properties as they are now. */
export function nativeMaterial(method: string, material: Material): number {
  const engine = rootEngine();
  checkMaterial(method, 'material', material);
  let native = built.get(material);
  const sameMap =
    native?.map === material.map && native?.mapFilter === material.mapFilter && native.mapWrap === material.mapWrap;
  if (!native?.owned.pointer || !sameMap || native.shader !== material.shader) {
    const fresh = build(method, material);
    native?.owned.free();
    native = fresh;
    built.set(material, native);
  }
  engine.check(method, engine.c._myr_material_set_style(native.owned.pointer, putStyle(method, material)));
  return native.owned.pointer;
}

/** The `myr_side` that rays hit. A three.js material serves too: its numbers for the sides are the same. */
export function sideOf(method: string, material: unknown): number {
  if (material == null) return MYR_SIDE_FRONT;
  const { side } = material as { side?: unknown };
  if (side === undefined) throw wrongType(method, 'material', material, 'a Material');
  if (side === MYR_SIDE_FRONT || side === MYR_SIDE_BACK || side === MYR_SIDE_DOUBLE) return side;
  return choice(method, 'material.side', side, SIDES);
}
