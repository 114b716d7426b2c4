// The scene that the tests of outlines share.

/**
 * Compares subsets with plain meshes under `render`, which is given the selected objects. Some instances are partly
 * behind others, and one is in a subset that is not selected. Returns the pixels that each selection changed.
 */
export async function compareSelections(kit, render, { ownMaterial = false } = {}) {
  const { THREE, at, bothClasses, box, compare, grid, plainMeshes, same, scene, snap } = kit;
  const material = new THREE.MeshLambertMaterial();
  const front = grid(3, 2.2).map(({ matrix, color }) => ({ matrix, color }));
  const behind = front.map(({ matrix, color }) => ({ matrix: at(0.5, 0.4, -2).multiply(matrix), color }));
  const instances = [...front, ...behind];
  const selections = [[1, 13], [17, 9, 2, 6], [12]];
  const picture = async (objects, selected) => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    scene.add(...objects);
    render(selected);
    scene.remove(...objects);
    return snap();
  };
  const plain = plainMeshes(box, material, instances);
  const unselected = await picture(plain, []);
  const expected = [];
  for (const indices of selections)
    expected.push(
      await picture(
        plain,
        indices.map((i) => plain[i]),
      ),
    );
  for (const culled of [false, true]) {
    for (const mesh of bothClasses(box, material, instances)) {
      const handles = mesh.handles();
      const [subset, other] = [[], [handles[4]]].map((each) => mesh.createSubset(each, ownMaterial ? material : null));
      mesh.perObjectFrustumCulled = culled;
      for (const [i, indices] of selections.entries()) {
        subset.setHandles(indices.map((index) => handles[index]));
        same(`${mesh.name} ${culled} ${indices}`, await picture([mesh, subset, other], [subset]), expected[i]);
      }
    }
  }
  return expected.map((each) => compare(each, unselected).different);
}
