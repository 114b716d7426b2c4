/* A mesh of animated models, beside plain structs that take the same random edits. */
#pragma once

#include "alloc_faults.h"
#include "character.h"
#include "slider.h"

enum { CROWD_CHARACTERS = 4, MOST_MEMBERS = 24 };

typedef struct plain_action {
    int clip;
    double time, speed;
    bool loop;
} plain_action;

typedef struct plain_playback {
    plain_action current, previous;
    double weight, fade_rate;
} plain_playback;

typedef struct member {
    myr_handle handle;
    const character *kind;
    float matrix[16];
    plain_playback playback; /* as of `start` */
    double start;
    plain_pose pose;
    bool has_pose; /* the pool keeps one for it, also after a fade from it has ended */
} member;

typedef struct crowd {
    myr_pool *pool;
    myr_mesh *mesh;
    alloc_faults faults;
    character characters[CROWD_CHARACTERS];
    member members[MOST_MEMBERS];
    uint32_t count;
    double clock;
} crowd;

#define EACH_MEMBER(each, s) for (member * (each) = (s)->members; (each) < (s)->members + (s)->count; (each)++)

/* Makes a call that must succeed in the end. Each failed allocation on the way must leave the crowd as it was. */
#define CROWD_CALL(s, call)                                        \
    do {                                                           \
        FAIL_EACH_ALLOCATION((s)->faults, call, crowd_compare(s)); \
        CHECK_OK((s)->faults.status);                              \
    } while (0)

crowd *crowd_create(uint32_t seed, bool with_faults);
void crowd_destroy(crowd *s);
/* One random edit of the models, the instances or the clock. */
void crowd_edit(crowd *s);
/* Checks that the pool holds what the plain structs do. */
void crowd_compare(crowd *s);
/* For each seed, makes that many edits, and calls `check` after each that leaves any instances. */
void crowd_run(void (*check)(crowd *), uint32_t seeds, uint32_t steps, bool with_faults);

/* Brought within the action's clip. */
double time_in_clip(const character *c, const plain_action *action, double time);
/* These two are as of the crowd's clock. */
plain_playback playback_now(const crowd *s, const member *m);
plain_pose pose_now(const crowd *s, const member *m);
/* In the mesh's space. */
void place_member_vertex(const member *m, const plain_pose *pose, uint32_t part, uint32_t vertex, double point[3]);

static inline plain_playback only_playing(plain_action action) {
    return (plain_playback){action, {MYR_CLIP_REST, 0, 1, true}, 1, 0};
}
