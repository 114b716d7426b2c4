// What test programs have at hand in the page.
export * from 'myriad-mesh';
export { compare } from '../../browser/page/pictures.mjs';
export * from './layer.mjs';
export * from './map.mjs';
export * from './pixels.mjs';
export * from './styles.mjs';
