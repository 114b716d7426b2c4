/* A mesh: a pool, its geometries and its place in the world, with the caches that derive from them. */
#pragma once

#include "spatial/block_index.h"
#include "spatial/chunk_tree.h"
#include "spatial/models.h"

/* What the bounds of one instance go by: all levels together. With models, it is the unit sphere. */
typedef struct myr_shape {
    float sphere[4];
    myr_extent box;
} myr_shape;

/* Whose distance decides the levels of detail. A shadow, or one eye of two, goes by another camera than its own. */
typedef struct myr_viewer {
    double position[3]; /* in world space */
    double zoom;        /* distances are divided by it */
    uint32_t camera_id; /* 0: each camera is its own viewer, and `position` is unused */
    uint32_t padding;   /* zero, since views compare bytes */
} myr_viewer;

struct myr_mesh {
    myr_pool *pool;
    myr_level *levels;    /* by rising distance; the first is the mesh's own geometry */
    myr_level only_level; /* where `levels` points unless some were added */
    uint32_t level_count;
    uint32_t flags;
    bool in_frame;    /* set only while a renderer looks for meshes given twice */
    uint32_t version; /* moves with the levels, the shape and `max_distance` */
    double world[16];
    double max_distance;
    myr_viewer viewer;
    myr_shape shape;
    float shadow_sphere[4];   /* around the geometries that cast its shadows, unless its radius is NaN */
    float assigned_sphere[4]; /* stands for all instances in culling, unless its radius is NaN */

    myr_list spheres, indices, boxes;       /* of each block; they go by the shape */
    myr_chunk_tree *sphere_tree, *box_tree; /* over those of all blocks, if there are many */
    myr_list views;                         /* the most recently used last */
    myr_list caches;                        /* the views again, and copies on GPUs */
    myr_list level_materials;               /* see render/level_materials.h */
    myr_list part_materials;                /* see render/part_materials.h */
    myr_list subsets, subset_rows;          /* see subsets.h */
    uint32_t subsets_version;               /* moves when any subset is given other instances */
    myr_box box;
    myr_sphere sphere;
    uint64_t box_stamp, sphere_stamp, subset_rows_stamp;
    MYR_ARRAY(uint8_t) sides; /* a myr_side for each of the first materials of its models, for rays */
    myr_words found;
    MYR_ARRAY(myr_hit) hits;
};

/* Notices changes to the geometries' bounds. Every query and draw starts with it. */
void myr_mesh_refresh_shape(myr_mesh *mesh);

/* Makes culling of the whole mesh go by `sphere`, or with NULL by the instances again. */
void myr_mesh_assign_sphere(myr_mesh *mesh, const myr_sphere *sphere);

/* Widens the instances' spheres to hold a geometry that casts their shadows, so that culling cuts none off. With NULL,
 * forgets all such. */
void myr_mesh_add_shadow_geometry(myr_mesh *mesh, const myr_geometry *geometry);

/* Holds for the views that are computed from now on. A zoom that is not above 0 counts as 1. */
void myr_mesh_set_viewer(myr_mesh *mesh, uint32_t camera_id, double x, double y, double z, double zoom);

enum { MYR_SIDE_NONE = MYR_SIDE_DOUBLE + 1 };

/* Makes rays hit the parts of material number i on side `sides[i]`, whichever side they ask for. They pass through
 * those with MYR_SIDE_NONE. */
myr_status myr_mesh_set_sides(myr_mesh *mesh, const uint8_t *sides, uint32_t count);

/* Whether an instance or a part of a mesh with models is mirrored. It may stay true once they have gone. */
myr_status myr_mesh_has_mirrored(myr_mesh *mesh, bool *mirrored);

/* Makes bounds and queries read every matrix again. Unlike myr_pool_touch, it causes no upload. */
void myr_mesh_reread_matrices(myr_mesh *mesh);

/* Whether an instance's distance from the viewer decides how it is drawn. */
static inline bool myr_mesh_goes_by_distance(const myr_mesh *mesh) {
    const myr_models *models = myr_models_of(mesh->pool);
    return mesh->level_count > 1 || mesh->max_distance < INFINITY || (models && models->by_distance);
}

/* The parts of an instance's first level, which rays and exact queries go by. Without models, that is `own`. */
static inline myr_parts myr_mesh_nearest_parts(const myr_mesh *mesh, uint32_t row, myr_model_part *own) {
    if (mesh->pool->models) return myr_parts_of_level(myr_model_at(mesh->pool, row), 0);
    myr_geometry *geometry = mesh->levels[0].geometry;
    if (!geometry) return (myr_parts){own, own};
    *own = (myr_model_part){.geometry = geometry, .triangles = {0, geometry->triangle_count}, .passes = MYR_PASS_COLOR};
    return (myr_parts){own, own + 1};
}

/* The bounding sphere of one live row, hidden or not, computed without the block's cached spheres. */
static inline void myr_mesh_row_sphere(const myr_mesh *mesh, const myr_block *block, uint32_t row, float sphere[4]) {
    myr_transform_spheres(myr_block_matrix(block, row), 1, mesh->shape.sphere, sphere);
    if (mesh->pool->models) myr_fit_sphere_to_model(mesh->pool, row, sphere);
}

/* Changes whenever an instance or the shape does. Never 0. */
static inline uint64_t myr_mesh_stamp(const myr_mesh *mesh) {
    return (uint64_t)mesh->version << 32 | mesh->pool->version;
}

static inline myr_status myr_mesh_update_spheres(myr_mesh *mesh, myr_block *block, myr_spheres **spheres) {
    return myr_spheres_update(&mesh->spheres, mesh->pool, block, mesh->shape.sphere, spheres);
}

/* myr_block_index_search, on an index that is first brought up to date. */
myr_status myr_mesh_search(myr_mesh *mesh, myr_block *block, const myr_volume *volume, myr_words *rows);
