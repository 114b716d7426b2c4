#pragma once

#include "base/cache.h"
#include "gpu/gpu.h"

typedef enum myr_stage { MYR_STAGE_VERTEX, MYR_STAGE_FRAGMENT } myr_stage;

struct myr_material {
    myr_style style;
    myr_image map;
    char *snippets[2][2]; /* by language and stage; NULL where there is none */
    myr_list caches;      /* its texture and programs on GPUs, and its links to levels of detail */
    myr_list part_links;  /* apart, since there may be many and each draw searches `caches` */
};

static inline bool myr_style_is_blended(const myr_style *style) {
    return style->transparent || style->blending != MYR_BLEND_NORMAL;
}

static inline bool myr_material_has_snippets(const myr_material *material, myr_language language) {
    return material->snippets[language][MYR_STAGE_VERTEX] || material->snippets[language][MYR_STAGE_FRAGMENT];
}
