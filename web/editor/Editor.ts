import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { nearestPlace } from './ground.js';
import { appearance, History, presence, type Swap } from './History.js';
import { placement } from './island.js';
import type { Model } from './models.js';
import type { Thing, Village } from './Village.js';

/** A selection ring's radius, against that of the thing's footprint. */
const RING_SCALE = 1.3;

const matrix = new THREE.Matrix4();
const shift = new THREE.Matrix4();

function createRings(): DynamicInstancedMesh {
  const ring = new THREE.RingGeometry(0.86, 1, 40).rotateX(-Math.PI / 2).translate(0, 0.05, 0);
  return new DynamicInstancedMesh(ring, new THREE.MeshBasicMaterial({ color: 0xffffff, toneMapped: false }));
}

/**
 * The open village, what is selected in it, and every edit.
 * A run of moves or recolourings is one change, which enters the history when it is committed. Any other edit commits it.
 */
export class Editor {
  village: Village;
  history = new History();
  selection: Thing[] = [];
  /** Called after the village, the selection or the history has changed. */
  onUpdate?: () => void;
  readonly group = new THREE.Group();
  readonly #rings = createRings();
  #undoChange: Swap | undefined;

  constructor(village: Village) {
    this.village = village;
    this.group.add(village.group, this.#rings);
  }

  get hasUnsavedWork(): boolean {
    return this.#undoChange !== undefined || !this.history.isSaved;
  }

  open(village: Village): void {
    this.select([]);
    this.village.dispose();
    this.village = village;
    this.history = new History();
    this.group.add(village.group);
    this.#update();
  }

  select(things: Thing[]): void {
    this.commitChange();
    this.selection = things;
    this.#update();
  }

  isSelected(thing: Thing): boolean {
    return this.selection.some(({ mesh, handle }) => mesh === thing.mesh && handle === thing.handle);
  }

  toggle(thing: Thing): void {
    const others = this.selection.filter(({ mesh, handle }) => mesh !== thing.mesh || handle !== thing.handle);
    this.select(this.isSelected(thing) ? others : [...others, thing]);
  }

  place(mesh: DynamicInstancedMesh, center: THREE.Vector3, turn: number, color: THREE.Color): void {
    const place = nearestPlace({ center, radius: this.village.modelOf(mesh).radius });
    this.#record(presence([{ mesh, handle: mesh.addInstance(placement(place, turn), color) }]));
  }

  deleteSelection(): void {
    if (this.selection.length === 0) return;
    const swap = presence(this.selection);
    swap();
    this.#record(swap);
  }

  addModel(model: Model): DynamicInstancedMesh {
    const mesh = this.village.addModel(model);
    this.#record(() => this.village.toggleModel(mesh));
    return mesh;
  }

  removeModel(mesh: DynamicInstancedMesh): void {
    this.village.toggleModel(mesh);
    this.#record(() => this.village.toggleModel(mesh));
  }

  move(by: THREE.Vector3): void {
    if (this.selection.length === 0 || by.lengthSq() === 0) return;
    this.#undoChange ??= appearance(this.selection);
    shift.makeTranslation(by);
    for (const { mesh, handle } of this.selection)
      mesh.setInstanceMatrix(handle, mesh.getInstanceMatrix(handle, matrix).premultiply(shift));
    this.#update();
  }

  /** The colour of the selected things, if they all have the same. */
  selectionColor(): THREE.Color | undefined {
    const colors = this.selection.map(({ mesh, handle }) => mesh.getInstanceColor(handle, new THREE.Color()));
    return colors.every((color) => color.getHex() === colors[0].getHex()) ? colors[0] : undefined;
  }

  recolor(color: THREE.Color): void {
    if (this.selection.length === 0 || this.selectionColor()?.getHex() === color.getHex()) return;
    this.#undoChange ??= appearance(this.selection);
    for (const { mesh, handle } of this.selection) mesh.setInstanceColor(handle, color);
    this.#update();
  }

  commitChange(): void {
    if (!this.#undoChange) return;
    this.history.record(this.#undoChange);
    this.#undoChange = undefined;
    this.#update();
  }

  /** Takes the change back, and leaves the history as it was, with what can be redone. */
  cancelChange(): void {
    this.#undoChange?.();
    this.#undoChange = undefined;
    this.#update();
  }

  undo(): void {
    this.commitChange();
    this.history.undo();
    this.#update();
  }

  redo(): void {
    this.commitChange();
    this.history.redo();
    this.#update();
  }

  #record(undo: Swap): void {
    this.commitChange();
    this.history.record(undo);
    this.#update();
  }

  /** Drops what is gone from the selection, and rings the rest. */
  #update(): void {
    this.selection = this.selection.filter(({ mesh, handle }) => this.village.has(mesh) && mesh.hasInstance(handle));
    this.#rings.count = this.selection.length;
    for (const [i, thing] of this.selection.entries()) {
      const { center, radius } = this.village.footprintOf(thing);
      this.#rings.setMatrixAt(i, matrix.makeScale(RING_SCALE * radius, 1, RING_SCALE * radius).setPosition(center));
    }
    this.onUpdate?.();
  }
}
