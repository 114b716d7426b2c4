/* Subsets against a plain list of who belongs where, between random edits of the pool and the mesh. */
#include "base/doubles.h"
#include "spatial/mirror.h"
#include "support/client.h"

#include <stdlib.h>

/* Part 0 is the instances in no subset. */
enum { PARTS = 4, MOST = 120, MOST_MEMBERS = 2 * MOST };

typedef struct member {
    myr_handle handle;
    uint32_t part;
} member;

typedef struct parts {
    stage *stage;
    model *model;
    myr_subset *subsets[PARTS];
    member members[MOST_MEMBERS];
    uint32_t member_count, members_drawn;
    client_list lists[PARTS][STAGE_LEVELS], mirrors[MOST];
    uint32_t mirror_count;
    bool drawn[MOST]; /* by the model's row */
} parts;

static uint32_t part_of(const parts *p, myr_handle handle) {
    for (uint32_t i = 0; i < p->member_count; i++) {
        if (p->members[i].handle == handle) return p->members[i].part;
    }
    return 0;
}

static void drop_part(parts *p, uint32_t part) {
    for (uint32_t i = p->member_count; i-- > 0;) {
        if (p->members[i].part == part) p->members[i] = p->members[--p->member_count];
    }
}

/* An instance belongs for as long as it is live, or may be restored. */
static void drop_removed(parts *p) {
    for (uint32_t i = p->member_count; i-- > 0;) {
        bool exists = model_find(p->model, p->members[i].handle);
        for (const model_record *r = p->model->records; r < p->model->records + COUNT_OF(p->model->records); r++)
            exists |= r->reserved && r->row.handle == p->members[i].handle;
        if (!exists) p->members[i] = p->members[--p->member_count];
    }
}

static void check_handles(parts *p, uint32_t part) {
    myr_found found = {0};
    uint32_t expected = 0;
    if (!ATTEMPT(p->model, myr_subset_handles(p->subsets[part], &found))) return;
    EACH_LIVE_ROW(row, p->model) expected += part_of(p, row->handle) == part;
    CHECK_EQUAL(found.count, expected);
    for (uint32_t i = 0; i < found.count; i++) {
        CHECK(model_find(p->model, found.handles[i]) && part_of(p, found.handles[i]) == part);
        CHECK(i == 0 || found.handles[i] > found.handles[i - 1]);
    }
}

static void check_sphere(parts *p, uint32_t part) {
    myr_sphere loose = {0}, sphere;
    double reach = -1, offset[3];
    if (!ATTEMPT(p->model, myr_subset_loose_sphere(p->subsets[part], &loose))) return;
    EACH_LIVE_ROW(row, p->model) {
        if (part_of(p, row->handle) != part || !is_finite_matrix(row->values)) continue;
        stage_sphere(p->stage, row->values, (double[16])MYR_IDENTITY, &sphere);
        myr_subtract(sphere.center, loose.center, offset);
        reach = fmax(reach, myr_length(offset) + sphere.radius);
    }
    CHECK_AT_MOST(reach, loose.radius + 1e-3);
    CHECK_AT_MOST(loose.radius, (reach < 0 ? -1 : reach * sqrt(3)) + 1e-3);
}

static void give_handles(parts *p, uint32_t part) {
    model *m = p->model;
    myr_handle handles[MOST];
    uint32_t count = 0;
    for (uint32_t left = choose(one_in(4) ? m->most : 8); left > 0; left--) {
        const model_row *row = model_choose(m);
        if (row) handles[count++] = row->handle;
    }
    if (one_in(8)) {
        handles[count] = UINT32_MAX;
        CHECK_REFUSED(myr_subset_set_handles(p->subsets[part], handles, count + 1), MYR_ERROR_STALE_HANDLE, "handles");
        return;
    }
    if (!ATTEMPT(m, myr_subset_set_handles(p->subsets[part], handles, count))) return;
    drop_part(p, part);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = 0;
        while (place < p->member_count && p->members[place].handle != handles[i]) place++;
        p->members[place] = (member){handles[i], part};
        p->member_count += place == p->member_count;
    }
}

static void edit_subset(parts *p) {
    uint32_t part = 1 + choose(PARTS - 1);
    if (!p->subsets[part] && !ATTEMPT(p->model, myr_subset_create(p->stage->mesh, &p->subsets[part]))) return;
    if (!one_in(6)) {
        give_handles(p, part);
        return;
    }
    myr_subset_destroy(p->subsets[part]);
    p->subsets[part] = NULL;
    drop_part(p, part);
}

static bool covers_pixels(const float matrix[16]) {
    return is_finite_matrix(matrix) && !is_zero_scale(matrix);
}

/* Each row that the list draws must be a shown instance of the part that nothing else has drawn. */
static void draw(parts *p, client_list *list, uint32_t part, const viewer *eye, uint32_t level) {
    const stage *s = p->stage;
    model *m = p->model;
    client_list_upload(m, list);
    for (uint32_t i = 0; i < myr_draw_list_count(list->list); i++) {
        model_row listed = client_list_row(m, list, i);
        uint32_t index = 0;
        if (!covers_pixels(listed.values)) continue;
        while (index < m->count && (p->drawn[index] || !model_is_shown(&m->rows[index]) ||
                                    !same_bytes(m->rows[index].values, listed.values, sizeof listed.values) ||
                                    part_of(p, m->rows[index].handle) != part))
            index++;
        CHECK(index < m->count);
        p->drawn[index] = true;
        p->members_drawn += part > 0;
        if (!eye) continue;
        double distance = stage_distance(s, eye, listed.values);
        CHECK_AT_MOST(s->levels[level].distance * (1 - s->levels[level].hysteresis), distance + 1e-4);
        if (level + 1 < s->level_count) CHECK_AT_MOST(distance, s->levels[level + 1].distance + 1e-4);
    }
}

static bool draw_part(parts *p, uint32_t part, const viewer *eye) {
    model *m = p->model;
    for (uint32_t level = 0; level < (eye ? p->stage->level_count : 1); level++) {
        client_list *list = &p->lists[part][level];
        myr_gather_desc desc = {eye ? &eye->camera : NULL, level, 0, p->stage->style.transparent, 0};
        if (!list->list) CHECK_OK(myr_draw_list_create(p->stage->mesh, UINT32_MAX, &list->list));
        FAIL_EACH_ALLOCATION(m->trial, myr_draw_list_gather_part(list->list, &desc, p->subsets[part]),
                             CHECK(!myr_draw_list_count(list->list)))
        if (ran_out(m->trial.status)) return false;
        CHECK_OK(m->trial.status);
        draw(p, list, part, eye, level);
    }
    return true;
}

static client_list *mirror_of(parts *p, myr_block *block) {
    for (uint32_t i = p->mirror_count; i-- > 0;) {
        if (myr_mirror_block(p->mirrors[i].list) == block) return &p->mirrors[i];
        if (myr_mirror_block(p->mirrors[i].list)) continue;
        client_list_destroy(&p->mirrors[i]);
        p->mirrors[i] = p->mirrors[--p->mirror_count];
    }
    CHECK(p->mirror_count < COUNT_OF(p->mirrors));
    client_list *mirror = &p->mirrors[p->mirror_count++];
    *mirror = (client_list){0};
    CHECK_OK(myr_mirror_create(p->stage->mesh, block, MYR_ALL_COLUMNS, &mirror->list));
    return mirror;
}

static bool draw_mirrors(parts *p) {
    MYR_EACH_BLOCK(block, p->model->pool) {
        client_list *mirror = mirror_of(p, block);
        if (!ATTEMPT(p->model, myr_mirror_update(mirror->list, 0))) return false;
        draw(p, mirror, 0, NULL, 0);
    }
    return true;
}

static void check_parts(parts *p) {
    const viewer chosen = p->stage->viewers[choose(one_in(2) ? STAGE_VIEWERS : 1)], *eye = one_in(2) ? &chosen : NULL;
    memset(p->drawn, 0, sizeof p->drawn);
    if (!(!eye && !one_in(3) ? draw_mirrors(p) : draw_part(p, 0, eye))) return;
    for (uint32_t part = 1; part < PARTS; part++) {
        if (!p->subsets[part]) continue;
        if (one_in(2)) check_sphere(p, part);
        if (!draw_part(p, part, eye)) return;
        check_handles(p, part);
    }
    EACH_LIVE_ROW(row, p->model) {
        if (!model_is_shown(row) || !covers_pixels(row->values)) continue;
        verdict expected = eye ? stage_judge_drawing(p->stage, eye, row->values) : MUST_TOUCH;
        CHECK(expected != (p->drawn[row - p->model->rows] ? MUST_MISS : MUST_TOUCH));
    }
}

/* The stage's own frames and queries know of no subsets, and must not differ for them. */
static void step(parts *p) {
    switch (choose(16)) {
    case 0:
    case 1: edit_subset(p); break;
    case 2:
    case 3:
    case 4:
    case 5: check_parts(p); break;
    case 6: (one_in(2) ? stage_edit_distances : stage_edit)(p->stage); break;
    case 7: (void (*[])(model *)){edit_save, edit_load, edit_take_or_restore}[choose(3)](p->model); break;
    case 8:
        (void (*[])(model *)){edit_add_attribute, edit_remove_attribute, model_edit, model_edit}[choose(4)](p->model);
        break;
    default: stage_step(p->stage);
    }
    drop_removed(p);
}

/* Returns how many times a member of a subset was drawn. */
static uint32_t run_program(uint32_t seed, uint32_t steps, uint32_t most, bool with_faults) {
    seed_choices(seed);
    parts *p = allocate(1, sizeof *p);
    p->model = model_create(random_desc(seed % 2, most), most, SCENE_UNIFORM);
    p->stage = stage_create(p->model);
    p->model->trial = (alloc_faults){.enabled = with_faults, .gives_up = seed % 3};
    for (uint32_t i = 0; i < steps; i++) step(p);
    model_check(p->model);
    stage_destroy(p->stage); /* and with it the subsets */
    for (uint32_t i = 0; i < PARTS * STAGE_LEVELS; i++) client_list_destroy(&p->lists[i % PARTS][i / PARTS]);
    for (uint32_t i = 0; i < p->mirror_count; i++) client_list_destroy(&p->mirrors[i]);
    uint32_t drawn = p->members_drawn;
    free(p);
    return drawn;
}

TEST(lists_and_mirrors_together_show_each_visible_instance_once_and_in_its_subset) {
    uint32_t members_drawn = 0;
    for (uint32_t seed = 1; seed <= 60; seed++) members_drawn += run_program(seed, 500, MOST, false);
    CHECK(members_drawn > 10000);
}

TEST(subsets_their_lists_and_mirrors_recover_from_each_failed_allocation) {
    uint32_t before = alloc_faults_count();
    for (uint32_t seed = 1; seed <= 14; seed++) run_program(seed, 200, 30, true);
    CHECK(alloc_faults_count() > before + 2000);
}
