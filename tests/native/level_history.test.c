/* Each view remembers the level at which it last drew an instance. The far level starts at 100, and an instance that
 * is at it leaves only under 50, so at 75 its level shows its history. */
#include "spatial/mesh.h"
#include "support/pools.h"

#include <math.h>
#include <stdlib.h>

static myr_mesh *create_mesh(myr_pool *pool) {
    myr_geometry *cube = create_cube(1);
    myr_mesh *mesh;
    CHECK_OK(myr_mesh_create(pool, cube, &mesh));
    CHECK_OK(myr_mesh_set_levels(mesh, &(myr_level){cube, 100, 0.5}, 1));
    myr_geometry_destroy(cube);
    return mesh;
}

/* How many instances are at the far level for a camera at that distance from the origin. */
static uint32_t count_far(myr_mesh *mesh, uint32_t camera_id, double distance) {
    myr_camera camera = camera_at(0, 0, distance);
    myr_draw_list *list;
    camera.id = camera_id;
    CHECK_OK(myr_draw_list_create(mesh, 0, &list));
    CHECK_OK(myr_draw_list_gather(list, &(myr_gather_desc){.camera = &camera, .level = 1}));
    uint32_t count = myr_draw_list_count(list);
    myr_draw_list_destroy(list);
    return count;
}

TEST(each_camera_and_each_mesh_of_a_pool_has_its_own_level_history) {
    myr_pool *pool = create_pool(0, 0);
    myr_mesh *one = create_mesh(pool), *other = create_mesh(pool);
    add_at(pool, 0, 0, 0);
    CHECK_EQUAL(count_far(one, 0, 120), 1);
    CHECK_EQUAL(count_far(one, 1, 75), 0);
    CHECK_EQUAL(count_far(other, 0, 75), 0);
    CHECK_EQUAL(count_far(one, 0, 75), 1);
    CHECK_EQUAL(count_far(one, 0, 40), 0);
    CHECK_EQUAL(count_far(one, 0, 75), 0);
    myr_mesh_destroy(one);
    myr_mesh_destroy(other);
    myr_pool_destroy(pool);
}

TEST(any_number_of_cameras_go_by_the_distance_zoom_and_history_of_their_viewer) {
    myr_pool *pool = create_pool(0, 0);
    myr_mesh *mesh = create_mesh(pool);
    add_at(pool, 0, 0, 0);
    myr_mesh_set_viewer(mesh, 1, 120, 0, 0, 1);
    CHECK_EQUAL(count_far(mesh, 1, 10), 1);
    myr_mesh_set_viewer(mesh, 1, 0, 150, 0, 2);
    for (uint32_t id = 2; id < 12; id++) CHECK_EQUAL(count_far(mesh, id, 10), 1);
    myr_mesh_set_viewer(mesh, 1, 0, 150, 0, 4);
    CHECK_EQUAL(count_far(mesh, 2, 500), 0);
    myr_mesh_set_viewer(mesh, 0, 0, 0, 0, 4);
    CHECK_EQUAL(count_far(mesh, 1, 390), 0);
    CHECK_EQUAL(count_far(mesh, 1, 410), 1);
    myr_mesh_destroy(mesh);
    myr_pool_destroy(pool);
}

TEST(level_history_follows_an_instance_through_growth_defragmenting_and_merged_chunks) {
    for (uint32_t chunk_size = 0; chunk_size <= 4; chunk_size += 4) {
        myr_pool *pool = create_pool(chunk_size, INFINITY);
        myr_mesh *mesh = create_mesh(pool);
        myr_handle *handles = add_line(pool, 20, NULL);
        /* Every fourth goes far away and comes back. */
        for (uint32_t i = 3; i < 20; i += 4) move_to(pool, handles[i], 0, 0, -100);
        CHECK_EQUAL(count_far(mesh, 0, 75), 5);
        for (uint32_t i = 0; i < 20; i++) {
            if (i % 4 == 3) move_to(pool, handles[i], 0, 0, 0);
            if (i % 4 < 2) CHECK_OK(myr_pool_remove(pool, handles[i]));
        }
        CHECK(myr_pool_defragment(pool) > 0);
        free(add_line(pool, 10, NULL));
        CHECK_OK(myr_pool_reserve(pool, 500));
        CHECK_EQUAL(count_far(mesh, 0, 75), 5);
        for (uint32_t i = 3; i < 20; i += 4) CHECK_OK(myr_pool_remove(pool, handles[i]));
        CHECK_EQUAL(count_far(mesh, 0, 75), 0);
        myr_mesh_destroy(mesh);
        myr_pool_destroy(pool);
        free(handles);
    }
}

TEST(a_new_instance_has_no_level_history_of_the_row_that_it_takes) {
    myr_pool *pool = create_pool(0, INFINITY);
    myr_mesh *mesh = create_mesh(pool);
    myr_handle *handles = add_line(pool, 3, NULL);
    CHECK_EQUAL(count_far(mesh, 0, 120), 3);
    CHECK_OK(myr_pool_remove(pool, handles[0]));
    add_at(pool, 0, 0, 0);
    CHECK_EQUAL(count_far(mesh, 0, 75), 2);
    CHECK_OK(myr_pool_set_count(pool, 2));
    add_at(pool, 0, 0, 0);
    CHECK_EQUAL(count_far(mesh, 0, 75), 1);
    myr_pool_clear(pool);
    free(add_line(pool, 3, NULL));
    CHECK_EQUAL(count_far(mesh, 0, 75), 0);
    myr_mesh_destroy(mesh);
    myr_pool_destroy(pool);
    free(handles);
}
