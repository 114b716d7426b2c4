/* Bounds, rays and queries on a mesh with models, against brute force in doubles. */
#include "base/doubles.h"
#include "support/batched_scene.h"
#include "support/choices.h"
#include "support/pools.h"

enum { MOST_HITS = 4096 };

#define EACH_INSTANCE(each, s) \
    for (const plain_instance *(each) = (s)->instances; (each) < (s)->instances + (s)->count; (each)++)
#define EACH_PART(part, shape) \
    for (const plain_part *(part) = (shape)->parts; (part) < (shape)->parts + (shape)->part_count; (part)++)

static const myr_box EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
static uint32_t hits_seen, touches_seen;

static bool is_searched(const plain_part *part) {
    return part->level == 0 && part->passes & MYR_PASS_COLOR;
}

static void corner_of(const myr_box *box, int number, double corner[3]) {
    for (int axis = 0; axis < 3; axis++) corner[axis] = (number >> axis & 1 ? box->max : box->min)[axis];
}

static void enclose_box(const myr_box *box, const double matrix[16], myr_box *all) {
    for (int i = 0; i < 8; i++) {
        double corner[3];
        corner_of(box, i, corner);
        myr_transform(matrix, corner, 1, corner);
        for (int axis = 0; axis < 3; axis++) {
            all->min[axis] = fmin(all->min[axis], corner[axis]);
            all->max[axis] = fmax(all->max[axis], corner[axis]);
        }
    }
}

static void enclose_instance(const batched_scene *s, const plain_instance *instance, myr_box *all) {
    myr_box own = EMPTY;
    double matrix[16];
    EACH_PART(part, model_of(s, instance)) {
        myr_box box = box_of_soup(part->soup);
        if (part->passes & MYR_PASS_COLOR && part->soup->count) enclose_box(&box, part->matrix, &own);
    }
    myr_widen(instance->matrix, 16, matrix);
    if (own.min[0] <= own.max[0]) enclose_box(&own, matrix, all);
}

static void check_same_box(const myr_box *actual, const myr_box *expected) {
    bool empty = expected->min[0] > expected->max[0];
    CHECK_EQUAL(actual->min[0] > actual->max[0], empty);
    for (int axis = 0; !empty && axis < 3; axis++) {
        CHECK_NEAR(actual->min[axis], expected->min[axis], 1e-3);
        CHECK_NEAR(actual->max[axis], expected->max[axis], 1e-3);
    }
}

static void check_sphere_holds(const batched_scene *s, const plain_instance *instance, const myr_sphere *sphere) {
    EACH_PART(part, model_of(s, instance)) {
        for (uint32_t i = 0; i < 3 * part->soup->count; i++) {
            double point[3];
            myr_widen(part->soup->corners[i / 3][i % 3], 3, point);
            place_in_mesh(instance, part, point, point);
            myr_subtract(point, sphere->center, point);
            CHECK_AT_MOST(myr_length(point), sphere->radius + 1e-3);
        }
    }
}

static void check_bounds(batched_scene *s) {
    const plain_instance *one = &s->instances[roll(s->count)];
    myr_box box = EMPTY, all = EMPTY, own = EMPTY;
    myr_sphere sphere = {0}, of_subset = {0};
    SCENE_CALL(s, myr_mesh_bounding_sphere(s->mesh, &sphere));
    SCENE_CALL(s, myr_subset_loose_sphere(s->subset, &of_subset));
    EACH_INSTANCE(each, s) {
        enclose_instance(s, each, &all);
        check_sphere_holds(s, each, &sphere);
        if (each->in_subset && each->visible) check_sphere_holds(s, each, &of_subset);
    }
    SCENE_CALL(s, myr_mesh_bounding_box(s->mesh, &box));
    check_same_box(&box, &all);
    enclose_instance(s, one, &own);
    CHECK_OK(myr_mesh_bounds_of(s->mesh, &one->handle, 1, &box));
    check_same_box(&box, &own);
}

/* In the world, and on a triangle if the instance that it picks has any. */
static void choose_point(const batched_scene *s, double point[3]) {
    const plain_instance *instance = &s->instances[roll(s->count)];
    const plain_model *shape = model_of(s, instance);
    const plain_part *part = &shape->parts[shape->part_count ? roll(shape->part_count) : 0];
    memcpy(point, generous_sphere(s, instance).center, 3 * sizeof *point);
    if (!shape->part_count || !part->soup->count) return;
    triangle t = triangle_in_world(s, instance, part, roll(part->soup->count));
    for (int i = 0; i < 3; i++) point[i] = 0.2 * t.corners[0][i] + 0.3 * t.corners[1][i] + 0.5 * t.corners[2][i];
}

/* By the triangle's plane, and then the side of each edge. Returns NaN for a miss. */
static double distance_to(const triangle *t, const myr_ray *ray, bool *faces_ray) {
    double edges[3][3], normal[3], offset[3];
    for (int i = 0; i < 3; i++) myr_subtract(t->corners[(i + 1) % 3], t->corners[i], edges[i]);
    myr_cross(edges[0], edges[1], normal);
    myr_subtract(t->corners[0], ray->origin, offset);
    double distance = myr_dot(offset, normal) / myr_dot(ray->direction, normal);
    *faces_ray = myr_dot(ray->direction, normal) < 0;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) offset[k] = ray->origin[k] + distance * ray->direction[k] - t->corners[i][k];
        myr_cross(edges[i], offset, offset);
        if (myr_dot(offset, normal) < 0) return NAN;
    }
    return distance >= ray->near_distance && distance <= ray->far_distance ? distance : NAN;
}

static uint32_t expect_hits(const batched_scene *s, const myr_ray *ray, const uint8_t *sides, myr_hit *hits) {
    uint32_t count = 0;
    EACH_INSTANCE(each, s) {
        const plain_model *shape = model_of(s, each);
        EACH_PART(part, shape) {
            if (!each->visible || !is_searched(part) || sides[part->material] == MYR_SIDE_NONE) continue;
            bool turned = is_turned_over(each, part) != (myr_determinant(s->world) < 0), faces_ray;
            for (uint32_t i = part->triangles.first; i < part->triangles.end; i++) {
                triangle t = triangle_in_world(s, each, part, i);
                double distance = distance_to(&t, ray, &faces_ray);
                bool front = faces_ray != turned;
                if (isnan(distance) || sides[part->material] == (front ? MYR_SIDE_BACK : MYR_SIDE_FRONT)) continue;
                CHECK(count < MOST_HITS);
                hits[count++] = (myr_hit){.distance = distance,
                                          .handle = each->handle,
                                          .triangle = i,
                                          .front = front,
                                          .model = each->model,
                                          .part = (uint32_t)(part - shape->parts)};
            }
        }
    }
    return count;
}

static void check_is_among(const myr_hit *hit, myr_hits hits) {
    uint32_t matches = 0;
    for (const myr_hit *other = hits.items; other < hits.items + hits.count; other++) {
        if (other->handle != hit->handle || other->part != hit->part || other->triangle != hit->triangle) continue;
        CHECK_NEAR(other->distance, hit->distance, 1e-6);
        CHECK(other->model == hit->model && other->front == hit->front);
        matches++;
    }
    CHECK_EQUAL(matches, 1);
}

static void check_ray(batched_scene *s) {
    static myr_hit expected[MOST_HITS];
    myr_ray ray = {.near_distance = one_in(4) ? uniform(0, 50) : 0, .far_distance = one_in(4) ? 50.5 : INFINITY};
    float direction[3];
    choose_point(s, ray.origin);
    fill_unit(direction, 3);
    myr_widen(direction, 3, ray.direction);
    myr_normalize(ray.direction);
    for (int i = 0; i < 3; i++) ray.origin[i] -= 50 * ray.direction[i];
    myr_side side = (myr_side)choose(3);
    uint8_t sides[SCENE_MATERIALS];
    uint32_t given = choose(SCENE_MATERIALS + 1);
    for (uint32_t i = 0; i < SCENE_MATERIALS; i++) sides[i] = (uint8_t)(i < given ? choose(MYR_SIDE_NONE + 1) : side);
    SCENE_CALL(s, myr_mesh_set_sides(s->mesh, sides, given));

    myr_hits hits = {0};
    uint32_t count = expect_hits(s, &ray, sides, expected);
    double nearest = INFINITY;
    SCENE_CALL(s, myr_mesh_raycast(s->mesh, &ray, side, &hits));
    CHECK_EQUAL(hits.count, count);
    for (uint32_t i = 0; i < count; i++) {
        check_is_among(&expected[i], hits);
        nearest = fmin(nearest, expected[i].distance);
    }
    hits_seen += count;
    SCENE_CALL(s, myr_mesh_raycast_first(s->mesh, &ray, side, &hits));
    CHECK_EQUAL(hits.count, count > 0);
    if (!hits.count) return;
    CHECK_NEAR(hits.items->distance, nearest, 1e-6);
    check_is_among(hits.items, (myr_hits){expected, count});
}

/* The volume is `box`, which lies in `sphere`, or with NULL the sphere. */
static double gap_to_instance(const batched_scene *s, const plain_instance *instance, const myr_sphere *sphere,
                              const myr_box *box, bool exact) {
    hexahedron corners;
    double gap = INFINITY;
    for (int i = 0; box && i < 8; i++) corner_of(box, i, corners.corners[i]);
    EACH_PART(part, model_of(s, instance)) {
        for (uint32_t i = part->triangles.first; (!exact || is_searched(part)) && i < part->triangles.end; i++) {
            triangle t = triangle_in_world(s, instance, part, i);
            gap = fmin(gap, box ? gap_to_hexahedron(&t, &corners) : gap_to_sphere(&t, sphere));
        }
    }
    return gap;
}

static void check_found(const batched_scene *s, myr_found found, const myr_sphere *sphere, const myr_box *box,
                        bool exact) {
    uint32_t total = 0;
    EACH_INSTANCE(each, s) {
        uint32_t times = 0;
        for (uint32_t i = 0; i < found.count; i++) times += found.handles[i] == each->handle;
        myr_sphere around = generous_sphere(s, each);
        myr_subtract(around.center, sphere->center, around.center);
        bool possible = each->visible && myr_length(around.center) < around.radius + sphere->radius;
        double gap = possible ? gap_to_instance(s, each, sphere, box, exact) : INFINITY;
        CHECK_AT_MOST(times, possible && (!exact || gap < 1e-4));
        if (gap < -1e-4) CHECK_EQUAL(times, 1);
        total += times;
    }
    CHECK_EQUAL(found.count, total);
    touches_seen += exact ? total : 0;
}

static void check_query(batched_scene *s) {
    myr_sphere sphere = {.radius = uniform(0.1F, 15)};
    myr_box box;
    myr_found found = {0};
    bool exact = one_in(2), of_box = one_in(2);
    choose_point(s, sphere.center);
    for (int i = 0; i < 3; i++) {
        sphere.center[i] += uniform(-3, 3);
        box.min[i] = sphere.center[i] - sphere.radius / 2;
        box.max[i] = sphere.center[i] + sphere.radius / 2;
    }
    if (of_box) SCENE_CALL(s, (exact ? myr_mesh_query_box_exact : myr_mesh_query_box)(s->mesh, &box, &found));
    if (!of_box) SCENE_CALL(s, (exact ? myr_mesh_query_sphere_exact : myr_mesh_query_sphere)(s->mesh, &sphere, &found));
    check_found(s, found, &sphere, of_box ? &box : NULL, exact);
}

static void run(void (*check)(batched_scene *), uint32_t seeds, uint32_t steps, bool with_faults) {
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        batched_scene *s = batched_scene_create(seed, with_faults);
        for (uint32_t step = 0; step < steps; step++) {
            batched_scene_edit(s);
            if (s->count && one_in(2)) check(s);
        }
        batched_scene_destroy(s);
    }
}

TEST(bounds_go_by_each_instances_model) {
    run(check_bounds, 6, 150, false);
}

TEST(rays_hit_the_seen_parts_of_the_nearest_level_on_their_materials_sides) {
    hits_seen = 0;
    run(check_ray, 6, 200, false);
    CHECK(hits_seen > 300);
}

TEST(queries_find_the_instances_whose_models_touch_the_volume) {
    touches_seen = 0;
    run(check_query, 6, 200, false);
    CHECK(touches_seen > 50);
}

TEST(searches_among_models_are_right_after_each_failed_allocation) {
    uint32_t before = alloc_faults_count();
    run(check_bounds, 2, 60, true);
    run(check_ray, 2, 60, true);
    run(check_query, 2, 60, true);
    CHECK(alloc_faults_count() > before + 300);
}

TEST(a_hidden_instance_of_a_model_with_no_size_is_not_found) {
    myr_pool *pool = create_pool_with_models();
    myr_mesh *mesh;
    myr_model empty;
    myr_handle handle;
    myr_found found;
    CHECK_OK(myr_mesh_create(pool, NULL, &mesh));
    CHECK_OK(myr_pool_add_model(pool, &(myr_model_desc){0}, &empty));
    CHECK_OK(myr_pool_add_with_model(pool, empty, NULL, NULL, &handle));
    for (uint32_t visible = 0; visible < 2; visible++) {
        CHECK_OK(myr_pool_set(pool, handle, MYR_COLUMN_VISIBLE, &(float){(float)visible}));
        CHECK_OK(myr_mesh_query_sphere(mesh, &(myr_sphere){.radius = 1}, &found));
        CHECK_EQUAL(found.count, visible);
    }
    myr_mesh_destroy(mesh);
    myr_pool_destroy(pool);
}
