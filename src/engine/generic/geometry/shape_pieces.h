// Checks a shape's definition, and splits it into convex pieces.
#pragma once

#include "engine/common/input.h"
#include "engine/common/memory.h"
#include "geometry/shape_piece.h"
#include "physim/body.h"
#include "physim/shape.h"

static inline bool dvec_is_usable(DVec a) {
    return dvec_is_within(a, LARGEST_INPUT);
}

typedef ARRAY(ShapePiece) ShapePieces;

// NULL, or static text that says what is wrong.
const char *shape_problem(const PhysimShapeDef *def);

// The parts of that which any dimension has.
#define UNUSABLE_COORDINATE "a coordinate of the shape is not finite, or is too large"
const char *shape_numbers_problem(const PhysimShapeDef *def, bool speed_is_usable);
const char *shape_vertices_problem(const PhysimShapeDef *def, uint32_t least);
const char *shape_heights_problem(const PhysimShapeDef *def, size_t count);

// For a sound shape. It replaces what `pieces` held, and is false when memory runs out.
bool shape_split(const PhysimAllocator *allocator, const PhysimShapeDef *def, ShapePieces *pieces);

// False when memory runs out.
bool shape_mass(const PhysimAllocator *allocator, const PhysimShapeDef *def,
                const ShapePieces *pieces, PhysimMass *mass);

// The mass of two parts together. About their common centre c,  I = Σ (Iᵢ + mᵢ·|cᵢ − c|²).
PhysimMass mass_sum(PhysimMass a, PhysimMass b);
