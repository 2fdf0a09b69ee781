#include "perf/capture.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/budget.h"
#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "perf/header.h"

static const char magic[] = "PERFILE2", swapped_magic[] = "2ELIFREP";

bool perf_is_capture(struct span head)
{
	return span_starts(head, magic) || span_starts(head, swapped_magic);
}

void perf_capture_destroy(struct perf_capture *capture)
{
	for (size_t i = 0; i < capture->source_count; i++) {
		free(capture->sources[i].name);
		stream_release(&capture->sources[i].pipe);
		close_indirect(&capture->sources[i].fd);
	}
	free(capture->sources);
	perf_metadata_deinit(&capture->metadata);
	error_destroy(capture->damage);
	free(capture);
}

static struct error *add_source(struct perf_capture *capture, const char *name)
{
	TRY(GROW(capture->sources, capture->source_capacity, capture->source_count + 1));
	struct record_source *source = &capture->sources[capture->source_count++];
	*source = (struct record_source){ .fd = -1, .end = UINT64_MAX };
	return string_format(&source->name, "%s", name);
}

// A directory may come from anywhere, so its links, FIFOs and devices are not followed or opened.
static struct error *check_plain_file(const char *path)
{
	struct stat status;
	if (lstat(path, &status) != 0)
		return error_errno("%s", path);
	return S_ISREG(status.st_mode) ? NULL : error_create("%s: not a regular file", path);
}

static int is_part(const struct dirent *entry)
{
	struct span name = span_of(entry->d_name);
	uint64_t number;
	return span_eat(&name, "data.") && parse_decimal(name, &number);
}

static struct error *add_part(struct perf_capture *capture, const char *header_path,
			      const char *name)
{
	AUTO_FREE char *path = NULL;
	TRY(path_beside(header_path, name, &path));
	TRY(check_plain_file(path));
	TRY(add_source(capture, path));
	return file_open(path, &capture->sources[capture->source_count - 1].fd);
}

static struct error *add_parts(struct perf_capture *capture, const char *header_path)
{
	AUTO_FREE char *directory = NULL;
	TRY(path_beside(header_path, ".", &directory));
	AUTO_FREE struct dirent **entries = NULL;
	const int count = scandir(directory, &entries, is_part, versionsort);
	if (count < 0)
		return error_errno("%s", directory);
	struct error *err = NULL;
	for (int i = 0; i < count; i++) {
		err = err ? err : add_part(capture, header_path, entries[i]->d_name);
		free(entries[i]);
	}
	return err;
}

// A file's build ids and event names follow its records, so it must be possible to seek in it.
// What comes before `damage` to the stream is kept.
static struct error *spool(struct stream *stream, struct span head, int *fd, struct error **damage)
{
	const char *directory = getenv("TMPDIR");
	AUTO_FREE char *path = NULL;
	TRY(string_format(&path, "%s/sympipe.XXXXXX",
			  directory && *directory ? directory : P_tmpdir));
	*fd = mkostemp(path, O_CLOEXEC);
	if (*fd < 0 || unlink(path) != 0)
		return error_errno("%s", path);
	struct unpack_budget budget;
	TRY(unpack_budget_init(&budget));
	char block[1 << 16];
	for (struct span bytes = head; bytes.size && !*damage;) {
		if (stream_is_compressed(stream))
			TRY(unpack_budget_spend(&budget, bytes.size));
		TRY(file_write(*fd, bytes, path));
		bytes.data = block;
		*damage = stream_read(stream, block, sizeof(block), &bytes.size);
	}
	return lseek(*fd, 0, SEEK_SET) == 0 ? NULL : error_errno("%s", path);
}

static struct error *make_seekable(struct perf_capture *capture, const char *path, struct span head)
{
	struct record_source *source = &capture->sources[0];
	AUTO(stream) *stream = TAKE(source->pipe);
	if (S_ISREG(capture->status.stx_mode)) {
		AUTO_CLOSE int fd = -1;
		char stored[sizeof(magic)];
		TRY(file_open(path, &fd));
		if (pread(fd, stored, sizeof(stored), 0) == sizeof(stored) &&
		    perf_is_capture(SPAN_OF_VALUE(stored)) && lseek(fd, 0, SEEK_SET) == 0) {
			source->fd = fd;
			fd = -1;
			return NULL;
		}
	}
	struct error *err = spool(stream, head, &source->fd, &capture->damage);
	capture->damage = error_wrap(capture->damage, "%s", source->name);
	return err;
}

static struct error *check_magic(struct span head)
{
	if (perf_is_capture(head))
		return head.size < PERF_PIPE_HEADER_SIZE ? error_create("the header is cut short") :
							   NULL;
	if (!head.size)
		return error_create("empty, so not a capture");
	if (span_starts(head, "PERFFILE"))
		return error_create(
			"this is the format of perf before 3.2, which is not supported");
	return error_create("offset 0: not a perf capture; give an archive to capture-report");
}

static struct error *read_header(struct perf_capture *capture, const char *path, bool *has_parts)
{
	struct record_source *source = &capture->sources[0];
	char bytes[PERF_PIPE_HEADER_SIZE];
	struct span head = { bytes, 0 };
	for (size_t got = 1; got && head.size < sizeof(bytes); head.size += got)
		TRY(stream_read(source->pipe, bytes + head.size, sizeof(bytes) - head.size, &got));
	TRY(check_magic(head));
	perf_metadata_init(&capture->metadata, span_starts(head, magic) ? ORDER_LITTLE : ORDER_BIG);

	source->start = PERF_PIPE_HEADER_SIZE;
	if (load_u64(bytes + 8, capture->metadata.order) == PERF_PIPE_HEADER_SIZE)
		return NULL;
	TRY(make_seekable(capture, path, head));
	return perf_header_read(capture, has_parts);
}

static struct error *read_status(const char *path, struct statx *status)
{
	const bool is_stdin = strcmp(path, "-") == 0;
	if (statx(is_stdin ? STDIN_FILENO : AT_FDCWD, is_stdin ? "" : path,
		  is_stdin ? AT_EMPTY_PATH : 0, STATX_BASIC_STATS | STATX_BTIME, status) != 0)
		return error_errno("%s", file_display_name(path));
	if (!S_ISREG(status->stx_mode))
		*status = (struct statx){ .stx_mode = status->stx_mode };
	return NULL;
}

struct error *perf_capture_open(const char *path, struct perf_capture **capture)
{
	AUTO(perf_capture) *opened = NULL;
	TRY(ALLOCATE(opened, 1));
	TRY(read_status(path, &opened->status));

	AUTO_FREE char *inside = NULL;
	if (S_ISDIR(opened->status.stx_mode)) {
		TRY(string_format(&inside, "%s/data", path));
		TRY(error_wrap(check_plain_file(inside), "not a directory that perf recorded"));
		path = inside;
		TRY(read_status(path, &opened->status));
	}
	TRY(add_source(opened, file_display_name(path)));
	TRY(stream_create(path, -1, &opened->sources[0].pipe));
	bool has_parts = false;
	TRY(error_wrap(read_header(opened, path, &has_parts), "%s", file_display_name(path)));
	if (has_parts || inside)
		TRY(add_parts(opened, path));
	if (has_parts && opened->source_count == 1 && !opened->damage && !inside)
		opened->damage =
			error_create("%s: recorded with --threads, but no data.N is beside it",
				     file_display_name(path));
	*capture = TAKE(opened);
	return NULL;
}
