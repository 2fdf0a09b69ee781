// Threads share out the files if there are several, else an archive's members, else the rows.
#include "extract/extract.h"

#include <unistd.h>

#include "base/file.h"
#include "extract/write.h"
#include "symbols/tsv.h"

// Enough work to be worth a write and a turn.
enum { PIECE_MEMBER_BYTES = 256 << 10, PIECE_FILES = 32 };

// Some of an archive's members.
struct members {
	const struct object *archive;
	const struct extract_options *options;
	struct ar_walk walk;
	size_t end;
};

static struct members all_members(const struct object *archive,
				  const struct extract_options *options)
{
	return (struct members){ archive, options, ar_walk_start(archive), SIZE_MAX };
}

static struct error *put_members(struct members members, const char *object,
				 struct ordered_output *output)
{
	while (members.walk.offset < members.end) {
		struct ar_member member;
		TRY(ar_walk_next(&members.walk, &member));
		if (!member.bytes.size)
			break;
		CLEANUP(extraction_deinit) struct extraction extraction = { 0 };
		TRY(extraction_read_member(&extraction, members.archive, &member, members.options));
		TRY(put_extraction(&extraction, object, output));
	}
	return NULL;
}

struct archive_job {
	const char *path;
	struct members left;
};

// Damage ends the last piece, whose worker then meets it again, after the members before it.
static struct error *take_members(void *context, void *worker, bool *taken)
{
	struct members *left = &((struct archive_job *)context)->left, *piece = worker;
	*piece = *left;
	*taken = left->end;
	while (left->walk.offset - piece->walk.offset < PIECE_MEMBER_BYTES && left->end) {
		struct ar_member member;
		struct error *damage = ar_walk_next(&left->walk, &member);
		if (damage || !member.bytes.size)
			left->end = 0;
		error_destroy(damage);
	}
	if (left->end)
		piece->end = left->walk.offset;
	return NULL;
}

static struct error *work_on_members(void *context, void *worker, struct ordered_output *output)
{
	return error_wrap(put_members(*(struct members *)worker, NULL, output), "%s",
			  file_display_name(((const struct archive_job *)context)->path));
}

static struct error *extract_one(const char *path, const struct extract_options *options)
{
	const struct span header = SPAN(SYMTAB_COLUMNS "\n");
	CLEANUP(extraction_deinit) struct extraction extraction = { 0 };
	TRY(object_open(path, &extraction.object));
	if (has_members(extraction.object, options)) {
		TRY(file_write(STDOUT_FILENO, header, "stdout"));
		struct archive_job job = { path, all_members(extraction.object, options) };
		return ordered_run(&(struct ordered_job){ .context = &job,
							  .worker_size = sizeof(struct members),
							  .take = take_members,
							  .work = work_on_members });
	}
	struct error *damage = extraction_read(&extraction, path, options);
	if (!extraction.selection.rows)
		return damage;
	struct error *err = file_write(STDOUT_FILENO, header, "stdout");
	return error_first(err ? err : write_extraction(&extraction), damage);
}

static struct error *put_file(const char *path, const struct extract_options *options,
			      struct ordered_output *output)
{
	CLEANUP(extraction_deinit) struct extraction extraction = { 0 };
	TRY(object_open(path, &extraction.object));
	if (has_members(extraction.object, options))
		return error_wrap(
			put_members(all_members(extraction.object, options), path, output), "%s",
			file_display_name(path));
	struct error *damage = extraction_read(&extraction, path, options);
	return error_first(put_extraction(&extraction, path, output), damage);
}

struct files_job {
	const char *const *paths;
	size_t count, next, piece_size, failures;
	const struct extract_options *options;
	warning_fn *warn;
};

struct files {
	size_t first, count;
	struct error *errors[PIECE_FILES];
};

static struct error *take_files(void *context, void *worker, bool *taken)
{
	struct files_job *job = context;
	struct files *piece = worker;
	piece->first = job->next;
	piece->count = MIN(job->count - job->next, job->piece_size);
	job->next += piece->count;
	*taken = piece->count;
	return NULL;
}

static struct error *work_on_files(void *context, void *worker, struct ordered_output *output)
{
	const struct files_job *job = context;
	struct files *piece = worker;
	for (size_t i = 0; i < piece->count; i++)
		piece->errors[i] = put_file(job->paths[piece->first + i], job->options, output);
	return NULL;
}

static struct error *report_files(void *context, void *worker, struct error *outcome)
{
	struct files_job *job = context;
	struct files *piece = worker;
	for (size_t i = 0; i < piece->count; i++) {
		if (!piece->errors[i])
			continue;
		job->warn("%s", error_message(piece->errors[i]));
		error_destroy(TAKE(piece->errors[i]));
		job->failures++;
	}
	return outcome;
}

static void release_files(void *context, void *worker)
{
	(void)context;
	for (size_t i = 0; i < PIECE_FILES; i++)
		error_destroy(((struct files *)worker)->errors[i]);
}

struct error *extract(const char *const *paths, const struct extract_options *options,
		      warning_fn *warn)
{
	struct files_job job = { paths, .options = options, .warn = warn };
	while (paths[job.count])
		job.count++;
	if (job.count <= 1)
		return extract_one(paths[0] ? paths[0] : "-", options);
	// A few files are likely to be large, and each thread should get several pieces.
	job.piece_size = MIN(job.count / (4 * THREADS_MAX) + 1, (size_t)PIECE_FILES);
	TRY(file_write(STDOUT_FILENO, SPAN(SYMTAB_COLUMNS "\tobject\n"), "stdout"));
	TRY(ordered_run(&(struct ordered_job){ .context = &job,
					       .worker_size = sizeof(struct files),
					       .take = take_files,
					       .work = work_on_files,
					       .settle = report_files,
					       .release = release_files }));
	return job.failures ? error_create("%zu of %zu files failed", job.failures, job.count) :
			      NULL;
}
