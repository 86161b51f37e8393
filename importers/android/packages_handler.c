// The list of installed packages.
#include <android.pb-c.h>

#include "importers/perfetto/handler.h"

enum { PACKAGES_LIST = 47 };

static void free_names(void *names) { map_free(names); }

static void read_packages(Importer *importer, const Packet *packet) {
  static const StateSpec LISTED_NAMES = {sizeof(Map), free_names};
  Store *store = importer->store;
  const Android__PackagesList *list =
      importer_unpack(importer, &android__packages_list__descriptor, packet->payload);
  if (!list) return;
  if (list->parse_error) stat_set(store, STAT_packages_list_has_parse_errors, 1);
  if (list->read_error) stat_set(store, STAT_packages_list_has_read_errors, 1);
  for (size_t i = 0; i < list->n_packages; i++) {
    const Android__Package *package = list->packages[i];
    StringId name = store_intern(store, text_of_binary(package->name));
    if ((*map_slot(states_get(&importer->states, &LISTED_NAMES), name, 0))++) continue;
    Id row = package_list_add(store);
    package_list_set_package_name(store, row, name);
    package_list_set_uid(store, row, package->uid);
    package_list_set_debuggable(store, row, package->debuggable);
    package_list_set_profileable_from_shell(store, row, package->profileable_from_shell);
    package_list_set_version_code(store, row, package->version_code);
  }
}

const PacketHandler packages_handler = {.fields = {PACKAGES_LIST}, .read = read_packages};
