/* Leans on the order and the names of fields, as programs do. */
#include <myriad.h>
#include <stdio.h>

int main(void) {
    const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0}, positions[] = {0, 0, 0, 50, 0, 0}, heats[] = {7, 8};
    const myr_attribute_desc attribute = {"heat", 1, {0}};
    myr_pool_desc desc = myr_pool_defaults();
    desc.attribute_count = 1;
    desc.attributes = &attribute;
    myr_pool *pool;
    myr_geometry *geometry;
    myr_mesh *mesh;
    myr_handle handles[2];
    const myr_instance_data data = {2, NULL, positions, NULL, NULL, NULL, NULL, {heats}};
    if (myr_pool_create(&desc, &pool) || myr_pool_add_many(pool, &data, NULL, handles)) return 1;
    if (myr_geometry_create(&(myr_geometry_desc){3, corners, NULL, NULL, NULL, 0, 0, NULL}, &geometry)) return 1;
    if (myr_mesh_create(pool, geometry, &mesh)) return 1;

    myr_ray ray = {{0, 0, 10}, {0, 0, -1}, 0, 100};
    myr_hits hits;
    if (myr_mesh_raycast(mesh, &ray, MYR_SIDE_FRONT, &hits) || hits.count != 1) return 1;
    printf("%u instances, hit at %g, ", myr_pool_instance_count(pool), hits.items[0].distance);
    ray.near = 1;
    ray.far = 5;
    if (myr_mesh_raycast(mesh, &ray, MYR_SIDE_FRONT, &hits)) return 1;

    myr_instance record;
    if (myr_pool_take(pool, handles[0], &record) || myr_pool_restore(pool, &record, NULL)) return 1;
    printf("%s within %g, heat %g\n", hits.count ? "some" : "none", ray.far, record.attributes[0][0]);
    myr_mesh_destroy(mesh);
    myr_geometry_destroy(geometry);
    myr_pool_destroy(pool);
    return myr_bytes_in_use() != 0;
}
