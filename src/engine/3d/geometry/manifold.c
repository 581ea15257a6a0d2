#include "geometry/axis_search.h"
#include "geometry/patch.h"

// A face that is nearer than this cosine to an axis of edges or vertices lends it points.
static const float least_alignment = 0.9F;

// Rounded edges that are nearer than this sine to parallel touch at two points.
static const float most_skew = 0.2F;

static uint32_t feature_of(const Axis *axis, Side side) {
    return side == axis->owner ? axis->feature : axis->opposite;
}

static uint32_t code_of(const Axis *axis, Side side) {
    static const uint32_t firsts[] = {[FEATURE_VERTEX] = 0, [FEATURE_EDGE] = CODE_EDGES};
    return axis->kind[side] == FEATURE_FACE ? CODE_FACE
                                            : firsts[axis->kind[side]] + feature_of(axis, side);
}

// A manifold in the making.
typedef struct Draft {
    const Facing *facing;
    const Axis *axis;
    Vec normal; // from A to B, in the facing's frame
    Manifold *manifold;
} Draft;

static inline Draft begin_manifold(Manifold *manifold, const Facing *facing, const Axis *axis) {
    const Draft draft = {facing, axis, axis->owner == SIDE_A ? axis->normal : vec_neg(axis->normal),
                         manifold};
    manifold->origin = facing->origin;
    manifold->normal = vec_rotate(facing->rotation, draft.normal);
    manifold->count = 0;
    return draft;
}

// For a point of one side's core.
static inline void add_point(const Draft *draft, Side side, Vec point, float separation,
                             uint32_t id) {
    const float radius = draft->facing->side[side]->radius;
    const Vec on_a =
        vec_add_scaled(point, side == SIDE_A ? radius : -(radius + separation), draft->normal);
    draft->manifold->points[draft->manifold->count++] =
        (ManifoldPoint){vec_rotate(draft->facing->rotation, on_a), separation, id};
}

// Puts the axis's own point first.
static void add_witness(const Draft *draft) {
    const Axis *axis = draft->axis;
    Manifold *manifold = draft->manifold;
    const uint32_t id = point_id(SIDE_A, code_of(axis, SIDE_A), code_of(axis, SIDE_B));
    uint32_t count = manifold->count;
    uint32_t slot = count < MANIFOLD_MAX_POINTS ? count++ : 0;
    for (uint32_t i = 0; i < manifold->count; i++) {
        if (manifold->points[i].id == id) {
            slot = i;
            count = manifold->count;
        }
    }
    if (slot > 0) {
        manifold->points[slot] = manifold->points[0];
    }
    manifold->count = 0;
    add_point(draft, side_opposite(axis->owner), axis->point, axis->separation, id);
    manifold->count = count;
}

typedef struct Aligned {
    float cosine;
    uint32_t face;
} Aligned;

static inline void try_face(const Convex *convex, uint32_t face, Vec direction, Aligned *best) {
    const float cosine = vec_dot(convex_normal(convex, face), direction);
    best->face = cosine > best->cosine ? face : best->face;
    best->cosine = maxf(cosine, best->cosine);
}

// Of the faces at one side's feature, the one that looks most nearly at the other hull.
static Aligned facing_face(const Draft *draft, Side side) {
    const Convex *convex = draft->facing->side[side];
    const uint32_t feature = feature_of(draft->axis, side);
    const Vec direction = facing_unturned(draft->facing, side,
                                          side == SIDE_A ? draft->normal : vec_neg(draft->normal));
    Aligned best = {-INFINITY, 0};
    if (convex->face_count == 0) {
        return best;
    }
    if (convex->kind == CORE_FLAT || draft->axis->kind[side] == FEATURE_EDGE) {
        const HullEdge edge = convex_edges(convex)[feature];
        try_face(convex, edge.faces[0], direction, &best);
        try_face(convex, edge.faces[1], direction, &best);
        return best;
    }
    if (convex->kind == CORE_BOX) {
        const Quad along = quads_along(convex_planes(convex)->normal, direction);
        const Quad cosines =
            quad_select(((QuadMask){1, 2, 4, 0} & (int32_t)feature) != 0, along, -along);
        const uint32_t axis =
            quad_best_index(quad_best_of(__builtin_shufflevector(cosines, cosines, 0, 1, 2, 0)));
        return (Aligned){cosines[axis], feature >> axis & 1U ? axis : axis + 3};
    }
    const HullFace fan = convex_fan(convex, feature);
    for (uint32_t i = 0; i < fan.count; i++) {
        const HullEdge edge = convex_edges(convex)[fan.corners[i].edge];
        try_face(convex, edge.faces[edge.vertices[0] != feature], direction, &best);
    }
    return best;
}

// The points are of one side's core.
static inline void set_points(const Draft *draft, Side side, const Patch *patch, Quad separations) {
    const float radius = draft->facing->side[side]->radius;
    const Quad out = side == SIDE_A ? quad_of(radius) : -(radius + separations);
    const QuadVec on_a =
        quads_turn(draft->facing->rotation,
                   quads_add(patch->points, quads_scale(out, quads_of(draft->normal))));
    for (uint32_t i = 0; i < MANIFOLD_MAX_POINTS; i++) {
        draft->manifold->points[i] =
            (ManifoldPoint){quads_lane(&on_a, i), separations[i], patch->ids[i]};
    }
    draft->manifold->count = patch->count;
}

static void add_face_points(const Draft *draft, float margin) {
    const Facing *facing = draft->facing;
    const Axis *axis = draft->axis;
    const Side visitor = side_opposite(axis->owner);
    const float radii = facing_radii(facing);
    const PatchQuery query = {
        .owner = axis->owner,
        .face = axis->feature,
        .plane = {axis->normal, vec_dot(axis->normal, axis->point) - (axis->separation + radii)},
        .incident = facing_face(draft, visitor).face,
        .most_height = margin + radii,
        .well_inside = axis->well_inside};
    Patch patch;
    patch_make(&patch, facing, &query);
    set_points(draft, visitor, &patch, patch.heights - radii);
}

// The cores are moved along the axis until they just touch, and one's face is laid on the other's.
static void borrow_face_points(const Draft *draft, Side owner, const Aligned faces[2],
                               float margin) {
    const Facing *facing = draft->facing;
    const Side visitor = side_opposite(owner);
    const float separation = draft->axis->separation;
    const float gap = separation + facing_radii(facing);
    const PatchQuery query = {.owner = owner,
                              .face = faces[owner].face,
                              .plane = facing_plane(facing, owner, faces[owner].face),
                              .incident = faces[visitor].face,
                              .shift = vec_scale(owner == SIDE_A ? -gap : gap, draft->normal),
                              .most_height = margin - separation};
    Patch patch;
    patch_make(&patch, facing, &query);
    patch.points = quads_sub(patch.points, quads_of(query.shift));
    const QuadMask touches = patch.heights < (Quad){facing_tie(facing), 0, 0, 0};
    set_points(draft, visitor, &patch,
               separation + quad_select(touches, quad_of(0), patch.heights));
}

// The edge at one side's feature that lies most nearly across the axis.
static uint32_t level_edge(const Draft *draft, Side side) {
    const Convex *convex = draft->facing->side[side];
    const uint32_t vertex = feature_of(draft->axis, side);
    if (convex->count == 2 || draft->axis->kind[side] == FEATURE_EDGE) {
        return convex->count == 2 ? 0 : vertex;
    }
    const uint16_t before = (uint16_t)((vertex + convex->count - 1) % convex->count);
    const HullCorner flat[] = {{(uint16_t)next_index(vertex, convex->count), (uint16_t)vertex},
                               {before, before}};
    const HullFace fan =
        convex->kind == CORE_FLAT ? (HullFace){flat, 2} : convex_fan(convex, vertex);
    const Vec normal = facing_unturned(draft->facing, side, draft->normal);
    uint32_t edge = fan.corners[0].edge;
    float least = INFINITY;
    for (uint32_t i = 0; i < fan.count; i++) {
        const Vec span =
            vec_sub(convex_vertex(convex, fan.corners[i].vertex), convex_vertex(convex, vertex));
        const float slope = fabsf(vec_dot(normal, span)) / vec_length(span);
        edge = slope < least ? fan.corners[i].edge : edge;
        least = minf(slope, least);
    }
    return edge;
}

// The two ends of the stretch along which B's edge runs beside A's.
static void add_parallel_points(const Draft *draft, float margin) {
    const Facing *facing = draft->facing;
    const uint32_t edges[2] = {level_edge(draft, SIDE_A), level_edge(draft, SIDE_B)};
    Vec a[2];
    Vec b[2];
    facing_edge(facing, SIDE_A, edges[SIDE_A], a);
    facing_edge(facing, SIDE_B, edges[SIDE_B], b);
    const Vec span = vec_sub(a[1], a[0]);
    const Vec other_span = vec_sub(b[1], b[0]);
    const float square = vec_dot(span, span);
    const float shared = vec_dot(span, other_span);
    if (!(shared * shared >
          (1 - most_skew * most_skew) * square * vec_dot(other_span, other_span))) {
        return;
    }
    const float start = vec_dot(vec_sub(b[0], a[0]), span) / square;
    const float along[2] = {clampf(start, 0, 1), clampf(start + shared / square, 0, 1)};
    if (fabsf(along[1] - along[0]) * sqrtf(square) < 4 * facing_slack(facing)) {
        return;
    }
    Vec points[2];
    float separations[2];
    for (int i = 0; i < 2; i++) {
        points[i] = vec_add_scaled(a[0], along[i], span);
        const Vec on_b = vec_add_scaled(b[0], (along[i] - start) * square / shared, other_span);
        separations[i] = maxf(vec_length(vec_sub(on_b, points[i])) - facing_radii(facing),
                              draft->axis->separation);
    }
    const uint32_t deeper = separations[1] < separations[0];
    for (uint32_t k = 0; k < 2 && separations[k ^ deeper] <= margin; k++) {
        const uint32_t end = convex_edges(facing->side[SIDE_B])[edges[SIDE_B]].vertices[k ^ deeper];
        add_point(draft, SIDE_A, points[k ^ deeper], separations[k ^ deeper],
                  point_id(SIDE_A, CODE_EDGES + edges[SIDE_A], end));
    }
}

static void add_points(const Draft *draft, float margin) {
    const Facing *facing = draft->facing;
    if (draft->axis->on_face) {
        add_face_points(draft, margin);
        return;
    }
    const Aligned faces[2] = {facing_face(draft, SIDE_A), facing_face(draft, SIDE_B)};
    const Side smaller = side_opposite(facing->larger);
    const Side owner =
        faces[smaller].cosine > faces[facing->larger].cosine + 1e-3F ? smaller : facing->larger;
    if (faces[owner].cosine > least_alignment) {
        borrow_face_points(draft, owner, faces, margin);
    }
    const float radii = facing_radii(facing);
    if (draft->manifold->count < 2 && radii > 0 && draft->axis->separation > -radii) {
        draft->manifold->count = 0;
        add_parallel_points(draft, margin);
    }
}

// A face of the larger hull, since the other is a point.
static bool is_over_face(const Facing *facing, const Axis *axis) {
    const HullFace loop = convex_face(facing->side[axis->owner], axis->feature);
    Vec from = facing_vertex(facing, axis->owner, loop.corners[loop.count - 1].vertex);
    bool over = true;
    for (uint32_t i = 0; i < loop.count; i++) {
        const Vec to = facing_vertex(facing, axis->owner, loop.corners[i].vertex);
        const Vec side = vec_sub(to, from);
        over &= vec_dot(axis->normal, vec_cross(from, side)) >=
                -(1e-6F + facing_noise(facing)) * vec_length(side);
        from = to;
    }
    return over;
}

static bool has_point(const Facing *facing) {
    return facing->side[side_opposite(facing->larger)]->count == 1;
}

void manifold_on_axis(Manifold *manifold, const Facing *facing, const Axis *axis, float margin) {
    if (!axis->on_face) {
        manifold_make(manifold, facing, axis, margin);
        return;
    }
    const Draft draft = begin_manifold(manifold, facing, axis);
    if (axis->separation > margin) {
        return;
    }
    if (!has_point(facing)) {
        add_face_points(&draft, margin);
    } else if (is_over_face(facing, axis)) {
        add_witness(&draft);
    }
}

void manifold_make(Manifold *manifold, const Facing *facing, const Axis *best, float margin) {
    const Draft draft = begin_manifold(manifold, facing, best);
    if (!has_point(facing)) {
        add_points(&draft, margin);
    }
    // The deepest point may lie just past the side of a face, or between the ends of two edges.
    if (manifold->count == 0 ||
        manifold->points[0].separation > best->separation + 5 * facing_tie(facing)) {
        add_witness(&draft);
    }
}
