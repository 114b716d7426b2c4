/* Rays and exact queries on skinned and rigid parts, against brute force in doubles. */
#include "support/choices.h"
#include "support/crowd.h"
#include "support/pools.h"

/* The library skins in floats, so what comes this near to an edge may go either way. */
static const double MARGIN = 2e-4;
static uint32_t hits_seen, touches_seen;

/* The triangles that rays and queries see of one instance. */
typedef struct surface {
    uint32_t count;
    struct face {
        triangle placed;
        uint32_t part, number;
    } faces[3 * MOST_LIMB_TRIANGLES];
} surface;

static void find_surface(const crowd *s, const member *m, surface *seen) {
    plain_pose pose = pose_now(s, m);
    seen->count = 0;
    for (uint32_t i = 0; i < CHARACTER_PARTS; i++) {
        const character_part *part = &m->kind->parts[i];
        const limb *l = &m->kind->limbs[part->limb];
        double points[LIMB_VERTICES][3];
        if (!(part->extras.passes & MYR_PASS_COLOR)) continue;
        for (uint32_t vertex = 0; vertex < l->vertex_count; vertex++)
            place_member_vertex(m, &pose, i, vertex, points[vertex]);
        for (uint32_t number = part->triangles.first; number < part->triangles.end; number++) {
            struct face *face = &seen->faces[seen->count++];
            *face = (struct face){.part = i, .number = number};
            for (int k = 0; k < 3; k++) memcpy(face->placed.corners[k], points[l->indices[number][k]], sizeof *points);
        }
    }
}

static void choose_point(const crowd *s, double point[3]) {
    static surface seen;
    find_surface(s, &s->members[roll(s->count)], &seen);
    const triangle *t = &seen.faces[roll(seen.count)].placed;
    for (int i = 0; i < 3; i++) point[i] = 0.2 * t->corners[0][i] + 0.3 * t->corners[1][i] + 0.5 * t->corners[2][i];
}

/* How far inside the triangle the ray passes, as seen along the ray. Negative for a miss. */
static double depth_inside(const triangle *t, const myr_ray *ray) {
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double edge[3], offset[3];
        myr_subtract(t->corners[(i + 1) % 3], t->corners[i], edge);
        myr_subtract(ray->origin, t->corners[i], offset);
        myr_cross(edge, ray->direction, edge);
        myr_normalize(edge);
        least = fmin(least, myr_dot(edge, offset));
        most = fmax(most, myr_dot(edge, offset));
    }
    return fmax(least, -most);
}

/* Returns the number of hits on the face. */
static uint32_t check_face(const member *m, const struct face *face, const myr_ray *ray, myr_hits hits) {
    uint32_t matches = 0;
    for (const myr_hit *hit = hits.items; hit < hits.items + hits.count; hit++) {
        if (hit->handle != m->handle || hit->part != face->part || hit->triangle != face->number) continue;
        for (int axis = 0; axis < 3; axis++) {
            double expected = 0;
            for (int k = 0; k < 3; k++) expected += hit->barycentric[k] * face->placed.corners[k][axis];
            CHECK_NEAR(ray->origin[axis] + hit->distance * ray->direction[axis], expected, MARGIN);
            CHECK_NEAR(hit->point[axis], expected, MARGIN);
        }
        matches++;
    }
    double depth = depth_inside(&face->placed, ray);
    CHECK_AT_MOST(matches, depth > -MARGIN);
    if (depth > MARGIN) CHECK_EQUAL(matches, 1);
    return matches;
}

static void check_ray(crowd *s) {
    static surface seen;
    if (!one_in(3)) return;
    myr_ray ray = {.far_distance = INFINITY};
    float direction[3];
    fill_unit(direction, 3);
    myr_widen(direction, 3, ray.direction);
    myr_normalize(ray.direction);
    choose_point(s, ray.origin);
    for (int i = 0; i < 3; i++) ray.origin[i] -= 300 * ray.direction[i];

    myr_hits hits = {0};
    uint32_t matches = 0;
    double nearest = INFINITY;
    CROWD_CALL(s, myr_mesh_raycast(s->mesh, &ray, MYR_SIDE_DOUBLE, &hits));
    EACH_MEMBER(m, s) {
        find_surface(s, m, &seen);
        for (uint32_t i = 0; i < seen.count; i++) matches += check_face(m, &seen.faces[i], &ray, hits);
    }
    CHECK_EQUAL(hits.count, matches);
    hits_seen += matches;
    for (uint32_t i = 0; i < hits.count; i++) nearest = fmin(nearest, hits.items[i].distance);
    CROWD_CALL(s, myr_mesh_raycast_first(s->mesh, &ray, MYR_SIDE_DOUBLE, &hits));
    CHECK_EQUAL(hits.count ? hits.items->distance : INFINITY, nearest);
}

static void check_query(crowd *s) {
    static surface seen;
    if (!one_in(3)) return;
    myr_sphere sphere = {.radius = one_in(4) ? 15 : uniform(0.05F, 1.5F)};
    myr_box box;
    hexahedron corners;
    myr_found found = {0};
    bool of_box = one_in(2);
    choose_point(s, sphere.center);
    for (int axis = 0; axis < 3; axis++) {
        sphere.center[axis] += uniform(-1, 1);
        box.min[axis] = sphere.center[axis] - sphere.radius;
        box.max[axis] = sphere.center[axis] + sphere.radius;
        for (int i = 0; i < 8; i++) corners.corners[i][axis] = (i >> axis & 1 ? box.max : box.min)[axis];
    }
    CROWD_CALL(s, of_box ? myr_mesh_query_box_exact(s->mesh, &box, &found)
                         : myr_mesh_query_sphere_exact(s->mesh, &sphere, &found));
    EACH_MEMBER(m, s) {
        double gap = INFINITY;
        uint32_t times = 0;
        find_surface(s, m, &seen);
        for (const struct face *face = seen.faces; face < seen.faces + seen.count && gap > -MARGIN; face++) {
            /* The box lies within twice the radius, and the gap to a sphere is quicker to find. */
            if (gap_to_sphere(&face->placed, &sphere) > sphere.radius) continue;
            gap =
                fmin(gap, of_box ? gap_to_hexahedron(&face->placed, &corners) : gap_to_sphere(&face->placed, &sphere));
        }
        for (uint32_t i = 0; i < found.count; i++) times += found.handles[i] == m->handle;
        CHECK_AT_MOST(times, gap < MARGIN);
        if (gap < -MARGIN) CHECK_EQUAL(times, 1);
    }
    touches_seen += found.count;
}

TEST(rays_hit_skinned_and_rigid_parts_where_they_are_now) {
    hits_seen = 0;
    crowd_run(check_ray, 4, 200, false);
    CHECK(hits_seen > 1000);
}

TEST(exact_queries_find_the_instances_whose_pose_touches_the_volume) {
    touches_seen = 0;
    crowd_run(check_query, 4, 200, false);
    CHECK(touches_seen > 150);
}

TEST(searches_of_a_crowd_are_right_after_each_failed_allocation) {
    uint32_t before = alloc_faults_count();
    crowd_run(check_ray, 2, 50, true);
    crowd_run(check_query, 2, 50, true);
    CHECK(alloc_faults_count() > before + 1000);
}

TEST(a_ray_along_an_axis_meets_a_moving_part_only_as_it_passes) {
    myr_geometry *cube = create_cube(1);
    slider s = create_slider(cube);
    myr_mesh *mesh;
    myr_hits hits;
    CHECK_OK(myr_mesh_create(s.pool, NULL, &mesh));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .speed = 1}));
    for (int x = 0; x <= 20; x++) {
        const myr_ray ray = {
            .origin = {12.5, 0.1, 9}, .direction = {0, 0, -1}, .near_distance = 7.9, .far_distance = 8.1};
        CHECK_OK(myr_mesh_raycast(mesh, &ray, MYR_SIDE_FRONT, &hits));
        CHECK_EQUAL(hits.count, x == 12 || x == 13);
        CHECK_OK(myr_pool_advance(s.pool, 0.1));
    }
    myr_mesh_destroy(mesh);
    myr_pool_destroy(s.pool);
    myr_geometry_destroy(cube);
}

TEST(the_normal_of_a_hit_turns_with_the_skin) {
    const myr_geometry_desc desc = {.vertex_count = 3,
                                    .positions = (float[]){0, -1, -1, 0, 2, -1, 0, -1, 2},
                                    .normals = (float[]){0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0}};
    const myr_joint joint = {MYR_IDENTITY, MYR_IDENTITY, 0};
    const float quarter_turn[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    const myr_skeleton_desc bones = {1, 1, 0, 1, &(uint32_t){MYR_NONE}, &joint, NULL, quarter_turn};
    slider s = create_slider(NULL);
    myr_part part = {0};
    myr_mesh *mesh;
    myr_hits hits;
    CHECK_OK(myr_geometry_create(&desc, &part.geometry));
    CHECK_OK(myr_geometry_set_skin(part.geometry, (float[12]){0}, (float[12]){[0] = 1, [5] = 1, [11] = 1}));
    CHECK_OK(myr_pool_add_model_with_extras(s.pool, &(myr_model_desc){.parts = &part, .part_count = 1}, NULL, &bones,
                                            &s.model));
    CHECK_OK(myr_pool_set_model(s.pool, s.handle, s.model));
    CHECK_OK(myr_mesh_create(s.pool, NULL, &mesh));
    const myr_ray ray = {.origin = {0, 5, 0}, .direction = {0, -1, 0}, .far_distance = INFINITY};
    CHECK_OK(myr_mesh_raycast(mesh, &ray, MYR_SIDE_FRONT, &hits));
    CHECK_EQUAL(hits.count, 1);
    CHECK_NEAR(hits.items->face_normal[1], 1, 1e-6);
    CHECK_NEAR(hits.items->normal[0], -0.6, 1e-6);
    CHECK_NEAR(hits.items->normal[1], 0.8, 1e-6);
    myr_mesh_destroy(mesh);
    myr_pool_destroy(s.pool);
    myr_geometry_destroy(part.geometry);
}
