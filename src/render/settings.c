/* A renderer's size, clear colour and lights. */
#include "render/image.h"
#include "render/renderer.h"

#include <cglm/util.h>

myr_status myr_renderer_resize(myr_renderer *renderer, uint32_t width, uint32_t height) {
    if (!width || !height)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, width ? "height (1 or more)" : "width (1 or more)", 0);
    MYR_TRY(myr_renderer_check_gpu(renderer));
    if (renderer->target && renderer->target->width == width && renderer->target->height == height) return MYR_OK;
    /* Colour and depth for each sample, and with four of those, the colour they resolve to. */
    double bytes = (double)width * height * (renderer->gpu->antialias ? 36 : 8);
    myr_resource shape = {.kind = MYR_RESOURCE_FRAME,
                          .bytes = (size_t)MYR_MIN(bytes, UINT32_MAX),
                          .width = width,
                          .height = height},
                 *target;
    MYR_TRY(myr_resource_create(renderer->gpu, shape, NULL, &target));
    myr_resource_destroy(&renderer->target);
    myr_frame_reset(&renderer->frame);
    renderer->target = target;
    return MYR_OK;
}

myr_status myr_renderer_set_clear_color(myr_renderer *renderer, const float rgba[4]) {
    MYR_TRY(myr_check_floats("color", rgba, 4));
    renderer->clear[3] = glm_clamp_zo(rgba[3]);
    for (int i = 0; i < 3; i++) renderer->clear[i] = myr_srgb_from_linear(glm_clamp_zo(rgba[i])) * renderer->clear[3];
    return MYR_OK;
}

myr_status myr_renderer_set_lights(myr_renderer *renderer, const myr_lights *lights) {
    MYR_TRY(myr_check_floats("ambient light", lights->ambient, 3));
    MYR_TRY(myr_check_floats("directional light", lights->directional, 3));
    MYR_TRY(myr_check_floats("direction of the light", lights->direction, 3));
    renderer->lights = *lights;
    return MYR_OK;
}
