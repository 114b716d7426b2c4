/* Projections, rays and frustums of every kind of camera, against arithmetic. */
#include "base/doubles.h"
#include "support/rig.h"

typedef struct camera_kind {
    bool flat;
    double far_distance;
} camera_kind;

static const camera_kind KINDS[] = {{false, 100}, {false, INFINITY}, {true, 100}};
static const double NEAR = 10, HALF = 30;

/* At the origin. A perspective one sees as far to each side as ahead, and a flat one HALF. */
static myr_camera camera_of(camera_kind kind, myr_depth_range range) {
    myr_camera camera = camera_at(0, 0, 0);
    CHECK_OK(kind.flat ? myr_camera_orthographic(&camera, -HALF, HALF, -HALF, HALF, NEAR, kind.far_distance)
                       : myr_camera_perspective(&camera, 90, 1, NEAR, kind.far_distance));
    change_depth_range(&camera, range);
    return camera;
}

static double depth_at(const float projection[16], double distance) {
    return (projection[14] - projection[10] * distance) / (projection[15] - projection[11] * distance);
}

TEST(every_camera_is_culled_by_its_own_planes_and_drawn_in_the_depth_range_of_the_backend) {
    for (uint32_t test = 0; test < COUNT_OF(KINDS) * 3 * 2; test++) {
        camera_kind kind = KINDS[test / 6];
        myr_language language = (myr_language)(test % 2);
        rig r = rig_create(create_pool(0, 0), language);
        r.camera = camera_of(kind, (myr_depth_range)(test / 2 % 3));
        myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
        /* The cube's sphere has a radius of 1.73. */
        const struct {
            float x, y, z;
            bool seen;
        } cases[] = {{0, 0, 20, false},
                     {0, 0, -8.2F, false},
                     {0, 0, -8.3F, true},
                     {0, 0, -101.7F, true},
                     {0, 0, -101.8F, isinf(kind.far_distance)},
                     {0, 0, -1e12F, isinf(kind.far_distance)},
                     {31.7F, 0, -30, true},
                     {0, -32.4F, -30, !kind.flat},
                     {-32.5F, 0, -30, false},
                     {0, 25, -15, kind.flat}};
        myr_handle handle = add_at(r.pool, 0, 0, 0);
        for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
            myr_found found;
            move_to(r.pool, handle, cases[i].x, cases[i].y, cases[i].z);
            rig_draw(&r);
            CHECK_OK(myr_mesh_query_frustum(r.mesh, &r.camera, &found));
            CHECK(r.gpu->instance_count == cases[i].seen && found.count == cases[i].seen);
            if (!cases[i].seen) continue;
            CHECK_NEAR(depth_at(r.gpu->draws[0].uniforms.projection, NEAR), language == MYR_LANGUAGE_GLSL ? -1 : 0,
                       1e-6);
            CHECK_NEAR(depth_at(r.gpu->draws[0].uniforms.projection, fmin(kind.far_distance, 1e12)), 1, 1e-6);
        }
        rig_destroy(&r);
    }
}

TEST(a_ray_goes_through_its_point_of_the_picture) {
    for (uint32_t test = 0; test < COUNT_OF(KINDS) * 3; test++) {
        myr_camera camera = camera_of(KINDS[test / 3], (myr_depth_range)(test % 3));
        myr_ray ray;
        /* Along the x axis, with z to the right. */
        CHECK_OK(myr_camera_look_at(&camera, (double[]){1, 2, 3}, (double[]){9, 2, 3}, (double[]){0, 5, 0}));
        CHECK_OK(myr_camera_ray(&camera, 0.5, -1, &ray));
        const double expected[2][6] = {{1, 2, 3, 2.0 / 3, -2.0 / 3, 1.0 / 3}, {1, 2 - HALF, 3 + HALF / 2, 1, 0, 0}};
        for (int i = 0; i < 3; i++) {
            CHECK_NEAR(ray.origin[i], expected[KINDS[test / 3].flat][i], 1e-12);
            CHECK_NEAR(ray.direction[i], expected[KINDS[test / 3].flat][3 + i], 1e-12);
        }
    }
}

TEST(a_camera_may_look_along_its_up_vector) {
    for (int axis = 0; axis < 3; axis++) {
        myr_camera camera = camera_at(0, 0, 0);
        double eye[3] = {0}, seen[3];
        eye[axis] = 5;
        CHECK_OK(myr_camera_look_at(&camera, eye, (double[3]){0}, eye));
        myr_transform(camera.view, (double[3]){0}, 1, seen);
        CHECK(seen[0] == 0 && seen[1] == 0 && seen[2] == -5 && myr_determinant(camera.view) == 1);
    }
}

TEST(a_camera_that_cannot_see_is_refused_and_left_as_it_was) {
    myr_camera camera = camera_at(1, 2, 3), before = camera;
    const double zero[3] = {0}, up[3] = {0, 1, 0}, huge[3] = {1e200};
    myr_ray ray;
    CHECK_REFUSED(myr_camera_perspective(&camera, 180, 1, 1, 2), MYR_ERROR_OUT_OF_RANGE, "fov");
    CHECK_REFUSED(myr_camera_perspective(&camera, 90, NAN, 1, 2), MYR_ERROR_OUT_OF_RANGE, "aspect");
    CHECK_REFUSED(myr_camera_perspective(&camera, 90, 1, 0, 2), MYR_ERROR_OUT_OF_RANGE, "near");
    CHECK_REFUSED(myr_camera_perspective(&camera, 90, 1, 2, 2), MYR_ERROR_OUT_OF_RANGE, "far");
    CHECK_REFUSED(myr_camera_orthographic(&camera, 1, 1, 0, 1, 0, 1), MYR_ERROR_OUT_OF_RANGE, "right");
    CHECK_REFUSED(myr_camera_orthographic(&camera, 0, 1, 0, 1, 0, INFINITY), MYR_ERROR_OUT_OF_RANGE, "far");
    CHECK_REFUSED(myr_camera_look_at(&camera, up, up, up), MYR_ERROR_DEGENERATE, "distance");
    CHECK_REFUSED(myr_camera_look_at(&camera, up, zero, zero), MYR_ERROR_DEGENERATE, "length of up");
    CHECK_REFUSED(myr_camera_look_at(&camera, (double[3]){NAN}, zero, up), MYR_ERROR_NOT_FINITE, "eye");
    CHECK_REFUSED(myr_camera_look_at(&camera, up, huge, up), MYR_ERROR_NOT_FINITE, "target");
    CHECK_REFUSED(myr_camera_ray(&camera, NAN, 0, &ray), MYR_ERROR_NOT_FINITE, "coordinates");
    CHECK(same_bytes(&camera, &before, sizeof camera));
    CHECK_EQUAL(myr_camera_ray(&(myr_camera){0}, 0, 0, &ray), MYR_ERROR_DEGENERATE);
    CHECK_REFUSED(myr_camera_ray(&(myr_camera){.depth_range = 3}, 0, 0, &ray), MYR_ERROR_OUT_OF_RANGE, "depth range");
}
