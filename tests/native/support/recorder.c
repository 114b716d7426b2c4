#include "recorder.h"

#include "render/render.h"

#include <stdlib.h>

typedef struct recorder_read {
    myr_readout_callback callback;
    void *user;
    myr_readout readout;
    uint8_t pixels[];
} recorder_read;

static const char SHADER[] = "$DEFINES$CONSTANTS\nvertex() {\n$VERTEX\n}\nfragment() {\n$FRAGMENT\n}\n";

/* Objects come from myr_alloc, so that allocation faults reach them too. */
static myr_status create(myr_gpu *gpu, myr_resource *resource, const void *content) {
    recorder *r = (recorder *)gpu;
    bool program = resource->kind == MYR_RESOURCE_PROGRAM;
    size_t bytes = program ? strlen(content) + 1 : resource->bytes;
    CHECK(bytes > 0);
    resource->object = myr_alloc(bytes, 1);
    if (!resource->object) return MYR_ERROR_GPU_MEMORY;
    memset(resource->object, 0x42, bytes); /* finite floats, so that a row never uploaded shows up as drawn */
    if (resource->kind == MYR_RESOURCE_TEXTURE) memcpy(resource->object, ((const myr_image *)content)->pixels, bytes);
    if (program) memcpy(resource->object, content, bytes);
    if (program) recorder_start_program(r, resource);
    r->state_is_changed |= !program;
    r->objects++;
    r->bytes += resource->bytes;
    return MYR_OK;
}

static void destroy(myr_resource *resource) {
    recorder *r = (recorder *)resource->gpu;
    r->objects--;
    r->bytes -= resource->bytes;
    myr_release(resource->object);
}

static char *bytes_of(const myr_resource *buffer, size_t offset, size_t bytes) {
    size_t alignment = buffer->kind == MYR_RESOURCE_MATRICES ? 16 : 4;
    CHECK(buffer->gpu && offset + bytes <= buffer->bytes && offset % alignment == 0 && bytes % alignment == 0);
    return (char *)buffer->object + offset;
}

static void write_bytes(myr_resource *buffer, size_t offset, const void *data, size_t bytes) {
    recorder *r = (recorder *)buffer->gpu;
    CHECK(buffer->kind < MYR_RESOURCE_TEXTURE);
    memcpy(bytes_of(buffer, offset, bytes), data, bytes);
    r->state_is_changed = true;
    r->written[buffer->kind] += bytes;
    r->writes += buffer->kind != MYR_RESOURCE_UNIFORMS;
}

/* Neither graphics API copies within one buffer. */
static void copy_bytes(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes) {
    CHECK(from != to && from->kind == to->kind && from->gpu == to->gpu);
    memcpy(bytes_of(to, to_offset, bytes), bytes_of(from, from_offset, bytes), bytes);
    recorder *r = (recorder *)to->gpu;
    r->state_is_changed = true;
    r->copied += bytes;
}

static void read_column(const myr_draw *draw, uint32_t start, size_t row, size_t width, float *value) {
    for (size_t i = 0; i < width; i++) value[i] = 1;
    if (start == UINT32_MAX) return;
    CHECK(draw->inputs[MYR_INPUT_EXTRAS]->kind == MYR_RESOURCE_WORDS);
    memcpy(value, bytes_of(draw->inputs[MYR_INPUT_EXTRAS], (start + row * width) * 4, width * 4), width * 4);
}

static uint32_t read_word(const myr_draw *draw, int input, size_t place) {
    uint32_t word;
    memcpy(&word, bytes_of(draw->inputs[input], place * 4, 4), 4);
    return word;
}

/* NULL if it would cover no pixel. */
static drawn_instance *read_row(recorder *r, const myr_draw *draw, const myr_uniforms *uniforms, uint32_t row) {
    model_row read = {0};
    memcpy(read.values, bytes_of(draw->inputs[MYR_INPUT_MATRICES], (size_t)row * 64, 64), 64);
    read_column(draw, uniforms->color_start, row, 3, model_value(&read, MYR_COLUMN_COLOR));
    read_column(draw, uniforms->opacity_start, row, 1, model_value(&read, MYR_COLUMN_OPACITY));
    read_column(draw, uniforms->visible_start, row, 1, model_value(&read, MYR_COLUMN_VISIBLE));
    for (uint32_t i = 0, words = 0; r->attributes_of && i < r->attributes_of->desc.attribute_count; i++) {
        uint32_t width = r->attributes_of->attributes[i].size;
        read_column(draw, words * uniforms->buffer_rows, row, width, model_value(&read, MYR_COLUMN_ATTRIBUTE + i));
        words += width;
    }
    if (!model_is_shown(&read) || is_zero_scale(read.values)) return NULL;
    drawn_instance *instance = &r->instances[r->instance_count++];
    *instance = (drawn_instance){.draw = r->draw_count, .pick_id = uniforms->first_pick_id + row};
    memcpy(instance->values, read.values, sizeof read.values);
    return instance;
}

static void read_instances(recorder *r, const myr_draw *draw, const myr_uniforms *uniforms) {
    CHECK(draw->instance_count > 0 || draw->arguments);
    CHECK(draw->inputs[MYR_INPUT_INDICES]->bytes == draw->index_count * sizeof(uint32_t));
    for (uint32_t i = uniforms->first; i < uniforms->first + draw->instance_count; i++)
        read_row(r, draw, uniforms, uniforms->listed ? read_word(draw, MYR_INPUT_LIST, i) : i);
    r->call_count++;
}

static void read_corner(const myr_draw *draw, size_t place, float corner[3]) {
    size_t vertex = read_word(draw, MYR_INPUT_INDICES, place);
    memcpy(corner, bytes_of(draw->inputs[MYR_INPUT_VERTICES], vertex * sizeof(myr_vertex), 12), 12);
}

static void read_part(recorder *r, const myr_draw *draw, const myr_uniforms *uniforms, uint32_t subdraw,
                      uint32_t number) {
    const myr_subdraws *all = draw->subdraws;
    bool glsl = r->backend.language == MYR_LANGUAGE_GLSL;
    size_t entry =
        (size_t)uniforms->listed * (glsl ? uniforms->first + subdraw : all->first_instances[subdraw] + number);
    uint32_t row = read_word(draw, MYR_INPUT_LIST, entry);
    if (glsl) row = row % 2 ? row / 2 : read_word(draw, MYR_INPUT_LIST, row / 2 + number);
    drawn_instance *part = read_row(r, draw, uniforms, row);
    if (!part) return;
    part->index_count = all->index_counts[subdraw];
    read_corner(draw, all->index_offsets[subdraw] / 4, part->first_corner);
    read_corner(draw, all->index_offsets[subdraw] / 4 + part->index_count - 1, part->last_corner);
    part->part_matrix[0] = part->part_matrix[5] = part->part_matrix[10] = 1;
    if (uniforms->listed == 1) return;
    size_t slot = read_word(draw, MYR_INPUT_LIST, entry + 1), bytes = sizeof part->part_matrix;
    memcpy(part->part_matrix, bytes_of(draw->inputs[MYR_INPUT_PARTS], slot * bytes, bytes), bytes);
}

static void read_parts(recorder *r, const myr_draw *draw, const myr_uniforms *uniforms) {
    const char *source = draw->inputs[MYR_INPUT_PROGRAM]->object;
    CHECK(strstr(source, "MYR_PARTS") && !strstr(source, "MYR_PARTS = false"));
    CHECK(!strstr(source, "MYR_MULTI_DRAW") == !r->gpu.has_multi_draw);
    CHECK(draw->subdraws->count > 0);
    for (uint32_t subdraw = 0; subdraw < draw->subdraws->count; subdraw++) {
        for (uint32_t i = 0; i < draw->subdraws->instance_counts[subdraw]; i++)
            read_part(r, draw, uniforms, subdraw, i);
    }
    r->call_count += r->gpu.has_multi_draw ? 1 : draw->subdraws->count;
}

static size_t count_instances(const myr_draw *draw) {
    size_t count = draw->instance_count;
    for (uint32_t i = 0; draw->subdraws && i < draw->subdraws->count; i++) count += draw->subdraws->instance_counts[i];
    return count;
}

static void note_pass(recorder *r, const myr_pass *pass) {
    const myr_resource *target = pass->target;
    CHECK(pass->host ? !target : target && target->gpu == &r->gpu);
    r->pass_before = r->pass;
    r->pass = (recorded_pass){.kind = target ? target->kind : MYR_RESOURCE_FRAME,
                              .draw_count = pass->draw_count,
                              .into_host = !target,
                              .loads = pass->loads,
                              .stores = pass->stores,
                              .reversed = pass->reversed};
    r->passes++;
    r->state_is_changed = true;
}

static void draw_pass(const myr_pass *pass) {
    recorder *r = (recorder *)pass->gpu;
    note_pass(r, pass);
    size_t instances = 0;
    for (uint32_t i = 0; i < pass->draw_count; i++) instances += count_instances(&pass->draws[i]);
    free(r->draws);
    free(r->instances);
    r->draws = allocate(pass->draw_count, sizeof *r->draws);
    r->instances = allocate(instances, sizeof *r->instances);
    r->instance_count = r->call_count = 0;
    memcpy(r->clear, pass->clear, sizeof r->clear);
    for (r->draw_count = 0; r->draw_count < pass->draw_count; r->draw_count++) {
        const myr_draw *draw = &pass->draws[r->draw_count];
        recorded_draw *record = &r->draws[r->draw_count];
        const size_t block = sizeof record->uniforms;
        *record = (recorded_draw){
            .state = draw->state, .program = draw->inputs[MYR_INPUT_PROGRAM]->serial, .index_count = draw->index_count};
        memcpy(&record->uniforms, bytes_of(pass->uniforms, r->draw_count * block, block), block);
        for (int input = 0; input < MYR_INPUT_COUNT; input++) {
            CHECK(input == MYR_INPUT_PARTS && !draw->subdraws ? !draw->inputs[input]
                                                              : draw->inputs[input]->gpu == &r->gpu);
        }
        CHECK((record->uniforms.first_pick_id != 0) == (r->pass.kind == MYR_RESOURCE_PICK));
        (draw->subdraws ? read_parts : read_instances)(r, draw, &record->uniforms);
    }
}

/* Frames are stored the awkward way: bottom row first, and blue first. */
static void read_target(myr_resource *target, myr_readout_callback callback, void *user) {
    recorder *r = (recorder *)target->gpu;
    size_t stride = (size_t)target->width * 4;
    recorder_read *read = allocate(1, sizeof *read + stride * target->height);
    uint8_t *top_row = read->pixels + stride * (target->height - 1);
    bool frame = target->kind != MYR_RESOURCE_PICK;
    *read = (recorder_read){callback, user, {top_row, -(ptrdiff_t)stride, frame, MYR_OK}};
    for (size_t y = 0; frame && y < target->height; y++) {
        for (size_t x = 0; x < target->width; x++)
            memcpy(top_row - y * stride + x * 4, (uint8_t[]){200, (uint8_t)y, (uint8_t)x, 255}, 4);
    }
    if (!frame && r->picked < r->instance_count) memcpy(top_row, &r->instances[r->picked].pick_id, 4);
    CHECK(!r->waiting);
    r->waiting = read;
    if (!r->reads_late) recorder_finish_read(r, true);
}

void recorder_finish_read(recorder *r, bool succeeds) {
    recorder_read *read = r->waiting;
    if (!read) return;
    r->waiting = NULL;
    read->callback(read->user, succeeds ? read->readout : (myr_readout){0});
    free(read);
}

static void shut_down(myr_gpu *gpu) {
    recorder *r = (recorder *)gpu;
    CHECK_EQUAL(r->objects, 0);
    r->shutdowns++;
}

static void restore_state(myr_gpu *gpu) {
    ((recorder *)gpu)->state_is_changed = false;
}

static recorder *create_recorder(myr_language language, uint32_t buffer_rows, bool is_guest) {
    recorder *r = allocate(1, sizeof *r);
    r->backend = (myr_backend){.language = language,
                               .create = create,
                               .destroy = destroy,
                               .write = write_bytes,
                               .copy = copy_bytes,
                               .draw = draw_pass,
                               .read = read_target,
                               .shut_down = shut_down,
                               .compile = recorder_compile_pass,
                               .finish_program = language == MYR_LANGUAGE_GLSL ? recorder_finish_program : NULL,
                               .restore_state = is_guest ? restore_state : NULL};
    r->gpu = (myr_gpu){.backend = &r->backend,
                       .is_guest = is_guest,
                       .max_texture_size = 256,
                       .max_matrix_bytes = (size_t)buffer_rows * 64,
                       .max_word_bytes = MYR_MAX((size_t)buffer_rows * 64, 1 << 15),
                       .max_buffer_bytes = 1 << 24};
    CHECK_OK(myr_renderer_create(&r->gpu, SHADER, &r->renderer));
    return r;
}

recorder *recorder_create(myr_language language, uint32_t buffer_rows) {
    recorder *r = create_recorder(language, buffer_rows, false);
    CHECK_OK(myr_renderer_resize(r->renderer, 4, 3));
    return r;
}

recorder *recorder_create_guest(myr_language language, uint32_t buffer_rows) {
    recorder *r = create_recorder(language, buffer_rows, true);
    r->host = (myr_host_target){.width = 4, .height = 3};
    return r;
}

void recorder_destroy(recorder *r) {
    myr_renderer_destroy(r->renderer);
    recorder_finish_read(r, false);
    recorder_finish_compile(r, MYR_ERROR_GPU_LOST);
    free(r->draws);
    free(r->instances);
    free(r);
}

size_t recorder_uploaded(const recorder *r) {
    size_t bytes = 0;
    for (int kind = 0; kind < MYR_RESOURCE_TEXTURE; kind++)
        bytes += kind == MYR_RESOURCE_UNIFORMS ? 0 : r->written[kind];
    return bytes;
}

myr_status recorder_render(recorder *r, const myr_render_item *items, uint32_t count, const myr_camera *camera) {
    uint32_t serials = r->gpu.serials;
    memset(r->written, 0, sizeof r->written);
    r->writes = r->copied = r->call_count = 0;
    myr_status status = r->gpu.is_guest ? myr_renderer_render_into(r->renderer, items, count, camera, &r->host)
                                        : myr_renderer_render(r->renderer, items, count, camera);
    CHECK(!r->gpu.is_guest || !r->state_is_changed);
    myr_render_info info = myr_renderer_info(r->renderer);
    CHECK(info.gpu_objects == r->objects && info.gpu_bytes == r->bytes);
    if (status != MYR_OK) return status;
    CHECK(info.draw_calls == r->call_count && info.bytes_copied == r->copied);
    /* A new texture arrives with its pixels. */
    CHECK(serials == r->gpu.serials ? info.bytes_uploaded == recorder_uploaded(r)
                                    : info.bytes_uploaded >= recorder_uploaded(r));
    return MYR_OK;
}

static void on_pick(void *user, myr_status status, uint32_t item, myr_handle handle) {
    pick_answer *answer = user;
    *answer = (pick_answer){answer->calls + 1, item, status, handle};
}

void recorder_pick(recorder *r, uint32_t instance, pick_answer *answer) {
    *answer = (pick_answer){0};
    r->picked = instance;
    myr_renderer_pick(r->renderer, 1, 2, on_pick, answer);
    CHECK(r->reads_late || answer->calls == 1);
    CHECK(!r->gpu.is_guest || !r->state_is_changed);
}
