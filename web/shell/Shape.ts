import { type Triple, TURN } from './math.js';

/** Builds a flat-shaded geometry from faces. Each takes the `color` that is set when it is added. */
export class Shape {
  color: Triple | ((corner: Triple, normal: Triple) => Triple) = [1, 1, 1];
  readonly data = {
    positions: [] as number[],
    normals: [] as number[],
    colors: [] as number[],
    indices: [] as number[],
  };

  /** Convex, and counter-clockwise from the front. */
  face(...corners: Triple[]): this {
    const { positions, normals, colors, indices } = this.data;
    const [u, v] = [corners[1], corners[2]].map((corner) => corner.map((part, axis) => part - corners[0][axis]));
    const across = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    const normal = across.map((part) => part / Math.hypot(...across)) as Triple;
    const first = positions.length / 3;
    for (const [i, corner] of corners.entries()) {
      positions.push(...corner);
      normals.push(...normal);
      colors.push(...(typeof this.color === 'function' ? this.color(corner, normal) : this.color));
      if (i >= 2) indices.push(first, first + i - 1, first + i);
    }
    return this;
  }

  /** Joins rings of `[radius, height]`, from the bottom up, and closes the top. `place` may move each corner. */
  lathe(sides: number, rings: [number, number][], place = (corner: Triple) => corner): this {
    const corner = (side: number, [radius, y]: [number, number]): Triple => {
      const angle = ((side + 0.5) / sides) * TURN;
      const reach = radius / Math.cos(Math.PI / sides);
      return place([reach * Math.sin(angle), y, reach * Math.cos(angle)]);
    };
    for (let i = 1; i < rings.length; i++) {
      const [low, high] = [rings[i - 1], rings[i]];
      for (let side = 0; side < sides; side++) {
        const corners = [corner(side, low), corner(side + 1, low), corner(side + 1, high)];
        this.face(...corners, ...(high[0] > 0 ? [corner(side, high)] : []));
      }
    }
    const top = rings[rings.length - 1];
    return top[0] > 0 ? this.face(...Array.from({ length: sides }, (_, side) => corner(side, top))) : this;
  }

  /** Stands on `foot`, and has no underside. */
  box(foot: Triple, size: Triple): this {
    const place = (corner: Triple): Triple => corner.map((part, axis) => foot[axis] + part * size[axis]) as Triple;
    return this.lathe(
      4,
      [
        [0.5, 0],
        [0.5, 1],
      ],
      place,
    );
  }

  /** `outline` is `[x, z]` corners: convex, and counter-clockwise from above. */
  prism(outline: [number, number][], bottom: number, top: number): this {
    for (const [i, [x, z]] of outline.entries()) {
      const [nextX, nextZ] = outline[(i + 1) % outline.length];
      this.face([x, bottom, z], [nextX, bottom, nextZ], [nextX, top, nextZ], [x, top, z]);
    }
    const at = (y: number): Triple[] => outline.map(([x, z]) => [x, y, z]);
    return this.face(...at(top)).face(...at(bottom).reverse());
  }
}
