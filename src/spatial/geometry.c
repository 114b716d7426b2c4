#include "spatial/geometry.h"

#include "base/doubles.h"
#include "spatial/tree_search.h"

#include <cglm/vec3.h>
#include <string.h>

enum { TRIANGLES_WORTH_A_TREE = 64 };

static myr_status check_desc(const myr_geometry_desc *desc) {
    uint32_t corners = desc->indices ? desc->index_count : desc->vertex_count;
    if (desc->vertex_count > MYR_MAX_VERTICES || (desc->vertex_count && !desc->positions)) {
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of positions (at most 67108864)", desc->vertex_count);
    }
    if (corners % 3) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of corners (three for each triangle)", corners);
    if (desc->colors && desc->color_size != 3 && desc->color_size != 4) {
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "size of a colour (3 or 4)", desc->color_size);
    }
    MYR_TRY(myr_check_floats("positions", desc->positions, desc->vertex_count * 3));
    if (desc->normals) MYR_TRY(myr_check_floats("normals", desc->normals, desc->vertex_count * 3));
    if (desc->uvs) MYR_TRY(myr_check_floats("uvs", desc->uvs, desc->vertex_count * 2));
    if (desc->colors) MYR_TRY(myr_check_floats("colors", desc->colors, desc->vertex_count * desc->color_size));
    for (uint32_t i = 0; desc->indices && i < corners; i++) {
        if (desc->indices[i] >= desc->vertex_count)
            return myr_fail_at(MYR_ERROR_VERTEX_INDEX, "indices", i, desc->indices[i]);
    }
    return MYR_OK;
}

static void copy_in(myr_geometry *geometry, const myr_geometry_desc *desc) {
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        myr_vertex *vertex = &geometry->vertices[i];
        *vertex = (myr_vertex){.color = {1, 1, 1, 1}};
        memcpy(vertex->position, desc->positions + i * 3, sizeof vertex->position);
        if (desc->normals) memcpy(vertex->normal, desc->normals + i * 3, sizeof vertex->normal);
        if (desc->uvs) memcpy(vertex->uv, desc->uvs + i * 2, sizeof vertex->uv);
        if (desc->colors) memcpy(vertex->color, desc->colors + i * desc->color_size, desc->color_size * sizeof(float));
    }
    for (uint32_t i = 0; i < geometry->triangle_count * 3; i++)
        geometry->indices[i] = desc->indices ? desc->indices[i] : i;
}

/* Each face counts by its area, as in three.js. */
static void compute_normals(myr_geometry *geometry) {
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        vec3 edges[2], normal;
        for (uint32_t i = 0; i < 2; i++) {
            glm_vec3_sub(myr_geometry_corner(geometry, triangle, i + 1)->position,
                         myr_geometry_corner(geometry, triangle, 0)->position, edges[i]);
        }
        glm_vec3_cross(edges[0], edges[1], normal);
        for (uint32_t i = 0; i < 3; i++)
            glm_vec3_muladds(normal, 1, myr_geometry_corner(geometry, triangle, i)->normal);
    }
    for (uint32_t i = 0; i < geometry->vertex_count; i++) glm_vec3_normalize(geometry->vertices[i].normal);
}

/* The sphere is centred on the box, as in three.js. */
static void enclose(myr_vertex *vertices, uint32_t count, myr_extent *box, float sphere[4]) {
    *box = count ? MYR_EMPTY_EXTENT : (myr_extent){0};
    for (uint32_t i = 0; i < count; i++) {
        glm_vec3_minv(box->min, vertices[i].position, box->min);
        glm_vec3_maxv(box->max, vertices[i].position, box->max);
    }
    glm_vec3_center(box->min, box->max, sphere);
    sphere[3] = 0;
    for (uint32_t i = 0; i < count; i++) sphere[3] = fmaxf(sphere[3], glm_vec3_distance(sphere, vertices[i].position));
}

myr_status myr_geometry_create(const myr_geometry_desc *desc, myr_geometry **geometry) {
    MYR_TRY(check_desc(desc));
    myr_geometry *created = myr_alloc_zeroed(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->vertex_count = desc->vertex_count;
    created->triangle_count = (desc->indices ? desc->index_count : desc->vertex_count) / 3;
    created->vertices = myr_alloc(created->vertex_count, sizeof(myr_vertex));
    created->indices = myr_alloc(created->triangle_count, 3 * sizeof(uint32_t));
    if (!created->vertices || !created->indices) {
        myr_geometry_release(created);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    copy_in(created, desc);
    if (!desc->normals) compute_normals(created);
    enclose(created->vertices, created->vertex_count, &created->box, created->sphere);
    *geometry = created;
    return MYR_OK;
}

static void release_caches(myr_geometry *geometry) {
    myr_caches_destroy_of_source(&geometry->caches);
    myr_tree_destroy(&geometry->tree);
    myr_bitset_destroy(&geometry->candidate_triangles);
}

void myr_geometry_release(myr_geometry *geometry) {
    if (geometry && !myr_is_shared(geometry)) {
        release_caches(geometry);
        myr_caches_destroy_of_source(&geometry->model_caches);
        myr_release(geometry->vertices);
        myr_release(geometry->indices);
        myr_release(geometry->influences);
    }
    myr_release(geometry);
}

void myr_geometry_destroy(myr_geometry *geometry) {
    if (geometry) release_caches(geometry);
    myr_geometry_release(geometry);
}

myr_sphere myr_geometry_sphere(const myr_geometry *geometry) {
    const float *sphere = geometry->sphere;
    return (myr_sphere){{sphere[0], sphere[1], sphere[2]}, sphere[3]};
}

myr_status myr_geometry_set_sphere(myr_geometry *geometry, const myr_sphere *sphere) {
    MYR_TRY(myr_check_doubles("sphere.center", sphere->center, 3));
    if (isnan(sphere->radius)) return myr_fail(MYR_ERROR_NOT_FINITE, "sphere.radius", sphere->radius);
    myr_narrow(sphere->center, 3, geometry->sphere);
    /* People switch culling off with an infinite radius. This one's square still fits a float. */
    geometry->sphere[3] = (float)fmin(fmax(sphere->radius, 0), 1e15);
    return MYR_OK;
}

myr_status myr_geometry_set_skin(myr_geometry *geometry, const float *joints, const float *weights) {
    geometry->influences = myr_alloc(geometry->vertex_count, sizeof *geometry->influences);
    if (!geometry->influences) return MYR_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < (size_t)geometry->vertex_count * MYR_INFLUENCES; i++) {
        geometry->influences[i / MYR_INFLUENCES].joints[i % MYR_INFLUENCES] = (uint16_t)joints[i];
        geometry->influences[i / MYR_INFLUENCES].weights[i % MYR_INFLUENCES] = weights[i];
    }
    return MYR_OK;
}

myr_status myr_geometry_set_box(myr_geometry *geometry, const myr_box *box) {
    if (box->min[0] > box->max[0]) return MYR_OK;
    MYR_TRY(myr_check_doubles("box.min", box->min, 3));
    MYR_TRY(myr_check_doubles("box.max", box->max, 3));
    myr_narrow(box->min, 3, geometry->box.min);
    myr_narrow(box->max, 3, geometry->box.max);
    return MYR_OK;
}

static myr_status build_tree(myr_geometry *geometry) {
    float *spheres = myr_alloc(geometry->triangle_count, 4 * sizeof *spheres);
    if (!spheres) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        float *sphere = spheres + (size_t)triangle * 4;
        myr_vertex corners[3];
        myr_extent box;
        for (uint32_t i = 0; i < 3; i++) corners[i] = *myr_geometry_corner(geometry, triangle, i);
        enclose(corners, 3, &box, sphere);
    }
    myr_status status = myr_tree_build(&geometry->tree, spheres, geometry->triangle_count);
    myr_release(spheres);
    return status;
}

myr_status myr_geometry_search(myr_geometry *geometry, const myr_volume *volume) {
    MYR_TRY(myr_bitset_resize(&geometry->candidate_triangles, geometry->triangle_count));
    if (geometry->triangle_count < TRIANGLES_WORTH_A_TREE || geometry->skips_tree) {
        myr_bitset_add_range(&geometry->candidate_triangles, 0, geometry->triangle_count);
        return MYR_OK;
    }
    if (!geometry->tree.nodes) MYR_TRY(build_tree(geometry));
    myr_tree_search_leaves(&geometry->tree, volume, &geometry->candidate_triangles);
    return MYR_OK;
}
