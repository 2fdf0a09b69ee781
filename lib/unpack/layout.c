#include "unpack/layout.h"

#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>

#include "archive/paths.h"
#include "base/file.h"
#include "base/path.h"
#include "unpack/cached.h"
#include "unpack/companion.h"
#include "unpack/peek.h"
#include "unpack/saved.h"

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

static bool has_member(const char *directory, const char *name)
{
	char path[PATH_MAX];
	struct stat status;
	return snprintf(path, sizeof(path), "%s/%s", directory, name) < PATH_MAX &&
	       lstat(path, &status) == 0;
}

static struct error *unpack(struct search *search, const char *tar)
{
	search->has_unpacked = true;
	return tar_unpack(tar, search->scratch, search->budget);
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
	if (rank > candidates->rank || (rank % 2 && !peek_file_is_capture(entry->fts_path)))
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
	TRY(string_format(&beside, "%s" COMPANION_SUFFIX, layout->capture + strlen(top)));
	struct path tar;
	if (has_own_symbols(layout->directory) ||
	    (!path_find_inside(top, SPAN("perf.symbols" COMPANION_SUFFIX), &tar) &&
	     !path_find_inside(top, span_of(beside), &tar)))
		return NULL;

	// In a folder of its own, none of its members can take the capture's place.
	AUTO_FREE char *folder = NULL;
	TRY(string_format(&folder, "%s%s", search->scratch,
			  search->has_unpacked ? "/.perf-symbols" : ""));
	TRY(tar_unpack(tar.text, folder, search->budget));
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
	const size_t folder_size = path_directory(capture).size;
	const size_t size =
		has_own_symbols(top) || folder_size <= strlen(top) ? strlen(top) : folder_size - 1;
	TRY(string_format(&layout->directory, "%.*s", (int)size, capture.data));
	if (!has_own_symbols(layout->directory) && has_own_symbols(layout->capture)) {
		free(layout->directory);
		return string_format(&layout->directory, "%s", layout->capture);
	}
	return unpack_perf_symbols(search, top);
}

static struct error *unpack_companion(struct search *search)
{
	struct archive_layout *layout = search->layout;
	AUTO_FREE char *tar = NULL;
	TRY(string_format(&tar, "%s" COMPANION_SUFFIX, layout->capture));
	if (!file_is_regular(tar) || is_all_in_cache(layout->capture))
		return NULL;
	TRY(unpack(search, tar));
	free(TAKE(layout->directory));
	return string_format(&layout->directory, "%s", search->scratch);
}

static struct error *take_capture(struct search *search, const char *path)
{
	TRY(string_format(&search->layout->capture, "%s", path));
	return unpack_companion(search);
}

static struct error *take_directory(struct search *search, struct span path)
{
	AUTO_FREE char *top = NULL;
	TRY(string_format(&top, "%.*s", (int)path.size, path.data));
	TRY(error_wrap(search_directory(search, top), "%s", top));
	const struct archive_layout *layout = search->layout;
	const bool is_bare_capture = span_is(path, layout->capture) &&
				     span_is(path, layout->directory) && !has_own_symbols(top);
	return is_bare_capture ? unpack_companion(search) : NULL;
}

static struct error *take_tar(struct search *search, const char *path)
{
	TRY(unpack(search, path));
	TRY(error_wrap(search_directory(search, search->scratch), "%s", file_display_name(path)));
	struct archive_layout *layout = search->layout;
	if (layout->capture)
		return NULL;
	TRY(companion_find_capture(path, &layout->capture));
	return string_format(&layout->directory, "%s", search->scratch);
}

static struct error *take_stdin(struct search *search)
{
	const enum stdin_kind kind = peek_stdin();
	if (kind == STDIN_CAPTURE)
		return string_format(&search->layout->capture, "-");
	bool is_capture = false;
	if (kind == STDIN_EITHER)
		TRY(save_stdin(search->scratch, search->budget, &is_capture));
	return is_capture ? search_directory(search, search->scratch) : take_tar(search, "-");
}

static struct error *take_operand(struct search *search, const char *path)
{
	if (strcmp(path, "-") == 0)
		return take_stdin(search);
	struct stat status;
	if (stat(path, &status) != 0)
		return error_errno("%s", path);
	if (S_ISDIR(status.st_mode))
		return take_directory(search, path_trim_slashes(span_of(path)));
	// To open and close a FIFO would end its writer.
	return !S_ISREG(status.st_mode) || peek_file_is_capture(path) ? take_capture(search, path) :
									take_tar(search, path);
}

struct error *archive_layout_find(const char *path, const char *scratch,
				  struct unpack_budget *budget, struct archive_layout *layout)
{
	TRY(take_operand(&(struct search){ scratch, budget, layout, false }, path));
	return layout->capture ?
		       NULL :
		       error_create("%s: holds no capture (perf.data)", file_display_name(path));
}
