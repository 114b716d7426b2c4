// Stands in for your models: a tree and a car in metres, with z up. An instance's colour multiplies theirs.
import { Geometry } from 'myriad-mesh';

/** Joins rings of `[x radius, y radius, height, colour of the band above]` with flat faces. */
function lathe(sides, rings) {
  const [positions, colors] = [[], []];
  const corner = ([x, y, z], side) => {
    const angle = (2 * Math.PI * (side + 0.5)) / sides;
    return [x * Math.cos(angle), y * Math.sin(angle), z];
  };
  for (let ring = 1; ring < rings.length; ring++) {
    const [low, high] = [rings[ring - 1], rings[ring]];
    for (let side = 0; side < sides; side++) {
      const quad = [corner(low, side), corner(low, side + 1), corner(high, side + 1), corner(high, side)];
      for (const index of [0, 1, 2, 0, 2, 3]) {
        positions.push(...quad[index]);
        colors.push(...(low[3] ?? [1, 1, 1]));
      }
    }
  }
  return new Geometry({ positions, colors });
}

/** Turns the green of an instance brown. */
const BARK = [1, 0.25, 0.6];
const DARK = [0.04, 0.05, 0.07];

export const tree = lathe(7, [
  [0.4, 0.4, 0, BARK],
  [0.3, 0.3, 2.6],
  [2.1, 2.1, 3.2],
  [2.7, 2.7, 5],
  [1.8, 1.8, 7],
  [0, 0, 8],
]);

export const car = lathe(4, [
  [2.8, 1.2, 0, DARK],
  [3.1, 1.3, 0.3],
  [3.1, 1.3, 0.9],
  [1.9, 1.2, 1, DARK],
  [1.3, 1, 1.55],
  [0, 0, 1.6],
]);
