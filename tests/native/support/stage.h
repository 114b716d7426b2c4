/* A mesh of cubes over a model, with cameras and renderers. Its queries and frames are checked by brute force, in
 * doubles; only what lies within rounding of a boundary may go either way. */
#pragma once

#include "recorder.h"

enum { STAGE_LEVELS = 3, STAGE_VIEWERS = 6 /* more than a mesh keeps views for */ };

typedef struct viewer {
    myr_camera camera;
    double planes[6][4]; /* in view space, facing inward */
} viewer;

typedef struct stage {
    model *model;
    myr_mesh *mesh;
    myr_material *material;
    myr_style style;
    myr_level levels[STAGE_LEVELS]; /* cubes, each with its own number of triangles */
    uint32_t level_count, flags;
    double world[16];
    double max_distance, zoom;
    bool has_origin; /* distances are measured from `origin`, not from each camera */
    double origin[3];
    viewer viewers[STAGE_VIEWERS];
    recorder *recorders[2];
} stage;

typedef enum verdict { MUST_MISS, MAY_TOUCH, MUST_TOUCH } verdict;

/* stage.c */

/* Takes over the model. */
stage *stage_create(model *m);
void stage_destroy(stage *s);
/* One random change to the mesh, its material or a camera. */
void stage_edit(stage *s);
/* A random draw distance, zoom or point to measure from. stage_edit leaves these alone. */
void stage_edit_distances(stage *s);
/* Perspective, infinite or orthographic, in any depth range, looking at the instances. */
void stage_place_viewer(stage *s, uint32_t number);
/* One random query or frame, checked. */
void stage_check(stage *s);
/* One random edit of the model or the stage, or one check. */
void stage_step(stage *s);
/* Whether any block has a tree at present. */
bool stage_is_indexed(const stage *s);
/* A point in the world, usually close to an instance. */
void stage_choose_point(stage *s, double point[3]);
/* The row's bounding sphere in the world. Returns how far rounding may have moved it. */
double stage_sphere(const stage *s, const float matrix[16], const double world[16], myr_sphere *sphere);
verdict judge_gap(double gap, double slack);
verdict stage_judge_frustum(const stage *s, const viewer *eye, const float matrix[16]);
/* From the viewer to the instance's origin, divided by the zoom. */
double stage_distance(const stage *s, const viewer *eye, const float matrix[16]);
/* Whether a shown instance is drawn, by the mesh's flags and its draw distance. */
verdict stage_judge_drawing(const stage *s, const viewer *eye, const float matrix[16]);

/* query_checks.c */
void check_box_query(stage *s);
void check_sphere_query(stage *s);
void check_frustum_query(stage *s);
void check_ray(stage *s);
void check_bounds(stage *s);

/* frame_checks.c */
void check_frame(stage *s);
/* Which instances the recorder's last pass has, their levels and their order. */
void check_drawn(stage *s, const recorder *r, const viewer *eye);
