// A small area chart that ends at the present. Its time axis grows with what has been sampled.

import { el, svg } from './dom.js';
import { rate, span } from './format.js';

const WIDTH = 300;
const HEIGHT = 60;
const MARGIN = 3;
const SHORTEST_MILLIS = 10_000;

export function chart(kind, title, figure, points) {
  const end = points.at(-1)?.at ?? 0;
  const length = Math.max(SHORTEST_MILLIS, end - (points[0]?.at ?? 0));
  const peak = Math.max(0, ...points.map((point) => point.value));
  const x = (point) => (WIDTH * (1 - (end - point.at) / length)).toFixed(1);
  const y = (point) => (HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * point.value / (peak || 1)).toFixed(1);
  const line = points.map((point) => `${x(point)},${y(point)}`).join(' L');
  return el(`figure.chart.${kind}`, {},
    el('figcaption', {}, title, el('strong', {}, figure)),
    svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
      svg('path', { class: 'axis', d: `M0,${HEIGHT - MARGIN} H${WIDTH}` }),
      points.length > 0 && [
        svg('path', { class: 'area', d: `M${x(points[0])},${HEIGHT - MARGIN} L${line} V${HEIGHT - MARGIN} Z` }),
        svg('path', { class: 'line', d: `M${line}` }),
        svg('path', { class: 'dot', d: `M${WIDTH},${y(points.at(-1))} h0` }),
      ]),
    el('div.scale', {},
      el('span', {}, points.length > 1 ? `last ${span(Math.round(length / 1000))}` : 'sampling…'),
      el('span', {}, peak > 0 && `peak ${rate(peak)}`)));
}
