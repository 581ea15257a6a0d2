// The sides of all triangles are sorted by their ends. Two that are alone on an edge join their
// triangles in one shell, wound so that they run opposite ways. A shell is closed if it runs along
// every edge as often one way as the other.
#include "tool/referee/3d/shells.h"

#include "tool/referee/3d/volume.h"

#include <stdlib.h>

typedef struct Side {
    DVec ends[2], apex; // the ends are in order
    uint32_t triangle;
    int direction; // 1 if the triangle runs from the first end to the second, or −1
} Side;

// Triangles form trees. The one at a root stands for its shell, and has the rest of the fields.
typedef struct Sheet {
    uint32_t parent;
    int winding; // against its parent; 0 if it is left out
    int balance, as_given;
    bool open;
    Moments moments;
} Sheet;

typedef struct Mesh {
    const ShapeDef *def;
    ARRAY(Side) sides;
    ARRAY(Sheet) sheets;
    bool branches; // an edge has more than two triangles
} Mesh;

static int compare_points(DVec a, DVec b) {
    const double first = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (first > 0) - (first < 0);
}

static int compare_edges(const Side *a, const Side *b) {
    const int order = compare_points(a->ends[0], b->ends[0]);
    return order ? order : compare_points(a->ends[1], b->ends[1]);
}

static int by_edge(const void *left, const void *right) {
    const Side *a = left, *b = right;
    const int order = compare_edges(a, b) ? compare_edges(a, b) : compare_points(a->apex, b->apex);
    return order ? order : (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static void corners_of(const Mesh *mesh, uint32_t triangle, DVec origin, DVec corners[3]) {
    const Face face = shape_face(mesh->def, triangle);
    for (int i = 0; i < 3; i++) {
        corners[i] = dvec_sub(mesh->def->vertices[face.corners[i]], origin);
    }
}

static void list_sides(Mesh *mesh) {
    for (uint32_t triangle = 0; triangle < mesh->sheets.count; triangle++) {
        DVec p[3];
        corners_of(mesh, triangle, (DVec){0}, p);
        const bool proper =
            compare_points(p[0], p[1]) && compare_points(p[1], p[2]) && compare_points(p[2], p[0]);
        mesh->sheets.at[triangle] = (Sheet){.parent = triangle, .winding = proper};
        for (int i = 0; proper && i < 3; i++) {
            const int next = (i + 1) % 3, direction = compare_points(p[next], p[i]);
            mesh->sides.at[mesh->sides.count++] =
                (Side){{p[direction > 0 ? i : next], p[direction > 0 ? next : i]},
                       p[(i + 2) % 3],
                       triangle,
                       direction};
        }
    }
    qsort(mesh->sides.at, mesh->sides.count, sizeof(Side), by_edge);
}

// Also gives the triangle's winding against it.
static Sheet *shell_of(Mesh *mesh, uint32_t triangle, int *winding) {
    Sheet *sheet = &mesh->sheets.at[triangle];
    for (*winding = 1; &mesh->sheets.at[sheet->parent] != sheet;) {
        const Sheet *parent = &mesh->sheets.at[sheet->parent];
        sheet->winding *= parent->winding;
        sheet->parent = parent->parent;
        *winding *= sheet->winding;
        sheet = &mesh->sheets.at[sheet->parent];
    }
    return sheet;
}

static uint32_t end_of_edge(const Mesh *mesh, uint32_t first) {
    uint32_t end = first + 1;
    while (end < mesh->sides.count &&
           !compare_edges(&mesh->sides.at[first], &mesh->sides.at[end])) {
        end++;
    }
    return end;
}

// Solids that share a wall are closed only with both its copies. Zero unless the mesh is closed so.
static Moments moments_as_given(const Mesh *mesh) {
    Moments moments = {0};
    for (uint32_t first = 0, end; first < mesh->sides.count; first = end) {
        int balance = 0;
        for (end = end_of_edge(mesh, first); first < end; first++) {
            balance += mesh->sides.at[first].direction;
        }
        if (balance != 0) {
            return moments;
        }
    }
    for (uint32_t i = 0; i < mesh->sheets.count; i++) {
        DVec corners[3];
        corners_of(mesh, i, mesh->def->vertices[0], corners);
        moments_add_tetrahedron(&moments, corners);
    }
    return moments;
}

static void drop_repeats(Mesh *mesh) {
    const Side *sides = mesh->sides.at;
    for (uint32_t i = 1; i < mesh->sides.count; i++) {
        if (!compare_edges(&sides[i - 1], &sides[i]) &&
            !compare_points(sides[i - 1].apex, sides[i].apex)) {
            mesh->sheets.at[sides[i].triangle].winding = 0;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mesh->sides.count; i++) {
        if (mesh->sheets.at[sides[i].triangle].winding) {
            mesh->sides.at[kept++] = sides[i];
        }
    }
    mesh->sides.count = kept;
}

static void join_shells(Mesh *mesh) {
    for (uint32_t first = 0, end; first < mesh->sides.count; first = end) {
        const Side *sides = &mesh->sides.at[first];
        end = end_of_edge(mesh, first);
        mesh->branches |= end - first > 2;
        if (end - first == 2) {
            int windings[2];
            Sheet *a = shell_of(mesh, sides[0].triangle, &windings[0]);
            Sheet *b = shell_of(mesh, sides[1].triangle, &windings[1]);
            if (a != b) {
                b->parent = a->parent;
                b->winding = -windings[0] * sides[0].direction * windings[1] * sides[1].direction;
            }
        }
    }
}

static void find_openings(Mesh *mesh) {
    for (uint32_t first = 0, end; first < mesh->sides.count; first = end) {
        end = end_of_edge(mesh, first);
        int winding;
        for (const Side *side = &mesh->sides.at[first]; side < &mesh->sides.at[end]; side++) {
            Sheet *shell = shell_of(mesh, side->triangle, &winding);
            shell->balance += winding * side->direction;
        }
        for (const Side *side = &mesh->sides.at[first]; side < &mesh->sides.at[end]; side++) {
            Sheet *shell = shell_of(mesh, side->triangle, &winding);
            shell->open |= shell->balance != 0;
            shell->balance = 0;
        }
    }
}

// The triangle's closed shell, or NULL, and its corners as that has wound them.
static Sheet *wound(Mesh *mesh, uint32_t triangle, DVec origin, DVec corners[3], int *winding) {
    Sheet *shell = shell_of(mesh, triangle, winding);
    corners_of(mesh, triangle, origin, corners);
    const DVec first = corners[0];
    corners[0] = corners[*winding < 0];
    corners[*winding < 0] = first;
    return shell->winding && !shell->open ? shell : NULL;
}

// Whether most of its triangles were given facing in.
static bool faces_in(const Sheet *shell) {
    return (shell->moments.volume < 0) != (shell->as_given < 0);
}

// By the solid angle, at one of its corners, of the shells that are wound against it.
static bool is_cavity(Mesh *mesh, const Sheet *own) {
    const DVec point = mesh->def->vertices[shape_face(mesh->def, own->parent).corners[0]];
    double half_angle = 0;
    for (uint32_t i = 0; i < mesh->sheets.count; i++) {
        DVec p[3];
        int winding;
        const Sheet *shell = wound(mesh, i, point, p, &winding);
        if (shell && faces_in(shell) != faces_in(own)) {
            const DVec a = dvec_unit(p[0]), b = dvec_unit(p[1]), c = dvec_unit(p[2]);
            const double part = trig_atan2(dvec_dot(a, dvec_cross(b, c)),
                                           1 + dvec_dot(a, b) + dvec_dot(b, c) + dvec_dot(c, a));
            half_angle += shell->moments.volume < 0 ? -part : part;
        }
    }
    return half_angle > 1.5 * TRIG_PI;
}

static Moments moments_of_shells(Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->sheets.count; i++) {
        DVec corners[3];
        int winding;
        Sheet *shell = wound(mesh, i, mesh->def->vertices[0], corners, &winding);
        if (shell) {
            shell->as_given += winding;
            moments_add_tetrahedron(&shell->moments, corners);
        }
    }
    const Sheet *sheets = mesh->sheets.at, *largest = sheets;
    for (const Sheet *shell = sheets; shell < sheets + mesh->sheets.count; shell++) {
        largest = fabs(shell->moments.volume) > fabs(largest->moments.volume) ? shell : largest;
    }
    Moments total = {0};
    for (const Sheet *shell = sheets; shell < sheets + mesh->sheets.count; shell++) {
        if (shell->moments.volume != 0) {
            const bool hollow = faces_in(shell) != faces_in(largest) && is_cavity(mesh, shell);
            moments_add(&total, (shell->moments.volume < 0) == hollow ? 1 : -1, shell->moments);
        }
    }
    return total;
}

bool volume_of_mesh(const ShapeDef *def, Mass *mass) {
    Mesh mesh = {.def = def};
    const bool ok = ARRAY_RESIZE(&default_allocator, mesh.sheets, shape_face_count(def)) &&
                    ARRAY_RESERVE(&default_allocator, mesh.sides, 3 * (size_t)mesh.sheets.count);
    if (ok && mesh.sheets.count > 0) {
        list_sides(&mesh);
        const Moments given = moments_as_given(&mesh);
        drop_repeats(&mesh);
        join_shells(&mesh);
        find_openings(&mesh);
        Moments moments = moments_of_shells(&mesh);
        if (mesh.branches && fabs(given.volume) > moments.volume) {
            moments = (Moments){0};
            moments_add(&moments, given.volume < 0 ? -1 : 1, given);
        }
        // A closed mesh that is flat has only rounding for a volume.
        const DVec origin = def->vertices[0];
        double size = 0;
        for (uint32_t i = 0; i < def->vertex_count; i++) {
            size = dmax(size, dvec_distance(origin, def->vertices[i]));
        }
        *mass =
            moments.volume > 1e-13 * size * size * size ? moments_mass(moments, origin) : (Mass){0};
    }
    ARRAY_FREE(&default_allocator, mesh.sides);
    ARRAY_FREE(&default_allocator, mesh.sheets);
    return ok;
}
