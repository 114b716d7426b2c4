#include "spatial/model.h"

#include "base/doubles.h"
#include "kernels/baking.h"
#include "spatial/level_checks.h"

#include <cglm/vec3.h>

static const double IDENTITY[16] = MYR_IDENTITY;

static myr_status check_part(const myr_model_desc *desc, uint32_t i) {
    const myr_part *part = &desc->parts[i];
    if (!part->geometry) return myr_fail_at(MYR_ERROR_OUT_OF_RANGE, "geometry (not NULL) of parts", i, 0);
    if (part->matrix) MYR_TRY(myr_check_doubles("part.matrix", part->matrix, 16));
    if (part->material >= MYR_MAX_PARTS)
        return myr_fail_at(MYR_ERROR_OUT_OF_RANGE, "material (under 2097152) of parts", i, part->material);
    if (part->level > desc->level_count || (i && part->level < part[-1].level))
        return myr_fail_at(MYR_ERROR_OUT_OF_RANGE, "level (rising, at most level_count) of parts", i, part->level);
    double end = (double)part->first_triangle + part->triangle_count;
    if (end <= part->geometry->triangle_count) return MYR_OK;
    return myr_fail_at(MYR_ERROR_OUT_OF_RANGE, "end of the triangles (within the geometry) of parts", i, end);
}

static myr_status check_desc(const myr_model_desc *desc) {
    MYR_TRY(myr_check_max_distance(desc->max_distance));
    MYR_TRY(myr_check_level_count(desc->level_count));
    for (uint32_t i = 0; i < desc->level_count; i++) {
        const myr_model_level *level = &desc->levels[i];
        MYR_TRY(myr_check_level(level->distance, level->hysteresis));
        if (i && level->distance < level[-1].distance)
            return myr_fail_at(MYR_ERROR_OUT_OF_RANGE, "distance (rising) of levels", i, level->distance);
    }
    for (uint32_t i = 0; i < desc->part_count; i++) MYR_TRY(check_part(desc, i));
    return MYR_OK;
}

static bool has_matrix(const myr_part *part) {
    for (int i = 0; part->matrix && i < 16; i++) {
        if (part->matrix[i] != IDENTITY[i]) return true;
    }
    return false;
}

static void copy_levels(myr_model_data *model, const myr_model_desc *desc) {
    model->level_count = desc->level_count + 1;
    model->max_distance = desc->max_distance > 0 ? desc->max_distance : INFINITY;
    model->by_distance = desc->level_count || model->max_distance < INFINITY;
    for (uint32_t i = 0; i < desc->level_count; i++) {
        model->levels[i + 1] = (myr_level){NULL, desc->levels[i].distance, desc->levels[i].hysteresis};
        model->has_hysteresis |= desc->levels[i].hysteresis > 0;
    }
    for (uint32_t level = 0, part = 0; level < model->level_count; level++) {
        while (part < desc->part_count && desc->parts[part].level == level) part++;
        model->level_starts[level + 1] = part;
    }
}

static void copy_parts(myr_model_data *model, const myr_model_desc *desc, const myr_part_extras *extras) {
    double *matrix = model->matrices;
    for (uint32_t i = 0; i < desc->part_count; i++) {
        const myr_part *given = &desc->parts[i];
        myr_model_part *part = &model->parts[model->part_count++];
        *part = (myr_model_part){
            .geometry = myr_retain(given->geometry),
            .triangles = {given->first_triangle, given->triangle_count ? given->first_triangle + given->triangle_count
                                                                       : given->geometry->triangle_count},
            .material = given->material,
            .passes = extras ? extras[i].passes : MYR_PASS_COLOR | MYR_PASS_SHADOW,
            .first_index = extras ? extras[i].first_index : 0,
            .joint = extras ? extras[i].joint : 0,
            .is_rigid = extras && extras[i].is_rigid,
        };
        model->has_matrices |= part->is_rigid;
        if (!has_matrix(given)) continue;
        part->matrix = memcpy(matrix, given->matrix, sizeof IDENTITY);
        myr_make_affine(matrix);
        part->mirrored = myr_determinant(matrix) < 0;
        model->has_matrices = true;
        model->has_mirrored_parts |= part->mirrored;
        matrix += 16;
    }
}

/* The bounds of the part's whole geometry, in the model's space. */
static void place_bounds(const myr_model_part *part, float sphere[4], myr_extent *box) {
    float matrix[16];
    myr_narrow(part->matrix ? part->matrix : IDENTITY, 16, matrix);
    myr_transform_spheres(matrix, 1, part->geometry->sphere, sphere);
    myr_enclose_boxes(matrix, 1, &part->geometry->box, box);
}

/* The sphere is centred on the box around the parts' spheres, so that of a single part is its own. */
static void enclose_parts(myr_model_data *model) {
    myr_extent spheres = MYR_EMPTY_EXTENT, unseen = MYR_EMPTY_EXTENT;
    float sphere[4];
    model->box = MYR_EMPTY_EXTENT;
    for (myr_model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        bool seen = part->passes & MYR_PASS_COLOR && part->geometry->vertex_count;
        place_bounds(part, sphere, seen ? &model->box : &unseen);
        myr_enclose_spheres(sphere, 1, &spheres);
        glm_vec3_copy(sphere, part->center);
    }
    if (spheres.min[0] <= spheres.max[0]) glm_vec3_center(spheres.min, spheres.max, model->sphere);
    for (uint32_t i = 0; i < model->part_count; i++) {
        place_bounds(&model->parts[i], sphere, &unseen);
        model->sphere[3] = fmaxf(model->sphere[3], myr_reach(sphere, 1, model->sphere));
    }
}

/* A skinned vertex lies among the places that its joints would each take it to, so each bone's bounds hold it. */
static void add_vertices_to_bones(myr_skeleton *skeleton, const myr_model_part *part) {
    const myr_geometry *geometry = part->geometry;
    for (size_t i = 0; i < (size_t)geometry->vertex_count * MYR_INFLUENCES; i++) {
        const myr_influences *influences = &geometry->influences[i / MYR_INFLUENCES];
        if (influences->weights[i % MYR_INFLUENCES] == 0) continue;
        const myr_joint *joint = &skeleton->joints[influences->joints[i % MYR_INFLUENCES]];
        myr_bone *bone = &skeleton->bones[joint->bone];
        double place[3];
        float point[4] = {0};
        myr_widen(geometry->vertices[i / MYR_INFLUENCES].position, 3, place);
        myr_transform(joint->after, place, 1, place);
        myr_narrow(place, 3, point);
        myr_bone_add_sphere(bone, point);
        if (part->passes & MYR_PASS_COLOR) myr_enclose_spheres(point, 1, &bone->box);
    }
}

/* A rigid part is sorted and wound as in the rest pose. */
static void add_part_to_bone(myr_skeleton *skeleton, myr_model_part *part) {
    uint32_t number = part->is_rigid ? skeleton->joints[part->joint].bone : skeleton->bone_count;
    myr_bone *bone = &skeleton->bones[number];
    myr_extent unseen = MYR_EMPTY_EXTENT;
    double rest[16], center[3];
    float sphere[4];
    if (!part->geometry->vertex_count) return;
    place_bounds(part, sphere, part->passes & MYR_PASS_COLOR ? &bone->box : &unseen);
    myr_bone_add_sphere(bone, sphere);
    myr_skeleton_bone_matrix(skeleton, &(myr_blend){.current = myr_skeleton_rest(skeleton), .weight = 1}, number, rest);
    myr_widen(sphere, 3, center);
    myr_transform(rest, center, 1, center);
    myr_narrow(center, 3, part->center);
    part->mirrored ^= myr_determinant(rest) < 0;
}

/* Its bounds take the place of those of the parts as they stand. They rely on two things: a skinned part's matrix
 * undoes its joints' `before`, and a rigid part's joint is its bone alone. */
static myr_status add_skeleton(myr_model_data *model, const myr_skeleton_desc *desc) {
    MYR_TRY(myr_skeleton_create(desc, &model->skeleton));
    for (myr_model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        bool repeats = part > model->parts && part->geometry == part[-1].geometry && part->passes == part[-1].passes;
        if (!part->geometry->influences) {
            add_part_to_bone(model->skeleton, part);
        } else if (!repeats) {
            add_vertices_to_bones(model->skeleton, part);
        }
        model->has_mirrored_parts |= part->mirrored;
    }
    MYR_TRY(myr_skeleton_bake(model->skeleton));
    model->box = model->skeleton->box;
    memcpy(model->sphere, model->skeleton->sphere, sizeof model->sphere);
    /* Skinned vertices may be stored in any space, as quantised ones are, so their own centre says nothing. */
    for (myr_model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        if (part->geometry->influences) glm_vec3_copy(model->sphere, part->center);
    }
    return MYR_OK;
}

myr_status myr_model_create(const myr_model_desc *desc, const myr_part_extras *extras,
                            const myr_skeleton_desc *skeleton, myr_model_data **model) {
    MYR_TRY(check_desc(desc));
    uint32_t matrix_count = 0;
    for (uint32_t i = 0; i < desc->part_count; i++) matrix_count += has_matrix(&desc->parts[i]);
    myr_model_data *created = myr_alloc_zeroed(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->levels = myr_alloc_zeroed(desc->level_count + 1, sizeof *created->levels);
    created->parts = myr_alloc(desc->part_count, sizeof *created->parts);
    created->matrices = myr_alloc(matrix_count, sizeof IDENTITY);
    if (!created->levels || !created->parts || !created->matrices) {
        myr_model_release(created);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    copy_levels(created, desc);
    copy_parts(created, desc, extras);
    enclose_parts(created);
    myr_status status = skeleton ? add_skeleton(created, skeleton) : MYR_OK;
    if (status == MYR_OK) {
        *model = created;
    } else {
        myr_model_release(created);
    }
    return status;
}

void myr_model_release(myr_model_data *model) {
    if (model && !myr_is_shared(model)) {
        for (uint32_t i = 0; model->parts && i < model->part_count; i++) myr_geometry_release(model->parts[i].geometry);
        myr_skeleton_release(model->skeleton);
        myr_release(model->levels);
        myr_release(model->parts);
        myr_release(model->matrices);
    }
    myr_release(model);
}
