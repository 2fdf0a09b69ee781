#include "unpack/layout.h"

#include <fts.h>
#include <ftw.h>
#include <stdio.h>

#include "archive/paths.h"
#include "base/file.h"
#include "perf/capture.h"
#include "unpack/cached.h"

#define PERF_ARCHIVE_SUFFIX ".tar.bz2"

struct search {
	const char *scratch;
	struct unpack_budget *budget;
	struct archive_layout *layout;
	bool has_unpacked;
};

void archive_layout_deinit(struct archive_layout *layout)
{
	free(layout->capture);
	free(layout->directory);
}

static bool is_capture_file(const char *path)
{
	enum { MAGIC_SIZE = 8 };
	char magic[MAGIC_SIZE];
	struct span head = { magic, 0 };
	AUTO(stream) *stream = NULL;
	struct error *unreadable = stream_create(path, -1, &stream);
	for (size_t got = 1; !unreadable && got && head.size < MAGIC_SIZE; head.size += got)
		unreadable = stream_read(stream, magic + head.size, MAGIC_SIZE - head.size, &got);
	error_destroy(unreadable); // whoever opens it in earnest will say so
	return !unreadable && perf_is_capture(head);
}

static bool has_member(const char *directory, const char *name)
{
	char path[PATH_MAX];
	struct stat status;
	return snprintf(path, sizeof(path), "%s/%s", directory, name) < PATH_MAX &&
	       lstat(path, &status) == 0;
}

static int remove_member(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

static struct error *unpack(struct search *search, const char *tar)
{
	enum { OPEN_FOLDERS = 16 };
	if (mkdir(search->scratch, 0777) != 0)
		return error_errno("%s", search->scratch);
	search->has_unpacked = true;
	struct error *err = tar_unpack(tar, search->scratch, search->budget);
	if (err)
		nftw(search->scratch, remove_member, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	return err;
}

struct candidates {
	char *best;
	int32_t rank; // the lowest is best
	bool is_tied;
};

static void candidates_deinit(struct candidates *candidates)
{
	free(candidates->best);
}

// The one nearest the top wins and, of those, perf.data. `perf archive --all` keeps the capture
// under whatever path was typed.
static struct error *consider(struct candidates *candidates, const FTSENT *entry)
{
	// With --threads or --kcore, a capture is the directory that `data` is in.
	const FTSENT *named = strcmp(entry->fts_name, "data") == 0 ? entry->fts_parent : entry;
	const int32_t rank = named->fts_level * 2 + (strcmp(named->fts_name, "perf.data") != 0);
	if (rank > candidates->rank || (rank % 2 && !is_capture_file(entry->fts_path)))
		return NULL;
	candidates->is_tied = rank == candidates->rank;
	candidates->rank = rank;
	free(candidates->best);
	return string_format(&candidates->best, "%.*s", (int)named->fts_pathlen, entry->fts_path);
}

static void close_walk(FTS **walk)
{
	if (*walk)
		fts_close(*walk);
}

static struct error *find_capture(const char *directory, char **capture)
{
	char *const roots[] = { (char *)directory, NULL };
	CLEANUP(close_walk)
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	if (!walk)
		return error_errno("%s", directory);
	CLEANUP(candidates_deinit) struct candidates candidates = { .rank = INT32_MAX };
	for (FTSENT *entry; (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && entry->fts_level * 2 > candidates.rank)
			fts_set(walk, entry, FTS_SKIP);
		if (entry->fts_info == FTS_F)
			TRY(consider(&candidates, entry));
	}
	if (candidates.is_tied)
		return error_create(
			"holds several captures, such as %s; give each its own archive, or "
			"use capture-batch",
			candidates.best);
	*capture = TAKE(candidates.best);
	return NULL;
}

static bool has_own_symbols(const char *directory)
{
	static const char *const names[] = { "root", "kallsyms", "kcore_dir", ".build-id" };
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (has_member(directory, names[i]))
			return true;
	return false;
}

// What `perf archive` wrote beside the capture, or `perf archive --all` at the top.
static struct error *unpack_perf_symbols(struct search *search, const char *top)
{
	struct archive_layout *layout = search->layout;
	AUTO_FREE char *beside = NULL;
	TRY(string_format(&beside, "%s" PERF_ARCHIVE_SUFFIX, layout->capture + strlen(top)));
	struct path tar;
	if (has_own_symbols(layout->directory) ||
	    (!path_find_inside(top, SPAN("perf.symbols" PERF_ARCHIVE_SUFFIX), &tar) &&
	     !path_find_inside(top, span_of(beside), &tar)))
		return NULL;

	// In a folder of its own, none of its members can take the capture's place.
	AUTO_FREE char *folder = NULL;
	TRY(string_format(&folder, "%s%s", search->scratch,
			  search->has_unpacked ? "/.perf-symbols" : ""));
	struct search nested = { folder, search->budget, layout, false };
	TRY(unpack(&nested, tar.text));
	free(layout->directory);
	layout->directory = TAKE(folder);
	return NULL;
}

// The symbols are beside the capture, which a tar may have wrapped in a folder.
static struct error *search_directory(struct search *search, const char *top)
{
	struct archive_layout *layout = search->layout;
	TRY(find_capture(top, &layout->capture));
	if (!layout->capture)
		return NULL;
	const struct span capture = span_of(layout->capture);
	const size_t folder_size = capture.size - span_base_name(capture).size;
	const size_t size =
		has_own_symbols(top) || folder_size <= strlen(top) ? strlen(top) : folder_size - 1;
	TRY(string_format(&layout->directory, "%.*s", (int)size, capture.data));
	if (!has_own_symbols(layout->directory) && has_own_symbols(layout->capture)) {
		free(layout->directory);
		return string_format(&layout->directory, "%s", layout->capture);
	}
	return unpack_perf_symbols(search, top);
}

static struct error *take_capture(struct search *search, const char *path)
{
	TRY(string_format(&search->layout->capture, "%s", path));
	AUTO_FREE char *tar = NULL;
	TRY(string_format(&tar, "%s" PERF_ARCHIVE_SUFFIX, path));
	struct stat status;
	if (stat(tar, &status) != 0 || !S_ISREG(status.st_mode) || is_all_in_cache(path))
		return NULL;
	TRY(unpack(search, tar));
	return string_format(&search->layout->directory, "%s", search->scratch);
}

static struct error *take_directory(struct search *search, struct span path)
{
	while (path.size > 1 && span_eat_suffix(&path, "/"))
		;
	AUTO_FREE char *top = NULL;
	TRY(string_format(&top, "%.*s", (int)path.size, path.data));
	return error_wrap(search_directory(search, top), "%s", top);
}

static struct error *take_tar(struct search *search, const char *path)
{
	TRY(unpack(search, path));
	TRY(error_wrap(search_directory(search, search->scratch), "%s", path));
	struct span name = span_of(path);
	struct archive_layout *layout = search->layout;
	if (layout->capture || !span_eat_suffix(&name, PERF_ARCHIVE_SUFFIX))
		return NULL;
	// What `perf archive` writes has no capture in it, but lies beside one.
	AUTO_FREE char *beside = NULL;
	TRY(string_format(&beside, "%.*s", (int)name.size, name.data));
	struct stat status;
	if (stat(beside, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
		return NULL;
	layout->capture = TAKE(beside);
	return string_format(&layout->directory, "%s", search->scratch);
}

struct error *archive_layout_find(const char *path, const char *scratch,
				  struct unpack_budget *budget, struct archive_layout *layout)
{
	struct search search = { scratch, budget, layout, false };
	struct stat status = { 0 };
	if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
		return error_errno("%s", path);
	// A pipe cannot be looked at twice, so it is taken for what `perf record -o -` writes.
	if (S_ISDIR(status.st_mode)) {
		TRY(take_directory(&search, span_of(path)));
	} else if (!S_ISREG(status.st_mode) || is_capture_file(path)) {
		TRY(take_capture(&search, path));
	} else {
		TRY(take_tar(&search, path));
	}
	return layout->capture ? NULL : error_create("%s: holds no capture (perf.data)", path);
}
