#include "archive/host.h"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/contents.h"
#include "base/number.h"
#include "elf/identity.h"
#include "object/debug_file.h"

static bool is_this_host(struct span host)
{
	struct utsname names;
	return uname(&names) == 0 && span_is(host, names.nodename);
}

// A deleted file's inode number is often the very next to be given out; its generation is not.
static bool has_generation(const char *path, uint64_t generation)
{
	AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint32_t own[2] = { 0 };
	return !generation || ioctl(fd, FS_IOC_GETVERSION, own) != 0 || own[0] == generation;
}

static bool is_on_device(const struct statx *status, const struct file_key *key)
{
	return status->stx_dev_major == key->major && status->stx_dev_minor == key->minor;
}

static bool is_during_use(struct statx_timestamp time, const struct file_use *use)
{
	return statx_nanoseconds(time) > use->first_mapped && statx_nanoseconds(time) <= use->end;
}

// `cp -p` sets the modification time back. The change time then tells, unless perf's cache has set
// it with a link, or the capture is a copy, whose end is too late.
// A file that was born after it was mapped shows only that the clocks could not be matched.
static bool was_overwritten(const struct statx *file, const struct file_use *use)
{
	const uint64_t born = file->stx_mask & STATX_BTIME ? statx_nanoseconds(file->stx_btime) : 0;
	return born <= use->first_mapped &&
	       (is_during_use(file->stx_mtime, use) ||
		(use->start && file->stx_nlink == 1 && is_during_use(file->stx_ctime, use)));
}

static bool has_build_id(const char *path, struct span recorded)
{
	AUTO(object) *object = open_regular_object(NULL, path);
	return object && build_id_matches(recorded, object_build_id(object));
}

bool host_file_was_succeeded(const char *path, struct span build_id, const struct file_use *use)
{
	struct statx status;
	if (use->end == UINT64_MAX || !is_this_host(use->host) ||
	    statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
	    !S_ISREG(status.stx_mode) || !is_on_device(&status, &use->file))
		return false;
	const uint64_t changed = statx_nanoseconds(status.stx_ctime);
	const bool is_same_inode =
		status.stx_ino == use->file.inode && has_generation(path, use->file.generation);
	// A successor with another id came only after perf had read the path.
	return (is_same_inode ? was_overwritten(&status, use) :
				changed >= use->start && changed <= use->end) &&
	       has_build_id(path, build_id);
}

// perf keeps a hard link to each binary it meets, as CACHE/PATH/BUILD_ID/elf, and making that sets
// the file's change time too. The link's folder shows when it was made.
static bool last_change_is_perfs_link(const char *cache, const char *path, const struct statx *file)
{
	enum { LINK_TO_FOLDER_TIME = 20 * 1000 * 1000 };
	AUTO_FREE char *folder = NULL;
	DIR *versions =
		cache && !string_format(&folder, "%s%s", cache, path) ? opendir(folder) : NULL;
	if (!versions)
		return false;
	bool is_found = false;
	for (const struct dirent *version; !is_found && (version = readdir(versions));) {
		char link[NAME_MAX + sizeof("/elf")];
		snprintf(link, sizeof(link), "%s/elf", version->d_name);
		struct statx made, linked;
		is_found = statx(dirfd(versions), version->d_name, 0, STATX_BTIME, &made) == 0 &&
			   statx(dirfd(versions), link, AT_SYMLINK_NOFOLLOW, STATX_INO, &linked) ==
				   0 &&
			   (made.stx_mask & STATX_BTIME) && linked.stx_ino == file->stx_ino &&
			   statx_nanoseconds(file->stx_ctime) - statx_nanoseconds(made.stx_btime) <
				   LINK_TO_FOLDER_TIME;
	}
	closedir(versions);
	return is_found;
}

// A package manager makes a new file with the package's older date, and never writes in it again.
// Any user's perf may since have linked to it, and removed the link.
static bool is_from_package(const char *path, const struct statx *file)
{
	static const char *const trees[] = { "/usr/lib", "/usr/bin/", "/usr/sbin/",
					     "/lib",     "/bin/",     "/sbin/" };
	bool is_in_tree = false;
	for (size_t i = 0; i < COUNT_OF(trees); i++)
		is_in_tree |= span_starts(span_of(path), trees[i]);
	return is_in_tree && file->stx_uid == 0 && (file->stx_mask & STATX_BTIME) &&
	       statx_nanoseconds(file->stx_mtime) < statx_nanoseconds(file->stx_btime);
}

enum status host_file_status(const struct identity *identity, const char *path, const char *cache)
{
	const struct origin origin = origin_parse(identity->origin);
	struct file_key key;
	struct statx status;
	if (!is_this_host(origin.host) || !file_key_parse(origin.key, &key) ||
	    statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0)
		return STATUS_NO_OBJECT;
	// btrfs and overlayfs make up a device for stat, which is not the one that perf is told.
	const bool same_device = !status.stx_dev_major || is_on_device(&status, &key);
	if (!same_device || status.stx_ino != key.inode || !has_generation(path, key.generation))
		return STATUS_MISMATCH;
	// The modification time alone proves nothing, since `cp -p` sets it back.
	const bool is_unchanged = statx_nanoseconds(status.stx_ctime) <= origin.time ||
				  (statx_nanoseconds(status.stx_mtime) <= origin.time &&
				   (is_from_package(path, &status) ||
				    last_change_is_perfs_link(cache, path, &status)));
	return is_unchanged ? STATUS_OK : STATUS_MISMATCH;
}

// In nanoseconds since boot; UINT64_MAX if there is no such process.
static uint64_t process_start(struct span pid)
{
	enum { WORDS_AFTER_NAME = 19 };
	char path[64];
	snprintf(path, sizeof(path), "/proc/%.*s/stat", (int)MIN(pid.size, 20), pid.data);
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	error_destroy(file_contents_init(&contents, path));
	const char *name_end = span_find_last(contents.bytes, ')');
	struct span rest =
		name_end ? span_between(name_end + 1, span_end(contents.bytes)) : SPAN("");
	for (size_t i = 0; i < WORDS_AFTER_NAME; i++)
		span_word(&rest);
	uint64_t ticks;
	if (!parse_decimal(span_word(&rest), &ticks))
		return UINT64_MAX;
	return ticks * (NANOSECONDS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
}

// Process numbers come round again. A JVM writes its map when asked, which is usually afterwards.
enum status host_jit_map_status(const struct identity *identity, const char *path)
{
	const struct origin origin = origin_parse(identity->origin);
	struct statx status;
	if (!is_this_host(origin.host) ||
	    statx(AT_FDCWD, path, 0, STATX_MTIME | STATX_BTIME, &status) != 0)
		return STATUS_NO_OBJECT;
	const uint64_t booted =
		clock_nanoseconds(CLOCK_REALTIME) - clock_nanoseconds(CLOCK_BOOTTIME);
	const uint64_t modified = statx_nanoseconds(status.stx_mtime);
	if (modified < booted || origin.time < booted)
		return STATUS_MISMATCH;
	const uint64_t born =
		status.stx_mask & STATX_BTIME ? statx_nanoseconds(status.stx_btime) : modified;
	return born <= origin.time ||
			       process_start(jit_map_pid(identity->path)) <= origin.time - booted ?
		       STATUS_UNVERIFIED :
		       STATUS_MISMATCH;
}

// The notes are in the byte order of the kernel, and the first has a name of a few bytes.
static struct span noted_build_id(struct span notes)
{
	enum { ALIGNMENT = 4 };
	return notes_build_id(notes, ALIGNMENT,
			      notes.size && notes.data[0] ? ORDER_LITTLE : ORDER_BIG);
}

enum status kernel_notes_status(const char *notes, struct span build_id)
{
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	error_destroy(file_contents_init(&contents, notes)); // unreadable notes show nothing
	const struct span noted = noted_build_id(contents.bytes);
	if (!noted.size || !build_id.size)
		return STATUS_UNVERIFIED;
	return build_id_matches(build_id, noted) ? STATUS_OK : STATUS_MISMATCH;
}

bool host_runs_kernel(const struct identity *identity)
{
	const struct kernel_key kernel = identity_kernel(identity);
	if (kernel.build_id.size)
		return kernel_notes_status(HOST_KERNEL_NOTES, kernel.build_id) == STATUS_OK;
	// With no id, it must be this very boot.
	const struct origin origin = origin_parse(identity->origin);
	struct utsname names;
	return is_this_host(origin.host) && uname(&names) == 0 &&
	       span_is(kernel.release, names.release) &&
	       origin.time + clock_nanoseconds(CLOCK_BOOTTIME) >= clock_nanoseconds(CLOCK_REALTIME);
}

int host_open_vdso(void)
{
	const ElfW(Ehdr) *header =
		(const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
	const int fd = header ? memfd_create("vdso", MFD_CLOEXEC) : -1;
	if (fd < 0)
		return -1;
	// The section headers come last.
	const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	if (pwrite(fd, header, size, 0) == (ssize_t)size)
		return fd;
	close(fd);
	return -1;
}
