#include "spatial/mesh.h"

#include "base/doubles.h"
#include "spatial/level_checks.h"

#include <cglm/vec3.h>

myr_status myr_mesh_create(myr_pool *pool, myr_geometry *geometry, myr_mesh **mesh) {
    myr_mesh *created = myr_alloc(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    *created = (myr_mesh){.pool = pool,
                          .levels = &created->only_level,
                          .level_count = 1,
                          .flags = MYR_CULL_BLOCKS,
                          .version = 1,
                          .world = MYR_IDENTITY,
                          .max_distance = INFINITY,
                          .viewer = {.zoom = 1},
                          .shadow_sphere = {[3] = NAN},
                          .assigned_sphere = {[3] = NAN}};
    myr_mesh_set_geometry(created, geometry);
    *mesh = created;
    return MYR_OK;
}

static void drop_block_bounds(myr_mesh *mesh) {
    myr_caches_destroy_of_owner(&mesh->indices);
    myr_caches_destroy_of_owner(&mesh->spheres);
    myr_caches_destroy_of_owner(&mesh->boxes);
    myr_chunk_tree_destroy(&mesh->sphere_tree);
    myr_chunk_tree_destroy(&mesh->box_tree);
}

void myr_mesh_release_caches(myr_mesh *mesh) {
    myr_caches_destroy_of_source(&mesh->caches);
    myr_caches_destroy_of_owner(&mesh->subset_rows);
    drop_block_bounds(mesh);
    MYR_FREE_ARRAY(mesh->found);
    MYR_FREE_ARRAY(mesh->hits);
    mesh->version++;
}

static void release_levels(myr_mesh *mesh) {
    myr_caches_destroy_of_owner(&mesh->level_materials);
    for (uint32_t i = 0; i < mesh->level_count; i++) myr_geometry_release(mesh->levels[i].geometry);
    if (mesh->levels != &mesh->only_level) myr_release(mesh->levels);
}

void myr_mesh_destroy(myr_mesh *mesh) {
    if (!mesh) return;
    myr_mesh_release_caches(mesh);
    myr_caches_destroy_of_source(&mesh->subsets);
    release_levels(mesh);
    MYR_FREE_ARRAY(mesh->sides);
    myr_release(mesh);
}

void myr_mesh_set_geometry(myr_mesh *mesh, myr_geometry *geometry) {
    myr_retain(geometry);
    myr_geometry_release(mesh->levels[0].geometry);
    mesh->levels[0].geometry = geometry;
}

static myr_status check_levels(const myr_level *levels, uint32_t count) {
    MYR_TRY(myr_check_level_count(count));
    for (uint32_t i = 0; i < count; i++) MYR_TRY(myr_check_level(levels[i].distance, levels[i].hysteresis));
    return MYR_OK;
}

myr_status myr_mesh_set_levels(myr_mesh *mesh, const myr_level *levels, uint32_t count) {
    if (count) MYR_TRY(check_levels(levels, count));
    myr_level *sorted = count ? myr_alloc(count + 1, sizeof *sorted) : &mesh->only_level;
    if (!sorted) return MYR_ERROR_OUT_OF_MEMORY;
    sorted[0] = mesh->levels[0];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i + 1;
        for (; sorted[place - 1].distance > levels[i].distance; place--) sorted[place] = sorted[place - 1];
        sorted[place] = levels[i];
    }
    for (uint32_t i = 0; i <= count; i++) myr_retain(sorted[i].geometry);
    release_levels(mesh);
    mesh->levels = sorted;
    mesh->level_count = count + 1;
    mesh->version++;
    return MYR_OK;
}

myr_status myr_mesh_set_max_distance(myr_mesh *mesh, double distance) {
    MYR_TRY(myr_check_max_distance(distance));
    mesh->version += distance != mesh->max_distance;
    mesh->max_distance = distance;
    return MYR_OK;
}

myr_status myr_mesh_set_world(myr_mesh *mesh, const double matrix[16]) {
    MYR_TRY(myr_check_doubles("world matrix", matrix, 16));
    memcpy(mesh->world, matrix, sizeof mesh->world);
    myr_make_affine(mesh->world);
    return MYR_OK;
}

void myr_mesh_set_flags(myr_mesh *mesh, uint32_t flags) {
    mesh->flags = flags;
}

void myr_mesh_assign_sphere(myr_mesh *mesh, const myr_sphere *sphere) {
    float assigned[4] = {[3] = sphere ? (float)sphere->radius : NAN};
    if (sphere) myr_narrow(sphere->center, 3, assigned);
    if (MYR_SAME_BYTES(&assigned, &mesh->assigned_sphere)) return;
    memcpy(mesh->assigned_sphere, assigned, sizeof assigned);
    mesh->version++;
}

/* Keeps the centre. */
static void grow_sphere(float sphere[4], const float other[4]) {
    sphere[3] = fmaxf(sphere[3], glm_vec3_distance(sphere, (vec3){other[0], other[1], other[2]}) + other[3]);
}

void myr_mesh_add_shadow_geometry(myr_mesh *mesh, const myr_geometry *geometry) {
    if (!geometry) {
        mesh->shadow_sphere[3] = NAN;
    } else if (isnan(mesh->shadow_sphere[3])) {
        memcpy(mesh->shadow_sphere, geometry->sphere, sizeof mesh->shadow_sphere);
    } else {
        grow_sphere(mesh->shadow_sphere, geometry->sphere);
    }
}

void myr_mesh_set_viewer(myr_mesh *mesh, uint32_t camera_id, double x, double y, double z, double zoom) {
    mesh->viewer = (myr_viewer){{x, y, z}, zoom > 0 ? zoom : 1, camera_id, 0};
}

myr_status myr_mesh_set_sides(myr_mesh *mesh, const uint8_t *sides, uint32_t count) {
    MYR_TRY(MYR_RESERVE(mesh->sides, count));
    if (count) memcpy(mesh->sides.items, sides, count);
    mesh->sides.count = count;
    return MYR_OK;
}

myr_status myr_mesh_has_mirrored(myr_mesh *mesh, bool *mirrored) {
    myr_spheres *spheres;
    myr_mesh_refresh_shape(mesh);
    MYR_TRY(myr_mesh_update_spheres(mesh, mesh->pool->only_block, &spheres));
    *mirrored = spheres->has_mirrored || myr_models_of(mesh->pool)->with_mirrored_parts;
    return MYR_OK;
}

static void mark_all_matrices(myr_list *feeds) {
    MYR_EACH(myr_feed, feed, *feeds, cache.of_owner) {
        myr_bitset *changed = &feed->changed[MYR_COLUMN_MATRIX];
        myr_bitset_add_range(changed, 0, MYR_MIN(feed->block->count, changed->word_count * MYR_WORD_ROWS));
    }
}

void myr_mesh_reread_matrices(myr_mesh *mesh) {
    mark_all_matrices(&mesh->spheres);
    mark_all_matrices(&mesh->indices);
    mark_all_matrices(&mesh->boxes);
    mesh->pool->version++;
}

void myr_mesh_refresh_shape(myr_mesh *mesh) {
    myr_shape shape = {0};
    bool first = true;
    for (uint32_t i = 0; i < mesh->level_count; i++) {
        myr_geometry *geometry = mesh->levels[i].geometry;
        if (!geometry) continue;
        if (first) {
            glm_vec3_copy(geometry->sphere, shape.sphere);
            shape.box = geometry->box;
            first = false;
        }
        grow_sphere(shape.sphere, geometry->sphere);
        glm_vec3_minv(shape.box.min, geometry->box.min, shape.box.min);
        glm_vec3_maxv(shape.box.max, geometry->box.max, shape.box.max);
    }
    if (!isnan(mesh->shadow_sphere[3])) grow_sphere(shape.sphere, mesh->shadow_sphere);
    if (mesh->pool->models) shape = (myr_shape){.sphere = {0, 0, 0, 1}};
    if (MYR_SAME_BYTES(&shape, &mesh->shape)) return;
    drop_block_bounds(mesh);
    mesh->shape = shape;
    mesh->version++;
}

myr_status myr_mesh_search(myr_mesh *mesh, myr_block *block, const myr_volume *volume, myr_words *rows) {
    myr_spheres *spheres;
    myr_block_index *index;
    MYR_TRY(myr_mesh_update_spheres(mesh, block, &spheres));
    MYR_TRY(myr_block_index_update(&mesh->indices, spheres, &index));
    return myr_block_index_search(index, volume, rows);
}
