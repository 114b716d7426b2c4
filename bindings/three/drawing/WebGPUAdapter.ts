/**
 * All that leans on how WebGPURenderer is written, on either of its backends.
 *
 * It reads an object's attributes and uploads them after `onBeforeRender`, so stock attributes serve. It submits a pass
 * only at its end, so two passes never share a buffer whose contents differ.
 */
import {
  type BufferGeometry,
  InstancedBufferAttribute,
  type Material,
  type Mesh,
  REVISION,
  type TypedArray,
} from 'three';
import { requireThree } from '../versions.js';
import {
  type Adapter,
  type BufferFormat,
  type Change,
  type Changes,
  type Draw,
  type InstanceBuffer,
  MOST_WAITING_RANGES,
  type Shown,
  warnOfFallback,
} from './adapter.js';
import { type AnyAttribute, overlayFor, uncounted } from './geometries.js';

/** With more attributes than this, the renderer builds one object's instance data into its shader. */
const MOST_VERTEX_BUFFERS = 8;
/** WebGPU's default limit on a storage binding is 128 MiB. */
const ROWS_IN_STORAGE = 2 ** 21;

/** What is used of a shader that the renderer has built. */
interface BuiltShader {
  vertexShader: string;
  nodeAttributes: { node?: { attribute?: AnyAttribute; isReferenceBufferAttributeNode?: boolean } | null }[];
}

interface Renderer {
  backend: { device?: { limits: { maxStorageBuffersInVertexStage?: number } } };
  getMRT(): object | null;
  _callDepth: number;
  /** What `compileAsync` will build once it has called the hooks. */
  _compilationPromises: { object: object }[] | null;
  _objects?: { _renderObjects?: Set<{ object: object; material: Material; _nodeBuilderState: BuiltShader | null }> };
}

class GpuBuffer implements InstanceBuffer {
  readonly attribute: InstancedBufferAttribute;
  /** The attribute's own array may be a copy of this, with wider integers. */
  #array: TypedArray;
  #isNew = true;

  constructor({ itemSize, normalized, gpuType, storage }: BufferFormat, array: TypedArray) {
    this.attribute = new InstancedBufferAttribute(array, itemSize, normalized);
    Object.assign(this.attribute, gpuType && { gpuType }, storage && { isStorageInstancedBufferAttribute: true });
    this.#array = array;
  }

  update(array: TypedArray, changes: Changes): void {
    const { attribute } = this;
    const same = array === this.#array;
    const first = this.#isNew;
    this.#isNew = false;
    if (same && (first || changes.length === 0)) return;
    attribute.needsUpdate = true;
    if (!same) {
      this.dispose();
      attribute.clearUpdateRanges();
      Object.assign(attribute, { array, count: array.length / attribute.itemSize });
      this.#array = array;
      return;
    }
    if (attribute.array !== array) attribute.array.set(array);
    for (let i = 0; i < changes.length; i += 2) attribute.addUpdateRange(changes[i], changes[i + 1]);
    if (attribute.updateRanges.length > MOST_WAITING_RANGES)
      attribute.updateRanges = [{ start: 0, count: array.length }];
  }

  dispose(): void {
    this.attribute.dispose();
  }
}

/** Whether the geometry's attributes and that many instanced ones may be too many. */
export function isNearBufferLimit(geometry: BufferGeometry, instanced: number): boolean {
  // One more, for the last frame's matrices, which motion vectors need.
  return Object.keys(geometry.attributes).length + instanced + 1 > MOST_VERTEX_BUFFERS;
}

/** Whether any of the caller's code goes into its shader: through a node, or as a subclass. */
export function hasNodes(material: Material | null | undefined): boolean {
  if (!material) return false;
  const isBuiltIn = Object.hasOwn(material.constructor, 'type') && /^Mesh[A-Z][a-z]+NodeMaterial$/.test(material.type);
  return ('isNodeMaterial' in material && !isBuiltIn) || Object.values(material).some((value) => value?.isNode);
}

function goesByIndex({ vertexShader, nodeAttributes }: BuiltShader): boolean {
  // Attributes that nodes bring along are not the geometry's, so nothing gathers their rows.
  const ownRows = nodeAttributes.some(({ node }) => {
    const attribute = node?.isReferenceBufferAttributeNode ? undefined : node?.attribute;
    return [attribute, (attribute as { data?: object })?.data].some(
      (each) => each && (Reflect.get(each, 'isInstancedBufferAttribute') || Reflect.get(each, 'meshPerAttribute')),
    );
  });
  return ownRows || /instanceIndex|gl_InstanceID/.test(vertexShader);
}

/** Whether a material's shader goes by the instance's number. Undefined until it has been built. */
interface Finding {
  version: number;
  readsIndex: boolean | undefined;
}

const adapters = new WeakMap<object, WebGPUAdapter>();

export class WebGPUAdapter implements Adapter {
  readonly isWebGPU = true;
  readonly isLost = false;
  readonly #renderer: Renderer;
  readonly #works: boolean;
  /** By material, and then by the override material or the set of outputs. */
  readonly #findings = new WeakMap<Material, WeakMap<object, Finding>>();
  /** The draws that are unculled until their shaders have been looked at. */
  readonly #awaited = new WeakMap<Draw, Finding>();

  private constructor(renderer: Renderer) {
    requireThree('WebGPURenderer');
    this.#renderer = renderer;
    this.#works =
      typeof renderer._callDepth === 'number' &&
      renderer._compilationPromises !== undefined &&
      renderer._objects?._renderObjects instanceof Set;
  }

  static of(renderer: object): WebGPUAdapter {
    const adapter = adapters.get(renderer) ?? new WebGPUAdapter(renderer as Renderer);
    adapters.set(renderer, adapter);
    return adapter;
  }

  get depth(): number {
    return this.#renderer._callDepth;
  }

  check(): boolean {
    if (!this.#works) warnOfFallback('WebGPURenderer', REVISION);
    return this.#works;
  }

  /** Nodes are functions that run when the shader is built, so a material that has any is first drawn unculled. */
  readsInstanceIndex(draw: Draw): boolean {
    const { material } = draw;
    const override = draw.scene?.overrideMaterial;
    const outputs = this.#renderer.getMRT();
    const byPass = this.#findings.get(material) ?? new WeakMap<object, Finding>();
    this.#findings.set(material, byPass);
    const pass = override ?? outputs ?? material;
    const version = material.version + (override?.version ?? 0);
    let finding = byPass.get(pass);
    if (finding?.version !== version) {
      const custom = outputs || hasNodes(material) || (!draw.isShadow && hasNodes(override));
      finding = { version, readsIndex: custom ? undefined : false };
      byPass.set(pass, finding);
    }
    if (finding.readsIndex === undefined) this.#awaited.set(draw, finding);
    return finding.readsIndex ?? true;
  }

  readonly isNearBufferLimit = isNearBufferLimit;

  fitsStorage(rows: number): boolean {
    const limits = this.#renderer.backend.device?.limits;
    return !!limits && limits.maxStorageBuffersInVertexStage !== 0 && rows <= ROWS_IN_STORAGE;
  }

  createBuffer(format: BufferFormat, array: TypedArray): InstanceBuffer {
    return new GpuBuffer(format, array);
  }

  /** Other objects are drawn in the middle of this draw, for shadows, so the object gets a geometry of its own. */
  addAttributes(object: Mesh, _: Draw, added: Record<string, AnyAttribute>, nearBufferLimit: boolean): Change {
    const own = Object.getOwnPropertyDescriptor(object, 'geometry');
    const source = object.geometry;
    const geometry = overlayFor(object, source);
    const all = { ...source.attributes, ...added };
    const attributes = nearBufferLimit ? uncounted(all) : all;
    // A subclass may have made it an accessor, with effects of its own.
    const isPlain = own && 'value' in own;
    return {
      apply() {
        geometry.attributes = attributes;
        if (isPlain) object.geometry = geometry;
        else Object.defineProperty(object, 'geometry', { value: geometry, configurable: true });
      },
      undo() {
        if (isPlain) object.geometry = source;
        else if (own) Object.defineProperty(object, 'geometry', own);
        else Reflect.deleteProperty(object, 'geometry');
      },
    };
  }

  drawn(object: Mesh, draw: Draw, shown: Shown | undefined): void {
    if (!this.#works) return;
    const compiling = this.#renderer._compilationPromises;
    if (compiling && shown) this.#compileAsShown(compiling, object, shown);
    const finding = !compiling && this.#awaited.get(draw);
    if (finding) finding.readsIndex = this.#builtShaderReadsIndex(object, draw);
  }

  /** `compileAsync` reads its objects after their hooks, so it gets one that goes on showing what this one does now. */
  #compileAsShown(items: { object: object }[], object: Mesh, shown: Shown): void {
    const members = { ...shown, geometry: object.geometry, addEventListener: object.addEventListener.bind(object) };
    const fixed = Object.create(object, Object.getOwnPropertyDescriptors(members));
    for (let i = items.length - 1; items[i]?.object === object; i--) items[i].object = fixed;
  }

  #builtShaderReadsIndex(object: Mesh, { material, scene }: Draw): boolean {
    const used = (material.allowOverride && scene?.overrideMaterial) || material;
    let reads: boolean | undefined;
    for (const each of this.#renderer._objects?._renderObjects ?? []) {
      const same = each.material === used && (each.object as Mesh).id === object.id;
      if (same && each._nodeBuilderState) reads ||= goesByIndex(each._nodeBuilderState);
    }
    return reads ?? true;
  }
}
