// Both stages of the one program. draw.wgsl is its twin.
$DEFINES
#if defined(MYR_MULTI_DRAW) && defined(MYR_VERTEX_STAGE)
#extension GL_ANGLE_multi_draw : require
#endif
precision highp float;
precision highp int;
precision highp usampler2D;
$CONSTANTS

// As myr_uniforms.
layout(std140) uniform Draw {
    mat4 model_view, projection;
    vec4 color;
    vec3 ambient;
    float alpha_test;
    vec3 directional;
    float opaque;
    vec3 light_direction;
    float vertex_colors;
    uint color_start, opacity_start, visible_start, buffer_rows;
    uint first, listed, side, first_pick_id;
    vec2 pick_scale, pick_offset;
    uint linear;
} myr_draw;

uniform usampler2D myr_extras;

// What snippets see.
vec3 position, normal;
vec2 uv;
vec4 color;
uint myr_row;

const uint MYR_ABSENT = 0xFFFFFFFFu;

// Arrays are textures of 2048 texels a line.
uvec4 myr_fetch(usampler2D array, uint index) {
    return texelFetch(array, ivec2(index & 2047u, index >> 11), 0);
}

vec4 myr_column(uint start, uint width, vec4 value) {
    if (start == MYR_ABSENT) return value;
    uint first = start + myr_row * width;
    value.x = uintBitsToFloat(myr_fetch(myr_extras, first).x);
    if (width > 1u) value.y = uintBitsToFloat(myr_fetch(myr_extras, first + 1u).x);
    if (width > 2u) value.z = uintBitsToFloat(myr_fetch(myr_extras, first + 2u).x);
    if (width > 3u) value.w = uintBitsToFloat(myr_fetch(myr_extras, first + 3u).x);
    return value;
}

vec4 myr_attribute(uint words_before, uint width) {
    return myr_column(words_before * myr_draw.buffer_rows, width, vec4(0.0));
}

#ifdef MYR_VERTEX_STAGE
uniform usampler2D myr_matrices, myr_list;

layout(location = 0) in vec3 myr_vertex_position;
layout(location = 1) in vec3 myr_vertex_normal;
layout(location = 2) in vec2 myr_vertex_uv;
layout(location = 3) in vec4 myr_vertex_color;
out vec3 myr_normal;
out vec2 myr_uv;
out vec4 myr_color;
flat out uvec2 myr_row_and_mirrored;

void myr_snippet() {
    $VERTEX
}

#ifdef MYR_PARTS
uniform usampler2D myr_parts;
#ifdef MYR_MULTI_DRAW
#define myr_subdraw gl_DrawID
#else
uniform int myr_subdraw;
#endif

// Sets myr_row, and returns the rows of the part's matrix. src/render/part_draws.h has the format of the list.
mat3x4 myr_find_part() {
    uint header = (myr_draw.first + uint(myr_subdraw)) * myr_draw.listed;
    uint start = myr_fetch(myr_list, header).x;
    myr_row = start >> 1;
    if ((start & 1u) == 0u) myr_row = myr_fetch(myr_list, myr_row + uint(gl_InstanceID)).x;
    if (myr_draw.listed == 1u) return mat3x4(1.0);
    uint first = myr_fetch(myr_list, header + 1u).x * 3u;
    uvec4 x = myr_fetch(myr_parts, first), y = myr_fetch(myr_parts, first + 1u), z = myr_fetch(myr_parts, first + 2u);
    return mat3x4(uintBitsToFloat(x), uintBitsToFloat(y), uintBitsToFloat(z));
}
#endif

void main() {
#ifdef MYR_PARTS
    mat3x4 part = myr_find_part();
#else
    myr_row = myr_draw.first + uint(gl_InstanceID);
    if (myr_draw.listed != 0u) myr_row = myr_fetch(myr_list, myr_row).x;
#endif
    uvec4 x = myr_fetch(myr_matrices, myr_row * 4u), y = myr_fetch(myr_matrices, myr_row * 4u + 1u);
    uvec4 z = myr_fetch(myr_matrices, myr_row * 4u + 2u), w = myr_fetch(myr_matrices, myr_row * 4u + 3u);
    // By the bits, since a GPU may assume that no float is NaN.
    uvec4 largest = max(max(x << 1, y << 1), max(z << 1, w << 1));
    bool shown = all(lessThan(largest, uvec4(0xFF000000u))) && myr_column(myr_draw.visible_start, 1u, vec4(1.0)).x != 0.0;

    position = myr_vertex_position;
    normal = myr_vertex_normal;
    uv = myr_vertex_uv;
    color = myr_draw.color * myr_column(myr_draw.color_start, 3u, vec4(1.0));
    color.a *= myr_column(myr_draw.opacity_start, 1u, vec4(1.0)).x;
    if (myr_draw.vertex_colors != 0.0) color *= myr_vertex_color;
    myr_snippet();

    mat3 axes = mat3(uintBitsToFloat(x.xyz), uintBitsToFloat(y.xyz), uintBitsToFloat(z.xyz));
    vec3 origin = uintBitsToFloat(w.xyz);
#ifdef MYR_PARTS
    mat4x3 placed = axes * transpose(part);
    axes = mat3(placed);
    origin += placed[3];
#endif
    vec4 clip = myr_draw.projection * (myr_draw.model_view * vec4(axes * position + origin, 1.0));
    clip.xy = clip.xy * myr_draw.pick_scale + myr_draw.pick_offset * clip.w;
    gl_Position = shown ? clip : vec4(2.0, 2.0, 2.0, 1.0);

    // The cofactors are the inverse transpose times the determinant, and exist for a flattened instance too.
    axes = mat3(myr_draw.model_view) * axes;
    // In a map's units, where a metre is 1e-8, they would underflow.
    axes *= inversesqrt(max(dot(axes[0], axes[0]) + dot(axes[1], axes[1]) + dot(axes[2], axes[2]), 1e-36));
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    bool mirrored = dot(axes[0], cofactors[0]) < 0.0;
    vec3 turned = cofactors * normal;
    myr_normal = turned * (mirrored ? -1.0 : 1.0) * inversesqrt(max(dot(turned, turned), 1e-36));
    myr_uv = uv;
    myr_color = color;
    myr_row_and_mirrored = uvec2(myr_row, mirrored);
}

#else
uniform highp sampler2D myr_map;

in vec3 myr_normal;
in vec2 myr_uv;
in vec4 myr_color;
flat in uvec2 myr_row_and_mirrored;
out vec4 myr_output;

void myr_snippet() {
    $FRAGMENT
}

void main() {
    bool front = gl_FrontFacing != (myr_row_and_mirrored.y != 0u);
    myr_row = myr_row_and_mirrored.x;
    normal = myr_normal * (front ? 1.0 : -1.0) * inversesqrt(max(dot(myr_normal, myr_normal), 1e-36));
    uv = myr_uv;
    color = myr_color;
    if (MYR_MAPPED) color *= texture(myr_map, uv);
    myr_snippet();
    if (MYR_DISCARDS) {
        // The side is a myr_side: 0 front, 1 back.
        if (myr_draw.side == uint(front) || color.a < myr_draw.alpha_test) discard;
    }

    vec3 light = color.rgb;
    if (MYR_LIT) light *= myr_draw.ambient + myr_draw.directional * max(dot(normal, myr_draw.light_direction), 0.0);
    light = clamp(light, 0.0, 1.0);
    vec3 srgb = mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
    myr_output = vec4(myr_draw.linear != 0u ? light : srgb, 1.0) * clamp(color.a, myr_draw.opaque, 1.0);
    if (myr_draw.first_pick_id != 0u) {
        myr_output = vec4(uvec4(myr_draw.first_pick_id + myr_row) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    }
}
#endif
