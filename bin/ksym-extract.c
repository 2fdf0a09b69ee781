#include "base/pages.h"
#include "common/cli.h"
#include "extract/extract.h"
#include "object/debug_file.h"

static struct extract_options chosen = { .debug_root = DEBUG_ROOT };
static bool dynamic, embedded, no_versions, no_debug_file;
static const char *base;

static const struct cli_option options[] = {
	{ "functions", NULL, "only functions", 'f', .flag = &chosen.only_functions },
	{ "undefined", NULL, "only undefined symbols", 'u', .flag = &chosen.only_undefined },
	{ "external", NULL, "only global and weak symbols", 'g', .flag = &chosen.only_external },
	{ "all", NULL, "also undefined and mapping symbols", 'a', .flag = &chosen.all },
	{ "no-special", NULL, "no mapping symbols, local labels, __pfx_ or __cfi_",
	  .flag = &chosen.no_special },
	{ "dynamic", NULL, "read .dynsym", 'D', .flag = &dynamic },
	{ "kallsyms", NULL, "read the tables embedded in a kernel", .flag = &embedded },
	{ "base", "ADDRESS", "where a kernel image starts, if it does not say", .value = &base },
	{ "plt", NULL, "add NAME@plt for each PLT entry", .flag = &chosen.request.with_plt },
	{ "no-versions", NULL, "do not add @VERSION to dynamic symbols", .flag = &no_versions },
	{ "descriptors", NULL, "give a function descriptor's address, not its code's",
	  .flag = &chosen.request.keep_descriptors },
	{ "infer-sizes", NULL, "where there is no size, give the distance to the next symbol",
	  .flag = &chosen.infer_sizes },
	{ "no-sort", NULL, "keep the order of the file's table", 'p', .flag = &chosen.table_order },
	{ "for-resolve", NULL, "all that sym-resolve --symbols needs in place of the file",
	  .flag = &chosen.for_resolve },
	{ "debug-dir", "DIR", "look for debug files here, not in " DEBUG_ROOT,
	  .value = &chosen.debug_root },
	{ "no-debug-file", NULL, "do not look for a debug file", .flag = &no_debug_file },
	{ 0 },
};

static const struct cli_command command = {
	.name = "ksym-extract",
	.usage = "[OPTION...] [FILE...]",
	.summary =
		"List the symbols of ELF files, kernel images, kallsyms, System.map or JIT maps.",
	.example = "ksym-extract --functions /boot/vmlinuz-$(uname -r)",
	.options = options,
};

int main(int argc, char **argv)
{
	prefer_huge_heap();
	const char *const *operands = cli_parse(&command, argc, argv);
	if (dynamic && embedded)
		cli_misuse("--dynamic and --kallsyms name different tables; choose one");
	if (chosen.all && chosen.only_undefined)
		cli_misuse("--all and --undefined contradict each other");
	struct symbol_request *request = &chosen.request;
	request->choice = dynamic ? CHOOSE_DYNAMIC : embedded ? CHOOSE_EMBEDDED : CHOOSE_BEST;
	request->with_versions = !no_versions && !chosen.for_resolve;
	request->with_plt |= chosen.for_resolve;
	request->has_base = base;
	request->base = base ? cli_hex("base", base) : 0;
	if (no_debug_file)
		chosen.debug_root = NULL;
	return cli_finish(extract(operands, &chosen, cli_warn));
}
