/** The colours at a quarter, a half and three quarters of the way across a canvas. Call it in the task that drew. */
export function colorsAcross(canvas) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(canvas, 0, 0);
  return [1, 2, 3].map((i) => [...context.getImageData((canvas.width * i) / 4, canvas.height / 2, 1, 1).data]);
}

/** Adds a red, a green and a blue instance from left to right, and removes the green one. */
export function addInstances(mesh, otherData) {
  const positions = [-2, 0, 0, 0, 0, 0, 2, 0, 0];
  const handles = mesh.addInstances({ positions, colors: [1, 0, 0, 0, 1, 0, 0, 0, 1], ...otherData });
  return mesh.removeInstance(handles[1]);
}

/** Logs what `draw` resolves to, or its error. The console is the one channel that all browsers under test offer. */
export async function report(draw) {
  const outcome = await draw().catch(({ message }) => ({ error: message }));
  console.log(`outcome ${JSON.stringify({ isolated: crossOriginIsolated, ...outcome })}`);
}

/** What a server-side render does: it imports with no DOM, and may use a mesh. */
export function reportOnServer(memoryStats, createMesh) {
  const heapAfterImport = memoryStats().heapBytes;
  const { min, max } = addInstances(createMesh()).boundingBox;
  console.log(JSON.stringify({ heapAfterImport, left: min.x, right: max.x, meshes: memoryStats().meshes }));
}
