#include "annotate/program.h"

#include <stdio.h>

#include "annotate/regions.h"
#include "annotate/relocations.h"

static struct error *choose_arch(struct program *program, const struct arch *given)
{
	const struct target target = object_target(program->object);
	const GElf_Ehdr *header = &program->elf->header;
	program->encoding = (struct arch_encoding){ .order = target.order,
						    .is_64 = target.is_64,
						    .elf_machine = header->e_machine,
						    .elf_flags = header->e_flags };
	program->arch = target.arch ? target.arch : given;
	if (given && program->arch != given)
		return error_create("this is %s code, not %s; leave out --arch",
				    program->arch->name, given->name);
	if (program->arch)
		return NULL;
	if (!program->elf->elf)
		return error_create(
			"the image does not say which architecture it is for; give --arch");
	char name[32];
	snprintf(name, sizeof(name), "ELF machine %u", header->e_machine);
	return arch_require(span_of(name), &program->arch);
}

// By a vote among functions from all over the table.
static bool is_mostly_in_other_mode(const struct program *program)
{
	enum { VOTERS = 256 };
	const struct symtab *table = &program->table;
	int32_t balance = 0;
	for (size_t i = 0; program->arch->code_mode_bits && i < table->count;
	     i += table->count / VOTERS + 1) {
		const struct symbol *symbol = &table->symbols[i];
		const struct span code =
			program_code(program, table->sections[symbol->section], symbol->address);
		if (!symbol_type_is_code(symbol->type) || !code.size ||
		    span_ends(symbol_name(symbol), "@plt"))
			continue;
		const bool is_guessed =
			!symbol->size && table->is_kernel && program->arch->guess_mode;
		const bool is_other =
			symbol->flags & SYMBOL_OTHER_CODE_MODE ||
			(is_guessed && program->arch->guess_mode(code, &program->encoding));
		balance += is_other ? 1 : -1;
	}
	return balance > 0;
}

struct error *program_init(struct program *program, struct object *object, struct object *debug,
			   const struct arch *arch)
{
	*program = (struct program){ .object = object, .debug = debug };
	if (object_kind(object) == OBJECT_TEXT)
		return error_create("this file holds symbols at most, and no code");
	if (object_kind(object) == OBJECT_ARCHIVE)
		return error_create(
			"this is a static library; take a member out, or pipe `objdump -dr` in");
	program->elf = object_headers(object);

	// kcore has no symbols of its own.
	const bool has_table_apart = debug && object_kind(debug) == OBJECT_TEXT;
	TRY(object_symbols(has_table_apart ? debug : object, has_table_apart ? NULL : debug,
			   &program->table));
	TRY(choose_arch(program, arch));
	TRY(symbol_lookup_create(&program->table, &program->lookup));
	TRY(regions_init(program));
	program->encoding.is_other_mode = is_mostly_in_other_mode(program);
	return relocations_init(program);
}

void program_deinit(struct program *program)
{
	source_lines_release(&program->lines);
	dict_deinit(&program->slots);
	regions_deinit(program);
	symbol_lookup_release(&program->lookup);
	symtab_deinit(&program->table);
	object_release(&program->debug);
	object_release(&program->object);
	*program = (struct program){ 0 };
}

struct span program_code(const struct program *program, struct span section, uint64_t address)
{
	if (!program->region_count && !program->table.is_user)
		return object_code(program->object, section, address);
	const struct region *region = program_region(program, section, address);
	return region ? span_skip(region->bytes, (size_t)(address - region->start)) : SPAN("");
}

void program_name(const struct program *program, struct span section, struct place *place)
{
	const uint32_t slot = dict_find(&program->slots, SPAN_OF_VALUE(place->address));
	if (slot != DICT_ABSENT) {
		place->name = *(struct span *)dict_value(&program->slots, slot);
		return;
	}
	const struct symbol *symbol =
		symbol_lookup_find_in(program->lookup, section, place->address).symbol;
	if (symbol) {
		place->name = symbol_name(symbol);
		place->offset = (int64_t)(place->address - symbol->address);
	}
}
