/* A renderer's size, clearing and lights. */
#include "render/image.h"
#include "render/renderer.h"

#include <cglm/util.h>

myr_status myr_renderer_resize(myr_renderer *renderer, uint32_t width, uint32_t height) {
    if (!width || !height)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, width ? "height (1 or more)" : "width (1 or more)", 0);
    MYR_TRY(myr_renderer_check_gpu(renderer));
    if (renderer->target && renderer->target->width == width && renderer->target->height == height) return MYR_OK;
    MYR_TRY(myr_renderer_fit_target(renderer, MYR_RESOURCE_FRAME, width, height, &renderer->target));
    myr_frame_reset(&renderer->frame);
    renderer->has_picture = false;
    return MYR_OK;
}

myr_status myr_renderer_set_clear_color(myr_renderer *renderer, const float rgba[4]) {
    MYR_TRY(myr_check_floats("color", rgba, 4));
    float alpha = renderer->clear[3] = renderer->linear_clear[3] = glm_clamp_zo(rgba[3]);
    for (int i = 0; i < 3; i++) {
        renderer->clear[i] = myr_srgb_from_linear(glm_clamp_zo(rgba[i])) * alpha;
        renderer->linear_clear[i] = glm_clamp_zo(rgba[i]) * alpha;
    }
    return MYR_OK;
}

void myr_renderer_set_auto_clear(myr_renderer *renderer, bool clears) {
    renderer->auto_clear = clears;
}

myr_status myr_renderer_set_lights(myr_renderer *renderer, const myr_lights *lights) {
    MYR_TRY(myr_check_floats("ambient light", lights->ambient, 3));
    MYR_TRY(myr_check_floats("directional light", lights->directional, 3));
    MYR_TRY(myr_check_floats("direction of the light", lights->direction, 3));
    renderer->lights = *lights;
    return MYR_OK;
}
