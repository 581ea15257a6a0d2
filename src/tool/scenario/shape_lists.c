#include "tool/scenario/shape_lists.h"

#include "engine/2d/geometry/outline.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/expression.h"

// A hull thinner than this share of its length is flat but for rounding.
#define FLAT_SHARE 1e-7

bool add_points(Reader *reader, const cJSON *node, uint64_t count) {
    reader->points += count;
    return within_limit(reader, node, (double)reader->points, SCENARIO_MAX_POINTS,
                        "vertices, heights and triangles");
}

void *keep_list(Reader *reader, const void *items, size_t size) {
    if (size == 0) {
        return NULL;
    }
    void *kept = arena_copy(&reader->scenario->storage->arena, items, size);
    allocated(reader, kept);
    return kept;
}

// `context` is the Copy of the list's owner.
static void read_vertex(const Scope *scope, const cJSON *node, void *context) {
    Reader *reader = scope->reader;
    PhysimVec3 vertex;
    start_draws(reader, "value");
    if (read_vector(scope, node, DOMAIN_ANY, &vertex) && add_points(reader, node, 1)) {
        vertex = copy_point(context, copy_point(&scope->copy, vertex));
        CHECK_MAGNITUDES(reader, node, XYZ(vertex));
        READER_PUSH(reader, reader->vertices, vertex);
    }
}

bool read_points(const Scope *scope, const cJSON *list, const char *plural, Copy copy) {
    const ListKind kind = {plural, SCENARIO_MAX_POINTS, true, true, read_vertex};
    Reader *reader = scope->reader;
    const uint32_t mistakes = reader->mistake_count;
    reader->vertices.count = 0;
    each_entry(scope, list, &kind, &copy);
    return reader->mistake_count == mistakes;
}

const PhysimVec3 *keep_points(Reader *reader) {
    return keep_list(reader, reader->vertices.at, reader->vertices.count * sizeof(PhysimVec3));
}

DVec *keep_plane_points(Reader *reader) {
    const uint32_t count = reader->vertices.count;
    DVec *points = arena_allocate(&reader->scenario->storage->arena, count * sizeof *points);
    for (uint32_t i = 0; points && i < count; i++) {
        points[i] = vec3_in_plane(reader->vertices.at[i]);
    }
    allocated(reader, points);
    return points;
}

static void read_height(const Scope *scope, const cJSON *node, void *context) {
    (void)context;
    Reader *reader = scope->reader;
    double height;
    start_draws(reader, "value");
    if (cJSON_IsArray(node) && reader_dimensions(reader) == 2) {
        wrong_dimension(reader, node, "a row of heights", "a number");
    } else if (read_number(scope, node, DOMAIN_ANY, &height) && add_points(reader, node, 1)) {
        READER_PUSH(reader, reader->heights, height);
    }
}

// `context` is the shape's definition, which counts the rows.
static void read_row(const Scope *scope, const cJSON *node, void *context) {
    static const ListKind heights = {"heights", SCENARIO_MAX_POINTS, false, true, read_height};
    Reader *reader = scope->reader;
    Physim3ShapeDef *def = context;
    const uint32_t first = reader->heights.count, mistakes = reader->mistake_count;
    each_entry(scope, node, &heights, NULL);
    const uint32_t count = reader->heights.count - first;
    if (reader->mistake_count > mistakes) {
        return;
    }
    if (count < 2) {
        unexpected(reader, node, "at least 2 heights");
    } else if (def->rows > 0 && count != def->columns) {
        mistake(reader, node, "this row has %u heights and the first has %u: all must have as many",
                count, def->columns);
    } else {
        def->columns = count;
        def->rows++;
    }
}

static void read_heights(const Scope *scope, const cJSON *node, Physim3ShapeDef *def) {
    static const ListKind rows = {"rows", SCENARIO_MAX_POINTS, false, true, read_row};
    Reader *reader = scope->reader;
    const uint32_t mistakes = reader->mistake_count;
    reader->heights.count = 0;
    if (reader_dimensions(reader) == 2) {
        read_row(scope, node, def);
    } else if (cJSON_IsNumber(node->child) || cJSON_IsString(node->child)) {
        wrong_dimension(reader, node, "a list of numbers", "a list of rows");
    } else {
        each_entry(scope, node, &rows, def);
        if (def->rows < 2 && reader->mistake_count == mistakes) {
            unexpected(reader, node, "at least 2 rows");
        }
    }
    def->heights = keep_list(reader, reader->heights.at, reader->heights.count * sizeof(double));
}

// `context` is the number of corners. A 3D mesh may have faces with no area, as real ones do.
static void read_face(const Scope *scope, const cJSON *node, void *context) {
    Reader *reader = scope->reader;
    const int size = *(const int *)context;
    if (!cJSON_IsArray(node) || cJSON_GetArraySize(node) != size) {
        unexpected(reader, node,
                   size == 3 ? "three indices [i, j, k]" : "four indices [i, j, k, l]");
        return;
    }
    DVec corners[4] = {0};
    size_t count = 0;
    start_draws(reader, "value");
    JSON_EACH(item, node) {
        uint32_t index;
        if (!read_whole(scope, item, DOMAIN_UNSIGNED, &index) ||
            !READER_PUSH(reader, reader->indices, index)) {
            return;
        }
        if (index >= reader->vertices.count) {
            mistake(reader, item,
                    "there is no vertex %u: indices start at 0, and the vertices number %u", index,
                    reader->vertices.count);
            return;
        }
        corners[count++] = vec3_in_plane(reader->vertices.at[index]);
    }
    const char *fault = add_points(reader, node, 1) && reader_dimensions(reader) == 2
                            ? outline_check(corners, 3)
                            : NULL;
    if (fault) {
        mistake(reader, node, "degenerate triangle: %s", fault);
    }
}

const uint32_t *read_faces(const Scope *scope, const cJSON *list, int corners, uint32_t *count) {
    const ListKind kind = {corners == 3 ? "triangles" : "quads", SCENARIO_MAX_POINTS, false, true,
                           read_face};
    Reader *reader = scope->reader;
    reader->indices.count = 0;
    each_entry(scope, list, &kind, &corners);
    *count = reader->indices.count / (uint32_t)corners;
    return keep_list(reader, reader->indices.at, reader->indices.count * sizeof(uint32_t));
}

bool check_outline(Reader *reader, const cJSON *node, DVec *points, uint32_t *point_count,
                   OutlineKind kind) {
    const bool closed = kind != OUTLINE_LINE;
    const uint32_t count = *point_count = vertices_drop_repeats(points, *point_count, closed);
    if (count < (closed ? 3 : 2)) {
        return mistake(reader, node, "expected at least %d different vertices, found %u",
                       closed ? 3 : 2, count);
    }
    if (kind != OUTLINE_POLYGON) {
        return true;
    }
    if (!within_limit(reader, node, count, OUTLINE_MAX_VERTICES, "vertices in one polygon") ||
        !spend(reader, node, (uint64_t)count * count / 2)) {
        return false;
    }
    const char *fault = outline_check(points, count);
    return !fault || mistake(reader, node, "not a valid polygon: %s", fault);
}

static void keep_in_plane(Reader *reader, ShapeDraft *draft) {
    WideShape *wide = &draft->wide;
    DVec *points = keep_plane_points(reader);
    wide->points = points;
    if (points && !draft->triangles) {
        check_outline(reader, draft->vertices, points, &wide->def.vertex_count,
                      wide->type == PHYSIM_SHAPE_POLYGON ? OUTLINE_POLYGON
                      : wide->loop                       ? OUTLINE_LOOP
                                                         : OUTLINE_LINE);
    }
}

// Finds the point farthest from the first, then from the line of those two, then from the plane.
bool has_volume(const PhysimVec3 *points, uint32_t count) {
    PhysimVec3 axes[3];
    double least = SCENARIO_MIN_SIZE;
    for (size_t found = 0; found < 3; found++) {
        PhysimVec3 farthest = {0};
        for (uint32_t i = 1; i < count; i++) {
            PhysimVec3 rest = vec3_sub(points[i], points[0]);
            for (size_t k = 0; k < found; k++) {
                rest = vec3_add_scaled(rest, -vec3_dot(rest, axes[k]), axes[k]);
            }
            farthest = vec3_dot(rest, rest) > vec3_dot(farthest, farthest) ? rest : farthest;
        }
        if (vec3_length(farthest) < least) {
            return false;
        }
        least = dmax(least, FLAT_SHARE * vec3_length(farthest));
        axes[found] = vec3_unit(farthest);
    }
    return true;
}

static void read_vertices(const Scope *scope, ShapeDraft *draft) {
    Reader *reader = scope->reader;
    Physim3ShapeDef *def = &draft->wide.def;
    const uint32_t mistakes = reader->mistake_count;
    if (!read_points(scope, draft->vertices, "vertices", scope->copy)) {
        return;
    }
    def->vertex_count = reader->vertices.count;
    def->triangles = read_faces(scope, draft->triangles, 3, &def->triangle_count);
    def->quads = read_faces(scope, draft->quads, 4, &def->quad_count);
    const cJSON *faces = draft->triangles ? draft->triangles : draft->quads;
    if (faces && def->triangle_count + def->quad_count == 0 && reader->mistake_count == mistakes) {
        unexpected(reader, faces, draft->triangles ? "at least 1 triangle" : "at least 1 quad");
    }
    if (reader_dimensions(reader) == 2) {
        keep_in_plane(reader, draft);
        return;
    }
    def->vertices = keep_points(reader);
    if (draft->wide.type == PHYSIM3_SHAPE_HULL &&
        !has_volume(reader->vertices.at, def->vertex_count)) {
        mistake(reader, draft->vertices,
                "the hull is flat: it needs 4 points that are not in one plane; for a surface, use "
                "a mesh");
    }
}

// A 3D mesh is given in one of two ways.
static void check_mesh_keys(Reader *reader, const cJSON *entry, const ShapeDraft *draft) {
    const bool has_faces = draft->triangles || draft->quads;
    if (draft->file && (draft->vertices || has_faces)) {
        mistake(reader, node_of(entry, "file"),
                "give either \"file\", or \"vertices\" and their faces, but not both");
    } else if (!draft->file && !(draft->vertices && has_faces)) {
        mistake(reader, entry,
                "a mesh needs \"vertices\" with \"triangles\" or \"quads\", or else a \"file\"");
    } else if (!draft->file && draft->has_scale) {
        mistake(reader, node_of(entry, "scale"), "a scale goes with a \"file\"");
    }
}

void read_shape_lists(const Scope *scope, const cJSON *entry, ShapeDraft *draft, bool sound) {
    Reader *reader = scope->reader;
    Physim3ShapeDef *def = &draft->wide.def;
    if (sound && reader_dimensions(reader) == 3 && draft->wide.type == PHYSIM3_SHAPE_MESH) {
        check_mesh_keys(reader, entry, draft);
    }
    if (reader_dimensions(reader) == 3 && draft->wide.type == PHYSIM3_SHAPE_CYLINDER) {
        add_points(reader, entry, def->sides);
    } else if (draft->vertices) {
        read_vertices(scope, draft);
    } else if (draft->file) {
        read_mesh_file(scope, entry, draft);
    } else if (draft->heights) {
        read_heights(scope, draft->heights, def);
        CHECK_MAGNITUDES(reader, entry, def->spacing_x * def->columns, def->spacing_z * def->rows);
    }
}
