/* Triangles and their bounds. Every geometry gets all attributes and an index, so that drawing has one path. */
#pragma once

#include "base/cache.h"
#include "base/vertex.h"
#include "spatial/tree.h"

enum { MYR_MAX_VERTICES = 1 << 26 };

struct myr_geometry {
    myr_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    myr_extent box;
    float sphere[4];
    myr_list caches;       /* copies on GPUs */
    myr_list model_caches; /* those that models are drawn from, which last until its last reference goes */
    /* Made by the first ray, if there are many triangles. */
    myr_tree tree;
    myr_bitset candidate_triangles;
};

/* Drops one reference; myr_retain adds one. */
void myr_geometry_release(myr_geometry *geometry);
/* Replaces the box that the mesh's bounding box goes by. */
myr_status myr_geometry_set_box(myr_geometry *geometry, const myr_box *box);
/* Adds to `candidate_triangles` at least those that the volume touches. The caller empties it. */
myr_status myr_geometry_search(myr_geometry *geometry, const myr_volume *volume);

static inline myr_vertex *myr_geometry_corner(const myr_geometry *geometry, uint32_t triangle, uint32_t corner) {
    return &geometry->vertices[geometry->indices[triangle * 3 + corner]];
}
