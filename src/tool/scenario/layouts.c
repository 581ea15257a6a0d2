#include "tool/scenario/layouts.h"

#include "tool/scenario/expression.h"

double layout_size(const RepeatDraft *repeat) {
    const double count = repeat->count;
    return repeat->layout == LAYOUT_GRID      ? repeat->grid.x * repeat->grid.y * repeat->grid.z
           : repeat->layout == LAYOUT_PYRAMID ? count * (count + 1) / 2
                                              : count;
}

bool layout_moves_copies(const RepeatDraft *repeat) {
    return repeat->layout == LAYOUT_RING || repeat->angle_jitter != 0 ||
           vec3_length(repeat->spacing) + vec3_length(repeat->jitter) != 0;
}

Cell layout_next(const RepeatDraft *repeat, Cell cell) {
    const bool is_grid = repeat->layout == LAYOUT_GRID;
    if (cell.column + 1 < (is_grid ? repeat->grid.x : repeat->count - cell.row)) {
        return (Cell){cell.index + 1, cell.column + 1, cell.row, cell.layer};
    }
    return is_grid && cell.row + 1 >= repeat->grid.y
               ? (Cell){cell.index + 1, 0, 0, cell.layer + 1}
               : (Cell){cell.index + 1, 0, cell.row + 1, cell.layer};
}

// A pyramid is one copy deep, and its rows are each half a space further in.
static PhysimVec3 lattice_offset(const RepeatDraft *repeat, Cell cell) {
    const double end = repeat->count - 1.0;
    PhysimVec3 at = {cell.column, cell.column, cell.column};
    PhysimVec3 last = {end, end, end};
    if (repeat->layout == LAYOUT_GRID) {
        at = (PhysimVec3){cell.column, cell.row, cell.layer};
        last = vec3_sub(repeat->grid, (PhysimVec3){1, 1, 1});
    } else if (repeat->layout == LAYOUT_PYRAMID) {
        at = (PhysimVec3){cell.column + 0.5 * cell.row, cell.row, 0};
        last.z = 0;
    }
    return vec3_product(vec3_sub(at, vec3_product(repeat->align, last)), repeat->spacing);
}

// Where a ring's angles count from: x, as nearly as its axis allows, or else y.
static PhysimVec3 first_spoke(PhysimVec3 axis) {
    const PhysimVec3 spoke = vec3_add_scaled((PhysimVec3){1, 0, 0}, -axis.x, axis);
    return vec3_length(spoke) > SCENARIO_MIN_SIZE ? vec3_unit(spoke) : (PhysimVec3){0, 1, 0};
}

// Evenly over the sphere, by Archimedes' theorem.
static PhysimVec3 draw_direction(const Scope *scope) {
    const double z = draw_between(scope, -1, 1);
    const CosSin around = trig_cos_sin(draw_between(scope, -TRIG_PI, TRIG_PI));
    const double radius = sqrt(1 - z * z);
    return (PhysimVec3){radius * around.c, radius * around.s, z};
}

Copy layout_place(const Scope *scope, const RepeatDraft *repeat, Cell cell) {
    const uint32_t dimensions = reader_dimensions(scope->reader);
    Copy copy = scope->copy;
    PhysimVec3 offset = lattice_offset(repeat, cell);
    if (repeat->layout == LAYOUT_RING) {
        const PhysimVec3 axis = vec3_unit(repeat->axis);
        const Turn turn =
            turn_about(dimensions, axis, repeat->start + 2 * TRIG_PI * cell.index / repeat->count);
        offset = turn_vector(turn, vec3_scale(repeat->radius, first_spoke(axis)));
        copy.turn = repeat->turn ? turn_combine(copy.turn, turn) : copy.turn;
    }
    if (layout_moves_copies(repeat)) {
        start_draws(scope->reader, "jitter");
        offset.x += draw_between(scope, -repeat->jitter.x, repeat->jitter.x);
        offset.y += draw_between(scope, -repeat->jitter.y, repeat->jitter.y);
        const double angle = draw_between(scope, -repeat->angle_jitter, repeat->angle_jitter);
        PhysimVec3 axis = {0, 0, 1};
        if (dimensions == 3) {
            offset.z += draw_between(scope, -repeat->jitter.z, repeat->jitter.z);
            axis = draw_direction(scope);
        }
        copy.tilt = turn_combine(copy.tilt, turn_about(dimensions, axis, angle));
    }
    copy.offset = vec3_add(copy.offset, turn_vector(scope->copy.turn, offset));
    return copy;
}
