/* The bounds of animated instances, which must hold every vertex and still be of use. */
#include "support/choices.h"
#include "support/crowd.h"
#include "support/pools.h"

#include <stdlib.h>

static void check_box_holds(const myr_box *box, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        CHECK(point[axis] > box->min[axis] - 1e-4 && point[axis] < box->max[axis] + 1e-4);
}

static void check_sphere_holds(const myr_sphere *sphere, const double point[3]) {
    double offset[3];
    myr_subtract(point, sphere->center, offset);
    CHECK_AT_MOST(myr_length(offset), sphere->radius + 1e-4);
}

/* The box does not hold cross-fades, or shadow shapes. */
static void check_holds(const crowd *s, const member *m, const myr_box *box, const myr_sphere *sphere) {
    plain_pose pose = pose_now(s, m);
    bool fades = playback_now(s, m).weight < 1;
    for (uint32_t part = 0; part < CHARACTER_PARTS; part++) {
        for (uint32_t vertex = 0; vertex < m->kind->limbs[m->kind->parts[part].limb].vertex_count; vertex++) {
            double point[3];
            place_member_vertex(m, &pose, part, vertex, point);
            check_sphere_holds(sphere, point);
            if (!fades && m->kind->parts[part].extras.passes & MYR_PASS_COLOR) check_box_holds(box, point);
        }
    }
}

static void check_bounds(crowd *s) {
    myr_box all = {0}, own;
    myr_sphere sphere = {0};
    CROWD_CALL(s, myr_mesh_bounding_box(s->mesh, &all));
    CROWD_CALL(s, myr_mesh_bounding_sphere(s->mesh, &sphere));
    const member *m = &s->members[roll(s->count)];
    CHECK_OK(myr_mesh_bounds_of(s->mesh, &m->handle, 1, &own));
    check_holds(s, m, &own, &sphere);
    check_box_holds(&all, own.min);
    check_box_holds(&all, own.max);
}

TEST(the_bounds_of_a_crowd_follow_random_edits) {
    crowd_run(check_bounds, 6, 200, false);
    crowd_run(check_bounds, 1, 60, true);
}

static plain_pose roll_moment(const character *c) {
    int clip = (int)roll(c->clip_count + 1) - 1;
    return pose_in_clip(c, clip, clip < 0 ? 0 : uniform(0, 1) * c->clips[clip].duration);
}

static void check_own_sphere(const character *c, const plain_pose *pose, const float own[4]) {
    const myr_sphere sphere = {{own[0], own[1], own[2]}, own[3]};
    for (uint32_t part = 0; part < CHARACTER_PARTS; part++) {
        for (uint32_t vertex = 0; vertex < c->limbs[c->parts[part].limb].vertex_count; vertex++) {
            double point[3];
            place_vertex(c, pose, part, vertex, point);
            check_sphere_holds(&sphere, point);
        }
    }
}

TEST(a_models_sphere_holds_every_blend_of_its_clips_and_a_poses_sphere_every_blend_with_it) {
    character *c = allocate(1, sizeof *c);
    slider s = create_slider(NULL);
    for (uint32_t i = 0; i < 120; i++) {
        float transforms[MOST_BONES * MYR_TRANSFORM_FLOATS];
        roll_character(c, 1 + i % MOST_BONES, i % (MOST_CLIPS + 1));
        roll_transforms(c, transforms);
        CHECK_OK(add_character(s.pool, c));
        CHECK_OK(myr_pool_set_model(s.pool, s.handle, c->number));
        CHECK_OK(myr_pool_set_pose(s.pool, s.handle, transforms));
        plain_pose given = read_pose(c, transforms);
        for (int k = 0; k < 10; k++) {
            plain_pose from = roll_moment(c), to = roll_moment(c), mixed = mix_poses(c, &from, &to, uniform(0, 1));
            check_own_sphere(c, &mixed, myr_model_at(s.pool, 0)->sphere);
            mixed = mix_poses(c, &mixed, &given, k / 9.0);
            check_own_sphere(c, &mixed, myr_pool_sources(s.pool, 0).pose->sphere);
        }
    }
    myr_pool_destroy(s.pool);
    free(c);
}

/* Among many parts the sphere has room to spare. Around one small part far from its bone, it has none. */
TEST(a_sphere_holds_a_part_far_from_a_bone_that_only_turns_or_only_grows_or_only_slides) {
    const float poses[][MYR_TRANSFORM_FLOATS] = {
        {0, 0, 0, 0, 0, 1, 0, 1, 1, 1}, {0, 0, 0, 0, 0, 0, 1, 3, 1, 1}, {0, 9, 0, 0, 0, 0, 1, 1, 1, 1}};
    const double reached[][3] = {{-10, 0, 0}, {30, 0, 0}, {10, 9, 0}}, widest[] = {10, 30, 4.5};
    const float rest[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    const myr_joint joint = {MYR_IDENTITY, MYR_IDENTITY, 0};
    const myr_skeleton_desc bones = {1, 1, 0, 1, &(uint32_t){MYR_NONE}, &joint, NULL, rest};
    const myr_part part = {create_cube(1),
                           .matrix = (double[16]){[0] = 1e-3, [5] = 1e-3, [10] = 1e-3, [12] = 10, [15] = 1}};
    const myr_part_extras extras = {.passes = MYR_PASS_COLOR, .is_rigid = true};
    slider s = create_slider(NULL);
    CHECK_OK(myr_pool_add_model_with_extras(s.pool, &(myr_model_desc){.parts = &part, .part_count = 1}, &extras, &bones,
                                            &s.model));
    CHECK_OK(myr_pool_set_model(s.pool, s.handle, s.model));
    for (uint32_t i = 0; i < COUNT_OF(poses); i++) {
        CHECK_OK(myr_pool_set_pose(s.pool, s.handle, poses[i]));
        const float *own = myr_pool_sources(s.pool, 0).pose->sphere;
        const myr_sphere sphere = {{own[0], own[1], own[2]}, own[3]};
        check_sphere_holds(&sphere, (double[3]){10, 0, 0});
        check_sphere_holds(&sphere, reached[i]);
        CHECK_AT_MOST(sphere.radius, widest[i] + 0.01);
    }
    myr_pool_destroy(s.pool);
    myr_geometry_destroy(part.geometry);
}

static uint32_t count_near(myr_mesh *mesh, double x) {
    myr_found found;
    CHECK_OK(myr_mesh_query_sphere(mesh, &(myr_sphere){{x, 0, 0}, 0.1}, &found));
    return found.count;
}

static void check_box(myr_mesh *mesh, const myr_box *expected) {
    myr_box box;
    CHECK_OK(myr_mesh_bounding_box(mesh, &box));
    for (int axis = 0; axis < 3; axis++) {
        CHECK_NEAR(box.min[axis], expected->min[axis], 1e-3);
        CHECK_NEAR(box.max[axis], expected->max[axis], 1e-3);
    }
}

TEST(bounds_are_those_of_the_clips_and_grow_only_while_an_instance_has_a_pose) {
    myr_geometry *cube = create_cube(1);
    slider s = create_slider(cube);
    myr_mesh *mesh;
    CHECK_OK(myr_mesh_create(s.pool, NULL, &mesh));
    /* The cube's sweep, with a hundredth of the longest side to spare. */
    const myr_box of_clips = {{-1.22, -1.22, -1.22}, {21.22, 5.22, 8.22}};
    for (int i = 0; i < 2; i++) {
        check_box(mesh, &of_clips);
        CHECK_NEAR(myr_model_at(s.pool, 0)->sphere[3], sqrt(10 * 10 + 2 * 2 + 3.5 * 3.5) + sqrt(3), 1e-3);
        CHECK(count_near(mesh, 21) && !count_near(mesh, 100));
        CHECK_OK(pose_at(s.pool, s.handle, 100));
        check_box(mesh, &(myr_box){{-1.22, -1.22, -1.22}, {101, 5.22, 8.22}});
        CHECK(count_near(mesh, 100) && !count_near(mesh, 200));
        CHECK_OK(pose_at(s.pool, s.handle, 200));
        CHECK(count_near(mesh, 200));
        CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){.clip = STILL}));
    }
    myr_mesh_destroy(mesh);
    myr_pool_destroy(s.pool);
    myr_geometry_destroy(cube);
}
