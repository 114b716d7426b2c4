/* Which instances touch a box, a sphere or a frustum: by their spheres, or exactly. */
#include "base/doubles.h"
#include "pool/instances.h"
#include "spatial/block_search.h"
#include "spatial/camera.h"
#include "spatial/posed_instance.h"
#include "spatial/triangles.h"

typedef struct query {
    myr_convex convex;        /* the volume, or the box around a sphere */
    const myr_box *box;       /* of a sphere, its centre; NULL for a frustum */
    const myr_sphere *sphere; /* NULL for the others */
    bool exact;
} query;

/* The planes let through spheres near the corners, and those within their margin. */
static void keep_by_spheres(const myr_mesh *mesh, const myr_block *block, const query *asked, myr_words *rows,
                            uint32_t first) {
    const myr_spheres *spheres = myr_feed_find(block, &mesh->spheres);
    double stretch = myr_stretch(mesh->world), padding = asked->sphere ? asked->sphere->radius : 0;
    uint32_t kept = first;
    for (uint32_t i = first; i < rows->count; i++) {
        const float *sphere = myr_sphere_at(spheres, rows->items[i]);
        double center[3], gap[3], reach = sphere[3] * stretch + padding;
        myr_widen(sphere, 3, center);
        myr_transform(mesh->world, center, 1, center);
        for (int axis = 0; axis < 3; axis++) {
            gap[axis] = center[axis] - MYR_MIN(MYR_MAX(center[axis], asked->box->min[axis]), asked->box->max[axis]);
        }
        rows->items[kept] = rows->items[i];
        kept += myr_dot(gap, gap) <= reach * reach;
    }
    rows->count = kept;
}

/* `matrix` places the instance in the world. */
static myr_status part_touches(myr_posed_instance *posed, const myr_model_part *part, const double matrix[16],
                               const query *asked, bool *touches) {
    double placed[16];
    if (posed->pose) MYR_TRY(myr_posed_instance_place(posed, &part));
    if (part->matrix) myr_multiply(matrix, part->matrix, placed);
    return myr_geometry_touches(part->geometry, part->triangles, part->matrix ? placed : matrix, &asked->convex,
                                asked->sphere, touches);
}

static myr_status parts_touch(myr_posed_instance *posed, myr_parts parts, const double matrix[16], const query *asked,
                              bool *touches) {
    *touches = false;
    for (const myr_model_part *part = parts.first; part < parts.end && !*touches; part++) {
        if (!(part->passes & MYR_PASS_COLOR)) continue;
        /* One triangle tells of an instance that is wholly inside, which spares skinning the others. */
        if (part->geometry->influences && part->triangles.first < part->triangles.end) {
            myr_model_part first = *part;
            first.triangles.end = first.triangles.first + 1;
            MYR_TRY(part_touches(posed, &first, matrix, asked, touches));
        }
        if (!*touches) MYR_TRY(part_touches(posed, part, matrix, asked, touches));
    }
    return MYR_OK;
}

static myr_status instance_touches(const myr_mesh *mesh, const myr_block *block, uint32_t row, const query *asked,
                                   bool *touches) {
    myr_posed_instance posed;
    myr_model_part own;
    double matrix[16];
    myr_widen(myr_block_matrix(block, row), 16, matrix);
    myr_make_affine(matrix);
    myr_multiply(mesh->world, matrix, matrix);
    MYR_TRY(myr_posed_instance_create(&posed, mesh->pool, row));
    myr_status status = parts_touch(&posed, myr_mesh_nearest_parts(mesh, row, &own), matrix, asked, touches);
    myr_posed_instance_destroy(&posed);
    return status;
}

static myr_status keep_by_triangles(const myr_mesh *mesh, const myr_block *block, const query *asked, myr_words *rows,
                                    uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < rows->count; i++) {
        bool touches;
        MYR_TRY(instance_touches(mesh, block, rows->items[i], asked, &touches));
        if (touches) rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
    return MYR_OK;
}

static myr_status answer(myr_mesh *mesh, const query *asked, myr_found *found) {
    myr_volume volume = myr_volume_of_convex(&asked->convex, mesh->world);
    myr_words *rows = &mesh->found;
    rows->count = 0;
    myr_mesh_refresh_shape(mesh);
    MYR_TRY(myr_mesh_start_search(mesh));
    MYR_EACH_BLOCK_IN(block, mesh, &volume) {
        uint32_t first = rows->count;
        MYR_TRY(myr_mesh_search(mesh, block, &volume, rows));
        if (rows->count == first) continue;
        if (asked->exact) {
            MYR_TRY(keep_by_triangles(mesh, block, asked, rows, first));
        } else if (asked->box) {
            keep_by_spheres(mesh, block, asked, rows, first);
        }
        MYR_TRY(myr_pool_ensure_handles(mesh->pool, block, rows->items + first, rows->count - first));
    }
    *found = (myr_found){rows->items, rows->count};
    return MYR_OK;
}

static myr_status find_nothing(myr_found *found) {
    *found = (myr_found){0};
    return MYR_OK;
}

static myr_status query_box(myr_mesh *mesh, const myr_box *box, bool exact, myr_found *found) {
    bool empty = false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (isnan(box->min[axis])) return myr_fail_at(MYR_ERROR_NOT_FINITE, "min", axis, NAN);
        if (isnan(box->max[axis])) return myr_fail_at(MYR_ERROR_NOT_FINITE, "max", axis, NAN);
        empty |= box->min[axis] > box->max[axis];
    }
    return empty ? find_nothing(found) : answer(mesh, &(query){myr_convex_of_box(box), box, NULL, exact}, found);
}

static myr_status query_sphere(myr_mesh *mesh, const myr_sphere *sphere, bool exact, myr_found *found) {
    const double *c = sphere->center;
    MYR_TRY(myr_check_doubles("center", c, 3));
    if (isnan(sphere->radius)) return myr_fail(MYR_ERROR_NOT_FINITE, "radius", NAN);
    if (sphere->radius < 0) return find_nothing(found);
    myr_box center = {{c[0], c[1], c[2]}, {c[0], c[1], c[2]}};
    return answer(mesh, &(query){myr_convex_around(sphere), &center, sphere, exact}, found);
}

static myr_status query_frustum(myr_mesh *mesh, const myr_camera *camera, bool exact, myr_found *found) {
    MYR_TRY(myr_camera_check(camera));
    return answer(mesh, &(query){myr_convex_of_frustum(camera), NULL, NULL, exact}, found);
}

myr_status myr_mesh_query_box(myr_mesh *mesh, const myr_box *box, myr_found *found) {
    return query_box(mesh, box, false, found);
}

myr_status myr_mesh_query_box_exact(myr_mesh *mesh, const myr_box *box, myr_found *found) {
    return query_box(mesh, box, true, found);
}

myr_status myr_mesh_query_sphere(myr_mesh *mesh, const myr_sphere *sphere, myr_found *found) {
    return query_sphere(mesh, sphere, false, found);
}

myr_status myr_mesh_query_sphere_exact(myr_mesh *mesh, const myr_sphere *sphere, myr_found *found) {
    return query_sphere(mesh, sphere, true, found);
}

myr_status myr_mesh_query_frustum(myr_mesh *mesh, const myr_camera *camera, myr_found *found) {
    return query_frustum(mesh, camera, false, found);
}

myr_status myr_mesh_query_frustum_exact(myr_mesh *mesh, const myr_camera *camera, myr_found *found) {
    return query_frustum(mesh, camera, true, found);
}
