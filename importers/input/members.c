#include "importers/input/members.h"

// Of the names in a message, which is one line.
enum { LONGEST_LIST = 1500, MOST_OTHERS = 5 };

void packed_traces_free(PackedTraces *members) {
  VEC_EACH (member, members) free(member->name);
  vec_free(members);
}

void members_prefix(PackedTraces *members, const char *outer) {
  VEC_EACH (member, members) {
    char *inner = member->name;
    member->name = xformat("%s/%s", outer, inner);
    free(inner);
  }
}

// Adds a name to a list, unless that is long enough.
static bool list_name(Buffer *list, const char *name) {
  if (list->length + strlen(name) > LONGEST_LIST) return false;
  if (list->length) buffer_add_string(list, ", ");
  buffer_add_shell_word(list, name);
  return true;
}

bool members_ask(const PackedTraces *choices, const char *missed, Error *error) {
  Buffer list = {0};
  size_t listed = 0;
  while (listed < choices->count && list_name(&list, choices->items[listed].name)) listed++;
  if (listed < choices->count) buffer_format(&list, " and %zu more", choices->count - listed);
  if (missed) {
    error_set(error, "the archive has no one file named %.200s; --member takes %s", missed,
              list.data);
  } else {
    error_set(error, "the archive holds %zu traces; choose one with --member NAME: %s",
              choices->count, list.data);
  }
  buffer_free(&list);
  return false;
}

static bool refuse_other_files(const ArchiveEntries *entries, const Store *store, Error *error) {
  if (!entries->count) return FAIL(error, "the archive is empty, or cut short at its start");
  VEC_EACH (entry, entries) {
    if (entry->encrypted)
      return FAIL(error, "the archive is encrypted; unpack it and give the trace inside");
  }
  Buffer list = {0};
  size_t listed = 0;
  while (listed < MIN(entries->count, MOST_OTHERS) &&
         list_name(&list, entries->items[listed].member.name))
    listed++;
  if (listed < entries->count) buffer_format(&list, " and %zu more", entries->count - listed);
  const char *fault = stat_get(store, STAT_gzip_damaged) || stat_get(store, STAT_archive_damaged)
                          ? "is damaged, and what can be read "
                      : stat_get(store, STAT_trace_truncated) ? "is cut short, and what is left "
                                                              : "";
  error_set(error, "the archive %sholds no trace, only %s", fault, list.data);
  buffer_free(&list);
  return false;
}

// Gives how many files have the name, as their whole path or else as its end.
static size_t find_named(const ArchiveEntries *entries, const char **name, size_t *index) {
  Text wanted = text_of(strncmp(*name, "./", 2) == 0 ? *name + 2 : *name);
  size_t count = 0;
  // Of files with one path, the last is what unpacking would leave.
  for (size_t i = entries->count; i--;) {
    const ArchiveEntry *entry = &entries->items[i];
    Text path = text_of(entry->member.name);
    bool inside = entry->kind == ENTRY_ARCHIVE && text_starts_with(wanted, path) &&
                  wanted.data[path.length] == '/';
    if (inside || text_equal(path, wanted)) {
      *name = inside ? wanted.data + path.length + 1 : NULL;
      *index = i;
      return 1;
    }
    if (path.length > wanted.length && text_ends_with(path, wanted) &&
        path.data[path.length - wanted.length - 1] == '/') {
      *index = i;
      count++;
    }
  }
  if (count == 1) *name = NULL;
  return count;
}

// Archives inside come last, since a bug report is full of them.
static EntryKind kind_on_offer(const ArchiveEntries *entries) {
  bool found[ENTRY_SYMBOLS + 1] = {0};
  VEC_EACH (entry, entries) found[entry->kind] = true;
  return found[ENTRY_TRACE]         ? ENTRY_TRACE
         : found[ENTRY_MAYBE_TRACE] ? ENTRY_MAYBE_TRACE
                                    : ENTRY_ARCHIVE;
}

bool members_choose(const ArchiveEntries *entries, Unwrapping *unwrapping, size_t *index) {
  if (unwrapping->member && find_named(entries, &unwrapping->member, index) == 1) return true;
  PackedTraces *choices = &unwrapping->choices;
  EntryKind kind = kind_on_offer(entries);
  VEC_EACH (entry, entries) {
    if (entry->kind != kind) continue;
    vec_push(choices, entry->member);
    vec_last(choices).name = xstrdup(entry->member.name);
    *index = (size_t)(entry - entries->items);
  }
  if (!choices->count) return refuse_other_files(entries, unwrapping->store, unwrapping->error);
  bool wanted = kind == ENTRY_ARCHIVE || (!unwrapping->member && !unwrapping->only_lists);
  if (choices->count > 1 || !wanted)
    return members_ask(choices, unwrapping->member, unwrapping->error);
  packed_traces_free(choices);
  return true;
}
