#include "resolve/user.h"

static struct error *explain_missing(struct binding *binding, const struct code_file *file)
{
	const struct identity *identity = &binding->identity;
	binding->status = file->status;
	// Such as [stack] or [vsyscall]: no file could help.
	if (identity->kind == CODE_FILE &&
	    (!span_starts(identity->path, "/") || span_starts(identity->path, "//")))
		return NULL;
	const char *remedy =
		identity->kind == CODE_JIT ?
			"have the runtime write its map (node --perf-basic-prof, jcmd PID "
			"Compiler.perfmap), and put that in the archive" :
			"run capture-pack where it was recorded, or add the file that ran to the archive";
	return binding_reject(binding, file->status, "%.*s%s%.*s%s: %s; %s",
			      SPAN_SHOWN(identity->path),
			      identity->build_id.size ? " (build id " : "",
			      SPAN_SHOWN(identity->build_id), identity->build_id.size ? ")" : "",
			      file->problem ? file->problem : "not found", remedy);
}

// The user's one file is this object if its id says so or, with no id to go by, its name.
static struct error *bind_only_file(struct binding *binding, const struct symbol_file *symbols)
{
	const struct identity *identity = &binding->identity;
	const struct code_file *file = &symbols->file;
	const bool has_name = span_equal(span_base_name(identity_file_path(identity)),
					 span_base_name(span_of(file->path)));
	const bool has_id = build_id_matches(identity->build_id, object_build_id(file->object));
	if (has_id ||
	    (has_name && !identity->build_id.size && !span_is(identity->origin, ORIGIN_REPLACED))) {
		binding->status = has_id ? STATUS_OK : STATUS_UNVERIFIED;
		binding->names = binding->code = symbols;
		return NULL;
	}
	if (has_name)
		return binding_reject(binding, STATUS_MISMATCH,
				      "%s is not the build that ran (build id %.*s)", file->path,
				      SPAN_SHOWN(identity->build_id));
	return binding_reject(binding, STATUS_NO_OBJECT,
			      "some rows are not from %s; name those with --archive", file->path);
}

struct error *user_bind(struct binding *binding, const struct catalog *catalog)
{
	if (catalog->only_file)
		return bind_only_file(binding, catalog->only_file);
	TRY(symbol_file_create(&binding->own));
	struct symbol_file *symbols = binding->own;
	TRY(code_file_locate(&symbols->file, &catalog->archive, &binding->identity));
	TRY(symbol_file_load(symbols, &catalog->archive, identity_file_path(&binding->identity),
			     catalog->options.lines));
	if (!symbols->lookup)
		return explain_missing(binding, &symbols->file);
	binding->status = symbols->file.status;
	binding->names = binding->code = symbols;
	return NULL;
}

void user_answer(const struct binding *binding, const struct question *question,
		 struct answer *answer)
{
	const struct code_file *file = &binding->names->file;
	if (binding->identity.kind == CODE_JIT) {
		answer->address = question->ip;
	} else if (code_file_address_of_offset(file, question->file_offset - question->is_caller,
					       &answer->address)) {
		answer->address += question->is_caller;
	} else {
		answer_drop_name(answer);
		return;
	}
	answer->code = binding->code;
	binding_name(binding, question->is_caller, answer);
}
