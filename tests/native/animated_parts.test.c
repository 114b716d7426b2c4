/* The parts of animated models in a camera's list of draws. */
#include "spatial/part_list.h"
#include "support/pools.h"
#include "support/slider.h"

static void look_from(myr_part_list *list, myr_mesh *mesh, double x) {
    const myr_camera camera = camera_at(x, 0, 20);
    const myr_part_request request = {{&camera, 1, false, NULL}, MYR_PASS_COLOR, MYR_LAST_MODEL, (uint8_t[1]){0}, 1};
    CHECK_OK(myr_part_list_update(list, mesh, &request));
}

TEST(an_entry_names_its_rigid_parts_joint_and_a_mirrored_bone_turns_the_part_over) {
    const myr_joint joints[] = {{MYR_IDENTITY, MYR_IDENTITY, 0}, {MYR_IDENTITY, MYR_IDENTITY, 1}};
    const float rest[][MYR_TRANSFORM_FLOATS] = {{1, 0, 0, 0, 0, 0, 1, 1, 1, 1}, {0, 2, 0, 0, 0, 0, 1, 1, 1, -1}};
    const myr_skeleton_desc bones = {2, 2, 0, 1, (uint32_t[]){MYR_NONE, 0}, joints, NULL, *rest};
    const myr_part_extras extras[] = {{MYR_PASS_COLOR, 0, true, 0}, {MYR_PASS_COLOR, 0, true, 1}};
    myr_geometry *cube = create_cube(1);
    const myr_model_desc desc = {.parts = (myr_part[]){{.geometry = cube}, {.geometry = cube}}, .part_count = 2};
    slider s = create_slider(NULL);
    myr_part_list list = {0};
    myr_mesh *mesh;
    CHECK_OK(myr_pool_add_model_with_extras(s.pool, &desc, extras, &bones, &s.model));
    add_instance_of(s.pool, s.model);
    CHECK_OK(myr_mesh_create(s.pool, NULL, &mesh));
    look_from(&list, mesh, 0);
    CHECK(list.draws.count == 2 && list.entry_words == 2);
    for (uint32_t i = 0; i < 2; i++) {
        const myr_part_draw *draw = &list.draws.items[i];
        const uint32_t *entry = list.words.items + 2 * draw->first, joint = draw->part->joint;
        /* The slider has row 0 and slot 0. */
        CHECK(entry[0] == 1 && entry[1] == (joint << 21) + 1 + joint && draw->mirrored == (joint == 1));
        CHECK(draw->part->center[0] == 1 && draw->part->center[1] == 2 * (float)joint);
    }
    myr_part_list_destroy(&list);
    myr_mesh_destroy(mesh);
    myr_pool_destroy(s.pool);
    myr_geometry_destroy(cube);
}

TEST(an_instance_is_drawn_where_its_pose_takes_it_and_time_alone_does_not_fill_the_list_again) {
    myr_geometry *cube = create_cube(1);
    slider s = create_slider(cube);
    myr_part_list list = {0};
    myr_mesh *mesh;
    CHECK_OK(myr_mesh_create(s.pool, NULL, &mesh));
    look_from(&list, mesh, 1000);
    CHECK_EQUAL(list.entry_count, 0);
    CHECK_OK(pose_at(s.pool, s.handle, 1000));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .speed = 1, .fade = 10}));
    look_from(&list, mesh, 1000);
    CHECK_EQUAL(list.entry_count, 1);
    uint32_t version = list.version;
    CHECK_OK(myr_pool_advance(s.pool, 0.1));
    look_from(&list, mesh, 1000);
    CHECK_EQUAL(list.version, version);
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){.clip = SLIDE}));
    look_from(&list, mesh, 1000);
    CHECK_EQUAL(list.entry_count, 0);
    myr_part_list_destroy(&list);
    myr_mesh_destroy(mesh);
    myr_pool_destroy(s.pool);
    myr_geometry_destroy(cube);
}
