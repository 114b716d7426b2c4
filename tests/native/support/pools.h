/* Short ways to make pools and instances, for tests that spell out their own steps. */
#pragma once

#include "check.h"

/* `chunk_size` 0 gives a pool with indices. */
myr_pool *create_pool(uint32_t chunk_size, double defragment_threshold);
myr_pool *create_pool_of(myr_pool_desc desc);
myr_pool *create_pool_with_models(void);
myr_handle add_at(myr_pool *pool, float x, float y, float z);
/* Instance i stands at x = i. Returns the handles, to free(). */
myr_handle *add_line(myr_pool *pool, uint32_t count, const char *group);
void move_to(myr_pool *pool, myr_handle handle, float x, float y, float z);
float x_of(const myr_pool *pool, myr_handle handle);
/* A box from -1 to 1, with each face cut into `cuts` by `cuts` squares. */
myr_geometry *create_cube(uint32_t cuts);
/* At (x, y, z), looking down the z axis, with a field of view of 90 degrees. */
myr_camera camera_at(double x, double y, double z);
/* From the range that the library's own projections have. */
void change_depth_range(myr_camera *camera, myr_depth_range range);
/* Returns the snapshot, to free(). */
uint8_t *save_pool(myr_pool *pool, size_t *size);
/* Makes the size and the checksum in the header right. */
void seal_snapshot(uint8_t *bytes, size_t size);
