/* A renderer outside the library, over a stage. Like a GPU, it has copies of the columns, and updates only the ranges
 * that it is told have changed. What it would then draw is checked against the model. */
#pragma once

#include "stage.h"

enum { CLIENT_COLUMNS = MYR_COLUMN_ATTRIBUTE + MYR_MAX_ATTRIBUTES };

typedef struct column_copy {
    float *values;
    uint32_t capacity, width;
} column_copy;

typedef struct client_list {
    myr_draw_list *list;
    column_copy copies[CLIENT_COLUMNS];
} client_list;

typedef struct client {
    stage *stage;
    myr_tracker *trackers[CLIENT_COLUMNS];
    column_copy tracked[CLIENT_COLUMNS];
    client_list levels[STAGE_LEVELS], mirror;
} client;

/* Takes over the stage. */
client *client_create(stage *s);
void client_destroy(client *c);
/* Takes the list's changes into its copies. */
void client_list_upload(const model *m, client_list *list);
/* From the copies. */
model_row client_list_row(const model *m, const client_list *list, uint32_t index);
void client_list_destroy(client_list *list);
/* One step of the stage, or one check of a tracker, the draw lists or the mirror. */
void client_step(client *c);
