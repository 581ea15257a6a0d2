// Keeping joints' reactions and contacts' impulses true to the step as it was repaired.
//
// A body's velocity changes evenly over an interval, so a constraint is taken to give its impulse
// evenly too. A repair that takes its bodies back to the present takes back the part that was still
// to come, and adds its own.
#pragma once

#include "guard/advance.h"

// For a repair that is being carried out. It also records its blows.
void enter_in_accounts(const Repair *repair);

void commit_accounts(Scene *scene, const Region *region);
