#include "elf/plt.h"

#include "base/dict.h"
#include "elf/descriptors.h"
#include "symbols/names.h"

struct stub {
	uint64_t address, size, slot;
	uint32_t section;
	struct span name;
	uint32_t resolver; // an entry of plt.resolvers, where the slot's relocation has no symbol
};

struct plt {
	const struct elf_file *file;
	struct stub *stubs;
	size_t count, capacity;
	uint64_t lowest_slot, highest_slot;
	// From an address to the best symbol there.
	struct dict resolvers;
};

static void plt_deinit(struct plt *plt)
{
	free(plt->stubs);
	dict_deinit(&plt->resolvers);
}

static uint64_t global_offset_table(const struct elf_file *file)
{
	const struct elf_section *dynamic = elf_section_of_type(file, SHT_DYNAMIC);
	const size_t width = elf_word_size(file);
	for (struct span rest = dynamic ? dynamic->bytes : SPAN(""); rest.size >= 2 * width;
	     rest = span_skip(rest, 2 * width))
		if (load_word(rest.data, width, file->target.order) == DT_PLTGOT)
			return load_word(rest.data + width, width, file->target.order);
	return 0;
}

static bool holds_stubs(const struct arch *arch, const struct elf_section *section)
{
	return section->header.sh_flags & SHF_EXECINSTR &&
	       (arch->has_stubs_in_text || span_starts(section->name, ".plt") ||
		span_is(section->name, ".iplt"));
}

// `code` has what all sections share.
static struct error *find_stubs(struct plt *plt, uint32_t section_number, struct arch_plt_code code)
{
	const struct elf_file *file = plt->file;
	// No architecture starts an instruction in a PLT on an odd address.
	const size_t step = file->target.arch->has_stubs_in_text ? 4 : 2;
	code.bytes = file->sections[section_number].bytes;
	code.address = file->sections[section_number].header.sh_addr;
	while (code.bytes.size) {
		uint64_t slot;
		const size_t size = MIN(file->target.arch->plt_stub(&code, &slot), code.bytes.size);
		if (size) {
			TRY(GROW(plt->stubs, plt->capacity, plt->count + 1));
			plt->stubs[plt->count++] = (struct stub){ .address = code.address,
								  .size = size,
								  .slot = slot,
								  .section = section_number,
								  .resolver = DICT_ABSENT };
			plt->lowest_slot = MIN(plt->lowest_slot, slot);
			plt->highest_slot = MAX(plt->highest_slot, slot);
		}
		code.address += size ? size : step;
		code.bytes = span_skip(code.bytes, size ? size : step);
	}
	return NULL;
}

static struct error *match_relocations(struct plt *plt)
{
	const struct elf_file *file = plt->file;
	const size_t width = elf_word_size(file);
	CLEANUP(elf_relocations_deinit) struct elf_relocations relocations = { 0 };
	TRY(elf_relocations_init(&relocations, file, NULL, plt->lowest_slot, plt->highest_slot));
	CLEANUP(elf_descriptors_deinit) struct elf_descriptors descriptors = { 0 };
	TRY(elf_descriptors_init(&descriptors, file));
	for (struct stub *stub = plt->stubs; stub < plt->stubs + plt->count; stub++) {
		struct elf_relocation relocation;
		if (!elf_relocation_at(&relocations, stub->slot, &relocation))
			continue;
		stub->name = relocation.symbol_name;
		if (relocation.has_symbol)
			continue;
		uint64_t resolver = relocation.addend;
		const struct span slot = elf_bytes_at(file, stub->slot);
		if (!relocation.has_addend && slot.size >= width)
			resolver = load_word(slot.data, width, file->target.order);
		if (descriptors.section)
			elf_descriptor_code(&descriptors, resolver, &resolver, &(uint32_t){ 0 });
		resolver &= (UINT64_MAX >> (64 - 8 * width)) & ~file->target.arch->code_mode_bits;
		TRY(dict_add(&plt->resolvers, SPAN_OF_VALUE(resolver), &stub->resolver, NULL));
	}
	return NULL;
}

// The indirect function's own symbol beats that of its resolver.
static bool is_better_resolver(const struct symbol *symbol, const struct symbol *known)
{
	if (!known->name)
		return true;
	if ((symbol->type == 'i') != (known->type == 'i'))
		return symbol->type == 'i';
	return symbol_is_preferred(symbol, known);
}

static void name_resolvers(struct plt *plt, const struct symtab *table)
{
	for (size_t i = 0; i < table->count && plt->resolvers.count; i++) {
		struct symbol symbol = table->symbols[i];
		if ((symbol.flags & (SYMBOL_FUNCTION | SYMBOL_UNDEFINED)) != SYMBOL_FUNCTION)
			continue;
		const uint32_t entry = dict_find(&plt->resolvers, SPAN_OF_VALUE(symbol.address));
		if (entry == DICT_ABSENT)
			continue;
		symbol.name_size = (uint32_t)name_without_version(symbol_name(&symbol)).size;
		struct symbol *known = dict_value(&plt->resolvers, entry);
		if (is_better_resolver(&symbol, known))
			*known = symbol;
	}
}

static struct error *add_stub(const struct plt *plt, const struct stub *stub,
			      uint32_t first_section, struct symtab *table)
{
	const struct span name = stub->resolver == DICT_ABSENT ?
					 stub->name :
					 symbol_name(dict_value(&plt->resolvers, stub->resolver));
	if (!name.size)
		return NULL;
	struct symbol symbol = { .address = stub->address,
				 .size = stub->size,
				 .name = name.data,
				 .name_size = (uint32_t)name.size,
				 .section = first_section + stub->section,
				 .type = 'T',
				 .flags = SYMBOL_FUNCTION };
	TRY(symbol_append(&symbol, SPAN("@"), SPAN("plt"), &table->strings));
	return symtab_add(table, &symbol);
}

struct error *elf_add_plt_symbols(const struct elf_file *file, uint32_t first_section,
				  struct symtab *table)
{
	if (!file->target.arch || !file->target.arch->plt_stub || file->header.e_type == ET_REL)
		return NULL;
	CLEANUP(plt_deinit)
	struct plt plt = { .file = file,
			   .lowest_slot = UINT64_MAX,
			   .resolvers = DICT_OF(struct symbol) };
	const struct elf_section *got = elf_section_named(file, SPAN(".got"));
	const struct arch_plt_code code = { .got = global_offset_table(file),
					    .got_section = got ? got->header.sh_addr : 0,
					    .order = file->target.order,
					    .is_64 = file->target.is_64 };
	for (uint32_t i = 1; i < file->section_count; i++)
		if (holds_stubs(file->target.arch, &file->sections[i]))
			TRY(find_stubs(&plt, i, code));
	if (!plt.count)
		return NULL;
	TRY(match_relocations(&plt));
	name_resolvers(&plt, table);
	for (size_t i = 0; i < plt.count; i++)
		TRY(add_stub(&plt, &plt.stubs[i], first_section, table));
	return NULL;
}
