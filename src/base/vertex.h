/* The one vertex format, which geometries store and the backends bind. */
#pragma once

#include <stddef.h>

typedef struct myr_vertex {
    float position[3], normal[3], uv[2], color[4];
} myr_vertex;

enum { MYR_VERTEX_FIELDS = 4 };

/* By shader location. */
static const struct {
    size_t offset;
    int floats;
} myr_vertex_fields[MYR_VERTEX_FIELDS] = {{offsetof(myr_vertex, position), 3},
                                          {offsetof(myr_vertex, normal), 3},
                                          {offsetof(myr_vertex, uv), 2},
                                          {offsetof(myr_vertex, color), 4}};
