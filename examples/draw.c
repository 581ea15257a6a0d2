// A debug view in characters. For a real one, replace plot().
#include "draw.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 73,
    ROWS = 21,
    DOTS = 64, // on each line and circle
    MOST_IN_VIEW = 256,
};

typedef char Screen[ROWS][COLUMNS];

static const PhysimVec2 view_lower = {-9, -4};
static const PhysimVec2 view_upper = {9, 6};

static void plot(Screen screen, PhysimVec2 point, char ink) {
    const double column =
        round((COLUMNS - 1) * (point.x - view_lower.x) / (view_upper.x - view_lower.x));
    const double row = round((ROWS - 1) * (view_upper.y - point.y) / (view_upper.y - view_lower.y));
    if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS) {
        screen[(int)row][(int)column] = ink;
    }
}

// Every piece is a polygon, of one corner or more, with a radius around it.
static void draw_piece(Screen screen, const PhysimBodyState *body, const PhysimPiece *piece,
                       char ink) {
    for (uint32_t i = 0; i < piece->count; i++) {
        const PhysimVec2 a = physim_point_to_world(body, piece->vertices[i]);
        const PhysimVec2 b = physim_point_to_world(body, piece->vertices[(i + 1) % piece->count]);
        for (int dot = 0; dot < DOTS; dot++) {
            const double along = (double)dot / DOTS;
            const double angle = 2 * acos(-1) * along;
            plot(screen, (PhysimVec2){a.x + along * (b.x - a.x), a.y + along * (b.y - a.y)}, ink);
            plot(screen,
                 (PhysimVec2){a.x + piece->radius * cos(angle), a.y + piece->radius * sin(angle)},
                 ink);
        }
    }
}

static void draw_shape(Screen screen, const PhysimWorld *world, PhysimShapeId id) {
    PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    PhysimBodyDef body = physim_body_def();
    physim_shape_describe(world, id, &shape);
    physim_body_describe(world, physim_shape_body(world, id), &body);
    const char *ink = shape.sensor ? "~" : body.type == PHYSIM_BODY_DYNAMIC ? "o" : "#";

    size_t count = physim_shape_pieces(world, id, NULL, 0);
    PhysimPiece *pieces = malloc(count * sizeof *pieces);
    count = pieces ? physim_shape_pieces(world, id, pieces, count) : 0;
    for (size_t i = 0; i < count; i++) {
        draw_piece(screen, &body.state, &pieces[i], *ink);
    }
    free(pieces);
}

static void draw_joint(Screen screen, const PhysimWorld *world, PhysimJointId id) {
    PhysimJointDef joint = physim_joint_def(PHYSIM_JOINT_REVOLUTE);
    PhysimBodyState body;
    physim_joint_describe(world, id, &joint);
    if (physim_joint_is_enabled(world, id) &&
        physim_body_state(world, joint.b, &body) == PHYSIM_OK) {
        plot(screen, physim_point_to_world(&body, joint.anchor_b), '+');
    }
}

void draw_world(PhysimWorld *world) {
    Screen screen;
    memset(screen, ' ', sizeof screen);

    PhysimQuery everything = physim_query();
    everything.sensors = true;
    PhysimShapeId shapes[MOST_IN_VIEW];
    size_t count = 0;
    physim_world_overlap_box(world, view_lower, view_upper, &everything, shapes, MOST_IN_VIEW,
                             &count);
    for (size_t i = 0; i < count; i++) {
        draw_shape(screen, world, shapes[i]);
    }
    PhysimJointId joints[MOST_IN_VIEW];
    count = physim_world_joints(world, joints, MOST_IN_VIEW);
    for (size_t i = 0; i < count; i++) {
        draw_joint(screen, world, joints[i]);
    }
    for (int row = 0; row < ROWS; row++) {
        printf("|%.*s|\n", COLUMNS, screen[row]);
    }
}
