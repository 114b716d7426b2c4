#include "render/part_materials.h"

#include "spatial/mesh.h"

/* The one cache in a mesh's `part_materials`. */
typedef struct link_table {
    myr_cache cache;
    MYR_ARRAY(struct part_link *) by_number;
    myr_list links;
} link_table;

typedef struct part_link {
    myr_cache cache;
    link_table *table;
    myr_material *material;
    uint32_t number;
} part_link;

static void release_table(myr_cache *cache) {
    link_table *table = (link_table *)cache;
    myr_caches_destroy_of_owner(&table->links);
    MYR_FREE_ARRAY(table->by_number);
}

static void release_link(myr_cache *cache) {
    const part_link *link = (part_link *)cache;
    link->table->by_number.items[link->number] = NULL;
}

static part_link *find(const myr_mesh *mesh, uint32_t number) {
    const link_table *table = myr_cache_find(&mesh->part_materials, NULL);
    return table && number < table->by_number.count ? table->by_number.items[number] : NULL;
}

static myr_status create_link(myr_mesh *mesh, uint32_t number, myr_material *material, part_link **link) {
    link_table *table = myr_cache_ensure(sizeof *table, &mesh->part_materials, NULL, release_table);
    if (!table) return MYR_ERROR_OUT_OF_MEMORY;
    MYR_TRY(MYR_RESERVE(table->by_number, number + 1));
    while (table->by_number.count <= number) table->by_number.items[table->by_number.count++] = NULL;
    *link = myr_cache_create(sizeof **link, &material->part_links, &table->links, release_link);
    if (!*link) return MYR_ERROR_OUT_OF_MEMORY;
    **link = (part_link){(*link)->cache, table, material, number};
    return MYR_OK;
}

myr_status myr_mesh_set_part_material(myr_mesh *mesh, uint32_t number, myr_material *material) {
    MYR_TRY(myr_pool_check_has_models(mesh->pool));
    if (number >= MYR_MAX_PARTS) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number (under 2097152)", number);
    part_link *old = find(mesh, number), *link = NULL;
    if (old && old->material == material) return MYR_OK;
    if (material) MYR_TRY(create_link(mesh, number, material, &link));
    if (old) myr_cache_destroy(&old->cache);
    if (link) link->table->by_number.items[number] = link;
    return MYR_OK;
}

myr_material *myr_material_of_parts(myr_render_item item, uint32_t number) {
    const part_link *link = find(item.mesh, number);
    return link ? link->material : item.material;
}

bool myr_item_has_blended_parts(myr_render_item item) {
    const link_table *table = myr_cache_find(&item.mesh->part_materials, NULL);
    MYR_EACH(part_link, link, table ? table->links : (myr_list){0}, cache.of_owner) {
        if (myr_style_is_blended(&link->material->style)) return true;
    }
    return myr_style_is_blended(&item.material->style);
}
