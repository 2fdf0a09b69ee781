#include "extract/extraction.h"

#include "base/file.h"
#include "object/debug_file.h"

void extraction_deinit(struct extraction *extraction)
{
	selection_deinit(&extraction->selection);
	symtab_deinit(&extraction->table);
	object_release(&extraction->debug);
	object_release(&extraction->object);
}

bool has_members(const struct object *object, const struct extract_options *options)
{
	return object_kind(object) == OBJECT_ARCHIVE && options->request.choice == CHOOSE_BEST;
}

static struct error *find_debug_file(const struct object *object, const char *path,
				     const struct extract_options *options, struct object **debug)
{
	if (!options->debug_root || options->request.choice != CHOOSE_BEST ||
	    object_kind(object) != OBJECT_ELF || object_has_full_symbols(object))
		return NULL;
	AUTO_FREE char *real_path = realpath(path, NULL);
	return object_find_debug_file(object, real_path ? real_path : path, options->debug_root,
				      open_regular_object, NULL, debug);
}

static bool defines_something(const struct symtab *table)
{
	for (size_t i = 0; i < table->count; i++)
		if (!(table->symbols[i].flags & SYMBOL_UNDEFINED))
			return true;
	return false;
}

// Assemblers write no symbol table for a source file that defines nothing.
static bool is_empty_object_file(const struct elf_file *file)
{
	for (size_t i = 0; i < file->section_count; i++) {
		const GElf_Shdr *header = &file->sections[i].header;
		if (header->sh_flags & SHF_ALLOC && header->sh_size && header->sh_type != SHT_NOTE)
			return false;
	}
	return file->header.e_type == ET_REL;
}

static struct error *explain_stripped(const struct object *object)
{
	CLEANUP(buffer_deinit) struct buffer id = { 0 };
	if (object_build_id(object).size)
		buffer_put_string(&id, " with build id ");
	buffer_put_hex_bytes(&id, object_build_id(object));
	return error_create("no symbols: the file is stripped; install its debug package, or name "
			    "the debug file or an unstripped copy%s",
			    buffer_string(&id));
}

static struct error *check_useful(const struct object *object, const struct symtab *table,
				  const struct extract_options *options)
{
	if (table->is_hidden)
		return error_create(
			"every address is 0: the kernel hides them from this user; read "
			"kallsyms as root, or set kernel.kptr_restrict=0 and "
			"kernel.perf_event_paranoid=1");
	if (object_kind(object) == OBJECT_TEXT && !table->count)
		return error_create("no symbols: the input lists none; check what wrote it");
	if (options->request.choice == CHOOSE_DYNAMIC)
		return table->count ? NULL :
				      error_create("no dynamic symbols; leave out --dynamic");
	const bool lists_undefined = options->all || options->only_undefined;
	if (object_kind(object) != OBJECT_ELF || object_has_full_symbols(object) ||
	    is_empty_object_file(object_headers(object)) ||
	    (lists_undefined ? table->count > 0 : defines_something(table)))
		return NULL;
	return explain_stripped(object);
}

struct error *extraction_read(struct extraction *extraction, const char *path,
			      const struct extract_options *options)
{
	struct object *object = extraction->object;
	struct symtab *table = &extraction->table;
	TRY(find_debug_file(object, path, options, &extraction->debug));
	struct error *damage =
		object_read_symbols(object, extraction->debug, &options->request, table);
	if (!damage)
		TRY(error_wrap(check_useful(object, table, options), "%s",
			       file_display_name(path)));
	else if (!table->count || table->is_hidden)
		return damage;
	return error_first(select_symbols(object, options, table, &extraction->selection), damage);
}

struct error *extraction_read_member(struct extraction *extraction, const struct object *archive,
				     const struct ar_member *member,
				     const struct extract_options *options)
{
	TRY(ar_member_add_symbols(member, &options->request, &extraction->table));
	return select_symbols(archive, options, &extraction->table, &extraction->selection);
}
