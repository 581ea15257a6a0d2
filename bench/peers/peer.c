#include "peer.h"

#include "engine/common/clock.h"
#include "tool/import/open.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"
#include "tool/support/output.h"
#include "tool/trace/writer.h"

#include <stdlib.h>
#include <string.h>

enum {
    PEER_POLYGON_VERTICES = 8,
};

static const char usage[] =
    "usage: [--threads N] [--all-bullets] [--no-ccd] SCENARIO.json [TRACE.csv]";

typedef struct Load {
    DVec force;
    double torque;
} Load;

typedef struct Peer {
    PeerSetup setup;
    Scenario *scenario;
    const char *scenario_path, *trace_path;
    PhysimMass *masses;
    PhysimBodyState *states;  // with the events applied
    PhysimBodyState *written; // as the trace has them
    Load *loads;
    uint32_t *changed;
    bool *joint_exists;
    Agenda agenda;
    IndexArray breakable; // joints
    bool *joint_broke;
    const ScenarioShape *shape; // being created
    Output trace;
    double seconds;
    Error error;
} Peer;

static bool read_arguments(Peer *peer, int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i];
        uint64_t threads = 0;
        if (strcmp(argument, "--threads") == 0 && i + 1 < count &&
            number_parse_count(arguments[++i], PHYSIM_MAX_THREADS, &threads) && threads > 0) {
            peer->setup.threads = (uint32_t)threads;
        } else if (strcmp(argument, "--all-bullets") == 0) {
            peer->setup.all_bullets = true;
        } else if (strcmp(argument, "--no-ccd") == 0) {
            peer->setup.no_ccd = true;
        } else if (strncmp(argument, "--", 2) == 0 || peer->trace_path) {
            return error_set(&peer->error, ERROR_INPUT, "%s", usage);
        } else {
            *(peer->scenario_path ? &peer->trace_path : &peer->scenario_path) = argument;
        }
    }
    return peer->scenario_path || error_set(&peer->error, ERROR_INPUT, "%s", usage);
}

static bool prepare(Peer *peer) {
    const size_t count = (size_t)peer->scenario->bodies.count + 1;
    peer->setup.scenario = peer->scenario;
    peer->setup.masses = peer->masses = calloc(count, sizeof *peer->masses);
    peer->states = calloc(count, sizeof *peer->states);
    peer->written = calloc(count, sizeof *peer->written);
    peer->loads = calloc(count, sizeof *peer->loads);
    peer->changed = calloc(count, sizeof *peer->changed);
    peer->joint_exists = calloc((size_t)peer->scenario->joints.count + 1, sizeof(bool));
    peer->joint_broke = calloc((size_t)peer->scenario->joints.count + 1, sizeof(bool));
    Model model = {0};
    const bool ok =
        peer->masses && peer->states && peer->written && peer->loads && peer->changed &&
        peer->joint_exists && peer->joint_broke && agenda_create(peer->scenario, &peer->agenda) &&
        ARRAY_RESERVE(&default_allocator, peer->breakable, peer->scenario->joints.count) &&
        model_build(&model, peer->scenario);
    for (uint32_t i = 0; ok && i < model.solids.count; i++) {
        peer->masses[i] = model.solids.at[i].mass;
        peer->states[i] = peer->written[i] = peer->scenario->bodies.at[i].def.state;
        peer->changed[i] = i;
    }
    for (uint32_t i = 0; ok && i < peer->scenario->joints.count; i++) {
        if (joint_is_breakable(&peer->scenario->joints.at[i])) {
            peer->breakable.at[peer->breakable.count++] = i;
        }
    }
    model_free(&model);
    return ok || error_no_memory(&peer->error);
}

static bool create_core(void *context, const Core *core) {
    Peer *peer = context;
    return peer_create_core(peer->shape, core, &peer->error);
}

static bool create_body(Peer *peer, uint32_t index) {
    const ScenarioBody *body = &peer->scenario->bodies.at[index];
    if (!peer_create_body(index, &peer->error)) {
        return false;
    }
    for (uint32_t i = 0; i < body->shape_count; i++) {
        peer->shape = &peer->scenario->shapes.at[body->first_shape + i];
        if (!cores_visit(&peer->shape->def, PEER_POLYGON_VERTICES, create_core, peer)) {
            return peer->error.kind == ERROR_NONE && error_no_memory(&peer->error);
        }
    }
    peer_finish_body(index);
    return true;
}

static bool create_world(Peer *peer) {
    const Scenario *scenario = peer->scenario;
    if (scenario_has_triggers(scenario)) {
        return error_set(
            &peer->error, ERROR_INPUT,
            "the adapter cannot express a \"when\" event, since a trace cannot say when it fired");
    }
    bool ok = peer_create_world(&peer->setup, &peer->error);
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        ok = create_body(peer, i);
    }
    for (int gears = 0; gears < 2; gears++) {
        for (uint32_t i = 0; ok && i < scenario->joints.count; i++) {
            const PhysimJointDef *def = &scenario->joints.at[i].def;
            if ((def->type == PHYSIM_JOINT_GEAR) == gears) {
                ok = peer->joint_exists[i] = peer_create_joint(i, def, &peer->error);
            }
        }
    }
    return ok;
}

static void apply_to_body(Peer *peer, const ScenarioEvent *event) {
    const uint32_t body = event->index;
    const PhysimMass *mass = &peer->masses[body];
    PhysimBodyState *state = &peer->states[body];
    *state = event_set_state(event, peer->scenario->hz, *state);
    if (event->has_position || event->has_angle) {
        peer_teleport(body, state->position, state->angle);
    }
    const DVec center =
        dvec_add(state->position, dvec_rotate(trig_cos_sin(state->angle), mass->center));
    mass_apply_impulse(mass, center, event, state);
    if (event->has_enabled) {
        peer_set_enabled(body, event->enabled);
    }
    if (event->has_bullet) {
        peer_set_bullet(body, event->bullet || peer->setup.all_bullets);
    }
    peer_set_velocity(body, state->velocity, state->angular_velocity);
    peer_wake(body);
    peer->loads[body].force = event->has_force ? event->force : peer->loads[body].force;
    peer->loads[body].torque = event->has_torque ? event->torque : peer->loads[body].torque;
}

static bool apply_to_joint(Peer *peer, const ScenarioEvent *event) {
    PhysimJointDef *def = &peer->scenario->joints.at[event->index].def;
    bool *exists = &peer->joint_exists[event->index];
    def->motor_speed = event->has_motor_speed ? event->motor_speed : def->motor_speed;
    if (event->has_limits) {
        def->has_limits = true;
        def->lower = event->lower;
        def->upper = event->upper;
    }
    if (event->has_enabled && event->enabled != *exists && !peer->joint_broke[event->index]) {
        *exists = event->enabled;
        if (event->enabled) {
            return peer_create_joint(event->index, def, &peer->error);
        }
        peer_destroy_joint(event->index);
    }
    return !*exists || peer_update_joint(event->index, def, &peer->error);
}

static bool apply_to_world(Peer *peer, const ScenarioEvent *event) {
    if (event->has_gravity) {
        peer_set_gravity(event->gravity);
    }
    if (event->has_explosion && !peer_explode(&event->explosion, &peer->error)) {
        return false;
    }
    for (uint32_t i = 0; i < peer->scenario->bodies.count; i++) {
        if (event->has_gravity) {
            peer_wake(i);
        }
        if (event->has_explosion) {
            peer_read(i, 0, &peer->states[i]); // later events start from the new velocities
        }
    }
    return true;
}

static bool apply_events(Peer *peer, uint32_t step) {
    bool ok = true;
    for (ScenarioEvent event; ok && agenda_next(&peer->agenda, NULL, step + 1, &event);) {
        if (event.target == EVENT_BODY) {
            apply_to_body(peer, &event);
        } else {
            ok = (event.target == EVENT_JOINT ? apply_to_joint : apply_to_world)(peer, &event);
        }
    }
    for (uint32_t i = 0; peer->scenario->events.count > 0 && i < peer->scenario->bodies.count;
         i++) {
        if (dvec_length(peer->loads[i].force) > 0 || peer->loads[i].torque != 0) {
            peer_push(i, peer->loads[i].force, peer->loads[i].torque);
        }
    }
    return ok;
}

static void break_joints(Peer *peer) {
    for (uint32_t i = 0; i < peer->breakable.count; i++) {
        const uint32_t joint = peer->breakable.at[i];
        const PhysimJointDef *def = &peer->scenario->joints.at[joint].def;
        if (!peer->joint_exists[joint]) {
            continue;
        }
        const PhysimReaction reaction = peer_reaction(joint, 1 / peer->scenario->hz);
        if ((def->break_force > 0 && dvec_length(reaction.force) > def->break_force) ||
            (def->break_torque > 0 && fabs(reaction.torque) > def->break_torque)) {
            peer_destroy_joint(joint);
            peer->joint_exists[joint] = false;
            peer->joint_broke[joint] = true;
        }
    }
}

// One more than the last step at which an event may act.
static uint32_t end_of_events(const Scenario *scenario) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        const uint32_t own = event->every > 0 ? UINT32_MAX : event->step + event->move_to.steps + 1;
        end = own > end ? own : end;
    }
    return end;
}

// Fills in the frame, which has been the last step's.
static void read_frame(Peer *peer, Frame *frame) {
    frame->step++;
    frame->changed_count = 0;
    for (uint32_t i = 0; i < frame->body_count; i++) {
        peer_read(i, 1 / peer->scenario->hz, &peer->states[i]);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any change of bits counts.
        if (memcmp(&peer->states[i], &peer->written[i], sizeof *peer->written) != 0) {
            peer->written[i] = peer->states[i];
            peer->changed[frame->changed_count++] = i;
        }
    }
}

static bool simulate(Peer *peer) {
    const Scenario *scenario = peer->scenario;
    const uint32_t count = scenario->bodies.count;
    FILE *trace = peer->trace.stream;
    const uint32_t events_end = end_of_events(scenario);
    Frame frame = {.body_count = count,
                   .states = peer->written,
                   .changed = peer->changed,
                   .changed_count = count};
    bool ok = !trace || trace_write(trace, &frame, &peer->error);
    for (uint32_t step = 0; ok && step < scenario->steps; step++) {
        ok = apply_events(peer, step);
        const double start = clock_seconds();
        peer_step(1 / scenario->hz);
        peer->seconds += clock_seconds() - start;
        break_joints(peer);
        // Reading every body would cool the engine's caches, so a timed run does without.
        if (trace || step + 1 < events_end) {
            read_frame(peer, &frame);
        }
        ok = ok && (!trace || trace_write(trace, &frame, &peer->error));
    }
    return ok;
}

static bool run(Peer *peer) {
    const bool ok =
        prepare(peer) && create_world(peer) &&
        (!peer->trace_path || output_open(&peer->trace, peer->trace_path, &peer->error)) &&
        simulate(peer) && output_commit(&peer->trace, &peer->error);
    output_discard(&peer->trace);
    peer_destroy_world();
    free(peer->written);
    free(peer->masses);
    free(peer->states);
    free(peer->loads);
    free(peer->changed);
    free(peer->joint_exists);
    free(peer->joint_broke);
    ARRAY_FREE(&default_allocator, peer->breakable);
    agenda_free(&peer->agenda);
    return ok;
}

int main(int count, char **arguments) {
    Peer peer = {.setup.threads = 1};
    output_handle_signals();
    if (read_arguments(&peer, count, arguments) &&
        scenario_open(peer.scenario_path, NULL, &peer.scenario, &peer.error) && run(&peer)) {
        printf("{\"engine\": \"%s\", \"step_ms\": %.6f}\n", peer_name(), 1000 * peer.seconds);
        output_flush(stdout, "-", &peer.error);
    }
    scenario_destroy(peer.scenario);
    if (peer.error.kind != ERROR_NONE) {
        escape_print(stderr, ESCAPE_TERMINAL, peer.error.message);
        fputc('\n', stderr);
    }
    return (int)peer.error.kind;
}
