/* Rays. The index narrows down instances and triangles in floats; the triangles are then intersected in doubles, in
 * the geometry's own space, as three.js does it. An affine map keeps a ray's parameter, so that is the world
 * distance throughout. */
#include "base/doubles.h"
#include "kernels/sort.h"
#include "pool/instances.h"
#include "spatial/block_search.h"
#include "spatial/posed_instance.h"
#include "spatial/volumes.h"

static bool into_space_of(const double matrix[16], const myr_ray *ray, myr_ray *local) {
    double inverse[16];
    if (!myr_invert(matrix, inverse)) return false;
    *local = *ray;
    myr_transform(inverse, ray->origin, 1, local->origin);
    myr_transform(inverse, ray->direction, 0, local->direction);
    return true;
}

/* Möller and Trumbore's test, with edges counted in. */
static bool intersect_triangle(const myr_geometry *geometry, uint32_t triangle, const myr_ray *ray, myr_side side,
                               myr_hit *hit) {
    double corners[3][3], ab[3], ac[3], normal[3], offset[3], across[3];
    for (uint32_t i = 0; i < 3; i++) myr_widen(myr_geometry_corner(geometry, triangle, i)->position, 3, corners[i]);
    myr_subtract(corners[1], corners[0], ab);
    myr_subtract(corners[2], corners[0], ac);
    myr_cross(ab, ac, normal);
    double facing = -myr_dot(ray->direction, normal);
    bool front = facing > 0;
    if (facing == 0 || side == (front ? MYR_SIDE_BACK : MYR_SIDE_FRONT)) return false;

    myr_subtract(ray->origin, corners[0], offset);
    myr_cross(offset, ray->direction, across);
    double u = myr_dot(ac, across) / facing, v = -myr_dot(ab, across) / facing;
    double distance = myr_dot(offset, normal) / facing;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && distance >= ray->near_distance && distance <= ray->far_distance))
        return false;
    myr_normalize(normal);
    *hit = (myr_hit){.distance = distance,
                     .barycentric = {1 - u - v, u, v},
                     .face_normal = {normal[0], normal[1], normal[2]},
                     .triangle = triangle,
                     .front = front};
    return true;
}

static void interpolate(const myr_geometry *geometry, const myr_ray *ray, myr_hit *hit) {
    for (uint32_t i = 0; i < 3; i++) {
        const myr_vertex *vertex = myr_geometry_corner(geometry, hit->triangle, i);
        hit->vertices[i] = (uint32_t)(vertex - geometry->vertices);
        for (int k = 0; k < 3; k++) hit->normal[k] += vertex->normal[k] * hit->barycentric[i];
        for (int k = 0; k < 2; k++) hit->uv[k] += vertex->uv[k] * hit->barycentric[i];
    }
    if (myr_dot(hit->normal, ray->direction) > 0) myr_subtract((double[3]){0}, hit->normal, hit->normal);
}

/* Appends hits that say nothing yet of their instance. */
static myr_status cast_at_part(myr_mesh *mesh, const myr_model_part *part, myr_ray ray, myr_side side) {
    myr_geometry *geometry = part->geometry;
    if (part->matrix && !into_space_of(part->matrix, &ray, &ray)) return MYR_OK;
    if (part->material < mesh->sides.count) {
        if (mesh->sides.items[part->material] == MYR_SIDE_NONE) return MYR_OK;
        side = (myr_side)mesh->sides.items[part->material];
    }
    myr_volume volume = myr_volume_of_ray(&ray);
    MYR_TRY(myr_geometry_search(geometry, &volume));

    myr_status status = MYR_OK;
    MYR_EACH_ROW(triangle, &geometry->candidate_triangles, part->triangles.first, part->triangles.end) {
        myr_hit hit;
        if (!intersect_triangle(geometry, triangle, &ray, side, &hit)) continue;
        interpolate(geometry, &ray, &hit);
        status = MYR_RESERVE(mesh->hits, mesh->hits.count + 1);
        if (status != MYR_OK) break;
        mesh->hits.items[mesh->hits.count++] = hit;
    }
    myr_bitset_clear(&geometry->candidate_triangles);
    return status;
}

static bool misses_box(const myr_ray *ray, const myr_extent *box) {
    double entry = ray->near_distance, exit = ray->far_distance;
    for (int axis = 0; axis < 3; axis++) {
        double to_min = (box->min[axis] - ray->origin[axis]) / ray->direction[axis];
        double to_max = (box->max[axis] - ray->origin[axis]) / ray->direction[axis];
        entry = fmax(entry, fmin(to_min, to_max));
        exit = fmin(exit, fmax(to_min, to_max));
    }
    return entry > exit;
}

/* `ray` is in the instance's space. */
static myr_status cast_at_parts(myr_mesh *mesh, myr_block *block, uint32_t row, myr_posed_instance *posed,
                                const myr_ray *ray, myr_side side) {
    myr_model_part own;
    /* An animated instance's sphere is wide, and skinning is slow. */
    if (posed->pose && misses_box(ray, &posed->pose->box)) return MYR_OK;
    myr_parts parts = myr_mesh_nearest_parts(mesh, row, &own);
    for (const myr_model_part *part = parts.first; part < parts.end; part++) {
        const myr_model_part *placed = part;
        uint32_t first = mesh->hits.count;
        if (!(part->passes & MYR_PASS_COLOR)) continue;
        if (posed->pose) MYR_TRY(myr_posed_instance_place(posed, &placed));
        MYR_TRY(cast_at_part(mesh, placed, *ray, side));
        for (uint32_t i = first; i < mesh->hits.count; i++) {
            myr_hit *hit = &mesh->hits.items[i];
            hit->index = hit->handle = row;
            hit->model = mesh->pool->models ? myr_model_at(mesh->pool, row)->number : 0;
            hit->part = (uint32_t)(part - parts.first);
            MYR_TRY(myr_pool_ensure_handles(mesh->pool, block, &hit->handle, 1));
        }
    }
    return MYR_OK;
}

static myr_status cast_at_instance(myr_mesh *mesh, myr_block *block, uint32_t row, const myr_ray *mesh_ray,
                                   myr_side side) {
    myr_posed_instance posed;
    double matrix[16];
    myr_ray ray;
    myr_widen(myr_block_matrix(block, row), 16, matrix);
    if (!into_space_of(matrix, mesh_ray, &ray)) return MYR_OK;
    MYR_TRY(myr_posed_instance_create(&posed, mesh->pool, row));
    myr_status status = cast_at_parts(mesh, block, row, &posed, &ray, side);
    myr_posed_instance_destroy(&posed);
    return status;
}

/* Of equally near hits, the first in storage order. `earlier` says whether hit 0 is of an earlier block. */
static void keep_nearest(myr_mesh *mesh, bool *earlier) {
    myr_hit *nearest = mesh->hits.items;
    for (uint32_t i = 1; i < mesh->hits.count; i++) {
        const myr_hit *hit = &mesh->hits.items[i];
        bool wins_tie = hit->distance == nearest->distance && !*earlier && hit->index < nearest->index;
        if (hit->distance >= nearest->distance && !wins_tie) continue;
        *nearest = *hit;
        *earlier = false;
    }
    mesh->hits.count = MYR_MIN(mesh->hits.count, 1);
}

/* The ray cannot be in the sphere any sooner. The margin covers the sphere's rounding. */
static float entry_distance(const myr_ray *ray, const float sphere[4]) {
    double center[3], offset[3], speed = myr_length(ray->direction);
    myr_widen(sphere, 3, center);
    myr_subtract(center, ray->origin, offset);
    double margin = 1e-6 * (myr_length(center) + myr_length(offset) + sphere[3]);
    return (float)((myr_dot(offset, ray->direction) / speed - sphere[3] - margin) / speed);
}

/* Takes the rows that were found from near to far, and ends `ray` at each hit. */
static myr_status cast_until_first(myr_mesh *mesh, myr_block *block, myr_ray *ray, myr_side side) {
    const myr_spheres *spheres = myr_feed_find(block, &mesh->spheres);
    uint32_t count = mesh->found.count;
    myr_keyed *order = myr_alloc(count, 2 * sizeof *order);
    if (!order) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = mesh->found.items[i];
        order[i] = (myr_keyed){myr_float_key(entry_distance(ray, myr_sphere_at(spheres, row))), row};
    }
    myr_sort(order, order + count, count);
    myr_status status = MYR_OK;
    bool earlier = mesh->hits.count;
    for (uint32_t i = 0; i < count && status == MYR_OK && order[i].key <= myr_float_key((float)ray->far_distance);
         i++) {
        status = cast_at_instance(mesh, block, order[i].value, ray, side);
        keep_nearest(mesh, &earlier);
        if (mesh->hits.count) ray->far_distance = mesh->hits.items->distance;
    }
    myr_release(order);
    return status;
}

static myr_status cast(myr_mesh *mesh, const myr_ray *world_ray, myr_side side, bool first_only) {
    myr_ray ray;
    if (!(mesh->levels[0].geometry || mesh->pool->models) || world_ray->far_distance < world_ray->near_distance ||
        !into_space_of(mesh->world, world_ray, &ray))
        return MYR_OK;
    myr_volume volume = myr_volume_of_ray(&ray);
    myr_mesh_refresh_shape(mesh);
    MYR_TRY(myr_mesh_start_search(mesh));
    MYR_EACH_BLOCK_IN(block, mesh, &volume) {
        mesh->found.count = 0;
        MYR_TRY(myr_mesh_search(mesh, block, &volume, &mesh->found));
        if (first_only && mesh->found.count) {
            MYR_TRY(cast_until_first(mesh, block, &ray, side));
            volume = myr_volume_of_ray(&ray);
            continue;
        }
        for (uint32_t i = 0; i < mesh->found.count; i++)
            MYR_TRY(cast_at_instance(mesh, block, mesh->found.items[i], &ray, side));
    }
    return MYR_OK;
}

static myr_status raycast(myr_mesh *mesh, const myr_ray *ray, myr_side side, bool first_only, myr_hits *hits) {
    myr_ray unit = *ray;
    MYR_TRY(myr_check_doubles("ray.origin", ray->origin, 3));
    MYR_TRY(myr_check_doubles("ray.direction", ray->direction, 3));
    if (!myr_normalize(unit.direction)) return myr_fail(MYR_ERROR_DEGENERATE, "length of ray.direction", 0);
    if (isnan(ray->near_distance) || isnan(ray->far_distance))
        return myr_fail(MYR_ERROR_NOT_FINITE, isnan(ray->near_distance) ? "near" : "far", NAN);
    unit.near_distance = fmax(ray->near_distance, 0);

    mesh->hits.count = 0;
    MYR_TRY(cast(mesh, &unit, side, first_only));
    for (uint32_t i = 0; i < mesh->hits.count; i++) {
        myr_hit *hit = &mesh->hits.items[i];
        for (int axis = 0; axis < 3; axis++)
            hit->point[axis] = unit.origin[axis] + unit.direction[axis] * hit->distance;
    }
    *hits = (myr_hits){mesh->hits.items, mesh->hits.count};
    return MYR_OK;
}

myr_status myr_mesh_raycast(myr_mesh *mesh, const myr_ray *ray, myr_side side, myr_hits *hits) {
    return raycast(mesh, ray, side, false, hits);
}

myr_status myr_mesh_raycast_first(myr_mesh *mesh, const myr_ray *ray, myr_side side, myr_hits *hits) {
    return raycast(mesh, ray, side, true, hits);
}
