// WebKitGTK, driven by Selenium, behind the few members of Playwright's Page that the tests use. Each page has a
// browser of its own, so that one that hangs can be ended.
import { EventEmitter } from 'node:events';
import { Builder } from 'selenium-webdriver';
import { waitForServer } from 'selenium-webdriver/http/util.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { startProgram } from './background.mjs';
import { startDisplay } from './display.mjs';

/** Runs in the page, since WebDriver cannot read the console. What WebKit itself prints there is not seen. */
function recordConsole() {
  window.consoleMessages = [];
  for (const type of ['error', 'warn']) console[type] = (...parts) => consoleMessages.push([type, parts.join(' ')]);
  addEventListener('error', ({ message }) => console.error(message));
  addEventListener('unhandledrejection', ({ reason }) => console.error(reason));
}

/** Runs in the page. JSON has no undefined, NaN or infinity, so those go by name. */
async function report(call) {
  const encode = (_, value) =>
    value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? { $name: `${value}` } : value;
  const outcome = {};
  try {
    outcome.result = await call();
  } catch (error) {
    outcome.error = `${error}\n${error?.stack}`;
  }
  return JSON.stringify({ ...outcome, messages: consoleMessages.splice(0) }, encode);
}

function decode(value) {
  if (value?.$name) return value.$name === 'undefined' ? undefined : Number(value.$name);
  if (value && typeof value === 'object') for (const key in value) value[key] = decode(value[key]);
  return value;
}

class Page extends EventEmitter {
  #driver;

  constructor(driver, close) {
    super();
    this.#driver = driver;
    this.close = close;
  }

  async goto(url) {
    await this.#driver.get(url);
    await this.#driver.executeScript(recordConsole);
  }

  async evaluate(code, argument) {
    const call = typeof code === 'function' ? `(${code})(${JSON.stringify(argument)})` : code;
    const json = await this.#driver.executeAsyncScript(`(${report})(() => ${call}).then(arguments[0])`);
    const { result, error, messages } = decode(JSON.parse(json));
    for (const [type, text] of messages) this.emit('console', { type: () => type, text: () => text });
    if (error) throw new Error(error);
    return result;
  }

  mouse = { click: (x, y) => this.#driver.actions().move({ x, y, duration: 0 }).click().perform() };
}

async function openPage(env) {
  const port = await findFreePort('127.0.0.1');
  const url = `http://127.0.0.1:${port}`;
  const server = await startProgram('WebKitWebDriver', [`--port=${port}`], { env, signal: 'SIGKILL' });
  try {
    await waitForServer(url, 60_000);
    // The tests have a time limit of their own.
    const capabilities = { browserName: 'MiniBrowser', timeouts: { script: null } };
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(url)
      .withCapabilities(capabilities)
      .build();
    return new Page(driver, server.stop);
  } catch (error) {
    await server.stop();
    throw error;
  }
}

export async function launchWebKit() {
  const display = await startDisplay();
  return { newPage: () => openPage(display.env), close: display.stop };
}
