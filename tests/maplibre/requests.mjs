import assert from 'node:assert/strict';

/** Resolves to what `work` does, and fails if the page or its workers meanwhile asked anyone but `origin` for anything. */
export async function stayingOnServer(page, origin, work) {
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  const result = await work();
  const isElsewhere = (url) => !url.startsWith('data:') && new URL(url).origin !== origin;
  assert.deepEqual(urls.filter(isElsewhere), []);
  return result;
}
