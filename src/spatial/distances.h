/* How far instances are from the viewer, which decides their levels and whether they are drawn at all. */
#pragma once

#include "base/doubles.h"
#include "spatial/mesh.h"

typedef struct myr_distances {
    double to_viewer[16]; /* from the mesh's space to one with the viewer at its origin */
    double zoom;
} myr_distances;

/* For a view of the mesh through `camera`. */
myr_distances myr_distances_for(const myr_mesh *mesh, const myr_camera *camera);
/* Finds a sphere in world space that touches the sphere of every instance within `max_distance`, if there is one. */
bool myr_mesh_drawn_region(const myr_mesh *mesh, const myr_camera *camera, myr_sphere *region);
/* Drops those of the rows from `first` on that are at `max_distance` or beyond. */
void myr_drop_distant_rows(const myr_mesh *mesh, const myr_camera *camera, const myr_block *block, myr_words *rows,
                           uint32_t first);

/* Of a point in the mesh's space. */
static inline double myr_distance_to(const myr_distances *distances, const float point[3]) {
    double place[3];
    myr_widen(point, 3, place);
    myr_transform(distances->to_viewer, place, 1, place);
    return myr_length(place) / distances->zoom;
}

static inline double myr_distance_of(const myr_distances *distances, const myr_block *block, uint32_t row) {
    return myr_distance_to(distances, myr_block_matrix(block, row) + 12);
}

/* As in THREE.LOD: the level last drawn starts closer by its hysteresis. */
static inline uint32_t myr_level_at(const myr_level *levels, uint32_t count, double distance, uint32_t previous) {
    uint32_t level = 1;
    for (; level < count; level++) {
        const myr_level *next = &levels[level];
        if (!(distance >= next->distance * (level == previous ? 1 - next->hysteresis : 1))) break;
    }
    return level - 1;
}
