// The symbols of a flat kernel image, the base that they count from, and where its code lies.
#include "kernel/decode.h"
#include "kernel/flat.h"
#include "kernel/relocated.h"
#include "kernel/search.h"
#include "object/internal.h"

// No boot code could fill in a base here, so 0 is meant.
static bool holds_only_tables(const struct kallsyms_tables *tables)
{
	return !tables->start && tables->end == tables->image.size;
}

static struct error *find_base(struct flat_image *flat, const struct arch *arch,
			       const struct symbol_request *request, uint64_t *base)
{
	const struct kallsyms_tables *tables = &flat->tables;
	const bool may_assume = request->has_base || request->accepts_any_base;
	*base = request->base;
	if (tables->format.encoding == KALLSYMS_SELF_RELATIVE) {
		flat->is_located = true;
		flat->load_address = *base;
		return may_assume ? NULL :
				    error_create("the image holds no base address; give that "
						 "of its first byte with --base");
	}
	if (!kallsyms_base_is_blank(tables)) {
		*base = kallsyms_relative_base(tables);
		return NULL;
	}
	flat->is_located = kallsyms_relocated_base(tables, arch, base, &flat->load_address);
	if (flat->is_located || may_assume || holds_only_tables(tables))
		return NULL;
	return error_create("the image holds no base address; give that of its first symbol, _text "
			    "or _stext, with --base");
}

static void locate_code(struct flat_image *flat, const struct symtab *table)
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

struct error *flat_read_kallsyms(struct object *object, const struct symbol_request *request,
				 struct symtab *table)
{
	struct flat_image *flat = &object->flat;
	// A small table of self-relative entries can pass for one of plain addresses.
	if (request->has_base)
		TRY(kallsyms_search(object->bytes,
				    &(struct kallsyms_hints){ .knows_load_address = true },
				    &flat->tables));
	uint64_t base;
	TRY(find_base(flat, object->target.arch, request, &base));
	TRY(kallsyms_decode(&flat->tables, base, table));
	if (request->locates_code && !flat->is_located)
		locate_code(flat, table);
	return NULL;
}
