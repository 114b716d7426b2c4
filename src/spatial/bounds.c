#include "spatial/bounds.h"

#include "base/doubles.h"
#include "spatial/block_search.h"

#include <cglm/vec3.h>

/* The boxes around one block's instances. */
typedef struct block_boxes {
    myr_feed feed;
    myr_pyramid pyramid;
} block_boxes;

typedef struct box_source {
    const myr_mesh *mesh;
    const myr_block *block;
} box_source;

static void release(myr_cache *cache) {
    myr_pyramid_destroy(&((block_boxes *)cache)->pyramid);
    myr_feed_release(cache);
}

/* The rows are live. */
static void enclose_instances(const myr_mesh *mesh, const myr_block *block, uint32_t first, uint32_t end,
                              myr_extent *extent) {
    if (!mesh->pool->models) {
        myr_enclose_boxes(myr_block_matrix(block, first), end - first, &mesh->shape.box, extent);
        return;
    }
    for (uint32_t row = first; row < end; row++) {
        const myr_model_data *model = myr_model_at(mesh->pool, row);
        const myr_pose *pose = myr_pose_at(mesh->pool, row, model);
        if (model->box.min[0] > model->box.max[0]) continue;
        myr_enclose_boxes(myr_block_matrix(block, row), 1, &model->box, extent);
        if (pose) myr_enclose_boxes(myr_block_matrix(block, row), 1, &pose->box, extent);
    }
}

static void enclose_rows(const void *source, uint32_t first, uint32_t end, myr_extent *extent) {
    const box_source *boxes = source;
    const myr_block *block = boxes->block;
    for (uint32_t row = first, hole; row < end; row = hole + 1) {
        hole = block->hole_count ? myr_bitset_next(&block->storage.holes, row) : end;
        hole = MYR_MIN(hole, end);
        enclose_instances(boxes->mesh, block, row, hole, extent);
    }
}

/* NULL when memory is exhausted. */
static myr_pyramid *update_boxes(myr_mesh *mesh, myr_block *block) {
    block_boxes *boxes =
        myr_feed_ensure(sizeof *boxes, block, &mesh->boxes, MYR_COLUMN_BIT(MYR_COLUMN_MATRIX), release);
    if (!boxes) return NULL;
    if (myr_feed_is_idle(&boxes->feed, boxes->pyramid.count)) return &boxes->pyramid;
    if (myr_feed_update(&boxes->feed) != MYR_OK) return NULL;
    myr_bitset *changed = &boxes->feed.changed[MYR_COLUMN_MATRIX];
    myr_pyramid_update(&boxes->pyramid, block->count, block->storage.capacity, changed);
    myr_bitset_clear(changed);
    return &boxes->pyramid;
}

static void add_boxes(myr_mesh *mesh, myr_block *block, myr_extent *all) {
    if (!block->count) return;
    box_source source = {mesh, block};
    myr_pyramid *pyramid = update_boxes(mesh, block);
    if (pyramid) {
        myr_extent_add(all, myr_pyramid_extent(pyramid, enclose_rows, &source));
    } else {
        enclose_rows(&source, 0, block->count, all);
    }
}

/* A leaf of a chunk tree is one chunk, so `end` is always `first + 1`. */
static void enclose_chunk_boxes(const void *source, uint32_t first, uint32_t end, myr_extent *extent) {
    myr_mesh *mesh = (myr_mesh *)source;
    (void)end;
    add_boxes(mesh, mesh->box_tree->blocks[first], extent);
}

static myr_extent enclose_boxes(myr_mesh *mesh) {
    myr_chunk_tree_update(&mesh->box_tree, mesh->pool);
    if (mesh->box_tree) return *myr_pyramid_extent(&mesh->box_tree->pyramid, enclose_chunk_boxes, mesh);
    myr_extent all = MYR_EMPTY_EXTENT;
    MYR_EACH_BLOCK(block, mesh->pool) add_boxes(mesh, block, &all);
    return all;
}

myr_status myr_mesh_bounding_box(myr_mesh *mesh, myr_box *box) {
    myr_mesh_refresh_shape(mesh);
    if (mesh->box_stamp != myr_mesh_stamp(mesh)) {
        myr_extent all = enclose_boxes(mesh);
        myr_widen(all.min, 3, mesh->box.min);
        myr_widen(all.max, 3, mesh->box.max);
        mesh->box_stamp = myr_mesh_stamp(mesh);
    }
    *box = mesh->box;
    return MYR_OK;
}

myr_status myr_mesh_bounds_of(myr_mesh *mesh, const myr_handle *handles, uint32_t count, myr_box *box) {
    const myr_pool *pool = mesh->pool;
    myr_extent all = MYR_EMPTY_EXTENT;
    MYR_TRY(myr_handles_check_all(&pool->handles, handles, count));
    myr_mesh_refresh_shape(mesh);
    for (uint32_t i = 0; i < count; i++) {
        const myr_entry *entry = myr_handles_entry(&pool->handles, handles[i]);
        enclose_instances(mesh, myr_pool_block_of(pool, entry), myr_entry_row(entry), myr_entry_row(entry) + 1, &all);
    }
    myr_widen(all.min, 3, box->min);
    myr_widen(all.max, 3, box->max);
    return MYR_OK;
}

static myr_status enclose_spheres(myr_mesh *mesh, myr_extent *all) {
    MYR_TRY(myr_mesh_start_search(mesh));
    if (mesh->sphere_tree) {
        *all = mesh->sphere_tree->pyramid.root.extent;
        return MYR_OK;
    }
    MYR_EACH_BLOCK(block, mesh->pool) MYR_TRY(myr_mesh_enclose_block(mesh, block, all));
    return MYR_OK;
}

static float reach_of_chunk(const void *source, uint32_t first, uint32_t end, const float center[3]) {
    const myr_mesh *mesh = source;
    (void)end;
    return myr_spheres_reach(myr_feed_find(mesh->sphere_tree->blocks[first], &mesh->spheres), center, -1);
}

/* Follows enclose_spheres. */
static float reach_from(myr_mesh *mesh, const float center[3]) {
    float reach = -1;
    if (mesh->sphere_tree) return myr_pyramid_reach(&mesh->sphere_tree->pyramid, reach_of_chunk, mesh, center, reach);
    MYR_EACH(myr_spheres, spheres, mesh->spheres, feed.cache.of_owner)
        reach = myr_spheres_reach(spheres, center, reach);
    return reach;
}

static myr_status compute_sphere(myr_mesh *mesh) {
    myr_extent all = MYR_EMPTY_EXTENT;
    MYR_TRY(enclose_spheres(mesh, &all));
    vec3 center = GLM_VEC3_ZERO_INIT;
    if (all.min[0] <= all.max[0]) glm_vec3_center(all.min, all.max, center);
    mesh->sphere = (myr_sphere){{center[0], center[1], center[2]}, reach_from(mesh, center)};
    mesh->sphere_stamp = myr_mesh_stamp(mesh);
    return MYR_OK;
}

myr_status myr_mesh_bounding_sphere(myr_mesh *mesh, myr_sphere *sphere) {
    myr_mesh_refresh_shape(mesh);
    if (mesh->sphere_stamp != myr_mesh_stamp(mesh)) MYR_TRY(compute_sphere(mesh));
    *sphere = mesh->sphere;
    return MYR_OK;
}

myr_sphere myr_sphere_around(const myr_extent *extent) {
    myr_sphere sphere = {.radius = -1};
    if (extent->min[0] > extent->max[0]) return sphere;
    double half[3];
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = ((double)extent->max[axis] - extent->min[axis]) / 2;
        sphere.center[axis] = extent->min[axis] + half[axis];
    }
    sphere.radius = myr_length(half);
    return sphere;
}

myr_status myr_mesh_loose_sphere(myr_mesh *mesh, myr_block *block, myr_sphere *sphere) {
    myr_extent all = MYR_EMPTY_EXTENT;
    myr_mesh_refresh_shape(mesh);
    MYR_TRY(block ? myr_mesh_enclose_block(mesh, block, &all) : enclose_spheres(mesh, &all));
    *sphere = myr_sphere_around(&all);
    return MYR_OK;
}
