// Runs a test program with a renderer that owns its canvas, and with a guest in another program's context or device.
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { inPage } from './harness.mjs';

export const WEBGL2_ROLES = ['webgl2', 'webgl2 guest'];
export const WEBGPU_ROLES = ['webgpu', 'webgpu guest'];
export const ALL_ROLES = [...WEBGL2_ROLES, ...WEBGPU_ROLES];
/** These find KHR_parallel_shader_compile, which the others do not. */
export const PARALLEL_ROLES = WEBGL2_ROLES.map((role) => `${role} with parallel links`);
/** Owners and guests, with each of the three ways in which `compile` waits. */
export const COMPILING_ROLES = ['webgl2 with parallel links', 'webgl2 guest', ...WEBGPU_ROLES];

/** One test for each role. The kit also has what slow-gpu.mjs, call-log.mjs and roles.mjs of page/ export. */
export function inRoles(roles, name, program, verify, options) {
  const prepared = `async (kit, role) => {
    for (const file of ['slow-gpu', 'call-log', 'roles']) Object.assign(kit, await import('./' + file + '.mjs'));
    kit.slow.linksInParallel = role.endsWith('parallel links');
    return (${program})(kit, role);
  }`;
  for (const role of roles) {
    test(`${name} (${role})`, needing(role.split(' ')[0]), async () =>
      verify(await inPage(prepared, role, options), role),
    );
  }
}
