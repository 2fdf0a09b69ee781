// The symbols that a kernel carries in its kallsyms tables, and the base that they count from.
#include "elf/relocations.h"
#include "kernel/decode.h"
#include "kernel/flat.h"
#include "kernel/relocated.h"
#include "kernel/search.h"
#include "object/internal.h"

struct error *error_no_kallsyms(void)
{
	return error_create("no kallsyms tables: the kernel was built without CONFIG_KALLSYMS, or "
			    "this is not one; use its System.map or its unstripped vmlinux");
}

static bool lacks_relative_base(const struct kallsyms_tables *tables)
{
	return tables->format.encoding == KALLSYMS_BASE_RELATIVE && !kallsyms_relative_base(tables);
}

static struct error *find_flat_base(struct object *object, const struct symbol_request *request,
				    uint64_t *base)
{
	struct flat_image *flat = &object->flat;
	const bool is_self_relative = flat->tables.format.encoding == KALLSYMS_SELF_RELATIVE;
	*base = kallsyms_relative_base(&flat->tables);
	if (!is_self_relative && !lacks_relative_base(&flat->tables))
		return NULL;
	flat->is_located = is_self_relative || kallsyms_relocated_base(&flat->tables, object->target.arch,
									 base, &flat->load_address);
	if (flat->is_located && !is_self_relative)
		return NULL;
	if (!request->has_base && !request->accepts_any_base)
		return error_create("the image holds no base address; give that of %s with --base",
				    is_self_relative ? "its first byte, _text," :
						       "its first symbol, _text or _stext,");
	*base = flat->load_address = request->base;
	return NULL;
}

static void locate_flat_code(struct flat_image *flat, const struct symtab *table)
{
	const struct symbol *text = symtab_find(table, SPAN("_text"), SPAN(""));
	if (text && flat->starts_at_text) {
		flat->load_address = text->address;
		flat->is_located = true;
	} else {
		flat->is_located =
			flat_load_address_from_pointers(&flat->tables, table, &flat->load_address);
	}
}

static struct error *read_flat(struct object *object, const struct symbol_request *request,
			       struct symtab *table)
{
	struct flat_image *flat = &object->flat;
	// A small table of self-relative entries can pass for one of plain addresses.
	if (request->has_base)
		TRY(kallsyms_search(object->bytes, &(struct kallsyms_hints){ .knows_load_address = true },
				    &flat->tables));
	uint64_t base;
	TRY(find_flat_base(object, request, &base));
	TRY(kallsyms_decode(&flat->tables, base, table));
	if (request->locates_code && !flat->is_located)
		locate_flat_code(flat, table);
	return NULL;
}

// `section` is NULL for a segment.
static struct error *read_elf_part(const struct elf_file *file, const struct elf_section *section,
				   struct span bytes, uint64_t address, struct symtab *table)
{
	const struct kallsyms_hints hints = { .word_size = file->target.is_64 ? 8 : 4,
					      .knows_load_address = true };
	CLEANUP(elf_relocations_deinit) struct elf_relocations relocations = { 0 };
	struct kallsyms_tables tables;
	if (file->header.e_type == ET_REL && kallsyms_next_tokens(bytes, &(size_t){ 0 }, &tables.tokens)) {
		TRY(elf_relocations_init(&relocations, file, section, 0, UINT64_MAX));
		if (relocations.count)
			return error_create("its addresses await relocation; link the file first");
	}
	TRY(kallsyms_search(bytes, &hints, &tables));
	if (!tables.count)
		return NULL;
	if (tables.format.encoding == KALLSYMS_SELF_RELATIVE)
		return kallsyms_decode(&tables, address, table);

	struct elf_relocation relocation = { .addend = kallsyms_relative_base(&tables) };
	if (lacks_relative_base(&tables) && file->header.e_type != ET_REL) {
		const uint64_t slot = address + tables.offsets[KALLSYMS_RELATIVE_BASE];
		TRY(elf_relocations_init(&relocations, file, NULL, slot, slot));
		if (!elf_relocation_at(&relocations, slot, &relocation) && address > UINT32_MAX &&
		    !kallsyms_relocated_base(&tables, file->target.arch, &relocation.addend, &(uint64_t){ 0 }))
			return error_create("neither its tables nor its relocations hold a base address; "
					    "use the kernel's System.map");
	}
	return kallsyms_decode(&tables, relocation.symbol.st_value + relocation.addend, table);
}

static struct error *read_elf(const struct elf_file *file, struct symtab *table)
{
	// Parts that overlap would take quadratic time.
	size_t searched = 0;
	for (size_t i = 1; i < file->section_count && !table->count && searched <= file->bytes.size; i++) {
		const struct elf_section *section = &file->sections[i];
		if (!(section->header.sh_flags & SHF_ALLOC))
			continue;
		searched += section->bytes.size;
		TRY(error_wrap(read_elf_part(file, section, section->bytes, section->header.sh_addr, table),
			       "section %.*s", SPAN_SHOWN(section->name)));
	}
	for (size_t i = 0; i < file->segment_count && !file->section_count && !table->count &&
			   searched <= file->bytes.size; i++) {
		const GElf_Phdr *segment = &file->segments[i];
		if (segment->p_type != PT_LOAD)
			continue;
		const struct span bytes = elf_segment_bytes(file, segment);
		searched += bytes.size;
		TRY(error_wrap(read_elf_part(file, NULL, bytes, segment->p_vaddr, table), "segment %zu", i));
	}
	return NULL;
}

struct error *kernel_read_symbols(struct object *object, const struct symbol_request *request,
				  struct symtab *table)
{
	return object->flat.tables.count ? read_flat(object, request, table) :
					   read_elf(&object->elf, table);
}
