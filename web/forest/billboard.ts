/** A picture of a tree on a card that faces the camera. Its shaders are written for a plain Mesh, and serve both sides. */
import * as THREE from 'three';
import type { Shape } from '../shell/Shape.js';

/** Metres. The card stands on its origin. */
const [WIDTH, HEIGHT] = [6, 12];
const TEXELS_PER_METRE = 32 / 3;

/** Paints the triangles that face +z, in the order they were made. */
function paint({ data }: Shape, background: string, colorAt: (vertex: number) => string): THREE.CanvasTexture {
  const { positions, normals, indices } = data;
  const canvas = new OffscreenCanvas(WIDTH * TEXELS_PER_METRE, HEIGHT * TEXELS_PER_METRE);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.fillStyle = background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(TEXELS_PER_METRE, 0, 0, -TEXELS_PER_METRE, canvas.width / 2, canvas.height);
  context.lineWidth = 1 / TEXELS_PER_METRE;
  context.lineJoin = 'round';
  for (let i = 0; i < indices.length; i += 3) {
    const corners = indices.slice(i, i + 3);
    if (normals[3 * corners[0] + 2] <= 0) continue;
    const path = new Path2D(`M${corners.map((vertex) => positions.slice(3 * vertex, 3 * vertex + 2)).join('L')}Z`);
    context.fillStyle = context.strokeStyle = colorAt(corners[0]);
    context.fill(path);
    context.stroke(path);
  }
  return new THREE.CanvasTexture(canvas as unknown as HTMLCanvasElement);
}

export function createBillboard(shape: Shape): { geometry: THREE.BufferGeometry; material: THREE.MeshBasicMaterial } {
  const { colors, normals } = shape.data;
  const lit = (vertex: number): string => {
    const light = 0.85 + 0.35 * (normals[3 * vertex + 1] - 0.6 * normals[3 * vertex]);
    return new THREE.Color()
      .fromArray(colors, 3 * vertex)
      .multiplyScalar(light)
      .getStyle();
  };
  // The outline is a texture of its own, since a clear background would darken the edges of the mipmaps.
  const map = Object.assign(paint(shape, lit(colors.length / 3 - 1), lit), { colorSpace: THREE.SRGBColorSpace });
  const material = new THREE.MeshBasicMaterial({ map, alphaMap: paint(shape, 'black', () => 'white'), alphaTest: 0.5 });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = shader.vertexShader.replace(
      '#include <project_vertex>',
      `vec4 mvPosition = modelViewMatrix[3];
      mvPosition.xy += position.xy * length(modelMatrix[1].xyz);
      gl_Position = projectionMatrix * mvPosition;`,
    );
  };
  const geometry = new THREE.PlaneGeometry(WIDTH, HEIGHT).translate(0, HEIGHT / 2, 0);
  // The card turns about its foot, and culling must allow for that.
  geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), Math.hypot(WIDTH / 2, HEIGHT));
  return { geometry, material };
}

/** WebGPURenderer takes a node in place of GLSL. */
export async function addBillboardNode(materials: THREE.Material[]): Promise<void> {
  const { cameraProjectionMatrix, modelViewMatrix, modelWorldMatrix, positionGeometry, vec4 } = await import(
    'three/tsl'
  );
  const size = modelWorldMatrix.mul(vec4(0, 1, 0, 0)).length();
  const inView = modelViewMatrix.mul(vec4(0, 0, 0, 1)).add(vec4(positionGeometry.xy.mul(size), 0, 0));
  const vertexNode = cameraProjectionMatrix.mul(inView);
  for (const material of materials) Object.assign(material, { vertexNode });
}
