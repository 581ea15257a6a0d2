// A small game with no window: a player drags a crate over a bridge, and lets go.
//
// It is played twice. The first time it tells what happens. The second time each input arrives
// late, as over a network, so the game guesses ahead and then rolls back.
//
//   cc game.c draw.c $(pkg-config --cflags --libs physim-loader) -lm -o game && ./game bridge.json
#include "draw.h"

#include <physim/loader.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES = 360,
    LAG = 3, // frames
};

typedef struct Input {
    PhysimVec2 mouse;
    bool pressed;
} Input;

// What the game remembers besides the physics. It is rolled back too, and ids stay good.
typedef struct State {
    PhysimJointId grip; // zeroed while nothing is held
    PhysimBodyId held;
    int broken_ropes;
} State;

typedef struct Game {
    PhysimScenario *level;
    PhysimWorld *world;
    State state;
    bool quiet;
} Game;

static void check(PhysimStatus status) {
    if (status != PHYSIM_OK) {
        fprintf(stderr, "physim: %s\n", physim_status_text(status));
        exit(1);
    }
}

static const char *name_of(const Game *game, PhysimBodyId body) {
    const char *name = physim_scenario_body_label(game->level, body).name;
    return name ? name : "something";
}

// Stands in for a player, who presses on the crate, carries it up and across, and lets go.
static Input input_at(int frame) {
    const double carried = frame < 30 ? 0 : frame < 150 ? (frame - 30) / 120.0 : 1;
    return (Input){{-7 + 7.2 * carried, 1 + 4 * carried}, frame >= 20 && frame < 200};
}

// A motor joint draws the point that was pressed towards the mouse, with a limited force.
static void pick_up(Game *game, PhysimVec2 mouse) {
    PhysimShapeId shape;
    size_t count = 0;
    check(physim_world_overlap_point(game->world, mouse, NULL, &shape, 1, &count));
    if (count == 0) {
        return;
    }
    const PhysimBodyId body = physim_shape_body(game->world, shape);
    PhysimBodyState state;
    PhysimMass mass;
    check(physim_body_state(game->world, body, &state));
    check(physim_body_mass(game->world, body, &mass));

    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_MOTOR);
    def.b = body;
    def.max_force = 100 * mass.mass;
    def.max_torque = 20 * mass.inertia;
    check(physim_joint_create(game->world, &def, &game->state.grip));
    check(physim_joint_set_anchors(game->world, game->state.grip, mouse,
                                   physim_point_to_local(&state, mouse)));
    game->state.held = body;
    if (!game->quiet) {
        printf("picked up the %s\n", name_of(game, body));
    }
}

// Looks straight down, past the body that is held, and at sensors too.
static void tell_what_is_below(const Game *game, PhysimVec2 mouse) {
    PhysimQuery query = physim_query();
    query.except = game->state.held;
    query.sensors = true;
    PhysimHit hits[2];
    size_t count = 0;
    check(physim_world_cast_ray_all(game->world, mouse, (PhysimVec2){0, -20}, &query, hits, 2,
                                    &count));
    for (size_t i = 0; i < count; i++) {
        printf("let go %.1f m above %s\n", 20 * hits[i].fraction, name_of(game, hits[i].body));
    }
}

static void follow_mouse(Game *game, Input input) {
    const bool holding = game->state.grip.generation != 0;
    if (input.pressed && !holding) {
        pick_up(game, input.mouse);
    } else if (input.pressed) {
        check(physim_joint_set_target(game->world, game->state.grip, input.mouse, 0));
    } else if (holding) {
        if (!game->quiet) {
            tell_what_is_below(game, input.mouse);
            draw_world(game->world);
        }
        check(physim_joint_destroy(game->world, game->state.grip));
        game->state.grip = (PhysimJointId){0};
    }
}

static void tell_event(const Game *game, const PhysimEvent *event) {
    const char *a = name_of(game, event->body_a);
    const char *b = name_of(game, event->body_b);
    if (event->type == PHYSIM_EVENT_HIT) {
        printf("%s hit %s at %.0f m/s\n", b, a, event->size);
    } else if (event->type == PHYSIM_EVENT_SENSOR_BEGIN) {
        printf("%s fell into the %s\n", b, a);
    } else if (event->type == PHYSIM_EVENT_JOINT_BREAK) {
        printf("%s broke under %.0f kN\n",
               physim_scenario_joint_label(game->level, event->joint).name, event->size / 1000);
    }
}

// One frame of the game. Returns the hash of where it leaves every body.
static uint64_t update(Game *game, Input input) {
    follow_mouse(game, input);
    check(physim_scenario_step(game->level));
    size_t count = 0;
    const PhysimEvent *events = physim_world_events(game->world, &count);
    for (size_t i = 0; i < count; i++) {
        game->state.broken_ropes += events[i].type == PHYSIM_EVENT_JOINT_BREAK;
        if (!game->quiet) {
            tell_event(game, &events[i]);
        }
    }
    uint64_t hash = 0;
    check(physim_scenario_hash(game->level, &hash));
    return hash;
}

typedef struct SavedGame {
    PhysimScenarioCheckpoint *level; // its memory is used again by each save
    State state;
} SavedGame;

static void save(Game *game, SavedGame *saved) {
    check(physim_scenario_checkpoint(game->level, &saved->level));
    saved->state = game->state;
}

static void roll_back(Game *game, const SavedGame *saved) {
    check(physim_scenario_rewind(game->level, saved->level));
    game->state = saved->state;
}

// When an input arrives, the game goes back to the last frame that it was sure of and plays it. It
// then catches up with the clock, on the guess that the input stays as it is.
static bool replay_with_lag(Game *game, SavedGame *sure, const uint64_t hashes[FRAMES]) {
    int wrong_guesses = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const Input input = input_at(frame);
        roll_back(game, sure);
        if (update(game, input) != hashes[frame]) {
            printf("frame %d differs\n", frame);
            return false;
        }
        save(game, sure);
        uint64_t shown = 0;
        for (int ahead = 0; ahead < LAG; ahead++) {
            shown = update(game, input);
        }
        wrong_guesses += frame + LAG < FRAMES && shown != hashes[frame + LAG];
    }
    printf("rolled back from %d wrong guesses to the same %d hashes\n", wrong_guesses, FRAMES);
    return true;
}

int main(int count, char **arguments) {
    PhysimWorldDef world = physim_world_def();
    world.hit_speed = 5;
    PhysimScenarioDef def = physim_scenario_def(count > 1 ? arguments[1] : "bridge.json");
    def.world = &world;
    Game game = {0};
    char message[512];
    if (physim_scenario_create(&def, &game.level, message, sizeof message) != PHYSIM_OK) {
        fprintf(stderr, "%s\n", message);
        return 1;
    }
    game.world = physim_scenario_world(game.level);

    SavedGame start = {0};
    save(&game, &start);
    uint64_t hashes[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        hashes[frame] = update(&game, input_at(frame));
    }
    draw_world(game.world);
    printf("broken ropes: %d\n", game.state.broken_ropes);

    game.quiet = true;
    const bool same = replay_with_lag(&game, &start, hashes);
    physim_scenario_checkpoint_destroy(start.level);
    physim_scenario_destroy(game.level);
    return same ? 0 : 1;
}
