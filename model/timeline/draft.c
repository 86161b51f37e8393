#include "model/timeline/draft.h"

static int compare_drafts(const void *left, const void *right) {
  const Draft *a = *(const Draft *const *)left, *b = *(const Draft *const *)right;
  if (a->section != b->section) return COMPARE(a->section, b->section);
  if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
  int by_name = strverscmp(a->lane.name, b->lane.name);
  return by_name ? by_name : COMPARE(a, b);
}

// Each draft's first child and next sibling. The roots are the children of one past the last.
typedef struct {
  Id child, sibling;
} Links;

static Links *link_drafts(const Drafts *drafts) {
  VEC(const Draft *) order = {0};
  VEC_EACH (draft, drafts) vec_push(&order, draft);
  vec_sort(&order, compare_drafts);
  Links *links = NEW_ARRAY(Links, drafts->count + 1);
  for (size_t i = 0; i <= drafts->count; i++) links[i] = (Links){NO_ID, NO_ID};
  while (order.count) {
    const Draft *draft = vec_pop(&order);
    Links *parent = &links[draft->lane.parent == NO_ID ? drafts->count : draft->lane.parent];
    links[draft - drafts->items].sibling = parent->child;
    parent->child = (Id)(draft - drafts->items);
  }
  vec_free(&order);
  return links;
}

static Id renumbered(const Id *lanes, Id draft) { return draft == NO_ID ? NO_ID : lanes[draft]; }

static void renumber_tables(Timeline *timeline, const Id *lanes) {
  const Store *store = timeline->source.store;
  for (Id upid = 0; upid < process_rows(store); upid++) {
    timeline->process_lanes[upid] = renumbered(lanes, timeline->process_lanes[upid]);
  }
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    timeline->thread_lanes[utid] = renumbered(lanes, timeline->thread_lanes[utid]);
  }
  for (Id track = 0; track < track_rows(store); track++) {
    timeline->track_places[track].lane = renumbered(lanes, timeline->track_places[track].lane);
  }
}

static void add_lane(Timeline *timeline, Lane lane, Id parent) {
  lane.parent = parent;
  if (parent != NO_ID) {
    lane.depth = timeline_lane(timeline, parent)->depth + 1;
    if (lane.upid == NO_ID) lane.upid = timeline_lane(timeline, parent)->upid;
  }
  vec_push(&timeline->lanes, lane);
}

void drafts_arrange(Drafts *drafts, Timeline *timeline) {
  Links *links = link_drafts(drafts);
  Id *lanes = NEW_ARRAY(Id, drafts->count);
  for (Id at = links[drafts->count].child; at != NO_ID;) {
    lanes[at] = (Id)timeline->lanes.count;
    add_lane(timeline, drafts->items[at].lane, renumbered(lanes, drafts->items[at].lane.parent));
    Id next = links[at].child;
    for (; next == NO_ID && at != NO_ID; at = drafts->items[at].lane.parent) {
      timeline->lanes.items[lanes[at]].end = (Id)timeline->lanes.count;
      next = links[at].sibling;
    }
    at = next;
  }
  renumber_tables(timeline, lanes);
  free(lanes);
  free(links);
  VEC_EACH (draft, drafts) vec_free(&draft->outermost);
  vec_free(drafts);
}
