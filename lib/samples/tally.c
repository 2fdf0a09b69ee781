#include "base/output.h"
#include "samples/job.h"
#include "samples/tree.h"
#include "table/fields.h"

enum { BATCH_SIZE = 32 };

struct tally {
	bool announces;
	struct sample_tree tree;
	// Samples that are not yet in the tree.
	struct node batch[BATCH_SIZE];
	size_t batch_count;
	struct buffer out;
};

static void tally_deinit(struct tally *tally)
{
	sample_tree_deinit(&tally->tree);
	buffer_deinit(&tally->out);
}

static struct error *put_row(struct tally *tally, struct session *session,
			     const struct sample_columns *columns)
{
	TRY(sample_columns_put(session, columns, &tally->out));
	table_end_row(&tally->out);
	return output_spill(&tally->out);
}

// A copy is described, since what comes later in the capture may show the file to be another.
static struct error *announce(struct tally *tally, struct session *session, const struct node *node)
{
	struct sample_columns columns = node_columns(node, session);
	if (!columns.place.object || columns.place.object->is_announced)
		return NULL;
	columns.place.object->is_announced = true;
	struct code_object so_far = *columns.place.object;
	columns.place.object = &so_far;
	TRY(put_row(tally, session, &columns));
	return output_flush(&tally->out);
}

static struct error *count_batch(struct tally *tally, struct session *session)
{
	const size_t count = tally->batch_count;
	tally->batch_count = 0;
	sample_tree_prefetch(&tally->tree, tally->batch, count);
	for (const struct node *sample = tally->batch; sample < tally->batch + count; sample++) {
		const size_t known = tally->tree.count;
		uint32_t node;
		TRY(sample_tree_find(&tally->tree, &sample->key, sample->ip, &node));
		if (tally->announces && node > known)
			TRY(announce(tally, session, &tally->tree.nodes[node - 1]));
		TRY(sample_tree_count(&tally->tree, node, sample->period));
	}
	return NULL;
}

static struct error *add_sample(void *context, struct session *session, const struct sample *sample)
{
	struct tally *tally = context;
	const struct frame leaf = { sample->recorded.ip, sample->recorded.mode, false };
	struct node *waiting = &tally->batch[tally->batch_count++];
	waiting->key = node_key_of(session, sample, &leaf, false, NO_PARENT);
	waiting->ip = leaf.ip;
	waiting->period = sample->period;
	return tally->batch_count == BATCH_SIZE ? count_batch(tally, session) : NULL;
}

static struct error *write_rows(struct tally *tally, struct session *session)
{
	for (size_t i = 0; i < tally->tree.count; i++) {
		const struct sample_columns columns = node_columns(&tally->tree.nodes[i], session);
		TRY(put_row(tally, session, &columns));
	}
	return output_flush(&tally->out);
}

static struct error *finish_capture(void *context, struct session *session)
{
	struct tally *tally = context;
	struct error *err = count_batch(tally, session);
	err = error_first(err, write_rows(tally, session));
	sample_tree_deinit(&tally->tree);
	return err;
}

struct error *samples_write_tally(const struct samples_job *job)
{
	CLEANUP(tally_deinit) struct tally tally = { .announces = job->announces };
	buffer_put_string(&tally.out, SAMPLE_COLUMNS "\n");
	const struct sample_sink sink = {
		.context = &tally,
		.detail = SAMPLES_FLAT,
		.describes_late = true,
		.add = add_sample,
		.finish = finish_capture,
	};
	return samples_run(job, &sink);
}
