// Any bytes as objdump's text. The first byte picks the architecture and the view.
#include "annotate/text.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!size)
		return 0;
	size_t arch_count = 0;
	while (arch_registry[arch_count])
		arch_count++;
	struct dict no_symbols = { 0 };
	const struct pretty_style style = { .context = 1 };
	const struct annotate_options options = {
		// Past the last is NULL, which leaves the choice to the text.
		.arch = arch_registry[(data[0] & 0xf) % (arch_count + 1)],
		.symbols = &no_symbols,
		.pretty = data[0] & 0x10 ? &style : NULL,
	};
	const char *const paths[] = { fuzz_file(data + 1, size - 1), NULL };
	AUTO(line_source) *source = NULL;
	if (line_source_create(paths, &source))
		abort();
	error_destroy(annotate_text(source, &options));
	return 0;
}
