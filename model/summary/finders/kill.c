// Who was killed for want of memory, why, and who had grown.
#include <inttypes.h>

#include "model/processes/growers.h"
#include "model/summary/inquiry.h"

// Android gives an app that the user can perceive an oom_score_adj of at most this.
enum { PERCEPTIBLE_SCORE = 250, CACHED_SCORE = 900, MOST_VICTIMS = 5, NAMED_GROWERS = 3 };

static double impact_of(const Kill *kill) {
  return kill->killer == KILLER_OOM || kill->score <= PERCEPTIBLE_SCORE ? 4 * HIGH_IMPACT
         : kill->score < CACHED_SCORE                                   ? 2
                                                                        : 1;
}

static const char *victim_of(Inquiry *inquiry, const Kill *kill) {
  if (kill->name) return say(inquiry, "%s", brief(store_text(inquiry->store, kill->name)).text);
  return kill->upid == NO_ID ? say(inquiry, "pid %" PRId64, kill->pid)
                             : subject_of_process(inquiry, kill->upid);
}

static void add_victim_detail(Inquiry *inquiry, Finding *finding, const Kill *kill) {
  Store *store = inquiry->store;
  int64_t rss = kill->upid == NO_ID
                    ? NO_INT
                    : series_at(process_gauge(store, kill->upid, GAUGE_RSS), kill->ts);
  Buffer line = {0};
  buffer_format(&line, "Pid %" PRId64 " was killed at %s", kill->pid,
                list_time_label(store, kill->ts).text);
  if (rss != NO_INT) buffer_format(&line, ", with an RSS of %s", format_size(rss).text);
  if (kill->score != NO_INT) {
    buffer_format(&line, "; its OOM score was %" PRId64 "%s", kill->score,
                  kill->killer == KILLER_OOM         ? ""
                  : kill->score <= PERCEPTIBLE_SCORE ? ", so the user may have noticed"
                  : kill->score >= CACHED_SCORE      ? ", that of a cached app"
                                                     : "");
  }
  add_detail(inquiry, finding, "%s", line.data);
  buffer_free(&line);
}

static void add_growers(Inquiry *inquiry, Finding *finding, const Kill *kill) {
  Store *store = inquiry->store;
  Growers growers = growers_before_kill(store, kill);
  Scope before = time_before_kill(store, kill);
  Buffer list = {0};
  for (size_t i = 0; i < MIN(growers.count, NAMED_GROWERS); i++) {
    buffer_format(&list, "%s%s +%s", i ? ", " : "",
                  process_label(store, growers.items[i].upid).text,
                  format_size(growers.items[i].footprint.growth).text);
  }
  if (growers.count) {
    finding->title = say(
        inquiry, "%s; %s had grown by %s", finding->title,
        growers.items->upid == kill->upid ? "it" : subject_of_process(inquiry, growers.items->upid),
        format_size(growers.items->footprint.growth).text);
    add_detail(inquiry, finding, "Growth in the %s before: %s",
               format_duration(subtract_clamped(before.to, before.from)).text, list.data);
    set_trend(inquiry, finding, process_gauge(store, growers.items->upid, GAUGE_FOOTPRINT),
              &before);
  } else {
    add_detail(inquiry, finding, "The trace shows no process growing before that");
  }
  buffer_free(&list);
  vec_free(&growers);
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Finding *finding = &candidate->finding;
  const Kill *kill = &kills(inquiry->store)->items[candidate->worst.row];
  finding->pid = kill->pid;
  finding->title =
      say(inquiry, "%s was killed%s%s by %s: %s", finding->subject, finding->count > 1 ? " " : "",
          finding->count > 1 ? how_often(finding->count).text : "", killer_words(kill->killer),
          kill_reason_words(kill));
  add_victim_detail(inquiry, finding, kill);
  add_growers(inquiry, finding, kill);
  set_link(inquiry, finding, "processes", "--list kills --select %" PRId64, kill->pid);
}

static void find(Inquiry *inquiry) {
  const Kills *all = kills(inquiry->store);
  VEC_EACH (kill, all) {
    if (!scope_has_process(inquiry->scope, kill->upid) ||
        !scope_overlaps(inquiry->scope, kill->ts, kill->ts))
      continue;
    Sighting sighting = {victim_of(inquiry, kill), (Id)(kill - all->items), kill->upid, kill->ts, 1,
                         impact_of(kill)};
    inquiry_note(inquiry, sighting)->is_notable = true;
  }
  inquiry_describe(inquiry, describe, NULL);
}

static bool applies(Store *store) { return kills(store)->count; }

const Finder kill_finder = {"kill", FINDING_KILL, SIZE_COUNT, MOST_VICTIMS, applies, find};
