/* Cameras made from one matrix, against what that matrix does to points. */
#include "base/doubles.h"
#include "support/rig.h"

typedef struct combined {
    double matrix[16];
    double eye[3]; /* the centre of projection, or that of an orthographic near plane */
    myr_depth_range range;
    bool perspective, mirrors;
} combined;

/* Off centre, and in a world that may be far away, stretched, sheared or mirrored. */
static combined random_combined(void) {
    combined c = {.range = (myr_depth_range)roll(3), .perspective = roll(2)};
    myr_camera lens = {0};
    double near_plane = uniform(0.1F, 5), far_plane = c.perspective && !roll(3) ? INFINITY : uniform(100, 400);
    if (c.perspective) {
        CHECK_OK(myr_camera_perspective(&lens, uniform(20, 140), uniform(0.5F, 2), near_plane, far_plane));
        for (int i = 8; i < 10; i++) lens.projection[i] = roll(2) ? uniform(-1, 1) : 0;
    } else {
        near_plane -= 3;
        c.eye[0] = uniform(-20, 20);
        c.eye[2] = -near_plane;
        CHECK_OK(myr_camera_orthographic(&lens, c.eye[0] - 60, c.eye[0] + 60, -40, 40, near_plane, far_plane));
    }
    change_depth_range(&lens, c.range);
    float narrow[16];
    double view[16], world[16], factor = pow(10, uniform(-4, 4));
    random_matrix(SCENE_UNIFORM, narrow);
    myr_widen(narrow, 16, view);
    if (!roll(4)) view[12] += 1e5;
    CHECK(myr_invert(view, world));
    myr_transform(world, c.eye, 1, c.eye);
    c.mirrors = myr_determinant(view) < 0;
    myr_multiply(lens.projection, view, c.matrix);
    for (int i = 0; i < 16; i++) c.matrix[i] *= factor;
    return c;
}

static myr_camera camera_of(const combined *c) {
    myr_camera camera = {.id = 7};
    CHECK_OK(myr_camera_from_view_projection(&camera, c->matrix, c->range));
    CHECK(camera.id == 7 && camera.depth_range == c->range);
    return camera;
}

/* To x and y from -1 to 1, and depth from 0 at the near plane to 1. Returns whether it is ahead of the eye. */
static bool project(const combined *c, const double point[3], double seen[3]) {
    const double *m = c->matrix;
    double w = m[3] * point[0] + m[7] * point[1] + m[11] * point[2] + m[15];
    myr_transform(m, point, 1, seen);
    for (int i = 0; i < 3; i++) seen[i] /= w;
    if (c->range == MYR_DEPTH_MINUS_ONE_TO_ONE) seen[2] = (seen[2] + 1) / 2;
    if (c->range == MYR_DEPTH_ONE_TO_ZERO) seen[2] = 1 - seen[2];
    return w > 0;
}

static bool is_shown(const combined *c, const double point[3]) {
    double seen[3];
    return project(c, point, seen) && fabs(seen[0]) < 1 && fabs(seen[1]) < 1 && seen[2] > 0 && seen[2] < 1;
}

static double dot4(const double *a, const double *b) {
    return myr_dot(a, b) + a[3] * b[3];
}

TEST(a_split_matrix_is_its_projection_times_a_view_that_keeps_distances_from_the_eye) {
    for (int trial = 0; trial < 2000; trial++) {
        combined c = random_combined();
        myr_camera camera = camera_of(&c);
        double product[16], eye[3];
        myr_multiply(camera.projection, camera.view, product);
        double factor = sqrt(dot4(product, product) / dot4(c.matrix, c.matrix));
        for (int i = 0; i < 16; i++) CHECK_NEAR(product[i], c.matrix[i] * factor, i < 12 ? 1e-9 : 1e-6);
        for (size_t a = 0; a < 3; a++) {
            for (size_t b = 0; b < 3; b++) CHECK_NEAR(dot4(camera.view + a * 4, camera.view + b * 4), a == b, 1e-12);
        }
        CHECK_NEAR(myr_determinant(camera.view), c.mirrors ? -1 : 1, 1e-12);
        myr_transform(camera.view, c.eye, 1, eye);
        CHECK_NEAR(myr_length(eye), 0, 1e-6);
    }
}

TEST(an_ordinary_camera_comes_back_from_its_product) {
    myr_camera camera = {0}, split = {0};
    double product[16];
    CHECK_OK(myr_camera_perspective(&camera, 50, 1.5, 0.5, 300));
    CHECK_OK(myr_camera_look_at(&camera, (double[]){3, 4, 5}, (double[]){-1, 0, 2}, (double[]){0, 1, 0}));
    myr_multiply(camera.projection, camera.view, product);
    CHECK_OK(myr_camera_from_view_projection(&split, product, MYR_DEPTH_MINUS_ONE_TO_ONE));
    for (int i = 0; i < 16; i++) {
        CHECK_NEAR(split.view[i], camera.view[i], 1e-12);
        CHECK_NEAR(split.projection[i], camera.projection[i], 1e-12);
    }
}

TEST(a_ray_of_a_split_matrix_stays_on_its_pixel_and_starts_no_later_than_the_near_plane) {
    for (int trial = 0; trial < 2000; trial++) {
        combined c = random_combined();
        myr_camera camera = camera_of(&c);
        double x = uniform(-1, 1), y = uniform(-1, 1), point[3], seen[3], depth = -INFINITY;
        myr_ray ray;
        CHECK_OK(myr_camera_ray(&camera, x, y, &ray));
        CHECK_NEAR(myr_length(ray.direction), 1, 1e-12);
        for (int i = 0; c.perspective && i < 3; i++) CHECK_NEAR(ray.origin[i], c.eye[i], 1e-6);
        if (!c.perspective) CHECK(project(&c, ray.origin, seen) && seen[2] < 1e-9);
        for (int distance = 1; distance <= 100; distance *= 10) {
            for (int i = 0; i < 3; i++) point[i] = ray.origin[i] + distance * ray.direction[i];
            CHECK(project(&c, point, seen) && seen[2] > depth);
            CHECK_NEAR(seen[0], x, 1e-6);
            CHECK_NEAR(seen[1], y, 1e-6);
            depth = seen[2];
        }
    }
}

TEST(culling_by_a_split_matrix_keeps_every_instance_that_the_matrix_shows) {
    enum { COUNT = 100 };
    uint32_t shown = 0, culled = 0;
    for (int trial = 0; trial < 100; trial++) {
        combined c = random_combined();
        rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
        uint32_t inside = 0;
        double point[3];
        r.camera = camera_of(&c);
        myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
        for (int i = 0; i < COUNT; i++) {
            for (int k = 0; k < 3; k++) point[k] = round(c.eye[k] + uniform(-100, 100));
            add_at(r.pool, (float)point[0], (float)point[1], (float)point[2]);
            inside += is_shown(&c, point);
        }
        rig_draw(&r);
        shown += inside;
        culled += COUNT - r.gpu->instance_count;
        for (uint32_t i = 0; i < r.gpu->instance_count; i++) {
            myr_widen(r.gpu->instances[i].values + 12, 3, point);
            inside -= is_shown(&c, point);
        }
        CHECK_EQUAL(inside, 0);
        rig_destroy(&r);
    }
    CHECK(shown > 500 && culled > 5000);
}

static void check_matrix_is_refused(const double matrix[16], myr_depth_range range, myr_status status,
                                    const char *about) {
    const myr_camera before = camera_at(1, 2, 3);
    myr_camera camera = before;
    CHECK_REFUSED(myr_camera_from_view_projection(&camera, matrix, range), status, about);
    CHECK(same_bytes(&camera, &before, sizeof camera));
}

TEST(a_matrix_that_is_singular_or_not_finite_is_refused_and_the_camera_stays) {
    check_matrix_is_refused((double[16]){0}, MYR_DEPTH_ZERO_TO_ONE, MYR_ERROR_DEGENERATE, "determinant");
    check_matrix_is_refused((double[16])MYR_IDENTITY, (myr_depth_range)3, MYR_ERROR_OUT_OF_RANGE, "depth range");
    for (int trial = 0; trial < 1000; trial++) {
        combined c = random_combined();
        /* One row becomes a multiple of another, which may be none of it. */
        uint32_t row = roll(3), other = (row + 1 + roll(3)) % 4;
        double factor = roll(3);
        for (int column = 0; column < 16; column += 4) c.matrix[column + row] = factor * c.matrix[column + other];
        check_matrix_is_refused(c.matrix, c.range, MYR_ERROR_DEGENERATE, "determinant");
        c.matrix[roll(16)] = not_finite();
        check_matrix_is_refused(c.matrix, c.range, MYR_ERROR_NOT_FINITE, "matrix");
    }
}
