// The REST resource.

// Spelled out, because fetch refuses a relative address if the page's own holds a login.
const BASE = `${location.origin}${location.pathname}api/`;

/** A query string, without the parameters that are not set. */
export function query(parameters) {
  const set = Object.entries(parameters).filter(([, value]) => value !== null && value !== undefined);
  return set.length ? `?${new URLSearchParams(set)}` : '';
}

async function call(method, route, parameters = {}, body = null) {
  const response = await fetch(`${BASE}${route}${query(parameters)}`, {
    method,
    redirect: 'manual',
    headers: body ? { 'Content-Type': 'application/json' } : {},
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error('The server does not answer.');
  });
  if (response.status === 204) return null;
  if (!response.headers.get('Content-Type')?.includes('json')) {
    // A form login answers with its page, or with the way there.
    throw new Error(response.status < 404
      ? 'Your login has ended. Reload the page to log in again.'
      : `The server answered with status ${response.status}.`);
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

export const get = (route, parameters) => call('GET', route, parameters);
export const post = (route, parameters, body) => call('POST', route, parameters, body);
export const remove = (route) => call('DELETE', route);
