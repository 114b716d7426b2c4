#include "spatial/distances.h"

myr_distances myr_distances_for(const myr_mesh *mesh, const myr_camera *camera) {
    myr_distances distances = {.zoom = mesh->viewer.zoom};
    if (mesh->viewer.camera_id) {
        memcpy(distances.to_viewer, mesh->world, sizeof distances.to_viewer);
        myr_subtract(mesh->world + 12, mesh->viewer.position, distances.to_viewer + 12);
    } else {
        myr_multiply(camera->view, mesh->world, distances.to_viewer);
    }
    return distances;
}

bool myr_mesh_drawn_region(const myr_mesh *mesh, const myr_camera *camera, myr_sphere *region) {
    const myr_models *models = myr_models_of(mesh->pool);
    double shape[4], from_viewer[16] = MYR_IDENTITY, limit = mesh->max_distance;
    if (models && !models->unlimited) limit = fmin(limit, models->farthest);
    myr_widen(mesh->shape.sphere, 4, shape);
    /* Distances are those of the instances' origins, which a geometry's sphere need not hold. */
    if (limit == INFINITY || myr_length(shape) > shape[3] || (models && models->off_origin)) return false;
    memcpy(from_viewer + 12, mesh->viewer.position, sizeof mesh->viewer.position);
    if (!mesh->viewer.camera_id && !myr_invert(camera->view, from_viewer)) return false;
    memcpy(region->center, from_viewer + 12, sizeof region->center);
    region->radius = limit * mesh->viewer.zoom * myr_stretch(from_viewer);
    return true;
}

void myr_drop_distant_rows(const myr_mesh *mesh, const myr_camera *camera, const myr_block *block, myr_words *rows,
                           uint32_t first) {
    if (mesh->max_distance == INFINITY) return;
    myr_distances distances = myr_distances_for(mesh, camera);
    uint32_t kept = first;
    for (uint32_t i = first; i < rows->count; i++) {
        rows->items[kept] = rows->items[i];
        kept += myr_distance_of(&distances, block, rows->items[i]) < mesh->max_distance;
    }
    rows->count = kept;
}
