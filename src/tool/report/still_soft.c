#include "tool/report/still_soft.h"

enum {
    MOST_SEAMED = 5000, // triangles; a finer surface shows none of their edges
    MOST_PINS = 2000,
};

static const double least_width = 1.6; // of a line, in pixels

static const ScenarioSoft *soft_of(const Panel *panel, const SoftFigure *soft) {
    return &panel->replay->scenario->soft_bodies.at[soft->soft];
}

static double width_of(const Panel *panel, const SoftFigure *soft) {
    const double radius = DEF_OF(panel->replay->scenario, soft_of(panel, soft), radius);
    return dmax(2 * radius * panel->scale, least_width);
}

void still_begin_soft(const Panel *panel, const SoftFigure *soft) {
    const char *own = soft_of(panel, soft)->annotation.color;
    const char *colour = own ? own : replay_colour((uint32_t)(panel->run - panel->replay->runs));
    fprintf(panel->stream, "<g fill=\"%s\" stroke=\"%s\" stroke-linecap=\"round\"", colour, colour);
    if (soft->facet_size == 2) {
        fprintf(panel->stream, " stroke-width=\"%s\">", BRIEF(width_of(panel, soft), 3));
    } else {
        fprintf(panel->stream, " stroke-width=\".5\" stroke-opacity=\"%s\">",
                soft->corner_count <= 3 * MOST_SEAMED ? ".7" : "0");
    }
}

// Begins a path. Unless it is `broken` where a particle is missing, it goes on to the next.
static void write_edges(const Panel *panel, uint32_t frame, const SoftFigure *soft, bool broken) {
    const uint32_t *corners = &panel->run->artwork->soft.corners.at[soft->first_corner];
    uint32_t last = SCENARIO_NONE;
    fputs("<path d=\"", panel->stream);
    for (const uint32_t *edge = corners; edge < corners + soft->corner_count; edge += 2) {
        if (recording_lacks(panel->run, frame, edge[0]) ||
            recording_lacks(panel->run, frame, edge[1])) {
            continue;
        }
        for (int end = edge[0] == last; end < 2; end++) {
            panel_write(panel, end == 0 && (broken || last == SCENARIO_NONE) ? "M" : "L",
                        panel_place(panel, recording_point(panel->run, frame, edge[end])));
        }
        last = edge[1];
    }
    fputc('"', panel->stream);
}

void still_write_soft_line(const Panel *panel, uint32_t frame, const SoftFigure *soft, bool ghost) {
    const PhysimSoftType type = soft_of(panel, soft)->def.type;
    bool whole = true;
    for (uint32_t i = 0; i < soft->point_count; i++) {
        whole &= !recording_lacks(panel->run, frame, soft->first_point + i);
    }
    if (type == PHYSIM_SOFT_JELLY && !whole) {
        write_edges(panel, frame, soft, false);
        fputs(" stroke=\"none\"/>", panel->stream);
    }
    write_edges(panel, frame, soft, true);
    fprintf(panel->stream, "%s%s/>\n", ghost ? " stroke-width=\"1.2\"" : "",
            type == PHYSIM_SOFT_ROPE || !whole      ? " fill=\"none\""
            : type == PHYSIM_SOFT_BALLOON && !ghost ? " fill-opacity=\".15\""
                                                    : "");
}

bool still_facet_corners(const Panel *panel, uint32_t frame, const SoftFigure *soft, uint32_t facet,
                         PhysimVec3 corners[3]) {
    const SoftFigures *all = &panel->run->artwork->soft;
    const uint32_t *points = &all->corners.at[soft->first_corner + facet * soft->facet_size];
    Extent extent = extent_empty();
    bool present = true;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t point = points[k < soft->facet_size ? k : 1];
        corners[k] = mat3_times(panel->turn, recording_point(panel->run, frame, point));
        extent = extent_join(extent, extent_around(corners[k], 0));
        present &= !recording_lacks(panel->run, frame, point);
    }
    const PhysimSoftType type = soft_of(panel, soft)->def.type;
    const bool closed = (type == PHYSIM_SOFT_BALLOON || type == PHYSIM_SOFT_JELLY) &&
                        !soft->coarse && !all->perishable;
    const double facing =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])).z;
    return present && !(closed && facing < 0) && panel_nears(panel, extent, width_of(panel, soft));
}

void still_write_facet(const Panel *panel, const SoftFigure *soft, const PhysimVec3 corners[3],
                       double light) {
    for (uint32_t k = 0; k < soft->facet_size; k++) {
        panel_write(panel, k == 0 ? "<path d=\"M" : "L", panel_pixels(panel, corners[k]));
    }
    if (soft->facet_size == 2) {
        fputs("\" stroke-opacity=\"1\"/>\n", panel->stream);
    } else {
        fprintf(panel->stream, "Z\" fill-opacity=\"%s\"/>\n",
                NUMBER(round(dmin(120 - 95 * light, 85)) / 100));
    }
}

void still_write_pins(const Panel *panel, uint32_t frame) {
    const SoftFigures *all = &panel->run->artwork->soft;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->points.count; i++) {
        count += all->points.at[i].pinned;
    }
    if (count == 0) {
        return;
    }
    fputs("<path class=\"pins\" stroke=\"#172033\" stroke-width=\"4.5\" stroke-linecap=\"round\" "
          "d=\"",
          panel->stream);
    for (uint32_t i = 0, seen = 0; i < all->points.count; i++) {
        if (all->points.at[i].pinned && seen++ % ((count - 1) / MOST_PINS + 1) == 0 &&
            !recording_lacks(panel->run, frame, i)) {
            panel_write(panel, "M", panel_place(panel, recording_point(panel->run, frame, i)));
            fputs("h0", panel->stream);
        }
    }
    fputs("\"/>\n", panel->stream);
}
