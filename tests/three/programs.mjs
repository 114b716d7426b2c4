// Random programs over the stock API. Each step is done to stock meshes and to ours, in ways that stock gets right.
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { morphingBox } from './scenes.mjs';

const ROWS = 12;
const SIZES = { instanceMatrix: 16, instanceColor: 3 };
const round = (values) => Array.from(values, (value) => Math.round(value * 1e3) / 1e3 + 0);

function randomRow(random, key) {
  if (key === 'instanceColor') return random.vector(0.2, 1);
  // Some lie out of view, so that culling has work.
  const position = new THREE.Vector3(...random.vector(-5, 5));
  const rotation = new THREE.Quaternion(...random.quaternion());
  return new THREE.Matrix4().compose(position, rotation, new THREE.Vector3(...random.vector(1, 2))).elements;
}

function rowsOf(mesh) {
  const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
  return Array.from({ length: mesh.count }, (_, i) => {
    const morphed = { morphTargetInfluences: [0, 0] };
    if (mesh.morphTexture) mesh.getMorphAt(i, morphed);
    mesh.getMatrixAt(i, matrix);
    if (mesh.instanceColor) mesh.getColorAt(i, color);
    return round([...matrix.elements, ...color, ...morphed.morphTargetInfluences]);
  });
}

/** Three meshes. Where the first two are ours, the last is still a stock one, so the two kinds share attributes. */
class World {
  /** Attributes that a mesh has had, and their arrays as first fetched. */
  saved = { instanceMatrix: [], instanceColor: [] };
  arrays = new WeakMap();

  constructor(Mesh, geometry) {
    this.meshes = [Mesh, Mesh, THREE.InstancedMesh].map(
      (Class) => new Class(geometry, new THREE.MeshLambertMaterial(), ROWS),
    );
  }

  /** An array is good until the capacity changes. */
  keptArray(attribute) {
    const capacities = this.meshes.map(({ capacity }) => capacity).join();
    if (capacities !== this.capacities) Object.assign(this, { capacities, arrays: new WeakMap() });
    if (!this.arrays.has(attribute)) this.arrays.set(attribute, attribute.array);
    return this.arrays.get(attribute);
  }

  /** What a stock mesh needs before a ray or a frame, and ours do not. */
  mendStockMeshes() {
    for (const mesh of this.meshes.filter((each) => !each.addInstance)) {
      Object.assign(mesh, { boundingSphere: null, frustumCulled: false });
      mesh.material.needsUpdate = true;
    }
  }
}

export class Program {
  /** The steps so far, for the message of a failure. */
  log = [];
  #random;
  #compare;
  /** Stock loses a write that has no range if another in the same frame has one. */
  #usesRanges = false;

  /** `compare(ours, stock, label)` gets the answers of each read. */
  constructor(seed, Mesh, compare) {
    this.#random = seeded(seed);
    this.#compare = compare;
    this.morphed = seed % 3 === 0;
    const geometry = this.morphed ? morphingBox() : new THREE.BoxGeometry(0.5, 0.5, 0.5);
    this.worlds = [Mesh, THREE.InstancedMesh].map((Class) => new World(Class, geometry));
    for (const slot of [0, 1, 2]) {
      for (let row = 0; row < ROWS; row++) {
        this.#set(slot, 'instanceMatrix', row);
        if (this.morphed) this.#morph(slot, row);
      }
    }
  }

  #do(label, action) {
    this.log.push(label);
    return this.worlds.map((world) => action(world.meshes, world));
  }

  #check(label, read) {
    this.#compare(...this.#do(label, read), label);
  }

  #has(slot, key) {
    return this.worlds[1].meshes[slot][key] !== null;
  }

  #set(slot, key, row) {
    const values = randomRow(this.#random, key);
    this.#do(`set ${slot}.${key}[${row}]`, (meshes) =>
      key === 'instanceColor'
        ? meshes[slot].setColorAt(row, new THREE.Color(...values))
        : meshes[slot].setMatrixAt(row, new THREE.Matrix4().fromArray(values)),
    );
  }

  #morph(slot, row) {
    const morphTargetInfluences = this.#random.vector(0, 1).slice(1);
    const direct = this.#has(slot, 'morphTexture') && this.#random() < 0.3;
    const base = 1 - morphTargetInfluences[0] - morphTargetInfluences[1];
    this.#do(`morph ${slot}[${row}], direct: ${direct}`, (meshes) => {
      if (direct) meshes[slot].morphTexture.image.data.set([base, ...morphTargetInfluences], row * 3);
      else meshes[slot].setMorphAt(row, { morphTargetInfluences });
      meshes[slot].morphTexture.needsUpdate = true;
    });
  }

  #flag(slot, key) {
    this.#do(`flag ${slot}.${key}`, (meshes) => Object.assign(meshes[slot][key], { needsUpdate: true }));
  }

  /** A few writes with their flag before or after them, and reads wherever they fit. */
  #write(slot, key) {
    const random = this.#random;
    if (!this.#has(slot, key)) this.#set(slot, key, 0);
    const early = random() < 0.5;
    const rows = Array.from({ length: 1 + random.below(3) }, () => random.below(ROWS));
    const addRanges = () =>
      this.#do(`ranges ${slot}.${key} ${rows}`, (meshes) => {
        for (const row of rows) meshes[slot][key].addUpdateRange(row * SIZES[key], SIZES[key]);
      });
    const rangesFirst = random() < 0.5;
    if (this.#usesRanges && rangesFirst) addRanges();
    if (early) this.#flag(slot, key);
    let unannounced = false;
    for (const row of rows) {
      if (random() < 0.5) this.#read(!unannounced);
      const way = random.pick(['setter', 'array', 'kept array']);
      if (way === 'setter') {
        this.#set(slot, key, row);
        continue;
      }
      const values = randomRow(random, key);
      this.#do(`${way} ${slot}.${key}[${row}]`, (meshes, world) => {
        const attribute = meshes[slot][key];
        (way === 'array' ? attribute.array : world.keptArray(attribute)).set(values, row * SIZES[key]);
      });
      // The documented difference: rays see a write to a kept array only if some flag or range covers it.
      unannounced ||= way === 'kept array' && (!early || this.#usesRanges);
    }
    if (random() < 0.5) this.#read(!unannounced);
    if (this.#usesRanges && !rangesFirst) addRanges();
    if (!early) this.#flag(slot, key);
  }

  #assign(slot, key) {
    const random = this.#random;
    const other = random.below(3);
    const way = random.pick(['new', 'filled later', 'shared', 'swapped', 'saved', 'array', 'null']);
    const values = Array.from({ length: ROWS }, () => randomRow(random, key)).flat();
    const choice = random();
    if (way === 'array' && (!this.#has(slot, key) || this.#usesRanges)) return;
    this.#do(`assign ${slot}.${key}: ${way}, other: ${other}`, (meshes, world) => {
      const [mesh, saved] = [meshes[slot], world.saved[key]];
      const before = mesh[key];
      if (way === 'shared') mesh[key] = meshes[other][key];
      else if (way === 'swapped') [mesh[key], meshes[other][key]] = [meshes[other][key], before];
      else if (way === 'saved') mesh[key] = saved[Math.floor(choice * saved.length)] ?? before;
      else if (way === 'null') mesh.instanceColor = null;
      else if (way === 'array') {
        const array = before.array.slice();
        array.set(values);
        Object.assign(before, { array, needsUpdate: true });
        world.arrays.delete(before);
      } else {
        const attribute = new THREE.InstancedBufferAttribute(
          new Float32Array(way === 'new' ? values : values.length),
          SIZES[key],
        );
        mesh[key] = attribute;
        attribute.array.set(values);
      }
      if (before) saved.push(before);
    });
  }

  #replaceByCopy(slot) {
    const from = this.#random.below(3);
    const cloned = this.#random() < 0.5 && (slot === 2) === (from === 2);
    this.#do(`copy ${from} to ${slot}, cloned: ${cloned}`, (meshes) => {
      const { constructor: Class, geometry, material } = meshes[slot];
      const copy = cloned ? meshes[from].clone() : new Class(geometry, material, ROWS).copy(meshes[from]);
      // Stock's copy of a texture shares its weights with the source.
      if (copy.morphTexture && !copy.addInstance) {
        const { data, width, height } = copy.morphTexture.image;
        copy.morphTexture = new THREE.DataTexture(data.slice(), width, height, THREE.RedFormat, THREE.FloatType);
        copy.morphTexture.needsUpdate = true;
      }
      meshes[slot] = Object.assign(copy, { material });
    });
  }

  /** What only ours can do, and no answer or picture may show. */
  #changeOurs(slot) {
    const { meshes } = this.worlds[0];
    const mesh = meshes[slot];
    const setting = this.#random.pick(['perObjectFrustumCulled', 'sortObjects', 'capacity']);
    if (!mesh.addInstance) return;
    this.log.push(`change ${slot}.${setting}`);
    if (setting !== 'capacity') mesh[setting] = !mesh[setting];
    else {
      const attributes = [mesh.instanceMatrix, mesh.instanceColor].filter(Boolean);
      // Growth leaves an attribute of the caller's behind.
      if (attributes.some((each) => each.constructor === THREE.InstancedBufferAttribute)) return;
      mesh.reserve(mesh.capacity + 3);
      this.worlds[0].arrays = new WeakMap();
    }
  }

  #read(mayUseIndex = true) {
    const random = this.#random;
    const slot = random.below(3);
    const kind = random.pick(['rows', 'clone', 'json', 'box', 'passing', ...(mayUseIndex ? ['ray', 'ray'] : [])]);
    const target = new THREE.Matrix4();
    this.worlds[1].meshes[slot].getMatrixAt(random.below(ROWS), target);
    const ray = new THREE.Raycaster(
      new THREE.Vector3(0.03, 0.02, 20).add(new THREE.Vector3().setFromMatrixPosition(target)),
      new THREE.Vector3(0, 0, -1),
    );
    this.#check(`read ${slot}: ${kind}`, (meshes, world) => {
      const mesh = meshes[slot];
      if (kind === 'rows') return rowsOf(mesh);
      if (kind === 'clone') return rowsOf(mesh.clone());
      if (kind === 'json') {
        const { instanceMatrix, instanceColor, count = mesh.count } = mesh.toJSON().object;
        return [instanceMatrix, instanceColor].map((each) => each && round(each.array.slice(0, count * each.itemSize)));
      }
      if (kind === 'box') {
        mesh.computeBoundingBox();
        return [...mesh.boundingBox.min, ...mesh.boundingBox.max];
      }
      // Reads that have no answer to compare, and must not use up a flag.
      if (kind === 'passing') return void [mesh.updateMatrixWorld(), mesh.boundingSphere, mesh.instanceMatrix.version];
      world.mendStockMeshes();
      return ray.intersectObject(mesh).map(({ instanceId, faceIndex, distance }) => [instanceId, faceIndex, distance]);
    });
  }

  step() {
    const random = this.#random;
    const slot = random.below(3);
    const key = random() < 0.65 ? 'instanceMatrix' : 'instanceColor';
    const count = 1 + random.below(ROWS);
    const write = () => this.#write(slot, key);
    random.pick([
      ...[write, write, write, write],
      ...[() => this.#read(), () => this.#read()],
      () => this.#assign(slot, key),
      () => this.#do(`count ${slot} = ${count}`, (meshes) => Object.assign(meshes[slot], { count })),
      () => (random() < 0.3 ? this.#replaceByCopy(slot) : this.morphed && this.#morph(slot, count - 1)),
      () => this.#changeOurs(slot),
    ])();
  }

  /** Resolves to what `draw` gives for our meshes and for stock's. */
  async frame(draw) {
    this.log.push('frame');
    const pictures = [];
    for (const world of this.worlds) {
      world.mendStockMeshes();
      // Meshes that share matrices would otherwise fight over each pixel.
      for (const [slot, mesh] of world.meshes.entries()) mesh.position.x = slot * 0.37;
      pictures.push(await draw(world.meshes));
      for (const mesh of world.meshes) mesh.position.x = 0;
      for (const mesh of world.meshes) mesh.updateMatrixWorld();
    }
    for (const world of this.worlds) {
      const used = world.meshes.flatMap((mesh) => [mesh.instanceMatrix, mesh.instanceColor]);
      // Ranges that a frame did not take, as at an attribute's first upload, would hide later writes from stock.
      for (const attribute of used) {
        if (attribute?.constructor === THREE.InstancedBufferAttribute && attribute.updateRanges.length > 0)
          attribute.addUpdateRange(0, attribute.array.length);
      }
      for (const key in SIZES) world.saved[key] = world.saved[key].filter((each) => used.includes(each));
    }
    this.#usesRanges = this.#random() < 0.35;
    return pictures;
  }
}
