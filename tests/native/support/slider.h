/* A model of one bone, whose motion is simple enough for a test to state each expected place. */
#pragma once

#include "check.h"
#include "pool/play.h"
#include "spatial/models.h"

/* At rest the bone is at the origin. */
enum {
    SLIDE, /* for 2 seconds, in 4 intervals, at x = 10 t */
    TURN,  /* for 1 second, in 1 interval, at y = 4, by a quarter turn about z */
    STILL, /* one frame, at z = 7 */
    SLIDER_CLIPS,
};

/* The joint's, and 9 frames of a joint and a bone. */
enum { SLIDER_POSE_TEXELS = 6, SLIDER_TEXELS = 7 + 9 * SLIDER_POSE_TEXELS };

typedef struct slider {
    myr_pool *pool; /* to destroy */
    myr_model model;
    myr_handle handle;
} slider;

/* `geometry` follows the bone as a rigid part, or is NULL. */
myr_status add_slider_model(myr_pool *pool, myr_geometry *geometry, myr_model *model);
/* A pool with that model, and one instance of it. */
slider create_slider(myr_geometry *geometry);
myr_handle add_instance_of(myr_pool *pool, myr_model model);
/* Gives the instance a pose with the bone at (x, 0, 0). */
myr_status pose_at(myr_pool *pool, myr_handle handle, float x);
void check_bone_at(const myr_pool *pool, myr_handle handle, double x, double y, double z);
/* With those that await a sweep. */
uint32_t stored_poses(const myr_pool *pool);
