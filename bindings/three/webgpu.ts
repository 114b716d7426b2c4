/** The three.js entry, with what WebGPURenderer can only get through nodes. */
import { attribute, Fn, float, materialOpacity, varying } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { instanceNodes } from './batched/instanceNodes.js';
import { useInstanceNodes } from './batched/WebGPUBatches.js';
import { useOpacityNodes } from './drawing/opacity.js';
import { OPACITY_ATTRIBUTE } from './drawing/opacityShader.js';

export * from './index.js';

/** Flat, since interpolation may round a value to the other side of `alphaTest`. */
const ofAttribute = varying(attribute<'float'>(OPACITY_ATTRIBUTE, 'float')).setInterpolation('flat');
/** A draw of no instances may lack the attribute. */
const ofInstance = Fn(({ geometry }) => (geometry?.hasAttribute(OPACITY_ATTRIBUTE) ? ofAttribute : float(1)))();
/** Materials share a shader only if they have the same nodes. */
const products = new WeakMap<object, Node>();

useOpacityNodes((opacityNode) => {
  const ofMaterial = (opacityNode ?? materialOpacity) as Node<'float'>;
  const product = products.get(ofMaterial) ?? float(ofMaterial).mul(ofInstance);
  products.set(ofMaterial, product);
  return product;
});

useInstanceNodes(instanceNodes);
