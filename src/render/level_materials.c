#include "render/level_materials.h"

#include "spatial/mesh.h"

typedef struct level_material {
    myr_cache cache;
    myr_material *material;
    uint32_t level;
} level_material;

static level_material *find(const myr_mesh *mesh, uint32_t level) {
    MYR_EACH(level_material, link, mesh->level_materials, cache.of_owner) {
        if (link->level == level) return link;
    }
    return NULL;
}

myr_status myr_mesh_set_level_material(myr_mesh *mesh, uint32_t level, myr_material *material) {
    if (level < 1 || level >= mesh->level_count)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "level (from 1 to the number added)", level);
    level_material *old = find(mesh, level);
    if (old && old->material == material) return MYR_OK;
    if (material) {
        level_material *link = myr_cache_create(sizeof *link, &material->caches, &mesh->level_materials, NULL);
        if (!link) return MYR_ERROR_OUT_OF_MEMORY;
        link->material = material;
        link->level = level;
    }
    if (old) myr_cache_destroy(&old->cache);
    return MYR_OK;
}

myr_material *myr_material_of_level(myr_render_item item, uint32_t level) {
    const level_material *link = find(item.mesh, level);
    return link ? link->material : item.material;
}

bool myr_item_has_level_material(myr_render_item item, bool blended) {
    MYR_EACH(level_material, link, item.mesh->level_materials, cache.of_owner) {
        if (myr_style_is_blended(&link->material->style) == blended) return true;
    }
    return myr_style_is_blended(&item.material->style) == blended;
}
