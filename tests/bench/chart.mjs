// Each timed row's ratio to the fastest peer, as an SVG bar chart on a logarithmic axis.
import { TIMED_ROWS } from './rows.mjs';
import { ratioOf, times, whole } from './tables.mjs';

const [WIDTH, LEFT, RIGHT, TOP, LINE] = [890, 310, 810, 54, 26];
const COLORS = { faster: '#2a7ab9', slower: '#d9601a', text: '#1f2328', grid: '#d8dee4' };

const text = (x, y, content, attributes = '') => `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;
const upright = (x, top, bottom, color) => `<path d="M${x} ${top}V${bottom}" stroke="${color}"/>`;

export function chartOf(results, size) {
  const bars = TIMED_ROWS.map((row) => ({
    title: row.title.replaceAll('`', ''),
    ratio: ratioOf(results, row, size),
  })).filter(({ ratio }) => ratio);
  const values = [1, ...bars.map(({ ratio }) => ratio)].map(Math.log10);
  const [low, high] = [Math.min(...values) - 0.1, Math.max(...values) + 0.1];
  const x = (ratio) => Math.round(LEFT + ((Math.log10(ratio) - low) / (high - low)) * (RIGHT - LEFT));
  const bottom = TOP + bars.length * LINE;
  const title = `Times as fast as the fastest peer, at ${whole(size)} instances`;

  const axis = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000]
    .filter((ratio) => x(ratio) >= LEFT && x(ratio) <= RIGHT)
    .flatMap((ratio) => [
      upright(x(ratio), TOP - 4, bottom, ratio === 1 ? COLORS.text : COLORS.grid),
      text(x(ratio), bottom + 16, times(ratio), 'text-anchor="middle"'),
    ]);
  const marks = bars.flatMap(({ title, ratio }, i) => {
    const y = TOP + i * LINE;
    const [from, to] = [x(1), x(ratio)].sort((a, b) => a - b);
    return [
      text(LEFT - 12, y + 15, title, 'text-anchor="end"'),
      `<rect x="${from}" y="${y + 3}" width="${to - from}" height="16" fill="${ratio < 1 ? COLORS.slower : COLORS.faster}"/>`,
      text(RIGHT + 12, y + 15, times(ratio), 'font-weight="600"'),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}" font-family="system-ui, sans-serif" font-size="13" fill="${COLORS.text}">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(20, 30, title, 'font-size="17" font-weight="600"'),
    ...axis,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
