/* Styles, mipmaps, and the programs made of snippets. */
#include "gpu/resources.h"
#include "simulation/kernel_program.h"
#include "support/rig.h"

#include <math.h>

static rig create_with_attributes(myr_language language) {
    static const myr_attribute_desc attributes[] = {{"wind", 3, {0}}, {"heat", 1, {0}}, {"age", 2, {0}}};
    return rig_create(
        create_pool_of((myr_pool_desc){.count = 1, .growth_factor = 2, .attribute_count = 3, .attributes = attributes}),
        language);
}

TEST(a_style_or_map_out_of_range_is_refused) {
    myr_material *material;
    const uint8_t pixel[4] = {0};
    CHECK_EQUAL(myr_material_create(&(myr_material_desc){.map = pixel, .map_width = 1}, &material),
                MYR_ERROR_OUT_OF_RANGE);
    CHECK_EQUAL(myr_material_create(&(myr_material_desc){.map = pixel, .map_width = 1, .map_height = 16385}, &material),
                MYR_ERROR_OUT_OF_RANGE);
    CHECK_OK(myr_material_create(&(myr_material_desc){0}, &material));
    const struct {
        myr_style style;
        const char *subject;
    } cases[] = {{{.color = {0, INFINITY}}, "material.color"},
                 {{.opacity = NAN}, "material.opacity"},
                 {{.alpha_test = NAN}, "material.alpha_test"},
                 {{.blending = (myr_blending)3}, "material.blending"},
                 {{.side = (myr_side)3}, "material.side"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_REFUSED(myr_material_set_style(material, &cases[i].style),
                      i < 3 ? MYR_ERROR_NOT_FINITE : MYR_ERROR_OUT_OF_RANGE, cases[i].subject);
        CHECK_EQUAL(material->style.opacity, 1);
    }
    myr_material_destroy(material);
}

TEST(maps_are_turned_over_and_mipmaps_average_light) {
    const uint8_t white_over_black[] = {255, 255, 255, 255, 0, 0, 0, 55};
    myr_material *material;
    CHECK_OK(
        myr_material_create(&(myr_material_desc){.map = white_over_black, .map_width = 1, .map_height = 2}, &material));
    CHECK_EQUAL(material->map.bytes, 12);
    CHECK(same_bytes(material->map.pixels, (uint8_t[]){0, 0, 0, 55, 255, 255, 255, 255, 188, 188, 188, 155}, 12));
    myr_material_destroy(material);
}

TEST(a_map_of_one_colour_keeps_it_in_every_mipmap_at_every_size) {
    uint8_t pixels[9 * 9 * 4];
    for (uint32_t size = 0; size < 9 * 9; size++) {
        myr_material *material;
        uint8_t value = (uint8_t)(size * 3);
        memset(pixels, value, sizeof pixels);
        CHECK_OK(myr_material_create(
            &(myr_material_desc){.map = pixels, .map_width = 1 + size % 9, .map_height = 1 + size / 9}, &material));
        for (size_t i = 0; i < material->map.bytes; i++) CHECK_EQUAL(material->map.pixels[i], value);
        myr_material_destroy(material);
    }
}

TEST(a_snippet_gets_the_attributes_it_names_and_compiles_once) {
    const char *const declarations[] = {"vec2 age = myr_attribute(4u, 2u).xy;", "let age = myr_attribute(4u, 2u).xy;"};
    for (myr_language language = MYR_LANGUAGE_GLSL; language <= MYR_LANGUAGE_WGSL; language++) {
        rig r = create_with_attributes(language);
        const myr_snippets snippets = {"position.x += age.x + rewind + heat_;", NULL};
        rig_use_material(&r, (myr_material_desc){.glsl = snippets, .wgsl = snippets});
        rig_draw(&r);
        rig_draw(&r);
        const char *source = r.gpu->last_program->object;
        CHECK(strstr(source, declarations[language]) && !strstr(source, "wind =") && !strstr(source, "heat ="));
        CHECK_EQUAL(r.gpu->programs_compiled, 1);
        myr_pool *plain = create_pool_of((myr_pool_desc){.count = 1, .growth_factor = 2});
        CHECK_OK(myr_pool_copy(r.pool, plain));
        rig_draw(&r);
        CHECK(!strstr(r.gpu->last_program->object, "age ="));
        myr_pool_destroy(plain);
        rig_destroy(&r);
    }
}

TEST(a_compile_error_names_the_snippet_and_its_own_line) {
    const struct {
        myr_material_desc desc;
        const char *error;
    } cases[] = {
        {{.glsl = {"a;\nBROKEN", "b;"}}, "shader.glsl.vertex, line 2: unknown word"},
        {{.glsl = {"a;\nb;", "heat;\n\nBROKEN\nc;"}}, "shader.glsl.fragment, line 3: unknown word"},
        {{.glsl = {NULL, "BROKEN"}}, "shader.glsl.fragment, line 1: unknown word"},
        {{.wgsl = {"a;", NULL}}, "shader.glsl is missing, and WebGL2 needs it"},
    };
    rig r = create_with_attributes(MYR_LANGUAGE_GLSL);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        rig_use_material(&r, cases[i].desc);
        CHECK_EQUAL(rig_render(&r), MYR_ERROR_SHADER);
        CHECK_TEXT(myr_renderer_shader_error(r.gpu->renderer), cases[i].error);
    }
    rig_use_material(&r, (myr_material_desc){0});
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->instance_count, 1);
    rig_destroy(&r);
}

static void keep_message(void *user, const char *message) {
    memcpy(user, message, strlen(message) + 1);
}

static void on_error(void *user, myr_status status, const char *message) {
    CHECK_EQUAL(status, MYR_ERROR_SHADER);
    keep_message(user, message);
}

TEST(a_late_compile_error_is_reported_and_cut_to_fit) {
    char message[MYR_MAX_SHADER_ERROR], long_message[MYR_MAX_SHADER_ERROR * 2] = {0};
    rig r = create_with_attributes(MYR_LANGUAGE_WGSL);
    memset(long_message, '!', sizeof long_message - 1);
    myr_renderer_on_error(r.gpu->renderer, on_error, message);
    rig_use_material(&r, (myr_material_desc){.wgsl.vertex = "wind;"});
    rig_draw(&r);
    myr_program_fail(r.gpu->last_program, 3, long_message, true);
    CHECK(strstr(message, "shader.wgsl.vertex, in the name of an attribute: !!!") == message);
    CHECK_EQUAL(strlen(message), MYR_MAX_SHADER_ERROR - 1);
    CHECK_EQUAL(rig_render(&r), MYR_ERROR_SHADER);
    rig_destroy(&r);
}

TEST(a_kernel_error_names_spawn_or_update) {
    const char *const expected[] = {"spawn or update: no", "spawn, line 1: no", "spawn, line 2: no",
                                    "spawn, line 2: no", "update, line 1: no"};
    recorder *r = recorder_create(MYR_LANGUAGE_WGSL, 4);
    for (uint32_t line = 1; line <= COUNT_OF(expected); line++) {
        char message[MYR_MAX_SHADER_ERROR];
        myr_program *program = NULL;
        alloc_faults trial = {.enabled = true};
        FAIL_EACH_ALLOCATION(trial, myr_program_of_kernels(&r->gpu, "main\nend\n", (char *[]){"a\nb", "c"}, &program),
                             CHECK(!program))
        CHECK(program);
        myr_resource *resource = &program->resource;
        program->on_error = keep_message;
        program->user = message;
        myr_program_fail(resource, line == 1 ? 1 : line + 1, "no", true);
        CHECK_TEXT(message, expected[line - 1]);
        myr_resource_destroy(&resource);
    }
    recorder_destroy(r);
}

TEST(a_material_is_made_and_drawn_through_each_failed_allocation) {
    const uint8_t pixels[2 * 2 * 4] = {0};
    const myr_material_desc desc = {pixels, 2, 2, false, false, {"wind;", "age;"}, {"a;", "b;"}};
    rig r = create_with_attributes(MYR_LANGUAGE_GLSL);
    alloc_faults trial = {.enabled = true};
    myr_material_destroy(r.material);
    r.material = NULL;
    FAIL_EACH_ALLOCATION(trial, myr_material_create(&desc, &r.material), CHECK(!r.material))
    CHECK(trial.tries > 5);
    FAIL_EACH_ALLOCATION(trial, rig_render(&r), CHECK(!r.gpu->draw_count))
    CHECK(r.gpu->instance_count == 1 && strstr(r.gpu->last_program->object, "MYR_MAPPED = true"));
    rig_destroy(&r);
}
