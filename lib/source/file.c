#include "source/file.h"

#include <dwarf.h>

#include "source/relocate.h"
#include "source/sections.h"
#include "source/shared.h"

// Stands for the address of a name that several sections have.
#define AMBIGUOUS UINT64_MAX

struct error *libdw_error(void)
{
	return error_create("%s", dwarf_errmsg(-1));
}

static bool has_dwarf(Elf *elf)
{
	for (struct section_walk walk = { .elf = elf }; section_walk_next(&walk);)
		if (span_is(dwarf_section_kind(walk.name), "info"))
			return walk.header.sh_type != SHT_NOBITS && walk.header.sh_size;
	return false;
}

static struct error *note_code(struct debug_file *file, const struct section_walk *walk)
{
	const uint64_t start = walk->header.sh_addr;
	if (file->relocated) {
		uint32_t entry;
		bool added;
		TRY(dict_add(&file->section_addresses, walk->name, &entry, &added));
		*(uint64_t *)dict_value(&file->section_addresses, entry) =
			added ? start : AMBIGUOUS;
	}
	return range_map_add(&file->code, start, start + walk->header.sh_size,
			     (uint32_t)elf_ndxscn(walk->section));
}

// libdw has unpacked every section that it can, and ignores the rest.
static struct error *note_dwarf(struct debug_file *file, const struct section_walk *walk)
{
	if (walk->header.sh_flags & SHF_COMPRESSED)
		return error_create(
			"%.*s is damaged, or compressed in a way that this libelf lacks; "
			"try objcopy --decompress-debug-sections",
			SPAN_SHOWN(walk->name));
	file->dwarf_size += walk->header.sh_size;
	const struct span kind = dwarf_section_kind(walk->name);
	struct span *bytes = span_is(kind, "line")     ? &file->lines :
			     span_is(kind, "str")      ? &file->strings :
			     span_is(kind, "line_str") ? &file->line_strings :
							 NULL;
	const Elf_Data *data = bytes ? elf_getdata(walk->section, NULL) : NULL;
	if (data && data->d_buf)
		*bytes = (struct span){ data->d_buf, data->d_size };
	return NULL;
}

static struct error *note_sections(struct debug_file *file, Elf *elf)
{
	for (struct section_walk walk = { .elf = elf }; section_walk_next(&walk);) {
		if (walk.header.sh_flags & SHF_EXECINSTR)
			TRY(note_code(file, &walk));
		else if (is_needed_dwarf_section(walk.name))
			TRY(note_dwarf(file, &walk));
	}
	return range_map_finish(&file->code);
}

// All are made here, since making one changes the Elf.
static struct error *make_readers(struct debug_file *file, Elf *elf,
				  const struct source_options *options)
{
	for (const uint32_t wanted = thread_count(); file->reader_count < wanted;) {
		struct debug_reader *reader = &file->readers[file->reader_count++];
		pthread_mutex_init(&reader->lock, NULL);
		reader->main = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
		if (!reader->main)
			return error_first(note_sections(file, elf), libdw_error());
		if (reader == file->readers)
			TRY(find_shared_file(reader->main, options, &file->shared));
		if (file->shared)
			reader->shared =
				dwarf_begin_elf(object_elf(file->shared), DWARF_C_READ, NULL);
		if (reader->shared)
			dwarf_setalt(reader->main, reader->shared);
	}
	return NULL;
}

struct error *debug_file_init(struct debug_file *file, Elf *elf,
			      const struct source_options *options)
{
	file->section_addresses = DICT_OF(uint64_t);
	GElf_Ehdr header;
	if (!elf || !gelf_getehdr(elf, &header) || !has_dwarf(elf))
		return NULL;
	file->order = header.e_ident[EI_DATA] == ELFDATA2MSB ? ORDER_BIG : ORDER_LITTLE;
	if (header.e_type == ET_REL)
		TRY(relocate_dwarf(elf, &file->relocated, &elf));
	if (!elf)
		return NULL;
	TRY(make_readers(file, elf, options));
	return note_sections(file, elf);
}

void debug_file_deinit(struct debug_file *file)
{
	for (uint32_t i = 0; i < file->reader_count; i++) {
		dwarf_end(file->readers[i].main);
		dwarf_end(file->readers[i].shared);
	}
	object_release(&file->shared);
	dwfl_end(file->relocated);
	range_map_deinit(&file->code);
	dict_deinit(&file->section_addresses);
}

bool debug_file_place(const struct debug_file *file, struct span section, uint64_t *address)
{
	if (!file->relocated)
		return debug_file_has_code_at(file, *address);
	const uint32_t entry = dict_find(&file->section_addresses, section);
	if (entry == DICT_ABSENT)
		return false;
	const uint64_t start = *(const uint64_t *)dict_value(&file->section_addresses, entry);
	return start != AMBIGUOUS && !__builtin_add_overflow(*address, start, address) &&
	       range_map_find(&file->code, *address) == range_map_find(&file->code, start);
}

struct debug_reader *debug_file_borrow(struct debug_file *file)
{
	for (uint32_t i = 0; i < file->reader_count; i++)
		if (pthread_mutex_trylock(&file->readers[i].lock) == 0)
			return &file->readers[i];
	pthread_mutex_lock(&file->readers[0].lock);
	return &file->readers[0];
}

void debug_reader_return(struct debug_reader **reader)
{
	pthread_mutex_unlock(&(*reader)->lock);
}

struct error *debug_file_add_ranges(const struct debug_file *file, Dwarf_Die *die, uint32_t value,
				    struct range_map *map, uint64_t *ranges_read)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;
	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		// Forged entries that share one long list would take quadratic time and memory.
		if (++*ranges_read > file->dwarf_size)
			return error_create("there are more address ranges than bytes");
		if (debug_file_has_code_at(file, start))
			TRY(range_map_add(map, start, end, value));
	}
	return next < 0 ? libdw_error() : NULL;
}

static bool is_at_hand(const struct debug_reader *reader, Dwarf_Attribute *attribute)
{
	switch (dwarf_whatform(attribute)) {
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
	case DW_FORM_ref_sup4:
	case DW_FORM_ref_sup8:
	case DW_FORM_strp_sup:
		return reader->shared && dwarf_cu_getdwarf(attribute->cu) == reader->main;
	default:
		return true;
	}
}

const char *debug_reader_string(const struct debug_reader *reader, Dwarf_Attribute *attribute)
{
	return attribute && is_at_hand(reader, attribute) ? dwarf_formstring(attribute) : NULL;
}

bool debug_reader_follow(const struct debug_reader *reader, Dwarf_Attribute *attribute,
			 Dwarf_Die *target)
{
	return attribute && is_at_hand(reader, attribute) && dwarf_formref_die(attribute, target);
}
