/* Culling for geometries that cast shadows in place of the mesh's own. */
#include "spatial/mesh.h"
#include "support/rig.h"

static myr_geometry *create_speck_at(float x) {
    const float positions[] = {x, 0, 0, x, 1, 0, x, 0, 1};
    myr_geometry *speck;
    CHECK_OK(myr_geometry_create(&(myr_geometry_desc){.vertex_count = 3, .positions = positions}, &speck));
    return speck;
}

/* The camera sees 10 to either side of `x`. */
static bool is_drawn_from(rig *r, double x) {
    r->camera = camera_at(x, 0, 10);
    rig_draw(r);
    return r->gpu->instance_count;
}

TEST(culling_keeps_an_instance_while_any_of_its_shadow_geometries_is_in_view) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_geometry *right = create_speck_at(100), *left = create_speck_at(-300);
    myr_box box;
    myr_found found;
    add_at(r.pool, 0, 0, 0);
    myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
    CHECK(!is_drawn_from(&r, 100));
    myr_mesh_add_shadow_geometry(r.mesh, right);
    CHECK(is_drawn_from(&r, 100) && !is_drawn_from(&r, -300));
    myr_mesh_add_shadow_geometry(r.mesh, left);
    CHECK(is_drawn_from(&r, 100) && is_drawn_from(&r, -300));

    CHECK_OK(myr_mesh_bounding_box(r.mesh, &box));
    CHECK_OK(myr_mesh_query_sphere_exact(r.mesh, &(myr_sphere){{100, 0, 0}, 5}, &found));
    CHECK(box.max[0] == 1 && found.count == 0);
    myr_mesh_add_shadow_geometry(r.mesh, NULL);
    CHECK(is_drawn_from(&r, 0) && !is_drawn_from(&r, 100));
    myr_geometry_destroy(right);
    myr_geometry_destroy(left);
    rig_destroy(&r);
}
