#include "source/file.h"

#include <dwarf.h>

#include "source/relocate.h"
#include "source/shared.h"

// Stands for the address of a name that several sections have.
#define AMBIGUOUS UINT64_MAX

struct error *libdw_error(void)
{
	return error_create("%s", dwarf_errmsg(-1));
}

// All that lines and inlined functions are read from, the largest first.
static const char *const read_kinds[] = { "info",        "line",    "str",      "ranges",
					  "rnglists",    "abbrev",  "line_str", "addr",
					  "str_offsets", "aranges", NULL };

static struct error *note_address(struct debug_file *file, const struct elf_section *section)
{
	uint32_t entry;
	bool added;
	TRY(dict_add(&file->section_addresses, section->name, &entry, &added));
	*(uint64_t *)dict_value(&file->section_addresses, entry) =
		added ? section->header.sh_addr : AMBIGUOUS;
	return NULL;
}

static struct error *note_code(struct debug_file *file, const struct elf_file *elf)
{
	for (uint32_t i = 1; i < elf->section_count; i++) {
		const GElf_Shdr *header = &elf->sections[i].header;
		if (!(header->sh_flags & SHF_EXECINSTR))
			continue;
		if (file->relocated)
			TRY(note_address(file, &elf->sections[i]));
		TRY(range_map_add(&file->code, header->sh_addr, header->sh_addr + header->sh_size,
				  i));
	}
	return range_map_finish(&file->code);
}

// As libdw sees them, which in a relocated image differs from the file.
static struct span contents_of(const struct dwarf_image *image, const char *kind)
{
	const struct elf_section *section = dwarf_section(image->file, kind);
	Elf_Data *data = NULL;
	if (section)
		error_destroy(elf_section_data(image->file, section, &data));
	return data && data->d_buf ? (struct span){ data->d_buf, data->d_size } : SPAN("");
}

static void note_dwarf(struct debug_file *file)
{
	file->lines = contents_of(&file->image, "line");
	file->strings = contents_of(&file->image, "str");
	file->line_strings = contents_of(&file->image, "line_str");
	file->aranges = contents_of(&file->image, "aranges");
	for (const char *const *kind = read_kinds; *kind; kind++)
		file->dwarf_size += contents_of(&file->image, *kind).size;
}

// All are made here, since making one changes the Elf.
static struct error *make_readers(struct debug_file *file)
{
	for (const uint32_t wanted = thread_count(); file->reader_count < wanted;) {
		struct debug_reader *reader = &file->readers[file->reader_count++];
		pthread_mutex_init(&reader->lock, NULL);
		reader->main = dwarf_image_open(&file->image);
		if (!reader->main)
			return libdw_error();
		reader->shared = dwarf_image_open(&file->shared_image);
		if (reader->shared)
			dwarf_setalt(reader->main, reader->shared);
	}
	return NULL;
}

struct error *debug_file_init(struct debug_file *file, const struct elf_file *elf,
			      const struct source_options *options)
{
	file->section_addresses = DICT_OF(uint64_t);
	file->order = elf->target.order;
	if (!dwarf_section(elf, "info"))
		return NULL;
	TRY(elf->header.e_type == ET_REL ?
		    relocate_dwarf(elf, read_kinds, &file->relocated, &file->image) :
		    dwarf_image_init(&file->image, elf, read_kinds));
	if (!file->image.file)
		return NULL;
	TRY(find_shared_file(elf, options, &file->shared));
	if (file->shared)
		TRY(error_wrap(dwarf_image_init(&file->shared_image, object_headers(file->shared),
						read_kinds),
			       "its dwz file"));
	TRY(make_readers(file));
	note_dwarf(file);
	return note_code(file, file->relocated ? file->image.file : elf);
}

void debug_file_deinit(struct debug_file *file)
{
	for (uint32_t i = 0; i < file->reader_count; i++) {
		dwarf_end(file->readers[i].main);
		dwarf_end(file->readers[i].shared);
	}
	dwarf_image_deinit(&file->image);
	dwarf_image_deinit(&file->shared_image);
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
