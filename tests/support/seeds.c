#include "tests/support/seeds.h"

#include "model/trace.h"
#include "tests/support/mutation.h"

// Appends the text in the first column of each row.
static void add_rows(Buffer *out, const char *sql) {
  Buffer seed = {0};
  seed_trace(&seed);
  Error error;
  Trace *trace = trace_open_bytes(buffer_text(&seed), "seed", NULL, &error);
  Query *query = trace ? engine_query(trace_engine(trace), sql, "seed", NULL, &error) : NULL;
  if (!query) die(error.message);
  while (query_step(query, &error) == STEP_ROW) buffer_add(out, query_value(query, 0).text);
  query_close(query);
  trace_close(trace);
  buffer_free(&seed);
}

void seed_text(Buffer *out) {
  buffer_add_string(out,
                    "# tracer: nop\n#\n#  TASK-PID    TGID   CPU#  ||||    TIMESTAMP  FUNCTION\n");
  add_rows(
      out,
      "SELECT printf(' %s-%d (%5d) [%03d] d..2 1.%06d: %s: %s' || char(10), ifnull(t.name, "
      "'<...>'), tid, pid, "
      "  cpu, ts, iif(e.name = 'print', 'tracing_mark_write', e.name), "
      "  (SELECT group_concat(CASE "
      "     WHEN key = 'buf' THEN rtrim(string_value, char(10)) "
      "     WHEN key = 'prev_state' THEN 'prev_state=' || substr('RSD', int_value % 3 + 1, 1) || ' "
      "==>' "
      "     WHEN key = 'clone_flags' THEN printf('%s=%x', key, int_value) "
      "     WHEN key IN ('len', 'size', 'total_allocated') THEN printf('%s=%dB', key, int_value) "
      "     WHEN key = 'debug_id' THEN 'transaction=' || int_value "
      "     WHEN key != 'ip' THEN replace(replace(replace(key, 'to_', 'dest_'), 'target_n', "
      "'dest_n'), "
      "       'io_wait', 'iowait') || '=' || display_value END, ' ') "
      "   FROM args a WHERE a.arg_set_id = e.arg_set_id)) "
      "FROM ftrace_event e JOIN thread t USING (utid) LEFT JOIN process USING (upid) ORDER BY ts");
}

void seed_json(Buffer *out) {
  buffer_add_string(out, "{\"traceEvents\":[\n");
  add_rows(out,
           "SELECT json_object('ph', substr('XXXBEiCbenXsXtXfSTF', id % 19 + 1, 1), 'name', name, "
           "'cat', 'c', "
           "  'ts', ts / 10.0, 'dur', abs(dur), 'pid', 10, 'tid', 10 + track_id % 3, 'id', id % 2, "
           "  'args', json_object('n', depth)) || ',' || char(10) FROM slice LIMIT 38");
  buffer_add_string(
      out,
      "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":10,\"args\":{\"name\":\"app\"}},\n"
      "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":10,\"tid\":11,\"args\":{\"name\":"
      "\"r\\u00e9\"}},\n"
      "{\"ph\":\"X\",\"ts\":-5,\"dur\":2,\"tts\":1,\"tdur\":1,\"pid\":10,\"bind_id\":\"0x1\","
      "\"flow_out\":true,"
      "\"args\":{\"a\":[1,2.5,null,{\"b\":false}]}},\n"
      "{\"ph\":\"b\",\"ts\":9,\"pid\":10,\"cat\":\"c\",\"name\":\"n\",\"id2\":{\"local\":\"0x2\"}},"
      "\n"
      "{\"ph\":\"v\",\"ts\":90,\"pid\":10,\"id\":\"0x1\",\"args\":{\"dumps\":{\"level_of_detail\":"
      "\"detailed\","
      "\"allocators\":{\"malloc\":{\"guid\":\"a\",\"attrs\":{\"size\":{\"type\":\"scalar\","
      "\"units\":\"bytes\","
      "\"value\":\"1000\"}}},\"v8/"
      "heap\":{\"guid\":\"b\",\"flags\":1,\"attrs\":{}}},\"allocators_graph\":"
      "[{\"source\":\"b\",\"target\":\"a\",\"importance\":1,\"type\":\"ownership\"}]}}}],\n"
      "\"systemTraceEvents\":\"# tracer: nop\\n app-10 [000] .... 0.000020: sched_switch: "
      "prev_comm=app "
      "prev_pid=10 prev_prio=120 prev_state=S ==> next_comm=r next_pid=11 next_prio=120\\n\",\n"
      "\"metadata\":{\"product\":\"seed\",\"cores\":2}}\n");
}
