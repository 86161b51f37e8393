// CPU samples: V8's profiles, which come in chunks, and those that name one of `stackFrames` or
// list their own stack. A frame may be defined after its use, so stacks are resolved at the end.
#include "importers/json/importer.h"
#include "importers/trackers/stack_profile.h"

typedef struct {
  Id frame;  // NO_ID until it is defined.
  Id parent;
  Id callsite;
  bool visited;
} Node;

typedef struct {
  Id node, thread;
  bool lacks_pid;
} Sample;

typedef struct {
  int64_t ts;  // Of its latest sample.
  Id thread;
} Profile;

typedef struct Samples {
  VEC(Node) nodes;
  StringPool frame_ids;
  Map node_of_key;  // By profile and node id, or by NO_ID and the id in `frame_ids`.
  VEC(Profile) profiles;
  Map profile_of_key;
  VEC(Sample) taken;
  VEC(SortItem) order;
} Samples;

void json_free_samples(Samples *samples) {
  if (!samples) return;
  vec_free(&samples->nodes);
  strings_free(&samples->frame_ids);
  map_free(&samples->node_of_key);
  vec_free(&samples->profiles);
  map_free(&samples->profile_of_key);
  vec_free(&samples->taken);
  vec_free(&samples->order);
  free(samples);
}

static Samples *samples_of(JsonImport *json) {
  if (!json->samples) {
    json->samples = NEW(Samples);
    strings_init(&json->samples->frame_ids);
  }
  return json->samples;
}

static Id add_node(Samples *samples) {
  vec_push(&samples->nodes, (Node){NO_ID, NO_ID, NO_ID, false});
  return (Id)samples->nodes.count - 1;
}

static Id find_node(Samples *samples, Id profile, uint32_t id) {
  uint64_t *node = map_slot(&samples->node_of_key, pair_key(profile, id), NO_ID);
  if (*node == NO_ID) *node = add_node(samples);
  return (Id)*node;
}

static void add_sample(Samples *samples, int64_t ts, Sample sample) {
  vec_push(&samples->order, (SortItem){signed_key(ts), (Id)samples->taken.count});
  vec_push(&samples->taken, sample);
}

static Id add_frame(JsonImport *json, StringId module, FrameSpec frame) {
  StackTracker *stacks = stack_tracker(json->trackers);
  StringId empty = store_intern(json->store, TEXT(""));
  frame.mapping = stacks_mapping(
      stacks, &(MappingSpec){.name = module ? module : empty, .build_id = empty, .upid = NO_ID});
  return stacks_frame(stacks, &frame);
}

// ---- stackFrames

// The id is a string as a key, and a string or a number anywhere else.
static Id named_node(Samples *samples, Text id) {
  return id.data ? find_node(samples, NO_ID, strings_intern(&samples->frame_ids, id)) : NO_ID;
}

void json_read_frame(JsonImport *json, Text id, JsonValue frame) {
  Samples *samples = samples_of(json);
  Id node = named_node(samples, id);
  Id parent = named_node(samples, json_raw(json_member(frame, TEXT("parent"))));
  StringId module = json_intern(json, json_member(frame, TEXT("category")));
  FrameSpec spec = {.line = NO_INT, .name = json_intern(json, json_member(frame, TEXT("name")))};
  samples->nodes.items[node] = (Node){add_frame(json, module, spec), parent, NO_ID, false};
}

// `stack` lists names or addresses, the outermost first.
static Id listed_node(JsonImport *json, JsonValue stack) {
  Samples *samples = samples_of(json);
  Id callsite = NO_ID;
  JsonValue name;
  for (JsonCursor names = json_elements(stack); json_next_element(&names, &name);) {
    StringId text = json_intern(json, name);
    FrameSpec spec = {.line = NO_INT,
                      .name = text ? text : store_intern(json->store, json_raw(name))};
    callsite =
        stacks_callsite(stack_tracker(json->trackers), callsite, add_frame(json, NO_STRING, spec));
  }
  Id node = add_node(samples);
  samples->nodes.items[node] = (Node){NO_ID, NO_ID, callsite, true};
  return node;
}

void json_read_sample_event(JsonImport *json, int64_t ts, Id thread, JsonValue frame_id,
                            JsonValue stack) {
  Samples *samples = samples_of(json);
  Id node = frame_id.token ? named_node(samples, json_raw(frame_id)) : listed_node(json, stack);
  add_sample(samples, ts, (Sample){node, thread, false});
}

void json_read_sample(JsonImport *json, JsonValue sample) {
  JsonValue pid = json_member(sample, TEXT("pid"));
  int64_t ts = json_time(json_member(sample, TEXT("ts")));
  if (ts == NO_INT) {
    stat_count(json->store, STAT_json_sample_dropped);
    return;
  }
  json_read_sample_event(json, ts, json_find_thread(json, pid, json_member(sample, TEXT("tid"))),
                         json_member(sample, TEXT("sf")), json_member(sample, TEXT("stack")));
  vec_last(&json->samples->taken).lacks_pid = !pid.token;
}

// ---- V8

static Id v8_node(Samples *samples, Id profile, JsonValue id) {
  return id.token ? find_node(samples, profile, (uint32_t)json_integer(id, 0)) : NO_ID;
}

// V8 counts lines from 0.
static Id v8_frame(JsonImport *json, JsonValue call) {
  StringId name = json_intern(json, json_member(call, TEXT("functionName")));
  StringId url = json_intern(json, json_member(call, TEXT("url")));
  int64_t line = json_integer(json_member(call, TEXT("lineNumber")), -1);
  FrameSpec spec = {.line = url && line >= 0 ? add_clamped(line, 1) : NO_INT,
                    .name = name ? name : store_intern(json->store, TEXT("(anonymous)")),
                    .file = url};
  return add_frame(json, url, spec);
}

static void define_v8_node(JsonImport *json, Id profile, JsonValue definition) {
  Samples *samples = json->samples;
  Id node = v8_node(samples, profile, json_member(definition, TEXT("id")));
  Id parent = v8_node(samples, profile, json_member(definition, TEXT("parent")));
  if (node == NO_ID) return;
  samples->nodes.items[node].frame = v8_frame(json, json_member(definition, TEXT("callFrame")));
  if (parent != NO_ID) samples->nodes.items[node].parent = parent;
  JsonValue id;
  JsonCursor children = json_elements(json_member(definition, TEXT("children")));
  while (json_next_element(&children, &id)) {
    Id child = v8_node(samples, profile, id);
    samples->nodes.items[child].parent = node;
  }
}

// The first event of a profile is on the thread that is sampled; its chunks may be on another.
static Id find_profile(JsonImport *json, const JsonEvent *event, int64_t ts, bool starts) {
  Samples *samples = samples_of(json);
  uint64_t key = event->id + json->threads.items[event->thread].upid;
  uint64_t *profile = map_slot(&samples->profile_of_key, key, NO_ID);
  if (starts || *profile == NO_ID) {
    *profile = samples->profiles.count;
    vec_push(&samples->profiles, (Profile){ts, event->thread});
  }
  return (Id)*profile;
}

void json_apply_profile(JsonImport *json, const JsonEvent *event, int64_t ts) {
  JsonValue data = json_member(json_kept_args(json, event), TEXT("data")), value, delta;
  JsonValue chunk = json_member(data, TEXT("cpuProfile"));
  int64_t start = json_time(json_member(data, TEXT("startTime")));
  Id index = find_profile(json, event, start == NO_INT ? ts : start, start != NO_INT);
  JsonCursor nodes = json_elements(json_member(chunk, TEXT("nodes")));
  while (json_next_element(&nodes, &value)) define_v8_node(json, index, value);

  Samples *samples = json->samples;
  Profile *profile = &samples->profiles.items[index];
  JsonCursor ids = json_elements(json_member(chunk, TEXT("samples")));
  JsonCursor deltas = json_elements(json_member(data, TEXT("timeDeltas")));
  while (json_next_element(&ids, &value)) {
    if (!json_next_element(&deltas, &delta) || json_time(delta) == NO_INT) {
      stat_count(json->store, STAT_json_sample_dropped);
      continue;
    }
    profile->ts = add_clamped(profile->ts, json_time(delta));
    add_sample(samples, profile->ts,
               (Sample){v8_node(samples, index, value), profile->thread, false});
  }
}

// ---- Rows

// NO_ID if the node was never defined. A chain of parents is cut where it loops or breaks.
static Id callsite_of(JsonImport *json, Id leaf, IdVec *path) {
  Node *nodes = json->samples->nodes.items;
  Id at = leaf;
  for (; at != NO_ID && !nodes[at].visited && nodes[at].frame != NO_ID; at = nodes[at].parent) {
    nodes[at].visited = true;
    vec_push(path, at);
  }
  for (Id parent = at == NO_ID ? NO_ID : nodes[at].callsite; path->count;) {
    Node *node = &nodes[vec_pop(path)];
    parent = node->callsite = stacks_callsite(stack_tracker(json->trackers), parent, node->frame);
  }
  return nodes[leaf].callsite;
}

// A sample that gives only a tid is of the thread that has events under that tid.
static void find_processes(JsonImport *json) {
  Map thread_of_tid = {0};
  for (Id thread = 0; thread < json->threads.count; thread++) {
    const JsonThread *known = &json->threads.items[thread];
    if (known->pid) map_put(&thread_of_tid, (uint64_t)known->tid, thread);
  }
  VEC_EACH (sample, &json->samples->taken) {
    uint64_t tid = (uint64_t)json->threads.items[sample->thread].tid;
    if (sample->lacks_pid) sample->thread = (Id)map_get(&thread_of_tid, tid, sample->thread);
    json->threads.items[sample->thread].has_events = true;
  }
  map_free(&thread_of_tid);
}

void json_write_samples(JsonImport *json) {
  Samples *samples = json->samples;
  Store *store = json->store;
  if (!samples) return;
  find_processes(json);
  sort_items(samples->order.items, samples->order.count);
  IdVec path = {0};
  VEC_EACH (item, &samples->order) {
    const Sample *sample = &samples->taken.items[item->id];
    Id callsite = callsite_of(json, sample->node, &path);
    if (callsite == NO_ID) {
      stat_count(store, STAT_json_sample_dropped);
      continue;
    }
    Id row = cpu_profile_stack_sample_add(store);
    cpu_profile_stack_sample_set_ts(store, row, json_time_of(json, *item));
    cpu_profile_stack_sample_set_callsite_id(store, row, callsite);
    cpu_profile_stack_sample_set_utid(store, row, json_bind_thread(json, sample->thread)->utid);
  }
  vec_free(&path);
}
