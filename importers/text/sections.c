#include "importers/text/sections.h"

#include "importers/input/expander.h"

Sections sections_open(Trackers *trackers, KernelText *text, Progress *progress) {
  return (Sections){.store = trackers->store,
                    .text = text,
                    .progress = progress,
                    .json = json_new(trackers, text, progress)};
}

void sections_free(Sections *sections) {
  json_free(sections->json);
  buffer_free(&sections->held);
  buffer_free(&sections->packed);
}

static SectionKind kind_of(Text bytes) {
  Text start = text_trim(bytes), first = text_trim(text_cut(&start, '\n'));
  Line line;
  if (!first.length) return SECTION_BLANK;
  if (text_equal(first, TEXT("PROCESS DUMP"))) return SECTION_PROCESSES;
  if (text_ends_with(first, TEXT("DUMP"))) return SECTION_IGNORED;  // Of cgroups, or of memory.
  bool is_json = *first.data == '{' || (*first.data == '[' && !line_parse(first, &line));
  return is_json ? SECTION_JSON : SECTION_KERNEL;
}

void sections_read(Sections *sections, Text bytes) {
  if (!sections->kind) sections->kind = kind_of(bytes);
  if (sections->kind == SECTION_KERNEL) {
    kernel_text_read(sections->text, bytes);
  } else if (sections->kind == SECTION_PROCESSES || sections->kind == SECTION_JSON) {
    buffer_add(&sections->held, bytes);
  }
}

void sections_read_packed(Sections *sections, Text digits) {
  buffer_add(&sections->packed, digits);
}

// In place. Whatever is no digit is passed over.
static void decode_base64(Buffer *buffer) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  uint8_t values[UINT8_MAX + 1] = {0};  // One more than each digit's.
  for (uint8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = i + 1;
  size_t length = 0;
  unsigned bits = 0, count = 0;
  for (size_t i = 0; i < buffer->length; i++) {
    unsigned value = values[(uint8_t)buffer->data[i]];
    if (!value) continue;
    bits = bits << 6 | (value - 1);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    buffer->data[length++] = (char)(bits >> count);
  }
  buffer_truncate(buffer, length);
}

// False unless all of it could be read.
static bool unpack(Sections *sections) {
  enum { STEP = 1 << 18 };
  decode_base64(&sections->packed);
  sections->packed_size += sections->packed.length;
  Expander *expander = expander_new(CODEC_DEFLATE, buffer_text(&sections->packed));
  Buffer piece = {0};
  ExpandStatus status = EXPAND_MORE;
  while (status == EXPAND_MORE && !sections->unpacks_too_far &&
         !progress_cancelled(sections->progress)) {
    buffer_truncate(&piece, 0);
    status = expander_read(expander, &piece, STEP);
    sections->unpacked_size += piece.length;
    sections->unpacks_too_far = !is_sane_ratio(sections->packed_size, sections->unpacked_size);
    sections_read(sections, buffer_text(&piece));
  }
  if (status == EXPAND_DAMAGED) stat_count(sections->store, STAT_text_section_damaged);
  buffer_free(&piece);
  expander_free(expander);
  buffer_free(&sections->packed);
  return status == EXPAND_DONE;
}

// systrace logs its own doings, by the clock of the computer that it ran on.
static bool is_recorders_log(Text json) {
  return text_contains(json, TEXT("\"clock-domain\": \"SYSTRACE\""));
}

void sections_end(Sections *sections, bool cut) {
  if (text_trim(buffer_text(&sections->packed)).length) cut = !unpack(sections);
  Text held = buffer_text(&sections->held);
  if (sections->kind == SECTION_KERNEL) {
    kernel_text_end(sections->text, cut);
  } else if (sections->kind == SECTION_PROCESSES) {
    while (cut && held.length && !text_ends_with(held, TEXT("\n"))) held.length--;
    kernel_text_add_processes(sections->text, held);
  } else if (sections->kind == SECTION_JSON && !is_recorders_log(held)) {
    json_read(sections->json, held, sections->offset, true);
  }
  buffer_free(&sections->held);
  sections->kind = SECTION_BLANK;
}

void sections_apply(Sections *sections) {
  json_shift(sections->json, kernel_text_clock_lead(sections->text));
  json_apply(sections->json);
}
