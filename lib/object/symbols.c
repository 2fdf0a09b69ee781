// Which of a file's tables its symbols come from.
#include "elf/symbols.h"
#include "compress/decompress.h"
#include "elf/identity.h"
#include "elf/plt.h"
#include "object/internal.h"
#include "symbols/markers.h"
#include "symbols/names.h"
#include "symbols/text.h"

// An xz-packed ELF file with the functions that .dynsym lacks.
static struct error *open_mini_debug_info(struct object *object)
{
	const struct elf_section *section = elf_section_named(&object->elf, SPAN(".gnu_debugdata"));
	if (!section || object->mini.elf)
		return NULL;
	struct span packed = section->bytes;
	const struct compression *compression = compression_of(packed);
	if (!compression)
		return error_create("not compressed data");
	object->mini_bytes.size = 0;
	TRY(decompress(compression, &packed, &object->mini_bytes));
	struct error *err =
		elf_file_init(&object->mini, elf_of_bytes(buffer_span(&object->mini_bytes)));
	if (err)
		elf_file_deinit(&object->mini);
	return err;
}

static struct error *add_elf_tables(struct object *object, const struct object *debug,
				    enum symbol_choice choice, struct elf_symbol_source source,
				    struct symtab *table)
{
	if (choice == CHOOSE_BEST) {
		source.type = SHT_SYMTAB;
		source.file = debug && object_has_full_symbols(debug) ? &debug->elf : &object->elf;
		TRY(elf_add_symbols(&source, table));
		if (table->count)
			return NULL;
		TRY(error_wrap(open_mini_debug_info(object), ".gnu_debugdata"));
		source.file = &object->mini;
		TRY(elf_add_symbols(&source, table));
	}
	source.type = SHT_DYNSYM;
	source.file = &object->elf;
	return elf_add_symbols(&source, table);
}

static struct error *read_elf(struct object *object, const struct object *debug,
			      const struct symbol_request *request, struct symtab *table)
{
	const struct elf_file *file = &object->elf;
	table->is_relative = file->header.e_type == ET_REL;
	table->is_kernel = elf_is_kernel(file);
	table->is_user = !table->is_kernel;
	struct elf_symbol_source source = { .image = file,
					    .with_versions = request->with_versions,
					    .keep_descriptors = request->keep_descriptors };
	TRY(elf_add_sections(file, table, &source.first_section));
	const struct span module = table->is_kernel ? elf_module_name(file) : SPAN("");
	if (module.size && table->is_relative)
		TRY(symtab_add_module(table, module, &source.module));
	TRY(add_elf_tables(object, debug, request->choice, source, table));
	if (table->is_kernel)
		return table->is_relative ? NULL : symtab_mark_kernel_sections(table);
	return request->with_plt ? elf_add_plt_symbols(file, source.first_section, table) : NULL;
}

// A stripped file, or one that was assembled from kallsyms tables and little else.
static bool may_be_only_tables(const struct elf_file *file, const struct symtab *table)
{
	enum { OTHER_SYMBOLS_LIMIT = 16 };
	if (file->header.e_type == ET_CORE || elf_has_segment(file, PT_INTERP))
		return false;
	return !table->count || (table->count < KALLSYMS_TABLE_LIMIT + OTHER_SYMBOLS_LIMIT &&
				 symtab_find(table, SPAN("kallsyms_token_index"), SPAN("")));
}

static struct error *prefer_embedded(struct object *object, const struct symbol_request *request,
				     struct symtab *table)
{
	CLEANUP(symtab_deinit) struct symtab embedded = { 0 };
	struct error *err = elf_read_kallsyms(&object->elf, request, &embedded);
	if (err || embedded.count) {
		const struct symtab labels = *table;
		*table = embedded;
		embedded = labels;
	}
	return err;
}

static struct error *read_binary(struct object *object, const struct object *debug,
				 const struct symbol_request *request, struct symtab *table)
{
	TRY(symtab_prepare(table));
	const bool wants_best = request->choice == CHOOSE_BEST;
	const bool has_debug = debug && object_has_full_symbols(debug);
	if (request->choice == CHOOSE_EMBEDDED ||
	    (wants_best && object->kind == OBJECT_KERNEL_IMAGE &&
	     !(has_debug && object->elf.elf))) {
		TRY(object->flat.tables.count ? flat_read_kallsyms(object, request, table) :
						elf_read_kallsyms(&object->elf, request, table));
		return table->count ? NULL : error_no_kallsyms();
	}
	if (object->kind == OBJECT_ARCHIVE)
		return wants_best ? archive_add_symbols(object, request, table) : NULL;
	TRY(read_elf(object, debug, request, table));
	if (wants_best && may_be_only_tables(&object->elf, table))
		return prefer_embedded(object, request, table);
	return NULL;
}

struct error *object_read_symbols(struct object *object, struct object *debug,
				  const struct symbol_request *request, struct symtab *table)
{
	if (object->kind == OBJECT_TEXT)
		return symtab_read_text(object->bytes, object->name, table);
	return error_wrap(read_binary(object, debug, request, table), "%s", object->name);
}

void object_trim_symbols(const struct object *object, struct symtab *table)
{
	// A JIT's names are free text, and a kernel's have no versions.
	if (table->is_chronological || (table->is_kernel && !table->is_relative))
		return;
	size_t kept = 0;
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		// In text, they are what shows that the table was made from an ELF file.
		if (symbol->flags & SYMBOL_UNDEFINED && object->kind != OBJECT_TEXT)
			continue;
		table->symbols[kept] = *symbol;
		table->symbols[kept++].name_size =
			(uint32_t)name_without_version(symbol_name(symbol)).size;
	}
	table->count = kept;
}

struct error *object_symbols(struct object *object, struct object *debug, struct symtab *table)
{
	const struct symbol_request request = { .with_plt = true,
						.accepts_any_base = true,
						.locates_code = true };
	struct error *err = object_read_symbols(object, debug, &request, table);
	object_trim_symbols(object, table);
	return err;
}
