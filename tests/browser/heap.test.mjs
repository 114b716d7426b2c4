// What a heap's reservation leaves of the address space, which WebKit shares between heaps and typed arrays.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BROWSER } from '../support/browsers.mjs';
import { inPage } from './harness.mjs';

const GIB = 2 ** 30;

test('24 frames of a page each get a whole heap, and typed arrays can still be made', async () => {
  const granted = await inPage(async () => {
    const granted = [];
    while (granted.length < 24) {
      const frame = Object.assign(document.createElement('iframe'), { src: './' });
      await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
      const { DynamicInstancedMesh, memoryStats } = await frame.contentWindow.eval("import('myriad-mesh')");
      frame.contentWindow.mesh = new DynamicInstancedMesh();
      granted.push(memoryStats().maxHeapBytes);
    }
    for (let i = 0; i < 60; i++) {
      await new Promise(requestAnimationFrame);
      window.garbage = new Float32Array(2 ** 20).fill(i);
    }
    return granted;
  });
  assert.deepEqual(granted, Array(24).fill(BROWSER === 'webkit' ? GIB : 4 * GIB));
});

test('a program that asks for a heap of 4 GiB gets it', async () => {
  const granted = await inPage(({ DynamicInstancedMesh, configure, memoryStats }, maxHeapBytes) => {
    configure({ maxHeapBytes });
    return new DynamicInstancedMesh() && memoryStats().maxHeapBytes;
  }, 4 * GIB);
  assert.equal(granted, 4 * GIB);
});
