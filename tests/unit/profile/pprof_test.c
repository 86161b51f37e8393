#include "importers/pprof/pprof.h"

#include <zlib.h>

#include "importers/wire/wire.h"
#include "sql/base/vec.h"
#include "tests/support/testing.h"

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING_TABLE, FIELD_COUNT };

typedef struct {
  Buffer bytes;
  VEC(Text) fields[FIELD_COUNT];
} Profile;

static Profile finish_and_read(Pprof *pprof) {
  Buffer file = {0};
  pprof_finish(pprof, &file);
  assert_true(text_starts_with(buffer_text(&file), TEXT("\x1F\x8B")));
  gzFile input = gzopen(temporary_file("profile.pb.gz", buffer_text(&file)), "rb");
  Profile profile = {0};
  char chunk[4096];
  for (int length; (length = gzread(input, chunk, sizeof chunk)) > 0;) {
    buffer_append(&profile.bytes, chunk, (size_t)length);
  }
  assert_int_equal(gzclose(input), Z_OK);
  Wire wire = wire_of(buffer_text(&profile.bytes));
  for (Field field; wire_next(&wire, &field);) {
    require(field.number < FIELD_COUNT);
    vec_push(&profile.fields[field.number], field.bytes);
  }
  assert_true(wire_done(wire));
  buffer_free(&file);
  return profile;
}

static void profile_free(Profile *profile) {
  for (size_t i = 0; i < FIELD_COUNT; i++) vec_free(&profile->fields[i]);
  buffer_free(&profile->bytes);
}

static Field field_of(Text message, uint32_t number) {
  Field field;
  require(wire_find(message, number, &field));
  return field;
}

static Text entry(const Profile *profile, int kind, uint64_t index) {
  require(index < profile->fields[kind].count);
  return profile->fields[kind].items[index];
}

// Appends "function mapping file:line;".
static void describe_location(const Profile *profile, uint64_t id, Buffer *out) {
  Text location = entry(profile, LOCATION, id - 1), line = field_of(location, 4).bytes;
  Text function = entry(profile, FUNCTION, field_of(line, 1).value - 1);
  Text mapping = entry(profile, MAPPING, field_of(location, 2).value - 1);
  assert_int_equal(field_of(location, 1).value, id);
  Text name = entry(profile, STRING_TABLE, field_of(function, 2).value);
  Text path = entry(profile, STRING_TABLE, field_of(mapping, 5).value);
  Text file = entry(profile, STRING_TABLE, field_of(function, 4).value);
  buffer_format(out, "%.*s %.*s %.*s:%d;", TEXT_ARGS(name), TEXT_ARGS(path), TEXT_ARGS(file),
                (int)field_of(line, 2).value);
}

TEST(samples_read_back_with_their_stacks_and_signed_values) {
  enum { SAMPLES = 50000 };  // Enough to be compressed in several pieces.
  Pprof *pprof = pprof_new();
  pprof_add_measure(pprof, "inuse_space", "bytes");
  Id stack[] = {
      pprof_add_location(pprof, (PprofLocation){TEXT("gr\xFFw"), TEXT("/lib/a.so"), TEXT(""), 3}),
      pprof_add_location(pprof, (PprofLocation){TEXT("main"), TEXT("/app"), TEXT("main.c"), 9}),
      pprof_add_location(pprof, (PprofLocation){TEXT("main"), TEXT("/app"), TEXT("main.c"), 4}),
  };
  for (int64_t i = 1; i <= SAMPLES; i++) pprof_add_sample(pprof, stack, 3, (int64_t[]){-i});
  Profile profile = finish_and_read(pprof);

  assert_int_equal(entry(&profile, STRING_TABLE, 0).length, 0);
  Text unit = entry(&profile, STRING_TABLE, field_of(entry(&profile, SAMPLE_TYPE, 0), 2).value);
  assert_true(text_equal(unit, TEXT("bytes")));
  assert_int_equal(profile.fields[FUNCTION].count, 2);
  Text sample = entry(&profile, SAMPLE, SAMPLES - 1);
  Buffer found = {0};
  uint64_t value = 0;
  for (Wire ids = wire_of(field_of(sample, 1).bytes); wire_varint(&ids, &value);) {
    describe_location(&profile, value, &found);
  }
  assert_string_equal(buffer_string(&found),
                      "gr\uFFFDw /lib/a.so :3;main /app main.c:9;main /app main.c:4;");
  Wire values = wire_of(field_of(sample, 2).bytes);
  assert_true(wire_varint(&values, &value));
  assert_int_equal((int64_t)value, -SAMPLES);
  buffer_free(&found);
  profile_free(&profile);
}

RUN_TESTS(cmocka_unit_test(samples_read_back_with_their_stacks_and_signed_values))
