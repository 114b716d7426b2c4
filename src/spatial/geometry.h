/* Triangles and their bounds. Every geometry gets all attributes and an index, so that drawing has one path. */
#pragma once

#include "base/cache.h"
#include "base/vertex.h"
#include "spatial/tree.h"

enum { MYR_MAX_VERTICES = 1 << 26, MYR_INFLUENCES = 4 };

/* The joints that move a skinned vertex. The weights add up to 1. */
typedef struct myr_influences {
    uint16_t joints[MYR_INFLUENCES];
    float weights[MYR_INFLUENCES];
} myr_influences;

struct myr_geometry {
    myr_vertex *vertices;
    uint32_t *indices;
    myr_influences *influences; /* NULL unless it is skinned */
    uint32_t vertex_count, triangle_count;
    myr_extent box;
    float sphere[4];
    myr_list caches;       /* copies on GPUs */
    myr_list model_caches; /* those that models are drawn from, which last until its last reference goes */
    /* Made by the first ray or exact query, if there are many triangles. */
    myr_tree tree;
    myr_bitset candidate_triangles;
    bool skips_tree; /* it is searched only once, so a tree would not pay */
};

/* Drops one reference; myr_retain adds one. */
void myr_geometry_release(myr_geometry *geometry);
/* Makes it skinned, for one model. Each array has MYR_INFLUENCES items a vertex, which the bindings have checked. */
myr_status myr_geometry_set_skin(myr_geometry *geometry, const float *joints, const float *weights);
/* Replaces the box that the mesh's bounding box goes by. */
myr_status myr_geometry_set_box(myr_geometry *geometry, const myr_box *box);
/* Adds to `candidate_triangles` at least those that the volume touches. The caller empties it. */
myr_status myr_geometry_search(myr_geometry *geometry, const myr_volume *volume);

static inline myr_vertex *myr_geometry_corner(const myr_geometry *geometry, uint32_t triangle, uint32_t corner) {
    return &geometry->vertices[geometry->indices[triangle * 3 + corner]];
}
