#include "importers/perfetto/merge.h"
#include "importers/perfetto/reader.h"
#include "tests/support/testing.h"

// Two queues, in which time goes back now and then, with notes that make their logs large.
TEST(entries_come_back_in_order_from_a_spilled_log) {
  enum { COUNT = 48000, STRIDE = 100 };
  Reader reader = {0};
  queues_add(&reader.queues, QUEUE_OF_ITEMS, 0, 0);
  queues_add(&reader.queues, QUEUE_OF_ITEMS, 0, 0);
  int64_t note[128] = {0};
  size_t spilled = 0;
  for (int64_t i = 0; i < COUNT; i++) {
    note[0] = i / STRIDE % 2 ? i - STRIDE : i + STRIDE;
    Entry entry = {note[0], .note = {(const char *)note, sizeof note}};
    spilled += queues_push(&reader.queues, (Id)(i % 2), &entry, entry.ts).length;
  }
  assert_true(spilled > COUNT * sizeof note / 10 * 9);

  Merge merge;
  merge_init(&merge, &reader, false);
  int64_t count = 0;
  for (const Source *source; (source = merge_next(&merge)); count++) {
    assert_int_equal(source->ts, count);
    assert_memory_equal(source->entry.note.data, &count, sizeof count);
  }
  assert_int_equal(count, COUNT);
  merge_free(&merge);
  queues_free(&reader.queues);
}

RUN_TESTS(cmocka_unit_test(entries_come_back_in_order_from_a_spilled_log))
