/* A mesh with models, beside plain arrays that take the same random edits. */
#pragma once

#include "alloc_faults.h"
#include "check.h"
#include "overlap.h"
#include "spatial/subsets.h"

enum {
    SOUPS = 4,
    MOST_SOUP_TRIANGLES = 70, /* enough for a tree */
    SCENE_MATERIALS = 4,
    MOST_MODELS = 12,
    MOST_MODEL_PARTS = 6,
    MOST_MODEL_LEVELS = 3,
    MOST_SCENE_INSTANCES = 300,
};

/* A geometry of unconnected triangles. */
typedef struct soup {
    myr_geometry *geometry;
    uint32_t count;
    float corners[MOST_SOUP_TRIANGLES][3][3];
} soup;

typedef struct plain_part {
    const soup *soup;
    double matrix[16];
    myr_range triangles;
    uint32_t material, level, passes, first_index;
} plain_part;

typedef struct plain_model {
    myr_model number;
    uint32_t part_count, level_count;
    plain_part parts[MOST_MODEL_PARTS];
    myr_model_level levels[MOST_MODEL_LEVELS]; /* the first is at distance 0 */
    double max_distance;
} plain_model;

typedef struct plain_instance {
    myr_handle handle;
    myr_model model;
    float matrix[16], color[3], opacity, visible, wind[2];
    bool in_subset;
} plain_instance;

typedef struct batched_scene {
    myr_pool *pool; /* it has one attribute, of two floats */
    myr_mesh *mesh;
    myr_subset *subset;
    alloc_faults faults;
    soup soups[SOUPS];
    plain_model models[MOST_MODELS]; /* by rising number */
    plain_instance instances[MOST_SCENE_INSTANCES];
    uint32_t model_count, count, flags;
    myr_model last_model;
    double world[16], max_distance;
} batched_scene;

/* Makes a call that must succeed in the end. Each failed allocation on the way must leave the scene as it was. */
#define SCENE_CALL(s, call)                                                \
    do {                                                                   \
        FAIL_EACH_ALLOCATION((s)->faults, call, batched_scene_compare(s)); \
        CHECK_OK((s)->faults.status);                                      \
    } while (0)

batched_scene *batched_scene_create(uint32_t seed, bool with_faults);
void batched_scene_destroy(batched_scene *s);
/* One random edit of the models, the instances or the mesh. */
void batched_scene_edit(batched_scene *s);
/* Checks that the pool holds what the plain arrays do. */
void batched_scene_compare(batched_scene *s);

const plain_model *model_of(const batched_scene *s, const plain_instance *instance);
uint32_t row_of(const batched_scene *s, const plain_instance *instance);
/* In the mesh's space. */
void place_in_mesh(const plain_instance *instance, const plain_part *part, const double point[3], double placed[3]);
triangle triangle_in_world(const batched_scene *s, const plain_instance *instance, const plain_part *part,
                           uint32_t number);
/* Whether the instance and the part together turn the triangles over. */
bool is_turned_over(const plain_instance *instance, const plain_part *part);
/* A sphere in the world that is well larger than any sensible bounds of the instance. */
myr_sphere generous_sphere(const batched_scene *s, const plain_instance *instance);
/* The box around all vertices of the soup. */
myr_box box_of_soup(const soup *shape);
