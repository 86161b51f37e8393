#include "tests/support/wrappers.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>
#include <zstd.h>

#include "tests/support/testing.h"

static void add_deflated(Buffer *out, Text bytes, int window_bits) {
  z_stream stream = {0};
  require(deflateInit2(&stream, 1, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  uInt room = (uInt)deflateBound(&stream, bytes.length);
  buffer_reserve(out, room);
  stream.next_in = (Bytef *)bytes.data;
  stream.avail_in = (uInt)bytes.length;
  stream.next_out = (Bytef *)out->data + out->length;
  stream.avail_out = room;
  require(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  buffer_truncate(out, out->length + stream.total_out);
  deflateEnd(&stream);
}

void add_gzip(Buffer *out, Text bytes) { add_deflated(out, bytes, MAX_WBITS + 16); }

void add_zlib(Buffer *out, Text bytes) { add_deflated(out, bytes, MAX_WBITS); }

void add_zstd(Buffer *out, Text bytes) {
  size_t room = ZSTD_compressBound(bytes.length);
  buffer_reserve(out, room);
  buffer_truncate(
      out, out->length + ZSTD_compress(out->data + out->length, room, bytes.data, bytes.length, 1));
}

static la_ssize_t append(struct archive *archive, void *out, const void *bytes, size_t length) {
  (void)archive;
  buffer_append(out, bytes, length);
  return (la_ssize_t)length;
}

void add_archive(Buffer *out, Packing packing, const PackedFile *files, size_t count) {
  struct archive *archive = archive_write_new();
  (packing == PACK_ZIP ? archive_write_set_format_zip
                       : archive_write_set_format_pax_restricted)(archive);
  archive_write_set_bytes_in_last_block(archive, 1);
  require(archive_write_open(archive, out, NULL, append, NULL) == ARCHIVE_OK);
  for (const PackedFile *file = files; file < files + count; file++) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, file->name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)file->content.length);
    require(archive_write_header(archive, entry) == ARCHIVE_OK);
    archive_write_data(archive, file->content.data, file->content.length);
    archive_entry_free(entry);
  }
  require(archive_write_free(archive) == ARCHIVE_OK);
}
