const POLL_MILLIS = 400;

async function post(path, form) {
  const response = await fetch(`api/${path}`, { method: 'POST', body: new URLSearchParams(new FormData(form)) })
    .catch(() => { throw new Error('The shop does not answer.'); });
  if (response.status === 400) throw new Error(await response.text());
  if (!response.ok) throw new Error(`The shop failed with status ${response.status}. See the server's log.`);
}

/** Posts the form as often as the pressed button's value says, each time in its own transaction. */
function connect(id, path, confirmation) {
  const form = document.getElementById(id);
  const output = form.querySelector('output');
  form.addEventListener('submit', async event => {
    event.preventDefault();
    const times = Number(event.submitter?.value || 1);
    output.className = '';
    output.textContent = '';
    try {
      for (let i = 0; i < times; i++) await post(path, form);
      output.textContent = confirmation(times);
    } catch (error) {
      output.className = 'bad';
      output.textContent = error.message;
    }
  });
}

/** Leaves an unchanged list alone, so that a selection in it survives the poll. */
function show(id, arrivals) {
  const list = document.getElementById(id);
  const state = JSON.stringify(arrivals);
  if (list.shown === state) return;
  list.shown = state;
  list.replaceChildren(...arrivals.map(({ title, badge, failed, detail, at }) => {
    const item = document.getElementById('arrival').content.firstElementChild.cloneNode(true);
    item.classList.toggle('failed', Boolean(failed));
    item.querySelector('strong').textContent = title;
    item.querySelector('.badge').textContent = badge;
    item.querySelector('small').textContent = detail;
    item.querySelector('time').textContent = new Date(at).toLocaleTimeString();
    return item;
  }));
}

async function poll() {
  try {
    const [outside, listings] = await Promise.all(
      ['outside', 'listings'].map(async path => (await fetch(`api/arrivals/${path}`)).json()));
    show('mails', outside.mails.map(mail => (
      { title: mail.subject, badge: 'received', detail: `To ${mail.to}`, at: mail.at })));
    show('calls', outside.calls.map(call => ({
      title: `Order ${call.number}: ${call.quantity} × ${call.productId}`,
      badge: call.status === 200 ? '200 taken' : `${call.status} failed`,
      failed: call.status !== 200,
      detail: `Attempt ${call.attempt}`,
      at: call.at,
    })));
    show('listings', listings.map(listing => (
      { title: listing.text, badge: 'recomputed', detail: `After edit ${listing.edits}`, at: listing.computedAt })));
    document.getElementById('offline').hidden = true;
  } catch {
    document.getElementById('offline').hidden = false;
  }
  setTimeout(poll, POLL_MILLIS);
}

connect('sign-up', 'customers', () => 'Committed. A new address gets its mail.');
connect('order', 'orders', () => 'Committed the order and the call.');
connect('edit', 'prices', times => times === 1 ? 'Committed one edit.' : `Committed ${times} edits.`);
poll();
