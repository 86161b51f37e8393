#include "tests/support/text_traces.h"

#include <inttypes.h>

#include "tests/support/testing.h"
#include "tests/support/traces.h"

// `<field>` is its value, `<field#>` the same in hex, and `<field!>` the word that stands for it.
typedef struct {
  const char *event, *format;
} PrintFormat;

static const PrintFormat kernel_formats[] = {
    {"print", "tracing_mark_write: <buf>"},
    {"sched_switch",
     "sched_switch: prev_comm=<prev_comm> prev_pid=<prev_pid> prev_prio=<prev_prio> "
     "prev_state=<prev_state!> ==> next_comm=<next_comm> next_pid=<next_pid> "
     "next_prio=<next_prio>"},
    {"sched_blocked_reason",
     "sched_blocked_reason: pid=<pid> iowait=<io_wait> caller=<caller>+0x54/0x80"},
    {"task_newtask",
     "task_newtask: pid=<pid> comm=<comm> clone_flags=<clone_flags#> oom_score_adj=0"},
    {"task_rename", "task_rename: pid=<pid> oldcomm=old one newcomm=<newcomm> oom_score_adj=0"},
    {"workqueue_execute_start",
     "workqueue_execute_start: work struct 00000000d1ce: function <function>"},
    {"workqueue_execute_end", "workqueue_execute_end: work struct 00000000d1ce"},
    {"irq_handler_exit", "irq_handler_exit: irq=<irq> ret=<ret!>"},
    {"softirq_entry", "softirq_entry: vec=<vec> [action=ANY]"},
    {"softirq_exit", "softirq_exit: vec=<vec> [action=ANY]"},
    {"binder_transaction",
     "binder_transaction: transaction=<debug_id> dest_node=<target_node> dest_proc=<to_proc> "
     "dest_thread=<to_thread> reply=<reply> flags=0x<flags#> code=0x<code#>"},
    {"binder_transaction_received", "binder_transaction_received: transaction=<debug_id>"},
    {"binder_transaction_alloc_buf",
     "binder_transaction_alloc_buf: transaction=<debug_id> data_size=<data_size> "
     "offsets_size=<offsets_size> extra_buffers_size=0"},
    {"binder_command", "binder_command: cmd=0x<cmd#> BC_ANY"},
    {"binder_return", "binder_return: cmd=0x<cmd#> BR_ANY"},
    {"clock_set_rate", "clock_set_rate: <name> state=<state> cpu_id=0"},
    {"dma_heap_stat", "dma_heap_stat: inode=<inode> len=<len>B total_allocated=<total_allocated>B"},
    {"ion_stat", "ion_stat: buffer_id=<buffer_id> len=<len>B total_allocated=<total_allocated>B"},
    {"ion_heap_grow",
     "ion_heap_grow: heap_name=<heap_name>, len=<len>, total_allocated=<total_allocated>"},
    {"ion_heap_shrink",
     "ion_heap_shrink: heap_name=<heap_name>, len=<len>, total_allocated=<total_allocated>"},
    {"rss_stat", "rss_stat: mm_id=<mm_id> curr=<curr> member=<member> size=<size>B"},
    {"rss_stat_throttled",
     "rss_stat_throttled: mm_id=<mm_id>, curr=<curr>, member=<member>, size=<size>"},
    {"oom_score_adj_update",
     "oom_score_adj_update: pid=<pid> comm=any oom_score_adj=<oom_score_adj>"},
    {"lowmemory_kill", "lowmemory_kill: <comm> (<pid>), page cache 9kB (limit 10kB), free 1Kb"},
    {"dpu_tracing_mark_write", "tracing_mark_write: <type!>|<pid>|<name>|<value>"},
    {NULL, NULL}};

static const PrintFormat trace_cmd_formats[] = {
    {"print", "print:                tracing_mark_write: <buf>"},
    {"sched_switch",
     "sched_switch:         <prev_comm>:<prev_pid> [<prev_prio>] <prev_state!> ==> "
     "<next_comm>:<next_pid> [<next_prio>]"},
    {"sched_wakeup", "sched_wakeup:         <comm>:<pid> [<prio>] CPU:00<target_cpu>"},
    {NULL, NULL}};

static const char *find_format(const PrintFormat *formats, const char *event) {
  while (formats->event && strcmp(formats->event, event) != 0) formats++;
  return formats->format;
}

static void print_state(int64_t bits, Buffer *out) {
  static const char letters[] = "SDTtXZPI";
  size_t start = out->length;
  for (size_t i = 0; letters[i]; i++) {
    if (bits >> i & 1) buffer_format(out, "%s%c", out->length > start ? "|" : "", letters[i]);
  }
  if (out->length == start) buffer_add_string(out, bits ? "R+" : "R");
}

static void print_value(Store *store, const Arg *arg, char mark, Buffer *out) {
  const char *key = store_string(store, arg->key);
  if (arg->type == ARG_STRING) {
    Text text = store_text(store, arg->string);
    buffer_add(out, text_cut(&text, '\n'));
  } else if (mark != '!') {
    buffer_format(out, mark == '#' ? "%" PRIx64 : "%" PRId64, arg->integer);
  } else if (strcmp(key, "prev_state") == 0) {
    print_state(arg->integer, out);
  } else if (strcmp(key, "ret") == 0) {
    buffer_add_string(out, arg->integer ? "handled" : "unhandled");
  } else {
    buffer_add_byte(out, (char)arg->integer);
  }
}

static void print_body(Store *store, Id args, Text format, Buffer *out) {
  while (format.length) {
    buffer_add(out, text_cut(&format, '<'));
    if (!format.length) break;
    Text field = text_cut(&format, '>');
    char mark = field.data[field.length - 1];
    field.length -= mark == '#' || mark == '!';
    Arg arg = arg_of(store_intern(store, field), ARG_INT, 0);
    store_find_arg(store, args, arg.key, &arg);
    print_value(store, &arg, mark, out);
  }
}

// Most events print their fields as they are, in order.
static void print_pairs(Store *store, const char *name, Id args, Buffer *out) {
  buffer_format(out, "%s:", name);
  ArgCursor cursor = store_args(store, args);
  for (Arg arg; arg_next(&cursor, &arg);) {
    buffer_format(out, " %s=", store_string(store, arg.key));
    print_value(store, &arg, 0, out);
  }
}

static void print_columns(Store *store, Id row, bool in_full, Buffer *out) {
  enum { IN_HARDIRQ = 0x08, IN_SOFTIRQ = 0x10, NS_PER_SECOND = 1000000000 };
  Id utid = ftrace_event_utid(store, row), upid = thread_upid(store, utid);
  int64_t tid = thread_tid(store, utid), ts = ftrace_event_ts(store, row);
  int64_t flags = ftrace_event_common_flags(store, row);
  buffer_format(out, "%16s-%-5" PRId64 " ",
                tid ? store_string_or(store, thread_name(store, utid), "<...>") : "<idle>", tid);
  if (in_full && (!tid || upid == NO_ID)) {
    buffer_add_string(out, "(-----) ");
  } else if (in_full) {
    buffer_format(out, "(%5" PRId64 ") ", process_pid(store, upid));
  }
  const char *shown = flags & IN_HARDIRQ ? "d.h1 " : flags & IN_SOFTIRQ ? "..s1 " : "...1 ";
  buffer_format(out, "[%03u] %s%5" PRId64 ".%09" PRId64 ": ", ftrace_event_cpu(store, row),
                in_full ? shown : "", ts / NS_PER_SECOND, ts % NS_PER_SECOND);
}

static void print_event(Store *store, Id row, PrintedStyle style, Buffer *out) {
  const char *name = store_string(store, ftrace_event_name(store, row));
  const char *format = style == PRINTED_BY_TRACE_CMD ? find_format(trace_cmd_formats, name) : NULL;
  if (!format) format = find_format(kernel_formats, name);
  print_columns(store, row, style == PRINTED_BY_ATRACE || style == PRINTED_IN_HTML, out);
  if (format) {
    print_body(store, ftrace_event_arg_set_id(store, row), text_of(format), out);
  } else {
    print_pairs(store, name, ftrace_event_arg_set_id(store, row), out);
  }
  buffer_add_byte(out, '\n');
}

// Of those that were there at the start.
static void print_processes(Store *store, Buffer *out) {
  buffer_add_string(out, "PROCESS DUMP\nUSER PID PPID VSZ RSS WCHAN PC S NAME COMM\n");
  for (Id upid = 1; upid < process_rows(store); upid++) {
    if (process_start_ts(store, upid) != NO_INT || !process_name(store, upid)) continue;
    buffer_format(out, "root %" PRId64 " 0 100 10 poll 0 S %s any\n", process_pid(store, upid),
                  store_string(store, process_name(store, upid)));
  }
  buffer_add_string(out, "USER PID TID CMD\n");
  for (Id utid = 1; utid < thread_rows(store); utid++) {
    if (thread_start_ts(store, utid) != NO_INT || thread_upid(store, utid) == NO_ID) continue;
    buffer_format(out, "root %" PRId64 " %" PRId64 " %s\n",
                  process_pid(store, thread_upid(store, utid)), thread_tid(store, utid),
                  store_string_or(store, thread_name(store, utid), "thread"));
  }
}

#define OPEN_SECTION "  <script class=\"trace-data\" type=\"application/text\">\n"

void print_kernel_events(Store *store, PrintedStyle style, Buffer *out) {
  Error error;
  require(store_require_events(store, NULL, &error));
  if (style == PRINTED_IN_HTML) {
    buffer_add_string(out, "<!DOCTYPE html>\n<html>\n<body>\n" OPEN_SECTION);
    print_processes(store, out);
    buffer_add_string(out, "  </script>\n" OPEN_SECTION "# tracer: nop\n");
  } else if (style != PRINTED_BARE) {
    buffer_add_string(out, style == PRINTED_BY_ATRACE ? "TRACE:\n# tracer: nop\n#\n" : "cpus=4\n");
  }
  for (Id row = 0; row < ftrace_event_rows(store); row++) print_event(store, row, style, out);
  if (style == PRINTED_IN_HTML) buffer_add_string(out, "  </script>\n</body>\n</html>\n");
}

Buffer random_kernel_text(uint64_t seed, size_t steps, PrintedStyle style) {
  Store *store = built_store(random_kernel_events(seed, steps));
  Buffer text = {0};
  print_kernel_events(store, style, &text);
  store_free(store);
  return text;
}
