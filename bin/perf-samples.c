#include <unistd.h>

#include "base/file.h"
#include "common/cli.h"
#include "samples/job.h"

static struct samples_job job = { .warn = cli_warn };
static bool tally, stacks;
static struct cli_list events, comms, pids, tids, cpus, times;

static const struct cli_option options[] = {
	{ "tally", NULL, "a row for each event, comm and place, with sums", .flag = &tally },
	{ "stacks", NULL, "a row for each node of the call tree", .flag = &stacks },
	{ "announce", NULL, "with --tally: also an early, empty row for each object",
	  .flag = &job.announces },
	{ "archive", "DIR", "where --stacks finds the objects to unwind by",
	  .value = &job.archive },
	{ "event", "NAMES", "only these events", 'e', .list = &events },
	{ "comm", "NAMES", "only threads of these names", .list = &comms },
	{ "pid", "NUMBERS", "only these processes", .list = &pids },
	{ "tid", "NUMBERS", "only these threads", .list = &tids },
	{ "cpu", "NUMBERS", "only these CPUs, such as 0,4-7", .list = &cpus },
	{ "time", "START,END", "only this time: nanoseconds, or seconds like 3.5", .list = &times },
	{ 0 },
};

static const struct cli_command command = {
	.name = "perf-samples",
	.usage = "[--tally | --stacks] [OPTION...] [CAPTURE...]",
	.summary = "Write a row for each sample in perf.data files, directories or pipes.",
	.example =
		"perf-samples --tally cap/perf.data | sym-resolve --archive cap | sym-tally --by name",
	.options = options,
};

typedef struct error *add_numbers_fn(struct number_set *set, const char *text);

static void select_numbers(const char *option, const struct cli_list *values, add_numbers_fn *add,
			   struct number_set *set)
{
	for (size_t i = 0; i < values->count; i++)
		cli_check_option(option, add(set, values->items[i]));
}

static struct error *run(void)
{
	select_numbers("pid", &pids, selection_add_numbers, &job.selection.pids);
	select_numbers("tid", &tids, selection_add_numbers, &job.selection.tids);
	select_numbers("cpu", &cpus, selection_add_numbers, &job.selection.cpus);
	select_numbers("time", &times, selection_add_times, &job.selection.times);
	for (size_t i = 0; i < events.count; i++)
		TRY(selection_add_names(&job.selection.events, events.items[i]));
	for (size_t i = 0; i < comms.count; i++)
		TRY(selection_add_names(&job.selection.comms, comms.items[i]));
	if (stacks)
		return samples_write_stacks(&job);
	return tally ? samples_write_tally(&job) : samples_write_rows(&job);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (tally && stacks)
		cli_misuse("give --tally or --stacks, not both");
	if (job.announces && !tally)
		cli_misuse("--announce needs --tally");
	if (!operands[0] && isatty(STDIN_FILENO))
		cli_misuse("name a capture, such as perf.data");
	job.paths = file_operands(operands);
	struct error *err = run();
	selection_deinit(&job.selection);
	return cli_finish(err);
}
