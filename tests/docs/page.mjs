// Runs a sample in the page, which gives it nothing but a canvas and the files of models.mjs.
import { Picture } from '../browser/page/pictures.mjs';

const FRAMES = 5;

/** Resolves to the lines that it logged, the kind of context that it drew with, and the share of pixels drawn. */
export async function run(code, backend) {
  const canvas = document.querySelector('canvas');
  const output = [];
  let waiting = [];
  if (backend === 'webgl2') delete Navigator.prototype.gpu;
  if (code.includes('GLTFLoader')) await import('./models.mjs');
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  console.log = (...values) => output.push(values.join(' '));

  const getContext = canvas.getContext.bind(canvas);
  let context;
  canvas.getContext = (kind, options) => {
    context = kind;
    return getContext(kind, options);
  };

  // The canvas is cleared once it has been shown, so it is read right after each line that renders.
  let covered = 0;
  globalThis.measureCanvas = () => {
    covered = Math.max(covered, Picture.ofCanvas(canvas).covered / (canvas.width * canvas.height));
  };
  const watched = code.replace(/^.*\.render\(.*\);$/gm, '$& measureCanvas();');
  await import(URL.createObjectURL(new Blob([watched], { type: 'text/javascript' })));
  for (let frame = 1; frame <= FRAMES; frame++) {
    const due = waiting;
    waiting = [];
    for (const callback of due) callback((frame * 1000) / 60);
  }
  return { output, context, covered };
}
