import * as THREE from 'three';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { followOrbit, openThreeSurface } from '../shell/threeSurface.js';
import { checkbox, row } from '../shell/widgets.js';
import { BatchedForest } from './BatchedForest.js';
import { addBillboardNode } from './billboard.js';
import { createLand, LAND_RADIUS } from './land.js';
import { StockForest } from './StockForest.js';
import { SPECIES, tintLevels } from './species.js';

const SIDES = { ours: BatchedForest, stock: StockForest };
const HAZE = 0xcfe3ee;
const SHADOW_RADIUS = 130;

const shell = new Shell({ label: 'Trees', least: 500, start: 8000, most: 30_000 });
const comparison = shell.compare();
const orbit = new Orbit(shell.stage, { distance: 56, pitch: 0.3, pitchRange: [0.2, 0.9], target: [0, 12, 0], fov: 50 });
const camera = new THREE.PerspectiveCamera();
const scene = new THREE.Scene().add(createLand(), new THREE.HemisphereLight(0xdcecff, 0x8a9468, 1.5));
const tinted = checkbox('Tint the levels of detail', false);
let forest: BatchedForest | StockForest | undefined;

scene.background = new THREE.Color(HAZE);
scene.fog = new THREE.Fog(HAZE, 100, LAND_RADIUS);
tinted.input.oninput = () => tintLevels(tinted.input.checked);
shell.addControls(row(tinted.label));

await shell.run({
  async open(canvas, backend) {
    if (backend === 'webgpu') await addBillboardNode(SPECIES.map((levels) => levels[2].material));
    return openThreeSurface(canvas, backend);
  },
  frame(surface, seconds) {
    if (forest?.constructor !== SIDES[comparison.side]) {
      forest?.dispose();
      forest = new SIDES[comparison.side]();
      scene.add(forest.object);
    }
    forest?.resize(shell.size.value);
    orbit.yaw += 0.06 * seconds;
    followOrbit(camera, orbit);
    surface.shadowed.radius = SHADOW_RADIUS;
    surface.render(scene, camera);
    return { instances: shell.size.value, more: { 'Draw calls': surface.drawCalls } };
  },
});
