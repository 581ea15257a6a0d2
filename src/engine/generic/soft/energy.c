#include "soft/energy.h"

#include "scene/turning.h"

// What a constraint holds is known only roughly, since its give varies within a sub-step.
static const double credit_margin = 4;

// The share of the energy at stake that may be rounding.
static const double least_gain = 0x1p-16;

typedef struct Ledger {
    double gain, stake;
    double kinetic; // at the end
    double mass;
    DVec momentum;
} Ledger;

static double kinetic_energy(const Body *body, DRot rotation, PackedTwist velocity) {
    const Twist twist = twist_from(velocity);
    if (dspin_is_zero(twist_angular(twist))) {
        return dvec_dot(twist_linear(twist), twist_linear(twist)) / (2.0 * body->inverse_mass);
    }
    const Weight masses = body_masses(body, rotation);
    return twist_dot(twist, weight_times(&masses, twist)) / 2;
}

static void enter_body(const Scene *scene, uint32_t index, Ledger *ledger) {
    const Body *body = &scene->bodies.at[index];
    const PackedTwist shift = scene->shifts.at[index];
    const PackedTwist velocity = scene->step.end_velocities.at[index];
    const double mass = 1.0 / body->inverse_mass;
    DRot rotation = body->rotation;
    if (body_is_lopsided(body)) {
        const BodySweep sweep = body_sweep(body, shift);
        rotation = sweep_rotation(&sweep, 1);
    }
    const double last = kinetic_energy(body, rotation, velocity);
    const double work =
        mass * vec_dot(packed_linear(body_acceleration(scene, body)), packed_linear(shift)) +
        spin_dot(body->torque, packed_angular(shift));
    ledger->gain += last - kinetic_energy(body, body->rotation, body->velocity) - work;
    ledger->stake += last + fabs(work);
    ledger->kinetic += last;
    ledger->mass += mass;
    ledger->momentum = dvec_add_scaled(ledger->momentum, mass, dvec_from(packed_linear(velocity)));
}

// The share of a motion that is left once it has given up some of its energy.
static float share_left(double energy, double taken) {
    return taken <= 0 ? 1 : energy > taken ? (float)sqrt(1 - taken / energy) : 0;
}

// It keeps its momentum, unless even that is more than it can have been given.
static void take_back(Scene *scene, const uint32_t *bodies, uint32_t count, const Ledger *ledger) {
    const DVec mean = dvec_divided(ledger->momentum, ledger->mass);
    const double bulk = dvec_dot(mean, ledger->momentum) / 2;
    const double inner = ledger->kinetic - bulk;
    const PackedTwist flight = packed_of(vec_from(mean), (Spin){0}, 0);
    const float inner_lost = 1 - share_left(inner, ledger->gain);
    const float bulk_lost = 1 - share_left(bulk, ledger->gain - inner - least_gain * ledger->stake);
    for (uint32_t i = 0; i < count; i++) {
        PackedTwist *velocity = &scene->step.end_velocities.at[bodies[i]];
        *velocity = packed_sub(*velocity,
                               packed_add(packed_scale(inner_lost, packed_sub(*velocity, flight)),
                                          packed_scale(bulk_lost, flight)));
    }
}

static void balance_island(Scene *scene, const Plan *plan, const uint64_t *members,
                           uint32_t count) {
    const Island *island = &plan->islands.at[key_high(members[0])];
    const uint32_t *bodies = plan->slots.at + island->first_slot;
    bool driven = island->driven;
    double credit = 0;
    double held = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Fabric *fabric = &scene->fabrics->of.at[key_low(members[i])];
        driven |= fabric->driven;
        held += credit_margin * fabric->held_energy;
        credit += scene->soft_bodies.at[key_low(members[i])].credit;
    }
    if (!driven) {
        Ledger ledger = {.gain = -credit};
        for (uint32_t i = 0; i < island->body_count; i++) {
            enter_body(scene, bodies[i], &ledger);
        }
        if (ledger.gain > least_gain * ledger.stake) {
            take_back(scene, bodies, island->body_count, &ledger);
        }
        credit = dmax(-ledger.gain, 0);
    }
    const double share = driven || credit >= held ? 1 : credit / held;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t soft = key_low(members[i]);
        const Fabric *fabric = &scene->fabrics->of.at[soft];
        scene->soft_bodies.at[soft].credit =
            (float)dmax(share * credit_margin * fabric->held_energy, fabric->spring_energy);
    }
}

static void mark_driven(const Scene *scene, uint32_t island) {
    const KeyArray *members = &scene->scratch.keys;
    const uint32_t first = keys_lower_bound(members, key_of(island, 0));
    if (first < members->count && key_high(members->at[first]) == island) {
        scene->fabrics->of.at[key_low(members->at[first])].driven = true;
    }
}

static void find_drives(const Scene *scene, const Plan *plan) {
    for (uint32_t i = 0; i < scene->active_joints.count; i++) {
        const Joint *joint = &scene->joints.at[scene->active_joints.at[i]];
        if (joint->has_motor || joint->has_spring || joint->kind == JOINT_MOTOR ||
            joint->kind == JOINT_SOFT_WELD) {
            mark_driven(scene, plan->nodes.at[joint_owner(scene, joint)].island);
        }
    }
    for (uint32_t i = 0; i < plan->links[CONTACTS].count; i++) {
        const Contact *contact = &scene->contacts.at[plan->links[CONTACTS].at[i].item];
        if (contact->restitution > 1 || !spin_is_zero(contact->surface.speed)) {
            mark_driven(scene, constraint_island(plan, contact->body));
        }
    }
}

void balance_energy(Scene *scene, const Plan *plan) {
    KeyArray *members = &scene->scratch.keys;
    members->count = 0;
    for (uint32_t i = 0; i < scene->fabrics->members.count && !scene_failed(scene); i++) {
        const uint32_t soft = key_low(scene->fabrics->members.at[i]);
        const uint32_t host = scene->fabrics->of.at[soft].host;
        if (scene->bodies.at[host].particle && scene->profiles.at[host].soft == soft) {
            SCENE_PUSH(scene, *members, key_of(plan->nodes.at[host].island, soft));
        }
    }
    if (members->count == 0 || !scene_sort(scene, members)) {
        return;
    }
    find_drives(scene, plan);
    for (uint32_t first = 0, end = 0; first < members->count; first = end) {
        end = keys_lower_bound(members, key_of(key_high(members->at[first]) + 1, 0));
        balance_island(scene, plan, members->at + first, end - first);
    }
}
