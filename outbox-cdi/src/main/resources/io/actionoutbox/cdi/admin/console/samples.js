// The recent history of each sink, sampled from its totals for as long as the console is open.

const KEPT_MILLIS = 5 * 60_000;
const CLOSEST_MILLIS = 900;
const bySink = new Map();

export function record(sinks) {
  const at = performance.now();
  for (const { name, backlog, totals: { delivered } } of sinks) {
    const samples = bySink.get(name) ?? [];
    const last = samples.at(-1);
    // A rate over a moment is noise.
    if (last && at - last.at < CLOSEST_MILLIS) continue;
    const throughput = last ? Math.max(0, delivered - last.delivered) * 1000 / (at - last.at) : null;
    bySink.set(name, [...samples.filter((old) => at - old.at <= KEPT_MILLIS), { at, backlog, delivered, throughput }]);
  }
}

/** The points of 'backlog' or 'throughput', oldest first. */
export function series(sink, measure) {
  return (bySink.get(sink) ?? [])
    .filter((sample) => sample[measure] !== null)
    .map((sample) => ({ at: sample.at, value: sample[measure] }));
}
