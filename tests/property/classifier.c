// How a descriptor's rules and init routine are used, on made-up architectures.
#include "arch.h"
#include "property.h"

static size_t init_calls;

static struct error *init_well(void **state)
{
	init_calls++;
	*state = &init_calls;
	return NULL;
}

static struct error *init_badly(void **state)
{
	(void)state;
	return error_create("out of luck");
}

static void refine(const void *state, struct instruction *instruction)
{
	CHECK(state == &init_calls);
	instruction->flags |= FLAG_INDIRECT;
}

static const struct arch_rule rules[] = {
	{ "g{o|{a|e}t}{|!}", KIND_JUMP, 0, refine },
	{ "go m*", KIND_MOV, 0, NULL },
	{ "mu*", KIND_NOP, 0, NULL },
	{ 0 },
};

static struct instruction classified(const struct arch *arch, const char *text)
{
	const struct arch_classifier *classifier;
	struct instruction instruction;
	CHECK(!arch_classifier(arch, &classifier));
	arch_classify(classifier, span_of(text), &instruction);
	return instruction;
}

static void check_failure(const struct arch *arch, const char *cause)
{
	const struct arch_classifier *classifier;
	struct error *err = arch_classifier(arch, &classifier);
	CHECK(err && strstr(error_message(err), arch->name) && strstr(error_message(err), cause));
	error_destroy(err);
}

int main(int argc, char **argv)
{
	seed_from_arguments(argc, argv);
	static const struct arch good = {
		.name = "good", .rules = rules, .init = init_well, .comment_chars = "%"
	};
	CHECK(init_calls == 0);
	CHECK(classified(&good, "go").kind == KIND_JUMP &&
	      classified(&good, "get!").flags == FLAG_INDIRECT);
	CHECK(classified(&good, "got").kind == KIND_OTHER);
	CHECK(classified(&good, "mix").kind == KIND_MOV &&
	      classified(&good, "mum").kind == KIND_NOP);
	const struct instruction remarked = classified(&good, "mix a%b %% why");
	CHECK(span_is(remarked.operands, "a%b") && span_is(remarked.comment, "why"));
	CHECK(init_calls == 1);

	check_failure(&(const struct arch){ .name = "unlucky", .init = init_badly }, "out of luck");
	const struct arch_rule unclosed[] = { { .mnemonics = "b{a|e" }, { 0 } };
	check_failure(&(const struct arch){ .name = "careless", .rules = unclosed }, "b{a|e");

	CHECK(arch_name_is_64_bit(SPAN("s390x")) && arch_name_is_64_bit(SPAN("ppc64le")) &&
	      arch_name_is_64_bit(SPAN("aarch64")) && !arch_name_is_64_bit(SPAN("s390")) &&
	      !arch_name_is_64_bit(SPAN("armv8l")) && !arch_name_is_64_bit(SPAN("vax")));

	// Whatever the text, the parts lie within it.
	static const char letters[] = "blx0 ,<>[]{}()#@/;!%$*+-pc";
	for (const struct arch *const *arch = arch_registry; *arch; arch++) {
		for (size_t round = 0; round < 5000; round++) {
			char text[24] = "";
			for (size_t i = random_below(sizeof(text)); i--;)
				text[i] = letters[random_below(sizeof(letters) - 1)];
			const struct instruction parts = classified(*arch, text);
			CHECK(parts.mnemonic.data >= text &&
			      span_end(parts.mnemonic) <= span_end(parts.operands));
			CHECK(span_end(parts.comment) <= text + strlen(text));
		}
	}
	return 0;
}
