// Equal vertices are made one and repeated triangles dropped. Shells then spread over the edges
// that have two triangles, turning each triangle to agree with the last. A shell is closed if it
// runs along each of its edges as often one way as the other.
#include "geometry/mesh_volume.h"

#include "engine/common/random.h"
#include "geometry/moments.h"

#include <string.h>

typedef struct Triple {
    uint32_t at[3];
} Triple;

// Kept at the first side that lies along it. Side 3t + i starts at vertex i of triangle t.
typedef struct MeshEdge {
    uint32_t uses;
    uint32_t last; // side
    int32_t balance;
} MeshEdge;

typedef struct Shell {
    uint32_t first, end; // in the order of triangles
    MomentSums sums;     // of a positive volume, about its first vertex
    Box box;             // about the mesh's first vertex
    bool inward;         // most of its triangles were given clockwise
} Shell;

typedef struct Mesh {
    const PhysimAllocator *allocator;
    const DVec *vertices;
    ARRAY(Triple) triangles;
    IndexArray edge_of; // for each side
    ARRAY(MeshEdge) edges;
    ARRAY(int8_t) winding; // 1 as given, −1 turned over, or 0 in no shell yet
    IndexArray order;
    ARRAY(Shell) shells;
} Mesh;

// For each key, the index of the first that has the same bytes.
static bool find_firsts(const PhysimAllocator *allocator, const void *keys, size_t size,
                        uint32_t count, IndexArray *firsts) {
    const size_t slots = 2 * (size_t)count + 1;
    uint32_t *table = memory_allocate(allocator, slots * sizeof *table);
    const bool fits = table && ARRAY_RESIZE(allocator, *firsts, count);
    if (fits) {
        memset(table, 0xff, slots * sizeof *table);
    }
    for (uint32_t i = 0; fits && i < count; i++) {
        const char *key = (const char *)keys + i * size;
        uint64_t hash = 0;
        for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
            uint32_t word;
            memcpy(&word, key + at, sizeof word);
            hash = random_next(&(Random){hash + word});
        }
        size_t slot = hash % slots;
        while (table[slot] != NONE &&
               memcmp((const char *)keys + table[slot] * size, key, size) != 0) {
            slot = slot + 1 < slots ? slot + 1 : 0;
        }
        firsts->at[i] = table[slot] = table[slot] == NONE ? i : table[slot];
    }
    memory_release(allocator, table);
    return fits;
}

static void add_triangle(Mesh *mesh, const IndexArray *welded, const uint32_t *corners,
                         uint32_t second) {
    const Triple t = {
        {welded->at[corners[0]], welded->at[corners[second]], welded->at[corners[second + 1]]}};
    if (t.at[0] != t.at[1] && t.at[1] != t.at[2] && t.at[2] != t.at[0]) {
        mesh->triangles.at[mesh->triangles.count++] = t;
    }
}

static bool weld(Mesh *mesh, const Physim3ShapeDef *def) {
    ARRAY(DVec) places = {0};
    IndexArray welded = {0};
    bool fits = ARRAY_RESIZE(mesh->allocator, places, def->vertex_count);
    for (uint32_t i = 0; fits && i < places.count; i++) {
        places.at[i] = dvec_add(def->vertices[i], (DVec){0}); // which leaves one kind of zero
    }
    fits = fits && find_firsts(mesh->allocator, places.at, sizeof(DVec), places.count, &welded) &&
           ARRAY_RESERVE(mesh->allocator, mesh->triangles,
                         def->triangle_count + 2 * (size_t)def->quad_count);
    for (size_t i = 0; fits && i < def->triangle_count; i++) {
        add_triangle(mesh, &welded, def->triangles + 3 * i, 1);
    }
    for (size_t i = 0; fits && i < def->quad_count; i++) {
        add_triangle(mesh, &welded, def->quads + 4 * i, 1);
        add_triangle(mesh, &welded, def->quads + 4 * i, 2);
    }
    ARRAY_FREE(mesh->allocator, places);
    ARRAY_FREE(mesh->allocator, welded);
    return fits;
}

static void put_in_order(uint32_t *low, uint32_t *high) {
    const uint32_t least = *low < *high ? *low : *high;
    *high ^= *low ^ least;
    *low = least;
}

static bool drop_repeats(Mesh *mesh) {
    ARRAY(Triple) keys = {0};
    IndexArray firsts = {0};
    bool fits = ARRAY_RESIZE(mesh->allocator, keys, mesh->triangles.count);
    for (uint32_t i = 0; fits && i < keys.count; i++) {
        keys.at[i] = mesh->triangles.at[i];
        uint32_t *key = keys.at[i].at;
        put_in_order(&key[0], &key[1]);
        put_in_order(&key[1], &key[2]);
        put_in_order(&key[0], &key[1]);
    }
    fits = fits && find_firsts(mesh->allocator, keys.at, sizeof(Triple), keys.count, &firsts);
    mesh->triangles.count = 0;
    for (uint32_t i = 0; fits && i < keys.count; i++) {
        if (firsts.at[i] == i) {
            mesh->triangles.at[mesh->triangles.count++] = mesh->triangles.at[i];
        }
    }
    ARRAY_FREE(mesh->allocator, keys);
    ARRAY_FREE(mesh->allocator, firsts);
    return fits;
}

static uint32_t side_vertex(const Mesh *mesh, uint32_t side, uint32_t end) {
    return mesh->triangles.at[side / 3].at[(side + end) % 3];
}

// Whether the side was given from its lower vertex to its higher, as 1 or −1.
static int side_direction(const Mesh *mesh, uint32_t side) {
    return side_vertex(mesh, side, 0) < side_vertex(mesh, side, 1) ? 1 : -1;
}

static bool find_edges(Mesh *mesh) {
    const size_t sides = 3 * (size_t)mesh->triangles.count;
    IndexArray keys = {0};
    bool fits = ARRAY_RESIZE(mesh->allocator, keys, 2 * sides);
    for (uint32_t side = 0; fits && side < sides; side++) {
        uint32_t *key = keys.at + 2 * (size_t)side;
        key[0] = side_vertex(mesh, side, 0);
        key[1] = side_vertex(mesh, side, 1);
        put_in_order(&key[0], &key[1]);
    }
    fits = fits && find_firsts(mesh->allocator, keys.at, 2 * sizeof *keys.at, (uint32_t)sides,
                               &mesh->edge_of);
    ARRAY_FREE(mesh->allocator, keys);
    fits = fits && ARRAY_RESIZE(mesh->allocator, mesh->edges, sides);
    for (uint32_t side = 0; fits && side < sides; side++) {
        mesh->edges.at[side] = (MeshEdge){0};
        mesh->edges.at[mesh->edge_of.at[side]].uses++;
        mesh->edges.at[mesh->edge_of.at[side]].last = side;
    }
    return fits;
}

static void enlist(Mesh *mesh, uint32_t triangle, int winding) {
    mesh->winding.at[triangle] = (int8_t)winding;
    mesh->order.at[mesh->order.count++] = triangle;
}

// Spreads from the triangles enlisted since `first`. True if the shell is closed.
static bool spread(Mesh *mesh, uint32_t first) {
    for (uint32_t at = first; at < mesh->order.count; at++) {
        const uint32_t triangle = mesh->order.at[at];
        for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
            MeshEdge *edge = &mesh->edges.at[mesh->edge_of.at[side]];
            const uint32_t other = edge->last == side ? mesh->edge_of.at[side] : edge->last;
            const int direction = mesh->winding.at[triangle] * side_direction(mesh, side);
            edge->balance += direction;
            if (edge->uses == 2 && mesh->winding.at[other / 3] == 0) {
                enlist(mesh, other / 3, -direction * side_direction(mesh, other));
            }
        }
    }
    bool closed = true;
    for (uint32_t at = first; at < mesh->order.count; at++) {
        for (uint32_t i = 0; i < 3; i++) {
            MeshEdge *edge = &mesh->edges.at[mesh->edge_of.at[3 * mesh->order.at[at] + i]];
            closed &= edge->balance == 0;
            edge->balance = 0;
        }
    }
    return closed;
}

static DVec shell_origin(const Mesh *mesh, const Shell *shell) {
    return mesh->vertices[mesh->triangles.at[mesh->order.at[shell->first]].at[0]];
}

// The triangle at this place in the order, as its shell has wound it.
static void corners_from(const Mesh *mesh, uint32_t at, DVec origin, DVec corners[3]) {
    const uint32_t triangle = mesh->order.at[at];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = mesh->winding.at[triangle] > 0 ? i : 2 - i;
        corners[i] = dvec_sub(mesh->vertices[mesh->triangles.at[triangle].at[corner]], origin);
    }
}

// Keeps the triangles enlisted since `first` as a shell, if they close round a volume.
static bool add_shell(Mesh *mesh, uint32_t first) {
    if (!spread(mesh, first)) {
        return true;
    }
    Shell shell = {.first = first, .end = mesh->order.count, .box = EMPTY_BOX};
    const DVec origin = shell_origin(mesh, &shell);
    const DVec offset = dvec_sub(origin, mesh->vertices[0]);
    int64_t as_given = 0;
    double reach = 0;
    for (uint32_t at = first; at < shell.end; at++) {
        DVec corners[3];
        corners_from(mesh, at, origin, corners);
        moments_add_tetrahedron(&shell.sums, corners[0], corners[1], corners[2]);
        as_given += mesh->winding.at[mesh->order.at[at]];
        for (int i = 0; i < 3; i++) {
            const Vec place = vec_from(dvec_add(corners[i], offset));
            shell.box = box_union(shell.box, (Box){place, place});
            reach = dmax(reach, dvec_taxicab(corners[i]));
        }
    }
    shell.inward = (shell.sums.volume < 0) != (as_given < 0);
    if (shell.sums.volume < 0) {
        shell.sums = (MomentSums){-shell.sums.volume, dvec_neg(shell.sums.first),
                                  mat3_scale(-1, shell.sums.second)};
    }
    return shell.sums.volume <= 0x1p-46 * reach * reach * reach ||
           ARRAY_PUSH(mesh->allocator, mesh->shells, shell);
}

// With `as_given` all the triangles are taken for one shell, wound as they are.
static bool find_shells(Mesh *mesh, bool as_given) {
    const uint32_t count = mesh->triangles.count;
    bool fits = find_edges(mesh) && ARRAY_RESIZE(mesh->allocator, mesh->winding, count) &&
                ARRAY_RESERVE(mesh->allocator, mesh->order, count);
    if (!fits || count == 0) {
        return fits;
    }
    memset(mesh->winding.at, 0, count);
    mesh->order.count = 0;
    for (uint32_t triangle = 0; fits && triangle < count; triangle++) {
        if (mesh->winding.at[triangle] == 0) {
            enlist(mesh, triangle, 1);
            fits = as_given || add_shell(mesh, mesh->order.count - 1);
        }
    }
    return as_given ? add_shell(mesh, 0) : fits;
}

// By the solid angle of each triangle (after Van Oosterom and Strackee).
static bool encloses(const Mesh *mesh, const Shell *shell, DVec point) {
    double half_angle = 0;
    for (uint32_t at = shell->first; at < shell->end; at++) {
        DVec p[3];
        corners_from(mesh, at, point, p);
        for (int i = 0; i < 3; i++) {
            p[i] = dvec_unit(p[i]);
        }
        half_angle += trig_atan2(dvec_dot(p[0], dvec_cross(p[1], p[2])),
                                 1 + dvec_dot(p[0], dvec_add(p[1], p[2])) + dvec_dot(p[1], p[2]));
    }
    return fabs(half_angle) > 1.5 * TRIG_PI;
}

static bool is_cavity(const Mesh *mesh, const Shell *shell) {
    for (uint32_t i = 0; i < mesh->shells.count; i++) {
        const Shell *outer = &mesh->shells.at[i];
        if (outer->inward != shell->inward && box_contains(outer->box, shell->box) &&
            encloses(mesh, outer, shell_origin(mesh, shell))) {
            return true;
        }
    }
    return false;
}

static VolumeMoments sum_shells(const Mesh *mesh) {
    const Shell *largest = mesh->shells.at;
    for (uint32_t i = 1; i < mesh->shells.count; i++) {
        largest =
            mesh->shells.at[i].sums.volume > largest->sums.volume ? &mesh->shells.at[i] : largest;
    }
    const DVec origin = shell_origin(mesh, largest);
    MomentSums total = {0};
    for (uint32_t i = 0; i < mesh->shells.count; i++) {
        const Shell *shell = &mesh->shells.at[i];
        const bool cavity = shell->inward != largest->inward && is_cavity(mesh, shell);
        moments_add(&total, cavity ? -1 : 1, &shell->sums,
                    dvec_sub(shell_origin(mesh, shell), origin));
    }
    return moments_finish(&total, origin);
}

// Solids that share a wall are no shells once its second copy is dropped, but are closed as given.
static bool has_branching_edge(const Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->edges.count; i++) {
        if (mesh->edges.at[i].uses > 2) {
            return true;
        }
    }
    return false;
}

bool mesh_moments(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                  VolumeMoments *moments) {
    Mesh mesh = {.allocator = allocator, .vertices = def->vertices};
    bool fits = weld(&mesh, def) && drop_repeats(&mesh) && find_shells(&mesh, false);
    *moments = fits && mesh.shells.count > 0 ? sum_shells(&mesh) : (VolumeMoments){0};
    if (fits && has_branching_edge(&mesh)) {
        mesh.triangles.count = mesh.shells.count = 0;
        fits = weld(&mesh, def) && find_shells(&mesh, true);
        if (fits && mesh.shells.count > 0 && mesh.shells.at[0].sums.volume > moments->volume) {
            *moments = sum_shells(&mesh);
        }
    }
    RawArray *arrays[] = {&mesh.triangles.raw, &mesh.edge_of.raw, &mesh.edges.raw,
                          &mesh.winding.raw,   &mesh.order.raw,   &mesh.shells.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(allocator, arrays[i]);
    }
    return fits;
}
