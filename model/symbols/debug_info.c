#ifdef TRACEDIG_LIBDW
#include "model/symbols/debug_info.h"

#include <dwarf.h>

#include "model/symbols/ranges.h"
#include "sql/base/text.h"

typedef VEC(Dwarf_Die) Dies;

typedef struct {
  Dwarf_Die die;      // Has the line table.
  Dwarf_Die content;  // Has the functions: another unit, if the DWARF is split.
  int version;
  bool indexed;
  Ranges functions;  // To indexes of DebugInfo.functions.
} Unit;

// The ranges come from the units themselves, since Clang and rustc may omit .debug_aranges.
struct DebugInfo {
  VEC(Unit) units;
  Ranges unit_ranges;
  Dies functions;
  Dies scopes;
};

// False if the entry has no code. A linker leaves what it discarded at address 0.
static bool add_ranges(Ranges *ranges, Dwarf_Die *die, uint64_t value) {
  size_t before = ranges->count;
  Dwarf_Addr base, start, end;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
    if (start > 1 && end > start) vec_push(ranges, (Range){start, end, value});
  }
  return ranges->count > before;
}

DebugInfo *debug_info_new(Dwarf *dwarf) {
  DebugInfo *info = NEW(DebugInfo);
  Dwarf_Half version;
  uint8_t type;
  Dwarf_Die die, split;
  for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, &version, &type, &die, &split) == 0;) {
    if (!die.addr || !add_ranges(&info->unit_ranges, &die, info->units.count)) continue;
    bool is_split = type == DW_UT_skeleton && split.addr;
    vec_push(&info->units,
             (Unit){.die = die, .content = is_split ? split : die, .version = version});
  }
  ranges_sort(&info->unit_ranges);
  return info;
}

void debug_info_free(DebugInfo *info) {
  if (!info) return;
  VEC_EACH (unit, &info->units) vec_free(&unit->functions);
  vec_free(&info->units);
  vec_free(&info->unit_ranges);
  vec_free(&info->functions);
  vec_free(&info->scopes);
  free(info);
}

// Functions may lie anywhere: in namespaces, in classes, in other functions.
static void index_functions(DebugInfo *info, Unit *unit) {
  Dies parents = {0};
  vec_push(&parents, unit->content);
  while (parents.count) {
    Dwarf_Die die = vec_pop(&parents);
    for (int end = dwarf_child(&die, &die); !end; end = dwarf_siblingof(&die, &die)) {
      if (dwarf_tag(&die) == DW_TAG_subprogram &&
          add_ranges(&unit->functions, &die, info->functions.count)) {
        vec_push(&info->functions, die);
      }
      if (dwarf_haschildren(&die) > 0) vec_push(&parents, die);
    }
  }
  vec_free(&parents);
  ranges_sort(&unit->functions);
  unit->indexed = true;
}

// Moves `scope` to its block or inlined call that holds `address`.
static bool descend(Dwarf_Die *scope, uint64_t address) {
  for (int end = dwarf_child(scope, scope); !end; end = dwarf_siblingof(scope, scope)) {
    if (dwarf_tag(scope) != DW_TAG_subprogram && dwarf_haspc(scope, address) > 0) return true;
  }
  return false;
}

// Sets info->scopes to the function at `address` and the calls inlined there, outermost first.
static void find_scopes(DebugInfo *info, Unit *unit, uint64_t address) {
  info->scopes.count = 0;
  if (!unit->indexed) index_functions(info, unit);
  const Range *range = ranges_find(&unit->functions, address);
  if (!range) return;
  Dwarf_Die scope = info->functions.items[range->value];
  vec_push(&info->scopes, scope);
  while (descend(&scope, address)) {
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) vec_push(&info->scopes, scope);
  }
}

static const char *string_attribute(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static const char *function_name(Dwarf_Die *die) {
  const char *name = string_attribute(die, DW_AT_linkage_name);
  if (!name) name = string_attribute(die, DW_AT_MIPS_linkage_name);
  return name ? name : string_attribute(die, DW_AT_name);
}

static DebugFunction place(Unit *unit, const char *file, uint64_t line) {
  if (!file) return (DebugFunction){0};
  const char *directory = *file == '/' ? NULL : string_attribute(&unit->die, DW_AT_comp_dir);
  // Before DWARF 5, libdw itself puts the compilation directory before files that lie in it.
  if (directory && unit->version < 5 && text_starts_with(text_of(file), text_of(directory))) {
    directory = NULL;
  }
  return (DebugFunction){.directory = directory, .file = file, .line = (uint32_t)line};
}

static DebugFunction place_of_address(Unit *unit, uint64_t address) {
  Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address);
  int number = 0;
  if (!line || dwarf_lineno(line, &number) != 0) return (DebugFunction){0};
  return place(unit, dwarf_linesrc(line, NULL, NULL), (uint64_t)number);
}

static DebugFunction place_of_call(Unit *unit, Dwarf_Die *call) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0, line = 0;
  Dwarf_Files *files = NULL;
  if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles(&unit->die, &files, NULL) != 0) {
    return (DebugFunction){0};
  }
  return place(unit, dwarf_filesrc(files, file, NULL, NULL), line);
}

void debug_info_find(DebugInfo *info, uint64_t address, DebugChain *chain) {
  chain->count = 0;
  const Range *range = ranges_find(&info->unit_ranges, address);
  if (!range) return;
  Unit *unit = &info->units.items[range->value];
  find_scopes(info, unit, address);
  DebugFunction function = place_of_address(unit, address);
  if (!info->scopes.count && function.file) vec_push(chain, function);
  while (info->scopes.count) {
    Dwarf_Die scope = vec_pop(&info->scopes);
    function.name = function_name(&scope);
    vec_push(chain, function);
    function = place_of_call(unit, &scope);
  }
}
#endif
