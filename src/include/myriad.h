/* myriad-mesh: instance pools that grow, and the renderer that draws them.
 *
 * Matrices are column-major and affine. Colours are linear. A call that fails changes nothing, and
 * myr_last_error() names the value at fault. A pool and all that is connected to it (meshes, their geometries,
 * renderers that draw them) belong to one thread at a time. Unconnected ones may be used in parallel. */
#ifndef MYRIAD_H
#define MYRIAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library is built with every other symbol hidden. */
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Version, limits, errors and memory ---- */

#define MYR_VERSION_MAJOR 0
#define MYR_VERSION_MINOR 1
#define MYR_VERSION_PATCH 0

/* Of the library that is linked, as "major.minor.patch". */
const char *myr_version(void);

enum {
    MYR_MAX_INSTANCES = 16777216,
    MYR_MAX_ATTRIBUTES = 16,
    MYR_MAX_ATTRIBUTE_NAME = 63,
    MYR_MAX_LEVELS = 16,     /* the mesh's own geometry included */
    MYR_MAX_PARTS = 2097152, /* of all the models of a pool */
};

typedef enum myr_status {
    MYR_OK,
    MYR_ERROR_OUT_OF_MEMORY,
    MYR_ERROR_OUT_OF_RANGE,
    MYR_ERROR_NOT_FINITE,
    MYR_ERROR_MAX_CAPACITY,
    MYR_ERROR_STALE_HANDLE,
    MYR_ERROR_REPEATED,
    MYR_ERROR_INDEX_FOR_HANDLE,
    MYR_ERROR_HANDLE_FOR_INDEX,
    MYR_ERROR_NO_SUCH_ROW,
    MYR_ERROR_HOLE,
    MYR_ERROR_NO_SUCH_COLUMN,
    MYR_ERROR_ATTRIBUTE_NAME,
    MYR_ERROR_MIXED_TRANSFORMS,
    MYR_ERROR_NEEDS_INDICES,
    MYR_ERROR_NEEDS_CHUNKS,
    MYR_ERROR_VERTEX_INDEX,
    MYR_ERROR_DEGENERATE,
    MYR_ERROR_SHADER,
    MYR_ERROR_GPU_LIMIT,
    MYR_ERROR_GPU_MEMORY,
    MYR_ERROR_GPU_LOST,
    MYR_ERROR_NOT_TAKEN,
    MYR_ERROR_SNAPSHOT_FOREIGN,
    MYR_ERROR_SNAPSHOT_NEWER,
    MYR_ERROR_SNAPSHOT_CUT,
    MYR_ERROR_SNAPSHOT_DAMAGED,
    MYR_ERROR_SNAPSHOT_ATTRIBUTES,
    MYR_ERROR_MEMORY_IN_USE,
    MYR_ERROR_NOT_BOOLEAN,
    MYR_ERROR_NO_SUCH_MODEL,
    MYR_ERROR_MODEL_MISSING,
    MYR_ERROR_NEEDS_MODELS,
    MYR_ERROR_NO_SUCH_CLIP,
} myr_status;

typedef struct myr_error {
    const char *subject; /* the argument or field, such as "positions" */
    int32_t position;    /* the element within it, or -1 */
    double value;
} myr_error;

/* What is wrong and how to cure it, worded to follow the subject and its value. */
const char *myr_status_message(myr_status status);
/* Of the calling thread. */
myr_error myr_last_error(void);
size_t myr_bytes_in_use(void);

/* Both may be called from any thread that uses the library. Any alignment will do. */
typedef struct myr_allocator {
    void *(*allocate)(void *user, size_t size); /* NULL when there is no memory */
    void (*deallocate)(void *user, void *memory, size_t size);
    void *user;
} myr_allocator;

/* NULL brings back malloc and free. Refused while any memory is in use. No other thread may be in the library. */
myr_status myr_set_allocator(const myr_allocator *allocator);

/* ---- Pools ---- */

typedef struct myr_pool myr_pool;

/* Names an instance for its life. Never 0, and never a valid index. */
typedef uint32_t myr_handle;

/* Names one of a pool's models. Never 0, and never given out twice. */
typedef uint32_t myr_model;

/* Every column holds floats. Custom attribute i is column MYR_COLUMN_ATTRIBUTE + i. */
enum {
    MYR_COLUMN_MATRIX,  /* 16 floats, identity */
    MYR_COLUMN_COLOR,   /* 3, white */
    MYR_COLUMN_OPACITY, /* 1, opaque */
    MYR_COLUMN_VISIBLE, /* 1, visible; 0 hides */
    MYR_COLUMN_ATTRIBUTE,
};

typedef struct myr_attribute_desc {
    const char *name; /* what shader snippets call it */
    uint32_t size;    /* 1 to 4 floats */
    float initial[4];
} myr_attribute_desc;

/* Start from myr_pool_defaults(): zero is a meaningful capacity and threshold. */
typedef struct myr_pool_desc {
    uint32_t count;              /* 0 identity instances */
    uint32_t capacity;           /* 64 */
    uint32_t max_capacity;       /* 0: the largest of 1,000,000, count and capacity; chunked, the limit */
    uint32_t chunk_size;         /* 0: one block, with indices; otherwise count and capacity are unused */
    double growth_factor;        /* 2; must exceed 1 */
    double defragment_threshold; /* 0.3, the share of holes; 0: always dense; INFINITY: never */
    uint32_t attribute_count;
    const myr_attribute_desc *attributes;
} myr_pool_desc;

/* Flat arrays of `count` items, each optional. None may point into the pool that it is given to. */
typedef struct myr_instance_data {
    uint32_t count;
    const float *matrices; /* or the next three */
    const float *positions;
    const float *quaternions;
    const float *scales;
    const float *colors;
    const float *opacities;
    const float *attributes[MYR_MAX_ATTRIBUTES];
} myr_instance_data;

typedef void (*myr_move_callback)(void *user, uint32_t from, uint32_t to);

myr_pool_desc myr_pool_defaults(void);
myr_status myr_pool_create(const myr_pool_desc *desc, myr_pool **pool);
void myr_pool_destroy(myr_pool *pool);
/* Makes `pool` a copy of `source`: settings, instances, handles and groups. */
myr_status myr_pool_copy(myr_pool *pool, const myr_pool *source);

uint32_t myr_pool_instance_count(const myr_pool *pool);
uint32_t myr_pool_capacity(const myr_pool *pool);
uint32_t myr_pool_max_capacity(const myr_pool *pool);
uint32_t myr_pool_chunk_count(const myr_pool *pool);
myr_status myr_pool_reserve(myr_pool *pool, uint32_t capacity);
myr_status myr_pool_shrink_to_fit(myr_pool *pool);
/* Returns the number of instances moved. */
uint32_t myr_pool_defragment(myr_pool *pool);

/* The attribute gets the next column, and all instances take its initial value. */
myr_status myr_pool_add_attribute(myr_pool *pool, const myr_attribute_desc *attribute);
/* Later attributes move down a column, so trackers of those report all rows. */
myr_status myr_pool_remove_attribute(myr_pool *pool, uint32_t column);

/* `matrix` and `color` may be NULL. */
myr_status myr_pool_add(myr_pool *pool, const float *matrix, const float *color, myr_handle *handle);
myr_status myr_pool_remove(myr_pool *pool, myr_handle handle);
bool myr_pool_has(const myr_pool *pool, myr_handle handle);
myr_status myr_pool_get(const myr_pool *pool, myr_handle handle, uint32_t column, float *value);
myr_status myr_pool_set(myr_pool *pool, myr_handle handle, uint32_t column, const float *value);
/* Writes myr_pool_instance_count() handles, in storage order. */
myr_status myr_pool_handles(myr_pool *pool, myr_handle *handles);

/* `group` is NULL, or names a group of a chunked pool. `handles` receives data->count handles. */
myr_status myr_pool_add_many(myr_pool *pool, const myr_instance_data *data, const char *group, myr_handle *handles);
/* With NULL `handles`, updates every instance in storage order. Accepts transforms that are not finite. */
myr_status myr_pool_update_many(myr_pool *pool, const myr_handle *handles, const myr_instance_data *data);
/* The same two, with a 0 or a 1 for each instance in `visible`, which may be NULL. */
myr_status myr_pool_add_with_visible(myr_pool *pool, const myr_instance_data *data, const float *visible,
                                     const char *group, myr_handle *handles);
myr_status myr_pool_update_with_visible(myr_pool *pool, const myr_handle *handles, const myr_instance_data *data,
                                        const float *visible);
myr_status myr_pool_remove_many(myr_pool *pool, const myr_handle *handles, uint32_t count);
/* Returns the number of instances removed. */
uint32_t myr_pool_remove_group(myr_pool *pool, const char *group);
void myr_pool_clear(myr_pool *pool);

/* All that a pool holds of one instance, but for its group. */
typedef struct myr_instance {
    myr_handle handle;
    float matrix[16], color[3], opacity, visible;
    float attributes[MYR_MAX_ATTRIBUTES][4];
    /* By these, restoring finds the attributes that have changed columns since, and gives those that were added
     * their initial values. Where one is 0, the attribute goes by its position. */
    uint32_t attribute_ids[MYR_MAX_ATTRIBUTES];
    myr_model model; /* in a pool with models */
} myr_instance;

/* Removes an instance and reserves its handle, until it is restored or the pool is cleared or deserialized. */
myr_status myr_pool_take(myr_pool *pool, myr_handle handle, myr_instance *instance);
myr_status myr_pool_restore(myr_pool *pool, const myr_instance *instance, const char *group);
/* NULL for an instance in no group, and for a stale handle. The name lasts as long as the group has instances. */
const char *myr_pool_group_of(const myr_pool *pool, myr_handle handle);

/* Snapshots hold the live instances with their handles, groups and columns; docs/snapshots.md has the format. */
myr_status myr_pool_serialized_size(const myr_pool *pool, size_t *size);
/* `bytes` has room for myr_pool_serialized_size(), at any alignment. */
myr_status myr_pool_serialize(myr_pool *pool, uint8_t *bytes);
/* Replaces the instances. The pool must have the snapshot's attributes; without chunks, it drops the groups. */
myr_status myr_pool_deserialize(myr_pool *pool, const uint8_t *bytes, size_t size);

/* By index, for pools without chunks. The count is the number of rows drawn, holes included. */
uint32_t myr_pool_count(const myr_pool *pool);
myr_status myr_pool_set_count(myr_pool *pool, uint32_t count);
myr_status myr_pool_index_of(const myr_pool *pool, myr_handle handle, uint32_t *index);
/* Gives 0 for a hole, and for a row past the count. */
myr_status myr_pool_handle_at(myr_pool *pool, uint32_t index, myr_handle *handle);
myr_status myr_pool_get_at(const myr_pool *pool, uint32_t index, uint32_t column, float *value);
/* Grows the pool to hold the row. Accepts a matrix that is not finite. */
myr_status myr_pool_set_at(myr_pool *pool, uint32_t index, uint32_t column, const float *value);
/* All rows of a column. Report writes with myr_pool_touch(). They last until the capacity changes, so pass none to a
 * call that may grow the pool, or until the attribute is removed, or a copy or a snapshot without the column
 * replaces the instances. */
myr_status myr_pool_column(myr_pool *pool, uint32_t column, float **rows);
myr_status myr_pool_touch(myr_pool *pool, uint32_t column, uint32_t first, uint32_t count);
/* Reports each index that defragmenting changes. The callback must not call the library. */
void myr_pool_on_move(myr_pool *pool, myr_move_callback callback, void *user);

/* ---- Geometry ---- */

typedef struct myr_geometry myr_geometry;

typedef struct myr_box {
    double min[3], max[3]; /* empty: min above max */
} myr_box;

typedef struct myr_sphere {
    double center[3], radius; /* empty: a negative radius */
} myr_sphere;

/* Triangles, counter-clockwise from the front. The arrays are copied; all but positions are optional. */
typedef struct myr_geometry_desc {
    uint32_t vertex_count;
    const float *positions;
    const float *normals; /* computed when left out */
    const float *uvs;
    const float *colors;
    uint32_t color_size; /* 3 or 4 */
    uint32_t index_count;
    const uint32_t *indices;
} myr_geometry_desc;

myr_status myr_geometry_create(const myr_geometry_desc *desc, myr_geometry **geometry);
/* Meshes that use the geometry keep it alive. */
void myr_geometry_destroy(myr_geometry *geometry);
myr_sphere myr_geometry_sphere(const myr_geometry *geometry);
/* Replaces the sphere that culling goes by, for shaders that displace vertices. */
myr_status myr_geometry_set_sphere(myr_geometry *geometry, const myr_sphere *sphere);

/* ---- Models: many shapes in one pool ---- */

/* Some or all of a geometry's triangles, placed within a model. Zeroed fields take their defaults. */
typedef struct myr_part {
    myr_geometry *geometry;
    const double *matrix;                    /* sixteen; NULL: identity */
    uint32_t material;                       /* a number of your choosing, under MYR_MAX_PARTS, counted up from 0 */
    uint32_t level;                          /* 0, or 1 more than the place of one of the model's levels */
    uint32_t first_triangle, triangle_count; /* a count of 0: all from the first on */
} myr_part;

typedef struct myr_model_level {
    double distance, hysteresis; /* as in myr_level */
} myr_model_level;

typedef struct myr_model_desc {
    const myr_part *parts; /* by rising level */
    uint32_t part_count;
    const myr_model_level *levels; /* beyond level 0, by rising distance */
    uint32_t level_count;
    double max_distance; /* 0: none. The smaller of this and the mesh's holds */
} myr_model_desc;

/* A pool in which each instance has a model, and its meshes no geometry or levels of their own. Its instances have no
 * index, and `count` and `chunk_size` must be 0. A copy of it has the same models, and shares their geometries. */
myr_status myr_pool_create_with_models(const myr_pool_desc *desc, myr_pool **pool);
/* The model keeps its geometries alive, and goes by the bounds that they have now. */
myr_status myr_pool_add_model(myr_pool *pool, const myr_model_desc *desc, myr_model *model);
/* Removes its instances too, and gives their number. */
myr_status myr_pool_remove_model(myr_pool *pool, myr_model model, uint32_t *removed);
uint32_t myr_pool_model_count(const myr_pool *pool);
/* Writes myr_pool_model_count() models, in rising order. */
myr_status myr_pool_models(const myr_pool *pool, myr_model *models);
/* Counts the model's instances, and unless `handles` is NULL writes them in storage order. */
myr_status myr_pool_instances_of(const myr_pool *pool, myr_model model, myr_handle *handles, uint32_t *count);

/* As myr_pool_add, myr_pool_add_with_visible and myr_pool_update_with_visible, with a model for each instance. An
 * update may pass NULL for `models`. */
myr_status myr_pool_add_with_model(myr_pool *pool, myr_model model, const float *matrix, const float *color,
                                   myr_handle *handle);
myr_status myr_pool_add_with_models(myr_pool *pool, const myr_instance_data *data, const float *visible,
                                    const myr_model *models, myr_handle *handles);
myr_status myr_pool_update_with_models(myr_pool *pool, const myr_handle *handles, const myr_instance_data *data,
                                       const float *visible, const myr_model *models);
myr_status myr_pool_get_model(const myr_pool *pool, myr_handle handle, myr_model *model);
myr_status myr_pool_set_model(myr_pool *pool, myr_handle handle, myr_model model);

/* ---- Cameras ---- */

typedef enum myr_depth_range {
    MYR_DEPTH_MINUS_ONE_TO_ONE, /* WebGL's */
    MYR_DEPTH_ZERO_TO_ONE,      /* WebGPU's */
    MYR_DEPTH_ONE_TO_ZERO,      /* reversed */
} myr_depth_range;

typedef struct myr_camera {
    double view[16];
    double projection[16];
    myr_depth_range depth_range; /* of `projection`; any of them works on either backend */
    uint32_t id;                 /* cameras with different ids keep their own draw lists and levels */
} myr_camera;

typedef struct myr_ray {
    double origin[3], direction[3];
    /* Distances from the origin. <windows.h> defines the short names as macros, so there they are spelt out. */
#if defined(MYR_NO_NEAR_FAR) || defined(near) || defined(far)
    double near_distance, far_distance;
#else
    double near, far;
#endif
} myr_ray;

/* `fov` is vertical, in degrees. `far_plane` may be INFINITY. */
myr_status myr_camera_perspective(myr_camera *camera, double fov, double aspect, double near_plane, double far_plane);
myr_status myr_camera_orthographic(myr_camera *camera, double left, double right, double bottom, double top,
                                   double near_plane, double far_plane);
myr_status myr_camera_look_at(myr_camera *camera, const double eye[3], const double target[3], const double up[3]);
/* Splits a projection times a view, which gives depth in `depth_range`, into the two. The view keeps the world's
 * distances. Its eye is the centre of projection, or for an orthographic matrix that of the near plane. */
myr_status myr_camera_from_view_projection(myr_camera *camera, const double matrix[16], myr_depth_range depth_range);
/* The ray through a point in normalised device coordinates. */
myr_status myr_camera_ray(const myr_camera *camera, double x, double y, myr_ray *ray);

/* ---- Meshes: a pool, a geometry and a place in the world ---- */

typedef struct myr_mesh myr_mesh;

enum {
    MYR_CULL_BLOCKS = 1,    /* skip the mesh, or chunks of it, when out of view; on at first */
    MYR_CULL_INSTANCES = 2, /* skip each instance that is out of view */
    MYR_SORT_INSTANCES = 4, /* far to near when blended, otherwise near to far */
};

typedef enum myr_side { MYR_SIDE_FRONT, MYR_SIDE_BACK, MYR_SIDE_DOUBLE } myr_side;

typedef struct myr_level {
    myr_geometry *geometry;
    double distance;   /* from the camera to the instance's origin, at which the level starts */
    double hysteresis; /* the share of `distance` by which an instance must come closer to leave it */
} myr_level;

typedef struct myr_hit {
    double distance;
    double point[3];       /* in world space */
    double barycentric[3]; /* weights of the three vertices */
    double face_normal[3]; /* in the geometry's space */
    double normal[3];      /* interpolated, facing the ray */
    double uv[2];
    myr_handle handle;
    uint32_t index; /* in a pool without chunks */
    uint32_t triangle;
    uint32_t vertices[3];
    bool front;
    myr_model model; /* these two are 0 in a pool without models */
    uint32_t part;   /* its place among the model's parts */
} myr_hit;

/* Results belong to the mesh, and last until its next query. They come in storage order. */
typedef struct myr_hits {
    const myr_hit *items;
    uint32_t count;
} myr_hits;

typedef struct myr_found {
    const myr_handle *handles;
    uint32_t count;
} myr_found;

/* The pool must outlive the mesh. `geometry` may be NULL, which draws nothing. */
myr_status myr_mesh_create(myr_pool *pool, myr_geometry *geometry, myr_mesh **mesh);
void myr_mesh_destroy(myr_mesh *mesh);
/* Frees GPU memory and caches, which come back when next needed. */
void myr_mesh_release_caches(myr_mesh *mesh);
void myr_mesh_set_geometry(myr_mesh *mesh, myr_geometry *geometry);
/* Replaces the levels of detail beyond the mesh's own geometry. They may come in any order. */
myr_status myr_mesh_set_levels(myr_mesh *mesh, const myr_level *levels, uint32_t count);
/* An instance whose origin is this far from the camera or farther is not drawn. INFINITY at first. */
myr_status myr_mesh_set_max_distance(myr_mesh *mesh, double distance);
myr_status myr_mesh_set_world(myr_mesh *mesh, const double matrix[16]);
void myr_mesh_set_flags(myr_mesh *mesh, uint32_t flags);

/* Of the live instances, in the mesh's own space. */
myr_status myr_mesh_bounding_box(myr_mesh *mesh, myr_box *box);
myr_status myr_mesh_bounding_sphere(myr_mesh *mesh, myr_sphere *sphere);
/* The box around these instances alone. */
myr_status myr_mesh_bounds_of(myr_mesh *mesh, const myr_handle *handles, uint32_t count, myr_box *box);

/* In world space, of live and visible instances. */
myr_status myr_mesh_raycast(myr_mesh *mesh, const myr_ray *ray, myr_side side, myr_hits *hits);
/* Gives the nearest hit alone, if there is one, and skips the instances behind it. */
myr_status myr_mesh_raycast_first(myr_mesh *mesh, const myr_ray *ray, myr_side side, myr_hits *hits);
/* These go by the instances' bounding spheres. */
myr_status myr_mesh_query_box(myr_mesh *mesh, const myr_box *box, myr_found *found);
myr_status myr_mesh_query_sphere(myr_mesh *mesh, const myr_sphere *sphere, myr_found *found);
myr_status myr_mesh_query_frustum(myr_mesh *mesh, const myr_camera *camera, myr_found *found);
/* These find the instances with a triangle of the mesh's own geometry that touches the volume or lies in it. */
myr_status myr_mesh_query_box_exact(myr_mesh *mesh, const myr_box *box, myr_found *found);
myr_status myr_mesh_query_sphere_exact(myr_mesh *mesh, const myr_sphere *sphere, myr_found *found);
myr_status myr_mesh_query_frustum_exact(myr_mesh *mesh, const myr_camera *camera, myr_found *found);

/* ---- Drawing with a renderer of your own ---- */

/* The rows from `first` up to, but not including, `end`. */
typedef struct myr_range {
    uint32_t first, end;
} myr_range;

/* Changes come as at most this many ranges. More scattered ones are joined across the smallest gaps. */
enum { MYR_MAX_RANGES = 512 };

/* Follows the changes to one column of a pool without chunks, for a copy of myr_pool_column() that you keep. */
typedef struct myr_tracker myr_tracker;

/* The pool must last as long as changes are taken. */
myr_status myr_tracker_create(myr_pool *pool, uint32_t column, myr_tracker **tracker);
void myr_tracker_destroy(myr_tracker *tracker);
/* The rows that have changed since the last call. The first call gives all that were ever written. Ask for
 * myr_pool_column() anew each time, since the pointer may have changed. */
myr_status myr_tracker_take_changes(myr_tracker *tracker, myr_range ranges[MYR_MAX_RANGES], uint32_t *range_count);

/* The instances that a camera sees of a mesh, in drawing order, copied together for one instanced draw. */
typedef struct myr_draw_list myr_draw_list;

typedef struct myr_gather_desc {
    const myr_camera *camera; /* NULL: all visible instances in storage order, whatever the level */
    uint32_t level;           /* of detail; 0 is the mesh's own geometry */
    uint32_t min_capacity;    /* rows that each column has at least */
    bool blended;             /* sorts far to near */
    uint32_t further_cameras; /* that follow `camera` in an array, at most 255; the list has what any of them sees */
} myr_gather_desc;

typedef struct myr_list_column {
    const float *values; /* NULL for a column that was not asked for, or that the pool does not use */
    uint32_t capacity;   /* in rows */
} myr_list_column;

/* `columns` has bit i set to copy column i. The mesh must last as long as the list is gathered. */
myr_status myr_draw_list_create(myr_mesh *mesh, uint32_t columns, myr_draw_list **list);
void myr_draw_list_destroy(myr_draw_list *list);
/* Culls and sorts as the mesh's flags say. A list that runs out of memory is left empty. */
myr_status myr_draw_list_gather(myr_draw_list *list, const myr_gather_desc *desc);
/* These three describe the last gathering, and their pointers last until the next. */
uint32_t myr_draw_list_count(const myr_draw_list *list);
myr_list_column myr_draw_list_column(const myr_draw_list *list, uint32_t column);
/* The index of each row's instance, in a pool without chunks. */
const uint32_t *myr_draw_list_indices(const myr_draw_list *list);
/* Which of `count` rows from `first` on differ from when they were last taken: all, once the column has a new
 * capacity. Returns the number of ranges. */
uint32_t myr_draw_list_take_changes(myr_draw_list *list, uint32_t column, uint32_t first, uint32_t count,
                                    myr_range ranges[MYR_MAX_RANGES]);

/* ---- Materials ---- */

typedef struct myr_material myr_material;

typedef enum myr_blending { MYR_BLEND_NORMAL, MYR_BLEND_ADDITIVE, MYR_BLEND_MULTIPLY } myr_blending;

/* What may change from frame to frame at no cost. Start from myr_style_defaults(). */
typedef struct myr_style {
    float color[3];
    float opacity;
    float alpha_test;
    myr_blending blending;
    myr_side side;
    bool lit;
    bool transparent;
    bool vertex_colors;
    bool depth_write;
} myr_style;

/* Statements that may read the custom attributes, and assign `position` (vertex) and `color`. */
typedef struct myr_snippets {
    const char *vertex;
    const char *fragment;
} myr_snippets;

/* Everything is optional, and is copied. */
typedef struct myr_material_desc {
    const uint8_t *map; /* sRGB RGBA, top row first */
    uint32_t map_width, map_height;
    bool map_nearest, map_repeats;
    myr_snippets glsl, wgsl;
} myr_material_desc;

myr_style myr_style_defaults(void);
myr_status myr_material_create(const myr_material_desc *desc, myr_material **material);
void myr_material_destroy(myr_material *material);
myr_status myr_material_set_style(myr_material *material, const myr_style *style);
/* Gives an added level a material in place of the render item's. Levels count from 1, by rising distance. It holds
 * until NULL is passed, the levels are set again, or the material is destroyed. */
myr_status myr_mesh_set_level_material(myr_mesh *mesh, uint32_t level, myr_material *material);
/* In a mesh with models, gives the parts whose `material` is `number` a material in place of the render item's. It
 * holds until NULL is passed or the material is destroyed. */
myr_status myr_mesh_set_part_material(myr_mesh *mesh, uint32_t number, myr_material *material);

/* ---- Renderers ---- */

typedef struct myr_renderer myr_renderer;

typedef struct myr_lights {
    float ambient[3];
    float directional[3];
    float direction[3]; /* toward the light, in world space */
} myr_lights;

typedef struct myr_render_item {
    myr_mesh *mesh;
    myr_material *material;
} myr_render_item;

typedef struct myr_render_info {
    /* Of the last frame. Uploads leave out the 256 bytes of uniforms of each draw that changed. */
    uint64_t draw_calls, instances_drawn, bytes_uploaded, bytes_copied;
    /* Now. */
    uint64_t gpu_objects, gpu_bytes;
} myr_render_info;

/* These are called exactly once, maybe before the call that takes them returns. */
typedef void (*myr_pixels_callback)(void *user, myr_status status, const uint8_t *rgba, uint32_t width,
                                    uint32_t height);
/* `item` is the position in the frame's items; `handle` is 0 where nothing was drawn. */
typedef void (*myr_pick_callback)(void *user, myr_status status, uint32_t item, myr_handle handle);
/* `message` is the compiler's for MYR_ERROR_SHADER, and otherwise NULL. */
typedef void (*myr_compile_callback)(void *user, myr_status status, const char *message);
/* For what the GPU tells after the call that caused it. `message` is the compiler's for MYR_ERROR_SHADER, and
 * otherwise NULL. The callback may call only myr_last_error() and myr_status_message(). */
typedef void (*myr_error_callback)(void *user, myr_status status, const char *message);

#ifdef __EMSCRIPTEN__
struct WGPUDeviceImpl;
struct WGPUSurfaceImpl;

/* `context` is a WebGL2 context with alpha and without antialiasing, from emscripten_webgl_create_context. */
myr_status myr_renderer_create_webgl2(uintptr_t context, bool antialias, myr_renderer **renderer);
myr_status myr_renderer_create_webgpu(struct WGPUDeviceImpl *device, struct WGPUSurfaceImpl *surface, bool antialias,
                                      myr_renderer **renderer);
#endif

void myr_renderer_destroy(myr_renderer *renderer);
/* WebGPU reports MYR_ERROR_SHADER and MYR_ERROR_GPU_MEMORY this way. */
void myr_renderer_on_error(myr_renderer *renderer, myr_error_callback callback, void *user);
/* Call this when the context or device is lost. Resizing, drawing and reading then give MYR_ERROR_GPU_LOST. */
void myr_renderer_lose(myr_renderer *renderer);
/* Moves to the GPU of `fresh`, another renderer, which is hereby destroyed. Resize next. */
void myr_renderer_restore(myr_renderer *renderer, myr_renderer *fresh);
/* In pixels; give the canvas the same size. */
myr_status myr_renderer_resize(myr_renderer *renderer, uint32_t width, uint32_t height);
myr_status myr_renderer_set_clear_color(myr_renderer *renderer, const float rgba[4]);
/* True at first. With false, a frame is drawn over the colour and the depth of the last. */
void myr_renderer_set_auto_clear(myr_renderer *renderer, bool clears);
myr_status myr_renderer_set_lights(myr_renderer *renderer, const myr_lights *lights);
myr_status myr_renderer_render(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                               const myr_camera *camera);
/* Prepares the items' shaders without blocking. `camera` matters only if it mirrors, and may be NULL. */
void myr_renderer_compile(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                          const myr_camera *camera, myr_compile_callback callback, void *user);
/* The compiler's message after MYR_ERROR_SHADER, with the snippet's own line number. */
const char *myr_renderer_shader_error(const myr_renderer *renderer);
myr_render_info myr_renderer_info(const myr_renderer *renderer);
/* Both read the last frame. Rows run from the top, and alpha is premultiplied. */
void myr_renderer_read_pixels(myr_renderer *renderer, myr_pixels_callback callback, void *user);
void myr_renderer_pick(myr_renderer *renderer, uint32_t x, uint32_t y, myr_pick_callback callback, void *user);

/* ---- Instances that live on the GPU (WebGPU only) ---- */

#ifdef __EMSCRIPTEN__
typedef struct myr_gpu_instances myr_gpu_instances;

enum { MYR_GPU_PARAMS = 16 };

/* Zeroed fields take their defaults. The WGSL is copied; docs/gpu-instances.md says what it may use. */
typedef struct myr_gpu_instances_desc {
    uint32_t capacity;     /* 1024 */
    uint32_t max_capacity; /* the most that the device allows */
    const char *spawn;     /* fn spawn(serial: u32) -> Instance */
    const char *update;    /* fn update(instance: ptr<function, Instance>, dt: f32) -> bool */
    /* Receives MYR_ERROR_SHADER, MYR_ERROR_GPU_MEMORY, and MYR_ERROR_GPU_LOST when the instances are gone. */
    myr_error_callback on_error;
    void *user;
} myr_gpu_instances_desc;

typedef struct myr_gpu_instances_info {
    uint32_t count; /* as last read from the GPU, like `dropped` */
    uint32_t capacity, max_capacity;
    double dropped; /* instances that found no room, in all */
} myr_gpu_instances_info;

/* Called exactly once, maybe before myr_gpu_instances_read returns. `data` is NULL on failure. */
typedef void (*myr_instances_callback)(void *user, myr_status status, const myr_instance_data *data, double dropped);

myr_status myr_gpu_instances_create(myr_renderer *renderer, const myr_gpu_instances_desc *desc,
                                    myr_gpu_instances **instances);
void myr_gpu_instances_destroy(myr_gpu_instances *instances);
/* Stands for the instances among the renderer's items. Set its geometry, world and flags, and nothing else. */
myr_mesh *myr_gpu_instances_mesh(const myr_gpu_instances *instances);
myr_gpu_instances_info myr_gpu_instances_get_info(const myr_gpu_instances *instances);
myr_status myr_gpu_instances_reserve(myr_gpu_instances *instances, uint32_t capacity);
/* Has the next step spawn `count` more. */
myr_status myr_gpu_instances_emit(myr_gpu_instances *instances, uint32_t count);
/* Attribute 0 is the four floats of Instance.data, here and in what is read. */
myr_status myr_gpu_instances_add(myr_gpu_instances *instances, const myr_instance_data *data);
/* `params` may be NULL for zeros. */
myr_status myr_gpu_instances_step(myr_gpu_instances *instances, float dt, const float params[MYR_GPU_PARAMS]);
void myr_gpu_instances_read(myr_gpu_instances *instances, myr_instances_callback callback, void *user);
#endif

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
