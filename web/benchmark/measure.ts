import { Problem } from '../shell/problems.js';
import { element } from '../shell/widgets.js';

const BUDGET_MS = 400;

type CellWindow = Window & { measureCell(task: object): Promise<object> };

/** Measures in a fresh document, which replaces the last one on `screen`, so that no side inherits another's state. */
export async function measureIn(screen: HTMLElement, cell: { side: string; api?: string }): Promise<object> {
  const frame = element('iframe', { src: 'cell.html', title: 'What is being drawn' });
  await new Promise((loaded) => {
    frame.onload = loaded;
    screen.replaceChildren(frame);
  });
  try {
    // A copy, since an object of that document would keep all its meshes in memory.
    return structuredClone(
      await (frame.contentWindow as CellWindow).measureCell({ ...cell, budget: BUDGET_MS, realDraws: true }),
    );
  } catch (cause) {
    const lacksWebGPU = [cell.side, cell.api].includes('webgpu') && !(await navigator.gpu?.requestAdapter());
    throw new Problem(lacksWebGPU ? 'WebGPU is not available in this browser' : 'it could not run on this machine', {
      cause,
    });
  }
}
