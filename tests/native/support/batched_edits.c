/* The random edits of a batched scene. */
#include "base/doubles.h"
#include "batched_scene.h"
#include "choices.h"
#include "pools.h"
#include "scenes.h"

#include <stdlib.h>

enum { MOST_AT_ONCE = 100 };

static void choose_placement(double matrix[16]) {
    float chosen[16];
    random_matrix(SCENE_UNIFORM, chosen);
    myr_widen(chosen, 16, matrix);
    for (int i = 12; i < 15; i++) matrix[i] /= 30;
    bool mirrored = one_in(4);
    for (int i = 0; mirrored && i < 3; i++) matrix[i] = -matrix[i];
}

static myr_part choose_part(const batched_scene *s, uint32_t level, plain_part *part) {
    const soup *shape = &s->soups[choose(SOUPS)];
    bool placed = one_in(4), whole = shape->count < 2 || one_in(2);
    uint32_t first = whole ? 0 : roll(shape->count), count = whole ? 0 : roll(shape->count - first);
    *part = (plain_part){.soup = shape,
                         .matrix = MYR_IDENTITY,
                         .triangles = {first, count ? first + count : shape->count},
                         .material = choose(SCENE_MATERIALS),
                         .level = level,
                         .passes = one_in(3) ? 1 + choose(2) : MYR_PASS_COLOR | MYR_PASS_SHADOW,
                         .first_index = 3 * roll(1000)};
    if (placed) choose_placement(part->matrix);
    return (myr_part){shape->geometry, placed || one_in(2) ? part->matrix : NULL, part->material, level, first, count};
}

static void add_model(batched_scene *s) {
    if (s->model_count == MOST_MODELS) return;
    plain_model *added = &s->models[s->model_count];
    myr_part parts[MOST_MODEL_PARTS];
    myr_part_extras extras[MOST_MODEL_PARTS];
    /* Runs of numbers share a kind, so that a scene is at times without levels, or all of limited distance. */
    uint32_t kind = (s->last_model / 16 + last_seed()) % 3;
    bool limited = kind == 1 || (kind == 2 && one_in(3));
    *added = (plain_model){.level_count = kind ? 1 + choose(MOST_MODEL_LEVELS) : 1,
                           .max_distance = limited ? uniform(50, 200) : INFINITY};
    for (uint32_t level = 0; level < added->level_count; level++) {
        if (level) added->levels[level].distance = added->levels[level - 1].distance + uniform(10, 80);
        if (level && one_in(3)) added->levels[level].hysteresis = uniform(0, 0.4F);
        for (uint32_t left = one_in(8) ? 0 : 1 + choose(2); left > 0; left--, added->part_count++) {
            plain_part *part = &added->parts[added->part_count];
            parts[added->part_count] = choose_part(s, level, part);
            extras[added->part_count] = (myr_part_extras){.passes = part->passes, .first_index = part->first_index};
        }
    }
    myr_model_desc desc = {parts, added->part_count, added->levels + 1, added->level_count - 1,
                           limited ? added->max_distance : 0};
    SCENE_CALL(s, myr_pool_add_model_with_extras(s->pool, &desc, extras, NULL, &added->number));
    CHECK(added->number > s->last_model);
    s->last_model = added->number;
    s->model_count++;
}

static void remove_model(batched_scene *s) {
    plain_model *gone = &s->models[roll(s->model_count)];
    uint32_t removed = 0, kept = 0;
    SCENE_CALL(s, myr_pool_remove_model(s->pool, gone->number, &removed));
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->instances[i].model != gone->number) s->instances[kept++] = s->instances[i];
    }
    CHECK_EQUAL(removed, s->count - kept);
    s->count = kept;
    memmove(gone, gone + 1, (size_t)(s->models + --s->model_count - gone) * sizeof *gone);
}

static myr_model any_model(const batched_scene *s) {
    return s->models[roll(s->model_count)].number;
}

static plain_instance new_instance(const batched_scene *s) {
    plain_instance made = {.model = any_model(s), .color = {1, 1, 1}, .opacity = 1, .visible = 1, .wind = {7, 8}};
    random_matrix(SCENE_UNIFORM, made.matrix);
    return made;
}

static void add_one(batched_scene *s) {
    if (s->count == MOST_SCENE_INSTANCES) return;
    plain_instance made = new_instance(s);
    bool colored = one_in(4);
    if (colored) fill_uniform(made.color, 3, 0, 1);
    SCENE_CALL(s, myr_pool_add_with_model(s->pool, made.model, made.matrix, colored ? made.color : NULL, &made.handle));
    s->instances[s->count++] = made;
}

static void add_many(batched_scene *s) {
    uint32_t wanted = roll(MOST_AT_ONCE), count = MYR_MIN(wanted, MOST_SCENE_INSTANCES - s->count);
    float matrices[MOST_AT_ONCE][16], visible[MOST_AT_ONCE];
    myr_model models[MOST_AT_ONCE];
    myr_handle handles[MOST_AT_ONCE] = {0};
    plain_instance *added = s->instances + s->count;
    bool hides = one_in(3);
    for (uint32_t i = 0; i < count; i++) {
        added[i] = new_instance(s);
        added[i].visible = visible[i] = !hides || roll(4) ? 1 : 0;
        models[i] = added[i].model;
        memcpy(matrices[i], added[i].matrix, sizeof *matrices);
    }
    myr_instance_data data = {.count = count, .matrices = *matrices};
    SCENE_CALL(s, myr_pool_add_with_models(s->pool, &data, hides ? visible : NULL, models, handles));
    for (uint32_t i = 0; i < count; i++) added[i].handle = handles[i];
    s->count += count;
}

static void update_many(batched_scene *s) {
    uint32_t first = roll(s->count), wanted = roll(MOST_AT_ONCE), count = MYR_MIN(wanted, s->count - first);
    float opacities[MOST_AT_ONCE];
    myr_model models[MOST_AT_ONCE];
    myr_handle handles[MOST_AT_ONCE];
    bool with_models = !one_in(4);
    fill_uniform(opacities, count, 0, 1);
    for (uint32_t i = 0; i < count; i++) {
        handles[i] = s->instances[first + i].handle;
        models[i] = with_models ? any_model(s) : s->instances[first + i].model;
    }
    myr_instance_data data = {.count = count, .opacities = opacities};
    SCENE_CALL(s, myr_pool_update_with_models(s->pool, handles, &data, NULL, with_models ? models : NULL));
    for (uint32_t i = 0; i < count; i++) {
        s->instances[first + i].model = models[i];
        s->instances[first + i].opacity = opacities[i];
    }
}

static void undo_and_redo(batched_scene *s, plain_instance *target) {
    plain_instance kept = *target;
    myr_instance record;
    CHECK_OK(myr_pool_take(s->pool, kept.handle, &record));
    CHECK_EQUAL(record.model, kept.model);
    *target = s->instances[--s->count];
    SCENE_CALL(s, myr_pool_restore(s->pool, &record, NULL));
    s->instances[s->count++] = kept;
}

static void edit_instance(batched_scene *s) {
    plain_instance *target = &s->instances[roll(s->count)], next = *target;
    switch (choose(8)) {
    case 0:
        next.model = any_model(s);
        SCENE_CALL(s, myr_pool_set_model(s->pool, next.handle, next.model));
        break;
    case 1:
        random_matrix(SCENE_UNIFORM, next.matrix);
        SCENE_CALL(s, myr_pool_set(s->pool, next.handle, MYR_COLUMN_MATRIX, next.matrix));
        break;
    case 2:
        next.visible = 1 - next.visible;
        SCENE_CALL(s, myr_pool_set(s->pool, next.handle, MYR_COLUMN_VISIBLE, &next.visible));
        break;
    case 3:
        fill_uniform(next.wind, 2, -1, 1);
        SCENE_CALL(s, myr_pool_set(s->pool, next.handle, MYR_COLUMN_ATTRIBUTE, next.wind));
        break;
    case 4:
        fill_uniform(next.color, 3, 0, 1);
        SCENE_CALL(s, myr_pool_set(s->pool, next.handle, MYR_COLUMN_COLOR, next.color));
        break;
    case 5: undo_and_redo(s, target); return;
    default: CHECK_OK(myr_pool_remove(s->pool, next.handle)); next = s->instances[--s->count];
    }
    *target = next;
}

static void choose_subset(batched_scene *s) {
    myr_handle handles[MOST_SCENE_INSTANCES];
    bool chosen[MOST_SCENE_INSTANCES] = {0};
    uint32_t count = 0, total = s->count;
    for (uint32_t i = 0; i < total; i++) {
        chosen[i] = !roll(4);
        if (chosen[i]) handles[count++] = s->instances[i].handle;
    }
    SCENE_CALL(s, myr_subset_set_handles(s->subset, handles, count));
    for (uint32_t i = 0; i < total; i++) s->instances[i].in_subset = chosen[i];
}

static void reload(batched_scene *s) {
    size_t size;
    uint8_t *bytes = save_pool(s->pool, &size);
    SCENE_CALL(s, myr_pool_deserialize(s->pool, bytes, size));
    free(bytes);
}

/* There and back, so that the models outlive the pool that they were added to. */
static void copy_twice(batched_scene *s) {
    myr_pool *other = create_pool(one_in(2) ? 8 : 0, 0.3);
    SCENE_CALL(s, myr_pool_copy(other, s->pool));
    SCENE_CALL(s, myr_pool_copy(s->pool, other));
    myr_pool_destroy(other);
}

static void edit_mesh(batched_scene *s) {
    switch (choose(10)) {
    case 0:
        choose_placement(s->world);
        CHECK_OK(myr_mesh_set_world(s->mesh, s->world));
        break;
    case 1:
        s->max_distance = one_in(3) ? uniform(50, 200) : INFINITY;
        CHECK_OK(myr_mesh_set_max_distance(s->mesh, s->max_distance));
        break;
    case 2: choose_subset(s); break;
    case 3: reload(s); break;
    case 4: copy_twice(s); break;
    case 5: myr_pool_defragment(s->pool); break;
    case 6: SCENE_CALL(s, myr_pool_shrink_to_fit(s->pool)); break;
    case 7: myr_mesh_release_caches(s->mesh); break;
    default: myr_mesh_set_flags(s->mesh, s->flags = choose(8));
    }
}

void batched_scene_edit(batched_scene *s) {
    uint32_t kind = s->model_count ? choose(20) : 0;
    if (kind < 2) {
        add_model(s);
    } else if (kind < 4) {
        (s->model_count > 4 || one_in(4) ? remove_model : add_model)(s);
    } else if (kind < 6) {
        add_one(s);
    } else if (kind < 7 || !s->count) {
        add_many(s);
    } else if (kind < 8) {
        update_many(s);
    } else {
        (kind < 15 ? edit_instance : edit_mesh)(s);
    }
}
