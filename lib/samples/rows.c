#include "base/output.h"
#include "samples/columns.h"
#include "samples/job.h"
#include "table/fields.h"

static struct error *add_row(void *context, struct session *session, const struct sample *sample)
{
	TRY(session_look_ahead(session));
	const struct perf_sample *recorded = &sample->recorded;
	const struct sample_columns columns = {
		.event = sample->event,
		.comm = sample->comm,
		.only_sample = recorded,
		.samples = 1,
		.period = sample->period,
		.mode = recorded->mode,
		.ip = recorded->ip,
		.place = machine_place(&session->machine, sample->process, recorded->mode,
				       recorded->ip),
	};
	TRY(sample_columns_put(session, &columns, context));
	table_end_row(context);
	return output_spill(context);
}

static struct error *flush_rows(void *context)
{
	return output_flush(context);
}

static struct error *finish_rows(void *context, struct session *session)
{
	(void)session;
	return output_flush(context);
}

struct error *samples_write_rows(const struct samples_job *job)
{
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	buffer_put_string(&out, SAMPLE_COLUMNS "\n");
	const struct sample_sink sink = {
		.context = &out,
		.detail = SAMPLES_FLAT,
		.add = add_row,
		.pause = flush_rows,
		.finish = finish_rows,
	};
	return samples_run(job, &sink);
}
