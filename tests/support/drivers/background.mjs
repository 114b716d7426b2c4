// Programs that run beside a test, and end with it at the latest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const running = new Set();

process.on('exit', () => {
  for (const kill of running) kill();
});
// A signal would end this process without that event.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));

/** Resolves to the lines that the program prints, and `stop`, which ends it and all that it started. */
export async function startProgram(program, parameters, { env, signal = 'SIGTERM' } = {}) {
  const child = spawn(program, parameters, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const kill = () => {
    try {
      if (running.delete(kill)) process.kill(-child.pid, signal);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
  running.add(kill);
  const stop = async () => {
    kill();
    await exited;
  };
  return { lines: createInterface({ input: child.stdout }), stop };
}
