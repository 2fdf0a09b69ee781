#include "demangle/demangler.h"

#include "base/hash.h"
#include "demangle/sandbox.h"
#include "table/escape.h"

enum {
	// For all threads together.
	CACHE_BYTES = 10 << 20,
	// What a block's names may add to a full cache before it is emptied under them.
	CACHE_SLACK = 3 << 20,
	BYTES_PER_ENTRY = 96,
	// Each refusal may have used up its time, so their number bounds the job's.
	REFUSAL_LIMIT = 250,
	WARNING_LIMIT = 10,
	NAME_BYTES_SHOWN = 60,
};

enum answer_state { ANSWER_PENDING, ANSWER_KNOWN, ANSWER_REFUSED };

struct answer {
	struct demangled demangled;
	enum answer_state state;
};

void demangle_job_deinit(struct demangle_job *job)
{
	dict_deinit(&job->refused);
}

static void forget_all(struct demangler *demangler)
{
	dict_deinit(&demangler->answers);
	arena_deinit(&demangler->texts);
	demangler->bytes_held = 0;
}

void demangler_deinit(struct demangler *demangler)
{
	sandbox_release(&demangler->sandbox);
	forget_all(demangler);
}

static struct error *find_entry(struct demangler *demangler, struct span name, size_t slack,
				uint32_t *entry)
{
	if (!demangler->bytes_allowed) {
		demangler->bytes_allowed = CACHE_BYTES / thread_count();
		demangler->answers = DICT_OF(struct answer);
	}
	if (demangler->bytes_held > demangler->bytes_allowed + slack)
		forget_all(demangler);
	bool added;
	TRY(dict_add(&demangler->answers, name, entry, &added));
	if (added)
		demangler->bytes_held += name.size + BYTES_PER_ENTRY;
	return NULL;
}

struct error *demangler_try(struct demangler *demangler, struct span name, struct demangled *result,
			    bool *is_known)
{
	*result = (struct demangled){ name, LANGUAGE_NONE };
	*is_known = !may_be_mangled(name);
	if (*is_known || name.size > MANGLED_LIMIT)
		return NULL;
	uint32_t entry;
	TRY(find_entry(demangler, name, demangler->has_pending ? CACHE_SLACK : 0, &entry));
	const struct answer *answer = dict_value(&demangler->answers, entry);
	demangler->has_pending |= answer->state == ANSWER_PENDING;
	*is_known = answer->state == ANSWER_KNOWN;
	if (answer->demangled.language != LANGUAGE_NONE)
		*result = answer->demangled;
	return NULL;
}

struct error *demangler_expect(struct demangler *demangler, struct span name)
{
	struct demangled result;
	bool is_known;
	TRY(demangler_try(demangler, name, &result, &is_known));
	// Even a known answer is still to be asked for.
	demangler->has_pending |= may_be_mangled(name);
	return NULL;
}

// Answers this entry, and as many of those announced after it as one batch holds.
static struct error *answer_from(struct demangler *demangler, struct demangle_style style,
				 uint32_t first)
{
	if (!demangler->sandbox)
		TRY(sandbox_create(style, &demangler->sandbox));
	const struct dict *dict = &demangler->answers;
	size_t count;
	bool next_is_refused;
	TRY(sandbox_run(demangler->sandbox, dict->keys + first, dict->count - first, &count,
			&next_is_refused));

	struct answer *answers = dict_value(dict, first);
	for (size_t i = 0; i < count; i++) {
		struct span text;
		answers[i].demangled.language = sandbox_answer(demangler->sandbox, i, &text);
		TRY(arena_copy(&demangler->texts, text, &answers[i].demangled.text));
		answers[i].state = ANSWER_KNOWN;
		demangler->bytes_held += text.size;
	}
	if (next_is_refused)
		answers[count].state = ANSWER_REFUSED;
	return NULL;
}

// Only the piece whose turn it is gets past the flush, so the set needs no lock, and warnings and
// failure come at the same rows on any number of threads.
static struct error *note_refusal(struct demangle_job *job, struct span name,
				  struct ordered_output *output)
{
	if (output)
		TRY(ordered_write_now(output));
	const uint64_t hash = hash_span(name);
	uint32_t entry;
	bool added;
	TRY(dict_add(&job->refused, SPAN_OF_VALUE(hash), &entry, &added));
	if (entry >= REFUSAL_LIMIT)
		return error_create("more than %d names pass the limits on demangling; "
				    "remove them from the input",
				    REFUSAL_LIMIT);
	if (!added || entry >= WARNING_LIMIT)
		return NULL;

	CLEANUP(buffer_deinit) struct buffer shown = { 0 };
	escape(&shown, span_head(name, NAME_BYTES_SHOWN));
	job->warn("%s%s: left mangled: it passes the limit on length, time or memory%s",
		  buffer_string(&shown), name.size > NAME_BYTES_SHOWN ? "..." : "",
		  entry + 1 == WARNING_LIMIT ? "; further such names are not reported" : "");
	return NULL;
}

struct error *demangler_get(struct demangler *demangler, struct demangle_job *job, struct span name,
			    struct ordered_output *output, struct demangled *result)
{
	*result = (struct demangled){ name, LANGUAGE_NONE };
	if (!may_be_mangled(name))
		return NULL;
	if (name.size > MANGLED_LIMIT)
		return note_refusal(job, name, output);

	demangler->has_pending = false;
	uint32_t entry;
	TRY(find_entry(demangler, name, CACHE_SLACK, &entry));
	const struct answer *answer = dict_value(&demangler->answers, entry);
	if (answer->state == ANSWER_PENDING)
		TRY(answer_from(demangler, job->style, entry));
	if (answer->state == ANSWER_REFUSED)
		return note_refusal(job, name, output);
	if (answer->demangled.language != LANGUAGE_NONE)
		*result = answer->demangled;
	return NULL;
}
