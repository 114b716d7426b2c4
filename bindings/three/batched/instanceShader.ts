/**
 * Makes one of WebGLRenderer's shaders read instances from textures.
 *
 * A shader that was written for plain meshes gets each part's own `modelMatrix`, `modelViewMatrix` and `normalMatrix`,
 * so it shows what it would on such a mesh. One that knows of instancing gets `instanceMatrix`, as on a stock mesh.
 */
import type { WebGLProgramParametersWithUniforms } from 'three';
import { MYR_COLOR_TEXEL, MYR_FIRST_ATTRIBUTE_TEXEL, MYR_MAX_PARTS, MYR_SLOT_BITS } from '../../generated/abi.js';
import { glslSkinning } from '../animation/skinShaders.js';
import { PUBLIC_ATTRIBUTE } from '../drawing/opacity.js';
import { OPACITY_ATTRIBUTE } from '../drawing/opacityShader.js';
import { glslFetches } from './GlBatches.js';
import { MATRIX_TEXELS } from './InstanceTextures.js';
import type { Variant } from './variants.js';

type Shader = WebGLProgramParametersWithUniforms;

const PRECISION = '(?:(?:high|medium|low)p\\s+)?';
const ATTRIBUTES = new RegExp(`\\b(?:attribute|in)\\s+${PRECISION}(\\w+)\\s+(\\w+(?:\\s*,\\s*\\w+)*)\\s*;`, 'g');

/** The chunk, or its text where a library has put that in its place. */
const SKINNING_DECLARATIONS = /#include <skinning_pars_vertex>|uniform mat4 bindMatrix;.*?(?=#endif)/s;

/** Each with its type, its value for one part, and the chunk in which stock fragment shaders declare it. */
const MATRICES = {
  modelMatrix: { type: 'mat4', value: 'modelMatrix * myr_matrix', chunk: 'transmission_pars_fragment' },
  modelViewMatrix: { type: 'mat4', value: 'modelViewMatrix * myr_matrix', chunk: undefined },
  normalMatrix: {
    type: 'mat3',
    value: 'normalMatrix * transpose(inverse(mat3(myr_matrix)))',
    chunk: 'normalmap_pars_fragment',
  },
};

/** What goes before a vertex shader, and what runs before its `main`. */
interface Patch {
  declarations: string[];
  statements: string[];
}

function matrixFrom(fetch: string, first: string): string {
  return `transpose(mat4(${fetch}(${first}), ${fetch}(${first} + 1), ${fetch}(${first} + 2), vec4(0, 0, 0, 1)))`;
}

function fetchInstance({ entryWords, texelsInRow, motion }: Variant): string[] {
  const word = 'myr_word(myr_first + 1)';
  const slot = motion === 'rigid' ? `(${word} & ${MYR_MAX_PARTS - 1})` : word;
  const factors = [matrixFrom('myr_instance', 'myr_texel')];
  if (motion === 'rigid')
    factors.push(`transpose(myr_skin(myr_row, vec4(${word} >> ${MYR_SLOT_BITS}), vec4(1, 0, 0, 0)))`);
  if (entryWords > 1) factors.push(matrixFrom('myr_part', `${slot} * ${MATRIX_TEXELS}`));
  return [
    `int myr_first = myr_entry() * ${entryWords};`,
    'int myr_row = myr_word(myr_first);',
    `int myr_texel = myr_row * ${texelsInRow};`,
    `mat4 myr_matrix = ${factors.join(' * ')};`,
  ];
}

/**
 * Switches on three.js's own skinning chunks, so that a shader's other steps come before and after them as on a
 * SkinnedMesh. They weigh four matrices, and each is the sum already. A shader without the chunks is left unskinned.
 */
function addSkinning(shader: Shader, patch: Patch): void {
  if (!SKINNING_DECLARATIONS.test(shader.vertexShader)) return;
  shader.vertexShader = shader.vertexShader.replace(SKINNING_DECLARATIONS, '\n');
  patch.declarations.push(
    '#define USE_SKINNING',
    'attribute vec4 skinIndex, skinWeight;',
    'const mat4 bindMatrix = mat4(1), bindMatrixInverse = mat4(1);',
    'mat4 myr_skinMatrix;',
    'mat4 getBoneMatrix(const in float i) { return myr_skinMatrix; }',
  );
  patch.statements.push('myr_skinMatrix = transpose(myr_skin(myr_row, skinIndex, skinWeight));');
}

/** Turns the attributes that instances have into variables. */
function replaceAttributes(shader: Shader, { attributes }: Variant, patch: Patch): void {
  const opacity = `myr_instance(myr_texel + ${MYR_COLOR_TEXEL}).wwww`;
  const values = new Map([OPACITY_ATTRIBUTE, PUBLIC_ATTRIBUTE].map((name) => [name, opacity]));
  for (const [i, { name }] of attributes.entries())
    values.set(name, `myr_instance(myr_texel + ${MYR_FIRST_ATTRIBUTE_TEXEL + i})`);
  const types = new Map<string, string>();
  shader.vertexShader = shader.vertexShader.replace(ATTRIBUTES, (declaration, type: string, list: string) => {
    const names = list.split(/\s*,\s*/);
    const others = names.filter((name) => !values.has(name));
    if (others.length === names.length) return declaration;
    for (const name of names) if (values.has(name)) types.set(name, type);
    return others.length > 0 ? `attribute ${type} ${others.join(', ')};` : '';
  });
  for (const [name, type] of types) {
    patch.declarations.push(`${type} ${name};`);
    patch.statements.push(`${name} = ${type}(${values.get(name)});`);
  }
}

function addColors(shader: Shader, patch: Patch): void {
  patch.declarations.push('#define USE_INSTANCING_COLOR', 'vec3 instanceColor;');
  patch.statements.push(`instanceColor = myr_instance(myr_texel + ${MYR_COLOR_TEXEL}).rgb;`);
  shader.fragmentShader = `#ifndef USE_COLOR\n#define USE_COLOR\n#endif\n${shader.fragmentShader}`;
}

/** Gives the fragment shader a part's own value of each matrix that it reads. */
function passMatricesOn(shader: Shader, isInstanced: boolean, patch: Patch): void {
  const isRead = { modelMatrix: shader.transmission, normalMatrix: shader.normalMapObjectSpace };
  for (const [name, { type, value, chunk }] of Object.entries(MATRICES)) {
    const declarations = isInstanced ? [] : [`uniform\\s+${PRECISION}${type}\\s+${name}\\s*;`];
    if (Reflect.get(isRead, name)) declarations.push(`#include <${chunk}>`);
    const declaration = new RegExp(declarations.join('|'));
    if (declarations.length === 0 || !declaration.test(shader.fragmentShader)) continue;
    const varying = `flat varying ${type} myr_v_${name};`;
    const patched = shader.fragmentShader.replace(declaration, `$&\n#define ${name} myr_v_${name}\n`);
    shader.fragmentShader = `${varying}\n${patched}`;
    patch.declarations.push(varying);
    patch.statements.push(`myr_v_${name} = ${value};`);
  }
}

/** Returns the macros that must follow the patch. */
function placeParts(isInstanced: boolean, patch: Patch): string[] {
  if (isInstanced) {
    patch.declarations.push('#define USE_INSTANCING', 'mat4 instanceMatrix;');
    patch.statements.push('instanceMatrix = myr_matrix;');
    return [];
  }
  // For chunks of the caller's own, which are not part of the text yet.
  patch.declarations.push('const mat4 instanceMatrix = mat4(1);');
  return Object.entries(MATRICES).map(([name, { type, value }]) => {
    patch.declarations.push(`${type} myr_${name};`);
    patch.statements.push(`myr_${name} = ${value};`);
    return `#define ${name} myr_${name}`;
  });
}

export function readInstancesInShader(shader: Shader, variant: Variant, hasMultiDraw: boolean): void {
  const isInstanced = /\b(instanceMatrix|USE_INSTANCING)\b/.test(shader.vertexShader);
  const patch = { declarations: [glslFetches(hasMultiDraw)], statements: fetchInstance(variant) };
  if (variant.motion) patch.declarations.push(glslSkinning());
  if (variant.motion === 'skinned') addSkinning(shader, patch);
  replaceAttributes(shader, variant, patch);
  if (variant.hasColors) addColors(shader, patch);
  passMatricesOn(shader, isInstanced, patch);
  const macros = placeParts(isInstanced, patch);
  shader.vertexShader = [
    ...patch.declarations,
    `void myr_readInstance() {\n${patch.statements.join('\n')}\n}`,
    ...macros,
    '#define main myr_main',
    shader.vertexShader,
    '#undef main',
    'void main() { myr_readInstance(); myr_main(); }',
  ].join('\n');
}
