/** The nodes with which WebGPURenderer's shaders read instances from textures. Only the webgpu entry imports this. */
import type { Material, Texture } from 'three';
import {
  code,
  context,
  Fn,
  float,
  glslFn,
  instanceIndex,
  int,
  ivec2,
  mat4,
  materialColor,
  materialOpacity,
  OnObjectUpdate,
  textureLoad,
  varying,
  vec4,
} from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { MYR_COLOR_TEXEL, MYR_FIRST_ATTRIBUTE_TEXEL } from '../../generated/abi.js';
import { type ArrayTexture, LINE_BITS, LINE_TEXELS, type TexelKind } from './ArrayTexture.js';
import type { Batch } from './BatchRenderer.js';
import { glslFetches } from './GlBatches.js';
import { MATRIX_TEXELS } from './InstanceTextures.js';
import { modelOverrides } from './modelNodes.js';
import type { Variant } from './variants.js';
import { type Addressing, emptyTexture, type GpuTexture, type InstanceNodes } from './WebGPUBatches.js';

/** What three.js's types leave out. */
type Builder = NodeBuilder & {
  enableExtension(name: string, behavior: string, stage: string): void;
};
interface Context {
  getFlowContextData(): {
    getAttribute?: (name: string, builder: NodeBuilder) => Node | null;
    overrideNodes?: Map<object, () => object>;
  };
}
type Int = Node<'int'>;
type BatchOf = Parameters<InstanceNodes>[3];

interface Fetches {
  entry: Int;
  word(index: Int): Int;
  instance(index: Int): Node<'vec4'>;
  part(index: Int): Node<'vec4'>;
  /** Runs once in each vertex shader. */
  setUp(builder: Builder): void;
}

function textureFetches(batchOf: BatchOf): Fetches {
  const updates: ((batch: Batch | undefined) => void)[] = [];
  const fetchFrom = (kind: TexelKind, choose: (batch: Batch) => ArrayTexture | undefined) => {
    const unused: Texture = emptyTexture(kind, 1, 1);
    const node = textureLoad(unused);
    updates.push((batch) => {
      node.value = (batch && (choose(batch)?.store as GpuTexture | undefined)?.texture) ?? unused;
    });
    return (index: Int) => textureLoad(node, ivec2(index.bitAnd(LINE_TEXELS - 1), index.shiftRight(LINE_BITS)));
  };
  const list = fetchFrom('words', (batch) => batch.draws()?.list);
  return {
    entry: int(instanceIndex),
    word: (index) => int(list(index).x),
    instance: fetchFrom('floats', ({ textures }) => textures.instances),
    part: fetchFrom('floats', ({ textures }) => textures.parts),
    setUp() {
      OnObjectUpdate(({ object }) => {
        for (const update of updates) update(object ? batchOf(object) : undefined);
      });
    },
  };
}

function glslFetchNodes(hasMultiDraw: boolean): Fetches {
  const declarations = code(glslFetches(hasMultiDraw));
  // Its declarations come with whichever of these a shader calls first.
  const call = <Type extends 'int' | 'vec4'>(name: string, type: Type, argument = 'i') => {
    const fetch = glslFn(`${type} ${name}_(int i) { return ${name}(${argument}); }`, [declarations]);
    return (index: Int) => fetch(index) as unknown as Node<Type>;
  };
  return {
    entry: call('myr_entry', 'int', '')(int(0)),
    word: call('myr_word', 'int'),
    instance: call('myr_instance', 'vec4'),
    part: call('myr_part', 'vec4'),
    setUp(builder) {
      if (hasMultiDraw) builder.enableExtension('GL_ANGLE_multi_draw', 'require', 'vertex');
    },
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
function wrappersFor({ entryWords, texelsInRow, attributes }: Variant, fetches: Fetches) {
  const first = Fn((builder) => {
    fetches.setUp(builder as Builder);
    return fetches.entry.mul(entryWords);
  })();
  const texel = fetches.word(first).mul(texelsInRow);
  const ofPart = transposedOf(rowsFrom(fetches.part, fetches.word(first.add(1)).mul(MATRIX_TEXELS)));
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
  const members = {};
  const replace = <Own>(name: string, wrapper: (own: Own) => unknown, standard: unknown) => {
    const get = () => wrapper(Reflect.get(material, name) ?? standard);
    Object.defineProperty(members, name, { get, enumerable: true, configurable: true });
  };
  replace('contextNode', wrap.context, NO_CONTEXT);
  if (variant.hasColors) replace('colorNode', wrap.color, materialColor);
  if (variant.hasOpacity) replace('opacityNode', wrap.opacity, materialOpacity);
  return members;
};
