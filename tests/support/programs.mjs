// Running other programs, in folders outside the repository that are removed on exit.
import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const folders = realpathSync(mkdtempSync(join(tmpdir(), 'myriad-test-')));
process.on('exit', () => rmSync(folders, { recursive: true, force: true, maxRetries: 5 }));

export const emptyFolder = () => mkdtempSync(join(folders, 'folder-'));

/** Resolves to what the program printed. A failure's message has that too. */
export async function run(program, parameters, cwd, env = process.env) {
  try {
    return (await promisify(execFile)(program, parameters, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
  } catch ({ message, stdout }) {
    throw new Error(`${message}\n${stdout}`);
  }
}
