import * as THREE from 'three';
import { disposeResources } from '../shell/disposeResources.js';
import { fileButton, onDrop } from '../shell/files.js';
import { GLTF_FILE_TYPES } from '../shell/gltf.js';
import { Orbit } from '../shell/Orbit.js';
import { causeOf } from '../shell/problems.js';
import { Shell } from '../shell/Shell.js';
import { followOrbit, openThreeSurface, rayAt } from '../shell/threeSurface.js';
import { button, row } from '../shell/widgets.js';
import { BatchedView } from './BatchedView.js';
import { type Building, boundsOf, type Part, type View } from './Building.js';
import { Filters } from './Filters.js';
import { loadBuilding } from './loadBuilding.js';
import { openOutline } from './outline.js';
import { StockView } from './StockView.js';
import { createTower } from './tower.js';

const SIDES = { ours: BatchedView, stock: StockView };
const SKY = 0xbcdcf0;

const shell = new Shell({ label: 'Floors', least: 2, start: 26, most: 60, automatic: false });
const comparison = shell.compare();
const orbit = new Orbit(shell.stage, { distance: 200, pitch: 0.25, yaw: 0.2, fov: 36 });
const camera = new THREE.PerspectiveCamera();
const lawn = new THREE.CircleGeometry(900, 32).rotateX(-Math.PI / 2).translate(0, -0.05, 0);
const ground = new THREE.Mesh(lawn, new THREE.MeshLambertMaterial({ color: 0x9db58a }));
const scene = new THREE.Scene().add(ground, new THREE.HemisphereLight(0xdcecff, 0xb8b09a, 1.6));
const ghost = new THREE.MeshBasicMaterial({ color: 0xffffff, opacity: 0.08, transparent: true, depthWrite: false });
const filters = new Filters();
const selection = new Set<Part>();
const zoomIn = button('Zoom to selection', () => zoomTo(boundsOf([...selection]), 1.6));
let floors = shell.size.value;
let building: Building;
let bounds: THREE.Sphere;
let view: View;

function zoomTo({ center, radius }: THREE.Sphere, margin = 1): void {
  orbit.frame(center.toArray(), radius * margin);
}

function showParts(): void {
  for (const part of selection) if (filters.lookOf(part) !== 'solid') selection.delete(part);
  view.show((part) => (selection.has(part) ? 'selected' : filters.lookOf(part)));
  zoomIn.disabled = selection.size === 0;
}

/** If `next` cannot be drawn, this throws and nothing has changed. */
function showBuilding(next: Building): void {
  const nextView = new SIDES[comparison.side](next, ghost);
  view?.dispose();
  if (building) disposeResources(building.parts.map(({ mesh }) => mesh));
  [building, bounds, view] = [next, boundsOf(next.parts), nextView];
  scene.add(view.object);
  selection.clear();
  filters.offer(building);
  comparison.restart();
  showParts();
  zoomTo(bounds);
}

function switchSide(): void {
  view.dispose();
  view = new SIDES[comparison.side](building, ghost);
  scene.add(view.object);
  showParts();
}

async function openFiles(files: File[]): Promise<void> {
  const file = files.find(({ name }) => /\.gl(b|tf)$/i.test(name)) ?? files[0];
  try {
    const { loaded, notes } = await loadBuilding(file, files);
    showBuilding(loaded);
    shell.say([`Opened ${file.name}.`, ...notes].join(' '));
  } catch (error) {
    shell.say(`Could not open ${file.name}: ${causeOf(error, 'it holds something that this demo cannot draw')}.`);
  }
  shell.redraw();
}

ground.receiveShadow = true;
scene.background = new THREE.Color(SKY);
scene.fog = new THREE.Fog(SKY, 350, 800);
showBuilding(createTower(floors));
orbit.fly(0);

const zoomOut = button('Zoom out', () => zoomTo(bounds));
shell.addControls(filters.element, row(zoomIn, zoomOut, fileButton('Open a .glb', GLTF_FILE_TYPES, openFiles)));
onDrop(openFiles);
filters.element.oninput = showParts;
orbit.onTap = (x, y, { shiftKey }) => {
  const part = view.raycast(rayAt(x, y, camera)).find((each) => filters.lookOf(each) === 'solid');
  if (!shiftKey) selection.clear();
  if (part && !selection.delete(part)) selection.add(part);
  showParts();
};

await shell.run({
  async open(canvas, backend) {
    const surface = await openThreeSurface(canvas, backend);
    return Object.assign(surface, { drawOutlined: await openOutline(surface.renderer, scene, camera) });
  },
  frame(surface, seconds) {
    if (floors !== shell.size.value) showBuilding(createTower(shell.size.value));
    floors = shell.size.value;
    if (view.constructor !== SIDES[comparison.side]) switchSide();
    orbit.fly(seconds);
    followOrbit(camera, orbit);
    surface.shadowed.copy(bounds);
    surface.render(scene, camera, () => surface.drawOutlined(view.outlined));
    return { instances: building.parts.length, more: { 'Draw calls': surface.drawCalls, Selected: selection.size } };
  },
});
