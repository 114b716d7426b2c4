#include "batched_scene.h"

#include "base/doubles.h"
#include "choices.h"
#include "pool/validate.h"

#include <stdlib.h>

static void fill_soup(soup *shape, uint32_t count, float offset) {
    shape->count = count;
    fill_uniform(&shape->corners[0][0][0], (size_t)MOST_SOUP_TRIANGLES * 9, offset - 2, offset + 2);
    myr_geometry_desc desc = {.vertex_count = 3 * count, .positions = &shape->corners[0][0][0]};
    CHECK_OK(myr_geometry_create(&desc, &shape->geometry));
}

batched_scene *batched_scene_create(uint32_t seed, bool with_faults) {
    seed_choices(seed);
    batched_scene *s = allocate(1, sizeof *s);
    *s = (batched_scene){
        .faults.enabled = with_faults, .flags = MYR_CULL_BLOCKS, .world = MYR_IDENTITY, .max_distance = INFINITY};
    fill_soup(&s->soups[0], 4, 0);
    fill_soup(&s->soups[1], MOST_SOUP_TRIANGLES, 0);
    fill_soup(&s->soups[2], 3, seed % 2 ? 6 : 0);
    fill_soup(&s->soups[3], 0, 0);
    myr_pool_desc desc = myr_pool_defaults();
    desc.capacity = seed % 3;
    desc.defragment_threshold = (double[]){0.3, 0, INFINITY}[seed / 2 % 3];
    desc.attribute_count = 1;
    desc.attributes = &(myr_attribute_desc){"wind", 2, {7, 8}};
    FAIL_EACH_ALLOCATION(s->faults, myr_pool_create_with_models(&desc, &s->pool), CHECK(!s->pool));
    CHECK_OK(s->faults.status);
    CHECK_OK(myr_mesh_create(s->pool, NULL, &s->mesh));
    CHECK_OK(myr_subset_create(s->mesh, &s->subset));
    return s;
}

void batched_scene_destroy(batched_scene *s) {
    for (uint32_t i = 0; i < SOUPS; i++) myr_geometry_destroy(s->soups[i].geometry);
    myr_mesh_destroy(s->mesh);
    myr_pool_destroy(s->pool);
    free(s);
}

static void compare_column(const batched_scene *s, myr_handle handle, uint32_t column, const float *expected,
                           size_t bytes) {
    float values[16];
    CHECK_OK(myr_pool_get(s->pool, handle, column, values));
    CHECK(same_bytes(values, expected, bytes));
}

static void compare_models(const batched_scene *s) {
    myr_model numbers[MOST_MODELS];
    myr_handle handles[MOST_SCENE_INSTANCES], all[MOST_SCENE_INSTANCES];
    CHECK_EQUAL(myr_pool_model_count(s->pool), s->model_count);
    CHECK_OK(myr_pool_models(s->pool, numbers));
    CHECK_OK(myr_pool_handles(s->pool, all));
    for (uint32_t i = 0; i < s->model_count; i++) {
        uint32_t count, expected = 0;
        CHECK_EQUAL(numbers[i], s->models[i].number);
        CHECK_OK(myr_pool_instances_of(s->pool, numbers[i], handles, &count));
        for (uint32_t k = 0; k < s->count; k++) {
            myr_model number;
            CHECK_OK(myr_pool_get_model(s->pool, all[k], &number));
            if (number == numbers[i]) CHECK(expected < count && handles[expected++] == all[k]);
        }
        CHECK_EQUAL(count, expected);
    }
}

void batched_scene_compare(batched_scene *s) {
    CHECK(!myr_pool_validate(s->pool));
    CHECK_EQUAL(myr_pool_instance_count(s->pool), s->count);
    for (const plain_instance *each = s->instances; each < s->instances + s->count; each++) {
        myr_model number;
        CHECK_OK(myr_pool_get_model(s->pool, each->handle, &number));
        CHECK_EQUAL(number, each->model);
        compare_column(s, each->handle, MYR_COLUMN_MATRIX, each->matrix, sizeof each->matrix);
        compare_column(s, each->handle, MYR_COLUMN_COLOR, each->color, sizeof each->color);
        compare_column(s, each->handle, MYR_COLUMN_OPACITY, &each->opacity, sizeof each->opacity);
        compare_column(s, each->handle, MYR_COLUMN_VISIBLE, &each->visible, sizeof each->visible);
        compare_column(s, each->handle, MYR_COLUMN_ATTRIBUTE, each->wind, sizeof each->wind);
    }
    compare_models(s);
}

const plain_model *model_of(const batched_scene *s, const plain_instance *instance) {
    const plain_model *found = s->models;
    while (found->number != instance->model) found++;
    return found;
}

uint32_t row_of(const batched_scene *s, const plain_instance *instance) {
    return myr_entry_row(myr_handles_entry(&s->pool->handles, instance->handle));
}

void place_in_mesh(const plain_instance *instance, const plain_part *part, const double point[3], double placed[3]) {
    double matrix[16];
    myr_widen(instance->matrix, 16, matrix);
    myr_transform(part->matrix, point, 1, placed);
    myr_transform(matrix, placed, 1, placed);
}

triangle triangle_in_world(const batched_scene *s, const plain_instance *instance, const plain_part *part,
                           uint32_t number) {
    triangle placed;
    for (int i = 0; i < 3; i++) {
        myr_widen(part->soup->corners[number][i], 3, placed.corners[i]);
        place_in_mesh(instance, part, placed.corners[i], placed.corners[i]);
        myr_transform(s->world, placed.corners[i], 1, placed.corners[i]);
    }
    return placed;
}

bool is_turned_over(const plain_instance *instance, const plain_part *part) {
    double origin[3], axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    place_in_mesh(instance, part, (double[3]){0}, origin);
    for (int i = 0; i < 3; i++) {
        place_in_mesh(instance, part, axes[i], axes[i]);
        myr_subtract(axes[i], origin, axes[i]);
    }
    myr_cross(axes[0], axes[1], axes[0]);
    return myr_dot(axes[0], axes[2]) < 0;
}

/* No vector grows by more than this. */
static double norm_of(const double m[16]) {
    return sqrt(myr_dot(m, m) + myr_dot(m + 4, m + 4) + myr_dot(m + 8, m + 8));
}

myr_sphere generous_sphere(const batched_scene *s, const plain_instance *instance) {
    const plain_model *shape = model_of(s, instance);
    double matrix[16], reach = 0;
    myr_sphere sphere;
    for (const plain_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        myr_box box = box_of_soup(part->soup);
        double own = fmax(myr_length(box.min), myr_length(box.max));
        reach = fmax(reach, myr_length(part->matrix + 12) + own * norm_of(part->matrix));
    }
    myr_widen(instance->matrix, 16, matrix);
    myr_transform(s->world, matrix + 12, 1, sphere.center);
    sphere.radius = 2 * reach * norm_of(matrix) * norm_of(s->world) + 1;
    return sphere;
}

myr_box box_of_soup(const soup *shape) {
    myr_box box = {0};
    for (uint32_t i = 0; i < 3 * shape->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double value = shape->corners[i / 3][i % 3][axis];
            box.min[axis] = i ? fmin(box.min[axis], value) : value;
            box.max[axis] = i ? fmax(box.max[axis], value) : value;
        }
    }
    return box;
}
