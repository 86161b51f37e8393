#include "model/timeline/plan.h"

#include <inttypes.h>
#include <math.h>

#include "model/names.h"
#include "model/timeline/draft.h"
#include "sql/base/units.h"

enum {
  MOST_LOOSE_TRACKS = 4,    // More than this in a section of a process go in a closed group.
  MOST_OPEN_TRACKS = 4,     // An async track with more lanes than this starts closed.
  MOST_MERGED_TRACKS = 32,  // A closed one draws its first lanes, which are those filled first.
  KTHREADD_PID = 2,
};
// A thread is idle if it has less than this share of both its process's runs and its slices.
static const double IDLE_SHARE = 0.01;

typedef struct {
  Timeline *timeline;
  Store *store;
  Contents contents;
  Drafts drafts;
  Map groups;        // By pair_key(parent, section).
  Map cpus;          // By pair_key(cpu, machine).
  Map async_tracks;  // By track_group_id.
} Planner;

static Draft *draft_at(const Planner *planner, Id draft) { return &planner->drafts.items[draft]; }

static Id add_draft(Planner *planner, LaneKind kind, Id id, Id parent, Section section,
                    const char *name) {
  Lane lane = {.kind = kind, .id = id, .parent = parent, .upid = kind == LANE_PROCESS ? id : NO_ID};
  lane.name = name;
  lane.fold = lane_shows_load(&lane) ? FOLD_CLOSED : FOLD_OPEN;
  vec_push(&planner->drafts, (Draft){.lane = lane, .section = section});
  return (Id)planner->drafts.count - 1;
}

static Id group_draft(Planner *planner, Id parent, Section section) {
  static const char *const names[] = {
      [SECTION_CPUS] = "CPUs",          [SECTION_GLOBAL] = "Global tracks",
      [SECTION_BUSY] = "Other threads", [SECTION_TRACKS] = "Async tracks",
      [SECTION_COUNTERS] = "Counters",  [SECTION_KERNEL] = "Kernel threads",
      [SECTION_IDLE] = "Idle threads"};
  uint64_t *group = map_slot(&planner->groups, pair_key(parent, section), NO_ID);
  if (*group == NO_ID) {
    *group = add_draft(planner, LANE_GROUP, NO_ID, parent, section, names[section]);
  }
  return (Id)*group;
}

static Id cpu_draft(Planner *planner, Id machine, Id cpu) {
  if (machine == NO_ID) machine = 0;
  uint64_t key = pair_key(cpu, machine);
  Id draft = map_get_id(&planner->cpus, key);
  if (draft != NO_ID) return draft;
  Arena *arena = &planner->timeline->arena;
  const char *name = machine ? arena_format(arena, "Machine %u CPU %u", machine, cpu)
                             : arena_format(arena, "CPU %u", cpu);
  Id parent = group_draft(planner, NO_ID, SECTION_CPUS);
  draft = add_draft(planner, LANE_CPU, cpu, parent, SECTION_CPUS, name);
  map_put(&planner->cpus, key, draft);
  return draft;
}

static bool is_kernel_process(const Store *store, Id upid) {
  Id parent = process_parent_upid(store, upid);
  return sched_rows(store) && (process_pid(store, upid) == KTHREADD_PID ||
                               (parent != NO_ID && process_pid(store, parent) == KTHREADD_PID));
}

static Id process_draft(Planner *planner, Id upid) {
  if (upid == NO_ID) return group_draft(planner, NO_ID, SECTION_BUSY);
  Id *draft = &planner->timeline->process_lanes[upid];
  if (*draft != NO_ID) return *draft;
  bool kernel = is_kernel_process(planner->store, upid);
  Id parent = kernel ? group_draft(planner, NO_ID, SECTION_KERNEL) : NO_ID;
  const char *name =
      arena_copy(&planner->timeline->arena, text_of(process_label(planner->store, upid).text));
  return *draft = add_draft(planner, LANE_PROCESS, upid, parent, SECTION_BUSY, name);
}

// A main thread is mostly named after its process, and cut short at that.
static const char *thread_lane_name(Planner *planner, Id utid) {
  Store *store = planner->store;
  Arena *arena = &planner->timeline->arena;
  Text process = text_of(process_short_name(store, thread_upid(store, utid)));
  Text name = store_text(store, thread_name(store, utid));
  if (thread_is_main_thread(store, utid) == 1 && (!name.length || text_contains(process, name))) {
    return arena_format(arena, "main thread (%" PRId64 ")", thread_tid(store, utid));
  }
  return arena_copy(arena, text_of(thread_label(store, utid).text));
}

static Id thread_draft(Planner *planner, Id utid) {
  Id *draft = &planner->timeline->thread_lanes[utid];
  if (*draft != NO_ID) return *draft;
  Id parent = process_draft(planner, thread_upid(planner->store, utid));
  bool is_main = thread_is_main_thread(planner->store, utid) == 1;
  return *draft = add_draft(planner, LANE_THREAD, utid, parent,
                            is_main ? SECTION_MAIN_THREAD : SECTION_BUSY,
                            thread_lane_name(planner, utid));
}

static void plan_cpus(Planner *planner) {
  const Store *store = planner->store;
  for (size_t ucpu = 0; ucpu < planner->contents.cpus.count; ucpu++) {
    const Strip *runs = planner->contents.cpus.items[ucpu];
    if (!runs) continue;
    Id row = planner->contents.cpu_rows.items[ucpu];
    Id machine = thread_machine_id(store, sched_utid(store, row));
    Draft *draft = draft_at(planner, cpu_draft(planner, machine, sched_cpu(store, row)));
    vec_push(&draft->lane.strips, runs);
  }
}

static void plan_states(Planner *planner) {
  Timeline *timeline = planner->timeline;
  for (Id utid = 0; utid < thread_rows(planner->store); utid++) {
    if (thread_state_at(timeline->source.states, utid, INT64_MIN).end == INT64_MAX) continue;
    Strip *states = timeline_add_strip(timeline, STRIP_STATES);
    states->utid = utid;
    Draft *draft = draft_at(planner, thread_draft(planner, utid));
    vec_push(&draft->lane.strips, states);
    StateTimes times =
        thread_times(timeline->source.states, utid, timeline->bounds.start, timeline->bounds.end);
    draft->weight = (double)times.ns[STATE_RUNNING];
  }
}

// What a track is called under its CPU; NULL for one that goes with the global tracks.
static const char *cpu_track_name(const Store *store, Id track) {
  if (track_has_type(store, track, "cpu_frequency")) return "frequency";
  if (track_has_type(store, track, "cpu_irq")) return "irq";
  return track_has_type(store, track, "cpu_softirq") ? "softirq" : NULL;
}

static const char *plain_track_name(const Planner *planner, Id track) {
  const Store *store = planner->store;
  Arena *arena = &planner->timeline->arena;
  const char *name = store_string_or(store, track_name(store, track), "");
  if (!*name) name = arena_format(arena, "Track %u", track);
  if (track_cpu(store, track) != NO_ID) {
    const char *brief = cpu_track_name(store, track);
    return arena_format(arena, "CPU %u %s", track_cpu(store, track), brief ? brief : name);
  }
  Id utid = track_utid(store, track);
  if (utid == NO_ID || track_is_counter(store, track) != 1) return name;
  return arena_format(arena, "%s of %s", name, thread_label(planner->store, utid).text);
}

static Id owner_draft(Planner *planner, Id track) {
  const Store *store = planner->store;
  Id utid = track_utid(store, track), cpu = track_cpu(store, track);
  if (utid != NO_ID && track_is_counter(store, track) == 1) {
    return process_draft(planner, thread_upid(store, utid));
  }
  if (utid != NO_ID) return thread_draft(planner, utid);
  if (track_upid(store, track) != NO_ID) return process_draft(planner, track_upid(store, track));
  if (cpu != NO_ID && cpu_track_name(store, track)) {
    return cpu_draft(planner, track_machine_id(store, track), cpu);
  }
  return group_draft(planner, NO_ID, SECTION_GLOBAL);
}

static Id new_track_draft(Planner *planner, Id track) {
  const Strips *strips = &planner->contents.tracks[track];
  Id above = track_parent_id(planner->store, track);
  Id parent = above != NO_ID ? planner->timeline->track_places[above].lane : NO_ID;
  if (parent == NO_ID) parent = owner_draft(planner, track);
  bool counter = strips->count && strips->items[0]->kind == STRIP_SAMPLES;
  bool frames = strips->count && strips->items[0]->holds_frames;
  Section section = frames ? SECTION_FRAMES : counter ? SECTION_COUNTERS : SECTION_TRACKS;
  if (draft_at(planner, parent)->lane.kind == LANE_CPU) section = SECTION_CPUS;
  Id draft = add_draft(planner, counter ? LANE_COUNTER : LANE_TRACK, track, parent, section,
                       plain_track_name(planner, track));
  if (frames &&
      slice_is_expected_frame(&planner->timeline->source, strips->items[0]->rows.items[0])) {
    draft_at(planner, draft)->weight = 1;
    draft_at(planner, draft)->lane.fold = FOLD_CLOSED;
  }
  return draft;
}

static Id track_draft(Planner *planner, Id track) {
  const Store *store = planner->store;
  Id utid = track_utid(store, track), group = track_track_group_id(store, track);
  bool is_plain = !track_name(store, track) && track_parent_id(store, track) == NO_ID;
  if (utid != NO_ID && is_plain && track_is_counter(store, track) != 1) {
    return thread_draft(planner, utid);
  }
  Id draft = group == NO_ID ? NO_ID : map_get_id(&planner->async_tracks, group);
  if (draft == NO_ID) draft = new_track_draft(planner, track);
  if (group != NO_ID) map_put(&planner->async_tracks, group, draft);
  return draft;
}

static void place_track(Planner *planner, Id track) {
  Id place = track_draft(planner, track);
  Draft *draft = draft_at(planner, place);
  planner->timeline->track_places[track] = (TrackPlace){place, (Id)draft->lane.strips.count};
  const Strips *strips = &planner->contents.tracks[track];
  VEC_EACH (strip, strips) vec_push(&draft->lane.strips, *strip);
  bool has_slices = strips->count && draft->lane.kind != LANE_COUNTER;
  if (has_slices && draft->outermost.count < MOST_MERGED_TRACKS) {
    vec_push(&draft->outermost, strips->items[0]);
  }
}

// Places each track that holds anything, after the tracks around it.
static void plan_tracks(Planner *planner) {
  const Store *store = planner->store;
  bool *seen = NEW_ARRAY(bool, track_rows(store));
  IdVec chain = {0};
  for (Id track = 0; track < track_rows(store); track++) {
    if (!planner->contents.tracks[track].count) continue;
    for (Id at = track; at != NO_ID && !seen[at]; at = track_parent_id(store, at)) {
      seen[at] = true;
      vec_push(&chain, at);
    }
    while (chain.count) place_track(planner, vec_pop(&chain));
  }
  vec_free(&chain);
  free(seen);
}

static void plan_estimated_frames(Planner *planner) {
  for (Id upid = 0; upid < process_rows(planner->store); upid++) {
    Strip *frames = planner->contents.estimated_frames[upid];
    if (!frames) continue;
    Id parent = process_draft(planner, upid);
    Draft *draft = draft_at(
        planner, add_draft(planner, LANE_TRACK, NO_ID, parent, SECTION_FRAMES, "Estimated frames"));
    vec_push(&draft->lane.strips, frames);
    vec_push(&draft->outermost, frames);
  }
}

// The time under the thread's fullest depth. A slice that never ended says nothing of how busy it
// was, and can only be the last of its depth.
static double slice_time(const Planner *planner, const Lane *thread) {
  double most = 0;
  VEC_EACH (line, &thread->strips) {
    const Strip *strip = *line;
    if (strip->kind != STRIP_SLICES) continue;
    TimeSpan span = planner->timeline->bounds;
    Item last = strip_item(strip, strip->rows.count - 1);
    if (last.row != NO_ID && slice_dur(planner->store, last.row) < 0) span.end = last.span.start;
    if (span.end > span.start) most = fmax(most, strip_bin(strip, span).covered);
  }
  return most;
}

// Gives processes their load, and weighs them and their threads: by CPU time or, in a trace that
// has none, by time in slices.
static void plan_load(Planner *planner) {
  Timeline *timeline = planner->timeline;
  Strips all = {0};
  VEC_EACH (draft, &planner->drafts) {
    if (draft->lane.kind != LANE_THREAD) continue;
    Draft *parent = draft_at(planner, draft->lane.parent);
    draft->slice_time = slice_time(planner, &draft->lane);
    if (!planner->contents.runs) draft->weight = draft->slice_time;
    parent->slice_time += draft->slice_time;
    parent->weight += draft->weight;
    VEC_EACH (strip, &draft->outermost) {
      vec_push(&parent->outermost, *strip);
      vec_push(&all, *strip);
    }
  }
  timeline->load = planner->contents.runs;
  if (!timeline->load) timeline->load = timeline_merge_strips(timeline, &all);
  vec_free(&all);
  VEC_EACH (draft, &planner->drafts) {
    const Strip *load = NULL;
    if (draft->lane.kind == LANE_PROCESS) {
      load = planner->contents.runs ? planner->contents.processes[draft->lane.id]
                                    : timeline_merge_strips(timeline, &draft->outermost);
    } else if (draft->lane.kind == LANE_GROUP && draft->section == SECTION_CPUS) {
      load = planner->contents.runs;
    }
    if (load) vec_push(&draft->lane.strips, load);
  }
}

static void move_to_group(Planner *planner, Id draft, Section section) {
  Id group = group_draft(planner, draft_at(planner, draft)->lane.parent, section);
  draft_at(planner, draft)->lane.parent = group;
}

// Puts away the idle threads of each process, and its async tracks and counters if they are many.
static void plan_groups(Planner *planner) {
  Id count = (Id)planner->drafts.count;
  Map sizes = {0};
  for (Id i = 0; i < count; i++) {
    const Draft *draft = draft_at(planner, i);
    ++*map_slot(&sizes, pair_key(draft->lane.parent, draft->section), 0);
  }
  for (Id i = 0; i < count; i++) {
    const Draft *draft = draft_at(planner, i);
    Id above = draft->lane.parent;
    if (above == NO_ID || draft_at(planner, above)->lane.kind != LANE_PROCESS) continue;
    const Draft *process = draft_at(planner, above);
    if (draft->section == SECTION_BUSY) {
      bool runs = draft->weight >= IDLE_SHARE * process->weight;
      bool works = draft->slice_time > IDLE_SHARE * process->slice_time;
      if (!runs && !works) move_to_group(planner, i, SECTION_IDLE);
    } else if (draft->section >= SECTION_TRACKS && process->weight > 0 &&
               map_get(&sizes, pair_key(above, draft->section), 0) > MOST_LOOSE_TRACKS) {
      move_to_group(planner, i, draft->section);
    }
  }
  map_free(&sizes);
}

static void plan_closed_lines(Planner *planner) {
  VEC_EACH (draft, &planner->drafts) {
    Lane *lane = &draft->lane;
    if (!lane->strips.count) vec_push(&lane->strips, NULL);
    lane->closed = lane->strips.items[0];
    if (lane_shows_load(lane) || !lane->closed || lane->closed->kind != STRIP_SLICES) continue;
    lane->closed = timeline_merge_strips(planner->timeline, &draft->outermost);
    if (draft->outermost.count > MOST_OPEN_TRACKS) lane->fold = FOLD_CLOSED;
  }
}

// Adds to each group's name how many lanes it holds.
static void count_groups(Timeline *timeline) {
  for (Id group = 0; group < timeline->lanes.count; group++) {
    Lane *lane = &timeline->lanes.items[group];
    if (lane->kind != LANE_GROUP) continue;
    int64_t count = 0;
    for (Id at = group + 1; at < lane->end; at = timeline_lane(timeline, at)->end) count++;
    lane->name = arena_format(&timeline->arena, "%s: %s", lane->name, format_count(count).text);
  }
}

// The first process, or the threads of none if they come before it. Failing both: the kernel's
// threads, else the global tracks, else the CPUs.
static Id find_busiest(const Timeline *timeline) {
  Id last = NO_ID;
  for (Id at = 0; at < timeline->lanes.count; at = timeline_lane(timeline, at)->end) {
    const Lane *lane = timeline_lane(timeline, at);
    if (lane->kind == LANE_PROCESS || (lane->end > at + 1 && lane[1].kind == LANE_THREAD))
      return at;
    last = at;
  }
  return last;
}

// `size` bytes of Ids, all NO_ID.
static void *no_ids(size_t size) { return memset(xmalloc(size + 1), 0xFF, size); }

void plan_lanes(Timeline *timeline, const Contents *contents) {
  Store *store = timeline->source.store;
  timeline->process_lanes = no_ids(process_rows(store) * sizeof(Id));
  timeline->thread_lanes = no_ids(thread_rows(store) * sizeof(Id));
  timeline->track_places = no_ids(track_rows(store) * sizeof(TrackPlace));
  Planner planner = {.timeline = timeline, .store = store, .contents = *contents};
  plan_cpus(&planner);
  plan_states(&planner);
  plan_tracks(&planner);
  plan_estimated_frames(&planner);
  plan_load(&planner);
  plan_groups(&planner);
  plan_closed_lines(&planner);
  drafts_arrange(&planner.drafts, timeline);
  count_groups(timeline);
  timeline->busiest = find_busiest(timeline);
  map_free(&planner.groups);
  map_free(&planner.cpus);
  map_free(&planner.async_tracks);
}
