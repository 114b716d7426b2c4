/* The engine's calls into JavaScript, which host.js passes on to the bindings. */
#pragma once

#include "base/api.h"

/* Copies the floats to `destination` or four bytes past it, and returns which. */
const float *myr_host_read_field(uint32_t field, uint32_t first, uint32_t floats, float *destination);
void myr_host_instance_moved(void *user, uint32_t from, uint32_t to);
void myr_host_pixels_read(void *ticket, myr_status status, const uint8_t *rgba, uint32_t width, uint32_t height);
void myr_host_picked(void *ticket, myr_status status, uint32_t item, myr_handle handle);
void myr_host_instances_read(void *ticket, myr_status status, const myr_instance_data *data, double dropped);
void myr_host_prepare_pass(void *ticket, bool reversed);
void myr_host_restore_state(void *ticket);
void myr_host_failed(void *ticket, myr_status status, const char *message);
