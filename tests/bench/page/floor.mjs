// What memory alone costs: copying a 64 B matrix, or reading a 16 B sphere, for each instance.
// The memory is allocated and written beforehand.
import { time } from './timing.mjs';

function copying(count) {
  const [from, to] = [1, 2].map((value) => new Uint8Array(count * 64).fill(value));
  return () => to.set(from);
}

/** Looking for a missing letter is the only vectorised read that JavaScript has. */
function reading(count) {
  const text = new TextDecoder().decode(new Uint8Array(count * 16).fill('a'.charCodeAt(0)));
  return (step) => {
    if (text.includes(step % 2 ? 'b' : 'c')) throw new Error('The text has changed.');
  };
}

function copyingAndReading(count) {
  const [copy, read] = [copying(count), reading(count)];
  return (step) => {
    copy();
    read(step);
  };
}

const FLOORS = {
  grow: copying,
  growBulk: copying,
  churn: (size) => copying(Math.floor(size / 10)),
  churnBulk: (size) => copying(Math.floor(size / 10)),
  rewrite: copying,
  sphere: reading,
  cull: reading,
  rewriteCull: copyingAndReading,
  frame: reading,
  index: reading,
  moveRay: (size) => copying(Math.ceil(size / 100)),
};

export const measureFloor = (workload, size, budget) => time({ run: FLOORS[workload](size) }, budget / 4);
