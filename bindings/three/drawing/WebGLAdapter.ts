/**
 * All that leans on how WebGLRenderer is written.
 *
 * It uploads an object's attributes once a frame, before any hook, so the rows of a pass go into buffers of our own,
 * as `GLBufferAttribute`s.
 */
import {
  type BufferAttribute,
  BufferGeometry,
  GLBufferAttribute,
  type InstancedBufferAttribute,
  InstancedMesh,
  Material,
  type Mesh,
  RawShaderMaterial,
  REVISION,
  type Scene,
  type ShaderMaterial,
  type TypedArray,
  type WebGLRenderer,
} from 'three';
import {
  type Adapter,
  type BufferFormat,
  type Change,
  type Changes,
  type Draw,
  type InstanceBuffer,
  warnOfFallback,
} from './adapter.js';
import type { AnyAttribute } from './geometries.js';
import { callersMaterial } from './opacity.js';

export type DisposeListener = (event: { target: object }) => void;

const TYPES = {
  Int8Array: 'BYTE',
  Uint8Array: 'UNSIGNED_BYTE',
  Uint8ClampedArray: 'UNSIGNED_BYTE',
  Int16Array: 'SHORT',
  Uint16Array: 'UNSIGNED_SHORT',
  Int32Array: 'INT',
  Uint32Array: 'UNSIGNED_INT',
  Float16Array: 'HALF_FLOAT',
  Float32Array: 'FLOAT',
} as const;

const listenerOwners = new WeakMap<DisposeListener, Adapter>();

export function noteOwner(listener: DisposeListener, adapter: Adapter): void {
  if (!listenerOwners.has(listener)) listenerOwners.set(listener, adapter);
}

function isLost(listener: DisposeListener): boolean {
  return listenerOwners.get(listener)?.isLost ?? false;
}

/**
 * The buffers that WebGLRenderers have made for a stock attribute. They cannot change size, and only the listener that
 * a renderer puts on an instanced mesh frees one.
 */
export class GlCopies {
  count = 0;
  /** A copy of another size could not be freed, so the attribute must not be drawn again. */
  isStuck = false;
  /** The listener that was last asked about. It is a renderer's if an upload or a draw follows. */
  candidate: DisposeListener | undefined;
  readonly #attribute: BufferAttribute;
  #listeners: readonly DisposeListener[] = [];
  /** NaN if the copies differ. */
  #bytes: number | undefined;
  #wasFreed = false;

  constructor(attribute: BufferAttribute) {
    this.#attribute = attribute;
  }

  get isUsed(): boolean {
    return this.count + this.#listeners.length > 0;
  }

  haveSize(bytes: number): boolean {
    return this.#bytes === bytes;
  }

  confirmCandidate(bytes?: number): void {
    if (!this.candidate) return;
    if (!this.#listeners.includes(this.candidate)) this.#listeners = this.#listeners.concat(this.candidate);
    this.#bytes ??= bytes;
    this.candidate = undefined;
  }

  uploaded(created: boolean, bytes: number): void {
    this.confirmCandidate();
    if (!created) return;
    this.#bytes = this.count++ === 0 || this.#bytes === bytes ? bytes : NaN;
    if (this.#wasFreed) this.#rebind();
  }

  /** A vertex array is set up again only if the attribute or its `data` is another object. */
  #rebind(): void {
    Object.defineProperty(this.#attribute, 'data', { value: {}, configurable: true });
  }

  /** The copies in a lost context are gone, and freeing one would be an error. */
  forgetLost(): void {
    if (!this.#listeners.some(isLost)) return;
    const kept = this.#listeners.filter((each) => !isLost(each));
    this.count = Math.max(this.count - (this.#listeners.length - kept.length), 0);
    this.#listeners = kept;
  }

  free(meshId: number): void {
    const attribute = this.#attribute;
    let freed = 0;
    const target = {
      id: meshId,
      isInstancedMesh: true,
      instanceColor: null,
      removeEventListener() {},
      get instanceMatrix() {
        freed++;
        return attribute;
      },
    };
    for (const listener of this.#listeners) listener({ target });
    this.#listeners = [];
    this.#wasFreed ||= freed > 0;
    if (freed > 0) this.#rebind();
    this.isStuck ||= freed !== this.count;
    if (this.isStuck) return;
    this.count = 0;
    this.#bytes = undefined;
  }
}

class GlBuffer implements InstanceBuffer {
  readonly attribute: InstancedBufferAttribute;
  readonly buffer: WebGLBuffer;
  readonly #adapter: WebGLAdapter;
  #array: TypedArray | undefined;

  constructor(adapter: WebGLAdapter, { itemSize, normalized = false, gpuType }: BufferFormat, array: TypedArray) {
    const { gl } = adapter;
    const type = gl[TYPES[array[Symbol.toStringTag] as keyof typeof TYPES]];
    const attribute = new GLBufferAttribute(null as never, type, itemSize, array.BYTES_PER_ELEMENT as 1, 0);
    const instanced = { isInstancedBufferAttribute: true, meshPerAttribute: 1, normalized, gpuType };
    this.attribute = Object.assign(attribute, instanced) as never;
    this.buffer = gl.createBuffer();
    this.#adapter = adapter;
  }

  update(array: TypedArray, changes: Changes): void {
    if (array === this.#array && changes.length === 0) return;
    const { gl } = this.#adapter;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    if (array !== this.#array) gl.bufferData(gl.ARRAY_BUFFER, array, gl.DYNAMIC_DRAW);
    else
      for (let i = 0; i < changes.length; i += 2)
        gl.bufferSubData(gl.ARRAY_BUFFER, changes[i] * array.BYTES_PER_ELEMENT, array, changes[i], changes[i + 1]);
    this.#array = array;
  }

  dispose(): void {
    if (!this.#adapter.isLost) this.#adapter.gl.deleteBuffer(this.buffer);
  }
}

/** A mesh of no instances, whose draws only make the renderer take note of attributes. */
function createProbe(): InstancedMesh {
  const vertexShader = 'attribute vec4 probe; void main() { gl_Position = probe; }';
  const material = new RawShaderMaterial({ vertexShader, fragmentShader: 'void main() { gl_FragColor = vec4(0); }' });
  return new InstancedMesh(new BufferGeometry(), material, 0);
}

const adapters = new WeakMap<object, WebGLAdapter>();

export class WebGLAdapter implements Adapter {
  readonly isWebGPU = false;
  readonly depth = 0;
  readonly gl: WebGL2RenderingContext;
  readonly #renderer: WebGLRenderer;
  /** The renderer makes a new one for a restored context. */
  readonly #capabilities: object;
  readonly #builtShaders = new WeakMap<Material, { patch: unknown; readsIndex?: boolean }>();
  #probe: InstancedMesh | undefined;
  #works: boolean | undefined;

  private constructor(renderer: WebGLRenderer) {
    this.#renderer = renderer;
    this.#capabilities = renderer.capabilities;
    this.gl = renderer.getContext() as WebGL2RenderingContext;
  }

  static of(renderer: WebGLRenderer): WebGLAdapter {
    const adapter = adapters.get(renderer.capabilities) ?? new WebGLAdapter(renderer);
    adapters.set(renderer.capabilities, adapter);
    return adapter;
  }

  get isLost(): boolean {
    return this.#renderer.capabilities !== this.#capabilities;
  }

  check(draw: Draw): boolean {
    this.#works ??= this.#bindsOurBuffers(draw);
    if (this.#works) return true;
    // The loss is not reported until a later task, and a restored context gets a new adapter.
    if (this.gl.isContextLost()) return true;
    warnOfFallback('WebGLRenderer', REVISION);
    return false;
  }

  #bindsOurBuffers(draw: Draw): boolean {
    const { gl } = this;
    const buffer = new GlBuffer(this, { itemSize: 4 }, new Float32Array());
    try {
      this.#register(buffer, draw);
      this.#drawProbe(draw, null, { probe: buffer.attribute });
      const location = gl.getAttribLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'probe');
      const bound = gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
      return bound === buffer.buffer && gl.getVertexAttrib(location, gl.VERTEX_ATTRIB_ARRAY_DIVISOR) === 1;
    } catch {
      return false;
    } finally {
      buffer.dispose();
    }
  }

  #drawProbe({ camera }: Draw, index: BufferAttribute | null, attributes: BufferGeometry['attributes']): void {
    this.#probe ??= createProbe();
    const { geometry, material } = this.#probe;
    Object.assign(geometry, { index, attributes }).setDrawRange(0, 0);
    this.#renderer.renderBufferDirect(
      camera,
      null as unknown as Scene,
      geometry,
      material as never,
      this.#probe,
      null as never,
    );
  }

  /**
   * The renderer binds only attributes that it has looked at, and the one that it looks at during a draw is the index.
   * It binds an index in the first draw alone, when the attribute has no buffer yet.
   */
  #register({ attribute, buffer }: GlBuffer, draw: Draw): void {
    this.#drawProbe(draw, attribute, {});
    Object.assign(attribute, { buffer }).needsUpdate = true;
    this.#drawProbe(draw, attribute, {});
  }

  createBuffer(format: BufferFormat, array: TypedArray, draw: Draw): InstanceBuffer {
    const buffer = new GlBuffer(this, format, array);
    this.#register(buffer, draw);
    return buffer;
  }

  /** Until a patched material has been drawn, this goes by the text of its `onBeforeCompile`. */
  readsInstanceIndex({ material }: Draw): boolean {
    const { vertexShader = '', onBeforeCompile } = callersMaterial(material) as ShaderMaterial;
    const built = this.#builtShaders.get(material);
    if (built?.patch === onBeforeCompile && built.readsIndex) return true;
    if (built?.patch !== onBeforeCompile) this.#builtShaders.set(material, { patch: onBeforeCompile });
    return vertexShader.includes('gl_InstanceID') || String(onBeforeCompile).includes('gl_InstanceID');
  }

  isNearBufferLimit(): boolean {
    return false;
  }

  fitsStorage(): boolean {
    return false;
  }

  /** The renderer has already chosen the geometry, and draws nothing else before this draw ends. */
  addAttributes(_: Mesh, { geometry }: Draw, added: Record<string, AnyAttribute>): Change {
    const own = geometry.attributes;
    const attributes = Object.assign(Object.create(own), added);
    return {
      apply: () => Object.assign(geometry, { attributes }),
      undo: () => Object.assign(geometry, { attributes: own }),
    };
  }

  drawn(_: Mesh, { material }: Draw): void {
    const built = this.#builtShaders.get(material);
    if (!built || built.readsIndex !== undefined) return;
    const { currentProgram } = this.#renderer.properties.get(material) as {
      currentProgram?: { vertexShader?: WebGLShader };
    };
    const shader = built.patch !== Material.prototype.onBeforeCompile && currentProgram?.vertexShader;
    const source = shader && this.gl.isShader(shader) ? this.gl.getShaderSource(shader) : '';
    // three.js's own use is for morph weights, which are gathered with the rows.
    built.readsIndex = /^(?!.*morphTexture).*gl_InstanceID/m.test(source ?? '');
  }
}
