// A small outside engine that shares nothing with physim: frictionless balls, a floor at y = 0 and
// rods to the origin of the world. It is right unless it is told which fault to have.
#include <cjson/cJSON.h>
#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BALLS = 256,
    MOST_BYTES = 1 << 20,
    SUBSTEPS = 200,
};

typedef struct Ball {
    int index;
    double complex place, velocity, gravity;
    double mass, radius, restitution;
    double complex pivot;
    double rod; // its length, or 0
} Ball;

typedef struct World {
    const char *fault;
    Ball balls[MOST_BALLS];
    int count;
    double threshold;
} World;

static bool has_fault(const World *world, const char *fault) {
    return strcmp(world->fault, fault) == 0;
}

static double dot(double complex a, double complex b) {
    return creal(a * conj(b));
}

static double number(const cJSON *object, const char *key, double otherwise) {
    const cJSON *item = cJSON_GetObjectItem(object, key);
    return item ? item->valuedouble : otherwise;
}

static double complex vector(const cJSON *object, const char *key, double complex otherwise) {
    const cJSON *item = cJSON_GetObjectItem(object, key);
    return item ? item->child->valuedouble + I * item->child->next->valuedouble : otherwise;
}

static void read_world(const cJSON *scenario, World *world) {
    const double complex gravity = vector(scenario, "gravity", -10 * I);
    const cJSON *item = NULL;
    int index = 0;
    world->threshold = number(scenario, "restitution_threshold", 1);
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(scenario, "bodies")) {
        const cJSON *shape = cJSON_GetObjectItem(item, "shapes")->child;
        if (number(shape, "radius", 0) > 0 && world->count < MOST_BALLS) {
            world->balls[world->count++] =
                (Ball){.index = index,
                       .place = vector(item, "position", 0),
                       .velocity = vector(item, "velocity", 0),
                       .gravity = gravity * number(item, "gravity_scale", 1),
                       .mass = number(item, "mass", 1),
                       .radius = number(shape, "radius", 0),
                       .restitution = number(shape, "restitution", 0)};
        }
        index++;
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(scenario, "joints")) {
        for (Ball *ball = world->balls; ball < world->balls + world->count; ball++) {
            const cJSON *b = cJSON_GetObjectItem(item, "b");
            if (cJSON_IsNumber(b) && b->valueint == ball->index) {
                ball->pivot = vector(item, "anchor_a", 0);
                ball->rod = cabs(ball->place - ball->pivot);
            }
        }
    }
}

// The change in the speed at which two things part.
static double rebound(const World *world, double closing, double restitution) {
    const bool bounces = closing > world->threshold && !has_fault(world, "bounce_errors");
    return closing > 0 ? closing * (1 + (bounces ? restitution : 0)) : 0;
}

static void collide(const World *world, Ball *a, Ball *b) {
    const double distance = cabs(b->place - a->place);
    const double complex normal = (b->place - a->place) / distance;
    const double closing = dot(a->velocity - b->velocity, normal);
    if (distance > a->radius + b->radius || closing <= 0) {
        return;
    }
    const double change = rebound(world, closing, fmax(a->restitution, b->restitution));
    const double complex slip = has_fault(world, "momentum_errors") ? 0.1 * I * change * normal : 0;
    a->velocity += slip - change * normal * b->mass / (a->mass + b->mass);
    b->velocity += slip + change * normal * a->mass / (a->mass + b->mass);
}

static void land(const World *world, Ball *ball) {
    const double height = ball->radius - (has_fault(world, "deep_overlaps") ? 0.03 : 0);
    if (cimag(ball->place) <= height) {
        ball->place = creal(ball->place) + I * height;
        ball->velocity += I * rebound(world, -cimag(ball->velocity), ball->restitution);
    }
}

// It keeps its speed as it is turned onto the circle.
static void swing(const World *world, Ball *ball, double dt) {
    const double complex out = (ball->place - ball->pivot) / cabs(ball->place - ball->pivot);
    const double complex along = I * out;
    ball->rod += has_fault(world, "joint_gaps") ? 0.01 * dt : 0;
    ball->place = ball->pivot + ball->rod * out;
    ball->velocity = along * dot(ball->velocity, along);
    ball->velocity *= has_fault(world, "energy_spikes") ? 1 + 0.2 * dt : 1;
    ball->velocity *= has_fault(world, "energy_leaks") ? 1 - 0.05 * dt : 1;
}

static void substep(World *world, double dt) {
    for (Ball *ball = world->balls; ball < world->balls + world->count; ball++) {
        ball->velocity += dt * ball->gravity;
        ball->place += dt * ball->velocity;
        if (ball->rod > 0) {
            swing(world, ball, dt);
        }
        land(world, ball);
        for (Ball *other = world->balls; other < ball; other++) {
            collide(world, other, ball);
        }
    }
}

static void run(World *world, int steps, double hz, FILE *trace) {
    fputs("step,body,x,y,angle,vx,vy,omega\n", trace);
    for (int step = 0; step <= steps; step++) {
        for (int i = 0; step > 0 && i < SUBSTEPS; i++) {
            substep(world, 1 / hz / SUBSTEPS);
        }
        for (Ball *ball = world->balls; ball < world->balls + world->count; ball++) {
            if (has_fault(world, "jumps") && step == steps && ball->velocity == 0) {
                ball->place += 0.1;
            }
            fprintf(trace, "%d,%d,%.9g,%.9g,0,%.9g,%.9g,0\n", step, ball->index, creal(ball->place),
                    cimag(ball->place), creal(ball->velocity), cimag(ball->velocity));
        }
    }
}

int main(int count, char **arguments) {
    static char text[MOST_BYTES];
    static World world;
    FILE *file = count == 4 ? fopen(arguments[2], "r") : NULL;
    if (!file) {
        fputs("usage: toy_engine FIGURE|none SCENARIO.json TRACE.csv\n", stderr);
        return EXIT_FAILURE;
    }
    cJSON *scenario = cJSON_ParseWithLength(text, fread(text, 1, sizeof text, file));
    fclose(file);
    FILE *trace = scenario ? fopen(arguments[3], "w") : NULL;
    if (trace) {
        world.fault = arguments[1];
        read_world(scenario, &world);
        run(&world, (int)number(scenario, "steps", 600), number(scenario, "hz", 60), trace);
    }
    cJSON_Delete(scenario);
    return trace && fclose(trace) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
