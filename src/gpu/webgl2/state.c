/* The state that we count on and never vary. Other code may have left it in any way: once on a canvas of our own, and
 * before each call for a guest. It is reset in groups, as each is needed, since a guest pays to save what it sets. */
#include "gpu/webgl2/webgl2.h"

enum { UNPACK_FLIP_Y = 0x9240, UNPACK_PREMULTIPLY_ALPHA = 0x9241 };

static void reset_unpack(void) {
    static const GLenum zeroed[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, UNPACK_FLIP_Y,
                                    UNPACK_PREMULTIPLY_ALPHA};
    for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++) glPixelStorei(zeroed[i], 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void reset_pack(void) {
    static const GLenum zeroed[] = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS};
    for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++) glPixelStorei(zeroed[i], 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
}

static void reset_draw(const myr_gl *gl) {
    static const GLenum disabled[] = {GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_COVERAGE,     GL_SCISSOR_TEST,       GL_STENCIL_TEST};
    for (size_t i = 0; i < sizeof disabled / sizeof *disabled; i++) glDisable(disabled[i]);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glFrontFace(GL_CCW);
    for (GLuint unit = 0; unit < MYR_UNIT_COUNT; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindSampler(unit, 0);
    }
    if (gl->gpu.is_guest) return;
    glDepthRangef(0, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glDrawBuffers(1, (const GLenum[]){GL_BACK});
}

void myr_gl_reset_state(myr_gl *gl, uint32_t group) {
    if (gl->known_state & group) return;
    gl->known_state |= group;
    if (group == MYR_GL_STATE_UNPACK) reset_unpack();
    if (group == MYR_GL_STATE_PACK) reset_pack();
    if (group == MYR_GL_STATE_DRAW) reset_draw(gl);
    if (group == MYR_GL_STATE_BLEND) glBlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
}

void myr_gl_restore_state(myr_gpu *gpu) {
    myr_gl *gl = (myr_gl *)gpu;
    if (!gpu->is_guest) return;
    gl->known_state = 0;
    gl->host.restore_state(gl->host.user);
}
