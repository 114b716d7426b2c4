/**
 * `myr_skin` in GLSL and in WGSL. It gives the transposed matrix by which four weighted joints move a vertex of the
 * instance in a row. src/spatial/playback_texels.h and src/animation/skeleton.h describe the two textures.
 *
 * While a clip plays, it blends the joints' matrices of two frames. Blending those of two clips would shrink limbs, so
 * in a cross-fade it blends the bones' own transforms, from the joint up to the root.
 *
 * A `moment` is the addresses of two frames and the share of the second. A `bone` is a position, a quaternion and a scale.
 */
import { MYR_CLOCK_STEP, MYR_CYCLE_BITS, MYR_JOINT_TEXELS, MYR_PLAYBACK_TEXELS } from '../../generated/abi.js';
import { LINE_BITS, LINE_TEXELS } from '../batched/ArrayTexture.js';

const CYCLE = 2 ** MYR_CYCLE_BITS;

export function glslSkinning(): string {
  return `
uniform highp sampler2D myr_playbacks;
uniform highp sampler2D myr_frames;
uniform vec2 myr_clock;
vec4 myr_fetch(highp sampler2D source, int i) { return texelFetch(source, ivec2(i & ${LINE_TEXELS - 1}, i >> ${LINE_BITS}), 0); }
mat3x4 myr_three(int i) { return mat3x4(myr_fetch(myr_frames, i), myr_fetch(myr_frames, i + 1), myr_fetch(myr_frames, i + 2)); }
vec3 myr_moment(vec4 action, float inStep, float frameTexels, vec2 since) {
  float cycles = clamp(action.z + action.w * (since.x * ${MYR_CLOCK_STEP}. + since.y), 0., 1.);
  if (inStep >= 0.)
    cycles = fract(action.z + action.w * since.y + float(uint(int(since.x)) * uint(inStep) & ${CYCLE - 1}u) / ${CYCLE}.);
  float place = cycles * action.y, frame = floor(place);
  return vec3(action.x + vec2(frame, min(frame + 1., action.y)) * frameTexels, place - frame);
}
mat3x4 myr_mixBones(mat3x4 a, mat3x4 b, float share) {
  float cosine = dot(a[1], b[1]), angle = acos(min(abs(cosine), 1.));
  vec2 shares = vec2(1. - share, share);
  if (angle > .03) shares = sin(shares * angle);
  vec4 turn = normalize(a[1] * shares.x + b[1] * (cosine < 0. ? -shares.y : shares.y));
  return mat3x4(mix(a[0], b[0], share), turn, mix(a[2], b[2], share));
}
mat3x4 myr_boneAt(vec3 moment, int bone) {
  return myr_mixBones(myr_three(int(moment.x) + bone), myr_three(int(moment.y) + bone), moment.z);
}
vec3 myr_rotate(vec4 q, vec3 v) { return v + 2. * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
mat3x4 myr_fadedJoint(int joint, vec3 previous, vec3 current, float weight) {
  mat4 matrix = transpose(mat4(myr_three(joint + 3)));
  for (int at = int(myr_fetch(myr_frames, joint + 6).x); at >= 0; at = min(int(myr_fetch(myr_frames, int(current.x) + at).w), at - 3)) {
    mat3x4 bone = myr_mixBones(myr_boneAt(previous, at), myr_boneAt(current, at), weight);
    for (int i = 0; i < 4; i++) matrix[i].xyz = myr_rotate(bone[1], matrix[i].xyz * bone[2].xyz) + bone[0].xyz * matrix[i].w;
  }
  return transpose(matrix) * myr_three(joint);
}
mat4 myr_skin(int row, vec4 joints, vec4 weights) {
  int first = row * ${MYR_PLAYBACK_TEXELS};
  vec4 start = myr_fetch(myr_playbacks, first), both = myr_fetch(myr_playbacks, first + 1);
  vec2 since = myr_clock - start.xy;
  float weight = max(start.z + start.w * (since.x * ${MYR_CLOCK_STEP}. + since.y), 0.);
  vec3 current = myr_moment(myr_fetch(myr_playbacks, first + 2), both.x, both.w, since), previous = current;
  if (weight < 1.) previous = myr_moment(myr_fetch(myr_playbacks, first + 3), both.y, both.w, since);
  mat3x4 sum = mat3x4(0);
  for (int i = 0; i < 4; i++) {
    int joint = int(joints[i]);
    if (weights[i] == 0.) continue;
    if (weight < 1.) sum += weights[i] * myr_fadedJoint(int(both.z) + joint * ${MYR_JOINT_TEXELS}, previous, current, weight);
    else sum += weights[i] * ((1. - current.z) * myr_three(int(current.x) + 3 * joint) + current.z * myr_three(int(current.y) + 3 * joint));
  }
  return mat4(sum);
}
`.replace(/\b(float|int|vec[234]|mat4|mat3x4) (?=\w)/g, 'highp $&');
}

/** What `wgslSkin` calls. */
export function wgslSkinningHelpers(): string {
  return `
fn myr_fetch(source: texture_2d<f32>, i: i32) -> vec4f { return textureLoad(source, vec2i(i & ${LINE_TEXELS - 1}, i >> ${LINE_BITS}), 0); }
fn myr_three(frames: texture_2d<f32>, i: i32) -> mat3x4f { return mat3x4f(myr_fetch(frames, i), myr_fetch(frames, i + 1), myr_fetch(frames, i + 2)); }
fn myr_square(rows: mat3x4f) -> mat4x4f { return mat4x4f(rows[0], rows[1], rows[2], vec4f(0, 0, 0, 1)); }
fn myr_moment(action: vec4f, inStep: f32, frameTexels: f32, since: vec2f) -> vec3f {
  var cycles = clamp(action.z + action.w * (since.x * ${MYR_CLOCK_STEP} + since.y), 0, 1);
  if (inStep >= 0) {
    cycles = fract(action.z + action.w * since.y + f32((u32(i32(since.x)) * u32(inStep)) & ${CYCLE - 1}) / ${CYCLE});
  }
  let place = cycles * action.y;
  let frame = floor(place);
  return vec3f(action.x + vec2f(frame, min(frame + 1, action.y)) * frameTexels, place - frame);
}
fn myr_mixBones(a: mat3x4f, b: mat3x4f, share: f32) -> mat3x4f {
  let cosine = dot(a[1], b[1]);
  let angle = acos(min(abs(cosine), 1));
  var shares = vec2f(1 - share, share);
  if (angle > .03) { shares = sin(shares * angle); }
  let turn = normalize(a[1] * shares.x + b[1] * select(shares.y, -shares.y, cosine < 0));
  return mat3x4f(mix(a[0], b[0], share), turn, mix(a[2], b[2], share));
}
fn myr_boneAt(frames: texture_2d<f32>, moment: vec3f, bone: i32) -> mat3x4f {
  return myr_mixBones(myr_three(frames, i32(moment.x) + bone), myr_three(frames, i32(moment.y) + bone), moment.z);
}
fn myr_rotate(q: vec4f, v: vec3f) -> vec3f { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
fn myr_fadedJoint(frames: texture_2d<f32>, joint: i32, previous: vec3f, current: vec3f, weight: f32) -> mat3x4f {
  var matrix = transpose(myr_square(myr_three(frames, joint + 3)));
  for (var at = i32(myr_fetch(frames, joint + 6).x); at >= 0; at = min(i32(myr_fetch(frames, i32(current.x) + at).w), at - 3)) {
    let bone = myr_mixBones(myr_boneAt(frames, previous, at), myr_boneAt(frames, current, at), weight);
    for (var i = 0; i < 4; i++) {
      matrix[i] = vec4f(myr_rotate(bone[1], matrix[i].xyz * bone[2].xyz) + bone[0].xyz * matrix[i].w, matrix[i].w);
    }
  }
  return transpose(matrix) * myr_three(frames, joint);
}
`;
}

export function wgslSkin(): string {
  return `fn myr_skin(row: i32, joints: vec4f, weights: vec4f, playbacks: texture_2d<f32>, frames: texture_2d<f32>, clock: vec2f) -> mat4x4f {
  let first = row * ${MYR_PLAYBACK_TEXELS};
  let start = myr_fetch(playbacks, first);
  let both = myr_fetch(playbacks, first + 1);
  let since = clock - start.xy;
  let weight = max(start.z + start.w * (since.x * ${MYR_CLOCK_STEP} + since.y), 0);
  let current = myr_moment(myr_fetch(playbacks, first + 2), both.x, both.w, since);
  var previous = current;
  if (weight < 1) { previous = myr_moment(myr_fetch(playbacks, first + 3), both.y, both.w, since); }
  var sum = mat3x4f();
  for (var i = 0; i < 4; i++) {
    let joint = i32(joints[i]);
    if (weights[i] == 0) { continue; }
    if (weight < 1) {
      sum += weights[i] * myr_fadedJoint(frames, i32(both.z) + joint * ${MYR_JOINT_TEXELS}, previous, current, weight);
    } else {
      sum += weights[i] * ((1 - current.z) * myr_three(frames, i32(current.x) + 3 * joint) + current.z * myr_three(frames, i32(current.y) + 3 * joint));
    }
  }
  return myr_square(sum);
}`;
}
