#include "resolve/missing.h"

struct report {
	struct dict messages;
	struct buffer stripped;
	size_t stripped_count;
};

static void report_deinit(struct report *report)
{
	dict_deinit(&report->messages);
	buffer_deinit(&report->stripped);
}

static struct error *add_to_report(void *context, const struct binding *binding)
{
	enum { STRIPPED_SHOWN = 8 };
	struct report *report = context;
	if (binding->lacks_symbols && binding->identity.kind == CODE_FILE &&
	    !binding->names->file.debug && report->stripped_count++ < STRIPPED_SHOWN)
		buffer_printf(&report->stripped, "%s%.*s", report->stripped.size ? ", " : "",
			      SPAN_SHOWN(span_base_name(binding->identity.path)));
	const char *message = binding->problem ? binding->problem : binding->note;
	uint32_t entry;
	return message ? dict_add(&report->messages, span_of(message), &entry, NULL) : NULL;
}

static void mention_packed_symbols(const struct archive *archive, warning_fn *warn)
{
	static const char *const names[] = { "perf.symbols.tar.bz2", "perf.data.tar.bz2" };
	struct path path;
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (path_find_inside(archive->directory, span_of(names[i]), &path))
			warn("%s may have what is missing; unpack it there, or use capture-report",
			     path.text);
}

struct error *report_missing(const struct resolver *resolver, warning_fn *warn)
{
	CLEANUP(report_deinit) struct report report = { 0 };
	TRY(resolver_each(resolver, add_to_report, &report));
	for (uint32_t i = 0; i < report.messages.count; i++)
		warn("%s", report.messages.keys[i].data);
	if (report.messages.count)
		mention_packed_symbols(&resolver->catalog.archive, warn);
	if (report.stripped_count)
		warn("symbols do not cover all code in %zu file%s (%s); install debug files, or add them "
		     "to the archive under root/usr/lib/debug",
		     report.stripped_count, report.stripped_count == 1 ? "" : "s",
		     buffer_string(&report.stripped));
	return NULL;
}
