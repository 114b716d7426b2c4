/** Several times what the slowest test takes on software rendering, so that only one that hangs reaches it. */
const TIME_LIMIT_MS = 300_000;

/** Settles as `work` does, or rejects at the limit. The caller then closes the page, which ends the work. */
export function withinTimeLimit(work, limit = TIME_LIMIT_MS) {
  let timer;
  const expiry = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`The page did not finish within ${limit / 1000} s.`)), limit);
  });
  return Promise.race([work, expiry]).finally(() => clearTimeout(timer));
}
