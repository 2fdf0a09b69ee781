#include "base/output.h"
#include "samples/job.h"
#include "samples/tree.h"
#include "table/fields.h"

struct tally {
	struct sample_tree tree;
	struct buffer out;
};

static void tally_deinit(struct tally *tally)
{
	sample_tree_deinit(&tally->tree);
	buffer_deinit(&tally->out);
}

static struct error *add_sample(void *context, struct session *session, const struct sample *sample)
{
	struct tally *tally = context;
	const struct frame leaf = { sample->recorded.ip, sample->recorded.mode, false };
	uint32_t node;
	TRY(sample_tree_descend(&tally->tree, session, sample, &leaf, false, NO_PARENT, &node));
	return sample_tree_count(&tally->tree, node, sample->period);
}

static struct error *write_tally(void *context, struct session *session)
{
	struct tally *tally = context;
	CLEANUP(sample_tree_deinit) struct sample_tree tree = tally->tree;
	tally->tree = (struct sample_tree){ 0 };
	for (size_t i = 0; i < tree.count; i++) {
		const struct sample_columns columns = node_columns(&tree.nodes[i], session);
		TRY(sample_columns_put(session, &columns, &tally->out));
		table_end_row(&tally->out);
		TRY(output_spill(&tally->out));
	}
	return output_flush(&tally->out);
}

struct error *samples_write_tally(const struct samples_job *job)
{
	CLEANUP(tally_deinit) struct tally tally = { 0 };
	buffer_put_string(&tally.out, SAMPLE_COLUMNS "\n");
	const struct sample_sink sink = {
		.context = &tally,
		.detail = SAMPLES_FLAT,
		.describes_late = true,
		.add = add_sample,
		.finish = write_tally,
	};
	return samples_run(job, &sink);
}
