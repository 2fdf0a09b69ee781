// Any object: boot containers, compression, ELF files and archives.
#include "object/object.h"
#include "symbols.h"

static void check_request(struct object *object, const struct symbol_request *request)
{
	CLEANUP(symtab_deinit) struct symtab table = { 0 };
	error_destroy(object_read_symbols(object, NULL, request, &table));
	object_trim_symbols(object, &table);
	check_symbols(&table);
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol *symbol = &table.symbols[i];
		const struct span code =
			object_code(object, table.sections[symbol->section], symbol->address);
		if (code.size)
			(void)*(const volatile char *)(span_end(code) - 1);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(object) *object = NULL;
	error_destroy(object_open(fuzz_file(data, size), &object));
	if (!object)
		return 0;
	check_request(object, &(struct symbol_request){ .with_plt = true,
							.accepts_any_base = true,
							.locates_code = true });
	check_request(object,
		      &(struct symbol_request){ .choice = CHOOSE_DYNAMIC, .with_versions = true });
	return 0;
}
