#include "peer.h"

#include "engine/common/clock.h"
#include "engine/common/vec3.h"
#include "tool/import/open.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"
#include "tool/support/output.h"
#include "tool/trace/writer.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: [--threads N] [--all-bullets] [--no-ccd] SCENARIO.json [TRACE.csv]";

typedef struct Load {
    PhysimVec3 force, torque;
} Load;

typedef struct Peer {
    PeerSetup setup;
    Scenario *scenario;
    const char *scenario_path, *trace_path;
    BodyState *states; // with the events applied
    double *written;   // as the trace has them
    Load *loads;
    uint32_t *changed;
    bool *joint_exists;
    Agenda agenda;
    IndexArray breakable; // joints
    bool *joint_broke;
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

// Whether it has changed by any bit.
static bool note_state(Peer *peer, uint32_t body) {
    const size_t length = state_length(peer_dimensions()), size = length * sizeof(double);
    double *written = &peer->written[body * length];
    const bool changed = memcmp(written, peer->states[body].numbers, size) != 0;
    memcpy(written, peer->states[body].numbers, size);
    return changed;
}

static bool prepare(Peer *peer) {
    const size_t count = (size_t)peer->scenario->bodies.count + 1;
    peer->setup.scenario = peer->scenario;
    peer->states = calloc(count, sizeof *peer->states);
    peer->written = calloc(count * STATE_MOST_NUMBERS, sizeof *peer->written);
    peer->loads = calloc(count, sizeof *peer->loads);
    peer->changed = calloc(count, sizeof *peer->changed);
    peer->joint_exists = calloc((size_t)peer->scenario->joints.count + 1, sizeof(bool));
    peer->joint_broke = calloc((size_t)peer->scenario->joints.count + 1, sizeof(bool));
    const bool ok =
        peer->states && peer->written && peer->loads && peer->changed && peer->joint_exists &&
        peer->joint_broke && agenda_create(peer->scenario, &peer->agenda) &&
        ARRAY_RESERVE(&default_allocator, peer->breakable, peer->scenario->joints.count);
    for (uint32_t i = 0; ok && i < peer->scenario->bodies.count; i++) {
        peer->states[i] = scenario_first_state(peer->scenario, i);
        note_state(peer, i);
        peer->changed[i] = i;
    }
    for (uint32_t i = 0; ok && i < peer->scenario->joints.count; i++) {
        if (joint_is_breakable(peer->scenario, &peer->scenario->joints.at[i])) {
            peer->breakable.at[peer->breakable.count++] = i;
        }
    }
    return ok || error_no_memory(&peer->error);
}

static bool create_world(Peer *peer) {
    const Scenario *scenario = peer->scenario;
    if (scenario->dimensions != peer_dimensions()) {
        return error_set(&peer->error, ERROR_INPUT,
                         "%s cannot express a scenario whose \"dimensions\" is not %u", peer_name(),
                         peer_dimensions());
    }
    if (scenario->soft_bodies.count > 0) {
        return error_set(&peer->error, ERROR_INPUT, "%s cannot express a soft body", peer_name());
    }
    if (scenario_has_triggers(scenario)) {
        return error_set(
            &peer->error, ERROR_INPUT,
            "the adapter cannot express a \"when\" event, since a trace cannot say when it fired");
    }
    bool ok = peer_open(&peer->setup, &peer->error);
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        ok = peer_add_body(i, &peer->error);
    }
    for (int gears = 0; gears < 2; gears++) {
        for (uint32_t i = 0; ok && i < scenario->joints.count; i++) {
            if ((scenario->joints.at[i].def.type == PHYSIM_JOINT_GEAR) == gears) {
                ok = peer->joint_exists[i] = peer_add_joint(i, &peer->error);
            }
        }
    }
    return ok;
}

static void apply_to_body(Peer *peer, const ScenarioEvent *event) {
    const uint32_t body = event->index;
    if (event->has_enabled) {
        peer_set_enabled(body, event->enabled);
    }
    if (event->has_bullet) {
        peer_set_bullet(body, event->bullet || peer->setup.all_bullets);
    }
    peer_move(event, &peer->states[body]);
    peer_wake(body);
    peer->loads[body].force = event->has_force ? event->force : peer->loads[body].force;
    peer->loads[body].torque = event->has_torque ? event->torque : peer->loads[body].torque;
}

static bool apply_to_joint(Peer *peer, const ScenarioEvent *event) {
    const Scenario *scenario = peer->scenario;
    ScenarioJoint *joint = &scenario->joints.at[event->index];
    bool *exists = &peer->joint_exists[event->index];
    if (event->has_motor_speed) {
        DEF_OF(scenario, joint, motor_speed) = event->motor_speed;
    }
    if (event->has_limits) {
        DEF_OF(scenario, joint, has_limits) = true;
        DEF_OF(scenario, joint, lower) = event->lower;
        DEF_OF(scenario, joint, upper) = event->upper;
    }
    if (event->has_enabled && event->enabled != *exists && !peer->joint_broke[event->index]) {
        *exists = event->enabled;
        if (event->enabled) {
            return peer_add_joint(event->index, &peer->error);
        }
        peer_destroy_joint(event->index);
    }
    return !*exists || peer_change_joint(event->index, &peer->error);
}

static bool apply_to_world(Peer *peer, const ScenarioEvent *event) {
    if (event->has_gravity) {
        peer_change_gravity(event->gravity);
    }
    if (event->has_explosion && !peer_explode(&event->explosion, &peer->error)) {
        return false;
    }
    for (uint32_t i = 0; i < peer->scenario->bodies.count; i++) {
        if (event->has_gravity) {
            peer_wake(i);
        }
        if (event->has_explosion) {
            peer_state(i, 0, &peer->states[i]); // later events start from the new velocities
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
        if (!vec3_is_zero(peer->loads[i].force) || !vec3_is_zero(peer->loads[i].torque)) {
            peer_load(i, peer->loads[i].force, peer->loads[i].torque);
        }
    }
    return ok;
}

static void break_joints(Peer *peer) {
    for (uint32_t i = 0; i < peer->breakable.count; i++) {
        const uint32_t joint = peer->breakable.at[i];
        const ScenarioJoint *own = &peer->scenario->joints.at[joint];
        const double force = DEF_OF(peer->scenario, own, break_force);
        const double torque = DEF_OF(peer->scenario, own, break_torque);
        if (!peer->joint_exists[joint]) {
            continue;
        }
        const Physim3Reaction reaction = peer_strain(joint, 1 / peer->scenario->hz);
        if ((force > 0 && vec3_length(reaction.force) > force) ||
            (torque > 0 && vec3_length(reaction.torque) > torque)) {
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
        peer_state(i, 1 / peer->scenario->hz, &peer->states[i]);
        if (note_state(peer, i)) {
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
                   .numbers = peer->written,
                   .changed = peer->changed,
                   .changed_count = count,
                   .dimensions = scenario->dimensions};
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
    peer_close();
    free(peer->written);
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
