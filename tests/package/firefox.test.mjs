import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launchFirefox } from '../support/drivers/firefox.mjs';
import { withinTimeLimit } from '../support/time-limit.mjs';
import { APPLICATIONS, drawnOn, outcomeIn } from './applications.mjs';
import { whileServing } from './pages.mjs';
import { bundleWithEsbuild, createProject } from './project.mjs';

const project = await createProject({ withThree: true });
const firefox = await launchFirefox();
after(() => firefox.close());

for (const { entry, folder, backends } of APPLICATIONS) {
  for (const backend of backends) {
    test(`the installed ${entry} draws in Firefox (${backend})`, async (context) => {
      const root = await bundleWithEsbuild(join(project, folder));
      const page = await firefox.newPage();
      context.after(() => page.close());
      const outcome = whileServing({ root }, (url) => withinTimeLimit(outcomeIn(page, `${url}/?backend=${backend}`)));
      assert.deepEqual(await outcome, drawnOn(backend));
    });
  }
}
