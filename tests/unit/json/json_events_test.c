// What each phase of a JSON event becomes.
#include "tests/support/json_traces.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

#define SLICES "SELECT name, ts / 1000, dur / 1000, depth FROM slice"
#define ARGS "SELECT key, value_type, display_value FROM slice JOIN args USING (arg_set_id)"
#define FLOWS                                                                                \
  "SELECT o.name, i.name FROM flow JOIN slice o ON o.id = slice_out JOIN slice i ON i.id = " \
  "slice_in"
#define PROBLEMS "SELECT name, value FROM stats WHERE value AND severity != 'info' ORDER BY 1"
#define OWNERS                                                                            \
  "SELECT s.name, pid, tid, p.name, t.name, is_idle FROM slice s JOIN thread_track k ON " \
  "k.id = track_id JOIN thread t USING (utid) JOIN process p USING (upid) ORDER BY 1"

TEST(times_are_exact_to_the_nanosecond) {
  assert_json(
      "[{'ph':'X','ts':1715000000000123.457,'dur':'0.5','tts':10.0625,'tdur':1e1},"
      " {'ph':'XXX','ts':-2.25,'dur':1,'tts':null}]",
      "SELECT ts, dur, thread_ts, thread_dur FROM slice",
      "-2250|1000|NULL|NULL\n1715000000000123457|500|10063|10000");
  assert_json("[{'ph':'X','ts':-3,'dur':1}]", "SELECT start_ts, end_ts FROM trace_bounds",
              "-3000|-2000");
}

TEST(events_that_lack_something_are_counted) {
  assert_json(
      "[{}, {'ts':1}, {'ph':'i'}, {'ph':'i','ts':1e300}, {'ph':'X','ts':1},"
      " {'ph':'X','ts':1,'dur':-1}, {'ph':'b','ts':1}, {'ph':'s','ts':1}, {'ph':'i','ts':1}]",
      PROBLEMS,
      "flow_invalid_id|1\njson_parser_failure|2\njson_tokenizer_failure|3\n"
      "slice_negative_duration|1");
}

TEST(events_of_one_time_nest_by_length) {
  assert_json(
      "[{'ph':'B','name':'before','ts':0}, {'ph':'i','name':'mark','ts':1},"
      " {'ph':'X','name':'child','ts':1,'dur':2}, {'ph':'X','name':'parent','ts':1,'dur':5},"
      " {'ph':'E','ts':1}, {'ph':'B','name':'long','ts':1}, {'ph':'E','ts':9}]",
      SLICES, "before|0|1|0\nlong|1|8|0\nparent|1|5|1\nchild|1|2|2\nmark|1|0|3");
}

TEST(an_end_never_passes_its_own_begin) {
  assert_json(
      "[{'ph':'B','name':'outer','ts':0}, {'ph':'B','name':'brief','ts':1},"
      " {'ph':'E','ts':1}, {'ph':'X','name':'x','ts':1,'dur':1}, {'ph':'E','ts':5}]",
      SLICES, "outer|0|5|0\nx|1|1|1\nbrief|1|0|2");
}

TEST(an_end_closes_its_namesake_or_else_the_innermost) {
  assert_json(
      "[{'ph':'B','name':'a','ts':0,'tts':3}, {'ph':'B','name':'b','ts':1},"
      " {'ph':'E','name':'other','ts':2}, {'ph':'E','name':'a','ts':4,'tts':5}]",
      "SELECT name, dur, thread_dur FROM slice", "a|4000|2000\nb|1000|NULL");
}

TEST(overlapping_slices_go_to_extra_lanes) {
  assert_json(
      "[{'ph':'X','name':'a','ts':0,'dur':10}, {'ph':'X','name':'b','ts':5,'dur':10},"
      " {'ph':'B','name':'c','ts':6}, {'ph':'E','ts':20},"
      " {'ph':'X','name':'d','ts':7,'dur':4}]",
      "SELECT s.name, dur / 1000, depth, track_id, type FROM slice s JOIN thread_track t "
      "ON t.id = track_id",
      "a|10|0|0|thread_execution\nb|10|0|1|thread_overlapping_slice\n"
      "c|14|0|2|thread_overlapping_slice\nd|4|1|1|thread_overlapping_slice");
}

TEST(many_overlapping_slices_are_all_kept_on_few_lanes) {
  enum { COUNT = 20000, AT_ONCE = 200 };
  Buffer trace = {0};
  for (int i = 0; i < COUNT; i++) {
    buffer_format(&trace, "%c{'ph':'X','ts':%d,'dur':%d}", i ? ',' : '[', i, AT_ONCE);
  }
  assert_json(
      buffer_string(&trace),
      "SELECT count(*), max(depth), count(DISTINCT track_id) BETWEEN 200 AND 600 FROM slice",
      "20000|0|1");
  buffer_free(&trace);
}

TEST(instants_have_three_scopes) {
  assert_json(
      "[{'ph':'i','ts':1,'pid':1,'s':'g'}, {'ph':'I','ts':2,'pid':1,'s':'p'},"
      " {'ph':'R','ts':3,'pid':1}]",
      "SELECT s.name, type FROM slice s JOIN track t ON t.id = track_id",
      "[No name]|legacy_chrome_global_instants\n[No name]|chrome_process_instant\n"
      "[No name]|thread_execution");
}

TEST(async_ids_are_global_or_local_and_scoped) {
  assert_json(
      "[{'ph':'b','name':'global','ts':1,'pid':1,'id':1}, {'ph':'e','ts':2,'pid':1,'id':'1'},"
      " {'ph':'n','name':'inside','ts':3,'pid':1,'id2':{'global':1}},"
      " {'ph':'e','ts':4,'pid':1,'id':1,'scope':'other'}, {'ph':'e','ts':5,'pid':2,'id':1},"
      " {'ph':'b','name':'local','ts':6,'pid':1,'id2':{'local':'a'}},"
      " {'ph':'e','ts':7,'pid':2,'id2':{'local':'a'}},"
      " {'ph':'e','ts':8,'pid':1,'id2':{'local':'a'}},"
      " {'ph':'S','name':'old','ts':9,'id':1}, {'ph':'T','name':'old','ts':10,'id':1},"
      " {'ph':'F','name':'old','ts':12,'id':1}]",
      SLICES, "global|1|4|0\ninside|3|0|1\nlocal|6|2|0\nold|9|3|0\nold|10|0|1");
}

TEST(flows_bind_to_the_enclosing_or_the_next_slice) {
  assert_json(
      "[{'ph':'X','name':'a','ts':0,'dur':9,'tid':1}, "
      "{'ph':'X','name':'over','ts':1,'dur':1,'tid':1},"
      " {'ph':'s','ts':3,'id':'10','tid':1},"
      " {'ph':'X','name':'b','ts':-5,'dur':20,'tid':2}, {'ph':'t','ts':4,'id':16,'tid':2},"
      " {'ph':'f','ts':5,'id':'0x10','tid':3}, {'ph':'X','name':'c','ts':6,'dur':1,'tid':3},"
      " {'ph':'s','ts':6,'id':16,'tid':3},"
      " {'ph':'f','ts':7,'id':16,'tid':4}, {'ph':'X','name':'d','ts':7,'dur':1,'tid':4},"
      " {'ph':'f','ts':8,'id':'never begun','tid':1,'bp':'e'}]",
      FLOWS, "a|b\nb|c\nc|d");
}

TEST(slices_carry_flows_and_reuse_their_ids) {
  assert_json(
      "[{'ph':'X','name':'a','ts':1,'dur':1,'bind_id':'x','flow_out':true},"
      " {'ph':'B','name':'b','ts':2,'bind_id':'x','flow_in':true,'flow_out':true},"
      " {'ph':'X','name':'c','ts':3,'dur':1,'bind_id':'x','flow_in':true},"
      " {'ph':'X','name':'d','ts':4,'dur':1,'bind_id':'x','flow_out':true},"
      " {'ph':'X','name':'e','ts':5,'dur':1,'bind_id':'x','flow_in':true}]",
      FLOWS, "a|b\nb|c\nd|e");
}

TEST(an_exported_flow_joins_async_slices) {
  assert_json(
      "[{'ph':'X','name':'task','ts':0,'dur':9}, {'ph':'s','cat':'c','ts':1,'id':1},"
      " {'ph':'f','cat':'c','bp':'e','ts':2,'id':1},"
      " {'ph':'b','cat':'c','name':'frame','ts':1,'id':7},"
      " {'ph':'n','cat':'c','name':'shown','ts':2,'id':8}]",
      FLOWS, "frame|shown");
}

TEST(counters_take_each_number) {
  assert_json(
      "[{'ph':'C','name':'m','ts':1,'pid':4,'args':{'a':1.5,'b':'2','c':'x'}},"
      " {'ph':'C','name':'m','ts':2,'pid':4,'id':7,'args':{'a':3}}]",
      "SELECT pid, t.name, type, value FROM counter JOIN process_counter_track t ON t.id = "
      "track_id JOIN process USING (upid)",
      "4|m a|json_counter|1.5\n4|m b|json_counter|2.0\n4|m id: 7 a|json_counter|3.0");
}

TEST(arguments_flatten) {
  assert_json(
      "[{'ph':'i','ts':1,'args':{'k':0,'a.b':[1,null,{'c':1.0}],'s':'\\ud83d\\ude00\\n',"
      " 'big':18446744073709551615,'t':true,'n':NaN,'none':{},'k':-7}}]",
      ARGS,
      "args.k|int|-7\nargs.a.b[0]|int|1\nargs.a.b[2].c|real|1.0\n"
      "args.s|string|\xF0\x9F\x98\x80\n\nargs.big|real|1.8446744073709552e+19\n"
      "args.t|bool|true\nargs.n|string|NaN");
  assert_json(
      "[{'ph':'B','ts':1,'args':{'k':1,'l':[1]}}, {'ph':'E','ts':2,'args':{'k':2,'l':[2]}}]", ARGS,
      "args.k|int|2\nargs.l[0]|int|1\nargs.l[1]|int|2");
}

TEST(pids_and_tids_may_be_strings_missing_or_large) {
  assert_json(
      "[{'ph':'i','name':'a','ts':1,'pid':'GPU','tid':'stream'},"
      " {'ph':'i','name':'b','ts':1,'pid':5}, {'ph':'i','name':'c','ts':1},"
      " {'ph':'i','name':'d','ts':1,'pid':6,'tid':0}, {'ph':'i','name':'e','ts':1,'pid':6,'tid':6},"
      " {'ph':'M','name':'process_name','pid':5,'args':{'name':'five'}},"
      " {'ph':'M','name':'thread_name','args':{'name':'zero'}}]",
      OWNERS,
      "a|7|8|GPU|stream|0\nb|5|5|five|NULL|0\nc|0|0|NULL|zero|0\nd|6|0|NULL|NULL|0\n"
      "e|6|6|NULL|NULL|0");
  assert_json("[{'ph':'i','name':'a','ts':1,'pid':'1','tid':140234567890123}]", OWNERS,
              "a|1|140234567890123|NULL|NULL|0");
}

TEST(a_thread_state_makes_a_run) {
  assert_json(
      "[{'ph':'T','name':'Running','ts':1,'dur':2,'pid':3,'args':{'cpu':1}},"
      " {'ph':'T','name':'D','ts':3,'dur':1,'pid':3,'args':{'io_wait':true,'blocked_function':'f'}}"
      "]",
      "SELECT state, dur, io_wait, blocked_function, (SELECT ucpu FROM sched WHERE ts = s.ts) "
      "FROM thread_state s",
      "Running|2000|NULL|NULL|1\nD|1000|1|f|NULL");
}

#define SAMPLES                                                                                \
  "SELECT ts / 1000, pid, tid, f.name, depth FROM cpu_profile_stack_sample JOIN thread USING " \
  "(utid) JOIN process USING (upid) JOIN stack_profile_callsite c ON c.id = callsite_id JOIN " \
  "stack_profile_frame f ON f.id = frame_id ORDER BY 1"

TEST(v8_chunks_sample_the_thread_that_started_the_profile) {
  assert_json(
      "[{'ph':'P','ts':9,'pid':1,'tid':2,'id':'0x1','args':{'data':{'startTime':10}}},"
      " {'ph':'P','ts':20,'pid':1,'tid':3,'id':'0x1','args':{'data':{'timeDeltas':[5,-1],"
      "  'cpuProfile':{'samples':[2,1],'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},"
      "  {'id':2,'parent':1,'callFrame':{'functionName':'','url':'a.js','lineNumber':0}}]}}}},"
      " {'ph':'P','ts':30,'pid':1,'tid':3,'id':'0x1','args':{'data':{'timeDeltas':[7,1],"
      "  'cpuProfile':{'samples':[2,99]}}}}]",
      SAMPLES, "14|1|2|(root)|0\n15|1|2|(anonymous)|1\n21|1|2|(anonymous)|1");
}

TEST(samples_name_frames_that_come_later) {
  assert_json(
      "{'samples':[{'tid':2,'ts':2,'sf':7}, {'tid':2,'ts':4,'sf':'loop'}],"
      " 'traceEvents':[{'ph':'P','ts':1,'pid':1,'tid':2,'sf':'1'},"
      "  {'ph':'P','ts':3,'pid':1,'tid':2,'stack':['0x1','0x2']}],"
      " 'stackFrames':{'7':{'name':'leaf','parent':'1'},'1':{'name':'main'},"
      "  'loop':{'name':'self','parent':'loop'}}}",
      SAMPLES, "1|1|2|main|0\n2|1|2|leaf|1\n3|1|2|0x2|1\n4|1|2|self|0");
}

#define SIZE(hex) "'attrs':{'size':{'type':'scalar','units':'bytes','value':'" hex "'}}"

TEST(the_events_of_a_memory_dump_make_one_snapshot) {
  assert_json("[{'ph':'v','ts':1,'pid':1,'id':'0x1','args':{'dumps':{'level_of_detail':'light',"
              "  'allocators':{'gpu':{'guid':'a'," SIZE("40") "}},"
              "  'allocators_graph':[{'source':'a','target':'b','importance':1,'type':'ownership'}]}}},"
              " {'ph':'v','ts':2,'pid':1,'id':'0x2','args':{'dumps':{'level_of_detail':'detailed',"
              "  'allocators':{'gpu':{'guid':'a'," SIZE("ff") "}}}}},"
              " {'ph':'v','ts':3,'pid':2,'id':'0x1','args':{'dumps':{'level_of_detail':'light',"
              "  'allocators':{'malloc':{'guid':'b'," SIZE("64") "}}}}}]",
              "SELECT timestamp, detail_level, pid, path, size, effective_size FROM "
              "memory_snapshot_node n JOIN process_memory_snapshot p ON p.id = process_snapshot_id "
              "JOIN memory_snapshot s ON s.id = snapshot_id JOIN process USING (upid) ORDER BY 1, 3",
              "1000|light|1|gpu|64|64\n1000|light|2|malloc|100|36\n2000|detailed|1|gpu|255|255");
}

TEST(kernel_events_are_applied_in_time_order_with_the_rest) {
  Store *store = json_store(
      "{'systemTraceEvents':'# tracer: nop\\n"
      " app-5 [000] .... 0.000002: tracing_mark_write: B|5|inner\\n"
      " app-5 [000] .... 0.000003: tracing_mark_write: E|5\\n"
      " app-5 [000] .... 0.000004: sched_switch: prev_comm=app prev_pid=5 prev_prio=120 "
      "prev_state=S ==> next_comm=next next_pid=6 next_prio=120',"
      " 'traceEvents':[{'ph':'X','name':'outer','ts':1,'dur':8,'pid':5,'tid':5}]}");
  assert_sql(store, SLICES, "outer|1|8|0\ninner|2|1|1");
  assert_sql(store, "SELECT ts, tid FROM sched JOIN thread USING (utid)", "4000|6");
  assert_sql(store, "SELECT count(*) FROM ftrace_event", "3");
  store_free(store);
}

TEST(metadata_becomes_rows) {
  assert_json(
      "{'metadata':{'n':3,'b':true,'s':'\\u00e9','r':1.5,'o':{'a': 1},'z':null},"
      " 'traceEvents':[],'otherData':{'v':'1'}}",
      "SELECT name, coalesce(int_value, str_value) FROM metadata WHERE name != "
      "'trace_size_bytes'",
      "json_metadata.n|3\njson_metadata.b|1\njson_metadata.s|\xC3\xA9\njson_metadata.r|1.5\n"
      "json_metadata.o|{\"a\": 1}\njson_metadata.v|1\ntrace_type|json");
}

RUN_TESTS(cmocka_unit_test(times_are_exact_to_the_nanosecond),
          cmocka_unit_test(events_that_lack_something_are_counted),
          cmocka_unit_test(events_of_one_time_nest_by_length),
          cmocka_unit_test(an_end_never_passes_its_own_begin),
          cmocka_unit_test(an_end_closes_its_namesake_or_else_the_innermost),
          cmocka_unit_test(overlapping_slices_go_to_extra_lanes),
          cmocka_unit_test(many_overlapping_slices_are_all_kept_on_few_lanes),
          cmocka_unit_test(instants_have_three_scopes),
          cmocka_unit_test(async_ids_are_global_or_local_and_scoped),
          cmocka_unit_test(flows_bind_to_the_enclosing_or_the_next_slice),
          cmocka_unit_test(slices_carry_flows_and_reuse_their_ids),
          cmocka_unit_test(an_exported_flow_joins_async_slices),
          cmocka_unit_test(counters_take_each_number), cmocka_unit_test(arguments_flatten),
          cmocka_unit_test(pids_and_tids_may_be_strings_missing_or_large),
          cmocka_unit_test(a_thread_state_makes_a_run),
          cmocka_unit_test(v8_chunks_sample_the_thread_that_started_the_profile),
          cmocka_unit_test(samples_name_frames_that_come_later),
          cmocka_unit_test(the_events_of_a_memory_dump_make_one_snapshot),
          cmocka_unit_test(kernel_events_are_applied_in_time_order_with_the_rest),
          cmocka_unit_test(metadata_becomes_rows))
