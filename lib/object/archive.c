// libelf walks an archive on one thread only, and does not say why it stopped.
#include "object/archive.h"

#include <ar.h>

#include "base/number.h"
#include "elf/identity.h"
#include "elf/symbols.h"
#include "object/internal.h"

#define FIELD(header, name) span_trim((struct span){ (header).name, sizeof((header).name) })

struct ar_walk ar_walk_start(const struct object *object)
{
	return (struct ar_walk){ .bytes = object->bytes, .offset = SARMAG };
}

// GNU ar keeps long names in a table, and BSD ar before each member's contents.
static void find_long_name(const struct ar_walk *walk, struct ar_member *member)
{
	struct span digits = member->name;
	uint64_t number;
	if (span_eat(&digits, "#1/") && parse_decimal(digits, &number)) {
		member->name = elf_string(span_head(member->bytes, (size_t)number), 0);
		member->bytes = span_skip(member->bytes, (size_t)number);
	} else if (span_eat(&digits, "/") && parse_decimal(digits, &number)) {
		struct span rest = span_skip(walk->long_names, (size_t)number);
		member->name = span_cut(&rest, '\n');
	}
}

static struct error *take_member(struct ar_walk *walk, struct ar_member *member)
{
	const struct span rest = span_skip(walk->bytes, walk->offset);
	const struct ar_hdr *header = (const struct ar_hdr *)rest.data;
	uint64_t size;
	if (rest.size < sizeof(*header) || !span_is(FIELD(*header, ar_fmag), ARFMAG) ||
	    !parse_decimal(FIELD(*header, ar_size), &size) || size > rest.size - sizeof(*header))
		return error_create("offset %zu: the archive is damaged or cut short",
				    walk->offset);
	*member = (struct ar_member){ FIELD(*header, ar_name),
				      { rest.data + sizeof(*header), (size_t)size } };
	walk->offset += sizeof(*header) + (size_t)align_up(size, 2);
	if (span_is(member->name, "//"))
		walk->long_names = member->bytes;
	find_long_name(walk, member);
	return NULL;
}

struct error *ar_walk_next(struct ar_walk *walk, struct ar_member *member)
{
	while (walk->offset < walk->bytes.size) {
		TRY(take_member(walk, member));
		if (is_elf(member->bytes)) {
			span_eat_suffix(&member->name, "/");
			walk->has_seen_elf = true;
			return NULL;
		}
		// The others are the index and the table of long names.
		walk->has_seen_other |= !span_starts(member->name, "/");
	}
	*member = (struct ar_member){ 0 };
	if (walk->has_seen_other && !walk->has_seen_elf)
		return error_create(
			"the archive has no ELF members; unpack it, or use llvm-nm for bitcode");
	return NULL;
}

static struct error *add_symbols(const struct ar_member *member,
				 const struct symbol_request *request, struct symtab *table)
{
	CLEANUP(elf_file_deinit) struct elf_file file = { 0 };
	TRY(elf_file_init(&file, elf_of_bytes(member->bytes)));
	struct elf_symbol_source source = { .file = &file,
					    .image = &file,
					    .type = SHT_SYMTAB,
					    .keep_descriptors = request->keep_descriptors };
	TRY(elf_add_sections(&file, table, &source.first_section));
	TRY(symtab_add_module(table, member->name, &source.module));
	table->is_relative = true;
	table->is_user = !elf_is_kernel(&file);
	return elf_add_symbols(&source, table);
}

struct error *ar_member_add_symbols(const struct ar_member *member,
				    const struct symbol_request *request, struct symtab *table)
{
	return error_wrap(add_symbols(member, request, table), "%.*s", SPAN_SHOWN(member->name));
}

struct error *archive_add_symbols(const struct object *object, const struct symbol_request *request,
				  struct symtab *table)
{
	for (struct ar_walk walk = ar_walk_start(object);;) {
		struct ar_member member;
		TRY(ar_walk_next(&walk, &member));
		if (!member.bytes.size)
			return NULL;
		TRY(ar_member_add_symbols(&member, request, table));
	}
}
