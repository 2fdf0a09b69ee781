#include "batch/plan.h"

#include <ctype.h>

#include "base/dict.h"
#include "base/hash.h"
#include "base/output.h"
#include "base/replace.h"
#include "batch/archives.h"
#include "batch/stamp.h"
#include "table/fields.h"

enum { READABLE_NAME_MAX = 60 };

struct planner {
	const struct plan_options *options;
	struct dict real_paths;
	struct buffer job, todo, out;
};

static void planner_deinit(struct planner *planner)
{
	dict_deinit(&planner->real_paths);
	buffer_deinit(&planner->job);
	buffer_deinit(&planner->todo);
	buffer_deinit(&planner->out);
}

struct error *plan_report_init(struct report_folder *report, const char *batch, struct span job)
{
	AUTO_FREE char *directory = NULL;
	TRY(string_format(&directory, "%s/reports/%.*s", batch, SPAN_SHOWN(job)));
	return report_folder_init(report, directory);
}

// Safe in a shell, a URL and rsync, and the same wherever the archive stands in whichever list.
static void put_job_name(struct buffer *out, struct span real_path)
{
	const struct span base = span_head(span_base_name(real_path), READABLE_NAME_MAX);
	for (size_t i = 0; i < base.size; i++) {
		const char byte = base.data[i];
		const bool is_safe = isalnum((uint8_t)byte) || (i && (byte == '.' || byte == '-'));
		buffer_put_byte(out, is_safe ? byte : '_');
	}
	char hash[HEX_DIGITS];
	format_hex(hash, hash_span(real_path));
	buffer_put_byte(out, '_');
	buffer_put(out, SPAN_OF_VALUE(hash));
}

static struct error *schedule(struct planner *planner, const char *archive,
			      const struct stamp *stamp)
{
	const struct span job = buffer_span(&planner->job);
	CLEANUP(report_folder_deinit) struct report_folder report = { 0 };
	TRY(plan_report_init(&report, planner->options->batch, job));
	if (stamp_matches(&report, span_of(stamp->text)))
		return NULL;

	AUTO_FREE char *path = NULL;
	AUTO_FREE char *description = NULL;
	TRY(string_format(&path, "%s/%.*s.job", planner->options->work, SPAN_SHOWN(job)));
	TRY(string_format(&description, "%s\n%s", stamp->text, archive));
	buffer_put(&planner->todo, job);
	buffer_put_byte(&planner->todo, '\n');
	return file_replace(path, (struct span){ description, strlen(description) + 1 });
}

static struct error *plan_archive(void *context, const char *archive, bool is_implied)
{
	struct planner *planner = context;
	const struct plan_options *options = planner->options;
	AUTO_FREE char *resolved = realpath(archive, NULL);
	const char *real_path = resolved ? resolved : archive;
	uint32_t entry;
	bool is_new;
	TRY(dict_add(&planner->real_paths, span_of(real_path), &entry, &is_new));
	if (!is_new && !is_implied)
		options->warn("%s: given again, and counted once", archive);
	if (!is_new)
		return NULL;
	planner->job.size = 0;
	put_job_name(&planner->job, span_of(real_path));
	TRY(buffer_check(&planner->job));

	struct stamp stamp = { 0 };
	struct error *problem = stamp_compute(archive, options->settings, options->batch, &stamp);
	table_put_text(&planner->out, span_of(archive));
	table_put_field(&planner->out, buffer_span(&planner->job));
	table_put_field(&planner->out, span_of(stamp.text));
	table_put_text(&planner->out, span_of(problem ? error_message(problem) : ""));
	table_end_row(&planner->out);
	error_destroy(problem);
	return stamp.text[0] ? schedule(planner, archive, &stamp) : NULL;
}

struct error *plan_write(const struct plan_options *options, const char *const *operands)
{
	CLEANUP(planner_deinit) struct planner planner = { .options = options };
	buffer_put_string(&planner.out, "capture\tjob\tstamp\tproblem\n");
	const struct archive_search search = { plan_archive, &planner, options->terminator,
					       options->batch };
	TRY(archives_find(&search, operands));
	if (!planner.real_paths.count)
		return error_create("found no archives");

	AUTO_FREE char *todo = NULL;
	TRY(string_format(&todo, "%s/todo", options->work));
	TRY(buffer_check(&planner.todo));
	TRY(file_replace(todo, buffer_span(&planner.todo)));
	return output_flush(&planner.out);
}
