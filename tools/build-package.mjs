// Builds dist/ from the TypeScript and the committed engines. It needs no C toolchain.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: ['ignore', 2, 2] });
for (const file of readdirSync('bindings/generated'))
  if (file.includes('-engine.')) copyFileSync(`bindings/generated/${file}`, `dist/generated/${file}`);
