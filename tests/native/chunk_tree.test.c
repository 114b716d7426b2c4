/* A mesh of many chunks visits only those that were edited, or that a query may find something in. */
#include "spatial/mesh.h"
#include "support/pools.h"

#include <stdlib.h>

enum { CHUNK = 10, CHUNKS = 300, INSTANCES = CHUNK * CHUNKS };

typedef struct line {
    myr_pool *pool;
    myr_mesh *mesh;
    myr_handle *handles;
} line;

static line create_line(void) {
    line l = {.pool = create_pool(CHUNK, 0.3)};
    myr_geometry *cube = create_cube(1);
    l.handles = add_line(l.pool, INSTANCES, NULL);
    CHECK_OK(myr_mesh_create(l.pool, cube, &l.mesh));
    myr_geometry_release(cube);
    return l;
}

static void destroy_line(line *l) {
    myr_mesh_destroy(l->mesh);
    myr_pool_destroy(l->pool);
    free(l->handles);
}

/* Asks all that goes by the trees, of a line one of whose instances is at (x, y, 0). */
static void check_answers(line *l, myr_handle moved, double x, double y) {
    myr_box box;
    myr_sphere sphere;
    myr_found found;
    myr_hits hits;
    CHECK_OK(myr_mesh_bounding_box(l->mesh, &box));
    CHECK(box.min[0] == -1 && box.max[0] == INSTANCES && box.max[1] == y + 1);
    CHECK_OK(myr_mesh_bounding_sphere(l->mesh, &sphere));
    CHECK_NEAR(sphere.radius, hypot((INSTANCES - 1) / 2.0, y / 2) + sqrt(3), 1e-2);
    CHECK_OK(myr_mesh_query_sphere(l->mesh, &(myr_sphere){{x, y, 0}, 1}, &found));
    CHECK(found.count == 1 && found.handles[0] == moved);
    CHECK_OK(myr_mesh_raycast(l->mesh, &(myr_ray){{x + 0.3, y + 0.1, 9}, {0, 0, -1}, 0, 99}, MYR_SIDE_FRONT, &hits));
    CHECK(hits.count == 1 && hits.items[0].handle == moved);
}

TEST(an_edit_and_its_queries_visit_one_chunk_of_many) {
    line l = create_line();
    move_to(l.pool, l.handles[1234], 1234, 50, 0);
    check_answers(&l, l.handles[1234], 1234, 50);
    move_to(l.pool, l.handles[1234], 1234, 60, 0);
    check_answers(&l, l.handles[1234], 1234, 60);

    uint32_t visited = 0, indexed = 0;
    MYR_EACH(myr_spheres, spheres, l.mesh->spheres, feed.cache.of_owner)
        visited += spheres->pool_version == l.pool->version;
    MYR_EACH(myr_block_index, index, l.mesh->indices, feed.cache.of_owner) indexed++;
    CHECK_EQUAL(visited, 1);
    CHECK_EQUAL(indexed, 1);
    destroy_line(&l);
}

TEST(an_edit_is_found_however_many_others_came_after_it) {
    line l = create_line();
    move_to(l.pool, l.handles[700], 700, 20, 0);
    check_answers(&l, l.handles[700], 700, 20);
    move_to(l.pool, l.handles[2000], 2000, 80, 0);
    l.pool->edits += UINT32_MAX;
    move_to(l.pool, l.handles[700], 700, 0, 0);
    check_answers(&l, l.handles[2000], 2000, 80);
    destroy_line(&l);
}

TEST(a_search_that_ran_out_of_memory_leaves_no_chunk_out_of_later_ones) {
    for (int allocations = 0; allocations < 12; allocations++) {
        line l = create_line();
        myr_sphere sphere;
        myr_box box;
        move_to(l.pool, l.handles[2500], 2500, 40, 0);
        fail_allocation_after(allocations);
        (void)myr_mesh_bounding_sphere(l.mesh, &sphere);
        fail_allocation_after(allocations);
        CHECK_OK(myr_mesh_bounding_box(l.mesh, &box));
        fail_allocation_after(-1);
        check_answers(&l, l.handles[2500], 2500, 40);
        destroy_line(&l);
    }
}
