#include "archive/kernel.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>

#include "arch.h"
#include "archive/host.h"
#include "base/contents.h"

// Smaller than any kernel.
enum { IMAGE_SMALLEST = 256 << 10 };

static bool find_member(const char *directory, const char *folder, const char *name,
			struct path *found)
{
	char path[64];
	snprintf(path, sizeof(path), "%s/%s", folder, name);
	if (path_find_inside(directory, span_of(path), found))
		return true;
	found->text[0] = '\0';
	return false;
}

static bool in_folder(const struct archive *archive, const char *folder, struct span build_id,
		      struct kernel_table_place *place)
{
	if (!find_member(archive->directory, folder, "kallsyms", &place->kallsyms))
		return false;
	const bool is_from_proc =
		find_member(archive->directory, folder, "modules", &place->modules);
	find_member(archive->directory, folder, "kcore", &place->kcore);
	const enum status by_notes =
		find_member(archive->directory, folder, "kernel-notes", &place->notes) ?
			kernel_notes_status(place->notes.text, build_id) :
			STATUS_UNVERIFIED;
	const struct manifest_entry *listed =
		manifest_find(&archive->manifest, KERNEL_TABLE_IDENTITY);
	place->is_mismatch = by_notes == STATUS_MISMATCH;
	place->is_vouched_for = by_notes == STATUS_OK || is_from_proc ||
				strstr(folder, "kcore_dir") ||
				(listed && listed->status == STATUS_OK);
	return true;
}

static bool in_perf_tree(const char *tree, struct span build_id, struct kernel_table_place *place)
{
	place->is_verified = place->is_vouched_for = true;
	return find_by_build_id(tree, build_id, "kallsyms", &place->kallsyms);
}

static bool in_running_kernel(const struct identity *identity, struct kernel_table_place *place)
{
	*place = (struct kernel_table_place){
		.kallsyms = { HOST_KALLSYMS },
		.modules = { HOST_MODULES },
		.notes = { HOST_KERNEL_NOTES },
		.is_verified = identity_kernel(identity).build_id.size > 0,
		.is_vouched_for = true,
		.is_live = true,
	};
	return host_runs_kernel(identity);
}

bool kernel_table_place(const struct archive *archive, const struct identity *identity,
			bool prefers_live, size_t index, struct kernel_table_place *place)
{
	// `perf record --kcore` writes a directory, which may itself be the archive or its capture.
	static const char *const folders[] = { "kcore_dir", "perf.data/kcore_dir", "." };
	const struct span build_id = identity_kernel(identity).build_id;
	*place = (struct kernel_table_place){ 0 };
	if (index < COUNT_OF(folders))
		return in_folder(archive, folders[index], build_id, place);
	if (index == COUNT_OF(folders))
		return in_perf_tree(archive->directory, build_id, place);
	const bool is_last = index == KERNEL_TABLE_PLACES - 1;
	return is_last == prefers_live ? in_perf_tree(archive->cache, build_id, place) :
					 in_running_kernel(identity, place);
}

// Compressed images and ELF files show nothing at a glance, so for those the name decides.
static bool is_image(const char *name, const char *path)
{
	static const char *const patterns[] = { "*vmlinu*", "kernel", "kernel.*", "*image*",
						"boot.img" };
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	error_destroy(file_contents_init(&contents, path)); // what cannot be read is no image
	if (contents.bytes.size >= IMAGE_SMALLEST && arch_by_boot_image(contents.bytes))
		return true;
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0)
			return true;
	return false;
}

static bool find_image_in(const char *directory, struct path *found)
{
	AUTO_FREE struct dirent **entries = NULL;
	const int count = directory ? scandir(directory, &entries, NULL, versionsort) : 0;
	bool is_found = false;
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		is_found = is_found || (path_find_inside(directory, span_of(name), found) &&
					is_image(name, found->text));
		free(entries[i]);
	}
	return is_found;
}

bool kernel_image_find(const struct archive *archive, struct span build_id, struct path *found)
{
	// perf's entry for a kernel is its vmlinux, if it found one.
	return find_image_in(archive->directory, found) ||
	       (find_by_build_id(archive->directory, build_id, "elf", found) &&
		span_ends(span_of(found->text), "/elf"));
}
