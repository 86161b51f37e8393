// Kills, and the processes that grew before one.
#include <stdio.h>

#include "model/lists/cells.h"
#include "model/names.h"
#include "model/processes/process_lists.h"
#include "model/recording.h"

// A description names a few growers, unless the first grew NEGLIGIBLE times as much.
enum { SHOWN_GROWERS = 3, NEGLIGIBLE = 20 };

static const ListColumn kill_columns[] = {
    {"ts", LIST_TIME, FOR_ALL},
    {"pid", LIST_NUMBER, FOR_SCRIPTS},
    {"process", LIST_TEXT, FOR_SCRIPTS},
    {"victim", LIST_TEXT, FOR_PEOPLE},
    {"oom_score", LIST_SCORE, FOR_ALL | IF_RECORDED | DROP_RANK},
    {"rss", LIST_BYTES, FOR_ALL | IF_RECORDED | DROP_RANK},
    {"killer", LIST_TEXT, FOR_ALL | 2 * DROP_RANK},
    {"reason", LIST_TEXT, FOR_ALL},
    {"reason_name", LIST_TEXT, FOR_SCRIPTS},
    {"available", LIST_BYTES, FOR_SCRIPTS},
    PROCESS_COLUMNS("grower_", "grew_most", FOR_PEOPLE | IF_RECORDED | 3 * DROP_RANK),
    {"grower_growth", LIST_BYTES, FOR_ALL | IF_RECORDED | IS_CHANGE | 4 * DROP_RANK},
};

static const ListKind kill_kind = {"kill",       "kills",      kill_columns, COUNT_OF(kill_columns),
                                   .key = "pid", .order = "ts"};

static Name victim_label(Store *store, const Kill *kill) {
  if (process_short_name(store, kill->upid)) return process_label(store, kill->upid);
  Name label;
  snprintf(label.text, sizeof label.text, kill->name ? "%.128s (%lld)" : "%s %lld",
           store_string_or(store, kill->name, "pid"), (long long)kill->pid);
  return label;
}

static int64_t victim_size(Store *store, const Kill *kill, Gauge gauge) {
  return kill->upid == NO_ID ? NO_INT
                             : series_at(process_gauge(store, kill->upid, gauge), kill->ts);
}

static ListItem fill_kill(Filler *filler, Id index) {
  Store *store = filler->store;
  const Kill *kill = &kills(store)->items[index];
  RowWriter *row = &filler->row;
  row_int(row, kill->ts);
  row_int(row, kill->pid);
  row_string(row, kill->name);
  row_text(row, text_of(victim_label(store, kill).text));
  row_int(row, kill->score);
  row_int(row, victim_size(store, kill, GAUGE_RSS));
  row_text(row, text_of(killer_name(kill->killer)));
  row_text(row, text_of(kill_reason_words(kill)));
  row_text(row, text_of(kill->reason == NO_INT ? NULL : kill_reason_name(kill->reason)));
  row_int(row, series_at(system_gauge(store, "MemAvailable"), kill->ts));
  Growers growers = growers_before_kill(store, kill);
  ListItem item = item_of_process(kill->upid, kill->ts, kill->ts);
  item.slice = item.work = kill->slice;
  if (growers.count) {
    item.peer_upid = growers.items[0].upid;
    put_process(filler, item.peer_upid);
    row_int(row, growers.items[0].footprint.growth);
  }
  vec_free(&growers);
  return item;
}

void describe_victim(Store *store, const Kill *kill, Buffer *out) {
  buffer_format(out, "%s was killed at %s\nBy %s: %s", victim_label(store, kill).text,
                list_time_label(store, kill->ts).text, killer_words(kill->killer),
                kill_reason_words(kill));
  int64_t available = series_at(system_gauge(store, "MemAvailable"), kill->ts);
  if (available != NO_INT) buffer_format(out, ", with %s available", format_size(available).text);
  buffer_add_string(out, ".\n");
  int64_t rss = victim_size(store, kill, GAUGE_RSS), swap = victim_size(store, kill, GAUGE_SWAP);
  size_t start = out->length;
  if (kill->score != NO_INT)
    buffer_format(out, "Its OOM score was %s. ", list_amount_label(LIST_SCORE, kill->score).text);
  if (rss != NO_INT) buffer_format(out, "Its RSS was %s. ", format_size(rss).text);
  if (swap > 0) buffer_format(out, "It had %s in swap.", format_size(swap).text);
  if (out->length > start) buffer_add_byte(out, '\n');
}

static void describe_kill(Store *store, Id row, Buffer *out) {
  const Kill *kill = &kills(store)->items[row];
  describe_victim(store, kill, out);
  Growers growers = growers_before_kill(store, kill);
  Scope before = time_before_kill(store, kill);
  buffer_format(out, "%s in the %s before", growers.count ? "Grew most" : "No growth was recorded",
                format_duration(subtract_clamped(before.to, before.from)).text);
  for (size_t i = 0; i < MIN(growers.count, SHOWN_GROWERS); i++) {
    if (growers.items[i].footprint.growth < growers.items[0].footprint.growth / NEGLIGIBLE) break;
    buffer_format(out, "%s %s +%s", i ? "," : ":", process_label(store, growers.items[i].upid).text,
                  format_size(growers.items[i].footprint.growth).text);
  }
  buffer_add_string(out, ".\n");
  vec_free(&growers);
}

static void *build_kills(Store *store) {
  return fill_listing(store, &kill_kind, kills(store)->count, fill_kill);
}
KEPT_LISTING(get_kills, build_kills)

const ListSource kill_list = {
    &kill_kind, get_kills, describe_kill,
    .needs = "Nothing was killed for memory, or lmkd's and the kernel's reports were off.",
    .config = KILL_CONFIG};

static const ListColumn grower_columns[] = {
    PROCESS_COLUMNS("", "the_process", FOR_PEOPLE),
    {"oom_score", LIST_SCORE, FOR_ALL | IF_RECORDED | DROP_RANK},
    {"footprint", LIST_BYTES, FOR_ALL},
    {"footprint_peak", LIST_BYTES, FOR_ALL | 2 * DROP_RANK},
    {"footprint_growth", LIST_BYTES, FOR_ALL | IS_CHANGE},
};

static const ListKind grower_kind = {
    "process that grew",        "processes that grew", grower_columns,
    COUNT_OF(grower_columns),   .key = "pid",          .weight = "footprint_growth",
    .order = "footprint_growth"};

// Each is in the scope of the victim too.
static Listing *make_growers(Store *store, const ListQuery *query, Progress *progress) {
  (void)progress;
  const Kill *kill = &kills(store)->items[query->subject];
  Filler filler = {.store = store, .listing = listing_new(&grower_kind, store)};
  Scope before = time_before_kill(store, kill);
  listing_cover(filler.listing, &before);
  Growers growers = growers_before_kill(store, kill);
  VEC_EACH (grower, &growers) {
    filler.row = row_begin(&filler.listing->cells);
    put_process(&filler, grower->upid);
    row_int(&filler.row, series_at(process_gauge(store, grower->upid, GAUGE_OOM_SCORE), kill->ts));
    row_int(&filler.row, grower->footprint.last);
    row_int(&filler.row, grower->footprint.peak);
    row_int(&filler.row, grower->footprint.growth);
    ListItem item =
        item_of_process(grower->upid, process_life(store, grower->upid).start, INT64_MAX);
    item.peer_upid = kill->upid;
    vec_push(&filler.listing->items, item);
  }
  vec_free(&growers);
  return filler_finish(&filler);
}

static const Series *chart_footprint(const Listing *listing, Id row, const char *measure) {
  (void)measure;
  return process_gauge(listing->store, listing->items.items[row].upid, GAUGE_FOOTPRINT);
}

const ListSource grower_list = {
    &grower_kind,
    .needs = "None grew just before this kill, or memory was not sampled.",
    .config = PROCESS_STATS_CONFIG,
    .make = make_growers,
    .chart = chart_footprint,
    .subjects = &kill_list};
