// kallsyms, System.map, nm's output, JIT maps and our own rows.
#include "symbols.h"
#include "symbols/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(symtab_deinit) struct symtab table = { 0 };
	error_destroy(symtab_read_text((struct span){ (const char *)data, size }, "input", &table));
	check_symbols(&table);
	return 0;
}
