#include "importers/text/process_list.h"

#include "importers/text/scan.h"
#include "importers/trackers/process.h"

typedef enum {
  LIST_NONE,
  LIST_PROCESSES,    // USER PID PPID VSZ RSS WCHAN PC S NAME COMM; before Android 8, VSIZE.
  LIST_THREADS,      // USER PID TID CMD
  LIST_OLD_THREADS,  // `ps -t`: the processes again, and threads with their process as the parent.
} List;

typedef struct {
  uint32_t pid, second;  // The second is the parent or the tid.
  Text rest;
} Row;

static bool parse_row(Text line, Row *row) {
  int64_t pid, second;
  take_word(&line);
  if (!text_to_int(take_word(&line), &pid) || !text_to_int(take_word(&line), &second)) return false;
  *row = (Row){(uint32_t)pid, (uint32_t)second, line};
  return pid > 0 && pid <= INT32_MAX && second >= 0 && second <= INT32_MAX;
}

// What follows the column of the state, a lone letter. WCHAN, before it, may be blank.
static Text after_state(Text rest) {
  while (rest.length) {
    Text word = take_word(&rest);
    if (word.length == 1 && (uint8_t)((*word.data | ' ') - 'a') <= 'z' - 'a') break;
  }
  return rest;
}

static void add_process(Trackers *trackers, Row row) {
  Text rest = after_state(row.rest), name = take_word(&rest);
  if (text_ends_with(name, TEXT("]")) && take_byte(&name, '[')) name.length--;  // A kernel thread.
  if (!name.length) return;
  Id parent = processes_lookup(trackers, row.second), upid = processes_lookup(trackers, row.pid);
  if (process_parent_upid(trackers->store, upid) == NO_ID) {
    process_set_parent_upid(trackers->store, upid, parent);
  }
  StringId id = store_intern(trackers->store, name);
  processes_name(trackers, upid, id, PROCESS_NAME_SYSTEM);
  process_set_cmdline(trackers->store, upid, id);  // `ps` gives only its first word.
}

static void add_thread(Trackers *trackers, uint32_t tid, uint32_t pid, Text name) {
  if (!tid || !pid || !name.length) return;
  threads_name(trackers, threads_bind(trackers, tid, pid), store_intern(trackers->store, name),
               THREAD_NAME_OTHER);
}

static List list_of_header(Text header, List before) {
  if (text_contains(header, TEXT(" TID "))) return LIST_THREADS;
  bool is_old = text_contains(header, TEXT(" VSIZE "));
  return is_old && before == LIST_PROCESSES ? LIST_OLD_THREADS : LIST_PROCESSES;
}

Text process_list_apply(Trackers *trackers, Text text) {
  List list = LIST_NONE;
  for (Text rest = text; rest.length; text = rest) {
    Text line = text_trim(text_cut(&rest, '\n'));
    Row row;
    if (text_starts_with(line, TEXT("USER "))) {
      List next = list_of_header(line, list);
      if (next == LIST_PROCESSES && list != LIST_NONE) return text;
      list = next;
    } else if (!parse_row(line, &row)) {
      continue;
    } else if (list == LIST_PROCESSES) {
      add_process(trackers, row);
    } else if (list == LIST_THREADS) {
      add_thread(trackers, row.second, row.pid, row.rest);
    } else if (list == LIST_OLD_THREADS && processes_find(trackers, row.pid) == NO_ID) {
      add_thread(trackers, row.pid, row.second, after_state(row.rest));
    }
  }
  return text;
}
