#ifdef TRACEDIG_LIBDW
#include "model/symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

#include "model/symbols/ranges.h"

struct ElfFile {
  Elf *elf;
  int descriptor;
  bool loaded;
  Dwarf *dwarf;
  DebugInfo *debug_info;
  size_t names_section;
  Ranges symbols;  // To the offset of the name.
};

ElfFile *elf_file_open(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return NULL;
  elf_version(EV_CURRENT);
  ElfFile *file = NEW(ElfFile);
  file->descriptor = descriptor;
  file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  if (elf_kind(file->elf) == ELF_K_ELF) return file;
  elf_file_close(file);
  return NULL;
}

void elf_file_close(ElfFile *file) {
  if (!file) return;
  vec_free(&file->symbols);
  debug_info_free(file->debug_info);
  dwarf_end(file->dwarf);
  elf_end(file->elf);
  close(file->descriptor);
  free(file);
}

void elf_file_build_id(const ElfFile *file, Buffer *out) {
  const void *bytes = NULL;
  ssize_t length = dwelf_elf_gnu_build_id(file->elf, &bytes);
  for (ssize_t i = 0; i < length; i++) buffer_format(out, "%02x", ((const uint8_t *)bytes)[i]);
}

// NULL if the file lacks the section or its contents.
static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header) {
  size_t names;
  if (elf_getshdrstrndx(elf, &names) != 0) return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    if (!gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS) continue;
    const char *found = elf_strptr(elf, names, header->sh_name);
    if (found && strcmp(found, name) == 0) return section;
  }
  return NULL;
}

ElfDetail elf_file_detail(const ElfFile *file) {
  GElf_Shdr header;
  if (find_section(file->elf, ".debug_info", &header)) return ELF_DWARF;
  return find_section(file->elf, ".symtab", &header) ? ELF_SYMBOL_TABLE : ELF_EXPORTS;
}

uint64_t elf_file_load_bias(const ElfFile *file, uint64_t offset) {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
    if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X)) continue;
    if (segment.p_filesz == segment.p_memsz) return segment.p_vaddr - segment.p_offset;
    // A file split off by --only-keep-debug has lost its offsets, so the mapping's stands in.
    uint64_t page = MAX(segment.p_align, 1);
    return offset ? segment.p_vaddr / page * page - offset / page * page : 0;
  }
  return 0;
}

static bool is_function(const GElf_Sym *symbol) {
  int type = GELF_ST_TYPE(symbol->st_info);
  return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol->st_shndx != SHN_UNDEF;
}

static void load_symbols(ElfFile *file) {
  GElf_Ehdr elf_header;
  GElf_Shdr header;
  Elf_Scn *section = find_section(file->elf, ".symtab", &header);
  if (!section) section = find_section(file->elf, ".dynsym", &header);
  if (!section || !gelf_getehdr(file->elf, &elf_header)) return;
  file->names_section = header.sh_link;
  uint64_t thumb_bit = elf_header.e_machine == EM_ARM;
  Elf_Data *data = elf_getdata(section, NULL);
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
    uint64_t start = symbol.st_value & ~thumb_bit;
    if (!is_function(&symbol) || !symbol.st_size) continue;
    vec_push(&file->symbols, (Range){start, start + symbol.st_size, symbol.st_name});
  }
  ranges_sort(&file->symbols);
}

static void load(ElfFile *file) {
  file->loaded = true;
  load_symbols(file);
  file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
  if (file->dwarf) file->debug_info = debug_info_new(file->dwarf);
}

static bool is_mangled(const char *name) { return text_starts_with(text_of(name), TEXT("_Z")); }

void elf_file_find(ElfFile *file, uint64_t address, DebugChain *chain) {
  if (!file->loaded) load(file);
  chain->count = 0;
  if (file->debug_info) debug_info_find(file->debug_info, address, chain);
  const Range *range = ranges_find(&file->symbols, address);
  const char *symbol = range ? elf_strptr(file->elf, file->names_section, range->value) : NULL;
  if (!symbol) return;
  if (!chain->count) vec_push(chain, (DebugFunction){0});
  // GCC gives a C++ function with internal linkage only its bare name in DWARF.
  const char **name = &vec_last(chain).name;
  if (!*name || (is_mangled(symbol) && !is_mangled(*name))) *name = symbol;
}
#endif
