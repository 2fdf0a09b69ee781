#include "base/output.h"
#include "samples/builder.h"
#include "samples/job.h"
#include "table/fields.h"

struct tally {
	struct tree_builder builder;
	bool announces;
	struct buffer out;
};

static void tally_deinit(struct tally *tally)
{
	tree_builder_deinit(&tally->builder);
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
static struct error *announce(struct tally *tally, struct session *session,
			      const struct sample *sample, struct place place)
{
	place.object->is_announced = true;
	struct code_object so_far = *place.object;
	place.object = &so_far;
	const struct sample_columns columns = { sample->event, sample->comm,
						.mode = sample->recorded.mode,
						.ip = sample->recorded.ip, .place = place };
	TRY(put_row(tally, session, &columns));
	return output_flush(&tally->out);
}

static struct error *add_sample(void *context, struct session *session, const struct sample *sample)
{
	struct tally *tally = context;
	const struct frame leaf = { sample->recorded.ip, sample->recorded.mode, false };
	const struct place place =
		machine_place(&session->machine, sample->process, leaf.mode, leaf.ip);
	if (tally->announces && place.object && !place.object->is_announced)
		TRY(announce(tally, session, sample, place));
	return tree_builder_add(&tally->builder, sample, &leaf, &place,
				&(const struct tree_position){ .is_leaf = true });
}

static struct error *write_rows(struct tally *tally, struct session *session)
{
	for (size_t i = 0; i < tally->builder.tree.count; i++) {
		const struct sample_columns columns =
			node_columns(&tally->builder.tree.nodes[i], session);
		TRY(put_row(tally, session, &columns));
	}
	return output_flush(&tally->out);
}

static struct error *finish_capture(void *context, struct session *session)
{
	struct tally *tally = context;
	struct error *err = tree_builder_settle(&tally->builder);
	err = error_first(err, write_rows(tally, session));
	tree_builder_deinit(&tally->builder);
	return err;
}

struct error *samples_write_tally(const struct samples_job *job)
{
	CLEANUP(tally_deinit) struct tally tally = { .announces = job->announces };
	buffer_put_string(&tally.out, SAMPLE_COLUMNS "\n");
	const struct sample_sink sink = {
		.context = &tally,
		.detail = SAMPLES_FLAT,
		.add = add_sample,
		.finish = finish_capture,
	};
	return samples_run(job, &sink);
}
