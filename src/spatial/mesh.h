/* A mesh: a pool, its geometries and its place in the world, with the caches that derive from them. */
#pragma once

#include "spatial/block_index.h"
#include "spatial/geometry.h"

/* What the bounds of one instance go by: all levels together. */
typedef struct myr_shape {
    float sphere[4];
    myr_extent box;
} myr_shape;

struct myr_mesh {
    myr_pool *pool;
    myr_level levels[MYR_MAX_LEVELS]; /* by rising distance; the first is the mesh's own geometry */
    uint32_t level_count;
    uint32_t flags;
    bool in_frame;    /* set only while a renderer looks for meshes given twice */
    uint32_t version; /* moves with the levels and the shape */
    double world[16];
    myr_shape shape;
    float assigned_sphere[4]; /* stands for all instances in culling, unless its radius is NaN */

    myr_list spheres, indices, boxes; /* of each block; they go by the shape */
    myr_list views;                   /* the most recently used last */
    myr_list caches;                  /* the views again, and copies on GPUs */
    myr_box box;
    myr_sphere sphere;
    uint64_t box_stamp, sphere_stamp;
    myr_words found;
    MYR_ARRAY(myr_hit) hits;
};

/* Notices changes to the geometries' bounds. Every query and draw starts with it. */
void myr_mesh_refresh_shape(myr_mesh *mesh);

/* Makes culling of the whole mesh go by `sphere`, or with NULL by the instances again. */
void myr_mesh_assign_sphere(myr_mesh *mesh, const myr_sphere *sphere);

/* Changes whenever an instance or the shape does. Never 0. */
static inline uint64_t myr_mesh_stamp(const myr_mesh *mesh) {
    return (uint64_t)mesh->version << 32 | mesh->pool->version;
}

static inline myr_status myr_mesh_update_spheres(myr_mesh *mesh, myr_block *block, myr_spheres **spheres) {
    return myr_spheres_update(&mesh->spheres, mesh->pool, block, mesh->shape.sphere, spheres);
}

/* myr_block_index_search, on an index that is first brought up to date. */
myr_status myr_mesh_search(myr_mesh *mesh, myr_block *block, const myr_volume *volume, myr_words *rows);
