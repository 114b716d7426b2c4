// BatchedInstancedMesh, from any of our entries. Nothing is sized in advance.
import { Matrix4 } from 'three';
import { LEVELS } from './content.mjs';
import { FRAME_SECONDS } from './crowd.mjs';

export function ours({ BatchedInstancedMesh, memoryStats }) {
  function building(models) {
    const object = new BatchedInstancedMesh();
    const numbers = [];
    function add(model) {
      numbers.push(object.addModel([{ geometry: model.geometry, material: model.material }]));
      object.addInstances({ ...model.batch, model: numbers.at(-1) });
    }
    models.forEach(add);
    return {
      object,
      add,
      remove: (index) => object.removeModel(numbers.splice(index, 1)[0]),
      dispose: () => object.delete(),
    };
  }

  function forest({ species }) {
    const object = Object.assign(new BatchedInstancedMesh(), { castShadow: true, receiveShadow: true });
    for (const { levels, materials, batch } of species) {
      const shapes = levels.map((parts) => parts.map((geometry, i) => ({ geometry, material: materials[i] })));
      const [nearest, ...farther] = LEVELS.map(({ distance, shadow }, i) => ({
        shape: shapes[i],
        distance,
        shadow: shapes[shadow],
      }));
      const model = object.addModel(nearest.shape, { shadow: nearest.shadow, levels: farther });
      object.addInstances({ ...batch, model });
    }
    return { object };
  }

  function crowd({ character: { scene, animations }, batch, clips, times }) {
    const object = new BatchedInstancedMesh();
    const handles = object.addInstances({ ...batch, model: object.addModel(scene, { animations }), clips, times });
    return {
      object,
      update: () => object.update(FRAME_SECONDS),
      boneOf: (i, name) => object.getInstanceBone(handles[i], name, new Matrix4()),
    };
  }

  return { building, forest, crowd, bytesOutsideHeap: () => memoryStats().bytesInUse };
}
