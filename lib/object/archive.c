#include <ar.h>

#include "elf/identity.h"
#include "elf/symbols.h"
#include "object/internal.h"

static struct error *add_member(Elf *member, const char *name, const struct symbol_request *request,
				struct symtab *table)
{
	// The member's names lie in the archive's memory, which outlives it.
	CLEANUP(elf_file_deinit) struct elf_file file = { 0 };
	TRY(elf_file_init(&file, member));
	struct elf_symbol_source source = { .file = &file,
					    .image = &file,
					    .type = SHT_SYMTAB,
					    .keep_descriptors = request->keep_descriptors };
	struct span module;
	TRY(arena_copy(&table->strings, span_of(name), &module));
	TRY(symtab_add_module(table, module, &source.module));
	TRY(elf_add_sections(&file, table, &source.first_section));
	table->is_user = !elf_is_kernel(&file);
	return elf_add_symbols(&source, table);
}

struct error *archive_add_symbols(const struct object *object, const struct symbol_request *request,
				  struct symtab *table)
{
	table->is_relative = true;
	size_t end = SARMAG, foreign_members = 0;
	elf_rand(object->archive, SARMAG);
	Elf *member;
	for (Elf_Cmd next = ELF_C_READ_MMAP; (member = elf_begin(-1, next, object->archive));) {
		const Elf_Arhdr *header = elf_getarhdr(member);
		CLEANUP(buffer_deinit) struct buffer name = { 0 };
		if (header) {
			buffer_put_string(&name, header->ar_name);
			end = (size_t)elf_getbase(member) + (size_t)header->ar_size;
		}
		// The index and the table of long names start with a slash.
		foreign_members +=
			elf_kind(member) != ELF_K_ELF && !span_starts(buffer_span(&name), "/");
		next = elf_next(member);
		if (elf_kind(member) != ELF_K_ELF)
			elf_end(member);
		else
			TRY(error_wrap(add_member(member, buffer_string(&name), request, table),
				       "%s", buffer_string(&name)));
	}
	// Members are padded to an even size.
	if (end + 1 < object->bytes.size || end > object->bytes.size)
		return error_create("offset %zu: the archive is damaged or cut short", end);
	if (foreign_members && !table->count)
		return error_create(
			"the archive has no ELF members; unpack it, or use llvm-nm for bitcode");
	return NULL;
}
