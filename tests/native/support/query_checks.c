#include "stage.h"

#include "base/doubles.h"
#include "spatial/bounds.h"
#include "spatial/mesh.h"

#include <stdlib.h>

static void check_indices(const stage *s) {
    MYR_EACH(myr_block_index, index, s->mesh->indices, feed.cache.of_owner) {
        /* The index of a chunk that the search passed by waits for one that does not. */
        if (s->mesh->sphere_tree && index->version != index->spheres->version) continue;
        CHECK(myr_block_index_is_valid(index));
    }
}

static model_row *shown_row(model *m, myr_handle handle) {
    model_learn(m, handle);
    model_row *row = model_find(m, handle);
    CHECK(row && model_is_shown(row));
    return row;
}

/* Without a viewer, the shape is the points within `padding` of the box. */
static void check_found(stage *s, myr_found found, const viewer *eye, const myr_box *box, double padding) {
    model *m = s->model;
    bool *listed = allocate(m->count, sizeof *listed);
    for (uint32_t i = 0; i < found.count; i++) {
        bool *mark = &listed[shown_row(m, found.handles[i]) - m->rows];
        CHECK(!*mark);
        *mark = true;
    }
    EACH_LIVE_ROW(row, m) {
        if (!model_is_shown(row)) continue;
        myr_sphere sphere;
        double gap[3] = {0}, slack = eye ? 0 : stage_sphere(s, row->values, s->world, &sphere);
        for (int i = 0; i < 3 && !eye; i++)
            gap[i] = fmax(0, fmax(box->min[i] - sphere.center[i], sphere.center[i] - box->max[i]));
        verdict expected = eye ? stage_judge_frustum(s, eye, row->values)
                               : judge_gap(myr_length(gap) - sphere.radius - padding, slack);
        CHECK(expected != (listed[row - m->rows] ? MUST_MISS : MUST_TOUCH));
    }
    free(listed);
    check_indices(s);
}

static double random_size(void) {
    return roll(16) ? uniform(0, (float[]){0, 3, 30, 200}[roll(4)]) : INFINITY;
}

void check_box_query(stage *s) {
    myr_box box;
    myr_found found = {0};
    stage_choose_point(s, box.min);
    for (int i = 0; i < 3; i++) {
        box.max[i] = box.min[i] + random_size();
        box.min[i] -= random_size();
    }
    if (ATTEMPT(s->model, myr_mesh_query_box(s->mesh, &box, &found))) check_found(s, found, NULL, &box, 0);
}

void check_sphere_query(stage *s) {
    myr_sphere sphere = {.radius = random_size()};
    myr_found found = {0};
    const double *c = sphere.center;
    stage_choose_point(s, sphere.center);
    if (ATTEMPT(s->model, myr_mesh_query_sphere(s->mesh, &sphere, &found)))
        check_found(s, found, NULL, &(myr_box){{c[0], c[1], c[2]}, {c[0], c[1], c[2]}}, sphere.radius);
}

void check_frustum_query(stage *s) {
    const viewer *eye = &s->viewers[choose(STAGE_VIEWERS)];
    myr_found found = {0};
    if (ATTEMPT(s->model, myr_mesh_query_frustum(s->mesh, &eye->camera, &found))) check_found(s, found, eye, NULL, 0);
}

/* Takes the ray into the cube's own space. Returns the rounding there. */
static double ray_in_cube(const stage *s, const model_row *row, const myr_ray *ray, myr_ray *local) {
    double matrix[16], inverse[16];
    myr_widen(row->values, 16, matrix);
    myr_make_affine(matrix);
    myr_multiply(s->world, matrix, matrix);
    *local = *ray;
    if (!myr_invert(matrix, inverse) || myr_stretch(matrix) + myr_length(matrix + 12) > 1e15) return INFINITY;
    myr_transform(inverse, ray->origin, 1, local->origin);
    myr_transform(inverse, ray->direction, 0, local->direction);
    double shrink = myr_stretch(inverse), size = myr_length(ray->origin) + myr_length(matrix + 12) + SCENE_REACH;
    return 1e-9 + 1e-14 * size * shrink * shrink * myr_stretch(matrix);
}

/* By slabs: where the ray's line enters and leaves a cube, if the first is the lesser. */
static void cross_cube(const myr_ray *ray, double half, double ends[2]) {
    ends[0] = -INFINITY;
    ends[1] = INFINITY;
    for (int i = 0; i < 3; i++) {
        double a = (-half - ray->origin[i]) / ray->direction[i], b = (half - ray->origin[i]) / ray->direction[i];
        ends[0] = fmax(ends[0], fmin(a, b));
        ends[1] = fmin(ends[1], fmax(a, b));
    }
}

static void check_hit(const stage *s, const model_row *row, const myr_ray *ray, const myr_hit *hit) {
    myr_ray local;
    double slack = ray_in_cube(s, row, ray, &local), point[3], farthest = 0;
    CHECK(hit->distance >= ray->near_distance && hit->distance <= ray->far_distance);
    if (!s->model->desc.chunk_size) CHECK_EQUAL(hit->index, row - s->model->rows);
    if (!(slack < 1e-3)) return;
    for (int i = 0; i < 3; i++) {
        CHECK_NEAR(hit->point[i], ray->origin[i] + ray->direction[i] * hit->distance, 1e-5);
        point[i] = local.origin[i] + local.direction[i] * hit->distance;
        farthest = fmax(farthest, fabs(point[i]));
    }
    CHECK_NEAR(farthest, 1, slack);
    CHECK_NEAR(myr_dot(hit->face_normal, point), 1, slack);
    CHECK(hit->front == (myr_dot(hit->face_normal, local.direction) < 0));
}

static myr_ray random_ray(stage *s) {
    myr_ray ray = {.near_distance = one_in(4) ? uniform(0, 50) : 0,
                   .far_distance = one_in(4) ? uniform(0, 200) : INFINITY};
    float direction[3] = {0};
    direction[roll(3)] = 1;
    if (!one_in(4)) fill_unit(direction, 3);
    myr_widen(direction, 3, ray.direction);
    myr_normalize(ray.direction);
    stage_choose_point(s, ray.origin);
    double back = uniform(0, (float[]){1, 100, 1e5F}[roll(3)]);
    for (int i = 0; i < 3; i++) ray.origin[i] -= ray.direction[i] * back;
    return ray;
}

/* Such an instance has no sphere to tell how near it may be. It need only leave the others alone. */
static bool overflows(stage *s, const myr_hit *hit) {
    myr_sphere sphere;
    return isinf(stage_sphere(s, shown_row(s->model, hit->handle)->values, s->world, &sphere));
}

/* `all` have been checked by brute force. Of equally near ones, the first counts. */
static void check_first_hit(stage *s, const myr_ray *ray, myr_side side, myr_hits all) {
    myr_hit nearest = {.distance = INFINITY};
    myr_hits first = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.items[i].distance < nearest.distance && !overflows(s, &all.items[i])) nearest = all.items[i];
    }
    if (!ATTEMPT(s->model, myr_mesh_raycast_first(s->mesh, ray, side, &first))) return;
    CHECK_EQUAL(first.count, all.count > 0);
    if (!first.count) return;
    CHECK_AT_MOST(first.items->distance, nearest.distance);
    if (!overflows(s, first.items))
        CHECK(same_bytes(first.items, &nearest, offsetof(myr_hit, front) + sizeof nearest.front));
}

void check_ray(stage *s) {
    model *m = s->model;
    myr_ray ray = random_ray(s), local = ray;
    myr_side side = (myr_side)choose(3);
    myr_hits hits = {0};
    if (!ATTEMPT(m, myr_mesh_raycast(s->mesh, &ray, side, &hits))) return;
    bool(*met)[2] = allocate(m->count, sizeof *met); /* by row, from the front and from the back */
    for (const myr_hit *hit = hits.items; hits.count && hit < hits.items + hits.count; hit++) {
        const model_row *row = shown_row(m, hit->handle);
        bool on_an_edge = fmin(hit->barycentric[0], fmin(hit->barycentric[1], hit->barycentric[2])) < 1e-3;
        CHECK(side != (hit->front ? MYR_SIDE_BACK : MYR_SIDE_FRONT));
        CHECK(!met[row - m->rows][!hit->front] || on_an_edge || !(ray_in_cube(s, row, &ray, &local) < 1e-3));
        met[row - m->rows][!hit->front] = true;
        check_hit(s, row, &ray, hit);
    }
    EACH_LIVE_ROW(row, m) {
        double slack = model_is_shown(row) ? ray_in_cube(s, row, &ray, &local) : INFINITY, inner[2], outer[2];
        if (!(slack < 1e-3)) continue;
        cross_cube(&local, 1 - slack, inner);
        cross_cube(&local, 1 + slack, outer);
        for (int end = 0; end < 2 && inner[0] < inner[1]; end++) {
            bool within =
                fmin(inner[end], outer[end]) > ray.near_distance && fmax(inner[end], outer[end]) < ray.far_distance;
            if (within && side != (end ? MYR_SIDE_FRONT : MYR_SIDE_BACK)) CHECK(met[row - m->rows][end]);
        }
    }
    free(met);
    check_first_hit(s, &ray, side, hits);
    /* A ray that ends before it starts searches nothing, so the indices still wait for their update. */
    if (ray.near_distance <= ray.far_distance) check_indices(s);
}

void check_bounds(stage *s) {
    myr_box box, expected = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    myr_sphere bounds = {0}, loose = {0}, sphere;
    double reach = -1, loose_reach = -1, slack = 0, offset[3];
    CHECK_OK(myr_mesh_bounding_box(s->mesh, &box));
    if (!ATTEMPT(s->model, myr_mesh_bounding_sphere(s->mesh, &bounds))) return;
    if (!ATTEMPT(s->model, myr_mesh_loose_sphere(s->mesh, NULL, &loose))) return;
    EACH_LIVE_ROW(row, s->model) {
        const float *matrix = row->values;
        if (!is_finite_matrix(matrix)) continue;
        slack = fmax(slack, stage_sphere(s, matrix, (double[16])MYR_IDENTITY, &sphere));
        myr_subtract(sphere.center, bounds.center, offset);
        reach = fmax(reach, myr_length(offset) + sphere.radius);
        myr_subtract(sphere.center, loose.center, offset);
        loose_reach = fmax(loose_reach, myr_length(offset) + sphere.radius);
        for (int i = 0; i < 3; i++) {
            double half = (double)fabsf(matrix[i]) + fabsf(matrix[4 + i]) + fabsf(matrix[8 + i]);
            expected.min[i] = fmin(expected.min[i], matrix[12 + i] - half);
            expected.max[i] = fmax(expected.max[i], matrix[12 + i] + half);
        }
    }
    if (isinf(slack)) return;
    CHECK_NEAR(bounds.radius, reach, slack);
    /* It is the sphere around the box around the instances. */
    CHECK_AT_MOST(loose_reach, loose.radius + slack);
    CHECK_AT_MOST(loose.radius, (loose_reach < 0 ? -1 : loose_reach * sqrt(3)) + slack);
    for (int i = 0; i < 3; i++) {
        CHECK_NEAR(box.min[i], expected.min[i], slack);
        CHECK_NEAR(box.max[i], expected.max[i], slack);
    }
}
