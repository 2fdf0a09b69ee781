#include "annotate/open.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "disasm/decoder.h"

// Opening a device may already act on it, and opening a pipe waits.
static struct error *open_regular(const char *path, struct object **object)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return error_errno("%s", path);
	if (!S_ISREG(status.st_mode))
		return error_create("%s: not a regular file", path);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	return fd < 0 ? error_errno("%s", path) : object_open_fd(fd, path, object);
}

// In /proc and in perf's kcore_dir alike, kcore's symbols lie beside it.
static struct error *open_kcore_symbols(const struct object *object, const char *path,
					struct object **symbols)
{
	if (object_headers(object)->header.e_type != ET_CORE)
		return NULL;
	AUTO_FREE char *sibling = NULL;
	TRY(path_beside(path, "kallsyms", &sibling));
	return open_regular(sibling, symbols);
}

// Code goes without names sooner than not at all.
static void warn_of(struct error *err, const struct annotate_options *options)
{
	if (err)
		options->warn("%s; going on without its symbols", error_message(err));
	error_destroy(err);
}

static struct error *check_decoder(const struct program *program)
{
	AUTO(decoder) *decoder = NULL;
	struct error *err = decoder_create(program->arch, &program->encoding, &decoder);
	if (!err)
		return NULL;
	struct error *advice = error_create("%s; pipe in the text of an objdump that knows it",
					    error_message(err));
	error_destroy(err);
	return advice;
}

static struct error *finish(struct program *program, const char *path, struct object *object,
			    const char *debug_path, const struct annotate_options *options)
{
	struct object *debug = NULL;
	warn_of(*debug_path ? open_regular(debug_path, &debug) :
			      open_kcore_symbols(object, path, &debug),
		options);
	struct error *err = program_init(program, object, debug, options->arch);
	TRY(error_wrap(err ? err : check_decoder(program), "%s", file_display_name(path)));
	if (!options->lines)
		return NULL;
	return source_lines_create(object, path, *debug_path ? debug : NULL, debug_path,
				   options->lines, options->warn, &program->lines);
}

struct error *program_open(struct program *program, const char *path,
			   const struct annotate_options *options)
{
	struct object *object;
	TRY(object_open(path, &object));
	return finish(program, path, object, "", options);
}

struct error *program_open_listed(struct program *program, const char *path, const char *debug,
				  const struct annotate_options *options)
{
	struct object *object = NULL;
	TRY(open_regular(path, &object));
	return finish(program, path, object, debug, options);
}
