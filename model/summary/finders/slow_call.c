// Binder calls that kept an app's main thread waiting.
#include "model/summary/main_calls.h"

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  const MainCall *call = &main_calls(store)->items[candidate->worst.row];
  const char *method = main_call_method(inquiry, call);
  const char *repeats = finding->count == 1 ? ""
                                            : say(inquiry, " made %s, and",
                                                  counted(finding->count, "slow call").text);
  finding->title = say(inquiry, "%s's main thread%s waited %s for %s%s", finding->subject, repeats,
                       format_duration(call->dur).text,
                       method     ? method
                       : *repeats ? "one"
                                  : "a binder call",
                       main_call_server(inquiry, call, method ? " in " : " to "));
  Id caller = main_call_caller(store, call);
  add_detail(inquiry, finding, "Called at %s%s%s", list_time_label(store, call->ts).text,
             caller == NO_ID ? "" : ", in ",
             caller == NO_ID ? "" : brief(slice_name_text(store, caller)).text);
  if (finding->count > 1) {
    add_detail(inquiry, finding, "The slow calls took %s in all",
               format_duration(finding->size).text);
  }
  if (call->server != NO_ID) {
    int64_t end = add_clamped(call->ts, call->dur);
    const char *server = say(inquiry, "Served by %s", thread_label(store, call->server).text);
    if (has_scheduling(store)) {
      add_states_detail(inquiry, finding, server,
                        thread_times(thread_states(store), call->server, call->ts, end));
    }
    SliceShares shares = slice_shares(store, call->server, call->ts, end, ANY_STATE);
    add_shares_detail(inquiry, finding, "Most of the server's time", &shares);
    vec_free(&shares);
  }
  finding->culprit = method;
  link_to_call(inquiry, finding, call);
}

static void find(Inquiry *inquiry) {
  const MainCalls *calls = main_calls(inquiry->store);
  VEC_EACH (call, calls) {
    if (call->dur < FRAME_TIME || !main_call_is_in_scope(inquiry, call)) continue;
    Id upid = thread_upid(inquiry->store, call->utid);
    Sighting sighting = {subject_of_process(inquiry, upid),
                         (Id)(call - calls->items),
                         upid,
                         call->ts,
                         call->dur,
                         delay_impact(call->dur)};
    inquiry_note(inquiry, sighting)->is_notable = true;
  }
  inquiry_describe(inquiry, describe, NULL);
}

const Finder slow_call_finder = {"slow-call",        FINDING_BINDER, SIZE_NS,
                                 FINDINGS_OF_A_KIND, has_main_calls, find};
