/* Queries that go by triangles, against a pass over every triangle of every instance. */
#include "base/doubles.h"
#include "support/overlap.h"
#include "support/rig.h"

enum { INSTANCES = 40, MOST_TRIANGLES = 100 /* enough for a tree */ };

typedef struct scene {
    myr_pool *pool;
    myr_mesh *mesh;
    myr_handle handles[INSTANCES];
    bool hidden[INSTANCES];
    uint32_t triangle_count;
    triangle placed[INSTANCES][MOST_TRIANGLES]; /* in the world */
    alloc_faults trial;
    uint32_t found, near_misses; /* the latter are found by their spheres */
} scene;

/* Mirrored, sheared, and flattened along any number of axes. */
static void awkward_matrix(float matrix[16]) {
    random_matrix(SCENE_UNIFORM, matrix);
    fill_uniform(matrix + 12, 3, -10, 10);
    float mirror = one_in(2) ? -1 : 1, shear = one_in(2) ? uniform(-3, 3) : 0;
    for (int i = 0; i < 3; i++) matrix[i] = matrix[i] * mirror + matrix[8 + i] * shear;
    while (one_in(3)) memset(matrix + 4 * roll(3), 0, 3 * sizeof *matrix);
}

static void place(scene *s, uint32_t instance, const float *positions, const double world[16]) {
    float matrix[16];
    double wide[16];
    awkward_matrix(matrix);
    myr_widen(matrix, 16, wide);
    CHECK_OK(myr_pool_add(s->pool, matrix, NULL, &s->handles[instance]));
    s->hidden[instance] = one_in(10);
    if (s->hidden[instance]) CHECK_OK(myr_pool_set(s->pool, s->handles[instance], MYR_COLUMN_VISIBLE, (float[]){0}));
    for (uint32_t i = 0; i < s->triangle_count * 3; i++) {
        double *corner = s->placed[instance][i / 3].corners[i % 3];
        myr_widen(positions + i * 3, 3, corner);
        myr_transform(wide, corner, 1, corner);
        myr_transform(world, corner, 1, corner);
    }
}

static void fill_scene(scene *s, uint32_t seed) {
    float positions[MOST_TRIANGLES * 9], matrix[16];
    double world[16] = MYR_IDENTITY;
    myr_geometry *geometry;
    s->pool = create_pool(seed % 2 ? 4 : 0, INFINITY);
    s->triangle_count = (uint32_t[]){1, 6, MOST_TRIANGLES}[seed % 3];
    float size = s->triangle_count == MOST_TRIANGLES ? 0.4F : 3;
    for (uint32_t i = 0; i < s->triangle_count * 9; i++)
        positions[i] = i % 9 < 3 ? uniform(-2, 4) : positions[i - 3] + uniform(-size, size);
    CHECK_OK(myr_geometry_create(&(myr_geometry_desc){.vertex_count = s->triangle_count * 3, .positions = positions},
                                 &geometry));
    CHECK_OK(myr_mesh_create(s->pool, geometry, &s->mesh));
    myr_geometry_destroy(geometry);
    awkward_matrix(matrix);
    if (seed % 5) myr_widen(matrix, 16, world);
    if (seed % 5 == 1) world[12] += 1e7;
    CHECK_OK(myr_mesh_set_world(s->mesh, world));
    for (uint32_t i = 0; i < INSTANCES; i++) place(s, i, positions, world);
}

/* Near a point of some triangle. Returns a size for a volume there. */
static double choose_point(const scene *s, double point[3]) {
    const triangle *t = &s->placed[roll(INSTANCES)][roll(s->triangle_count)];
    float size = (float[]){0.02F, 0.5F, 6}[roll(3)];
    double u = uniform(0, 1), v = uniform(0, 1) * (1 - u);
    for (int i = 0; i < 3; i++)
        point[i] = t->corners[0][i] * (1 - u - v) + t->corners[1][i] * u + t->corners[2][i] * v + uniform(-size, size);
    return size * uniform(0.2F, 1.5F);
}

/* The volume is the sphere, if one is given. */
static void check_found(scene *s, myr_found found, const hexahedron *volume, const myr_sphere *sphere) {
    uint32_t next = 0;
    CHECK_OK(s->trial.status);
    for (uint32_t i = 0; i < INSTANCES; i++) {
        double gap = INFINITY;
        for (const triangle *t = s->placed[i]; t < s->placed[i] + s->triangle_count && !s->hidden[i] && gap > -1e-6;
             t++)
            gap = fmin(gap, sphere ? gap_to_sphere(t, sphere) : gap_to_hexahedron(t, volume));
        bool is_found = next < found.count && found.handles[next] == s->handles[i];
        CHECK_AT_MOST(is_found ? gap : -gap, 1e-6);
        next += is_found;
    }
    CHECK_EQUAL(next, found.count);
    s->found += found.count;
}

static void check_box(scene *s) {
    myr_box box;
    myr_found found = {0}, rough;
    hexahedron volume;
    double center[3], size = choose_point(s, center);
    for (int i = 0; i < 3; i++) {
        box.min[i] = center[i] - size * uniform(0.01F, 1);
        box.max[i] = center[i] + size * uniform(0.01F, 1);
        for (int k = 0; k < 8; k++) volume.corners[k][i] = k >> i & 1 ? box.max[i] : box.min[i];
    }
    FAIL_EACH_ALLOCATION(s->trial, myr_mesh_query_box_exact(s->mesh, &box, &found), CHECK(!found.handles))
    check_found(s, found, &volume, NULL);
    CHECK_OK(myr_mesh_query_box(s->mesh, &box, &rough));
    s->near_misses += rough.count - found.count;
}

static void check_sphere(scene *s) {
    myr_sphere sphere;
    myr_found found = {0}, rough;
    sphere.radius = choose_point(s, sphere.center);
    FAIL_EACH_ALLOCATION(s->trial, myr_mesh_query_sphere_exact(s->mesh, &sphere, &found), CHECK(!found.handles))
    check_found(s, found, NULL, &sphere);
    CHECK_OK(myr_mesh_query_sphere(s->mesh, &sphere, &rough));
    s->near_misses += rough.count - found.count;
}

static void check_frustum(scene *s) {
    myr_camera camera = {0};
    myr_found found = {0}, rough;
    hexahedron volume;
    bool flat = one_in(2), endless = !flat && one_in(3);
    double target[3], eye[3], pose[16], size = choose_point(s, target), aspect = uniform(0.5F, 2);
    for (int i = 0; i < 3; i++) eye[i] = target[i] + size * uniform(-2, 2);
    double slope = uniform(0.05F, 1.5F), near_plane = size * uniform(flat ? -1 : 0.1F, 1);
    double far_plane = endless ? 1e4 : size * uniform(1.5F, 4); /* the first is beyond all instances */
    CHECK_OK(flat ? myr_camera_orthographic(&camera, -size * aspect, size * aspect, -size, size, near_plane, far_plane)
                  : myr_camera_perspective(&camera, atan(slope) * 360 / acos(-1), aspect, near_plane,
                                           endless ? INFINITY : far_plane));
    change_depth_range(&camera, (myr_depth_range)roll(3));
    CHECK_OK(myr_camera_look_at(&camera, eye, target, (double[]){0, 1, 0}));
    CHECK(myr_invert(camera.view, pose));
    for (int k = 0; k < 8; k++) {
        double depth = k & 4 ? far_plane : near_plane, half = flat ? size : depth * slope;
        myr_transform(pose, (double[]){(k & 1 ? half : -half) * aspect, k & 2 ? half : -half, -depth}, 1,
                      volume.corners[k]);
    }
    FAIL_EACH_ALLOCATION(s->trial, myr_mesh_query_frustum_exact(s->mesh, &camera, &found), CHECK(!found.handles))
    check_found(s, found, &volume, NULL);
    CHECK_OK(myr_mesh_query_frustum(s->mesh, &camera, &rough));
    s->near_misses += rough.count - found.count;
}

/* Each scene's first query has to make all the caches, and meets a failure in each allocation. */
static void run_queries(void (*check)(scene *)) {
    static scene s;
    uint32_t faults_before = alloc_faults_count();
    s.found = s.near_misses = 0;
    for (uint32_t seed = 1; seed <= 30; seed++) {
        seed_choices(seed);
        fill_scene(&s, seed);
        for (uint32_t i = 0; i < 40; i++) {
            s.trial.enabled = i == 0;
            check(&s);
        }
        myr_mesh_destroy(s.mesh);
        myr_pool_destroy(s.pool);
    }
    CHECK(s.found > 1000 && s.near_misses > 1000 && alloc_faults_count() > faults_before + 100);
}

TEST(an_exact_box_query_finds_what_separating_axes_do) {
    run_queries(check_box);
}

TEST(an_exact_sphere_query_finds_what_nearest_points_do) {
    run_queries(check_sphere);
}

TEST(an_exact_frustum_query_finds_what_separating_axes_do) {
    run_queries(check_frustum);
}

static uint32_t count_in_box(const rig *r, myr_box box) {
    myr_found found;
    CHECK_OK(myr_mesh_query_box_exact(r->mesh, &box, &found));
    return found.count;
}

static uint32_t count_in_sphere(const rig *r, myr_sphere sphere) {
    myr_found found;
    CHECK_OK(myr_mesh_query_sphere_exact(r->mesh, &sphere, &found));
    return found.count;
}

/* How many of a box, a sphere and two frusta find an instance. Each holds the point, and stays within 1 of it. */
static uint32_t count_volumes_finding(const rig *r, double x, double y, double z) {
    uint32_t count = count_in_box(r, (myr_box){{x - 0.5, y - 0.5, z - 0.5}, {x + 0.5, y + 0.5, z + 0.5}}) +
                     count_in_sphere(r, (myr_sphere){{x, y, z}, 0.5});
    myr_camera camera = camera_at(x, y, z + 0.25);
    for (int flat = 0; flat < 2; flat++) {
        myr_found found;
        CHECK_OK(flat ? myr_camera_orthographic(&camera, -0.5, 0.5, -0.5, 0.5, 0, 0.5)
                      : myr_camera_perspective(&camera, 90, 1, 0.1, 0.5));
        CHECK_OK(myr_mesh_query_frustum_exact(r->mesh, &camera, &found));
        count += found.count;
    }
    return count;
}

static rig create_one_of(myr_geometry *geometry) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_mesh_set_geometry(r.mesh, geometry);
    myr_geometry_destroy(geometry);
    add_at(r.pool, 0, 0, 0);
    return r;
}

static rig create_triangles(const uint32_t *indices, uint32_t index_count) {
    static const float positions[] = {90, 0, 0, 0, 90, 0, 0, 0, 90, 0, 0, 0};
    myr_geometry_desc desc = {
        .vertex_count = 4, .positions = positions, .index_count = index_count, .indices = indices};
    myr_geometry *geometry;
    CHECK_OK(myr_geometry_create(&desc, &geometry));
    return create_one_of(geometry);
}

TEST(a_volume_within_the_bounds_of_one_triangle_finds_it_only_by_touching) {
    rig r = create_triangles((uint32_t[]){0, 1, 2}, 3);
    CHECK_EQUAL(count_volumes_finding(&r, 30, 30, 30), 4);
    CHECK_EQUAL(count_volumes_finding(&r, 29, 29, 29), 0);
    CHECK_EQUAL(count_volumes_finding(&r, 31, 31, 31), 0);
    rig_destroy(&r);
}

TEST(a_triangle_that_is_thinner_than_rounding_ends_at_its_tip) {
    for (uint32_t i = 0; i < 300; i++) {
        /* It runs from the origin to x = 90, with its short side at any place in the order. */
        rig r = create_triangles((uint32_t[]){3, 1, 0, 3, 1} + i % 3, 3);
        float matrix[16];
        double world[16];
        myr_sphere beyond = {{93, 0, 0}, 1};
        translation(0, 0, 0, matrix);
        matrix[5] = uniform(1e-17F, 1e-15F);
        CHECK_OK(myr_pool_set_at(r.pool, 0, MYR_COLUMN_MATRIX, matrix));
        transform pose = random_transform(SCENE_UNIFORM);
        pose.scale[0] = 1;
        matrix_of(&pose, matrix);
        myr_widen(matrix, 16, world);
        CHECK_OK(myr_mesh_set_world(r.mesh, world));
        myr_transform(world, beyond.center, 1, beyond.center);
        CHECK_EQUAL(count_in_sphere(&r, beyond), 0);
        beyond.radius = 3.001;
        CHECK_EQUAL(count_in_sphere(&r, beyond), 1);
        rig_destroy(&r);
    }
}

TEST(a_volume_inside_a_closed_shape_touches_no_triangle) {
    rig r = create_one_of(create_cube(4));
    CHECK_EQUAL(count_volumes_finding(&r, 0, 0, 0), 0);
    CHECK_EQUAL(count_volumes_finding(&r, 0, 0, 1), 4);
    rig_destroy(&r);
}

TEST(exact_queries_count_mere_contact_and_volumes_with_no_thickness_or_no_end) {
    for (uint32_t cuts = 1; cuts <= 4; cuts += 3) {
        rig r = create_one_of(create_cube(cuts));
        CHECK_EQUAL(count_in_box(&r, (myr_box){{1, 1, 1}, {2, 2, 2}}), 1);
        CHECK_EQUAL(count_in_box(&r, (myr_box){{1 + 1e-9, 1, 1}, {2, 2, 2}}), 0);
        CHECK_EQUAL(count_in_box(&r, (myr_box){{0.1, 0.3, 0}, {0.1, 0.3, INFINITY}}), 1);
        CHECK_EQUAL(count_in_box(&r, (myr_box){{1, 1, 1}, {1, 1, 1}}), 1);
        CHECK_EQUAL(count_in_box(&r, (myr_box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}}), 1);
        CHECK_EQUAL(count_in_box(&r, (myr_box){{INFINITY, 0, 0}, {INFINITY, 1, 1}}), 0);
        CHECK_EQUAL(count_in_box(&r, (myr_box){{2, -2, -2}, {-2, 2, 2}}), 0);
        CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{4, 5, 0}, 5}), 1);
        CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{4, 5, 0}, 5 - 1e-9}), 0);
        CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{0.1, 0.3, 1}, 0}), 1);
        CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{9, 9, 9}, INFINITY}), 1);
        CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{1, 1, 1}, -1}), 0);
        rig_destroy(&r);
    }
}

TEST(exact_queries_leave_out_added_levels_and_triangles_of_one_vertex) {
    rig r = create_triangles((uint32_t[]){3, 3, 3, 0, 1, 2, 3, 3, 3}, 9);
    myr_level level = {create_cube(1), 0, 0};
    myr_found found;
    CHECK_OK(myr_mesh_set_levels(r.mesh, &level, 1));
    CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{0, 0, 0}, 5}), 0);
    CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{0, 0, 0}, 60}), 1);
    myr_mesh_set_geometry(r.mesh, NULL);
    CHECK_EQUAL(count_in_sphere(&r, (myr_sphere){{0, 0, 0}, 60}), 0);

    r.camera.view[0] = NAN;
    CHECK_REFUSED(myr_mesh_query_box_exact(r.mesh, &(myr_box){.max = {NAN}}, &found), MYR_ERROR_NOT_FINITE, "max");
    CHECK_REFUSED(myr_mesh_query_sphere_exact(r.mesh, &(myr_sphere){.radius = NAN}, &found), MYR_ERROR_NOT_FINITE,
                  "radius");
    CHECK_REFUSED(myr_mesh_query_frustum_exact(r.mesh, &r.camera, &found), MYR_ERROR_NOT_FINITE, "camera");
    myr_geometry_destroy(level.geometry);
    rig_destroy(&r);
}
