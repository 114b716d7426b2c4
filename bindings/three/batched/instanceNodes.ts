/** The nodes with which WebGPURenderer's shaders read instances from textures. Only the webgpu entry imports this. */
import type { Material } from 'three';
import { attribute, context, Fn, float, mat4, materialColor, materialOpacity, varying, vec4 } from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { MYR_COLOR_TEXEL, MYR_FIRST_ATTRIBUTE_TEXEL, MYR_MAX_PARTS, MYR_SLOT_BITS } from '../../generated/abi.js';
import { skinFirst } from '../animation/skinNodes.js';
import { type BatchOf, type Builder, type Fetches, glslFetchNodes, type Int, textureFetches } from './fetchNodes.js';
import { MATRIX_TEXELS } from './InstanceTextures.js';
import { modelOverrides } from './modelNodes.js';
import type { Variant } from './variants.js';
import type { Addressing, InstanceNodes } from './WebGPUBatches.js';

/** What three.js's types leave out. */
interface Context {
  getFlowContextData(): {
    getAttribute?: (name: string, builder: NodeBuilder) => Node | null;
    overrideNodes?: Map<object, () => object>;
  };
}

/** The three rows that are not constant. */
function rowsFrom(fetch: (index: Int) => Node<'vec4'>, first: Int): Node<'vec4'>[] {
  return [fetch(first), fetch(first.add(1)), fetch(first.add(2))];
}

/** Takes rows for columns. */
function transposedOf([x, y, z]: Node<'vec4'>[]): Node<'mat4'> {
  return mat4(x, y, z, vec4(0, 0, 0, 1));
}

/** The part's place in its model, transposed. `word` is the second of its entry. */
function transposedPart(fetches: Fetches, row: Int, word: Int, isRigid: boolean): Node<'mat4'> {
  const slot = isRigid ? word.bitAnd(MYR_MAX_PARTS - 1) : word;
  const own = transposedOf(rowsFrom(fetches.part, slot.mul(MATRIX_TEXELS)));
  return isRigid ? own.mul(fetches.skin(row, vec4(float(word.shiftRight(MYR_SLOT_BITS))), vec4(1, 0, 0, 0))) : own;
}

/** Flat, since interpolation may round a value to the other side of `alphaTest`. */
function flat<Type>(node: Node<Type>): Node<Type> {
  return varying(node).setInterpolation('flat') as Node<Type>;
}

/** Materials share a shader only if they have the same nodes, so each is made once for each node that it wraps. */
function once<From extends object, To>(create: (node: From) => To): (node: From) => To {
  const made = new WeakMap<From, To>();
  return (node) => {
    if (!made.has(node)) made.set(node, create(node));
    return made.get(node) as To;
  };
}

const NO_CONTEXT = context({});

/** For each member of a material that a facade replaces, a function from the material's node to the facade's. */
function wrappersFor({ entryWords, texelsInRow, attributes, motion }: Variant, fetches: Fetches) {
  const first = Fn((builder) => {
    fetches.setUp(builder as Builder);
    return fetches.entry.mul(entryWords);
  })();
  const instance = fetches.word(first);
  const texel = instance.mul(texelsInRow);
  const ofPart = transposedPart(fetches, instance, fetches.word(first.add(1)), motion === 'rigid');
  // These become varyings only where a fragment shader reads them.
  const rows = rowsFrom(fetches.instance, texel).map((row) => flat(entryWords > 1 ? ofPart.mul(row) : row));
  const overrides = modelOverrides(transposedOf(rows).transpose());
  const color = flat(fetches.instance(texel.add(MYR_COLOR_TEXEL)));
  const values = new Map(
    attributes.map(({ name, itemSize }, i) => {
      const value = fetches.instance(texel.add(MYR_FIRST_ATTRIBUTE_TEXEL + i));
      return [name, flat([value.x, value.xy, value.xyz, value][itemSize - 1] as Node)];
    }),
  );
  return {
    skin:
      motion === 'skinned' &&
      fetches.skin(instance, attribute('skinIndex', 'vec4'), attribute('skinWeight', 'vec4')).transpose(),
    color: once((own: Node<'vec4'>) => vec4(own).mul(vec4(color.rgb, 1))),
    opacity: once((own: Node<'float'>) => float(own).mul(color.a)),
    context: once((own: Context) => {
      const data = own.getFlowContextData();
      const getAttribute = (name: string, builder: NodeBuilder) =>
        values.get(name) ?? data.getAttribute?.(name, builder) ?? null;
      return context({ ...data, getAttribute, overrideNodes: new Map([...overrides, ...(data.overrideNodes ?? [])]) });
    }),
  };
}

const known = new Map<string, ReturnType<typeof wrappersFor>>();

function wrappersOf(variant: Variant, addressing: Addressing, batchOf: BatchOf) {
  const key = `${addressing} ${variant.key}`;
  const fetches = () =>
    addressing === 'webgpu' ? textureFetches(batchOf) : glslFetchNodes(addressing === 'multiDraw');
  const wrappers = known.get(key) ?? wrappersFor(variant, fetches());
  known.set(key, wrappers);
  return wrappers;
}

export const instanceNodes: InstanceNodes = (material: Material, variant, addressing, batchOf) => {
  const wrap = wrappersOf(variant, addressing, batchOf);
  const members = wrap.skin ? { setupPosition: skinFirst(material, wrap.skin) } : {};
  const replace = <Own>(name: string, wrapper: (own: Own) => unknown, standard: unknown) => {
    const get = () => wrapper(Reflect.get(material, name) ?? standard);
    Object.defineProperty(members, name, { get, enumerable: true, configurable: true });
  };
  replace('contextNode', wrap.context, NO_CONTEXT);
  if (variant.hasColors) replace('colorNode', wrap.color, materialColor);
  if (variant.hasOpacity) replace('opacityNode', wrap.opacity, materialOpacity);
  return members;
};
