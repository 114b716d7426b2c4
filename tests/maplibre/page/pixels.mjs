// Finds things in pictures. Pixels are counted from the top left.

export const colorAt = (picture, [x, y]) => picture.rgba(Math.floor(x), Math.floor(y)).slice(0, 3);

const isRed = ({ pixels }, i) => pixels[i] > 60 + Math.max(pixels[i + 1], pixels[i + 2]);

/** The centre of the red within `reach` of a point, in a picture of red on black. NaN if there is none. */
export function redCenter({ pixels, width }, [nearX, nearY], reach) {
  let [total, sumX, sumY] = [0, 0, 0];
  for (let i = 0; i < pixels.length; i += 4) {
    const [x, y] = [((i / 4) % width) + 0.5, Math.floor(i / 4 / width) + 0.5];
    if (pixels[i] === 0 || Math.hypot(x - nearX, y - nearY) > reach) continue;
    total += pixels[i];
    sumX += pixels[i] * x;
    sumY += pixels[i] * y;
  }
  return [sumX / total, sumY / total];
}

/** Counts the pixels that are red in `expected`, and those that are red in only one of the two. */
export function compareRed(actual, expected) {
  let [red, different] = [0, 0];
  for (let i = 0; i < actual.pixels.length; i += 4) {
    red += isRed(expected, i);
    different += isRed(actual, i) !== isRed(expected, i);
  }
  return { red, different };
}

/** Counts the pixels that differ at all, within `reach` of one of the spots and elsewhere. */
export function changesAround(actual, expected, spots, reach) {
  const changes = { near: 0, elsewhere: 0 };
  for (let y = 0; y < actual.height; y++) {
    for (let x = 0; x < actual.width; x++) {
      if (`${actual.rgba(x, y)}` === `${expected.rgba(x, y)}`) continue;
      changes[spots.some((spot) => Math.hypot(x - spot[0], y - spot[1]) < reach) ? 'near' : 'elsewhere']++;
    }
  }
  return changes;
}
