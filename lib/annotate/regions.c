#include "annotate/regions.h"

size_t item_run_search(struct item_run run, uint64_t key)
{
	size_t low = 0;
	for (size_t high = run.count; low < high;) {
		const size_t middle = low + (high - low) / 2;
		if (run.items[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int compare_starts(const void *a, const void *b)
{
	return COMPARE(((const struct region *)a)->start, ((const struct region *)b)->start);
}

static int compare_to_region(const void *key, const void *element)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct region *region = element;
	return address < region->start ? -1 : address - region->start >= region->bytes.size;
}

const struct region *program_region(const struct program *program, struct span section,
				    uint64_t address)
{
	if (!program->region_count)
		return NULL;
	if (!program->table.is_relative)
		return bsearch(&address, program->regions, program->region_count,
			       sizeof(struct region), compare_to_region);
	const uint32_t entry =
		dict_find(&program->region_of_name, section.size ? section : SPAN(".text"));
	const struct region *region =
		entry == DICT_ABSENT ?
			NULL :
			*(struct region **)dict_value(&program->region_of_name, entry);
	return region && address < region->bytes.size ? region : NULL;
}

// Symbols are looked up by their section's name, so a second section of one name goes without.
static struct error *add_relative(struct program *program, size_t number, struct region *region)
{
	uint32_t entry;
	bool added;
	TRY(dict_add(&program->region_of_name, region->section, &entry, &added));
	if (added)
		*(struct region **)dict_value(&program->region_of_name, entry) = region;
	else
		region->section = SPAN("(repeated)");
	region->start = 0;
	program->region_of_section[number] = region;
	return NULL;
}

static struct error *find_regions(struct program *program)
{
	const struct elf_file *elf = program->elf;
	program->region_of_name = DICT_OF(struct region *);
	TRY(ALLOCATE(program->regions, elf->section_count + elf->segment_count));
	TRY(ALLOCATE(program->region_of_section, elf->section_count));
	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *section = &elf->sections[i];
		if (!(section->header.sh_flags & SHF_EXECINSTR) || !section->bytes.size)
			continue;
		struct region *region = &program->regions[program->region_count++];
		*region = (struct region){ .section = section->name,
					   .start = section->header.sh_addr,
					   .bytes = section->bytes };
		if (program->table.is_relative)
			TRY(add_relative(program, i, region));
	}
	const bool uses_segments = !elf->section_count && elf->header.e_type != ET_CORE;
	for (const GElf_Phdr *segment = elf->segments;
	     uses_segments && segment < elf->segments + elf->segment_count; segment++)
		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			program->regions[program->region_count++] =
				(struct region){ .start = segment->p_vaddr,
						 .bytes = elf_segment_bytes(elf, segment) };
	if (!program->table.is_relative)
		qsort(program->regions, program->region_count, sizeof(struct region),
		      compare_starts);
	return NULL;
}

// Its number, or region_count for none.
static size_t region_of_symbol(const struct program *program, const struct symbol *symbol)
{
	// The table's last sections are the file's.
	const size_t section =
		symbol->section - (program->table.section_count - program->elf->section_count);
	const struct region *region = NULL;
	if (!program->table.is_relative)
		region = program_region(program, SPAN(""), symbol->address);
	else if (section < program->elf->section_count)
		region = program->region_of_section[section];
	return region ? (size_t)(region - program->regions) : program->region_count;
}

// Sorts the marks by region, then by address, and gives each region its run.
static struct error *share_out_marks(struct program *program, size_t count)
{
	struct sort_item *items = program->marks;
	const struct symbol *symbols = program->table.symbols;
	TRY(sort_by_address(items, count));
	for (size_t i = 0; i < count; i++)
		items[i].key = region_of_symbol(program, &symbols[items[i].value]);
	TRY(sort_by_key(items, count));
	for (size_t i = 0; i < count && items[i].key < program->region_count; i++) {
		struct item_run *run = &program->regions[items[i].key].marks;
		if (!run->count++)
			run->items = &items[i];
		const struct symbol *symbol = &symbols[items[i].value];
		items[i].key = symbol->address;
		items[i].value = (uint64_t)arch_mapping_letter(program->arch, symbol_name(symbol));
	}
	return NULL;
}

struct error *regions_init(struct program *program)
{
	TRY(find_regions(program));
	const struct symtab *table = &program->table;
	TRY(ALLOCATE_UNSET(program->marks, table->count));
	size_t count = 0;
	for (size_t i = 0; program->arch->mapping_letters && i < table->count; i++)
		if (arch_mapping_letter(program->arch, symbol_name(&table->symbols[i])))
			program->marks[count++] =
				(struct sort_item){ table->symbols[i].address, i };
	return share_out_marks(program, count);
}

void regions_deinit(struct program *program)
{
	for (size_t i = 0; i < program->region_count; i++)
		free(program->regions[i].relocations);
	free(program->regions);
	free(program->region_of_section);
	free(program->marks);
	dict_deinit(&program->region_of_name);
}
