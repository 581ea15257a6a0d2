// In a plane turns add up and nothing tumbles, so a body does just what the solver found.
#pragma once

#include "solver/kernels.h"

typedef uint8_t Gyro;

#define load_gyro(gyro, body) ((void)(gyro))
#define turn_slots(view, gyros, bodies, begin, end) ((void)(begin), (void)(end))
#define finish_turns(view, gyros, bodies, begin, end) ((void)(begin), (void)(end), false)
