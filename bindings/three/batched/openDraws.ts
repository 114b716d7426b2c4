/** The draws that have begun and not ended, innermost last. Each has replaced a method of its renderer. */
const ends: (() => void)[] = [];
let isWatched = false;

export function closeDraw(): void {
  ends.pop()?.();
}

export function openDraw(end: () => void): void {
  ends.push(end);
  if (isWatched) return;
  isWatched = true;
  // No render outlasts its task, so a draw that is still open then was cut short by an error.
  queueMicrotask(() => {
    isWatched = false;
    while (ends.length > 0) closeDraw();
  });
}
