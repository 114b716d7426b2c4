// r172 under the number of the release before it.
export * from '/node_modules/three-r172/build/three.module.js';
export const REVISION = '171';
