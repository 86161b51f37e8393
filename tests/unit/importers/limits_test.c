// The limits on decompression, wrappers and memory.
#include <sys/stat.h>

#include "sql/base/memory_limit.h"
#include "tests/support/inputs.h"
#include "tests/support/run.h"
#include "tests/support/testing.h"

enum { MIB = 1 << 20 };

// `count` copies of a compressed packet of 4 MiB, each a file of its own or a packet.
static Buffer bomb_of(size_t count, bool as_packets) {
  Writer packet = {0}, unit = {0};
  Text filler = {xcalloc(4, MIB), 4 * (size_t)MIB};
  writer_int(writer_begin(&packet, 1), 8, 1);
  writer_bytes(&packet, 900, filler);
  writer_end(&packet);
  if (as_packets) {
    add_compressed_packet(&unit, writer_text(&packet), add_zstd, 0);
  } else {
    add_zstd(&unit.bytes, writer_text(&packet));
  }
  Buffer bomb = {0};
  while (count--) buffer_add(&bomb, writer_text(&unit));
  free((void *)filler.data);
  writer_free(&packet);
  writer_free(&unit);
  return bomb;
}

TEST(a_bomb_is_refused_in_any_wrapper) {
  enum { TO_40_GIB = 10000 };
  Buffer file = bomb_of(TO_40_GIB, false), packets = bomb_of(TO_40_GIB, true), zipped = {0};
  ADD_ARCHIVE(&zipped, PACK_ZIP, {"trace.zst", buffer_text(&file)});
  Buffer *bombs[] = {&packets, &zipped};
  for (size_t i = 0; i < COUNT_OF(bombs); i++) {
    assert_refused(temporary_file("bomb", buffer_text(bombs[i])), "unpacks to more than 512 MiB");
    buffer_free(bombs[i]);
  }
  buffer_free(&file);
}

TEST(a_trace_that_merely_compresses_well_loads) {
  Buffer file = bomb_of(20, false), trace = slices_from(100, 3);
  add_zstd(&file, buffer_text(&trace));
  assert_whole(buffer_text(&file), 3);
  buffer_free(&file);
  buffer_free(&trace);
}

TEST(wrappers_may_be_15_deep) {
  Buffer file = slices_from(100, 3);
  for (int depth = 1; depth <= 16; depth++) {
    Buffer outer = {0};
    if (depth % 2) add_gzip(&outer, buffer_text(&file));
    if (depth % 2 == 0) ADD_ARCHIVE(&outer, PACK_ZIP, {"in", buffer_text(&file)});
    buffer_free(&file);
    file = outer;
    if (depth == 15) assert_whole(buffer_text(&file), 3);
  }
  assert_refused(temporary_file("deep", buffer_text(&file)), "more than 15 layers");
  buffer_free(&file);
}

// Writes a file, and the folders above it.
static void put(const char *name, const char *content) {
  for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
    char *folder = xformat("%.*s", (int)(slash - name), name);
    mkdir(temporary_path(folder), 0700);
    free(folder);
  }
  temporary_file(name, text_of(content));
}

static void assert_available(const char *root, uint64_t mib) {
  assert_int_equal(memory_available_under(temporary_path(root)), mib * MIB - mib * MIB / 32);
}

TEST(available_memory_is_the_least_that_the_system_or_a_group_has_left) {
  put("v2/proc/meminfo", "MemTotal: 16777216 kB\nMemFree: 5 kB\nMemAvailable:    8388608 kB\n");
  assert_available("v2", 8192);
  put("v2/proc/self/cgroup", "0::/outer/inner\n");
  put("v2/sys/fs/cgroup/outer/inner/memory.max", "max\n");
  assert_available("v2", 8192);
  put("v2/sys/fs/cgroup/outer/memory.max", "2147483648\n");
  put("v2/sys/fs/cgroup/outer/memory.current", "1610612736\n");
  put("v2/sys/fs/cgroup/outer/memory.stat",
      "anon 1\ninactive_file 268435456\nactive_file 268435456\n");
  assert_available("v2", 1024);

  put("v1/proc/meminfo", "MemAvailable: 8388608 kB\n");
  put("v1/proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/on-the-host\n");
  put("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
  put("v1/sys/fs/cgroup/memory/memory.usage_in_bytes", "536870912\n");
  assert_available("v1", 512);
}

TEST(sizes_are_read_as_people_type_them) {
  static const char *const same[] = {"1.5G", "1536m", "1536 MiB", "1572864KB", "1610612736"};
  static const char *const wrong[] = {"", "G", "500", "-1G", "1X", "nan", "1e30G", "1GG"};
  uint64_t bytes;
  Error error;
  for (size_t i = 0; i < COUNT_OF(same); i++) {
    assert_true(memory_size_parse(same[i], &bytes, &error));
    assert_int_equal(bytes, 1536 * (uint64_t)MIB);
  }
  for (size_t i = 0; i < COUNT_OF(wrong); i++)
    assert_false(memory_size_parse(wrong[i], &bytes, &error));
}

TEST(a_query_that_outgrows_the_limit_ends_with_advice) {
  const char *gigabyte =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9e5)"
      "SELECT length(group_concat(printf('%1000d', i))) FROM n";
  Run run = run_tracedig("query", "demo", "--max-memory", "64M", gigabyte);
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "limit of 64 MiB");
  assert_contains(run.err, "--from and --to");
}

TEST(a_name_past_the_limit_is_cut_at_a_character) {
  Buffer json = {0};
  buffer_add_string(&json, "[{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"name\":\"a");
  for (size_t i = 0; i < LONGEST_STRING / 2; i++) buffer_add_string(&json, "é");
  buffer_add_string(&json, "\"}]");
  Run run =
      run_tracedig("query", temporary_file("long", buffer_text(&json)),
                   "SELECT length(CAST(name AS BLOB)) || substr(name, -1) AS ending FROM slice");
  assert_contains(run.out, "4194303é");
  assert_contains(run.err, "1 name or value had to be cut to the limit of 4 MiB");
  buffer_free(&json);
}

TEST(text_that_is_loaded_in_part_waits_in_a_file) {
  enum { LINES = 20000 };  // Several blocks of the log.
  for (int backwards = 0; backwards < 2; backwards++) {
    Buffer text = {0};
    for (int i = 0; i < LINES; i++) {
      int second = backwards ? LINES - 1 - i : i;
      buffer_format(&text, " a-1 [0] %d.0: 0: C|1|c|%d\n", second + 1, second);
    }
    Run run = run_tracedig("query", temporary_file("part", buffer_text(&text)), "--from", "9000s",
                           "--to", "9002s", "SELECT group_concat(value) FROM counter");
    assert_contains(run.out, "9000.0,9001.0,9002.0\n");
    buffer_free(&text);
  }
}

TEST(a_bomb_of_sound_events_is_refused_before_they_fill_the_memory) {
  Buffer events = {0}, unit = {0}, file = {0};
  while (events.length < 4 * (size_t)MIB) buffer_add_string(&events, " a-1 [0] 1.0: 0: C|1|a|1\n");
  add_zstd(&unit, buffer_text(&events));
  for (int i = 0; i < 1000; i++) buffer_add(&file, buffer_text(&unit));
  Run run =
      run_tracedig("summary", temporary_file("bomb", buffer_text(&file)), "--max-memory", "400M");
  assert_contains(run.err, "unpacks to more than 512 MiB");
  buffer_free(&events);
  buffer_free(&unit);
  buffer_free(&file);
}

RUN_TESTS(cmocka_unit_test(a_bomb_of_sound_events_is_refused_before_they_fill_the_memory),
          cmocka_unit_test(a_name_past_the_limit_is_cut_at_a_character),
          cmocka_unit_test(text_that_is_loaded_in_part_waits_in_a_file),
          cmocka_unit_test(a_bomb_is_refused_in_any_wrapper),
          cmocka_unit_test(a_trace_that_merely_compresses_well_loads),
          cmocka_unit_test(wrappers_may_be_15_deep),
          cmocka_unit_test(available_memory_is_the_least_that_the_system_or_a_group_has_left),
          cmocka_unit_test(sizes_are_read_as_people_type_them),
          cmocka_unit_test(a_query_that_outgrows_the_limit_ends_with_advice))
