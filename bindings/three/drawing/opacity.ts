/**
 * Opacity by instance, which three.js's materials lack. Children draw the instances with a facade of each material. It
 * patches the shader on WebGLRenderer. Where shaders are made of nodes, it has an `opacityNode` if the webgpu entry has
 * been loaded, and otherwise takes the opacity as the alpha of a vertex colour.
 */
import { type BufferGeometry, type Material, NormalBlending } from 'three';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Materials } from '../common.js';
import { createFacade } from './facade.js';
import { compileWithOpacity, OPACITY_ATTRIBUTE } from './opacityShader.js';
import { hasNodes } from './WebGPUAdapter.js';

/** What a `ShaderMaterial` reads. */
export const PUBLIC_ATTRIBUTE = 'instanceOpacity';

/** Gives the node for the product of the instance's opacity and the material's `opacityNode`, which may be none. */
type OpacityNodes = (opacityNode: object | null) => object;

let opacityNodes: OpacityNodes | undefined;

export function useOpacityNodes(create: OpacityNodes): void {
  opacityNodes = create;
}

interface Facade {
  material: Material;
  /** Set for each draw, since it depends on the renderer. */
  usesColors: boolean;
}

const facadeOfMaterial = new WeakMap<Material, Material>();
const facades = new WeakMap<Material, Facade>();
const facadeArrays = new WeakMap<Material[], Material[]>();

function facadeOf(material: Material): Material {
  if (!material || 'isShaderMaterial' in material) return material;
  const known = facadeOfMaterial.get(material);
  if (known) return known;
  const record: Facade = { material, usesColors: false };
  const facade = createFacade(material, {
    onBeforeCompile: compileWithOpacity.bind(undefined, material),
    onBeforeRender: (...parameters: Parameters<Material['onBeforeRender']>) => material.onBeforeRender(...parameters),
    customProgramCacheKey: () => `${material.customProgramCacheKey()} ${OPACITY_ATTRIBUTE}`,
    get vertexColors() {
      return record.usesColors || material.vertexColors;
    },
    get opacityNode() {
      const { opacityNode = null } = material as { opacityNode?: object | null };
      return opacityNodes?.(opacityNode) ?? opacityNode;
    },
  });
  facadeOfMaterial.set(material, facade);
  facades.set(facade, record);
  return facade;
}

/** What draws instances with their opacities, in place of `materials`. It is the same object each time. */
export function withOpacity(materials: Materials): Materials {
  if (!Array.isArray(materials)) return facadeOf(materials);
  const array = facadeArrays.get(materials) ?? [];
  facadeArrays.set(materials, array);
  array.length = materials.length;
  for (let i = 0; i < materials.length; i++) array[i] = facadeOf(materials[i]);
  return array;
}

/** The caller's material, if this is its facade. */
export function callersMaterial(material: Material): Material {
  return facades.get(material)?.material ?? material;
}

function showsAlpha({ transparent, alphaTest, alphaHash, alphaToCoverage, blending }: Material): boolean {
  return transparent || alphaTest > 0 || alphaHash || alphaToCoverage || blending !== NormalBlending;
}

/** Whether the material reads vertex colours when told to, and needs none of the geometry's. */
function hasColorsFree(material: Material, { attributes, morphAttributes }: BufferGeometry): boolean {
  if (/^(MeshNormal|Shadow)/.test(material.type) || morphAttributes.color) return false;
  return !attributes.color || !(material.vertexColors || hasNodes(material));
}

/**
 * Readies `drawn` for a draw of `geometry`. Returns the name of the attribute from which it reads the opacities, if
 * any; `color` holds them as its alpha. `mayUseColors`: the caller can give it that.
 */
export function prepareOpacity(
  state: MeshState,
  drawn: Material,
  geometry: BufferGeometry,
  isWebGPU: boolean,
  mayUseColors: boolean,
): string | undefined {
  const facade = facades.get(drawn);
  if (!facade) {
    const isTaken = state.attributes.has(PUBLIC_ATTRIBUTE) || geometry.hasAttribute(PUBLIC_ATTRIBUTE);
    return drawn && 'isShaderMaterial' in drawn && !isTaken ? PUBLIC_ATTRIBUTE : undefined;
  }
  const { material } = facade;
  const lacksNodes = (isWebGPU || 'isNodeMaterial' in material) && !opacityNodes;
  const usesColors = lacksNodes && mayUseColors && hasColorsFree(material, geometry);
  if (lacksNodes && !usesColors && showsAlpha(material))
    throw new TypeError(
      `render: with this geometry and ${material.type}, opacity by instance needs nodes; import the mesh from 'myriad-mesh/three/webgpu'.`,
    );
  facade.usesColors = usesColors;
  return usesColors ? 'color' : OPACITY_ATTRIBUTE;
}
