/** The blocks' geometries and material. */
import { Geometry, Material } from 'myriad-mesh';
import { linear, type Triple } from '../shell/math.js';
import { Shape } from '../shell/Shape.js';

export const HORIZON = 0xdcebf5;

/** Blocks never turn, so each face's light is known in advance. */
function block(tint: Triple, rings: [number, number][]): Geometry {
  const shape = new Shape();
  shape.color = ([, height], [x, y, z]) => {
    const light = (0.58 - 0.2 * x + 0.42 * y + 0.05 * z) * (0.75 + 0.25 * height);
    return [tint[0] * light, tint[1] * light, tint[2] * light];
  };
  shape.lathe(4, rings);
  // Clouds and crowns are seen from below.
  shape.face([-0.5, 0, -0.5], [0.5, 0, -0.5], [0.5, 0, 0.5], [-0.5, 0, 0.5]);
  return new Geometry(shape.data);
}

export function bevelledBlock(): Geometry {
  return block(
    [1, 1, 1],
    [
      [0.5, 0],
      [0.5, 0.94],
      [0.45, 1],
    ],
  );
}

export function plainBlock(tint: Triple): Geometry {
  return block(tint, [
    [0.5, 0],
    [0.5, 1],
  ]);
}

/** Eight vertices that the faces share. */
export function farBlock(tint: Triple): Geometry {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7];
  const faces = [0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6];
  return new Geometry({
    positions: corners.flatMap((bits) => [(bits & 1) - 0.5, (bits >> 1) & 1, (bits >> 2) - 0.5]),
    colors: corners.flatMap((bits) => tint.map((part) => part * (bits & 2 ? 0.95 : 0.25))),
    indices: [0, 4, 8, 12, 16, 20].flatMap((first) => [0, 1, 2, 0, 2, 3].map((corner) => faces[first + corner])),
  });
}

/** A block takes on the horizon's colour as its `haze` attribute nears 1, and at last shrinks away. */
export function hazyMaterial(): Material {
  const vertex = (vec3: string, vec4: string): string => `
    color = ${vec4}(mix(color.rgb, ${vec3}(${linear(HORIZON)}), haze), 1.0);
    position *= 1.0 - smoothstep(0.97, 1.0, haze);`;
  return new Material({
    lit: false,
    vertexColors: true,
    shader: { glsl: { vertex: vertex('vec3', 'vec4') }, wgsl: { vertex: vertex('vec3f', 'vec4f') } },
  });
}
