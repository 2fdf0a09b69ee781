#include "annotate/annotate.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "annotate/file.h"
#include "annotate/rows.h"
#include "annotate/text.h"
#include "base/contents.h"

// UTF-16 and captures have zero bytes too, but the table reader explains those better.
static bool is_binary(struct span start)
{
	enum { LOOKED_AT = 4096 };
	if (span_starts(start, "\xff\xfe") || span_starts(start, "\xfe\xff") ||
	    span_starts(start, "PERFILE2"))
		return false;
	return span_starts(start, "!<arch>\n") || span_find(span_head(start, LOOKED_AT), '\0');
}

// A pipe cannot be read from its start again, so what comes through it is copied to memory.
static struct error *copy_to_stdin(struct line_source *source)
{
	AUTO_CLOSE int copy = memfd_create("input", MFD_CLOEXEC);
	if (copy < 0)
		return error_errno("memfd_create");
	CLEANUP(line_block_deinit) struct line_block block = { 0 };
	uint64_t size = 0;
	do {
		TRY(line_source_next(source, &block));
		size += block.bytes.size;
		TRY(error_wrap(check_stream_size(size), "%s", block.file));
		TRY(file_write(copy, buffer_span(&block.bytes), "a copy of the input"));
	} while (block.bytes.size);
	if (lseek(copy, 0, SEEK_SET) < 0 || dup2(copy, STDIN_FILENO) < 0)
		return error_errno("a copy of the input");
	return NULL;
}

static struct error *annotate_binaries(const char *const *paths, struct line_source *source,
				       const struct annotate_options *options)
{
	if (paths[0] && strcmp(paths[0], "-") != 0 && file_is_regular(paths[0]))
		return annotate_files(paths, options);
	if (paths[0] && paths[1])
		return error_create(
			"%s: the first of several files with code cannot be a pipe; save it to a file",
			file_display_name(paths[0]));
	TRY(copy_to_stdin(source));
	return annotate_files((const char *const[]){ "-", NULL }, options);
}

// A terminal and /dev/null bring no rows.
static bool is_stdin_idle(void)
{
	struct stat status;
	return fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode);
}

static struct error *annotate_input(const char *const *paths, const struct table_options *table,
				    const struct annotate_options *options)
{
	const char *const object[] = { options->object, NULL };
	if (options->object && !paths[0] && is_stdin_idle())
		return annotate_files(object, options);

	AUTO(line_source) *source = NULL;
	const struct line_block *first;
	TRY(line_source_create(paths, &source));
	if (!options->object)
		line_source_allow_binary(source, is_binary);
	TRY(line_source_peek(source, &first));
	const struct span start = buffer_span(&first->bytes);
	if (options->object && !start.size && options->symbols->count)
		return annotate_files(object, options);
	if (first->is_raw)
		return annotate_binaries(paths, source, options);
	if (!table->no_header && is_objdump_text(start))
		return options->lines ?
			       error_create("%s: --lines needs the file itself, not objdump's text",
					    first->file) :
			       annotate_text(source, options);

	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_create(source, table, &reader));
	return annotate_rows(reader, table->list_column, options);
}

struct error *annotate(const char *const *paths, const struct table_options *table,
		       const struct annotate_options *options)
{
	TRY(annotate_input(paths, table, options));
	for (uint32_t i = 0; i < options->symbols->count; i++)
		if (!*(bool *)dict_value(options->symbols, i))
			return error_create("the input has no function '%.*s'",
					    SPAN_SHOWN(options->symbols->keys[i]));
	return NULL;
}
