// Drawing a mesh that is edited through Vue's proxies. objects.test.mjs has the calls that need no renderer.
import { drawn } from './harness.mjs';

drawn('a watcher keeps a mesh in a ref in step with reactive state, through growth and removal', async (kit) => {
  const { THREE, bothClasses, box, draw, same, scattered, stockMesh, unlike } = kit;
  const { ref, watch } = await import('/tests/three/packages/node_modules/vue/dist/vue.esm-browser.js');
  const [instances, material] = [scattered(40, 4.5), new THREE.MeshLambertMaterial()];
  for (const perObjectFrustumCulled of [false, true]) {
    for (const mesh of bothClasses(box, material, [])) {
      const [proxied, wanted, handles] = [ref(mesh), ref(0), []];
      Object.assign(proxied.value, { perObjectFrustumCulled });
      watch(wanted, (count) => {
        for (const handle of handles.splice(count)) proxied.value.removeInstance(handle);
        for (const { matrix, color } of instances.slice(handles.length, count))
          handles.push(proxied.value.addInstance(matrix, color));
      });
      let last;
      for (const count of [10, 40, 20]) {
        wanted.value = count;
        const expected = await draw(stockMesh(box, material, instances.slice(0, count)));
        same(`${count} in a ${mesh.name}, culled ${perObjectFrustumCulled}`, await draw(mesh), expected);
        if (last) unlike(`${count} instances`, expected, last);
        last = expected;
      }
    }
  }
});
