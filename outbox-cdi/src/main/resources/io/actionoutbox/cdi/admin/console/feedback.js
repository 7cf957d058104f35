// Dialogs and messages.

import { el } from './dom.js';

const TOAST_MILLIS = 6000;
let toastTimer;

export function toast(text) {
  const element = document.getElementById('toast');
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { element.textContent = ''; }, TOAST_MILLIS);
}

/** Has the page read its data again. */
export const changed = () => window.dispatchEvent(new Event('outbox-changed'));

/** A click handler that makes a change and tells how it went. */
export const attempt = (change, success) => () =>
  change().then(() => toast(success), (error) => toast(error.message)).finally(changed);

/** Opens a modal dialog, and returns it with the element to draw in. */
export function openDialog(kind, title) {
  const body = el('div.dialog-body');
  const close = el('button.close', { 'aria-label': 'Close', onclick: () => dialog.close() }, '×');
  const dialog = el(`dialog.${kind}`, { 'aria-label': title }, el('header', {}, el('h2', {}, title), close), body);
  dialog.addEventListener('close', () => {
    dialog.remove();
    // The row that opened it may be gone.
    if (document.activeElement === document.body) document.querySelector('main').focus({ preventScroll: true });
  });
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, body };
}
