#include "common/cli.h"
#include "stacks/write.h"
#include "tally/call_tree.h"
#include "tally/groups.h"

static const char *columns, *event_name;
static bool folded, first_event, by_samples, merge_captures;

static const struct cli_option options[] = {
	{ "by", "COLUMNS", "sum the rows that agree in these, a comma list", .value = &columns },
	{ "folded", NULL, "write folded stacks, weighed by period", .flag = &folded },
	{ "event", "NAME", "count only this event", .value = &event_name },
	{ "first-event", NULL, "count only the event that comes first", .flag = &first_event },
	{ "samples", NULL, "with --folded: weigh by samples", .flag = &by_samples },
	{ "merge-captures", NULL, "with --by: add the captures together", .flag = &merge_captures },
	{ 0 },
};

static const struct cli_command command = {
	.name = "sym-tally",
	.usage = "(--by COLUMNS | --folded) [OPTION...] [TABLE...]",
	.summary = "Sum `samples` and `period`: by columns, hottest first, or as folded stacks.",
	.example = "perf-samples --tally perf.data | sym-tally --by comm,object",
	.options = options,
};

static struct error *run(const char *const *operands)
{
	CLEANUP(event_choice_deinit)
	struct event_choice events = { .name = event_name, .first = first_event };
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(operands, &(const struct table_options){ 0 }, &reader));
	if (columns) {
		const struct group_options groups = { span_of(columns), merge_captures, &events,
						      cli_warn };
		return tally_groups(&groups, reader);
	}
	CLEANUP(stack_tree_deinit) struct stack_tree tree = { 0 };
	TRY(stack_tree_init(&tree));
	TRY(call_tree_read(&(const struct call_tree_options){ by_samples, &events, cli_warn },
			   reader, &tree));
	return folded_write(&tree);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (folded == (columns != NULL))
		cli_misuse("give either --by COLUMNS or --folded");
	if (event_name && first_event)
		cli_misuse("give either --event or --first-event");
	if (by_samples && !folded)
		cli_misuse("--samples goes with --folded");
	if (merge_captures && folded)
		cli_misuse("--merge-captures goes with --by");
	if (columns)
		cli_check_option("by", group_check_columns(span_of(columns)));
	return cli_finish(run(operands));
}
