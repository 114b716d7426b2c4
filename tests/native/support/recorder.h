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
    uint32_t program; /* its serial */
    uint32_t index_count;
    myr_uniforms uniforms;
} recorded_draw;

typedef struct recorded_pass {
    myr_resource_kind kind; /* of its target, unless that is the host's */
    uint32_t draw_count;
    bool into_host, loads, stores, reversed;
} recorded_pass;

enum { MOST_COMPILED = 32 };

/* What was last given to the backend's `compile`. */
typedef struct recorded_compile {
    recorded_draw draws[MOST_COMPILED]; /* programs and states only */
    myr_pass pass;                      /* its own draws last only until it has ended */
    myr_done_callback callback;         /* NULL once it has */
    void *user;
} recorded_compile;

typedef struct recorder {
    myr_gpu gpu;
    myr_backend backend;
    myr_renderer *renderer;

    /* For tests to set. */
    const model *attributes_of; /* the model whose attributes the draws have, or NULL */
    uint32_t picked;            /* which of the instances covers the picked pixel; none if there are fewer */
    bool reads_late;            /* reads wait for recorder_finish_read */
    bool compiles_late;         /* errors wait for `finish_program`, and compiling ahead for recorder_finish_compile */
    myr_status finish_status;   /* what `finish_program` returns, which only GLSL has */
    myr_host_target host;       /* where a guest draws */

    /* The last pass. Instances that would cover no pixel are left out. */
    recorded_draw *draws;
    drawn_instance *instances;
    uint32_t draw_count, call_count, instance_count;
    float clear[4];
    recorded_pass pass, pass_before;

    /* Since the last recorder_render. */
    size_t written[MYR_RESOURCE_TEXTURE], writes, copied;

    uint32_t objects, programs_compiled, programs_finished, passes, compiles, shutdowns;
    uint32_t compiled_at_first_finish;
    bool state_is_changed; /* since the last `restore_state`, which only a guest has */
    recorded_compile compiled;
    size_t bytes;
    myr_resource *last_program; /* its object is its source; a line that holds BROKEN does not compile */
    struct recorder_read *waiting;
} recorder;

/* `buffer_rows` is how many matrices one buffer may hold. Pixel (x, y) of a frame reads as x, y, 200, 255. */
recorder *recorder_create(myr_language language, uint32_t buffer_rows);
/* Its host's target is 4 by 3. Its frames and picks are checked to restore the state. */
recorder *recorder_create_guest(myr_language language, uint32_t buffer_rows);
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

/* recorder_programs.c */

typedef struct compile_answer {
    uint32_t calls;
    myr_status status;
    char message[MYR_MAX_SHADER_ERROR];
} compile_answer;

/* Compiles ahead, for the host's target if it is a guest. Returns the status, if the answer has come. */
myr_status recorder_compile(recorder *r, const myr_render_item *items, uint32_t count, const myr_camera *camera,
                            compile_answer *answer);
void recorder_finish_compile(recorder *r, myr_status status);
/* Checks that each draw of the last pass has a program and a state that the last compiling had together. */
void recorder_check_was_compiled(const recorder *r);

/* For recorder.c. */
void recorder_start_program(recorder *r, myr_resource *program);
myr_status recorder_finish_program(myr_resource *program);
void recorder_compile_pass(const myr_pass *pass, myr_done_callback callback, void *user);
