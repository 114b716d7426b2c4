#include "spatial/bounds.h"

#include "base/doubles.h"

#include <cglm/vec3.h>

/* The box around one block's instances, so that an edit costs a pass over its own chunk only. */
typedef struct block_box {
    myr_feed feed;
    myr_extent extent;
    uint32_t count; /* of the block, when the extent was computed */
} block_box;

static void add_extent(myr_extent *all, myr_extent extent) {
    glm_vec3_minv(all->min, extent.min, all->min);
    glm_vec3_maxv(all->max, extent.max, all->max);
}

static myr_extent enclose_block(const myr_mesh *mesh, myr_block *block) {
    myr_extent extent = MYR_EMPTY_EXTENT;
    MYR_EACH_LIVE_RUN(run, block)
        myr_enclose_boxes(myr_block_matrix(block, run.first), run.count, &mesh->shape.box, &extent);
    return extent;
}

static myr_extent update_block_box(myr_mesh *mesh, myr_block *block) {
    block_box *box =
        myr_feed_ensure(sizeof *box, block, &mesh->boxes, MYR_COLUMN_BIT(MYR_COLUMN_MATRIX), myr_feed_release);
    /* Without memory to keep it in, there is still an answer. */
    if (!box || myr_feed_update(&box->feed) != MYR_OK) return enclose_block(mesh, block);
    myr_bitset *changed = &box->feed.changed[MYR_COLUMN_MATRIX];
    if (box->count != block->count || myr_bitset_next(changed, 0) < block->count)
        box->extent = enclose_block(mesh, block);
    box->count = block->count;
    myr_bitset_clear(changed);
    return box->extent;
}

myr_status myr_mesh_bounding_box(myr_mesh *mesh, myr_box *box) {
    myr_mesh_refresh_shape(mesh);
    if (mesh->box_stamp != myr_mesh_stamp(mesh)) {
        myr_extent all = MYR_EMPTY_EXTENT;
        MYR_EACH_BLOCK(block, mesh->pool) {
            if (block->count) add_extent(&all, update_block_box(mesh, block));
        }
        myr_widen(all.min, 3, mesh->box.min);
        myr_widen(all.max, 3, mesh->box.max);
        mesh->box_stamp = myr_mesh_stamp(mesh);
    }
    *box = mesh->box;
    return MYR_OK;
}

static myr_status add_spheres(myr_mesh *mesh, myr_block *block, myr_extent *all) {
    myr_spheres *spheres;
    MYR_TRY(myr_mesh_update_spheres(mesh, block, &spheres));
    add_extent(all, *myr_spheres_enclose(spheres));
    return MYR_OK;
}

static myr_status compute_sphere(myr_mesh *mesh) {
    myr_extent all = MYR_EMPTY_EXTENT;
    MYR_EACH_BLOCK(block, mesh->pool) MYR_TRY(add_spheres(mesh, block, &all));
    vec3 center = GLM_VEC3_ZERO_INIT;
    float radius = -1;
    if (all.min[0] <= all.max[0]) glm_vec3_center(all.min, all.max, center);
    MYR_EACH(myr_spheres, spheres, mesh->spheres, feed.cache.of_owner)
        radius = fmaxf(radius, myr_reach(spheres->values, spheres->count, center));
    mesh->sphere = (myr_sphere){{center[0], center[1], center[2]}, radius};
    mesh->sphere_stamp = myr_mesh_stamp(mesh);
    return MYR_OK;
}

myr_status myr_mesh_bounding_sphere(myr_mesh *mesh, myr_sphere *sphere) {
    myr_mesh_refresh_shape(mesh);
    if (mesh->sphere_stamp != myr_mesh_stamp(mesh)) MYR_TRY(compute_sphere(mesh));
    *sphere = mesh->sphere;
    return MYR_OK;
}

myr_status myr_mesh_loose_sphere(myr_mesh *mesh, myr_block *block, myr_sphere *sphere) {
    myr_extent all = MYR_EMPTY_EXTENT;
    myr_mesh_refresh_shape(mesh);
    if (block) {
        MYR_TRY(add_spheres(mesh, block, &all));
    } else {
        MYR_EACH_BLOCK(each, mesh->pool) MYR_TRY(add_spheres(mesh, each, &all));
    }
    *sphere = (myr_sphere){.radius = -1};
    if (all.min[0] > all.max[0]) return MYR_OK;
    double half[3];
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = ((double)all.max[axis] - all.min[axis]) / 2;
        sphere->center[axis] = all.min[axis] + half[axis];
    }
    sphere->radius = myr_length(half);
    return MYR_OK;
}
