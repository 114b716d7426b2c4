// Runs test programs whose kit also has a host for a guest, and the scenes to draw there.
import { assertSamePicture, inPage } from './harness.mjs';

export const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

function withModules(...names) {
  const imports = ['guest-scenes', 'gpu-faults', ...names].map((name) => `...(await import('./${name}.mjs'))`);
  const colors = JSON.stringify({ BLACK, RED, GREEN, BLUE });
  return (program, argument, options) =>
    inPage(`async (kit, argument) => (${program})({ ...kit, ...${colors}, ${imports} }, argument)`, argument, options);
}

export const inGlHost = withModules('gl-host', 'gl-state', 'gl-odd-state');
export const inThreeHost = withModules('three-host');
export const inWebgpuHost = withModules('webgpu-host');

/** For an object of what `compare` returns, by label. */
export function assertSamePictures(pictures, options) {
  for (const [label, picture] of Object.entries(pictures)) assertSamePicture(picture, { label, ...options });
}
