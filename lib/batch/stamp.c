#include "batch/stamp.h"

#include <fts.h>
#include <sys/stat.h>

#include "base/contents.h"
#include "base/hash.h"
#include "base/path.h"
#include "unpack/companion.h"

bool is_same_file(const char *a, const char *b)
{
	struct stat first, second;
	return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

// The change time catches a copy that kept the old size and modification time.
static uint64_t hash_file(struct span name, const struct stat *status)
{
	const int64_t state[] = { (int64_t)hash_span(name), status->st_size,
				  status->st_mtim.tv_sec,   status->st_mtim.tv_nsec,
				  status->st_ctim.tv_sec,   status->st_ctim.tv_nsec };
	return hash_span(SPAN_OF_VALUE(state));
}

// A sum, so that the order of the walk does not matter.
static struct error *hash_tree(const char *archive, const char *batch, uint64_t *sum)
{
	FTS *walk = fts_open((char *const[]){ (char *)archive, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	if (!walk)
		return error_errno("cannot read");
	for (FTSENT *entry; (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && is_same_file(entry->fts_path, batch))
			fts_set(walk, entry, FTS_SKIP);
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			*sum += hash_file(span_skip(span_of(entry->fts_path), strlen(archive)),
					  entry->fts_statp);
	}
	fts_close(walk);
	return NULL;
}

struct error *stamp_compute(const char *archive, const char *settings, const char *batch,
			    struct stamp *stamp)
{
	struct stat status;
	if (stat(archive, &status) != 0)
		return error_errno("cannot read");
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		return error_create("not a regular file or a directory");
	uint64_t sum = hash_span(SPAN(SYMPIPE_VERSION)) ^ hash_span(span_of(settings));
	AUTO_FREE char *real_path = realpath(archive, NULL);
	if (!real_path)
		return error_errno("cannot read");
	TRY(hash_tree(real_path, batch, &sum));
	AUTO_FREE char *companion = NULL;
	const struct span stem = path_trim_slashes(span_of(archive));
	TRY(string_format(&companion, "%.*s" COMPANION_SUFFIX, (int)stem.size, stem.data));
	if (stat(companion, &status) == 0)
		sum += hash_file(SPAN(COMPANION_SUFFIX), &status);
	*stamp = (struct stamp){ 0 };
	format_hex(stamp->text, sum);
	return NULL;
}

bool stamp_matches(const struct report_folder *report, struct span stamp)
{
	CLEANUP(file_contents_deinit) struct file_contents found = { 0 };
	struct error *err = file_contents_init(&found, report->stamp);
	struct span text = found.bytes;
	const bool matches =
		!err && span_equal(span_line(&text), stamp) && report_has(report->functions);
	error_destroy(err);
	return matches;
}
