import { Camera, createRenderer, memoryStats } from 'myriad-mesh';
import { mix } from '../shell/math.js';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { createSky } from '../shell/sky.js';
import { button, checkbox, element, row } from '../shell/widgets.js';
import { HORIZON } from './looks.js';
import { heightAt } from './terrain.js';
import { World } from './World.js';

const CLEARANCE = 14;
const LEAP = 1000;
/** The share of a frame that may go to building tiles. */
const STREAMING_SHARE = 0.25;

const shell = new Shell({ label: 'Reach', least: 40, start: 96, most: 304, growth: 1.06 });
const orbit = new Orbit(shell.stage, { distance: 24, pitch: 0.3, pitchRange: [0.05, 1.2], fov: 55 });
const camera = Camera.perspective();
const world = new World();
const sky = createSky(HORIZON, 0x4f9be8);
const speed = element('input', { type: 'range', max: '80', value: '14', ariaLabel: 'Speed' });
const tinted = checkbox('Tint the levels of detail', false);

/** Moves the way the camera faces, and by `climb`, from 0 to 1, toward a height that clears the ground around. */
function fly(distance: number, climb: number): void {
  const { target, yaw } = orbit;
  const [dx, dz] = [-Math.sin(yaw), -Math.cos(yaw)];
  target[0] += dx * distance;
  target[2] += dz * distance;
  const ground = [-24, -12, 0, 12, 24].map((way) => heightAt(target[0] + dx * way, target[2] + dz * way));
  target[1] = mix(target[1], Math.max(0, ...ground) + CLEARANCE, climb);
}

/** Around what the camera looks at, which may be further off than the reach. */
function stream(milliseconds: number): void {
  const [x, , z] = orbit.target;
  world.stream({ x, z, reach: shell.size.value }, milliseconds);
}

function leap(distance: number): void {
  fly(distance, 1);
  stream(Infinity);
}

tinted.input.oninput = () => world.tintLevels(tinted.input.checked);
shell.addControls(row('Speed', speed), row(tinted.label), row(button('Leap ahead', () => leap(LEAP))));
leap(0);

await shell.run({
  open: (canvas, backend) => createRenderer({ canvas, backend }),
  frame(renderer, seconds) {
    const { mesh } = world;
    fly(speed.valueAsNumber * seconds, 1 - Math.exp((-seconds * speed.valueAsNumber) / 16));
    stream(seconds ? 1000 * seconds * STREAMING_SHARE : Infinity);
    [sky.matrixWorld.elements[12], sky.matrixWorld.elements[13], sky.matrixWorld.elements[14]] = orbit.eye;
    renderer.render([mesh, sky], camera.setProjection(orbit.projection).lookAt(orbit.eye, orbit.target));
    const { bytesUploaded, gpuBytes, instancesDrawn } = renderer.info;
    return {
      instances: mesh.instanceCount,
      capacity: mesh.capacity,
      // Groups only ever go whole.
      holes: 0,
      uploaded: bytesUploaded,
      more: {
        Drawn: instancesDrawn,
        Tiles: world.tileCount,
        'Tiles freed': world.tilesFreed,
        'Engine memory': memoryStats().bytesInUse,
        'GPU memory': gpuBytes,
      },
    };
  },
});
