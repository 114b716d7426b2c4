/* The random edits of a crowd. Its times, speeds and fades are binary fractions, which floats hold exactly. */
#include "choices.h"
#include "crowd.h"
#include "pool/records.h"
#include "pools.h"

#include <stdlib.h>

enum { MOST_IN_BULK = 4 };

static const plain_action RESTING = {MYR_CLIP_REST, 0, 1, true}, POSING = {MYR_CLIP_POSE, 0, 1, true};

static double roll_time(void) {
    return (double)roll(256) / 32 - 3;
}

static double roll_speed(void) {
    return (double)roll(17) / 4 - 2;
}

static int choose_clip(const character *c) {
    return c->clip_count && !one_in(6) ? (int)choose(c->clip_count) : MYR_CLIP_REST;
}

static member *choose_member(crowd *s) {
    return &s->members[choose(s->count)];
}

static void start(const crowd *s, member *m, plain_playback playback) {
    m->playback = playback;
    m->start = s->clock;
    m->has_pose = playback.current.clip == MYR_CLIP_POSE || playback.previous.clip == MYR_CLIP_POSE;
}

static void add(crowd *s) {
    if (s->count == MOST_MEMBERS) return;
    member m = {.kind = &s->characters[choose(CROWD_CHARACTERS)], .playback = only_playing(RESTING)};
    double matrix[16];
    roll_matrix(matrix, 25);
    myr_narrow(matrix, 16, m.matrix);
    CROWD_CALL(s, myr_pool_add_with_model(s->pool, m.kind->number, m.matrix, NULL, &m.handle));
    s->members[s->count++] = m;
}

static void remove_one(crowd *s) {
    member *m = choose_member(s);
    CROWD_CALL(s, myr_pool_remove(s->pool, m->handle));
    *m = s->members[--s->count];
}

static void advance(crowd *s) {
    double seconds = one_in(10) ? 40 * roll_time() : (double)roll(24) / 32 - 0.125;
    CHECK_OK(myr_pool_advance(s->pool, seconds));
    s->clock += seconds;
}

static void play(crowd *s) {
    member *m = choose_member(s);
    const myr_play asked = {choose_clip(m->kind), roll_time(), roll_speed(), (double[]){0, 0.5, 2, 8}[choose(4)],
                            roll(3)};
    CROWD_CALL(s, myr_pool_play(s->pool, m->handle, &asked));
    plain_action action = {(int)asked.clip, 0, asked.speed, asked.loop};
    action.time = time_in_clip(m->kind, &action, asked.time);
    plain_playback now = playback_now(s, m), next = only_playing(action);
    if (asked.fade > 0 && m->kind->bone_count) {
        next = (plain_playback){action, now.weight == 0 ? now.previous : now.current, 0, 1 / asked.fade};
        if (next.previous.clip == MYR_CLIP_POSE || (now.weight != 0 && now.weight != 1)) {
            m->pose = pose_now(s, m);
            next.previous = POSING;
        }
    }
    start(s, m, next);
}

static void set_pose(crowd *s) {
    member *m = choose_member(s);
    float transforms[MOST_BONES * MYR_TRANSFORM_FLOATS];
    if (!m->kind->bone_count) return;
    roll_transforms(m->kind, transforms);
    CROWD_CALL(s, myr_pool_set_pose(s->pool, m->handle, transforms));
    m->pose = read_pose(m->kind, transforms);
    start(s, m, only_playing(POSING));
}

static void play_many(crowd *s) {
    member *chosen[MOST_IN_BULK];
    myr_handle handles[MOST_IN_BULK];
    double clips[MOST_IN_BULK], times[MOST_IN_BULK], speeds[MOST_IN_BULK];
    const myr_plays plays = {MOST_IN_BULK, one_in(3) ? clips : NULL, one_in(2) ? times : NULL,
                             one_in(2) ? speeds : NULL};
    for (int i = 0; i < MOST_IN_BULK; i++) {
        chosen[i] = choose_member(s);
        handles[i] = chosen[i]->handle;
        clips[i] = choose_clip(chosen[i]->kind);
        times[i] = roll_time();
        speeds[i] = roll_speed();
    }
    CROWD_CALL(s, myr_pool_prepare_plays(s->pool, handles, NULL, &plays));
    fail_allocation_after(0);
    myr_pool_play_many(s->pool, handles, &plays);
    CHECK(allocation_failure_is_waiting());
    fail_allocation_after(-1);
    for (int i = 0; i < MOST_IN_BULK; i++) {
        plain_playback next = playback_now(s, chosen[i]);
        if (plays.clips) next = only_playing((plain_action){(int)clips[i], 0, 1, true});
        if (plays.times) next.current.time = time_in_clip(chosen[i]->kind, &next.current, times[i]);
        if (plays.speeds) next.current.speed = speeds[i];
        start(s, chosen[i], next);
    }
}

static plain_action action_for(const character *kind, plain_action action) {
    if (action.clip == MYR_CLIP_POSE || action.clip >= (int)kind->clip_count) action.clip = MYR_CLIP_REST;
    action.time = time_in_clip(kind, &action, action.time);
    return action;
}

static void change_kind(const crowd *s, member *m, const character *kind) {
    if (kind == m->kind) return;
    plain_playback now = playback_now(s, m);
    now.current = action_for(kind, now.current);
    now.previous = action_for(kind, now.previous);
    m->kind = kind;
    start(s, m, now);
}

static void set_models(crowd *s) {
    uint32_t first = choose(s->count), count = MYR_MIN(s->count - first, MOST_IN_BULK);
    const character *kinds[MOST_IN_BULK];
    myr_handle handles[MOST_IN_BULK];
    myr_model numbers[MOST_IN_BULK];
    for (uint32_t i = 0; i < count; i++) {
        kinds[i] = &s->characters[choose(CROWD_CHARACTERS)];
        handles[i] = s->members[first + i].handle;
        numbers[i] = kinds[i]->number;
    }
    CROWD_CALL(s, myr_pool_update_with_models(s->pool, handles, &(myr_instance_data){.count = count}, NULL, numbers));
    for (uint32_t i = 0; i < count; i++) change_kind(s, &s->members[first + i], kinds[i]);
}

static void set_model(crowd *s) {
    member *m = choose_member(s);
    const character *kind = &s->characters[choose(CROWD_CHARACTERS)];
    CROWD_CALL(s, myr_pool_set_model(s->pool, m->handle, kind->number));
    change_kind(s, m, kind);
}

static void defragment(crowd *s) {
    myr_pool_defragment(s->pool);
    if (one_in(2)) CROWD_CALL(s, myr_pool_shrink_to_fit(s->pool));
}

static void check_stored_poses(crowd *s) {
    uint32_t expected = 0;
    EACH_MEMBER(m, s) expected += m->has_pose;
    CHECK_EQUAL(stored_poses(s->pool), expected);
}

static void sweep(crowd *s) {
    myr_pool_drop_unused_poses(s->pool);
    check_stored_poses(s);
}

/* As the bindings do it: the record's own row of the playback column may name a pose that has gone. */
static myr_status restore(crowd *s, const member *m, myr_record record, const myr_playback *saved, const float *pose) {
    myr_playback_row row;
    float *values = record.values;
    MYR_TRY(myr_pool_playback_for_record(s->pool, m->kind->number, m->handle, saved, pose, m->kind->bone_count, &row));
    for (uint32_t column = 0; column < MYR_COLUMN_PLAYBACK; column++) values += record.widths[column];
    record.widths[MYR_COLUMN_PLAYBACK] = MYR_PLAYBACK_ROW_FLOATS;
    memcpy(values, &row, sizeof row);
    return myr_pool_restore_record(s->pool, &record, NULL);
}

static void take_and_restore(crowd *s) {
    member *place = choose_member(s), m = *place;
    plain_playback taken = playback_now(s, &m);
    float pose[MOST_BONES * MYR_TRANSFORM_FLOATS];
    myr_playback saved;
    myr_record record;
    CHECK_OK(myr_pool_get_playback(s->pool, m.handle, &saved, pose));
    CHECK_OK(myr_pool_take_record(s->pool, m.handle, &record));
    *place = s->members[--s->count];
    advance(s);
    if (one_in(2)) sweep(s);
    if (s->count && one_in(2)) set_pose(s);
    CROWD_CALL(s, restore(s, &m, record, &saved, pose));
    start(s, &m, taken);
    s->members[s->count++] = m;
}

/* There and back, so that the mesh keeps its pool. Clearing one of the two must leave the other its poses. */
static void copy(crowd *s) {
    myr_pool *other = create_pool(0, 0.3);
    CROWD_CALL(s, myr_pool_copy(other, s->pool));
    if (!s->faults.enabled) myr_pool_clear(s->pool);
    CROWD_CALL(s, myr_pool_copy(s->pool, other));
    myr_pool_clear(other);
    myr_pool_destroy(other);
}

static void save_and_load(crowd *s) {
    member *saved = allocate(MOST_MEMBERS, sizeof *saved);
    uint32_t count = s->count;
    size_t size;
    uint8_t *bytes = save_pool(s->pool, &size);
    for (uint32_t i = 0; i < count; i++) {
        saved[i] = s->members[i];
        saved[i].playback = playback_now(s, &saved[i]);
    }
    advance(s);
    set_pose(s);
    if (one_in(2)) remove_one(s);
    CROWD_CALL(s, myr_pool_deserialize(s->pool, bytes, size));
    memcpy(s->members, saved, sizeof s->members);
    s->count = count;
    EACH_MEMBER(m, s) start(s, m, m->playback);
    check_stored_poses(s);
    free(saved);
    free(bytes);
}

static void replace_model(crowd *s) {
    character *c = &s->characters[choose(CROWD_CHARACTERS)];
    uint32_t removed = 0, kept = 0;
    CROWD_CALL(s, myr_pool_remove_model(s->pool, c->number, &removed));
    EACH_MEMBER(m, s) {
        if (m->kind != c) s->members[kept++] = *m;
    }
    CHECK_EQUAL(removed, s->count - kept);
    s->count = kept;
    if (c->bone_count) check_stored_poses(s);
    roll_character(c, choose(MOST_BONES + 1), choose(MOST_CLIPS + 1));
    CROWD_CALL(s, add_character(s->pool, c));
}

static void clear(crowd *s) {
    if (!one_in(3)) return;
    myr_pool_clear(s->pool);
    s->count = 0;
    check_stored_poses(s);
}

void crowd_edit(crowd *s) {
    static const struct {
        void (*make)(crowd *);
        uint32_t in_hundred;
    } edits[] = {
        {add, 15},       {remove_one, 5}, {advance, 17},   {play, 28},         {set_pose, 8},
        {play_many, 4},  {set_model, 3},  {set_models, 2}, {sweep, 2},         {take_and_restore, 6},
        {defragment, 2}, {copy, 2},       {clear, 1},      {replace_model, 2}, {save_and_load, 3},
    };
    uint32_t chosen = 0;
    for (uint32_t left = s->count ? choose(100) : 0; left >= edits[chosen].in_hundred; chosen++)
        left -= edits[chosen].in_hundred;
    edits[chosen].make(s);
}
