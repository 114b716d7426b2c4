import * as THREE from 'three';
import { rayAt } from '../shell/threeSurface.js';
import { element } from '../shell/widgets.js';
import type { Editor } from './Editor.js';
import { ISLAND_RADIUS, limitMove } from './ground.js';

export type Tool = 'select' | 'box' | 'place';

interface Gesture {
  move(event: PointerEvent): void;
  commit(): void;
  cancel(): void;
}

/** The island with its beach. */
const SHORE_RADIUS = ISLAND_RADIUS + 3;
/** A press that moves less than this only selects. A finger is less steady than a mouse. */
const SLACK_PIXELS = { mouse: 3, other: 8 };

const levelAt = (height: number): THREE.Plane => new THREE.Plane(new THREE.Vector3(0, 1, 0), -height);

/** Picking, dragging and box selection. A press that is none of them is left to the camera. */
export class Pointer {
  tool: Tool = 'select';
  readonly #stage: HTMLElement;
  readonly #camera: THREE.PerspectiveCamera;
  readonly #editor: Editor;
  /** The gesture under way, and the latest event of the pointer that makes it. */
  #active: { gesture: Gesture; event: PointerEvent } | undefined;

  constructor(stage: HTMLElement, camera: THREE.PerspectiveCamera, editor: Editor) {
    this.#stage = stage;
    this.#camera = camera;
    this.#editor = editor;
    const isOurs = ({ pointerId }: PointerEvent): boolean => pointerId === this.#active?.event.pointerId;
    stage.addEventListener('pointerdown', (event) => this.#press(event), { capture: true });
    stage.addEventListener('pointermove', (event) => isOurs(event) && this.#move(event));
    stage.addEventListener('pointerup', (event) => isOurs(event) && this.#take()?.commit());
    stage.addEventListener('pointercancel', (event) => isOurs(event) && this.cancel());
    // A menu would swallow the release.
    stage.addEventListener('contextmenu', (event) => this.#active && event.preventDefault());
  }

  /** Where a point of the picture, from -1 to 1, lies on the island. */
  groundAt(x: number, y: number): THREE.Vector3 | undefined {
    const point = rayAt(x, y, this.#camera).ray.intersectPlane(levelAt(0), new THREE.Vector3());
    return point && point.length() < SHORE_RADIUS ? point : undefined;
  }

  /** Takes back the gesture under way. Returns whether there was one. */
  cancel(): boolean {
    const gesture = this.#take();
    gesture?.cancel();
    return gesture !== undefined;
  }

  #take(): Gesture | undefined {
    const gesture = this.#active?.gesture;
    this.#active = undefined;
    return gesture;
  }

  #aim({ x, y }: PointerEvent): THREE.Raycaster {
    return rayAt((x / this.#stage.clientWidth) * 2 - 1, 1 - (y / this.#stage.clientHeight) * 2, this.#camera);
  }

  #press(event: PointerEvent): void {
    const held = this.#active?.event;
    this.cancel();
    if (held && !event.isPrimary) this.#handToCamera(held);
    if (!event.isPrimary || event.button !== 0 || this.tool === 'place') return;
    this.#editor.commitChange();
    const gesture = this.tool === 'box' ? this.#boxSelect(event) : this.#drag(event);
    if (!gesture) return;
    this.#active = { gesture, event };
    event.stopImmediatePropagation();
    this.#stage.setPointerCapture(event.pointerId);
  }

  /** A second finger makes a pinch, so the camera is told of the first, whose press was kept from it. */
  #handToCamera({ pointerId, pointerType, clientX, clientY }: PointerEvent): void {
    this.#stage.dispatchEvent(new PointerEvent('pointerdown', { pointerId, pointerType, clientX, clientY }));
  }

  #move(event: PointerEvent): void {
    if (!this.#active) return;
    this.#active.event = event;
    this.#active.gesture.move(event);
  }

  /** The point that was pressed follows the pointer, at its own height. */
  #drag(press: PointerEvent): Gesture | undefined {
    const editor = this.#editor;
    const hit = editor.village.pick(this.#aim(press));
    if (!hit) return undefined;
    if (press.shiftKey) editor.toggle(hit.thing);
    else if (!editor.isSelected(hit.thing)) editor.select([hit.thing]);

    const footprints = editor.selection.map((thing) => editor.village.footprintOf(thing));
    const slack = press.pointerType === 'mouse' ? SLACK_PIXELS.mouse : SLACK_PIXELS.other;
    let moved: THREE.Vector3 | undefined;
    return {
      move: (event) => {
        if (!editor.isSelected(hit.thing)) return;
        if (!moved && Math.hypot(event.x - press.x, event.y - press.y) < slack) return;
        const point = this.#aim(event).ray.intersectPlane(levelAt(hit.point.y), new THREE.Vector3());
        if (!point) return;
        const total = limitMove(footprints, point.sub(hit.point).setY(0));
        editor.move(moved ? total.clone().sub(moved) : total);
        moved = total;
      },
      commit: () => editor.commitChange(),
      cancel: () => editor.cancelChange(),
    };
  }

  /** The box is the frustum of a camera that sees only that part of the picture. */
  #boxSelect(press: PointerEvent): Gesture {
    const editor = this.#editor;
    const before = editor.selection;
    const outline = this.#stage.appendChild(element('div', { id: 'box' }));
    const part = this.#camera.clone();
    const move = ({ x, y }: PointerEvent): void => {
      const [left, top] = [Math.min(x, press.x), Math.min(y, press.y)];
      const [width, height] = [Math.abs(x - press.x) + 1, Math.abs(y - press.y) + 1];
      outline.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
      part.setViewOffset(this.#stage.clientWidth, this.#stage.clientHeight, left, top, width, height);
      editor.select(editor.village.seenBy(part));
    };
    move(press);
    return {
      move,
      commit: () => outline.remove(),
      cancel: () => {
        outline.remove();
        editor.select(before);
      },
    };
  }
}
