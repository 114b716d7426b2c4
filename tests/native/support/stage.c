#include "stage.h"

#include "base/doubles.h"
#include "pools.h"
#include "spatial/mesh.h"

#include <stdlib.h>

void stage_choose_point(stage *s, double point[3]) {
    const model *m = s->model;
    const float *origin = m->rows[roll(m->count)].values + 12;
    float spread = (float[]){1e-3F, 1, 20}[roll(3)];
    bool anywhere = !roll(4) || !(fabsf(origin[0]) + fabsf(origin[1]) + fabsf(origin[2]) < 1e10F);
    for (int i = 0; i < 3; i++)
        point[i] = anywhere ? uniform(-SCENE_REACH, SCENE_REACH) : (double)origin[i] + uniform(-spread, spread);
    myr_transform(s->world, point, 1, point);
}

void stage_place_viewer(stage *s, uint32_t number) {
    viewer *eye = &s->viewers[number];
    bool flat = one_in(3);
    double near_plane = flat ? uniform(-20, 5) : uniform(0.1F, 5),
           far_plane = !flat && one_in(3) ? INFINITY : uniform(10, 400);
    double fov = uniform(5, 150), aspect = uniform(0.5F, 2), half = uniform(1, 150), position[3], target[3];
    CHECK_OK(
        flat ? myr_camera_orthographic(&eye->camera, -half * aspect, half * aspect, -half, half, near_plane, far_plane)
             : myr_camera_perspective(&eye->camera, fov, aspect, near_plane, far_plane));
    change_depth_range(&eye->camera, (myr_depth_range)choose(3));
    stage_choose_point(s, target);
    for (int i = 0; i < 3; i++) position[i] = target[i] + uniform(-60, 60);
    CHECK_OK(myr_camera_look_at(&eye->camera, position, target, (double[]){0, 1, 0}));
    eye->camera.id = number;

    double slope = flat ? 0 : tan(fov * acos(-1) / 360), offset = flat ? half : 0;
    const double planes[6][4] = {{1, 0, -slope * aspect, offset * aspect},
                                 {-1, 0, -slope * aspect, offset * aspect},
                                 {0, 1, -slope, offset},
                                 {0, -1, -slope, offset},
                                 {0, 0, -1, -near_plane},
                                 {0, 0, 1, far_plane}};
    memcpy(eye->planes, planes, sizeof planes);
    for (int i = 0; i < 6; i++) myr_normalize(eye->planes[i]);
}

stage *stage_create(model *m) {
    stage *s = allocate(1, sizeof *s);
    *s = (stage){.model = m,
                 .style = myr_style_defaults(),
                 .level_count = 1,
                 .flags = MYR_CULL_BLOCKS,
                 .world = MYR_IDENTITY,
                 .max_distance = INFINITY,
                 .zoom = 1};
    s->levels[0].geometry = create_cube(one_in(3) ? 4 : 1);
    for (uint32_t i = 1; i < STAGE_LEVELS; i++) s->levels[i].geometry = create_cube(1 + i);
    CHECK_OK(myr_mesh_create(m->pool, s->levels[0].geometry, &s->mesh));
    CHECK_OK(myr_material_create(&(myr_material_desc){0}, &s->material));
    for (uint32_t i = 0; i < STAGE_VIEWERS; i++) stage_place_viewer(s, i);
    /* Blocks split across the buffers of the first, and chunks can share them on the second. */
    s->recorders[0] = recorder_create(MYR_LANGUAGE_GLSL, m->most / 7 + 1);
    s->recorders[1] = recorder_create(MYR_LANGUAGE_WGSL, m->most * 8);
    s->recorders[0]->attributes_of = s->recorders[1]->attributes_of = m;
    return s;
}

void stage_destroy(stage *s) {
    recorder_destroy(s->recorders[0]);
    myr_material_destroy(s->material);
    for (uint32_t i = 0; i < STAGE_LEVELS; i++) myr_geometry_destroy(s->levels[i].geometry);
    myr_mesh_destroy(s->mesh);
    recorder_destroy(s->recorders[1]);
    model_destroy(s->model);
    free(s);
}

static void edit_world(stage *s) {
    float matrix[16];
    random_matrix(SCENE_UNIFORM, matrix);
    myr_widen(matrix, 16, s->world);
    if (one_in(4)) s->world[12] += 1e7;
    CHECK_OK(myr_mesh_set_world(s->mesh, s->world));
    for (uint32_t i = 0; i < STAGE_VIEWERS; i += 1 + roll(2)) stage_place_viewer(s, i);
}

static void edit_levels(stage *s) {
    s->level_count = 1 + choose(STAGE_LEVELS);
    for (uint32_t i = 1; i < STAGE_LEVELS; i++) {
        s->levels[i].distance = s->levels[i - 1].distance + uniform(1, 100);
        s->levels[i].hysteresis = one_in(2) ? uniform(0, 0.5F) : 0;
    }
    const myr_level backward[] = {s->levels[s->level_count - 1], s->levels[1]};
    CHECK_OK(myr_mesh_set_levels(s->mesh, backward, s->level_count - 1));
}

/* The sphere still holds the cube. */
static void edit_shape(stage *s) {
    myr_sphere sphere = {{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}, uniform(3.5F, 5)};
    CHECK_OK(myr_geometry_set_sphere(s->levels[choose(STAGE_LEVELS)].geometry, &sphere));
}

void stage_edit(stage *s) {
    switch (choose(16)) {
    case 0: edit_world(s); break;
    case 1: edit_levels(s); break;
    case 2: edit_shape(s); break;
    case 3: myr_mesh_release_caches(s->mesh); break;
    case 4:
    case 5:
    case 6: myr_mesh_set_flags(s->mesh, s->flags = choose(8)); break;
    case 7:
    case 8:
        s->style.transparent = one_in(2);
        s->style.side = (myr_side)choose(3);
        CHECK_OK(myr_material_set_style(s->material, &s->style));
        break;
    default: stage_place_viewer(s, choose(one_in(2) ? STAGE_VIEWERS : 1));
    }
}

void stage_edit_distances(stage *s) {
    if (one_in(2)) {
        s->max_distance = one_in(8) ? INFINITY : uniform(0, 200);
        CHECK_OK(myr_mesh_set_max_distance(s->mesh, s->max_distance));
        return;
    }
    s->zoom = one_in(2) ? 1 : uniform(0.25F, 4);
    s->has_origin = one_in(3);
    stage_choose_point(s, s->origin);
    myr_mesh_set_viewer(s->mesh, s->has_origin ? STAGE_VIEWERS : 0, s->origin[0], s->origin[1], s->origin[2], s->zoom);
}

void stage_check(stage *s) {
    static void (*const checks[])(stage *) = {check_frame, check_frame,     check_frame,        check_bounds,
                                              check_ray,   check_box_query, check_sphere_query, check_frustum_query};
    checks[choose(COUNT_OF(checks))](s);
}

void stage_step(stage *s) {
    switch (choose(8)) {
    case 0:
    case 1:
    case 2: stage_check(s); break;
    case 3: stage_edit(s); break;
    case 4: model_edit_few(s->model); break;
    default: model_edit(s->model);
    }
}

bool stage_is_indexed(const stage *s) {
    MYR_EACH(myr_block_index, index, s->mesh->indices, feed.cache.of_owner) {
        if (index->tree.nodes) return true;
    }
    return false;
}

double stage_sphere(const stage *s, const float matrix[16], const double world[16], myr_sphere *sphere) {
    double wide[16], offset[3];
    *sphere = myr_geometry_sphere(s->levels[0].geometry);
    for (uint32_t i = 1; i < s->level_count; i++) {
        myr_sphere other = myr_geometry_sphere(s->levels[i].geometry);
        myr_subtract(other.center, sphere->center, offset);
        sphere->radius = fmax(sphere->radius, myr_length(offset) + other.radius);
    }
    myr_widen(matrix, 16, wide);
    myr_transform(wide, sphere->center, 1, sphere->center);
    sphere->radius *= myr_stretch(wide);
    double size = myr_length(sphere->center) + sphere->radius, stretch = myr_stretch(world);
    myr_transform(world, sphere->center, 1, sphere->center);
    sphere->radius *= stretch;
    /* Squares of larger sizes overflow a float, and such instances need only leave the others alone. */
    return size < 1e15 ? (size + SCENE_REACH * 10) * stretch * 4e-6 : INFINITY;
}

verdict judge_gap(double gap, double slack) {
    return gap > slack ? MUST_MISS : gap < -slack ? MUST_TOUCH : MAY_TOUCH;
}

verdict stage_judge_frustum(const stage *s, const viewer *eye, const float matrix[16]) {
    myr_sphere sphere;
    double slack = stage_sphere(s, matrix, s->world, &sphere), gap = -INFINITY;
    myr_transform(eye->camera.view, sphere.center, 1, sphere.center);
    for (int i = 0; i < 6; i++) gap = fmax(gap, -myr_dot(eye->planes[i], sphere.center) - eye->planes[i][3]);
    return judge_gap(gap - sphere.radius, slack + myr_length(sphere.center) * 4e-6);
}

double stage_distance(const stage *s, const viewer *eye, const float matrix[16]) {
    double point[3];
    myr_widen(matrix + 12, 3, point);
    myr_transform(s->world, point, 1, point);
    if (s->has_origin) {
        myr_subtract(point, s->origin, point);
    } else {
        myr_transform(eye->camera.view, point, 1, point);
    }
    return myr_length(point) / s->zoom;
}

verdict stage_judge_drawing(const stage *s, const viewer *eye, const float matrix[16]) {
    myr_sphere sphere;
    verdict near_enough = judge_gap(stage_distance(s, eye, matrix) - s->max_distance, 1e-4);
    verdict in_view = isinf(stage_sphere(s, matrix, s->world, &sphere)) ? MAY_TOUCH : MUST_TOUCH;
    if (s->flags & (MYR_CULL_BLOCKS | MYR_CULL_INSTANCES)) in_view = stage_judge_frustum(s, eye, matrix);
    if (in_view == MUST_MISS && !(s->flags & MYR_CULL_INSTANCES)) in_view = MAY_TOUCH;
    return MYR_MIN(near_enough, in_view);
}
