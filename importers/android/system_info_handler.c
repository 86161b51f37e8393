// Facts about the device, as rows of `metadata`. They hold for the whole trace, so they take effect
// as soon as they are read.
#include <android.pb-c.h>
#include <ctype.h>

#include "importers/perfetto/handler.h"
#include "importers/trackers/sched.h"

enum { SYSTEM_INFO = 45 };

static void set_text(Trackers *trackers, const char *name, Text text) {
  if (text.data) metadata_set(trackers, name, value_text(text));
}

// The number that `text` starts with, or -1.
static int leading_number(Text text) {
  Text digits = {text.data, 0};
  while (digits.length < text.length && isdigit((unsigned char)text.data[digits.length])) {
    digits.length++;
  }
  int64_t number;
  return text_to_int(digits, &number) && number <= INT16_MAX ? (int)number : -1;
}

static void read_utsname(Trackers *trackers, const Android__Utsname *utsname) {
  Text release = text_of_binary(utsname->release), sysname = text_of_binary(utsname->sysname);
  set_text(trackers, "system_name", sysname);
  set_text(trackers, "system_version", BYTES_FIELD(utsname, version));
  set_text(trackers, "system_release", release);
  set_text(trackers, "system_machine", BYTES_FIELD(utsname, machine));
  int major = leading_number(text_cut(&release, '.')), minor = leading_number(release);
  if (text_equal(sysname, TEXT("Linux")) && major >= 0 && minor >= 0) {
    sched_set_kernel_version(trackers, major, minor);
  }
}

// The API level of an Android release, given by its number or, before it is out, its codename.
static int64_t sdk_of_release(Text release) {
  static const char INITIALS[] = "PQRSTUVB";
  static const int64_t LEVELS[] = {28, 29, 30, 31, 33, 34, 35, 36};
  enum { FIRST_RELEASE = 9 };
  const char *initial = release.length ? memchr(INITIALS, *release.data, COUNT_OF(LEVELS)) : NULL;
  size_t index = (size_t)(initial ? initial - INITIALS : leading_number(release) - FIRST_RELEASE);
  return index < COUNT_OF(LEVELS) ? LEVELS[index] : NO_INT;
}

// A fingerprint reads brand/product/device:release/id/incremental:type/tags.
static void read_build(Trackers *trackers, const Android__SystemInfo *info) {
  Text rest = BYTES_FIELD(info, android_build_fingerprint);
  set_text(trackers, "android_build_fingerprint", rest);
  text_cut(&rest, ':');
  Text release = text_cut(&rest, '/');
  text_cut(&rest, '/');
  Text incremental = text_cut(&rest, ':');
  if (incremental.length) set_text(trackers, "android_incremental_build", incremental);
  int64_t sdk = info->has_android_sdk_version ? info->android_sdk_version : sdk_of_release(release);
  if (sdk != NO_INT) metadata_set(trackers, "android_sdk_version", value_int(sdk));
}

#define SET_FIELD(name) set_text(trackers, #name, BYTES_FIELD(info, name))

static void read_info(Importer *importer, const Packet *packet) {
  Trackers *trackers = importer->trackers;
  const Android__SystemInfo *info =
      importer_unpack(importer, &android__system_info__descriptor, packet->payload);
  if (!info) return;
  if (info->utsname) read_utsname(trackers, info->utsname);
  read_build(trackers, info);
  SET_FIELD(tracing_service_version);
  SET_FIELD(android_soc_model);
  SET_FIELD(android_hardware_revision);
  SET_FIELD(android_storage_model);
  SET_FIELD(android_ram_model);
  SET_FIELD(android_device_manufacturer);
  if (info->has_timezone_off_mins) {
    metadata_set(trackers, "timezone_off_mins", value_int(info->timezone_off_mins));
  }
  if (info->has_system_ram_bytes) {
    metadata_set(trackers, "system_ram_bytes", value_int(info->system_ram_bytes));
  }
}

const PacketHandler system_info_handler = {.fields = {SYSTEM_INFO}, .read = read_info};
