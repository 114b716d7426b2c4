#include "render/material.h"

#include "base/text.h"
#include "render/image.h"

#include <math.h>

myr_style myr_style_defaults(void) {
    return (myr_style){.color = {1, 1, 1}, .opacity = 1, .lit = true, .depth_write = true};
}

myr_status myr_material_create(const myr_material_desc *desc, myr_material **material) {
    const char *const snippets[2][2] = {{desc->glsl.vertex, desc->glsl.fragment},
                                        {desc->wgsl.vertex, desc->wgsl.fragment}};
    myr_material *created = myr_alloc_zeroed(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->style = myr_style_defaults();
    myr_status status = desc->map ? myr_image_create(&created->map, desc) : MYR_OK;
    for (int i = 0; i < 4 && status == MYR_OK; i++) {
        if (!snippets[i / 2][i % 2]) continue;
        created->snippets[i / 2][i % 2] = myr_string_duplicate(snippets[i / 2][i % 2]);
        if (!created->snippets[i / 2][i % 2]) status = MYR_ERROR_OUT_OF_MEMORY;
    }
    if (status == MYR_OK) {
        *material = created;
    } else {
        myr_material_destroy(created);
    }
    return status;
}

void myr_material_destroy(myr_material *material) {
    if (!material) return;
    myr_caches_destroy_of_source(&material->caches);
    myr_caches_destroy_of_source(&material->part_links);
    for (int i = 0; i < 4; i++) myr_release(material->snippets[i / 2][i % 2]);
    myr_release(material->map.pixels);
    myr_release(material);
}

myr_status myr_material_set_style(myr_material *material, const myr_style *style) {
    MYR_TRY(myr_check_floats("material.color", style->color, 3));
    if (!isfinite(style->opacity)) return myr_fail(MYR_ERROR_NOT_FINITE, "material.opacity", style->opacity);
    if (!isfinite(style->alpha_test)) return myr_fail(MYR_ERROR_NOT_FINITE, "material.alpha_test", style->alpha_test);
    if ((unsigned)style->blending > MYR_BLEND_MULTIPLY)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "material.blending", style->blending);
    if ((unsigned)style->side > MYR_SIDE_DOUBLE) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "material.side", style->side);
    material->style = *style;
    return MYR_OK;
}
