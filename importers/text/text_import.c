#include "importers/text/text_import.h"

enum { READ_PERCENT = 80, CLOCK_ID_MONOTONIC = 3 };

bool text_import_read(const Input *input, Store *store, Progress *progress, Error *error,
                      WindowReader *read, void *context) {
  Feed *feed = feed_open(input, WINDOWS_PASSING, store, error);
  if (!feed) return false;
  for (size_t unread = 0; !feed_ended(feed) && !progress_cancelled(progress);) {
    Text window = feed_next(feed, unread);
    int64_t end = feed_ended(feed) ? (int64_t)(feed_offset(feed) + window.length) : NO_INT;
    unread = read(context, window, end);
    progress_report(progress, feed_position(feed) * READ_PERCENT, input->file.size * 100);
  }
  bool complete = progress_cancelled(progress) ? FAIL(error, "cancelled") : feed_check(feed, error);
  feed_close(feed);
  return complete;
}

bool text_import_finish(const Import *import, Trackers *trackers, const KernelText *text,
                        KernelTextReader *read_again, Error *error) {
  if (progress_cancelled(import->progress)) return FAIL(error, "cancelled");
  if (kernel_text_is_unreadable(text)) {
    return FAIL(error,
                "no line of this ftrace text is an event with a time in seconds; record with "
                "trace_clock set to boot and the options nolatency-format and funcgraph-abstime");
  }
  trackers_finish(trackers);
  metadata_set(trackers, "trace_type", value_string("systrace"));
  metadata_set(trackers, "trace_size_bytes", value_int((int64_t)import->input->given_size));
  metadata_set(trackers, "trace_time_clock_id", value_int(CLOCK_ID_MONOTONIC));
  if (kernel_text_count(text)) {
    import->store->event_source = event_list_source(import->input, trackers, read_again);
  }
  return true;
}
