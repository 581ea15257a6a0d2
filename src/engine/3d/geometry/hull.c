#include "geometry/hull_write.h"

#include <string.h>

static void *part(Convex *convex, size_t at) {
    return (char *)convex + at;
}

static uint32_t rounded_up(size_t size, uint32_t unit) {
    return ((uint32_t)size + unit - 1) / unit * unit;
}

// A polyhedron's fans follow its faces, in the same two arrays.
static Convex layout(CoreKind kind, uint32_t vertices, uint32_t faces, uint32_t edges) {
    const size_t fans = kind >= CORE_POLYHEDRON ? vertices : 0;
    const size_t corners = (size_t)edges * (fans > 0 ? 4 : faces > 0 ? 2 : 0);
    Convex convex = {.count = vertices,
                     .face_count = (uint16_t)faces,
                     .edge_count = (uint16_t)edges,
                     .kind = kind};
    convex.planes_at = (uint32_t)(sizeof convex + (vertices + 3) / 4 * sizeof(QuadVec));
    convex.edges_at = convex.planes_at + (uint32_t)((faces + 3) / 4 * sizeof(QuadPlane));
    convex.starts_at = convex.edges_at + (uint32_t)(edges * sizeof(HullEdge));
    convex.corners_at = convex.starts_at + (uint32_t)((faces + fans + 1) * sizeof(uint16_t));
    convex.exact_at = rounded_up(convex.corners_at + corners * sizeof(HullCorner), 8);
    convex.size = rounded_up(convex.exact_at + vertices * sizeof(DVec), 16);
    return convex;
}

static Convex flat_layout(uint32_t count) {
    return count > 2 ? layout(CORE_FLAT, count, 2, count)
                     : layout(count == 1 ? CORE_POINT : CORE_SEGMENT, count, 0, count - 1);
}

static Convex outline_layout(const HullOutline *outline) {
    return layout(outline->kind, outline->vertex_count, outline->face_count,
                  outline->starts[outline->face_count] / 2);
}

uint32_t hull_flat_size(uint32_t count) {
    return flat_layout(count).size;
}

uint32_t hull_outline_size(const HullOutline *outline) {
    return outline_layout(outline).size;
}

const Hull *hull_point(void) {
    enum {
        ARRAYS_AT = sizeof(Convex) + sizeof(QuadVec),
    };
    static const struct {
        Hull hull;
        QuadVec vertex;
        uint16_t starts[4];
        DVec exact;
    } point = {.hull.convex = {.count = 1,
                               .size = sizeof point,
                               .planes_at = ARRAYS_AT,
                               .edges_at = ARRAYS_AT,
                               .starts_at = ARRAYS_AT,
                               .corners_at = ARRAYS_AT + 2,
                               .exact_at = ARRAYS_AT + 8}};
    return (const Hull *)(const void *)&point;
}

DVec convex_exact_normal(const Convex *convex, uint32_t face) {
    const HullFace loop = convex_face(convex, face);
    const DVec *exact = convex_exact(convex);
    const DVec first = exact[loop.corners[0].vertex];
    DVec area = {0};
    for (uint32_t i = 2; i < loop.count; i++) {
        area = dvec_add(area, dvec_cross(dvec_sub(exact[loop.corners[i - 1].vertex], first),
                                         dvec_sub(exact[loop.corners[i].vertex], first)));
    }
    return dvec_unit(area);
}

uint32_t convex_farthest_exact(const Convex *convex, DVec direction) {
    uint32_t farthest = 0;
    double most = -INFINITY;
    for (uint32_t i = 0; i < convex->count; i++) {
        const double reach = dvec_dot(direction, convex_exact(convex)[i]);
        farthest = reach > most ? i : farthest;
        most = dmax(reach, most);
    }
    return farthest;
}

uint32_t convex_edge_between(const Convex *convex, uint32_t from, uint32_t to) {
    if (convex->kind <= CORE_FLAT) {
        return convex->count == 2                      ? 0
               : next_index(from, convex->count) == to ? from
               : next_index(to, convex->count) == from ? to
                                                       : UINT32_MAX;
    }
    const HullFace fan = convex_fan(convex, from);
    uint32_t edge = UINT32_MAX;
    for (uint32_t i = 0; i < fan.count; i++) {
        edge = fan.corners[i].vertex == to ? fan.corners[i].edge : edge;
    }
    return edge;
}

// A face that was merged from several is not quite flat, so its plane is put past every vertex.
static void derive_floats(Convex *convex) {
    const DVec *exact = convex_exact(convex);
    QuadVec *vertices = part(convex, sizeof *convex);
    convex->core_extent = 0;
    for (uint32_t slot = 0; slot < rounded_up(convex->count, 4); slot++) {
        const DVec vertex = exact[slot < convex->count ? slot : 0];
        quads_set_lane(&vertices[slot / 4], slot % 4, vec_from(vertex));
        convex->core_extent = maxf(convex->core_extent, (float)dvec_length(vertex));
    }
    QuadPlane *planes = part(convex, convex->planes_at);
    double nearest = INFINITY;
    for (uint32_t slot = 0; slot < rounded_up(convex->face_count, 4); slot++) {
        const DVec normal = convex_exact_normal(convex, slot < convex->face_count ? slot : 0);
        double offset = 0;
        for (uint32_t i = 0; i < convex->count && convex->kind != CORE_FLAT; i++) {
            offset = dmax(dvec_dot(normal, exact[i]), offset);
        }
        quads_set_lane(&planes[slot / 4].normal, slot % 4, vec_from(normal));
        planes[slot / 4].offset[slot % 4] = (float)offset;
        nearest = dmin(nearest, offset);
    }
    convex->inner_radius = convex->kind >= CORE_POLYHEDRON ? (float)nearest : 0;
}

static Convex *begin(Hull *hull, Convex header, const DVec *vertices) {
    memset(hull, 0, header.size);
    hull->convex = header;
    memcpy(part(&hull->convex, header.exact_at), vertices, header.count * sizeof *vertices);
    return &hull->convex;
}

void hull_write_flat(Hull *hull, const DVec *vertices, uint32_t count, float radius) {
    Convex *convex = begin(hull, flat_layout(count), vertices);
    HullEdge *edges = part(convex, convex->edges_at);
    for (uint32_t i = 0; i < convex->edge_count; i++) {
        edges[i] = (HullEdge){{(uint16_t)i, (uint16_t)next_index(i, count)}, {0, count > 2}};
    }
    if (count > 2) {
        uint16_t *starts = part(convex, convex->starts_at);
        HullCorner *corners = part(convex, convex->corners_at);
        starts[1] = (uint16_t)count;
        starts[2] = (uint16_t)(2 * count);
        for (uint32_t i = 0; i < count; i++) {
            corners[i] = (HullCorner){(uint16_t)i, (uint16_t)i};
            corners[2 * count - 1 - i] = (HullCorner){edges[i].vertices[1], (uint16_t)i};
        }
    }
    derive_floats(convex);
    hull_round(hull, radius);
}

// The corner of a vertex's fan that leads to another vertex, or NULL.
static HullCorner *spoke(Convex *convex, uint32_t from, uint32_t to) {
    const uint16_t *starts = part(convex, convex->starts_at + convex->face_count * sizeof *starts);
    HullCorner *corners = part(convex, convex->corners_at);
    for (uint32_t i = starts[from]; i < starts[from + 1]; i++) {
        if (corners[i].vertex == to) {
            return &corners[i];
        }
    }
    return NULL;
}

// Each side of a face becomes a corner of its first vertex's fan, which for now names the face.
static void make_fans(Convex *convex) {
    uint16_t *starts = part(convex, convex->starts_at);
    HullCorner *corners = part(convex, convex->corners_at);
    uint16_t *ends = starts + convex->face_count + 1;
    const uint16_t sides = starts[convex->face_count];
    memset(ends, 0, convex->count * sizeof *ends);
    for (uint32_t i = 0; i < sides; i++) {
        ends[corners[i].vertex]++;
    }
    for (uint32_t vertex = 0, at = sides; vertex < convex->count; vertex++) {
        const uint32_t degree = ends[vertex];
        ends[vertex] = (uint16_t)at;
        at += degree;
    }
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const HullFace loop = convex_face(convex, face);
        for (uint32_t i = 0; i < loop.count; i++) {
            corners[ends[loop.corners[i].vertex]++] =
                (HullCorner){loop.corners[next_index(i, loop.count)].vertex, (uint16_t)face};
        }
    }
}

// Works out the edges and fans from the faces' vertices. False unless the faces' sides pair off.
static bool join_faces(Convex *convex) {
    make_fans(convex);
    const uint16_t *starts = part(convex, convex->starts_at);
    HullCorner *corners = part(convex, convex->corners_at);
    HullEdge *edges = part(convex, convex->edges_at);
    uint32_t count = 0;
    for (uint32_t from = 0; from < convex->count; from++) {
        const uint16_t *fan = starts + convex->face_count + from;
        if (fan[1] - fan[0] < 3) {
            return false;
        }
        for (HullCorner *out = corners + fan[0]; out < corners + fan[1]; out++) {
            HullCorner *back = spoke(convex, out->vertex, from);
            if (!back || back == out || spoke(convex, from, out->vertex) != out) {
                return false;
            }
            if (from < out->vertex) {
                if (count == convex->edge_count) {
                    return false;
                }
                edges[count] = (HullEdge){{(uint16_t)from, out->vertex}, {out->edge, back->edge}};
                out->edge = back->edge = (uint16_t)count++;
            }
        }
    }
    for (uint32_t face = 0; face < convex->face_count; face++) {
        HullCorner *loop = corners + starts[face];
        const uint32_t sides = convex_face(convex, face).count;
        for (uint32_t i = 0; i < sides; i++) {
            loop[i].edge = spoke(convex, loop[i].vertex, loop[next_index(i, sides)].vertex)->edge;
        }
    }
    return true;
}

// All that is taken for granted of a box. One that is turned and absurdly thin may round off to
// none.
static bool is_box(const Convex *convex) {
    bool box = true;
    DVec halves[3];
    for (uint32_t i = 0; i < 3; i++) {
        const DVec normal = convex_exact_normal(convex, i);
        const DVec across = dvec_cross(convex_exact_normal(convex, (i + 1) % 3),
                                       convex_exact_normal(convex, (i + 2) % 3));
        halves[i] = dvec_scale(dvec_dot(normal, convex_exact(convex)[7]), normal);
        box &= !dvec_is_zero(normal) && dvec_distance(normal, across) < 0x1p-26;
    }
    for (uint32_t vertex = 0; vertex < 8; vertex++) {
        DVec left = convex_exact(convex)[vertex];
        for (uint32_t i = 0; i < 3; i++) {
            left = dvec_add_scaled(left, vertex >> i & 1U ? -1 : 1, halves[i]);
            box &= convex_edge_between(convex, vertex, vertex ^ 1U << i) != UINT32_MAX;
        }
        box &= dvec_length(left) <= 0x1p-26 * convex->core_extent;
    }
    return box;
}

bool hull_write_polyhedron(Hull *hull, const HullOutline *outline, DVec *centroid) {
    const uint32_t sides = outline->starts[outline->face_count];
    if (sides % 2 != 0) {
        return false;
    }
    Convex *convex = begin(hull, outline_layout(outline), outline->vertices);
    uint16_t *starts = part(convex, convex->starts_at);
    HullCorner *corners = part(convex, convex->corners_at);
    for (uint32_t face = 0; face <= outline->face_count; face++) {
        starts[face] = (uint16_t)outline->starts[face];
    }
    for (uint32_t i = 0; i < sides; i++) {
        corners[i].vertex = (uint16_t)outline->loops[i];
    }
    if (!join_faces(convex)) {
        return false;
    }
    *centroid = outline->kind == CORE_BOX ? (DVec){0} : hull_moments(hull, 0).centroid;
    DVec *exact = part(convex, convex->exact_at);
    for (uint32_t i = 0; i < convex->count; i++) {
        exact[i] = dvec_sub(exact[i], *centroid);
    }
    derive_floats(convex);
    if (convex->kind == CORE_BOX && !is_box(convex)) {
        convex->kind = CORE_POLYHEDRON;
    }
    return true;
}

static bool has_sound_faces(const Convex *convex) {
    const uint16_t *starts = convex_part(convex, convex->starts_at);
    const HullCorner *corners = convex_part(convex, convex->corners_at);
    bool sound = starts[0] == 0 && starts[convex->face_count] == 2 * convex->edge_count;
    for (uint32_t face = 0; face < convex->face_count; face++) {
        sound &= starts[face] + 3 <= starts[face + 1];
        sound &= convex->kind != CORE_BOX || starts[face] == 4 * face;
    }
    for (uint32_t i = 0; i < 2U * convex->edge_count; i++) {
        sound &= corners[i].vertex < convex->count;
    }
    return sound;
}

static bool has_sound_header(const Convex *convex, size_t size) {
    const uint32_t count = convex->count;
    const bool flat = convex->kind <= CORE_FLAT;
    if (convex->kind > CORE_BOX || count < (flat ? 1 : 4) ||
        count > (flat ? FLAT_MAX_VERTICES : HULL_MAX_VERTICES) ||
        convex->face_count > HULL_MAX_FACES || convex->edge_count > HULL_MAX_EDGES ||
        (convex->kind == CORE_BOX &&
         (count != 8 || convex->face_count != 6 || convex->edge_count != 12))) {
        return false;
    }
    const Convex due = flat ? flat_layout(count)
                            : layout(convex->kind, count, convex->face_count, convex->edge_count);
    const size_t from = offsetof(Convex, face_count);
    return due.size == size && convex->radius >= 0 && isfinite(convex->radius) &&
           memcmp(convex_part(&due, from), convex_part(convex, from), sizeof due - from) == 0;
}

bool hull_restore(Hull *hull, size_t size) {
    Convex *convex = &hull->convex;
    if (size < sizeof *convex || !has_sound_header(convex, size)) {
        return false;
    }
    for (uint32_t i = 0; i < convex->count; i++) {
        if (!dvec_is_within(hull_vertex(hull, i), 1e30)) {
            return false;
        }
    }
    const float radius = convex->radius;
    if (convex->kind <= CORE_FLAT) {
        DVec vertices[FLAT_MAX_VERTICES];
        memcpy(vertices, convex_exact(convex), convex->count * sizeof *vertices);
        hull_write_flat(hull, vertices, convex->count, radius);
        return true;
    }
    if (!has_sound_faces(convex) || !join_faces(convex)) {
        return false;
    }
    derive_floats(convex);
    hull_round(hull, radius);
    return convex->kind != CORE_BOX || is_box(convex);
}

uint32_t hull_triangle_count(const Hull *hull) {
    const Convex *convex = &hull->convex;
    if (convex->kind <= CORE_FLAT) {
        return convex->kind == CORE_FLAT ? convex->count - 2 : 1;
    }
    return 2U * convex->edge_count - 2U * convex->face_count;
}

void hull_triangle(const Hull *hull, uint32_t index, DVec corners[3]) {
    const Convex *convex = &hull->convex;
    if (convex->face_count == 0) {
        corners[0] = hull_vertex(hull, 0);
        corners[1] = corners[2] = hull_vertex(hull, convex->count - 1);
        return;
    }
    // The faces before face i have starts[i] − 2·i triangles.
    const uint16_t *starts = convex_part(convex, convex->starts_at);
    uint32_t face = 0;
    for (uint32_t past = convex->face_count; past - face > 1;) {
        const uint32_t middle = (face + past) / 2;
        *(starts[middle] - 2 * middle <= index ? &face : &past) = middle;
    }
    const HullCorner *loop = convex_face(convex, face).corners;
    const uint32_t i = index - (starts[face] - 2 * face);
    corners[0] = hull_vertex(hull, loop[0].vertex);
    corners[1] = hull_vertex(hull, loop[i + 1].vertex);
    corners[2] = hull_vertex(hull, loop[i + 2].vertex);
}
