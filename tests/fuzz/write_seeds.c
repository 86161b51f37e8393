// Writes each fuzzer's first inputs: write_seeds FOLDER, in which each has a folder of its name.
#include <stdio.h>

#include "tests/support/mutation.h"
#include "tests/support/seeds.h"
#include "tests/support/text_traces.h"
#include "tests/support/wrappers.h"

// Empties `seed`.
static void save(const char *folder, const char *name, Buffer *seed) {
  char *path = xformat("%s/%s", folder, name);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(seed->data, 1, seed->length, file) != seed->length || fclose(file) != 0) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  free(path);
  buffer_free(seed);
}

static void save_protobuf(const char *folder) {
  Buffer trace = {0}, seed = {0};
  seed_trace(&trace);
  Text bytes = buffer_text(&trace);
  add_gzip(&seed, bytes);
  save(folder, "protobuf/gzip", &seed);
  add_zstd(&seed, bytes);
  save(folder, "protobuf/zstd", &seed);
  ADD_ARCHIVE(&seed, PACK_ZIP, {"notes", TEXT("none")}, {"trace", bytes});
  save(folder, "protobuf/zip", &seed);
  ADD_ARCHIVE(&seed, PACK_TAR, {"trace", bytes});
  save(folder, "protobuf/tar", &seed);
  save(folder, "protobuf/plain", &trace);
}

static void save_text(const char *folder) {
  Buffer seed = {0};
  for (PrintedStyle style = 0; style < PRINTED_STYLE_COUNT; style++) {
    char name[16];
    snprintf(name, sizeof name, "text/%u", style);
    seed = random_kernel_text(style, 60, style);
    save(folder, name, &seed);
  }
  buffer_add_string(&seed,
                    "<html>\n<script>\nvar linuxPerfData = \"\\\n# tracer: nop\\n\\\n"
                    " app-10 [000] 1.000001: tracing_mark_write: B|10|\\\"a\\\"\\n\\\n"
                    " app-10 [000] 1.000002: tracing_mark_write: E\\n\";\n</script>\n");
  save(folder, "text/old-html", &seed);
  buffer_add_string(
      &seed,
      "version = 6\ncpus=2\n"
      " app-10 [000] 1.000001: sched_switch:   app:10 [120] S ==> a b:c:11 [100]\n"
      "CPU:1 [LOST 5 EVENTS]\n"
      " a b:c-11 [000] 1.000002: sched_wakeup:  app:10 [120] CPU:001\n"
      " a b:c-11 [000] 1.000003: sched_switch:  prev_comm=a prev_pid=11 prev_prio=100 "
      "prev_state=4096 next_comm=app next_pid=10 next_prio=120\n");
  save(folder, "text/trace-cmd", &seed);
}

static void save_sql(const char *folder) {
  static const char *const scripts[] = {
      "CREATE PERFETTO FUNCTION f(x INT, s STRING) RETURNS LONG AS SELECT $x + length($s);"
      "SELECT f(id, name) FROM slice",
      "CREATE OR REPLACE PERFETTO FUNCTION t(n LONG) RETURNS TABLE(id LONG, ts TIMESTAMP) AS "
      "SELECT id, ts FROM slice LIMIT $n; SELECT * FROM t(3) JOIN ancestor_slice(1)",
      "CREATE PERFETTO MACRO m(t TableOrSubquery, e Expr, c ColumnName) RETURNS TableOrSubquery AS "
      "(SELECT $c, $e FROM $t); SELECT * FROM m!((SELECT * FROM thread), 1 + 'a''b', [name])",
      "CREATE PERFETTO TABLE a(ts TIMESTAMP, dur DURATION, utid JOINID(thread.id)) AS "
      "SELECT ts, dur, utid FROM sched; CREATE PERFETTO INDEX i ON a(utid, ts); "
      "SELECT * FROM a WHERE utid = 1 AND ts > 3 ORDER BY ts DESC; DROP PERFETTO INDEX i ON a",
      "CREATE PERFETTO VIEW v AS SELECT ts, dur, utid FROM thread_state; /* c */ -- d\n"
      "CREATE VIRTUAL TABLE j USING SPAN_LEFT_JOIN(v PARTITIONED utid, sched PARTITIONED utid);"
      "SELECT * FROM j",
      "INCLUDE PERFETTO MODULE intervals.intersect; SELECT * FROM _interval_intersect!("
      "((SELECT id, ts, dur FROM slice WHERE dur > 0), (SELECT id, ts, dur FROM sched WHERE dur > "
      "0)), ())",
      "INCLUDE PERFETTO MODULE android.*; SELECT * FROM android_startups, android_dmabuf_allocs",
      "SELECT extract_arg(arg_set_id, 'debug.n'), str_split(name, ' ', 1), name REGEXP 'a+', "
      "demangle('_Z1fv'), to_monotonic(ts), hash(name, dur) FROM slice, descendant_slice(0) d "
      "USING (name)",
      "SELECT percentile(dur, 50), group_concat(name) FROM slice; SELECT * FROM following_flow(1); "
      "SELECT * FROM args JOIN ftrace_event USING (arg_set_id) WHERE key GLOB 'p*' AND ts IN (1, "
      "200)",
  };
  for (size_t i = 0; i < COUNT_OF(scripts); i++) {
    char name[16];
    snprintf(name, sizeof name, "sql/%zu", i);
    Buffer seed = {0};
    buffer_add_string(&seed, scripts[i]);
    save(folder, name, &seed);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  save_protobuf(argv[1]);
  save_text(argv[1]);
  save_sql(argv[1]);
  Buffer seed = {0};
  seed_json(&seed);
  save(argv[1], "json/object", &seed);
  buffer_add_string(
      &seed,
      "[{\"ph\":\"B\",\"name\":\"\\u00e9\",\"ts\":\"1e1\",\"pid\":\"p\",\"tid\":\"t\"},\n{\"ph\":");
  save(argv[1], "json/array", &seed);
  return 0;
}
