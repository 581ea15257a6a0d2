// Splitting an outline: clip ears to get triangles, flip their diagonals until they are Delaunay
// and so as fat as can be (Lawson), then remove each diagonal that convexity does not need, longest
// first (Hertel and Mehlhorn). A convex face with too many sides is cut last.
#include "geometry/outline_ring.h"

#include <stdlib.h>

#define NO_EDGE UINT32_MAX

// A side of a face, which lies on its left.
typedef struct Edge {
    uint32_t corner; // where it starts
    uint32_t next, previous, twin;
    bool pending, used;
} Edge;

// A corner that has not been clipped yet.
typedef struct Link {
    uint32_t next, previous;
    uint32_t outer; // the edge of a clipped triangle that lies along the side to `next`
    bool convex, ear;
} Link;

typedef struct Diagonal {
    double squared_length;
    uint32_t edge;
} Diagonal;

typedef struct Splitter {
    const PhysimAllocator *allocator;
    uint32_t max_vertices;
    OutlinePieces *pieces;
    ARRAY(Edge) edges;
    ARRAY(Link) links;
    ARRAY(Diagonal) diagonals;
    IndexArray pending;
    ARRAY(DVec) face;
    Ring ring;
} Splitter;

static DVec start_of(const Splitter *s, uint32_t edge) {
    return ring_at(&s->ring, s->edges.at[edge].corner);
}

static bool is_convex(const Splitter *s, uint32_t corner) {
    const Link *link = &s->links.at[corner];
    return ring_turn(&s->ring, ring_at(&s->ring, link->previous), ring_at(&s->ring, corner),
                     ring_at(&s->ring, link->next)) > 0;
}

static bool is_ear(const Splitter *s, uint32_t corner) {
    const Ring *ring = &s->ring;
    const Link *links = s->links.at;
    if (!links[corner].convex) {
        return false;
    }
    const DVec a = ring_at(ring, links[corner].previous);
    const DVec b = ring_at(ring, corner);
    const DVec c = ring_at(ring, links[corner].next);
    for (uint32_t i = links[links[corner].next].next; i != links[corner].previous;
         i = links[i].next) {
        const DVec p = ring_at(ring, i);
        if (!links[i].convex && ring_turn(ring, c, a, p) >= 0 && ring_turn(ring, a, b, p) >= 0 &&
            ring_turn(ring, b, c, p) >= 0) {
            return false;
        }
    }
    return true;
}

static void chain_triangle(Edge *edges, uint32_t a, uint32_t b, uint32_t c) {
    edges[a].next = edges[c].previous = b;
    edges[b].next = edges[a].previous = c;
    edges[c].next = edges[b].previous = a;
}

static void clip(Splitter *s, uint32_t corner, bool last) {
    Link *links = s->links.at;
    const uint32_t corners[3] = {links[corner].previous, corner, links[corner].next};
    const uint32_t first = s->edges.count;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t twin = i < 2 || last ? links[corners[i]].outer : NO_EDGE;
        s->edges.at[s->edges.count++] = (Edge){.corner = corners[i], .twin = twin};
        if (twin != NO_EDGE) {
            s->edges.at[twin].twin = first + i;
        }
    }
    chain_triangle(s->edges.at, first, first + 1, first + 2);
    links[corners[0]].outer = first + 2;
    links[corners[0]].next = corners[2];
    links[corners[2]].previous = corners[0];
}

static void triangulate(Splitter *s) {
    const uint32_t count = s->ring.count;
    Link *links = s->links.at;
    for (uint32_t i = 0; i < count; i++) {
        links[i] = (Link){(i + 1) % count, (i + count - 1) % count, NO_EDGE, false, false};
        links[i].convex = is_convex(s, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        links[i].ear = is_ear(s, i);
    }
    uint32_t corner = 0;
    for (uint32_t left = count; left > 3; left--) {
        // Only noise can hide every ear, and then what remains has no area to speak of.
        for (uint32_t tried = 0; tried < left && !links[corner].ear; tried++) {
            corner = links[corner].next;
        }
        const uint32_t before = links[corner].previous;
        const uint32_t after = links[corner].next;
        clip(s, corner, false);
        links[before].convex = is_convex(s, before);
        links[after].convex = is_convex(s, after);
        links[before].ear = is_ear(s, before);
        links[after].ear = is_ear(s, after);
        corner = links[after].next; // skipping one avoids fans, which take many flips
    }
    clip(s, corner, true);
}

// Whether d lies clearly inside the circle through a, b and c, which turn left.
static bool in_circle(DVec a, DVec b, DVec c, DVec d) {
    a = dvec_sub(a, d);
    b = dvec_sub(b, d);
    c = dvec_sub(c, d);
    const double x = dvec_dot(a, a) * dvec_cross(b, c);
    const double y = dvec_dot(b, b) * dvec_cross(c, a);
    const double z = dvec_dot(c, c) * dvec_cross(a, b);
    return x + y + z > 1e-9 * (fabs(x) + fabs(y) + fabs(z));
}

static void mark_pending(Splitter *s, uint32_t edge) {
    if (s->edges.at[edge].twin != NO_EDGE && !s->edges.at[edge].pending) {
        s->edges.at[edge].pending = true;
        s->pending.at[s->pending.count++] = edge;
    }
}

static void make_delaunay(Splitter *s) {
    Edge *edges = s->edges.at;
    for (uint32_t i = 0; i < s->edges.count; i++) {
        mark_pending(s, i);
    }
    // Exact arithmetic never needs this many flips.
    uint64_t flips_left = (uint64_t)s->ring.count * s->ring.count;
    while (s->pending.count > 0 && flips_left > 0) {
        const uint32_t ab = s->pending.at[--s->pending.count];
        const uint32_t ba = edges[ab].twin;
        const uint32_t bc = edges[ab].next, ca = edges[ab].previous;
        const uint32_t ad = edges[ba].next, db = edges[ba].previous;
        const DVec a = start_of(s, ab), b = start_of(s, ba);
        const DVec c = start_of(s, ca), d = start_of(s, db);
        edges[ab].pending = false;
        if (!in_circle(a, b, c, d) || ring_turn(&s->ring, c, a, d) <= 0 ||
            ring_turn(&s->ring, d, b, c) <= 0) {
            continue;
        }
        edges[ab].corner = edges[db].corner;
        edges[ba].corner = edges[ca].corner;
        chain_triangle(edges, ab, ca, ad);
        chain_triangle(edges, ba, db, bc);
        mark_pending(s, bc);
        mark_pending(s, ca);
        mark_pending(s, ad);
        mark_pending(s, db);
        flips_left--;
    }
}

static int longest_first(const void *left, const void *right) {
    const Diagonal *a = left;
    const Diagonal *b = right;
    if (a->squared_length != b->squared_length) {
        return a->squared_length > b->squared_length ? -1 : 1;
    }
    return (a->edge > b->edge) - (a->edge < b->edge);
}

// Whether the corner where a diagonal starts would be convex, or straight, without it.
static bool is_dispensable(const Splitter *s, uint32_t edge) {
    const Edge *edges = s->edges.at;
    const DVec a = start_of(s, edges[edge].previous);
    const DVec b = start_of(s, edge);
    const DVec c = start_of(s, edges[edges[edges[edge].twin].next].next);
    const int turn = ring_turn(&s->ring, a, b, c);
    return turn > 0 || (turn == 0 && dvec_dot(dvec_sub(b, a), dvec_sub(c, b)) > 0);
}

static void bypass(Edge *edges, uint32_t edge) {
    const uint32_t in = edges[edge].previous;
    const uint32_t out = edges[edges[edge].twin].next;
    edges[in].next = out;
    edges[out].previous = in;
    edges[edge].used = true;
}

static void merge_faces(Splitter *s) {
    Edge *edges = s->edges.at;
    for (uint32_t i = 0; i < s->edges.count; i++) {
        if (edges[i].twin < i) {
            const DVec span = dvec_sub(start_of(s, i), start_of(s, edges[i].twin));
            s->diagonals.at[s->diagonals.count++] = (Diagonal){dvec_dot(span, span), i};
        }
    }
    qsort(s->diagonals.at, s->diagonals.count, sizeof(Diagonal), longest_first);
    for (uint32_t i = 0; i < s->diagonals.count; i++) {
        const uint32_t edge = s->diagonals.at[i].edge;
        if (is_dispensable(s, edge) && is_dispensable(s, edges[edge].twin)) {
            bypass(edges, edge);
            bypass(edges, edges[edge].twin);
        }
    }
}

static DVec face_at(const Splitter *s, uint32_t index) {
    return s->face.at[index % s->face.count];
}

// Adds `count` of the face's vertices as a piece, with `apex` if it is given.
static bool add_piece(Splitter *s, uint32_t first, uint32_t count, const DVec *apex) {
    OutlinePieces *pieces = s->pieces;
    if (!ARRAY_RESERVE(s->allocator, pieces->vertices, pieces->vertices.count + count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        pieces->vertices.at[pieces->vertices.count++] = face_at(s, first + i);
    }
    if (apex) {
        pieces->vertices.at[pieces->vertices.count++] = *apex;
    }
    pieces->count++;
    return ARRAY_PUSH(s->allocator, pieces->starts, pieces->vertices.count);
}

// Area over perimeter, which is proportional to the inner radius, of a part of the face.
static double fatness(const Splitter *s, uint32_t first, uint32_t count) {
    const DVec origin = face_at(s, first);
    double area = 0;
    double perimeter = dvec_distance(origin, face_at(s, first + count - 1));
    for (uint32_t i = first + 1; i < first + count; i++) {
        area += dvec_cross(dvec_sub(face_at(s, i - 1), origin), dvec_sub(face_at(s, i), origin));
        perimeter += dvec_distance(face_at(s, i - 1), face_at(s, i));
    }
    return area / perimeter;
}

// Along the chord that leaves the thinner half fattest.
static bool cut_in_two(Splitter *s) {
    const uint32_t total = s->face.count + 2;
    double best = -1;
    uint32_t best_first = 0;
    uint32_t best_count = s->max_vertices;
    for (uint32_t first = 0; first < s->face.count; first++) {
        for (uint32_t count = total - s->max_vertices; 2 * count <= total; count++) {
            const double score =
                dmin(fatness(s, first, count), fatness(s, first + count - 1, total - count));
            if (score > best) {
                best = score;
                best_first = first;
                best_count = count;
            }
        }
    }
    return add_piece(s, best_first, best_count, NULL) &&
           add_piece(s, best_first + best_count - 1, total - best_count, NULL);
}

// Chords would shave slivers off a round face, so it is cut like a cake, from its centroid.
static bool cut_in_wedges(Splitter *s) {
    const DVec origin = face_at(s, 0);
    DVec moment = {0, 0};
    double area = 0;
    for (uint32_t i = 2; i < s->face.count; i++) {
        const DVec a = dvec_sub(face_at(s, i - 1), origin);
        const DVec b = dvec_sub(face_at(s, i), origin);
        area += dvec_cross(a, b);
        moment = dvec_add_scaled(moment, dvec_cross(a, b), dvec_add(a, b));
    }
    const DVec center = dvec_add_scaled(origin, 1 / (3 * area), moment);
    const uint32_t most_sides = s->max_vertices - 2;
    for (uint32_t first = 0, sides = 0; first < s->face.count; first += sides) {
        const uint32_t left = s->face.count - first;
        const uint32_t wedges = (left + most_sides - 1) / most_sides;
        sides = (left + wedges - 1) / wedges;
        while (sides > 1 &&
               ring_turn(&s->ring, face_at(s, first + sides), center, face_at(s, first)) <= 0) {
            sides--;
        }
        if (!add_piece(s, first, sides + 1, &center)) {
            return false;
        }
    }
    return true;
}

static bool add_face(Splitter *s) {
    if (s->face.count <= s->max_vertices) {
        return s->face.count < 3 || add_piece(s, 0, s->face.count, NULL);
    }
    return s->face.count + 2 <= 2 * s->max_vertices ? cut_in_two(s) : cut_in_wedges(s);
}

static bool make_triangles(Splitter *s) {
    const uint32_t count = s->ring.count;
    if (!ARRAY_RESERVE(s->allocator, s->edges, 3 * count) ||
        !ARRAY_RESERVE(s->allocator, s->pending, 3 * count) ||
        !ARRAY_RESERVE(s->allocator, s->diagonals, count) ||
        !ARRAY_RESIZE(s->allocator, s->links, count)) {
        return false;
    }
    triangulate(s);
    make_delaunay(s);
    return true;
}

static bool split_concave(Splitter *s) {
    if (!make_triangles(s)) {
        return false;
    }
    merge_faces(s);
    Edge *edges = s->edges.at;
    for (uint32_t first = 0; first < s->edges.count; first++) {
        s->face.count = 0;
        for (uint32_t i = first; !edges[i].used; i = edges[i].next) {
            edges[i].used = true;
            if (ring_turn(&s->ring, start_of(s, edges[i].previous), start_of(s, i),
                          start_of(s, edges[i].next)) > 0) {
                s->face.at[s->face.count++] = start_of(s, i);
            }
        }
        if (!add_face(s)) {
            return false;
        }
    }
    return true;
}

static bool split(Splitter *s) {
    const uint32_t count = s->ring.count;
    if (!ARRAY_RESIZE(s->allocator, s->face, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        s->face.at[i] = ring_at(&s->ring, i);
    }
    for (uint32_t i = 0; count > 3 && i < count; i++) {
        if (ring_turn(&s->ring, face_at(s, i), face_at(s, i + 1), face_at(s, i + 2)) <= 0) {
            return split_concave(s);
        }
    }
    return add_face(s);
}

static void free_splitter(Splitter *s) {
    ARRAY_FREE(s->allocator, s->edges);
    ARRAY_FREE(s->allocator, s->links);
    ARRAY_FREE(s->allocator, s->diagonals);
    ARRAY_FREE(s->allocator, s->pending);
    ARRAY_FREE(s->allocator, s->face);
}

bool outline_split(const PhysimAllocator *allocator, const DVec *vertices, uint32_t count,
                   uint32_t max_vertices, OutlinePieces *pieces) {
    Splitter s = {.allocator = allocator, .max_vertices = max_vertices, .pieces = pieces};
    pieces->count = pieces->vertices.count = pieces->starts.count = 0;
    ring_init(&s.ring, vertices, count);
    const bool ok = ARRAY_PUSH(allocator, pieces->starts, 0) && split(&s);
    free_splitter(&s);
    return ok;
}

bool outline_triangulate(const PhysimAllocator *allocator, const DVec *vertices, uint32_t count,
                         IndexArray *corners) {
    Splitter s = {.allocator = allocator};
    ring_init(&s.ring, vertices, count);
    const bool ok = make_triangles(&s) && ARRAY_RESIZE(allocator, *corners, s.edges.count);
    for (uint32_t first = 0, found = 0; ok && first < s.edges.count; first++) {
        for (uint32_t i = first; !s.edges.at[i].used; i = s.edges.at[i].next) {
            s.edges.at[i].used = true;
            corners->at[found++] = s.ring.corners[s.edges.at[i].corner];
        }
    }
    free_splitter(&s);
    return ok;
}

void outline_pieces_free(const PhysimAllocator *allocator, OutlinePieces *pieces) {
    ARRAY_FREE(allocator, pieces->vertices);
    ARRAY_FREE(allocator, pieces->starts);
    pieces->count = 0;
}
