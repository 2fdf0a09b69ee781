// The kallsyms tables in an ELF file, whose headers say where they are loaded.
#include "elf/relocations.h"
#include "kernel/decode.h"
#include "kernel/relocated.h"
#include "kernel/search.h"
#include "object/internal.h"

// A loaded section or, in a file without any, a segment.
struct part {
	const struct elf_file *file;
	const struct elf_section *section;
	struct span bytes;
	uint64_t address;
};

static struct error *check_linked(const struct part *part)
{
	struct kallsyms_tokens tokens;
	if (part->file->header.e_type != ET_REL ||
	    !kallsyms_next_tokens(part->bytes, &(size_t){ 0 }, &tokens))
		return NULL;
	CLEANUP(elf_relocations_deinit) struct elf_relocations relocations = { 0 };
	TRY(elf_relocations_init(&relocations, part->file, part->section, 0, UINT64_MAX));
	return relocations.count ?
		       error_create("its addresses await relocation; link the file first") :
		       NULL;
}

static struct error *fill_in_base(const struct part *part, const struct kallsyms_tables *tables,
				  const struct symbol_request *request, uint64_t *base)
{
	const uint64_t slot = part->address + tables->offsets[KALLSYMS_RELATIVE_BASE];
	CLEANUP(elf_relocations_deinit) struct elf_relocations relocations = { 0 };
	TRY(elf_relocations_init(&relocations, part->file, NULL, slot, slot));
	struct elf_relocation relocation;
	if (elf_relocation_at(&relocations, slot, &relocation)) {
		*base = relocation.symbol.st_value + relocation.addend;
		return NULL;
	}
	*base = request->base;
	// Tables that are loaded low may well count from 0.
	if (kallsyms_relocated_base(tables, part->file->target.arch, base, &(uint64_t){ 0 }) ||
	    request->has_base || part->address <= INT32_MAX)
		return NULL;
	return error_create(
		"the file holds no base address; give that of its first symbol with --base");
}

static struct error *read_part(const struct part *part, const struct symbol_request *request,
			       struct symtab *table)
{
	const struct kallsyms_hints hints = { .word_size = elf_word_size(part->file),
					      .knows_load_address = true };
	struct kallsyms_tables tables;
	TRY(check_linked(part));
	TRY(kallsyms_search(part->bytes, &hints, &tables));
	if (!tables.count)
		return NULL;
	uint64_t base = tables.format.encoding == KALLSYMS_SELF_RELATIVE ?
				part->address :
				kallsyms_relative_base(&tables);
	if (kallsyms_base_is_blank(&tables))
		TRY(fill_in_base(part, &tables, request, &base));
	return kallsyms_decode(&tables, base, table);
}

// Its bytes are empty unless it is loaded.
static struct part part_of(const struct elf_file *file, size_t index)
{
	if (file->section_count) {
		const struct elf_section *section = &file->sections[index];
		const bool is_loaded = section->header.sh_flags & SHF_ALLOC;
		return (struct part){ file, section, is_loaded ? section->bytes : SPAN(""),
				      section->header.sh_addr };
	}
	const GElf_Phdr *segment = &file->segments[index];
	return (struct part){ file, NULL,
			      segment->p_type == PT_LOAD ? elf_segment_bytes(file, segment) :
							   SPAN(""),
			      segment->p_vaddr };
}

struct error *elf_read_kallsyms(const struct elf_file *file, const struct symbol_request *request,
				struct symtab *table)
{
	const size_t count = file->section_count ? file->section_count : file->segment_count;
	// Parts that overlap would take quadratic time.
	for (size_t i = 0, searched = 0; i < count && !table->count && searched <= file->bytes.size;
	     i++) {
		const struct part part = part_of(file, i);
		searched += part.bytes.size;
		TRY(error_wrap(read_part(&part, request, table), "%s %zu",
			       part.section ? "section" : "segment", i));
	}
	return NULL;
}
