// Ordinary three.js code, run unchanged on a stock mesh and on ours. The workloads are called like those of
// workloads.mjs, and use a side's `createPlain(count, geometry?)`, `draw(objects, camera)` and `byHandle`.
import { Color, InstancedBufferAttribute, Matrix4, PlaneGeometry } from 'three';
import { gpuIdle, instancesDrawnBy } from './graphics.mjs';
import { compose } from './scene.mjs';
import { time } from './timing.mjs';
import { digestOfMatrices, timeFrames } from './workloads.mjs';

export const IN_A_SMALL_MESH = 20;
const IN_A_NEW_MESH = 40;

const matrix = new Matrix4();
const color = new Color();

const placed = (positions, i) => matrix.setPosition(positions[i * 3], positions[i * 3 + 1], positions[i * 3 + 2]);
const numbersBelow = (count) => Uint32Array.from({ length: count }, (_, i) => i);

/** A mesh of `count` of the scene's instances, from `first` on. */
export function plainMesh(side, scene, first = 0, count = scene.size, geometry = undefined) {
  const mesh = side.createPlain(count, geometry);
  for (let i = 0; i < count; i++) mesh.setMatrixAt(i, compose(scene.batch, first + i, matrix));
  return mesh;
}

export function smallMeshes(side, scene, count) {
  return Array.from({ length: Math.floor(scene.size / count) }, (_, i) => plainMesh(side, scene, i * count, count));
}

function digestOf(mesh) {
  const matrixOf = (index, target) => {
    mesh.getMatrixAt(index, target);
    return target;
  };
  const colors = mesh.instanceColor?.array.subarray(0, mesh.count * 3) ?? [];
  const ofColors = colors.reduce((sum, value, i) => sum + value * (1 + (i % 7)), 0);
  return [...digestOfMatrices({ count: mesh.count, matrixOf }, numbersBelow(mesh.count)), ofColors];
}

/** Each loop gets a mesh that has been drawn, and `{ positions, size, shuffled, handles }`. */
const loop =
  (byIndex, { byHandle, prepare } = {}) =>
  async (side, scene, budget) => {
    await side.startRenderer?.();
    const { size } = scene;
    const mesh = plainMesh(side, scene);
    prepare?.(mesh);
    side.draw([mesh], scene.turn(0));
    await gpuIdle();
    const shared = { size, shuffled: scene.sample(size, 0), handles: side.byHandle && mesh.handles() };
    const inputs = [1, 0].map((step) => ({ ...shared, positions: scene.pose(step).positions }));
    const body = side.byHandle ? byHandle : byIndex;
    const run = (step) => {
      body(mesh, inputs[step % 2]);
      mesh.instanceMatrix.needsUpdate = true;
    };
    const timed = await time({ run }, budget);
    run(0);
    return { ...timed, answer: digestOf(mesh) };
  };

function writeDirectly(mesh, { positions, size }) {
  for (let i = 0; i < size; i++) {
    placed(positions, i).toArray(mesh.instanceMatrix.array, i * 16);
    mesh.instanceMatrix.needsUpdate = true;
  }
}

function setInOrder(mesh, { positions, size }) {
  for (let i = 0; i < size; i++) mesh.setMatrixAt(i, placed(positions, i));
}

/** Times frames of `objects`, each after `edit(step)`. */
export async function frames(side, scene, budget, objects, edit) {
  const camera = scene.turn(0);
  const frame = (step) => {
    edit?.(step);
    side.draw(objects, camera);
  };
  frame(0);
  await gpuIdle();
  return { ...(await timeFrames(frame, budget)), answer: [instancesDrawnBy(() => frame(0))] };
}

export const everyday = {
  setInOrder: loop(setInOrder, {
    byHandle(mesh, { positions, size, handles }) {
      for (let i = 0; i < size; i++) mesh.setInstanceMatrix(handles[i], placed(positions, i));
    },
  }),

  setToCount: loop(
    (mesh, { positions }) => {
      for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, placed(positions, i));
    },
    {
      byHandle(mesh, { positions, handles }) {
        for (let i = 0; i < mesh.instanceCount; i++) mesh.setInstanceMatrix(handles[i], placed(positions, i));
      },
    },
  ),

  getAndSet: loop(
    (mesh, { positions, size }) => {
      for (let i = 0; i < size; i++) {
        mesh.getMatrixAt(i, matrix);
        mesh.setMatrixAt(i, placed(positions, i));
      }
    },
    {
      byHandle(mesh, { positions, size, handles }) {
        for (let i = 0; i < size; i++) {
          mesh.getInstanceMatrix(handles[i], matrix);
          mesh.setInstanceMatrix(handles[i], placed(positions, i));
        }
      },
    },
  ),

  setShuffled: loop(
    (mesh, { positions, size, shuffled }) => {
      for (let i = 0; i < size; i++) mesh.setMatrixAt(shuffled[i], placed(positions, i));
    },
    {
      byHandle(mesh, { positions, size, shuffled, handles }) {
        for (let i = 0; i < size; i++) mesh.setInstanceMatrix(handles[shuffled[i]], placed(positions, i));
      },
    },
  ),

  setWithColor: loop(
    (mesh, { positions, size }) => {
      for (let i = 0; i < size; i++) {
        mesh.setMatrixAt(i, placed(positions, i));
        mesh.setColorAt(i, color.setRGB(i / size, 0.5, 0.25));
      }
    },
    {
      byHandle(mesh, { positions, size, handles }) {
        for (let i = 0; i < size; i++) {
          mesh.setInstanceMatrix(handles[i], placed(positions, i));
          mesh.setInstanceColor(handles[i], color.setRGB(i / size, 0.5, 0.25));
        }
      },
    },
  ),

  setAndFlag: loop((mesh, { positions, size }) => {
    for (let i = 0; i < size; i++) {
      mesh.setMatrixAt(i, placed(positions, i));
      mesh.instanceMatrix.needsUpdate = true;
    }
  }),

  writeDirectly: loop(writeDirectly),

  writeAssigned: loop(writeDirectly, {
    prepare(mesh) {
      mesh.instanceMatrix = new InstancedBufferAttribute(mesh.instanceMatrix.array.slice(), 16);
    },
  }),

  /** As in a program, the meshes of earlier steps are left to the garbage collector. */
  async makeMeshes(side, scene, budget) {
    let meshes;
    const run = () => {
      meshes = smallMeshes(side, scene, IN_A_NEW_MESH);
    };
    const nextTask = () => new Promise((resolve) => setTimeout(resolve));
    return { ...(await time({ run, after: nextTask }, budget)), answer: [meshes.length, ...digestOf(meshes.at(-1))] };
  },

  stillMeshes: (side, scene, budget) =>
    frames(
      side,
      scene,
      budget,
      side.createGroups?.(scene, IN_A_SMALL_MESH) ?? smallMeshes(side, scene, IN_A_SMALL_MESH),
    ),

  movingFrame(side, scene, budget) {
    const mesh = plainMesh(side, scene);
    const inputs = [0, 1].map((step) => ({ size: scene.size, positions: scene.pose(step).positions }));
    return frames(side, scene, budget, [mesh], (step) => {
      setInOrder(mesh, inputs[step % 2]);
      mesh.instanceMatrix.needsUpdate = true;
    });
  },

  animatedGeometry(side, scene, budget) {
    const geometry = new PlaneGeometry(1, 1, 64, 64);
    const { position } = geometry.attributes;
    return frames(side, scene, budget, [plainMesh(side, scene, 0, scene.size, geometry)], (step) => {
      for (let i = 0; i < position.count; i++) position.setZ(i, ((i + step) % 16) / 64);
      position.needsUpdate = true;
    });
  },
};
