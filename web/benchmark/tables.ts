import { element } from '../shell/widgets.js';
import { meaningOf } from './columns.js';

interface Table {
  title: string;
  header: string[];
  rows: string[][];
}

export function withoutMarkdown(text: string): string {
  return text.replaceAll(/[`*]/g, '');
}

/** Leaves out the sides that have no figure, and explains the other columns below. */
export function showTable({ title, header, rows }: Table): HTMLElement {
  const shown = header.map((_, i) => rows.some((row) => /\w/.test(row[i] ?? '')));
  const line = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
    element('tr', {}, ...cells.filter((_, i) => shown[i]).map((cell) => element(tag, {}, withoutMarkdown(cell))));
  const table = element('table', {}, line('th', header), ...rows.map((row) => line('td', row)));
  const meanings = [...new Set(header.filter((_, i) => shown[i]))].flatMap((heading) => [
    element('dt', {}, heading),
    element('dd', {}, meaningOf(heading, title) ?? ''),
  ]);
  const scroller = element('div', { className: 'scroller' }, table);
  return element('section', {}, element('h2', {}, title), scroller, element('dl', {}, ...meanings));
}
