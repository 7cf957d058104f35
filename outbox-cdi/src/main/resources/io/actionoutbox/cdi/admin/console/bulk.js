// Replays or discards by filter: a dry run, a confirmation, then batch after batch.

import { get, post } from './api.js';
import { el, show } from './dom.js';
import { changed, openDialog } from './feedback.js';
import { absolute, counted, number, words } from './format.js';
import { address, badge, facts } from './parts.js';

const CONSEQUENCE = {
  replay: 'They get fresh attempts, in their original order and under their old idempotency keys.',
  discard: 'They are removed for good, and their keys are free again.',
};

/** Ends the filter at its newest letter, so that one which fails after the count is left alone. */
async function pinned(filter) {
  const [newest] = (await get('dead-letters', { ...filter, limit: 1 })).items;
  const end = newest ? Date.parse(newest.settledAt) + 1 : 0;
  return Date.parse(filter.until) < end ? filter : { ...filter, until: new Date(end).toISOString() };
}

function scope(filter) {
  const forms = { since: absolute, until: absolute, reason: badge };
  const plain = (value) => el('bdi', {}, value || '(no message)');
  const conditions = Object.entries(filter).map(([name, value]) => [words(name), (forms[name] ?? plain)(value)]);
  return facts(conditions.length ? conditions : [['Scope', 'Every dead letter of every sink']]);
}

export async function changeInBulk(verb, filter) {
  const { dialog, body } = openDialog('prompt', `${words(verb)} dead letters`);
  const route = `dead-letters/${verb}`;
  const job = { matching: 0, changed: 0, skipped: 0, cursor: null };
  const dismiss = (text) => el('button', { 'data-key': 'dismiss', onclick: () => dialog.close() }, text);
  const draw = (content, ...buttons) => {
    show(body, scope(filter), el('div.stack', { role: 'status' }, content), el('div.tools', {}, buttons));
    // Enter may confirm a replay, but never a discard.
    (body.querySelector('.primary') ?? body.querySelector('button')).focus();
  };
  const progress = (finished) => [
    el('p.large', {}, `${number(job.changed)} of ${number(job.matching)} ${verb}ed`),
    el('progress', { value: finished ? job.matching : job.changed + job.skipped, max: job.matching }),
    job.skipped > 0 && el('p', {}, `${number(job.skipped)} stay, because another action with their key waits or runs.`),
  ];
  const failure = (error) => el('p.trouble', {}, error.message);

  async function run(target) {
    try {
      do {
        draw(progress(false), dismiss('Stop'));
        const batch = await post(route, { ...target, cursor: job.cursor });
        job.changed += batch.changed;
        job.skipped += batch.skipped;
        job.cursor = batch.next;
      } while (job.cursor && dialog.open);
      draw(progress(true), dismiss('Close'),
        verb === 'replay' && el('a.button.primary', { href: address('overview') }, 'Watch delivery'));
    } catch (error) {
      draw([progress(false), failure(error)], dismiss('Close'),
        el('button.primary', { onclick: () => run(target) }, 'Continue'));
    }
    changed();
  }

  try {
    draw(el('p.large', {}, 'Counting…'), dismiss('Cancel'));
    const target = await pinned(filter);
    job.matching = (await post(route, { ...target, dryRun: true })).matching;
    const confirm = el(verb === 'replay' ? 'button.primary' : 'button.danger', { onclick: () => run(target) },
      `${words(verb)} ${number(job.matching)}`);
    draw([el('p.large', {}, counted(job.matching, 'dead letter')), el('p', {}, CONSEQUENCE[verb])],
      dismiss('Cancel'), job.matching > 0 && confirm);
  } catch (error) {
    draw(failure(error), dismiss('Close'));
  }
}
