// three.js's RapierPhysics addon, on a clock that the test moves.
import { BoxGeometry, Mesh } from 'three';
import { RapierPhysics } from '/build/three/RapierPhysics.js';

/** A world with a floor whose top is at y = -3. `advance(steps)` runs the addon's timer, 1/60 s for each step. */
export async function createPhysics() {
  const { setInterval } = window;
  let now = 0;
  let step;
  performance.now = () => now;
  window.setInterval = (callback) => {
    step = callback;
  };
  const physics = await RapierPhysics();
  window.setInterval = setInterval;
  delete performance.now;
  physics.addMesh(new Mesh(new BoxGeometry(40, 2, 40)).translateY(-4));
  const advance = (steps) => {
    performance.now = () => now;
    for (let i = 0; i < steps; i++) {
      now += 1000 / 60;
      step();
    }
    delete performance.now;
  };
  return { ...physics, advance };
}
