#include "spatial/posed_instance.h"

#include "pool/play.h"

#include <cglm/vec3.h>

myr_status myr_posed_instance_create(myr_posed_instance *posed, const myr_pool *pool, uint32_t row) {
    posed->pose = NULL;
    posed->source = NULL;
    return pool->models && pool->models->animations ? myr_pool_pose_now(pool, row, &posed->pose) : MYR_OK;
}

static void drop_skinned(myr_posed_instance *posed) {
    if (!posed->source) return;
    myr_release(posed->skinned.vertices);
    myr_bitset_destroy(&posed->skinned.candidate_triangles);
    myr_bitset_destroy(&posed->moved);
    posed->source = NULL;
}

void myr_posed_instance_destroy(myr_posed_instance *posed) {
    drop_skinned(posed);
    myr_pose_release(posed->pose);
}

static myr_status start_skinned(myr_posed_instance *posed, const myr_geometry *source) {
    drop_skinned(posed);
    posed->source = source;
    posed->moved = (myr_bitset){0};
    posed->skinned = (myr_geometry){.vertices = myr_alloc(source->vertex_count, sizeof(myr_vertex)),
                                    .indices = source->indices,
                                    .vertex_count = source->vertex_count,
                                    .triangle_count = source->triangle_count,
                                    .skips_tree = true};
    return posed->skinned.vertices ? myr_bitset_create(&posed->moved, source->vertex_count) : MYR_ERROR_OUT_OF_MEMORY;
}

static void skin_vertex(const myr_pose *pose, const myr_influences *influences, myr_vertex from, myr_vertex *to) {
    float rows[MYR_AFFINE_FLOATS] = {0};
    for (int i = 0; i < MYR_INFLUENCES; i++) {
        if (influences->weights[i] == 0) continue;
        const float *joint = myr_pose_joint(pose, influences->joints[i]);
        for (int k = 0; k < MYR_AFFINE_FLOATS; k++) rows[k] += joint[k] * influences->weights[i];
    }
    *to = from;
    for (size_t axis = 0; axis < 3; axis++) {
        to->position[axis] = glm_vec3_dot(rows + 4 * axis, from.position) + rows[4 * axis + 3];
        to->normal[axis] = glm_vec3_dot(rows + 4 * axis, from.normal);
    }
}

static myr_status skin(myr_posed_instance *posed, const myr_geometry *source, myr_range triangles) {
    if (posed->source != source) MYR_TRY(start_skinned(posed, source));
    for (size_t i = (size_t)triangles.first * 3; i < (size_t)triangles.end * 3; i++) {
        uint32_t vertex = source->indices[i];
        if (myr_bitset_has(&posed->moved, vertex)) continue;
        myr_bitset_add(&posed->moved, vertex);
        skin_vertex(posed->pose, &source->influences[vertex], source->vertices[vertex],
                    &posed->skinned.vertices[vertex]);
    }
    return MYR_OK;
}

myr_status myr_posed_instance_place(myr_posed_instance *posed, const myr_model_part **part) {
    const myr_model_part *given = *part;
    if (!given->is_rigid && !given->geometry->influences) return MYR_OK;
    posed->part = *given;
    *part = &posed->part;
    if (!given->is_rigid) {
        posed->part.geometry = &posed->skinned;
        return skin(posed, given->geometry, given->triangles);
    }
    myr_widen_rows(myr_pose_joint(posed->pose, given->joint), posed->matrix);
    if (given->matrix) myr_multiply(posed->matrix, given->matrix, posed->matrix);
    posed->part.matrix = posed->matrix;
    return MYR_OK;
}
