// Making and destroying soft bodies. Their runs are in the order of their slots, and a free slot's
// are empty.
#include "world/soft.h"

#include "world/body_change.h"
#include "world/soft_events.h"

#include <string.h>

uint32_t soft_index(const Scene *scene, PhysimSoftId id) {
    const bool known = id.index < scene->soft_bodies.count &&
                       scene->soft_bodies.at[id.index].alive &&
                       scene->soft_bodies.at[id.index].generation == id.generation;
    return known ? id.index : NONE;
}

static const char *soft_problem(const PhysimSoftDef *def) {
    if (!dvec_is_usable(def->position) || !dvec_is_usable(def->velocity)) {
        return "the position or velocity of the soft body is not finite, or is too large";
    }
    if (!attitude_is_usable(soft_attitude(def))) {
        return BAD_ATTITUDE;
    }
    if (!(def->mass >= 1e-20 && def->mass <= 1e20)) {
        return "the mass must be from 1e-20 to 1e20";
    }
    if (!(is_usable_size(def->radius) && is_usable_size(def->friction) &&
          is_usable_size(def->restitution))) {
        return "radius, friction and restitution must be finite and not negative";
    }
    if (!(is_usable_size(def->hz) && is_usable_size(def->damping) &&
          is_usable_size(def->pressure_hz))) {
        return "hz, damping and pressure_hz must be finite and not negative";
    }
    for (uint32_t i = 0; i < def->pinned_count; i++) {
        if (!def->pinned || !dvec_is_usable(def->pinned[i])) {
            return "a pinned point is missing, is not finite, or is too large";
        }
    }
    return NULL;
}

// Makes a run longer or shorter at its end, within the list's capacity. Returns the change, which
// wraps round if it is a loss.
static uint32_t resize_run(RawArray *list, size_t item_size, SoftRun *run, uint32_t count) {
    const uint32_t end = run->first + run->count;
    if (end < list->count) {
        unsigned char *items = list->at;
        memmove(items + (run->first + count) * item_size, items + end * item_size,
                (list->count - end) * item_size);
    }
    const uint32_t change = count - run->count;
    list->count += change;
    run->count = count;
    return change;
}

// Gives a slot's runs the lengths of a lattice's lists, and moves up all that comes after them.
static void resize_runs(Scene *scene, uint32_t slot, const Lattice *lattice) {
    SoftBody *soft = &scene->soft_bodies.at[slot];
    const uint32_t later_facets = soft->facets.first + soft->facets.count;
#define RESIZE(list, wanted)                                                                       \
    resize_run(&scene->list.raw, sizeof *scene->list.at, &soft->list, lattice->wanted.count)
    const uint32_t particles = RESIZE(particles, points);
    const uint32_t links = RESIZE(links, links);
    const uint32_t cells = RESIZE(cells, cells);
    const uint32_t facets = RESIZE(facets, facets);
    for (uint32_t i = slot + 1; i < scene->soft_bodies.count; i++) {
        SoftBody *later = &scene->soft_bodies.at[i];
        later->particles.first += particles;
        later->links.first += links;
        later->cells.first += cells;
        later->facets.first += facets;
    }
    for (uint32_t i = 0; i < scene->soft_touches.count; i++) {
        SoftTouch *touch = &scene->soft_touches.at[i];
        touch->facet += touch->facet >= later_facets ? facets : 0;
        touch->other += touch->other >= (OTHER_FACET | later_facets) ? facets : 0;
    }
    scene->soft_changed = scene->graph_changed = true;
}

// With this done nothing can fail, and if it fails the world is no worse.
static bool make_room(Scene *scene, const Lattice *lattice) {
#define ROOM_FOR(list, more)                                                                       \
    ARRAY_RESERVE(&scene->work.allocator, scene->list, (size_t)scene->list.count + (more))
    const uint32_t count = lattice->points.count;
    return ROOM_FOR(soft_bodies, 1) && ROOM_FOR(particles, count) &&
           ROOM_FOR(links, lattice->links.count) && ROOM_FOR(cells, lattice->cells.count) &&
           ROOM_FOR(facets, lattice->facets.count) && ROOM_FOR(bodies, count) &&
           ROOM_FOR(profiles, count) && ROOM_FOR(shifts, count) && ROOM_FOR(awake, count);
}

static uint32_t take_slot(PhysimWorld *world) {
    Scene *scene = &world->scene;
    uint32_t slot = world->full_soft_slots;
    while (slot < scene->soft_bodies.count && scene->soft_bodies.at[slot].alive) {
        slot++;
    }
    if (slot == scene->soft_bodies.count) {
        scene->soft_bodies.at[scene->soft_bodies.count++] =
            (SoftBody){.particles.first = scene->particles.count,
                       .links.first = scene->links.count,
                       .cells.first = scene->cells.count,
                       .facets.first = scene->facets.count};
    }
    world->full_soft_slots = slot + 1;
    return slot;
}

// Leaves it only its place in the lists and its generation.
static SoftBody vacant(const SoftBody *soft) {
    return (SoftBody){.generation = soft->generation,
                      .particles = soft->particles,
                      .links = soft->links,
                      .cells = soft->cells,
                      .facets = soft->facets};
}

static void describe(SoftBody *soft, const PhysimSoftDef *def, const Lattice *lattice) {
    soft->alive = true;
    soft->generation++;
    soft->self_collide = def->self_collide;
    soft->type = def->type;
    soft->filter = def->filter;
    soft->radius = (float)def->radius;
    soft->friction = (float)def->friction;
    soft->restitution = (float)def->restitution;
    soft->hz = (float)def->hz;
    soft->damping = (float)def->damping;
    soft->pressure_hz = (float)def->pressure_hz;
    soft->volume = def->type == PHYSIM_SOFT_BALLOON ? lattice_enclosed_volume(lattice) : 0;
}

static void copy_lattice(Scene *scene, const SoftBody *soft, const Lattice *lattice) {
    for (uint32_t i = 0; i < lattice->links.count; i++) {
        const LatticeLink link = lattice->links.at[i];
        const double length =
            dvec_distance(lattice->points.at[link.end[0]], lattice->points.at[link.end[1]]);
        scene->links.at[soft->links.first + i] = (SoftLink){
            .end = {link.end[0], link.end[1]}, .length = (float)length, .tether = link.tether};
    }
    for (uint32_t i = 0; i < lattice->cells.count; i++) {
        SoftCell *cell = &scene->cells.at[soft->cells.first + i];
        *cell = (SoftCell){.volume = (float)lattice_cell_volume(lattice, lattice->cells.at[i])};
        memcpy(cell->corner, lattice->cells.at[i].corner, sizeof cell->corner);
    }
    memcpy(scene->facets.at + soft->facets.first, lattice->facets.at,
           lattice->facets.count * sizeof *lattice->facets.at);
}

// Of equals, the first.
static uint32_t nearest_point(const Lattice *lattice, DVec to) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < lattice->points.count; i++) {
        const DVec offset = dvec_sub(lattice->points.at[i], to);
        if (dvec_dot(offset, offset) < least) {
            least = dvec_dot(offset, offset);
            nearest = i;
        }
    }
    return nearest;
}

static void add_particles(Scene *scene, uint32_t slot, const PhysimSoftDef *def,
                          const Lattice *lattice) {
    // Until a particle is made, its entry says whether it is pinned.
    uint32_t *particles = scene->particles.at + scene->soft_bodies.at[slot].particles.first;
    memset(particles, 0, lattice->points.count * sizeof *particles);
    for (uint32_t i = 0; i < def->pinned_count; i++) {
        particles[nearest_point(lattice, def->pinned[i])] = true;
    }
    const DRot rotation = attitude_rotation(soft_attitude(def));
    PhysimBodyDef body = physim_body_def();
    body.state.velocity = def->velocity;
    body.fixed_rotation = ALL_LOCKED;
    body.has_mass = true;
    for (uint32_t i = 0; i < lattice->points.count; i++) {
        body.type = particles[i] ? PHYSIM_BODY_STATIC : PHYSIM_BODY_DYNAMIC;
        body.state.position = dvec_add(def->position, dvec_rotate(rotation, lattice->points.at[i]));
        body.mass.mass = def->mass * lattice->shares.at[i];
        const uint32_t index = add_body(scene, &body);
        particles[i] = index;
        scene->bodies.at[index].particle = true;
        scene->profiles.at[index].soft = slot;
        scene->profiles.at[index].place = i;
        scene->profiles.at[index].made_at = vec_from(lattice->points.at[i]);
    }
}

static PhysimStatus add_soft(PhysimWorld *world, const PhysimSoftDef *def, const Lattice *lattice,
                             PhysimSoftId *id) {
    Scene *scene = &world->scene;
    const size_t bodies = scene->bodies.count - 1 - scene->free_bodies.count;
    if (bodies + lattice->points.count > PHYSIM_MAX_BODIES) {
        return refuse(world, PHYSIM_TOO_LARGE, "too many bodies, with the soft body's particles");
    }
    if ((size_t)scene->facets.count + lattice->facets.count > MOST_FACETS) {
        return refuse(world, PHYSIM_TOO_LARGE, "the soft bodies have too many facets");
    }
    if (!make_room(scene, lattice)) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    const uint32_t slot = take_slot(world);
    SoftBody *soft = &scene->soft_bodies.at[slot];
    resize_runs(scene, slot, lattice);
    describe(soft, def, lattice);
    copy_lattice(scene, soft, lattice);
    add_particles(scene, slot, def, lattice);
    if (id) {
        *id = (PhysimSoftId){slot, soft->generation};
    }
    return PHYSIM_OK;
}

PhysimStatus physim_soft_create(PhysimWorld *world, const PhysimSoftDef *def, PhysimSoftId *soft) {
    STANDARD_FLOAT_MODE;
    const PhysimAllocator *allocator = &world->scene.work.allocator;
    PhysimSoftDef own = physim_soft_def(PHYSIM_SOFT_ROPE);
    const char *problem = read_sized(&own, sizeof own, def) ? soft_problem(&own) : UNREADABLE_DEF;
    if (problem || world->scene.work.failure == PHYSIM_NO_MEMORY) {
        return problem ? refuse(world, PHYSIM_INVALID, problem) : world_outcome(world);
    }
    Lattice lattice;
    PhysimStatus status = lattice_make(allocator, &own, &lattice, &problem);
    status = status == PHYSIM_OK ? add_soft(world, &own, &lattice, soft)
                                 : refuse(world, status, problem);
    lattice_free(allocator, &lattice);
    return status;
}

PhysimStatus physim_soft_destroy(PhysimWorld *world, PhysimSoftId soft) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const uint32_t slot = soft_index(scene, soft);
    if (slot == NONE || scene->work.failure == PHYSIM_NO_MEMORY) {
        return slot == NONE ? refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_SOFT) : world_outcome(world);
    }
    SoftBody *record = &scene->soft_bodies.at[slot];
    end_facet_touches(scene, record->facets);
    forget_soft_pairs(scene, OTHER_FACET | slot);
    // From the last, so that the next soft body takes their slots in order.
    for (uint32_t i = record->particles.count; i-- > 0;) {
        const uint32_t body = scene->particles.at[record->particles.first + i];
        if (body != NONE) {
            release_particle(scene, body);
            destroy_body(scene, body);
        }
    }
    resize_runs(scene, slot, &(Lattice){0});
    *record = vacant(record);
    world->full_soft_slots = slot < world->full_soft_slots ? slot : world->full_soft_slots;
    return world_outcome(world);
}

void release_particle(Scene *scene, uint32_t body) {
    BodyProfile *profile = &scene->profiles.at[body];
    scene->particles.at[scene->soft_bodies.at[profile->soft].particles.first + profile->place] =
        NONE;
    scene->bodies.at[body].particle = false;
    profile->soft = profile->place = 0;
    scene->soft_changed = true;
}
