#include "model/callstacks/function_names.h"

#include <ctype.h>
#include <strings.h>

#include "sql/base/numbers.h"

static bool is_word(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

// The length of the bracketed group that starts `text`; 0 if it never closes.
static size_t group_length(Text text) {
  char open = text.data[0];
  int close = open == '<' ? '>' : open == '(' ? ')' : open == '[' ? ']' : '}';
  size_t depth = 0;
  for (size_t i = 0; i < text.length; i++) {
    bool arrow = close == '>' && i && text.data[i - 1] == '-';
    if (text.data[i] == open) depth++;
    if (text.data[i] == close && !arrow && --depth == 0) return i + 1;
  }
  return 0;
}

// The length of "operator<<", "operator()" or "operator new[]" at the start of `text`, else 0.
static size_t operator_length(Text text) {
  size_t at = strlen("operator");
  if (!text_starts_with(text, TEXT("operator")) || at == text.length) return 0;
  if (is_word(text.data[at])) return 0;
  if (text_starts_with(text_skip(text, at), TEXT("()"))) return at + 2;
  const char *stops = text.data[at] == ' ' ? "(<" : "( ";
  while (at < text.length && !strchr(stops, text.data[at])) at++;
  return at + text_starts_with(text_skip(text, at), TEXT(" <"));
}

// Appends the short form of the group that starts `rest`, and gives the group's length.
static size_t add_group(Buffer *out, Text rest, bool starts_name) {
  size_t length = group_length(rest);
  if (!length) length = rest.length;
  bool kept = rest.data[0] == '[' || rest.data[0] == '{' || starts_name;
  if (text_starts_with(rest, TEXT("(anonymous namespace)::"))) return length + 2;
  if (text_starts_with(rest, TEXT("[abi:"))) return length;
  if (text_starts_with(rest, TEXT("{lambda"))) {
    buffer_add_string(out, "{lambda}");
  } else if (kept) {
    buffer_append(out, rest.data, length);
  } else {
    buffer_add_string(out, rest.data[0] == '<' ? "<>" : "()");
  }
  return length;
}

void function_add_bare_name(Buffer *out, Text name) {
  size_t start = out->length;
  bool called = false;  // Whether a parameter list has passed.
  if (!text_contains(name, TEXT("(")) && !text_contains(name, TEXT("<"))) {
    buffer_add(out, name);
    return;
  }
  for (Text rest = name; rest.length;) {
    char byte = rest.data[0];
    size_t length = rest.data == name.data || !is_word(rest.data[-1]) ? operator_length(rest) : 0;
    if (length) {
      buffer_append(out, rest.data, length);
    } else if (byte && strchr("<([{", byte)) {
      size_t before = out->length;
      length = add_group(out, rest, byte == '<' && (before == start || rest.data[-1] == '.'));
      called |= byte == '(' && before > start && out->length > before;
    } else if (byte != ' ') {
      buffer_add_byte(out, byte);
    } else if (text_starts_with(rest, TEXT(" const::"))) {
      length = strlen(" const");
    } else if (called) {
      break;  // Qualifiers and clone suffixes follow.
    } else {
      buffer_truncate(out, start);  // That was the return type.
    }
    rest = text_skip(rest, MAX(length, 1));
  }
  if (out->length == start) buffer_add(out, name);
}

static bool starts_with_any(Text name, const char *const *prefixes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (text_starts_with(name, text_of(prefixes[i]))) return true;
  }
  return false;
}

bool function_is_profiler(Text name) {
  static const char *const prefixes[] = {
      "perfetto::profiling::Client::",
      "perfetto::profiling::wrap_",
      "AHeapProfile_",
      "RecordMalloc",
      "heapprofd_",
      "wrap_malloc",
      "wrap_calloc",
      "wrap_realloc",
      "wrap_memalign",
      "wrap_posix_memalign",
  };
  return starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

// The function's own name, without its scopes, template arguments and parameters.
static Text last_word(Text name) {
  size_t end = name.length;
  while (end && !is_word(name.data[end - 1])) end--;
  size_t start = end;
  while (start && is_word(name.data[start - 1])) start--;
  return (Text){name.data + start, end - start};
}

static bool contains_caseless(Text text, const char *part) {
  size_t length = strlen(part);
  for (size_t at = 0; at + length <= text.length; at++) {
    if (strncasecmp(text.data + at, part, length) == 0) return true;
  }
  return false;
}

bool function_is_allocator(Text name) {
  static const char *const prefixes[] = {
      "operator new",  "std::",          "__gnu_cxx::",    "alloc::",       "<alloc::",
      "__rust_",       "__rdl_",         "scudo",          "je_",           "tc_new",
      "aligned_alloc", "valloc",         "pvalloc",        "kmem_cache_",   "_IO_doallocbuf",
      "g_slice_alloc", "_IO_file_doall", "PyType_Generic", "_PyObject_GC_",
  };
  static const char *const parts[] = {"malloc",   "calloc", "realloc", "zalloc",
                                      "memalign", "strdup", "strndup"};
  if (starts_with_any(name, prefixes, COUNT_OF(prefixes))) return true;
  Text word = last_word(name);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    // "prealloc" and "preallocate" are the caller's own decision, not realloc.
    if (contains_caseless(word, parts[i])) return !contains_caseless(word, "prealloc");
  }
  return function_is_profiler(name);
}
