#include "elf/symbols.h"

#include "base/dict.h"
#include "elf/descriptors.h"
#include "elf/entries.h"
#include "elf/versions.h"
#include "symbols/names.h"

// How a section of the symbols' file appears in the table.
struct section_view {
	uint32_t section;
	char letter;
	bool holds_descriptors;
};

struct symbol_reader {
	const struct elf_symbol_source *source;
	struct elf_entries entries;
	struct section_view *views;
	struct elf_versions versions;
	struct elf_descriptors descriptors;
	uint64_t code_mode_bits;
};

static void symbol_reader_deinit(struct symbol_reader *reader)
{
	free(reader->views);
	elf_versions_deinit(&reader->versions);
	elf_descriptors_deinit(&reader->descriptors);
}

struct error *elf_add_sections(const struct elf_file *file, struct symtab *table, uint32_t *first)
{
	TRY(symtab_prepare(table));
	*first = (uint32_t)table->section_count;
	for (size_t i = 0; i < file->section_count; i++) {
		const GElf_Shdr *header = &file->sections[i].header;
		struct section_bounds bounds = { 0 };
		if ((header->sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC)
			bounds = (struct section_bounds){ header->sh_addr, header->sh_size };
		uint32_t added;
		TRY(symtab_add_section(table, file->sections[i].name, bounds, &added));
	}
	return NULL;
}

static bool is_debug_section(struct span name)
{
	return span_starts(name, ".debug") || span_starts(name, ".zdebug") ||
	       span_starts(name, ".gnu.debuglto_.debug_") || span_starts(name, ".stab") ||
	       span_starts(name, ".gnu.linkonce.wi.") || span_starts(name, ".line") ||
	       span_is(name, ".gdb_index");
}

static char section_letter(const struct arch *arch, const struct elf_section *section)
{
	const bool is_small =
		arch && arch->has_small_data &&
		(span_starts(section->name, ".sdata") || span_starts(section->name, ".sbss"));
	const uint64_t flags = section->header.sh_flags;
	if (flags & SHF_EXECINSTR)
		return 't';
	if (section->header.sh_type == SHT_NOBITS)
		return is_small ? 's' : 'b';
	if (flags & SHF_ALLOC)
		return !(flags & SHF_WRITE) ? 'r' : is_small ? 'g' : 'd';
	if (is_debug_section(section->name))
		return 'N';
	return flags & SHF_WRITE ? '?' : 'n';
}

// Stripping renumbers sections, so those of a debug file are found in the image by name.
static struct error *match_sections(const struct elf_symbol_source *source, uint32_t *matches)
{
	const struct elf_file *file = source->file, *image = source->image;
	CLEANUP(dict_deinit) struct dict by_name = DICT_OF(uint32_t);
	for (size_t i = image->section_count; file != image && i-- > 1;) {
		uint32_t entry;
		TRY(dict_add(&by_name, image->sections[i].name, &entry, NULL));
		*(uint32_t *)dict_value(&by_name, entry) = (uint32_t)i;
	}
	for (uint32_t i = 1; i < file->section_count; i++) {
		const struct span name = file->sections[i].name;
		if (file == image ||
		    (i < image->section_count && span_equal(image->sections[i].name, name))) {
			matches[i] = i;
			continue;
		}
		const uint32_t entry = dict_find(&by_name, name);
		matches[i] = entry == DICT_ABSENT ? 0 : *(uint32_t *)dict_value(&by_name, entry);
	}
	return NULL;
}

static struct error *view_sections(struct symbol_reader *reader, struct symtab *table)
{
	const struct elf_symbol_source *source = reader->source;
	const struct elf_file *file = source->file;
	AUTO_FREE uint32_t *matches = NULL;
	TRY(ALLOCATE(matches, file->section_count));
	TRY(match_sections(source, matches));
	TRY(ALLOCATE(reader->views, file->section_count));
	reader->views[0].letter = 'a';
	for (size_t i = 1; i < file->section_count; i++) {
		const struct elf_section *section =
			matches[i] ? &source->image->sections[matches[i]] : &file->sections[i];
		struct section_view *view = &reader->views[i];
		view->letter = section_letter(file->target.arch, section);
		view->holds_descriptors = section == reader->descriptors.section;
		view->section = source->first_section + matches[i];
		if (!matches[i])
			TRY(symtab_add_section(table, section->name, (struct section_bounds){ 0 },
					       &view->section));
	}
	return NULL;
}

static char symbol_letter(const GElf_Sym *entry, char section)
{
	const uint32_t type = GELF_ST_TYPE(entry->st_info), binding = GELF_ST_BIND(entry->st_info);
	const bool is_object = type == STT_OBJECT || type == STT_COMMON;
	if (entry->st_shndx == SHN_COMMON)
		return 'C';
	if (entry->st_shndx == SHN_UNDEF)
		return binding != STB_WEAK ? 'U' : is_object ? 'v' : 'w';
	if (type == STT_GNU_IFUNC)
		return 'i';
	switch (binding) {
	case STB_WEAK:
		return is_object ? 'V' : 'W';
	case STB_GNU_UNIQUE:
		return 'u';
	case STB_GLOBAL:
		return section >= 'a' ? (char)(section - 'a' + 'A') : section;
	default:
		return binding == STB_LOCAL ? section : '?';
	}
}

static void follow_descriptor(const struct symbol_reader *reader, const GElf_Sym *entry,
			      struct symbol *symbol)
{
	uint32_t section;
	if (!elf_descriptor_code(&reader->descriptors, entry->st_value, &symbol->address, &section))
		return;
	symbol->section = reader->source->first_section + section;
	symbol->type = symbol_letter(entry, 't');
}

static bool is_special(const struct arch *arch, struct span name)
{
	if (!arch)
		return false;
	if (span_starts(name, "$"))
		return arch_mapping_letter(arch, name) ||
		       (arch->keeps_local_labels && span_starts(name, "$L"));
	return arch->keeps_local_labels && (!name.size || name_is_label(name));
}

static void convert(const struct symbol_reader *reader, const GElf_Sym *entry,
		    struct section_view view, struct symbol *symbol)
{
	const struct span name = elf_string(reader->entries.strings, entry->st_name);
	*symbol = (struct symbol){
		// A common block has no place yet; nm shows its size there.
		.address = entry->st_shndx == SHN_COMMON ? entry->st_size : entry->st_value,
		.size = entry->st_size,
		.name = name.data,
		.name_size = (uint32_t)name.size,
		.section = view.section,
		.module = reader->source->module,
		.type = symbol_letter(entry, view.letter),
	};
	const uint32_t type = GELF_ST_TYPE(entry->st_info);
	const bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
	// Assembly often leaves the type out.
	if (is_function || (type == STT_NOTYPE && view.letter == 't' && !name_is_label(name)))
		symbol->flags = SYMBOL_FUNCTION;
	if (is_special(reader->source->file->target.arch, name))
		symbol->flags |= SYMBOL_SPECIAL;
	if (entry->st_shndx == SHN_UNDEF) {
		symbol->flags |= SYMBOL_UNDEFINED;
		symbol->address = symbol->size = 0;
	} else if (is_function && symbol->address & reader->code_mode_bits) {
		symbol->flags |= SYMBOL_OTHER_CODE_MODE;
		symbol->address &= ~reader->code_mode_bits;
	} else if (is_function && view.holds_descriptors) {
		follow_descriptor(reader, entry, symbol);
	}
}

static struct error *symbol_reader_init(struct symbol_reader *reader,
					const struct elf_section *section, struct symtab *table)
{
	const struct elf_symbol_source *source = reader->source;
	const struct elf_file *file = source->file;
	TRY(elf_entries_init(&reader->entries, file, section));
	if (source->with_versions && source->type == SHT_DYNSYM)
		TRY(elf_versions_init(&reader->versions, file));
	if (!source->keep_descriptors)
		TRY(elf_descriptors_init(&reader->descriptors, source->image));
	reader->code_mode_bits = file->target.arch ? file->target.arch->code_mode_bits : 0;
	return view_sections(reader, table);
}

struct error *elf_add_symbols(const struct elf_symbol_source *source, struct symtab *table)
{
	const struct elf_section *section = elf_section_of_type(source->file, source->type);
	if (!section)
		return NULL;
	CLEANUP(symbol_reader_deinit) struct symbol_reader reader = { .source = source };
	TRY(symbol_reader_init(&reader, section, table));
	TRY(symtab_reserve(table, reader.entries.count));
	for (size_t i = 1; i < reader.entries.count; i++) {
		const struct elf_entry entry = elf_entry_at(&reader.entries, i);
		const uint32_t type = GELF_ST_TYPE(entry.symbol.st_info);
		if (type == STT_FILE || type == STT_SECTION)
			continue;
		if (entry.symbol.st_name && entry.symbol.st_name >= reader.entries.strings.size)
			return error_create("damaged ELF file: the name of symbol %zu lies outside "
					    "the string table",
					    i);
		struct symbol *symbol = &table->symbols[table->count++];
		convert(&reader, &entry.symbol, reader.views[entry.section], symbol);
		if (reader.versions.of_symbols)
			TRY(elf_versions_append(&reader.versions, i, &table->strings, symbol));
	}
	return NULL;
}
