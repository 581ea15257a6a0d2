// What is known of a row before its numbers are, so that its zeros need not be multiplied.
#pragma once

#include "joints/rows.h"
#include "solver/kernel_bodies.h"

#define OUT_OF_LINE static __attribute__((noinline, unused))

typedef enum RowForm {
    FORM_X, // of a point, along one of the world's axes
    FORM_Y,
    FORM_Z,
    FORM_ANGLE, // it has no linear part, and its angular parts are opposite
    FORM_ANY,
} RowForm;

typedef struct FormedRow {
    const Row *row;
    RowForm form;
} FormedRow;

// These have code of their own. The rest share one copy, in which all rows are of any form.
KERNEL bool is_common_kind(JointKind kind) {
    return kind == JOINT_REVOLUTE || (DIMENSIONS > 2 && kind == JOINT_SPHERICAL);
}

KERNEL FormedRow rigid_row(const JointRows *rows, JointKind kind, uint32_t i) {
    const RowForm form = i < DIMENSIONS ? (RowForm)i : FORM_ANGLE;
    return (FormedRow){&rows->rigid[i], is_common_kind(kind) ? form : FORM_ANY};
}

KERNEL FormedRow free_row(const JointRows *rows, JointKind kind, uint32_t i) {
    return (FormedRow){&rows->free[i], is_common_kind(kind) ? FORM_ANGLE : FORM_ANY};
}
