#include "elf/versions.h"

enum { VERSION_HIDDEN = 0x8000, VERSION_NUMBER = 0x7fff };

// Entries are chained by distance. Ends the chain where that is 0 or leaves the section.
static bool step(int *offset, uint32_t distance, const Elf_Data *data)
{
	if (!distance || (uint64_t)*offset + distance >= MIN(data->d_size, (size_t)INT32_MAX))
		return false;
	*offset += (int)distance;
	return true;
}

static struct error *set_version(struct elf_versions *versions, size_t number,
				 struct elf_version version)
{
	number &= VERSION_NUMBER;
	TRY(GROW(versions->versions, versions->capacity, number + 1));
	while (versions->count <= number)
		versions->versions[versions->count++] = (struct elf_version){ 0 };
	versions->versions[number] = version;
	return NULL;
}

static struct error *read_definitions(struct elf_versions *versions, Elf_Data *data,
				      struct span strings)
{
	GElf_Verdef definition;
	for (int offset = 0; offset % 4 == 0 && gelf_getverdef(data, offset, &definition);) {
		GElf_Verdaux first;
		int at = offset;
		if (step(&at, definition.vd_aux, data) && at % 4 == 0 &&
		    gelf_getverdaux(data, at, &first))
			TRY(set_version(
				versions, definition.vd_ndx,
				(struct elf_version){ elf_string(strings, first.vda_name), true }));
		if (!step(&offset, definition.vd_next, data))
			break;
	}
	return NULL;
}

static struct error *read_needs(struct elf_versions *versions, Elf_Data *data, struct span strings)
{
	// Chains that share their entries would otherwise take quadratic time.
	size_t entries_left = VERSION_NUMBER;
	GElf_Verneed library;
	for (int offset = 0; offset % 4 == 0 && gelf_getverneed(data, offset, &library);) {
		GElf_Vernaux need = { .vna_next = library.vn_aux };
		for (int at = offset; entries_left && step(&at, need.vna_next, data) &&
				      at % 4 == 0 && gelf_getvernaux(data, at, &need);
		     entries_left--)
			TRY(set_version(
				versions, need.vna_other,
				(struct elf_version){ elf_string(strings, need.vna_name), false }));
		if (!step(&offset, library.vn_next, data))
			break;
	}
	return NULL;
}

struct error *elf_versions_init(struct elf_versions *versions, const struct elf_file *file)
{
	*versions = (struct elf_versions){ 0 };
	const struct elf_section *section = elf_section_of_type(file, SHT_GNU_versym);
	if (!section)
		return NULL;
	TRY(elf_section_data(file, section, &versions->of_symbols));
	Elf_Data *data;
	if ((section = elf_section_of_type(file, SHT_GNU_verneed))) {
		TRY(elf_section_data(file, section, &data));
		TRY(read_needs(versions, data, elf_linked_section(file, section)->bytes));
	}
	if ((section = elf_section_of_type(file, SHT_GNU_verdef))) {
		TRY(elf_section_data(file, section, &data));
		TRY(read_definitions(versions, data, elf_linked_section(file, section)->bytes));
	}
	return NULL;
}

void elf_versions_deinit(struct elf_versions *versions)
{
	free(versions->versions);
}

struct error *elf_versions_append(const struct elf_versions *versions, size_t index,
				  struct arena *strings, struct symbol *symbol)
{
	GElf_Versym entry;
	if (!versions->of_symbols || !gelf_getversym(versions->of_symbols, (int)index, &entry))
		return NULL;
	const size_t number = entry & VERSION_NUMBER;
	if (number <= VER_NDX_GLOBAL || number >= versions->count)
		return NULL;
	const struct elf_version *version = &versions->versions[number];
	// Each version that a library defines is also a symbol.
	if (!version->name.size || span_equal(version->name, symbol_name(symbol)))
		return NULL;
	const bool is_default = version->is_defined_here && !(entry & VERSION_HIDDEN) &&
				!(symbol->flags & SYMBOL_UNDEFINED);
	return symbol_append(symbol, is_default ? SPAN("@@") : SPAN("@"), version->name, strings);
}
