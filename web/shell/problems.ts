/** What a visitor is told when something fails. The text of any other error is for developers, and stays off the page. */

/** A failure whose message is written for a visitor, in lower case and without a full stop: "it holds no mesh". */
export class Problem extends Error {}

/** The cause of a failure in a visitor's words, or `otherwise` if it has none. */
export function causeOf(error: unknown, otherwise: string): string {
  return error instanceof Problem ? error.message : otherwise;
}
