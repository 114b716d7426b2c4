// Both stages of the one program. draw.glsl is its twin.
$CONSTANTS

// As myr_uniforms.
struct MyrDraw {
    model_view: mat4x4f,
    projection: mat4x4f,
    color: vec4f,
    ambient: vec3f,
    alpha_test: f32,
    directional: vec3f,
    opaque: f32,
    light_direction: vec3f,
    vertex_colors: f32,
    color_start: u32,
    opacity_start: u32,
    visible_start: u32,
    buffer_rows: u32,
    first: u32,
    listed: u32,
    side: u32,
    first_pick_id: u32,
    pick_scale: vec2f,
    pick_offset: vec2f,
    linear: u32,
}

struct MyrVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct MyrVaryings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) @interpolate(flat, either) row_and_mirrored: vec2u,
}

@group(0) @binding(0) var<uniform> myr_draw: MyrDraw;
@group(1) @binding(0) var<storage> myr_matrices: array<vec4u>;
@group(1) @binding(1) var<storage> myr_extras: array<f32>;
@group(1) @binding(2) var<storage> myr_list: array<u32>;
@group(1) @binding(3) var<storage> myr_parts: array<mat3x4f>;
@group(2) @binding(0) var myr_map: texture_2d<f32>;
@group(2) @binding(1) var myr_sampler: sampler;

// What snippets see.
var<private> position: vec3f;
var<private> normal: vec3f;
var<private> uv: vec2f;
var<private> color: vec4f;
var<private> myr_row: u32;

const MYR_ABSENT = 0xFFFFFFFFu;

fn myr_column(start: u32, width: u32, otherwise: vec4f) -> vec4f {
    var value = otherwise;
    if (start == MYR_ABSENT) { return value; }
    let first = start + myr_row * width;
    value.x = myr_extras[first];
    if (width > 1u) { value.y = myr_extras[first + 1u]; }
    if (width > 2u) { value.z = myr_extras[first + 2u]; }
    if (width > 3u) { value.w = myr_extras[first + 3u]; }
    return value;
}

fn myr_attribute(words_before: u32, width: u32) -> vec4f {
    return myr_column(words_before * myr_draw.buffer_rows, width, vec4f(0));
}

fn myr_vertex_snippet() {
    $VERTEX
}

@vertex fn myr_vertex(vertex: MyrVertex, @builtin(instance_index) instance: u32) -> MyrVaryings {
    // src/render/part_draws.h has the format of a list of parts.
    if (MYR_PARTS) {
        myr_row = myr_list[instance * myr_draw.listed];
    } else {
        myr_row = myr_draw.first + instance;
        if (myr_draw.listed != 0u) { myr_row = myr_list[myr_row]; }
    }
    let x = myr_matrices[myr_row * 4u];
    let y = myr_matrices[myr_row * 4u + 1u];
    let z = myr_matrices[myr_row * 4u + 2u];
    let w = myr_matrices[myr_row * 4u + 3u];
    // By the bits, since a GPU may assume that no float is NaN.
    let largest = max(max(x * 2u, y * 2u), max(z * 2u, w * 2u));
    let shown = all(largest < vec4u(0xFF000000u)) && myr_column(myr_draw.visible_start, 1u, vec4f(1)).x != 0.0;

    position = vertex.position;
    normal = vertex.normal;
    uv = vertex.uv;
    color = myr_draw.color * myr_column(myr_draw.color_start, 3u, vec4f(1));
    color.a *= myr_column(myr_draw.opacity_start, 1u, vec4f(1)).x;
    if (myr_draw.vertex_colors != 0.0) { color *= vertex.color; }
    myr_vertex_snippet();

    var axes = mat3x3f(bitcast<vec3f>(x.xyz), bitcast<vec3f>(y.xyz), bitcast<vec3f>(z.xyz));
    var origin = bitcast<vec3f>(w.xyz);
    if (MYR_PARTS && myr_draw.listed == 2u) {
        let placed = axes * transpose(myr_parts[myr_list[instance * 2u + 1u]]);
        axes = mat3x3f(placed[0], placed[1], placed[2]);
        origin += placed[3];
    }
    var clip = myr_draw.projection * (myr_draw.model_view * vec4f(axes * position + origin, 1));
    clip = vec4f(clip.xy * myr_draw.pick_scale + myr_draw.pick_offset * clip.w, clip.zw);

    // The cofactors are the inverse transpose times the determinant, and exist for a flattened instance too.
    axes = mat3x3f(myr_draw.model_view[0].xyz, myr_draw.model_view[1].xyz, myr_draw.model_view[2].xyz) * axes;
    // In a map's units, where a metre is 1e-8, they would underflow.
    axes *= inverseSqrt(max(dot(axes[0], axes[0]) + dot(axes[1], axes[1]) + dot(axes[2], axes[2]), 1e-36));
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let mirrored = dot(axes[0], cofactors[0]) < 0.0;
    let turned = cofactors * normal;
    let unit = turned * select(1.0, -1.0, mirrored) * inverseSqrt(max(dot(turned, turned), 1e-36));
    return MyrVaryings(select(vec4f(2, 2, 2, 1), clip, shown), unit, uv, color, vec2u(myr_row, u32(mirrored)));
}

fn myr_fragment_snippet() {
    $FRAGMENT
}

@fragment fn myr_fragment(varyings: MyrVaryings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let front = front_facing != (varyings.row_and_mirrored.y != 0u);
    myr_row = varyings.row_and_mirrored.x;
    normal = varyings.normal * select(-1.0, 1.0, front) * inverseSqrt(max(dot(varyings.normal, varyings.normal), 1e-36));
    uv = varyings.uv;
    color = varyings.color;
    if (MYR_MAPPED) { color *= textureSample(myr_map, myr_sampler, uv); }
    myr_fragment_snippet();
    if (MYR_DISCARDS) {
        // The side is a myr_side: 0 front, 1 back.
        if (myr_draw.side == u32(front) || color.a < myr_draw.alpha_test) { discard; }
    }

    if (myr_draw.first_pick_id != 0u) { return unpack4x8unorm(myr_draw.first_pick_id + myr_row); }
    var light = color.rgb;
    if (MYR_LIT) { light *= myr_draw.ambient + myr_draw.directional * max(dot(normal, myr_draw.light_direction), 0.0); }
    light = saturate(light);
    let srgb = select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
    return vec4f(select(srgb, light, myr_draw.linear != 0u), 1) * clamp(color.a, myr_draw.opaque, 1.0);
}
