import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../../tools/serve.mjs';

const folder = join(repository, 'tests/compat');

export const RELEASES = readdirSync(folder)
  .filter((name) => name.startsWith('release-'))
  .map((name) => ({ name, path: (file) => join(folder, name, file) }));
