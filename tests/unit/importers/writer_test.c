#include "importers/builder/writer.h"

#include "importers/wire/wire.h"
#include "tests/support/testing.h"

static void assert_written(Writer *writer, Text expected) {
  assert_int_equal(writer->bytes.length, expected.length);
  assert_memory_equal(writer->bytes.data, expected.data, expected.length);
  writer_free(writer);
}

TEST(scalars_take_their_wire_forms) {
  Writer writer = {0};
  writer_uint(&writer, 1, 150);
  assert_written(&writer, TEXT("\x08\x96\x01"));
  writer_int(&writer, 16, -2);
  assert_written(&writer, TEXT("\x80\x01\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"));
  writer_double(&writer, 1, 1.0);
  assert_written(&writer, TEXT("\x09\0\0\0\0\0\0\xF0\x3F"));
  writer_float(&writer, 1, 1.0f);
  assert_written(&writer, TEXT("\x0D\0\0\x80\x3F"));
  writer_string(&writer, 1, NULL);
  writer_nonzero(&writer, 1, 0);
  writer_string(&writer, 2, "hi");
  assert_written(&writer, TEXT("\x12\x02hi"));
}

TEST(nested_lengths_hold_at_every_width) {
  static const size_t SIZES[] = {0, 1, 125, 126, 127, 128, 16381, 16383, 16384, 3000000};
  for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
    Writer writer = {0};
    writer_begin(writer_begin(&writer, 1), 2);
    for (size_t n = 0; n < SIZES[i]; n++) writer_varint(&writer, n % 100);
    writer_end_all(&writer);
    writer_int(&writer, 3, 7);
    Field outer, inner, after;
    require(wire_find(writer_text(&writer), 1, &outer) && wire_find(outer.bytes, 2, &inner));
    require(wire_find(writer_text(&writer), 3, &after));
    assert_int_equal(inner.bytes.length, SIZES[i]);
    for (size_t n = 0; n < inner.bytes.length; n++) require(inner.bytes.data[n] == (char)(n % 100));
    assert_int_equal(after.value, 7);
    writer_free(&writer);
  }
}

RUN_TESTS(cmocka_unit_test(scalars_take_their_wire_forms),
          cmocka_unit_test(nested_lengths_hold_at_every_width))
