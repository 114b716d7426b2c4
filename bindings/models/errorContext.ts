/** Runs `action`, and puts into any error of `method` the name of what it arose from. */
export function withErrorContext<Result>(method: string, name: string | undefined, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (name && error instanceof Error)
      error.message = error.message.replace(`${method}: `, () => `${method}: in ${name}, `);
    throw error;
  }
}
