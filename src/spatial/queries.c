/* Which instances' spheres touch a box, a sphere or a frustum. */
#include "base/doubles.h"
#include "pool/instances.h"
#include "spatial/bounds.h"
#include "spatial/camera.h"
#include "spatial/volumes.h"

/* The points within `padding` of `box`: a box, or with no size a sphere. */
typedef struct rounded_box {
    myr_box box;
    double padding;
} rounded_box;

/* The planes let through spheres near the corners, and those within their margin. */
static uint32_t keep_touching(const myr_mesh *mesh, const myr_spheres *spheres, const rounded_box *shape,
                              uint32_t *rows, uint32_t count) {
    double stretch = myr_stretch(mesh->world);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *sphere = myr_sphere_at(spheres, rows[i]);
        double center[3], gap[3], reach = sphere[3] * stretch + shape->padding;
        myr_widen(sphere, 3, center);
        myr_transform(mesh->world, center, 1, center);
        for (int axis = 0; axis < 3; axis++) {
            gap[axis] = center[axis] - MYR_MIN(MYR_MAX(center[axis], shape->box.min[axis]), shape->box.max[axis]);
        }
        rows[kept] = rows[i];
        kept += myr_dot(gap, gap) <= reach * reach;
    }
    return kept;
}

static myr_status query(myr_mesh *mesh, const myr_volume *volume, const rounded_box *exact, myr_found *found) {
    myr_words *rows = &mesh->found;
    rows->count = 0;
    myr_mesh_refresh_shape(mesh);
    MYR_TRY(myr_mesh_start_search(mesh));
    MYR_EACH_BLOCK_IN(block, mesh, volume) {
        uint32_t first = rows->count;
        MYR_TRY(myr_mesh_search(mesh, block, volume, rows));
        uint32_t count = rows->count - first;
        if (!count) continue;
        if (exact) count = keep_touching(mesh, myr_feed_find(block, &mesh->spheres), exact, rows->items + first, count);
        MYR_TRY(myr_pool_ensure_handles(mesh->pool, block, rows->items + first, count));
        rows->count = first + count;
    }
    *found = (myr_found){rows->items, rows->count};
    return MYR_OK;
}

static myr_status query_rounded_box(myr_mesh *mesh, const rounded_box *shape, myr_found *found) {
    myr_box around;
    bool empty = shape->padding < 0;
    for (int axis = 0; axis < 3; axis++) {
        empty |= shape->box.min[axis] > shape->box.max[axis];
        around.min[axis] = shape->box.min[axis] - shape->padding;
        around.max[axis] = shape->box.max[axis] + shape->padding;
    }
    if (empty) {
        *found = (myr_found){0};
        return MYR_OK;
    }
    myr_volume volume = myr_volume_of_box(&around, mesh->world);
    return query(mesh, &volume, shape, found);
}

myr_status myr_mesh_query_box(myr_mesh *mesh, const myr_box *box, myr_found *found) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (isnan(box->min[axis])) return myr_fail_at(MYR_ERROR_NOT_FINITE, "min", axis, NAN);
        if (isnan(box->max[axis])) return myr_fail_at(MYR_ERROR_NOT_FINITE, "max", axis, NAN);
    }
    return query_rounded_box(mesh, &(rounded_box){*box, 0}, found);
}

myr_status myr_mesh_query_sphere(myr_mesh *mesh, const myr_sphere *sphere, myr_found *found) {
    const double *c = sphere->center;
    MYR_TRY(myr_check_doubles("center", c, 3));
    if (isnan(sphere->radius)) return myr_fail(MYR_ERROR_NOT_FINITE, "radius", NAN);
    return query_rounded_box(mesh, &(rounded_box){{{c[0], c[1], c[2]}, {c[0], c[1], c[2]}}, sphere->radius}, found);
}

myr_status myr_mesh_query_frustum(myr_mesh *mesh, const myr_camera *camera, myr_found *found) {
    MYR_TRY(myr_camera_check(camera));
    myr_volume volume = myr_volume_of_frustum(camera, mesh->world);
    return query(mesh, &volume, NULL, found);
}
