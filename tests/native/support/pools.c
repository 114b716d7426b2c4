#include "pools.h"

#include "base/crc32.h"
#include "pool/snapshot.h"
#include "scenes.h"

#include <stdlib.h>

myr_pool *create_pool_of(myr_pool_desc desc) {
    myr_pool *pool;
    CHECK_OK(myr_pool_create(&desc, &pool));
    return pool;
}

myr_pool *create_pool(uint32_t chunk_size, double defragment_threshold) {
    myr_pool_desc desc = myr_pool_defaults();
    desc.chunk_size = chunk_size;
    desc.defragment_threshold = defragment_threshold;
    return create_pool_of(desc);
}

myr_pool *create_pool_with_models(void) {
    myr_pool_desc desc = myr_pool_defaults();
    myr_pool *pool;
    CHECK_OK(myr_pool_create_with_models(&desc, &pool));
    return pool;
}

myr_handle add_at(myr_pool *pool, float x, float y, float z) {
    float matrix[16];
    myr_handle handle;
    translation(x, y, z, matrix);
    CHECK_OK(myr_pool_add(pool, matrix, NULL, &handle));
    return handle;
}

myr_handle *add_line(myr_pool *pool, uint32_t count, const char *group) {
    myr_handle *handles = allocate(count, sizeof *handles);
    float *positions = allocate(count, 3 * sizeof *positions);
    for (size_t i = 0; i < count; i++) positions[i * 3] = (float)i;
    CHECK_OK(myr_pool_add_many(pool, &(myr_instance_data){.count = count, .positions = positions}, group, handles));
    free(positions);
    return handles;
}

void move_to(myr_pool *pool, myr_handle handle, float x, float y, float z) {
    float matrix[16];
    translation(x, y, z, matrix);
    CHECK_OK(myr_pool_set(pool, handle, MYR_COLUMN_MATRIX, matrix));
}

float x_of(const myr_pool *pool, myr_handle handle) {
    float matrix[16];
    CHECK_OK(myr_pool_get(pool, handle, MYR_COLUMN_MATRIX, matrix));
    return matrix[12];
}

myr_geometry *create_cube(uint32_t cuts) {
    static const uint32_t corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    uint32_t count = 6 * cuts * cuts * 6;
    float *positions = allocate(count, 3 * sizeof *positions);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t square = i / 6 % (cuts * cuts), face = i / 6 / (cuts * cuts), axis = face / 2;
        uint32_t u = square % cuts + corners[i % 6][0], v = square / cuts + corners[i % 6][1];
        float *position = positions + (size_t)i * 3, sign = face % 2 ? -1 : 1;
        position[axis] = sign;
        position[(axis + 1) % 3] = sign * (2 * (float)u / (float)cuts - 1);
        position[(axis + 2) % 3] = 2 * (float)v / (float)cuts - 1;
    }
    myr_geometry *cube;
    CHECK_OK(myr_geometry_create(&(myr_geometry_desc){.vertex_count = count, .positions = positions}, &cube));
    free(positions);
    return cube;
}

myr_camera camera_at(double x, double y, double z) {
    myr_camera camera = {0};
    CHECK_OK(myr_camera_perspective(&camera, 90, 1, 0.1, 1e6));
    CHECK_OK(myr_camera_look_at(&camera, (double[]){x, y, z}, (double[]){x, y, z - 1}, (double[]){0, 1, 0}));
    return camera;
}

void change_depth_range(myr_camera *camera, myr_depth_range range) {
    camera->depth_range = range;
    for (double *z = camera->projection + 2; z < camera->projection + 16; z += 4) {
        if (range == MYR_DEPTH_ZERO_TO_ONE) z[0] = (z[1] + z[0]) / 2;
        if (range == MYR_DEPTH_ONE_TO_ZERO) z[0] = (z[1] - z[0]) / 2;
    }
}

uint8_t *save_pool(myr_pool *pool, size_t *size) {
    CHECK_OK(myr_pool_serialized_size(pool, size));
    uint8_t *bytes = allocate(*size, 1);
    CHECK_OK(myr_pool_serialize(pool, bytes));
    return bytes;
}

void seal_snapshot(uint8_t *bytes, size_t size) {
    uint32_t word = (uint32_t)size;
    memcpy(bytes + offsetof(myr_snapshot_header, size), &word, sizeof word);
    word = myr_crc32(bytes + MYR_SNAPSHOT_CHECKED_FROM, size - MYR_SNAPSHOT_CHECKED_FROM);
    memcpy(bytes + offsetof(myr_snapshot_header, checksum), &word, sizeof word);
}
