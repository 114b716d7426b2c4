import * as THREE from 'three';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { followOrbit, openThreeSurface, rayAt } from '../shell/threeSurface.js';
import { button, checkbox, row } from '../shell/widgets.js';
import { BatchedPeople } from './BatchedPeople.js';
import { Crowd } from './Crowd.js';
import { createCharacter } from './character.js';
import { OUTFITS } from './Person.js';
import { StockPeople } from './StockPeople.js';
import { createScenery, TOWN_RADIUS } from './square.js';

const SIDES = { ours: BatchedPeople, stock: StockPeople };
const FADE_SECONDS = 0.3;
const GROUND = new THREE.Plane(new THREE.Vector3(0, 1, 0));

const shell = new Shell({ label: 'People', least: 40, start: 500, most: 1200, growth: 1.04 });
const comparison = shell.compare();
const orbit = new Orbit(shell.stage, { distance: 46, pitch: 0.5, yaw: 0.1, target: [0, -1, 0], fov: 40 });
const camera = new THREE.PerspectiveCamera();
const scene = new THREE.Scene().add(createScenery(), new THREE.HemisphereLight(0xdfe6ff, 0xcfc2a8, 1.7));
const characters = Array.from({ length: OUTFITS }, (_, outfit) => createCharacter(outfit));
const crowd = new Crowd();
const avoiding = checkbox('Avoid each other', true);
let view: BatchedPeople | StockPeople | undefined;

function waveAll(): void {
  for (const person of crowd.people) person.wave();
}

scene.background = new THREE.Color(0xa9d6f0);
shell.addControls(row(avoiding.label, button('Everyone wave', waveAll)));
orbit.onTap = (x, y) => {
  const point = rayAt(x, y, camera).ray.intersectPlane(GROUND, new THREE.Vector3());
  if (point) crowd.startle(point);
};

await shell.run({
  open: openThreeSurface,
  frame(surface, seconds) {
    if (view?.constructor !== SIDES[comparison.side]) {
      view?.dispose();
      view = new SIDES[comparison.side](characters);
      scene.add(view.object);
    }
    crowd.avoiding = avoiding.input.checked;
    crowd.step(shell.size.value, seconds);
    view?.show(crowd.people, seconds, seconds ? FADE_SECONDS : 0);
    followOrbit(camera, orbit);
    surface.shadowed.radius = TOWN_RADIUS;
    surface.render(scene, camera);

    const playing = { walk: 0, run: 0, idle: 0, wave: 0 };
    for (const { clip } of crowd.people) playing[clip]++;
    return {
      instances: crowd.people.size,
      more: {
        'Draw calls': surface.drawCalls,
        Walking: playing.walk,
        Standing: playing.idle,
        Waving: playing.wave,
        Running: playing.run,
        Colliding: crowd.colliding,
        'Have left': crowd.left,
      },
    };
  },
});
