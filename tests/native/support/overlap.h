/* How far a triangle is from a volume, by other methods than the library's. Each gap is negative for an overlap. */
#pragma once

#include "base/api.h"

typedef struct triangle {
    double corners[3][3];
} triangle;

/* A box or a frustum. Bit i of a corner's number tells at which end of axis i it is. */
typedef struct hexahedron {
    double corners[8][3];
} hexahedron;

/* The widest separation along any of the axes that can separate the two. */
double gap_to_hexahedron(const triangle *t, const hexahedron *volume);
double gap_to_sphere(const triangle *t, const myr_sphere *sphere);
