import { type InstancedBufferAttribute, StaticDrawUsage, type Usage } from 'three';
import { expose } from '../../mesh/leases.js';
import type { Rows, UpdateRange } from '../../mesh/Rows.js';
import { MOST_WAITING_RANGES } from './adapter.js';
import { GlCopies } from './WebGLAdapter.js';

/**
 * Tells three.js's renderers what to upload of one of our attributes, through its `version` and `updateRanges`.
 *
 * An upload takes the ranges away, so they serve one copy only. To count the copies, and to tell a renderer's reads of
 * the array from the caller's, this goes by what renderers do to an attribute. If one does otherwise, the count is 0
 * and every read is the caller's: uploads are then whole, as for a stock mesh.
 */
export class Uploads {
  readonly gl: GlCopies;
  usage: Usage = StaticDrawUsage;
  callersCallback: (() => void) | undefined;
  /** The mesh is drawn from other buffers, so only `needsUpdate` causes an upload, for a stock mesh that shares this. */
  idle = false;
  /** Whoever uses the attribute now is WebGPURenderer. */
  inGpuDraw = false;
  hadUnflaggedEdits = false;

  readonly #rows: Rows;
  readonly #attribute: InstancedBufferAttribute;
  #gpuCopies = 0;
  #gpuBytes = 0;
  #version = 0;
  #sentVersion = 0;
  #unsent: UpdateRange[] | 'all' = [];
  /** What the last poll saw. */
  #array: Float32Array | undefined;
  #flags: number;
  #changes = -1;
  #reads = 0;
  #usageWasRead = false;

  constructor(rows: Rows, attribute: InstancedBufferAttribute) {
    this.#rows = rows;
    this.#attribute = attribute;
    this.#flags = rows.flags;
    this.gl = new GlCopies(attribute);
  }

  /** The caller's code runs in the middle of WebGPURenderer's draws too, and may keep what it reads there. */
  get array(): Float32Array {
    return this.inGpuDraw ? expose(this.#rows.peek()) : this.#rows.array;
  }

  get isUploadable(): boolean {
    return !this.#rows.source || this.#rows.source.array instanceof Float32Array;
  }

  get usedByWebGPU(): boolean {
    return this.#gpuCopies > 0;
  }

  get #bytes(): number {
    return this.isUploadable ? this.#rows.peek().byteLength : -1;
  }

  /** WebGPURenderer would upload all of a dynamic attribute for each pass. */
  readUsage(): Usage {
    this.#usageWasRead = true;
    return this.inGpuDraw || this.#isOutgrownOnGpu ? StaticDrawUsage : this.usage;
  }

  flag(): void {
    // This is the caller's code, such as a node's update, whose reads of the array were not counted.
    if (this.inGpuDraw) this.#rows.reads++;
    this.#rows.flag();
  }

  /** The attribute's version. If that is new to a renderer, `updateRanges` then say what it lacks. */
  pollVersion(): number {
    const rows = this.#rows;
    const copies = this.gl.count + this.#gpuCopies;
    this.#usageWasRead = false;
    this.#reads = rows.reads;
    // A renderer would fail on a new version of another size.
    if ((this.gl.count > 0 && !this.gl.haveSize(this.#bytes)) || this.#isOutgrownOnGpu) return this.#version;
    const flags = rows.flags - this.#flags;
    this.#flags = rows.flags;
    this.#version += flags;
    if (copies + rows.reads === 0 && !rows.source) return this.#version;
    if ((flags > 0 || !this.idle) && this.#collectChanges() && flags === 0) {
      this.#version++;
      this.hadUnflaggedEdits ||= !rows.view?.pending.isOpen;
    }
    if (copies !== 1 || this.#version !== this.#sentVersion) this.#offerRanges(copies === 1);
    return this.#version;
  }

  /** Returns whether rows have changed since the last call. */
  #collectChanges(): boolean {
    const rows = this.#rows;
    const { view, itemSize } = rows;
    const first = this.#array === undefined;
    const changes = view ? -1 : rows.pollChanges();
    const count = view?.takeChanges(rows.name) ?? 0;
    const all = rows.peek() !== this.#array || changes !== this.#changes;
    this.#array = rows.peek();
    this.#changes = changes;
    if (all || this.#unsent.length + count > MOST_WAITING_RANGES) this.#unsent = 'all';
    for (let i = 0; view && this.#unsent !== 'all' && i < count; i++) {
      const { first: row, end } = view.engine.readRange(i);
      this.#unsent.push({ start: row * itemSize, count: (end - row) * itemSize, automatic: true });
    }
    return !first && (all || count > 0);
  }

  #offerRanges(narrow: boolean): void {
    const rows = this.#rows;
    // The caller's own ranges wait for their `needsUpdate`.
    rows.takeRanges(rows.view?.pending.ranges ?? []);
    if (!narrow) return;
    const { length } = rows.peek();
    if (this.#unsent !== 'all' && this.#unsent.length > 0) rows.ranges.push(...this.#unsent);
    // With no range at all, a renderer would upload everything.
    else rows.ranges.push({ start: 0, count: this.#unsent === 'all' ? length : Math.min(length, 1), automatic: true });
  }

  #sent(): void {
    this.#rows.view?.noteActivity();
    this.#sentVersion = this.#version;
    this.#unsent = [];
    this.#rows.view?.pending.close();
  }

  /** A new copy has all the rows as they are. */
  #copied(): void {
    const { idle } = this;
    this.idle = false;
    this.pollVersion();
    this.idle = idle;
    this.#rows.takeRanges(this.#rows.view?.pending.ranges ?? []);
    this.#rows.view?.revise();
    this.#sent();
  }

  /** WebGPURenderer ends an upload with this. Without our hooks it could be the caller, so the rows count as unsent. */
  clearRanges(): void {
    const { ranges, view } = this.#rows;
    if (this.inGpuDraw) this.#sent();
    else if (this.usedByWebGPU && !this.idle && ranges[0]?.automatic) view?.pending.close();
    ranges.length = 0;
  }

  /** WebGLRenderer reads the usage and the array to make a buffer, and the version and the array to update one. */
  uploadedToGl(): void {
    const rows = this.#rows;
    const created = this.#usageWasRead;
    rows.reads = created ? rows.reads - 1 : this.#reads;
    this.gl.uploaded(created, this.#bytes);
    if (created) this.#copied();
    else this.#sent();
  }

  /** WebGPURenderer listens for `dispose` on each attribute that it has made a buffer for. */
  uploadedToGpu(): void {
    if (this.#gpuCopies++ === 0) this.#gpuBytes = this.#bytes;
    this.#copied();
  }

  freedOnGpu(): void {
    this.#gpuCopies = 0;
    this.#rows.view?.revise();
  }

  drawnByGl(): void {
    if (this.gl.candidate) this.gl.confirmCandidate(this.#bytes);
  }

  dispose(meshId: number): void {
    this.gl.forgetLost();
    this.#freeOnGl(meshId);
    this.#attribute.dispose();
  }

  #freeOnGl(meshId: number): void {
    this.gl.free(meshId);
    this.#rows.view?.revise();
  }

  /** Whether WebGLRenderer, which uploads before it calls any hook, has the rows as they are now. */
  isCurrentOnGl(): boolean {
    return this.gl.count > 0 && this.gl.haveSize(this.#bytes) && this.pollVersion() === this.#sentVersion;
  }

  /** Frees the buffers that the rows have outgrown, so that renderers make new ones. */
  renew(meshId: number): void {
    this.gl.forgetLost();
    if (this.gl.isUsed && !this.gl.haveSize(this.#bytes)) this.#freeOnGl(meshId);
    this.renewOnGpu();
  }

  /** WebGPURenderer uploads in the middle of a draw, so this part can wait until then. */
  renewOnGpu(): void {
    if (this.#isOutgrownOnGpu) this.#attribute.dispose();
  }

  get #isOutgrownOnGpu(): boolean {
    return this.#gpuCopies > 0 && this.#gpuBytes !== this.#bytes;
  }
}
