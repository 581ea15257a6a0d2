#include "engine/common/pool.h"
#include "engine/common/random.h"
#include "support/check.h"

#include <sched.h>
#include <stdatomic.h>

enum {
    MOST_ITEMS = 3000,
};

typedef struct Tally {
    uint8_t done[MOST_ITEMS];
    _Atomic uint32_t workers; // a bit for each that took part
} Tally;

static void mark_items(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Tally *tally = context;
    tally->workers |= 1U << worker;
    for (uint32_t i = begin; i < end; i++) {
        tally->done[i]++;
    }
}

TEST(every_item_is_done_once) {
    Random random = {1};
    for (uint32_t threads = 0; threads <= 5; threads++) {
        Pool *pool = threads > 0 ? pool_create(&default_allocator, threads) : NULL;
        for (int job = 0; job < 200; job++) {
            const uint32_t count = random_below(&random, job % 2 ? MOST_ITEMS : 10);
            const uint32_t grain = 1 + random_below(&random, 100);
            Tally tally = {0};
            pool_run(pool, mark_items, &tally, count, grain);
            for (uint32_t i = 0; i < MOST_ITEMS; i++) {
                assert_int_equal(tally.done[i], i < count);
            }
            assert_true(tally.workers < (pool && count >= 2 * grain ? 1U << threads : 2));
        }
        pool_destroy(pool);
    }
}

// No block ends until three workers hold one, so this returns only if they really share.
static void wait_for_all(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    mark_items(context, begin, end, worker);
    while (((Tally *)context)->workers != 7) {
        sched_yield();
    }
}

TEST(workers_run_at_once) {
    Pool *pool = pool_create(&default_allocator, 3);
    Tally tally = {0};
    pool_run(pool, wait_for_all, &tally, 30, 1);
    assert_int_equal(tally.workers, 7);
    pool_destroy(pool);
}

typedef struct Relay {
    Tally tally;
    uint32_t must_follow[MOST_ITEMS]; // the count of items that are to be done before each
    _Atomic uint32_t done, early;
} Relay;

static void check_order(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Relay *relay = context;
    for (uint32_t i = begin; i < end; i++) {
        relay->early += relay->done < relay->must_follow[i];
        mark_items(&relay->tally, i, i + 1, worker);
        relay->done++;
    }
}

TEST(each_stretch_is_done_before_the_next) {
    Random random = {2};
    for (uint32_t threads = 1; threads <= 5; threads++) {
        Pool *pool = pool_create(&default_allocator, threads);
        for (int job = 0; job < 200; job++) {
            Relay relay = {0};
            Stretch stretches[10];
            const uint32_t count = random_below(&random, 11);
            uint32_t items = 0;
            for (uint32_t i = 0; i < count; i++) {
                stretches[i] = (Stretch){items, 1 + random_below(&random, MOST_ITEMS / 10),
                                         random_below(&random, 4) == 0};
                for (uint32_t k = 0; k < stretches[i].count; k++, items++) {
                    relay.must_follow[items] = stretches[i].serial ? items : stretches[i].first;
                }
            }
            pool_run_stretches(pool, check_order, &relay, stretches, count,
                               1 + random_below(&random, 100));
            assert_int_equal(relay.early, 0);
            for (uint32_t i = 0; i < MOST_ITEMS; i++) {
                assert_int_equal(relay.tally.done[i], i < items);
            }
        }
        pool_destroy(pool);
    }
}

TEST(workers_share_a_stretch) {
    Pool *pool = pool_create(&default_allocator, 3);
    Tally tally = {0};
    pool_run_stretches(pool, wait_for_all, &tally, &(Stretch){0, 30, false}, 1, 1);
    assert_int_equal(tally.workers, 7);
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_done_once),
        cmocka_unit_test(workers_run_at_once),
        cmocka_unit_test(each_stretch_is_done_before_the_next),
        cmocka_unit_test(workers_share_a_stretch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
