import type { ArrayCamera, Camera } from 'three';

/** Those of an `ArrayCamera`, or else the camera itself. */
export function camerasOf(camera: Camera): Camera[] {
  const { cameras } = camera as Partial<ArrayCamera>;
  return cameras?.length ? cameras : [camera];
}

/** The six faces of a point light's shadow share one camera. This tells them apart, from 0 to 5, by where it looks. */
export function faceOf({ matrixWorld: { elements } }: Camera): number {
  const [x, y, z] = [Math.abs(elements[8]), Math.abs(elements[9]), Math.abs(elements[10])];
  const axis = x > y && x > z ? 0 : y > z ? 1 : 2;
  return 2 * axis + +(elements[8 + axis] < 0);
}
