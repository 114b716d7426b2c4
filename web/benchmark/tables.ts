import { element } from '../shell/widgets.js';

interface Table {
  title: string;
  header: string[];
  rows: string[][];
}

/** Leaves out the sides that have no figure. */
export function showTable({ title, header, rows }: Table): HTMLElement {
  const shown = header.map((_, i) => rows.some((row) => /\w/.test(row[i] ?? '')));
  const line = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
    element(
      'tr',
      {},
      ...cells.filter((_, i) => shown[i]).map((cell) => element(tag, {}, cell.replaceAll(/[`*]/g, ''))),
    );
  const table = element('table', {}, line('th', header), ...rows.map((row) => line('td', row)));
  return element('section', {}, element('h2', {}, title), table);
}
