/* A program that knows only the installed library. It has its own allocator, and does its own drawing. */
#include <myriad.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate(void *bytes, size_t size) {
    *(size_t *)bytes += size;
    return malloc(size);
}

static void deallocate(void *bytes, void *memory, size_t size) {
    *(size_t *)bytes -= size;
    free(memory);
}

static void check(myr_status status) {
    if (status == MYR_OK) return;
    printf("%s %s\n", myr_last_error().subject, myr_status_message(status));
    exit(EXIT_FAILURE);
}

/* Prints the z of each instance that a camera at the origin sees, far to near. */
static void print_seen(myr_pool *pool) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    myr_geometry *triangle;
    myr_mesh *mesh;
    myr_draw_list *list;
    myr_camera camera = {0};
    check(myr_geometry_create(&(myr_geometry_desc){.vertex_count = 3, .positions = corners}, &triangle));
    check(myr_mesh_create(pool, triangle, &mesh));
    myr_mesh_set_flags(mesh, MYR_CULL_INSTANCES | MYR_SORT_INSTANCES);
    check(myr_camera_perspective(&camera, 60, 1, 0.1, 100));
    check(myr_camera_look_at(&camera, (double[]){0, 0, 0}, (double[]){0, 0, -1}, (double[]){0, 1, 0}));
    check(myr_draw_list_create(mesh, 1U << MYR_COLUMN_MATRIX, &list));
    check(myr_draw_list_gather(list, &(myr_gather_desc){.camera = &camera, .blended = true}));
    const float *matrices = myr_draw_list_column(list, MYR_COLUMN_MATRIX).values;
    for (size_t i = 0; i < myr_draw_list_count(list); i++) printf("sees z = %g\n", matrices[i * 16 + 14]);
    myr_draw_list_destroy(list);
    myr_mesh_destroy(mesh);
    myr_geometry_destroy(triangle);
}

int main(void) {
    size_t bytes = 0;
    check(myr_set_allocator(&(myr_allocator){allocate, deallocate, &bytes}));
    printf("version %s\n", myr_version());

    const myr_pool_desc desc = myr_pool_defaults();
    const float positions[] = {0, 0, -5, 0, 0, 20, 0, 0, -50, 0, 0, -500};
    myr_handle handles[4];
    myr_pool *pool;
    check(myr_pool_create(&desc, &pool));
    check(myr_pool_add_many(pool, &(myr_instance_data){.count = 4, .positions = positions}, NULL, handles));
    print_seen(pool);
    printf("allocator %s\n", bytes >= myr_bytes_in_use() && bytes > 0 ? "used" : "bypassed");
    myr_pool_destroy(pool);
    printf("%zu bytes left\n", bytes);
}
