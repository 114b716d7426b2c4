/* A mesh of cubes with all that it takes to draw it, for tests that spell out their own steps. */
#pragma once

#include "pools.h"
#include "recorder.h"

typedef struct rig {
    myr_pool *pool;
    myr_mesh *mesh;
    myr_material *material;
    myr_camera camera; /* at z = 10,000, so that it sees all near the origin */
    recorder *gpu;
} rig;

/* Takes over the pool. */
rig rig_create(myr_pool *pool, myr_language language);
void rig_destroy(rig *r);
myr_status rig_render(rig *r);
/* The same, checked. Returns the bytes uploaded. */
size_t rig_draw(rig *r);
void rig_use_material(rig *r, myr_material_desc desc);
/* Its red is `number`, by which a test knows its draws. */
myr_material *create_material(uint32_t number, bool blended);
void make_transparent(myr_material *material);
