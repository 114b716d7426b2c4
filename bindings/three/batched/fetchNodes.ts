/** How node shaders read a batch's textures: as nodes on WebGPU, and through GLSL on WebGPURenderer's fallback. */
import { type Texture, Vector2 } from 'three';
import { code, glslFn, instanceIndex, int, ivec2, OnObjectUpdate, textureLoad, uniform, wgslFn } from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { glslSkinning, wgslSkin, wgslSkinningHelpers } from '../animation/skinShaders.js';
import { type ArrayTexture, LINE_BITS, LINE_TEXELS, type TexelKind } from './ArrayTexture.js';
import type { Batch } from './BatchRenderer.js';
import { glslFetches } from './GlBatches.js';
import { emptyTexture, type GpuTexture, type InstanceNodes } from './WebGPUBatches.js';

/** With what three.js's types leave out. */
export type Builder = NodeBuilder & {
  enableExtension(name: string, behavior: string, stage: string): void;
  needsPreviousData(): boolean;
};
export type Int = Node<'int'>;
export type BatchOf = Parameters<InstanceNodes>[3];

export interface Fetches {
  entry: Int;
  word(index: Int): Int;
  instance(index: Int): Node<'vec4'>;
  part(index: Int): Node<'vec4'>;
  /** The `myr_skin` of skinShaders.ts. */
  skin(row: Int, joints: Node<'vec4'>, weights: Node<'vec4'>): Node<'mat4'>;
  /** Runs once in each vertex shader. */
  setUp(builder: Builder): void;
}

export function textureFetches(batchOf: BatchOf): Fetches {
  const updates: ((batch: Batch | undefined) => void)[] = [];
  const textureOf = (kind: TexelKind, choose: (batch: Batch) => ArrayTexture | undefined) => {
    const unused: Texture = emptyTexture(kind, 1, 1);
    const node = textureLoad(unused);
    updates.push((batch) => {
      node.value = (batch && (choose(batch)?.store as GpuTexture | undefined)?.texture) ?? unused;
    });
    return node;
  };
  const fetchFrom: (...source: Parameters<typeof textureOf>) => Fetches['part'] = (kind, choose) => {
    const node = textureOf(kind, choose);
    return (index) => textureLoad(node, ivec2(index.bitAnd(LINE_TEXELS - 1), index.shiftRight(LINE_BITS)));
  };
  const list = fetchFrom('words', (batch) => batch.draws()?.list);
  return {
    entry: int(instanceIndex),
    word: (index) => int(list(index).x),
    instance: fetchFrom('floats', ({ textures }) => textures.instances),
    part: fetchFrom('floats', ({ textures }) => textures.parts),
    skin(row, joints, weights) {
      const playbacks = textureOf('floats', ({ animation }) => animation?.playbacks);
      const frames = textureOf('floats', ({ animation }) => animation?.frames);
      const clock = uniform(new Vector2());
      updates.push((batch) => batch?.animation && clock.value.copy(batch.animation.clock));
      const skin = wgslFn(wgslSkin(), [code(wgslSkinningHelpers())]);
      return skin(row, joints, weights, playbacks, frames, clock) as unknown as Node<'mat4'>;
    },
    setUp() {
      OnObjectUpdate(({ object }) => {
        for (const update of updates) update(object ? batchOf(object) : undefined);
      });
    },
  };
}

export function glslFetchNodes(hasMultiDraw: boolean): Fetches {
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
    skin(row, joints, weights) {
      const text = 'mat4 myr_skin_(int row, vec4 joints, vec4 weights) { return myr_skin(row, joints, weights); }';
      return glslFn(text, [code(glslSkinning())])(row, joints, weights) as unknown as Node<'mat4'>;
    },
    setUp(builder) {
      if (hasMultiDraw) builder.enableExtension('GL_ANGLE_multi_draw', 'require', 'vertex');
    },
  };
}
