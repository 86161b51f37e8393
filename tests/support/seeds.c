#include "tests/support/seeds.h"

#include "model/trace.h"
#include "tests/support/mutation.h"
#include "tests/support/text_traces.h"

static Trace *open_seed(void) {
  Buffer seed = {0};
  seed_trace(&seed);
  Error error;
  Trace *trace = trace_open_bytes(buffer_text(&seed), "seed", NULL, &error);
  require(trace);
  buffer_free(&seed);
  return trace;
}

void seed_text(Buffer *out) {
  Buffer text = random_kernel_text(1, 40, PRINTED_BY_ATRACE);
  buffer_add(out, buffer_text(&text));
  buffer_free(&text);
}

// Appends the text in the first column of each row.
static void add_rows(Buffer *out, const char *sql) {
  Trace *trace = open_seed();
  Error error;
  Query *query = engine_query(trace_engine(trace), sql, "seed", NULL, &error);
  require(query);
  while (query_step(query, &error) == STEP_ROW) buffer_add(out, query_value(query, 0).text);
  query_close(query);
  trace_close(trace);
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
