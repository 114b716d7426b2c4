// The small applications in app/, one for each entry of the package.

export const BACKENDS = ['webgl2', 'webgpu'];

export const APPLICATIONS = [
  { entry: 'myriad-mesh', folder: '', withThree: false, backends: BACKENDS },
  { entry: 'myriad-mesh/three', folder: '/three', withThree: true, backends: ['webgl2'] },
  { entry: 'myriad-mesh/three/webgpu', folder: '/webgpu', withThree: true, backends: BACKENDS },
];

const [RED, BLACK, BLUE] = [
  [255, 0, 0, 255],
  [0, 0, 0, 255],
  [0, 0, 255, 255],
];

/** Each application draws one mesh with a red and a blue box, and has removed the one between them. */
export const drawnOn = (backend) => ({ isolated: false, backend, colors: [RED, BLACK, BLUE], meshes: 1 });

/** Opens an application in a blank page of any browser, and resolves to what app/report.js logs there. */
export async function outcomeIn(page, url) {
  const reported = new Promise((resolve, reject) => {
    page.on('pageerror', reject);
    page.on('console', (message) => {
      const [, json] = /^outcome (.*)/.exec(message.text()) ?? [];
      if (json) resolve(JSON.parse(json));
    });
  });
  const [outcome] = await Promise.all([reported, page.goto(url)]);
  return outcome;
}
