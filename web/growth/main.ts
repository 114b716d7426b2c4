import { Camera, createRenderer } from 'myriad-mesh';
import { clamp } from '../shell/math.js';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { button, row } from '../shell/widgets.js';
import { FIRST_SEEDS, Flower, MOST_SEEDS } from './Flower.js';

const DOUBLINGS_PER_SECOND = 1.4;

const shell = new Shell({ label: 'Size', least: FIRST_SEEDS, start: FIRST_SEEDS, most: MOST_SEEDS, growth: 1.5 });
const orbit = new Orbit(shell.stage, { distance: 1, pitch: 0.75 });
const camera = Camera.perspective();
const flower = new Flower();
const { mesh } = flower;
let copied = 0;

/** Leaves exactly that many, whatever was removed before. */
function jumpTo(seeds: number): void {
  shell.size.fix(seeds);
  flower.resize(shell.size.value);
  flower.refill();
}

/** Moves toward the chosen size, or all the way while paused. */
function grow(seconds: number): void {
  const step = seconds ? 2 ** (DOUBLINGS_PER_SECOND * seconds) : MOST_SEEDS;
  flower.resize(clamp(shell.size.value, Math.floor(flower.seeds / step ** 4), Math.ceil(flower.seeds * step)));
}

shell.addControls(
  row(
    button('64', () => jumpTo(FIRST_SEEDS)),
    button('Double', () => jumpTo(mesh.instanceCount * 2)),
    button('A million', () => jumpTo(MOST_SEEDS)),
  ),
  row(
    button('Remove a tenth', () => flower.thin()),
    button('Refill', () => flower.refill()),
  ),
  row(
    button('Defragment', () => mesh.defragment()),
    button('Shrink to fit', () => mesh.shrinkToFit()),
  ),
);
flower.resize(shell.size.value);

await shell.run({
  async open(canvas, backend) {
    const renderer = await createRenderer({ canvas, backend });
    renderer.ambientLight.intensity = 0.5;
    return renderer.setClearColor(0x0b0e17);
  },
  frame(renderer, seconds) {
    grow(seconds);
    const radius = Math.sqrt(flower.seeds);
    orbit.distance = 2.5 * radius + 4;
    orbit.target[1] = -0.08 * radius;
    orbit.yaw += 0.12 * seconds;
    renderer.render(mesh, camera.setProjection(orbit.projection).lookAt(orbit.eye, orbit.target));
    const { bytesUploaded, bytesCopied, gpuBytes, instancesDrawn } = renderer.info;
    copied = bytesCopied || copied;
    return {
      instances: mesh.instanceCount,
      capacity: mesh.capacity,
      holes: mesh.count - mesh.instanceCount,
      uploaded: bytesUploaded,
      more: { Drawn: instancesDrawn, 'Last copied in GPU memory': copied, 'GPU memory': gpuBytes },
    };
  },
});
