/** The two ways in which a visitor hands files to a page. */
import { button, element } from './widgets.js';

/** Takes the files that are dropped anywhere on the page. */
export function onDrop(use: (files: File[]) => void): void {
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) use(files);
  });
}

/** A button that opens the file chooser. Several files may be chosen, since a .gltf comes with others. */
export function fileButton(label: string, accept: string, use: (files: File[]) => void): HTMLButtonElement {
  const input = element('input', { type: 'file', accept, multiple: true });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = '';
    if (files.length > 0) use(files);
  };
  return button(label, () => input.click());
}
