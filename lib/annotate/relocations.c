#include "annotate/relocations.h"

#include "elf/relocations.h"
#include "symbols/names.h"

static void describe(const struct program *program, const struct elf_relocation *entry,
		     struct relocation *relocation)
{
	const GElf_Sym *symbol = &entry->symbol;
	const uint32_t type = GELF_ST_TYPE(symbol->st_info);
	const struct elf_section *section = &program->elf->sections[entry->section];
	relocation->section = section->name;
	relocation->is_code = section->header.sh_flags & SHF_EXECINSTR;
	relocation->name =
		type == STT_SECTION ? section->name : name_without_version(entry->symbol_name);
	relocation->is_anonymous =
		section->name.size && (type == STT_SECTION || name_is_label(relocation->name));
	relocation->value =
		symbol->st_value & ~(type == STT_FUNC ? program->arch->code_mode_bits : 0);
	relocation->addend = entry->addend;
	relocation->has_addend = entry->has_addend;
}

static struct error *read_section(const struct program *program, size_t number,
				  struct region *region)
{
	CLEANUP(elf_relocations_deinit) struct elf_relocations all = { 0 };
	TRY(elf_relocations_init(&all, program->elf, &program->elf->sections[number], 0,
				 UINT64_MAX));
	TRY(ALLOCATE(region->relocations, all.count));
	for (size_t i = 0; i < all.count; i++) {
		struct elf_relocation entry;
		const bool is_read = elf_relocation_numbered(&all, i, &entry);
		// Those without a symbol are hints to the linker.
		if (is_read && !entry.has_symbol)
			continue;
		struct relocation *relocation = &region->relocations[region->relocation_count++];
		relocation->address = all.items[i].key;
		if (is_read)
			describe(program, &entry, relocation);
	}
	return NULL;
}

static struct error *add_slot(struct program *program, uint64_t address, struct span name)
{
	struct symbol slot = { .name = name.data, .name_size = (uint32_t)name.size };
	TRY(symbol_append(&slot, SPAN("@"), SPAN("got"), &program->table.strings));
	uint32_t number;
	TRY(dict_add(&program->slots, SPAN_OF_VALUE(address), &number, NULL));
	*(struct span *)dict_value(&program->slots, number) = symbol_name(&slot);
	return NULL;
}

static struct error *read_slots(struct program *program)
{
	static const char *const tables[] = { ".got", ".got.plt" };
	uint64_t low = UINT64_MAX, high = 0;
	for (size_t i = 0; i < COUNT_OF(tables); i++) {
		const struct elf_section *table =
			elf_section_named(program->elf, span_of(tables[i]));
		if (!table || !table->header.sh_size)
			continue;
		low = MIN(low, table->header.sh_addr);
		high = MAX(high, table->header.sh_addr + table->header.sh_size - 1);
	}
	CLEANUP(elf_relocations_deinit) struct elf_relocations all = { 0 };
	TRY(elf_relocations_init(&all, program->elf, NULL, low, high));
	for (size_t i = 0; i < all.count; i++) {
		struct elf_relocation entry;
		if (elf_relocation_numbered(&all, i, &entry) && entry.symbol_name.size)
			TRY(add_slot(program, all.items[i].key, entry.symbol_name));
	}
	return NULL;
}

struct error *relocations_init(struct program *program)
{
	program->slots = DICT_OF(struct span);
	if (!program->table.is_relative)
		return program->table.is_kernel ? NULL : read_slots(program);
	for (size_t i = 0; i < program->elf->section_count; i++)
		if (program->region_of_section[i])
			TRY(read_section(program, i, program->region_of_section[i]));
	return NULL;
}

const struct relocation *relocations_from(const struct region *region, uint64_t address)
{
	const struct relocation *first = region->relocations;
	for (size_t count = region->relocation_count; count;) {
		const size_t half = count / 2;
		const bool is_before = first[half].address < address;
		first += is_before ? half + 1 : 0;
		count = is_before ? count - half - 1 : half;
	}
	return first;
}

// The decoded address is where the displacement counts from, plus whatever the field holds.
static uint64_t offset_from_symbol(const struct arch *arch, const struct relocation *relocation,
				   const struct decoded *decoded, uint64_t address)
{
	if (!decoded->has_address)
		return relocation->addend;
	if (relocation->has_addend)
		return relocation->addend + address + (arch->counts_from_end ? decoded->size : 0) -
		       relocation->address;
	if (decoded->instruction.flags & TRAIT_ABSOLUTE)
		return decoded->address;
	return (uint64_t)sign_extend(decoded->address - relocation->address, 32);
}

struct place relocation_place(const struct program *program, const struct relocation *relocation,
			      const struct decoded *decoded, uint64_t address)
{
	const uint64_t offset = offset_from_symbol(program->arch, relocation, decoded, address);
	const bool is_exact = relocation->has_addend || decoded->has_address;
	struct place place = { .address = relocation->value + offset,
			       .has_address = relocation->is_code && is_exact };
	if (relocation->is_anonymous && is_exact)
		program_name(program, relocation->section, &place);
	if (!place.name.size) {
		place.name = relocation->name;
		place.offset = (int64_t)offset;
	}
	return place;
}
