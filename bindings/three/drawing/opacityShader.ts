/** Makes one of WebGLRenderer's stock shaders multiply its `opacity` by the instance's. */
import {
  BasicDepthPacking,
  type IUniform,
  type Material,
  type WebGLProgramParametersWithUniforms,
  type WebGLRenderer,
} from 'three';

/** Not `instanceOpacity`, which the caller's own patch may declare. */
export const OPACITY_ATTRIBUTE = 'myr_opacity';

const MAIN = /void\s+main\s*\(\s*(?:void\s*)?\)\s*\{([\s\S]*)\}/;
/** Flat, since interpolation may round a value to the other side of `alphaTest`. */
const VARYING = 'flat varying float myr_instanceOpacity;';

type Uniforms = Record<string, IUniform>;

/**
 * A patch often keeps the last shader that it was given, to change its uniforms later. The material and its facade are
 * both compiled, so the uniforms that the patch adds must be the same objects for both.
 */
function shareUniform(name: string, uniforms: Uniforms, ofMaterial: () => Uniforms | undefined): void {
  let own = uniforms[name];
  const set = (uniform: IUniform) => {
    own = uniform;
    Object.assign(ofMaterial() ?? {}, { [name]: uniform });
  };
  Object.defineProperty(uniforms, name, { get: () => ofMaterial()?.[name] ?? own, set });
  set(own);
}

/** Runs the material's own `onBeforeCompile` for a facade of it. */
export function compileAsFacade(
  material: Material,
  shader: WebGLProgramParametersWithUniforms,
  renderer: WebGLRenderer,
): void {
  const stock = new Set(Object.keys(shader.uniforms ?? {}));
  material.onBeforeCompile(shader, renderer);
  // A shader material and its facade have the same uniforms anyway.
  if ('isNodeMaterial' in material || 'isShaderMaterial' in material || !renderer.properties) return;
  const ofMaterial = () => (renderer.properties.get(material) as { uniforms?: Uniforms }).uniforms;
  for (const name in shader.uniforms) if (!stock.has(name)) shareUniform(name, shader.uniforms, ofMaterial);
}

/** Makes the shader read `OPACITY_ATTRIBUTE`, if it has an opacity. */
export function addOpacity(shader: WebGLProgramParametersWithUniforms): void {
  // Depth that is packed into all four channels leaves no alpha.
  const hasNoAlpha = shader.useDepthPacking && shader.depthPacking !== BasicDepthPacking;
  if (hasNoAlpha || !/uniform\s+float\s+opacity\s*;/.test(shader.fragmentShader)) return;
  shader.vertexShader = shader.vertexShader.replace(
    MAIN,
    `attribute float ${OPACITY_ATTRIBUTE};\n${VARYING}\nvoid main() {\nmyr_instanceOpacity = ${OPACITY_ATTRIBUTE};\n$1}`,
  );
  // A local variable hides the uniform, wherever the shader or a patch reads it.
  shader.fragmentShader = shader.fragmentShader.replace(
    MAIN,
    `${VARYING}\nvoid main() {\nfloat myr_product = opacity * myr_instanceOpacity;\nfloat opacity = myr_product;\n{$1}\n}`,
  );
}

/** The `onBeforeCompile` of the material's facade. */
export function compileWithOpacity(
  material: Material,
  shader: WebGLProgramParametersWithUniforms,
  renderer: WebGLRenderer,
): void {
  compileAsFacade(material, shader, renderer);
  if (!('isNodeMaterial' in material) && renderer.properties) addOpacity(shader);
}
