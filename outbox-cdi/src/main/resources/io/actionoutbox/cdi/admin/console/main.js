// Draws the page that the address names, and keeps it fresh.

import { get } from './api.js';
import { deadLetters } from './dead-letters.js';
import { show } from './dom.js';
import { number } from './format.js';
import { lanes } from './lanes.js';
import { overview } from './overview.js';
import { address } from './parts.js';
import { record } from './samples.js';
import { search } from './search.js';

const PAGES = new Map([['overview', overview], ['dead-letters', deadLetters], ['lanes', lanes], ['search', search]]);
const OVERVIEW_MILLIS = 1000;
const LIST_MILLIS = 3000;

const main = document.querySelector('main');
const trouble = document.getElementById('trouble');
const deadCount = document.getElementById('dead-count');
const searchBox = document.querySelector('#search input');
let latest = 0;
let timer;

function route() {
  const [, name, query] = location.hash.match(/^#?([^?]*)(.*)$/s);
  return { name: PAGES.has(name) ? name : 'overview', parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** An answer is dropped if a later refresh has begun. */
async function refresh() {
  const turn = ++latest;
  const { name, parameters } = route();
  clearTimeout(timer);
  try {
    const sinks = (await get('sinks')).items;
    record(sinks);
    const content = await PAGES.get(name)(parameters, sinks);
    if (turn !== latest) return;
    draw(name, content, sinks.reduce((sum, sink) => sum + sink.deadLetters, 0));
  } catch (error) {
    if (turn !== latest) return;
    // What is left from another address would offer changes under the wrong filter.
    if (main.dataset.address !== location.hash) show(main);
    show(trouble, error.message);
    trouble.hidden = false;
  }
  timer = setTimeout(() => document.hidden || refresh(), name === 'overview' ? OVERVIEW_MILLIS : LIST_MILLIS);
}

function draw(name, content, dead) {
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  if (main.dataset.page !== name) {
    show(main);
    window.scrollTo(0, 0);
  }
  Object.assign(main.dataset, { page: name, address: location.hash });
  show(main, content);
  if (focused && !focused.isConnected) {
    ([...main.querySelectorAll('[name]')].find((field) => field.name === focused.name) ?? main).focus();
  }
  trouble.hidden = true;
  deadCount.hidden = dead === 0;
  show(deadCount, number(dead));
  document.title = `${main.querySelector('h1').textContent} · Action Outbox`;
  document.querySelectorAll('nav a').forEach((link) => { link.ariaCurrent = link.hash === `#${name}` ? 'page' : null; });
}

window.addEventListener('hashchange', () => {
  document.querySelector('dialog')?.close();
  refresh();
});
window.addEventListener('outbox-changed', refresh);
document.addEventListener('visibilitychange', () => document.hidden || refresh());
document.addEventListener('keydown', (event) => {
  if (event.key === '/' && !event.target.closest('input, textarea, select, dialog')) {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  }
});
searchBox.form.addEventListener('submit', (event) => {
  event.preventDefault();
  location.hash = address('search', { text: searchBox.value });
});
refresh();
