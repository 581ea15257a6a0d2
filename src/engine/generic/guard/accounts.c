#include "guard/accounts.h"

#include "guard/soft_rows.h"

// Whether one of a row's bodies goes on from its present velocity, rather than its final one.
static bool is_taken_back(const Cluster *cluster, uint32_t index) {
    const Constraint *row = &cluster->problem.rows.at[index];
    bool taken_back = false;
    for (uint32_t end = 0; end < row->end_count; end++) {
        const Member *member = &cluster->members.at[row->ends[end].body];
        taken_back |= member->live || member->bound;
    }
    return taken_back;
}

// `solved` is what the solver gave. NULL if memory runs out.
static Account *open_account(Region *region, uint32_t item, Twist solved) {
    uint32_t *index = &region->commons->account_of.at[item];
    if (*index == NONE) {
        if (!SCENE_PUSH(region->scene, region->accounts, (Account){item, solved, solved, 1})) {
            return NULL;
        }
        *index = region->accounts.count - 1;
    }
    return &region->accounts.at[*index];
}

static void enter(const Repair *repair, Account *account, bool taken_back, Twist blow,
                  Twist steady) {
    const double now = repair->region->now;
    const double share = repair->time / repair->region->scene->step.exact_dt;
    if (!account) {
        return;
    }
    if (taken_back) {
        account->given =
            twist_add_scaled(account->given, -dmax(account->end - now, 0), account->rate);
    }
    account->given = twist_add(account->given, twist_add(blow, steady));
    if (taken_back || repair->integrated) {
        account->rate = twist_scale(1 / share, steady);
        account->end = now + share;
    }
}

static void enter_joint(const Repair *repair, const ClusterJoint *joint) {
    const Scene *scene = repair->region->scene;
    const Cluster *cluster = repair->cluster;
    const Twist *path = repair->integrated ? cluster_twists(cluster, PATH_PUSHED) : NULL;
    const JointImpulses impulses = cluster_joint_impulses(cluster, joint, path, repair->time);
    const Twist solved =
        twist_scale(scene->step.exact_dt, twist_from(scene->joints.at[joint->index].reaction));
    enter(repair, open_account(repair->region, joint->index, solved),
          is_taken_back(cluster, joint->first_row), impulses.blow, impulses.steady);
    if (joint->winding != 0) {
        set_force(repair->region, &scene->joints.at[joint->index].winding, joint->winding);
    }
}

static double steady_impulse(const Repair *repair, const RowMeaning *meaning) {
    return repair->integrated ? meaning->impulse : 0;
}

// An account's entry for a contact.
static Twist along_normal(double impulse) {
    return twist_along((DVec){.x = impulse});
}

// For the last point of a contact that the solver has on record, with the sums over all of them.
static void enter_contact(const Repair *repair, uint32_t row, double blow, double steady) {
    Region *region = repair->region;
    const RowMeaning *last = &repair->cluster->meanings.at[row];
    Contact *contact = &region->scene->contacts.at[last->contact.index];
    const bool taken_back = is_taken_back(repair->cluster, row);
    const uint32_t item = region->scene->joints.count + last->contact.index;
    enter(repair, open_account(region, item, along_normal(contact->impulse)), taken_back,
          along_normal(blow), along_normal(steady));
    if (taken_back && region->now == 0) { // whatever hit the solver saw is undone
        set_force(region, &contact->closing_speed, 0);
    }
}

// Pieces that met within the step have no record, so the blow keeps the impulse of their impact.
static void record_blow(const Repair *repair, uint32_t row) {
    const Cluster *cluster = repair->cluster;
    const RowMeaning *meaning = &cluster->meanings.at[row];
    double speed = meaning->contact.hit_speed;
    double impulse = meaning->blow;
    if (steady_impulse(repair, meaning) > 0 && !meaning->touching) { // it lands within the interval
        speed = -constraint_rate(&cluster->problem.rows.at[row],
                                 cluster_twists(cluster, VELOCITY_AFTER));
        impulse += meaning->impulse;
    }
    impulse = meaning->contact.index == NONE ? impulse : 0;
    if (impulse > 0 || is_hit(cluster->scene, (float)speed)) {
        SCENE_PUSH(cluster->scene, repair->region->blows,
                   (Blow){{meaning->contact.piece[SIDE_A], meaning->contact.piece[SIDE_B]},
                          repair->region->now,
                          (float)speed,
                          (float)impulse,
                          meaning->contact.point,
                          meaning->contact.direction});
    }
}

void enter_in_accounts(const Repair *repair) {
    const Cluster *cluster = repair->cluster;
    for (uint32_t i = 0; i < cluster->joints.count; i++) {
        if (cluster->joints.at[i].row_count > 0) {
            enter_joint(repair, &cluster->joints.at[i]);
        }
    }
    double blow = 0;
    double steady = 0;
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role != ROW_CONTACT) {
            continue;
        }
        if (is_soft(meaning->contact.piece)) {
            record_soft_blow(repair->region, i);
            continue;
        }
        record_blow(repair, i);
        blow += meaning->blow;
        steady += steady_impulse(repair, meaning);
        if (meaning->contact.last) {
            if (meaning->contact.index != NONE) {
                enter_contact(repair, i, blow, steady);
            }
            blow = steady = 0;
        }
    }
}

void commit_accounts(Scene *scene, const Region *region) {
    for (uint32_t i = 0; i < region->accounts.count; i++) {
        const Account *account = &region->accounts.at[i];
        if (account->item < scene->joints.count) {
            scene->joints.at[account->item].reaction =
                packed_from(twist_scale(1 / scene->step.exact_dt, account->given));
        } else {
            scene->contacts.at[account->item - scene->joints.count].impulse =
                (float)dmax(twist_linear(account->given).x, 0);
        }
    }
    for (uint32_t i = 0; i < region->blows.count; i++) {
        SCENE_PUSH(scene, scene->step.blows, region->blows.at[i]);
    }
}
