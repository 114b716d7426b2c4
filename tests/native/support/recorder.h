/* A backend with no GPU. It keeps the bytes of its buffers, and reads instances from them as the shaders do. */
#pragma once

#include "model.h"
#include "render/renderer.h"

typedef struct drawn_instance {
    uint32_t draw, pick_id;
    float values[MODEL_FLOATS]; /* as in a model's row */
    /* Of a part of a model. */
    uint32_t index_count;
    float first_corner[3], last_corner[3]; /* of its triangles, as the buffers have them */
    float part_matrix[12];                 /* by rows */
} drawn_instance;

typedef struct recorded_draw {
    myr_draw_state state;
    uint32_t index_count;
    myr_uniforms uniforms;
} recorded_draw;

typedef struct recorder {
    myr_gpu gpu;
    myr_backend backend;
    myr_renderer *renderer;

    /* For tests to set. */
    const model *attributes_of; /* the model whose attributes the draws have, or NULL */
    uint32_t picked;            /* which of the instances covers the picked pixel; none if there are fewer */
    bool reads_late;            /* reads wait for recorder_finish_read */

    /* The last pass. Instances that would cover no pixel are left out. */
    recorded_draw *draws;
    drawn_instance *instances;
    uint32_t draw_count, call_count, instance_count;
    float clear[4];

    /* Since the last recorder_render. */
    size_t written[MYR_RESOURCE_TEXTURE], writes, copied;

    uint32_t objects, programs_compiled, shutdowns;
    size_t bytes;
    myr_resource *last_program; /* its object is its source; a line that holds BROKEN does not compile */
    struct recorder_read *waiting;
} recorder;

/* `buffer_rows` is how many matrices one buffer may hold. Pixel (x, y) of a frame reads as x, y, 200, 255. */
recorder *recorder_create(myr_language language, uint32_t buffer_rows);
/* Checks that the renderer leaves no object behind. */
void recorder_destroy(recorder *r);
/* Renders, and checks the renderer's figures against what arrived here. */
myr_status recorder_render(recorder *r, const myr_render_item *items, uint32_t count, const myr_camera *camera);
/* Bytes written to all but the uniforms. */
size_t recorder_uploaded(const recorder *r);
void recorder_finish_read(recorder *r, bool succeeds);

typedef struct pick_answer {
    uint32_t calls, item;
    myr_status status;
    myr_handle handle;
} pick_answer;

/* Picks the pixel that instance number `instance` covers. */
void recorder_pick(recorder *r, uint32_t instance, pick_answer *answer);
