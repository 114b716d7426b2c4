#include "character.h"

#include "check.h"
#include "choices.h"

enum { QUATERNION = 3, SCALE = 7, BOTH_PASSES = MYR_PASS_COLOR | MYR_PASS_SHADOW };

/* Binary fractions, so that times made of those wrap at the same moment in floats and in doubles. */
static const myr_clip CLIPS[MOST_CLIPS] = {{1.25, 1, 8}, {0.75, 10, 3}, {0, 14, 0}};

void roll_matrix(double matrix[16], float reach) {
    for (int i = 0; i < 12; i++) matrix[i] = i % 4 == 3 ? 0 : uniform(-0.3F, 0.3F) + (double)(i % 5 == 0);
    for (int i = 12; i < 15; i++) matrix[i] = uniform(-reach, reach);
    matrix[15] = 1;
}

static void roll_transform(float *values, float reach) {
    fill_uniform(values, 3, -reach, reach);
    fill_unit(values + QUATERNION, 4);
    fill_uniform(values + SCALE, 3, 0.7F, 1.3F);
}

void roll_transforms(const character *c, float *transforms) {
    for (uint32_t bone = 0; bone < c->bone_count; bone++) roll_transform(transforms + bone * MYR_TRANSFORM_FLOATS, 6);
}

/* A clip starts anywhere and goes on in small steps. The first `moving` floats of the transform change. */
static void roll_track(character *c, uint32_t bone, uint32_t moving) {
    float rest[MYR_TRANSFORM_FLOATS], now[MYR_TRANSFORM_FLOATS] = {0};
    roll_transform(rest, 2);
    if (!roll(5)) rest[SCALE] *= -1;
    for (uint32_t frame = 0; frame < CHARACTER_FRAMES; frame++) {
        float *values = c->transforms + (frame * c->bone_count + bone) * MYR_TRANSFORM_FLOATS;
        for (int i = 0; i < MOST_CLIPS; i++) {
            if (frame == CLIPS[i].first_frame) roll_transform(now, 2);
        }
        now[SCALE] = copysignf(now[SCALE], rest[SCALE]);
        for (uint32_t i = 0; i < MYR_TRANSFORM_FLOATS; i++) {
            now[i] += uniform(-0.04F, 0.04F);
            values[i] = frame && i < moving ? now[i] : rest[i];
        }
        /* It is the same rotation at any length, and with either sign. */
        for (uint32_t i = QUATERNION; i < SCALE && i < moving && frame % 3 == 2; i++) values[i] *= -2;
    }
}

static void roll_limb(limb *l, uint32_t triangle_count, uint32_t joint_count) {
    *l = (limb){.is_skinned = joint_count, .vertex_count = triangle_count ? LIMB_VERTICES : 0};
    l->triangle_count = triangle_count;
    for (uint32_t i = 0; i < triangle_count; i++) {
        for (uint32_t k = 0; k < 3; k++) l->indices[i][k] = 3 * roll(LIMB_VERTICES / 3) + k;
    }
    for (uint32_t i = 0; i < l->vertex_count; i++) {
        float left = 1;
        fill_uniform(l->positions[i], 3, -1, 1.5F);
        for (int k = 0; joint_count && k < MYR_INFLUENCES; k++) {
            l->joints[i][k] = (float)roll(joint_count);
            l->weights[i][k] = k == MYR_INFLUENCES - 1 ? left : left * (float)roll(3) / 2;
            left -= l->weights[i][k];
        }
    }
}

/* Skinned parts, of which three share a geometry; rigid parts of each sort; and one that stands still. */
static void roll_parts(character *c, const double skin_matrix[16]) {
    static const struct {
        uint32_t limb, first, end, passes;
        bool is_skinned, is_rigid;
    } kinds[CHARACTER_PARTS] = {
        {0, 0, 10, MYR_PASS_SHADOW, true, false},
        {0, 0, 40, BOTH_PASSES, true, false},
        {0, 40, MOST_LIMB_TRIANGLES, BOTH_PASSES, true, false},
        {1, 0, 8, BOTH_PASSES, true, false},
        {2, 0, 8, MYR_PASS_SHADOW, true, false},
        {3, 0, MOST_LIMB_TRIANGLES, BOTH_PASSES, false, true},
        {4, 0, 4, MYR_PASS_SHADOW, false, true},
        {5, 0, 0, BOTH_PASSES, false, true},
        {6, 0, 4, BOTH_PASSES, false, false},
    };
    for (uint32_t i = 0; i < CHARACTER_PARTS; i++) {
        character_part *part = &c->parts[i];
        *part =
            (character_part){kinds[i].limb, {kinds[i].first, kinds[i].end}, MYR_IDENTITY, {.passes = kinds[i].passes}};
        roll_limb(&c->limbs[part->limb], kinds[i].end, kinds[i].is_skinned ? c->bone_count : 0);
        if (roll(3)) roll_matrix(part->matrix, 2);
        if (kinds[i].is_skinned) memcpy(part->matrix, skin_matrix, sizeof part->matrix);
        part->extras.is_rigid = kinds[i].is_rigid && c->bone_count;
        if (part->extras.is_rigid) part->extras.joint = c->bone_count + roll(c->bone_count);
    }
}

void roll_character(character *c, uint32_t bone_count, uint32_t clip_count) {
    double skin_matrix[16];
    *c = (character){.bone_count = bone_count, .clip_count = bone_count ? clip_count : 0};
    memcpy(c->clips, CLIPS, sizeof CLIPS);
    roll_matrix(skin_matrix, 3);
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        c->parents[bone] = bone && roll(6) ? roll(bone) : MYR_NONE;
        roll_track(c, bone, (uint32_t[]){0, QUATERNION, SCALE, MYR_TRANSFORM_FLOATS}[roll(4)]);
        c->joints[bone] = c->joints[bone_count + bone] = (myr_joint){MYR_IDENTITY, MYR_IDENTITY, bone};
        /* As in three.js, the joints lead into the skinned mesh's own space. */
        CHECK(myr_invert(skin_matrix, c->joints[bone].before));
        roll_matrix(c->joints[bone].after, 1);
    }
    roll_parts(c, skin_matrix);
}

static myr_status create_geometry(const limb *l, myr_geometry **geometry) {
    const myr_geometry_desc desc = {.vertex_count = l->vertex_count,
                                    .positions = *l->positions,
                                    .index_count = 3 * l->triangle_count,
                                    .indices = *l->indices};
    MYR_TRY(myr_geometry_create(&desc, geometry));
    return l->is_skinned ? myr_geometry_set_skin(*geometry, *l->joints, *l->weights) : MYR_OK;
}

static myr_status add_with(myr_pool *pool, character *c, myr_geometry **geometries) {
    myr_part parts[CHARACTER_PARTS];
    myr_part_extras extras[CHARACTER_PARTS];
    for (uint32_t i = 0; i < CHARACTER_PARTS; i++) {
        const character_part *part = &c->parts[i];
        if (!geometries[part->limb]) MYR_TRY(create_geometry(&c->limbs[part->limb], &geometries[part->limb]));
        uint32_t count = part->triangles.end - part->triangles.first;
        parts[i] = (myr_part){geometries[part->limb], part->matrix, 0, 0, part->triangles.first, count};
        extras[i] = part->extras;
    }
    uint32_t frames = c->clip_count < MOST_CLIPS ? CLIPS[c->clip_count].first_frame : CHARACTER_FRAMES;
    const myr_skeleton_desc bones = {c->bone_count, 2 * c->bone_count, c->clip_count, frames,
                                     c->parents,    c->joints,         c->clips,      c->transforms};
    const myr_model_desc desc = {.parts = parts, .part_count = CHARACTER_PARTS};
    return myr_pool_add_model_with_extras(pool, &desc, extras, c->bone_count ? &bones : NULL, &c->number);
}

myr_status add_character(myr_pool *pool, character *c) {
    myr_geometry *geometries[CHARACTER_PARTS] = {0};
    myr_status status = add_with(pool, c, geometries);
    for (uint32_t i = 0; i < CHARACTER_PARTS; i++) myr_geometry_destroy(geometries[i]);
    return status;
}

plain_pose read_pose(const character *c, const float *transforms) {
    plain_pose pose = {0};
    for (plain_bone *bone = pose.bones; bone < pose.bones + c->bone_count; bone++, transforms += MYR_TRANSFORM_FLOATS) {
        myr_widen(transforms, 3, bone->position);
        myr_widen(transforms + QUATERNION, 4, bone->quaternion);
        myr_widen(transforms + SCALE, 3, bone->scale);
        double length = hypot(myr_length(bone->quaternion), bone->quaternion[3]);
        for (int i = 0; i < 4; i++) bone->quaternion[i] /= length;
    }
    return pose;
}

static plain_pose pose_of_frame(const character *c, uint32_t frame) {
    return read_pose(c, c->transforms + frame * c->bone_count * MYR_TRANSFORM_FLOATS);
}

plain_pose pose_in_clip(const character *c, int clip, double time) {
    if (clip < 0) return pose_of_frame(c, 0);
    const myr_clip *played = &c->clips[clip];
    if (!played->intervals) return pose_of_frame(c, played->first_frame);
    double step = played->duration / played->intervals;
    uint32_t interval = 0;
    while (interval + 1 < played->intervals && (interval + 1) * step <= time) interval++;
    plain_pose from = pose_of_frame(c, played->first_frame + interval);
    plain_pose to = pose_of_frame(c, played->first_frame + interval + 1);
    return mix_poses(c, &from, &to, time / step - interval);
}

static void multiply_quaternions(const double a[4], const double b[4], double out[4]) {
    double product[4];
    myr_cross(a, b, product);
    for (int i = 0; i < 3; i++) product[i] += a[3] * b[i] + b[3] * a[i];
    product[3] = a[3] * b[3] - myr_dot(a, b);
    memcpy(out, product, sizeof product);
}

/* Turns `q` about the axis that leads to `to`, by a share of the smaller angle. */
static void turn_towards(double q[4], const double to[4], double share) {
    double turn[4];
    multiply_quaternions((double[4]){-q[0], -q[1], -q[2], q[3]}, to, turn);
    double half_angle = share * atan(myr_length(turn) / turn[3]);
    myr_normalize(turn);
    for (int i = 0; i < 3; i++) turn[i] *= sin(half_angle);
    turn[3] = cos(half_angle);
    multiply_quaternions(q, turn, q);
}

plain_pose mix_poses(const character *c, const plain_pose *from, const plain_pose *to, double share) {
    plain_pose mixed = *from;
    for (uint32_t i = 0; i < c->bone_count; i++) {
        plain_bone *bone = &mixed.bones[i];
        for (int axis = 0; axis < 3; axis++) {
            bone->position[axis] += share * (to->bones[i].position[axis] - bone->position[axis]);
            bone->scale[axis] += share * (to->bones[i].scale[axis] - bone->scale[axis]);
        }
        turn_towards(bone->quaternion, to->bones[i].quaternion, share);
    }
    return mixed;
}

void move_by_bone(const character *c, const plain_pose *pose, uint32_t bone, double point[3]) {
    for (; bone != MYR_NONE; bone = c->parents[bone]) {
        const double *q = pose->bones[bone].quaternion, *scale = pose->bones[bone].scale;
        double turned[4] = {point[0] * scale[0], point[1] * scale[1], point[2] * scale[2], 0};
        multiply_quaternions(q, turned, turned);
        multiply_quaternions(turned, (double[4]){-q[0], -q[1], -q[2], q[3]}, turned);
        for (int axis = 0; axis < 3; axis++) point[axis] = turned[axis] + pose->bones[bone].position[axis];
    }
}

void move_by_joint(const character *c, const plain_pose *pose, uint32_t joint, double point[3]) {
    myr_transform(c->joints[joint].after, point, 1, point);
    move_by_bone(c, pose, c->joints[joint].bone, point);
    myr_transform(c->joints[joint].before, point, 1, point);
}

void place_vertex(const character *c, const plain_pose *pose, uint32_t part, uint32_t vertex, double point[3]) {
    const character_part *placed = &c->parts[part];
    const limb *l = &c->limbs[placed->limb];
    myr_widen(l->is_skinned ? (float[3]){0} : l->positions[vertex], 3, point);
    for (int i = 0; l->is_skinned && i < MYR_INFLUENCES; i++) {
        double moved[3];
        myr_widen(l->positions[vertex], 3, moved);
        move_by_joint(c, pose, (uint32_t)l->joints[vertex][i], moved);
        for (int axis = 0; axis < 3; axis++) point[axis] += l->weights[vertex][i] * moved[axis];
    }
    myr_transform(placed->matrix, point, 1, point);
    if (placed->extras.is_rigid) move_by_joint(c, pose, placed->extras.joint, point);
}

void check_joint(const character *c, const plain_pose *pose, uint32_t joint, const float *rows, double tolerance) {
    for (int corner = 0; corner < 4; corner++) {
        double point[3] = {corner == 0, corner == 1, corner == 2};
        move_by_joint(c, pose, joint, point);
        for (int axis = 0; axis < 3; axis++)
            CHECK_NEAR(rows[4 * axis + 3] + (corner < 3 ? rows[4 * axis + corner] : 0), point[axis], tolerance);
    }
}
