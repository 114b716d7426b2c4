#include "rig.h"

rig rig_create(myr_pool *pool, myr_language language) {
    rig r = {.pool = pool, .camera = camera_at(0, 0, 10000), .gpu = recorder_create(language, 1 << 16)};
    myr_geometry *cube = create_cube(1);
    CHECK_OK(myr_mesh_create(pool, cube, &r.mesh));
    myr_geometry_destroy(cube);
    rig_use_material(&r, (myr_material_desc){0});
    return r;
}

void rig_destroy(rig *r) {
    myr_mesh_destroy(r->mesh);
    myr_pool_destroy(r->pool);
    myr_material_destroy(r->material);
    recorder_destroy(r->gpu);
}

myr_status rig_render(rig *r) {
    return recorder_render(r->gpu, &(myr_render_item){r->mesh, r->material}, 1, &r->camera);
}

size_t rig_draw(rig *r) {
    CHECK_OK(rig_render(r));
    return recorder_uploaded(r->gpu);
}

void rig_use_material(rig *r, myr_material_desc desc) {
    myr_material_destroy(r->material);
    CHECK_OK(myr_material_create(&desc, &r->material));
}

myr_material *create_material(uint32_t number, bool blended) {
    myr_material *material;
    myr_style style = myr_style_defaults();
    style.color[0] = (float)number;
    style.transparent = blended;
    CHECK_OK(myr_material_create(&(myr_material_desc){0}, &material));
    CHECK_OK(myr_material_set_style(material, &style));
    return material;
}

void make_transparent(myr_material *material) {
    myr_style style = myr_style_defaults();
    style.transparent = true;
    CHECK_OK(myr_material_set_style(material, &style));
}
