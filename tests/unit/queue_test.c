// Whose turn it is for a free worker.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "jobs/queue.h"

// One worker, with eight batches and eight clients that each come back as soon as they are served.
static void requests_wait_for_one_batch_picture_and_batches_go_on(void **state) {
    (void)state;
    Queue queue;
    queue_init(&queue);
    Waiter waiters[16];
    int pictures_at_arrival[COUNT_OF(waiters)] = {0};
    for (size_t i = 0; i < COUNT_OF(waiters); i++) {
        waiters[i] = (Waiter){.kind = i < 8 ? WAIT_LANE : WAIT_SINGLE};
        queue_add(&queue, &waiters[i]);
    }
    int pictures = 0;
    uint64_t lane_mark = 0;
    for (int turn = 0; turn < 900; turn++) {
        Waiter *next = queue_next(&queue, false, lane_mark);
        queue_remove(&queue, next);
        if (next->kind == WAIT_LANE) {
            pictures++;
            lane_mark = queue.arrivals;
        } else {
            assert_in_range(pictures - pictures_at_arrival[next - waiters], 0, 1);
        }
        pictures_at_arrival[next - waiters] = pictures;
        queue_add(&queue, next);
    }
    assert_in_range(pictures, 100, 450);
}

static void a_retry_takes_only_a_new_worker_and_takes_it_first(void **state) {
    (void)state;
    Queue queue;
    queue_init(&queue);
    Waiter single = {.kind = WAIT_SINGLE};
    Waiter retry = {.kind = WAIT_RETRY};
    queue_add(&queue, &single);
    queue_add(&queue, &retry);
    assert_ptr_equal(queue_next(&queue, true, 0), &retry);
    assert_ptr_equal(queue_next(&queue, false, 0), &single);
    queue_remove(&queue, &single);
    assert_null(queue_next(&queue, false, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_wait_for_one_batch_picture_and_batches_go_on),
        cmocka_unit_test(a_retry_takes_only_a_new_worker_and_takes_it_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
