// Compiles an architecture's rules into a table of mnemonics, and applies it to text.
#include <pthread.h>

#include "base/dict.h"
#include "rules.h"

enum { PATTERN_SIZE_MAX = 512, STEM_SIZE_MAX = 8 };

struct arch_classifier {
	const struct arch *arch;
	void *state;
	// From a whole mnemonic, and from what precedes a *, to the rule.
	struct dict mnemonics, stems;
	// By a stem's first byte, a bit for each size that occurs.
	uint16_t stem_sizes[256];
	bool starts_comment[256];
	struct arch_classifier *next;
};

static struct error *add_word(struct arch_classifier *classifier, const struct arch_rule *rule,
			      struct span word)
{
	const bool is_stem = span_eat_suffix(&word, "*");
	if (is_stem && (!word.size || word.size > STEM_SIZE_MAX))
		return error_create("a stem has 1 to %d letters", STEM_SIZE_MAX);
	if (is_stem)
		classifier->stem_sizes[(uint8_t)word.data[0]] |= (uint16_t)(1u << word.size);

	struct dict *dict = is_stem ? &classifier->stems : &classifier->mnemonics;
	uint32_t entry;
	bool added;
	TRY(dict_add(dict, word, &entry, &added));
	if (added)
		*(const struct arch_rule **)dict_value(dict, entry) = rule;
	return NULL;
}

// The first | or } from `start` on that is not within further braces, or NULL.
static const char *end_of_choice(const char *start, const char *end)
{
	for (size_t depth = 0; start < end; start++) {
		if (depth == 0 && (*start == '|' || *start == '}'))
			return start;
		depth += (size_t)((*start == '{') - (*start == '}'));
	}
	return NULL;
}

static struct error *expand(struct arch_classifier *classifier, const struct arch_rule *rule,
			    struct span pattern)
{
	const char *open = span_find(pattern, '{'), *close = open;
	if (!open)
		return add_word(classifier, rule, pattern);
	while (close && *close != '}')
		close = end_of_choice(close + 1, span_end(pattern));
	if (!close || pattern.size > PATTERN_SIZE_MAX)
		return error_create("it is too long, or a brace is not closed");

	const struct span head = span_between(pattern.data, open);
	const struct span tail = span_between(close + 1, span_end(pattern));
	char text[PATTERN_SIZE_MAX];
	char *after_head = mempcpy(text, head.data, head.size);
	for (const char *start = open + 1, *end; start <= close; start = end + 1) {
		end = end_of_choice(start, close + 1);
		char *after_choice = mempcpy(after_head, start, (size_t)(end - start));
		TRY(expand(classifier, rule,
			   span_between(text, mempcpy(after_choice, tail.data, tail.size))));
	}
	return NULL;
}

static struct error *compile(struct arch_classifier *classifier)
{
	const struct arch *arch = classifier->arch;
	classifier->mnemonics = classifier->stems = DICT_OF(const struct arch_rule *);
	for (const char *marker = arch->comment_chars; marker && *marker; marker++)
		classifier->starts_comment[(uint8_t)*marker] = true;
	for (const struct arch_rule *rule = arch->rules; rule && rule->mnemonics; rule++)
		for (struct span rest = span_of(rule->mnemonics); rest.size;)
			TRY(error_wrap(expand(classifier, rule, span_word(&rest)), "rule '%s'",
				       rule->mnemonics));
	return arch->init ? arch->init(&classifier->state) : NULL;
}

static void arch_classifier_destroy(struct arch_classifier *classifier)
{
	dict_deinit(&classifier->mnemonics);
	dict_deinit(&classifier->stems);
	free(classifier);
}
DEFINE_AUTO(arch_classifier)

static struct error *find_or_build(const struct arch *arch,
				   const struct arch_classifier **classifier)
{
	static struct arch_classifier *built;
	for (*classifier = built; *classifier; *classifier = (*classifier)->next)
		if ((*classifier)->arch == arch)
			return NULL;
	AUTO(arch_classifier) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->arch = arch;
	created->next = built;
	TRY(compile(created));
	*classifier = built = TAKE(created);
	return NULL;
}

struct error *arch_classifier(const struct arch *arch, const struct arch_classifier **classifier)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_mutex_lock(&lock);
	struct error *err = find_or_build(arch, classifier);
	pthread_mutex_unlock(&lock);
	return error_wrap(err, "cannot set up architecture %s", arch->name);
}

static const struct arch_rule *rule_in(const struct dict *dict, struct span word)
{
	const uint32_t entry = dict_find(dict, word);
	return entry == DICT_ABSENT ? NULL : *(const struct arch_rule **)dict_value(dict, entry);
}

static const struct arch_rule *find_rule(const struct arch_classifier *classifier, struct span word)
{
	static const struct arch_rule other = { .kind = KIND_OTHER }, data = { .kind = KIND_DATA };
	// A directive, (bad), <unknown>, or the bare value.
	const char first = first_byte(word);
	if (!first || first == '.' || first == '(' || first == '<' || is_digit(first))
		return &data;
	const struct arch_rule *rule = rule_in(&classifier->mnemonics, word);
	for (size_t size = MIN(word.size, (size_t)STEM_SIZE_MAX); !rule && size; size--)
		if (classifier->stem_sizes[(uint8_t)first] >> size & 1)
			rule = rule_in(&classifier->stems, span_head(word, size));
	return rule ? rule : &other;
}

// A marker counts after a blank. A label may hold any text, so there it must follow the label's
// end.
static void split_comment(const struct arch_classifier *classifier, struct span text,
			  struct instruction *instruction)
{
	const size_t label_start = without_label(text).size;
	instruction->operands = text;
	instruction->comment = span_skip(text, text.size);
	for (size_t i = 0; i < text.size; i++) {
		if (!classifier->starts_comment[(uint8_t)text.data[i]] ||
		    (i && !is_blank(text.data[i - 1])))
			continue;
		const struct span before = span_trim(span_head(text, i));
		if (i > label_start && !span_ends(before, ">"))
			continue;
		while (i < text.size && classifier->starts_comment[(uint8_t)text.data[i]])
			i++;
		instruction->operands = before;
		instruction->comment = span_trim(span_skip(text, i));
		return;
	}
}

void arch_classify(const struct arch_classifier *classifier, struct span text,
		   struct instruction *instruction)
{
	*instruction = (struct instruction){ 0 };
	split_comment(classifier, span_trim(text), instruction);
	const char *start = instruction->operands.data;
	const struct arch_rule *rule;
	do {
		const struct span word = span_word(&instruction->operands);
		rule = find_rule(classifier, word);
		instruction->mnemonic = span_between(start, span_end(word));
		instruction->flags = (instruction->flags & FLAG_LOCK) | rule->flags;
	} while (rule->flags & TRAIT_PREFIX && instruction->operands.size);

	instruction->kind = (uint8_t)rule->kind;
	if (rule->refine)
		rule->refine(classifier->state, instruction);
	if (!is_branch(instruction))
		instruction->flags &= (uint16_t) ~(
			instruction->kind == KIND_RET ? FLAG_INDIRECT : FLAG_INDIRECT | FLAG_COND);
	if (classifier->arch->trace)
		classifier->arch->trace(instruction);
}
