// The tables embedded in a flat kernel image, and what is searched for around them.
#include "kernel/decode.h"
#include "kernel/flat.h"
#include "kernel/relocated.h"
#include "kernel/search.h"
#include "symbols.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct kallsyms_tables tables;
	error_destroy(kallsyms_search((struct span){ (const char *)data, size },
				      &(struct kallsyms_hints){ 0 }, &tables));
	if (!tables.count)
		return 0;
	uint64_t base = kallsyms_relative_base(&tables), load_address;
	kallsyms_relocated_base(&tables, NULL, &base, &load_address);
	CLEANUP(symtab_deinit) struct symtab table = { 0 };
	error_destroy(kallsyms_decode(&tables, base, &table));
	flat_load_address_from_pointers(&tables, &table, &load_address);
	if (flat_build_id(&tables).size > size)
		abort();
	check_symbols(&table);
	return 0;
}
