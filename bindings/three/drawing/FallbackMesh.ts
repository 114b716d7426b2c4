import { InstancedBufferAttribute, InstancedMesh } from 'three';
import { MYR_COLUMN_MORPH } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Materials, Owner } from '../common.js';
import type { Shown } from './adapter.js';
import { DrawList } from './DrawList.js';
import { deriveGeometry, emptyLike, gatherRows, storageOf, uncounted } from './geometries.js';
import type { Format } from './ListBuffers.js';
import { PartMesh } from './PartMesh.js';
import { METHOD } from './plan.js';
import type { DrawnSubset } from './SubsetMembers.js';
import { WeightTexture } from './WeightTexture.js';

/**
 * Draws all visible instances through nothing but stock attributes, which are uploaded whole after each edit. It is for
 * where a renderer cannot be given other ones in a hook.
 */
export class FallbackMesh {
  /** Replaced when its attributes have to be. */
  #object: PartMesh | undefined;
  readonly #state: MeshState;
  readonly #subset: DrawnSubset | undefined;
  readonly #list: DrawList;
  readonly #createObject: () => PartMesh;
  readonly #weights = new WeightTexture();
  #attributes = new Map<string, InstancedBufferAttribute>();
  #layout: unknown[] = [];
  #versions: unknown[] = [];

  constructor(state: MeshState, subset: DrawnSubset | undefined, beforeDraw: () => void) {
    this.#state = state;
    this.#subset = subset;
    this.#list = DrawList.list(METHOD, state.mesh(METHOD));
    this.#createObject = () => {
      const present = () => {
        beforeDraw();
        return { changes: [] };
      };
      const object = new PartMesh(state.owner as Owner, { present, setupId: () => 0, rowsVersion: () => 0 }, subset);
      // Its members are plain ones, which a renderer reads at any time.
      for (const key of ['count', 'instanceMatrix', 'instanceColor', 'morphTexture'])
        Object.defineProperty(object, key, { value: Reflect.get(object, key), writable: true, enumerable: true });
      return object;
    };
  }

  /** Its attributes with no instances, for its owner's own draw, which may be the one that builds the shader. */
  get shownEmpty(): Shown {
    const { instanceMatrix, instanceColor, morphTexture } = this.#object ?? new InstancedMesh(undefined, undefined, 0);
    return { count: 0, instanceMatrix, instanceColor, morphTexture };
  }

  update({ columns, indexed, morphWidth }: Format, material: Materials): PartMesh {
    const list = this.#list;
    const owner = this.#state.owner as Owner;
    this.#state.currentPool(METHOD);
    const { version } = this.#state.rows;
    const versions = [version, this.#state.revision, ...indexed.map(([, source]) => storageOf(source).version)];
    const edited = versions.some((each, i) => each !== this.#versions[i]);
    if (edited) this.#versions = versions;
    if (edited) list.gather(METHOD, this.#subset?.pointer ?? 0);

    const arrays = columns.map(({ column, itemSize }) => list.column(column, itemSize, true));
    const layout = [owner.geometry, morphWidth, ...arrays, ...columns.map(({ name }) => name), ...indexed.flat()];
    const same = layout.length === this.#layout.length && layout.every((each, i) => each === this.#layout[i]);
    this.#layout = layout;
    if (!same || !this.#object) {
      const rows = arrays[0].length / 16;
      this.#attributes = new Map([
        ...columns.map(({ name, itemSize }, i) => [name, new InstancedBufferAttribute(arrays[i], itemSize)] as const),
        ...indexed.map(([name, source]) => [name, emptyLike(source, rows)] as const),
      ]);
    }
    const object = same && this.#object ? this.#object : this.#replaceObject(owner);
    object.follow(object.geometry, material);
    if (!edited && same) return object;

    object.count = list.count;
    for (const [name, source] of indexed)
      gatherRows(source, list.rows(), (this.#attributes.get(name) as InstancedBufferAttribute).array);
    for (const attribute of this.#attributes.values()) attribute.needsUpdate = true;
    if (morphWidth)
      object.morphTexture = this.#weights.show(
        list.column(MYR_COLUMN_MORPH, morphWidth),
        morphWidth,
        list.count,
        this.#versions,
        version,
      );
    return object;
  }

  #replaceObject(owner: Owner): PartMesh {
    this.#disposeObject();
    const { instanceMatrix, instanceColor = null, ...others } = Object.fromEntries(this.#attributes);
    const geometry = deriveGeometry(owner.geometry);
    geometry.attributes = uncounted(Object.assign(Object.create(owner.geometry.attributes), others));
    this.#object = Object.assign(this.#createObject(), { geometry, instanceMatrix, instanceColor });
    return this.#object;
  }

  #disposeObject(): void {
    if (this.#object) Object.assign(this.#object, { morphTexture: null }).dispose();
  }

  dispose(): void {
    this.#disposeObject();
    this.#weights.dispose();
    this.#list.free();
  }
}
