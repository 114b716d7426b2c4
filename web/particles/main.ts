import { Camera, createRenderer, type Renderer } from 'myriad-mesh';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { createSky } from '../shell/sky.js';
import { Choice } from '../shell/widgets.js';
import { CpuShow } from './CpuShow.js';
import { GpuShow } from './GpuShow.js';
import { ROCKETS_PER_SECOND, recipeFor, type Show } from './show.js';
import { createSkyline } from './skyline.js';

type Processor = 'cpu' | 'gpu';

const SALVO = 6;
const WARM_UP = { steps: 60, seconds: 0.075 };

const shell = new Shell({ label: 'Sparks', least: 1000, start: 20_000, most: 400_000, growth: 1.06 });
const orbit = new Orbit(shell.stage, {
  distance: 150,
  pitch: -0.15,
  pitchRange: [-0.15, 1.3],
  target: [0, 50, 0],
  yaw: 0.5,
});
const camera = Camera.perspective();
const scenery = [createSkyline(), createSky(0x2a1a45, 0x05060f)];
const processors = new Choice<Processor>(
  [
    ['cpu', 'On the CPU'],
    ['gpu', 'On the GPU'],
  ],
  (processor) => {
    wanted = processor;
    if (processor === 'gpu' && running?.renderer.info.backend !== 'webgpu') shell.say('That needs the WebGPU backend.');
  },
);
let wanted: Processor = 'gpu';
let running: { show: Show; processor: Processor; renderer: Renderer } | undefined;
let rocketsDue = 0;
let shown: number | undefined;

function step(show: Show, seconds: number): void {
  rocketsDue += ROCKETS_PER_SECOND * seconds;
  show.launch(Math.floor(rocketsDue));
  rocketsDue %= 1;
  show.step(seconds, recipeFor(shell.size.value));
}

/** Starts a new show, in full swing, after a change of backend or processor. */
function showFor(renderer: Renderer): Show {
  const processor = renderer.info.backend === 'webgpu' ? wanted : 'cpu';
  processors.show(processor);
  if (running?.renderer === renderer && running.processor === processor) return running.show;
  running?.show.dispose();
  const show = processor === 'gpu' ? new GpuShow(renderer, shell.size.value) : new CpuShow();
  for (let i = 0; i < WARM_UP.steps; i++) step(show, WARM_UP.seconds);
  running = { show, processor, renderer };
  return show;
}

shell.addControls(processors.row);
orbit.onTap = () => running?.show.launch(SALVO);
// The GPU's count comes late, perhaps after the last frame before a pause.
setInterval(() => running?.show.figures().instances !== shown && shell.redraw(), 250);

await shell.run({
  open: (canvas, backend) => createRenderer({ canvas, backend }),
  frame(renderer, seconds) {
    const show = showFor(renderer);
    step(show, seconds);
    orbit.yaw += 0.03 * seconds;
    renderer.render(
      [...scenery, show.drawable],
      camera.setProjection(orbit.projection).lookAt(orbit.eye, orbit.target),
    );
    const figures = show.figures();
    shown = figures.instances;
    return { ...figures, uploaded: renderer.info.bytesUploaded };
  },
});
