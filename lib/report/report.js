
// The three pages. Each shows one event at a time, since events are never added together.
const flame = document.getElementById('flame');
/** @param {Row} row */
const isNamed = row => Boolean(row.demangled || row.name);
/** @param {Row} row */
const isIdle = row => row.idle === '1';
/** @param {string} text */
const tag = text => element('span', { className: 'tag' }, text);
/** @param {Row[]} rows @param {string} name */
const largest = (rows, name) => rows.reduce((peak, row) => Math.max(peak, Math.abs(Number(row[name]))), 0);
/** @param {Row} row */
const isRemarkable = row => row.status && row.status !== 'ok';

/** @param {Row} row */
const functionName = row => row.demangled || row.name || `[${baseName(row.object ?? '') || 'unknown'}]`;
const nameColumn = textColumn('Function', functionName, {
	style: 'text main name',
	show: row => element('span', { className: isNamed(row) ? '' : 'faint' }, functionName(row),
		isIdle(row) && tag('idle'), isRemarkable(row) && tag(row.status)),
});
const objectColumn = textColumn('Object', row => row.object, {
	style: 'faint',
	show: row => element('span', { title: row.object }, baseName(row.object ?? '')),
});

/** @param {Row[]} rows */
function shareColumn(rows) {
	const peak = largest(rows, 'period');
	return numberColumn('Share', 'period', row =>
		bar(`${row.percent}%`, Number(row.period) / peak, isIdle(row) ? 'idle' : ''));
}

/** @param {Row[]} functions */
function profileFigures(functions) {
	const total = sum(functions, 'period');
	const busy = functions.filter(row => !isIdle(row));
	const busyPeriod = sum(busy, 'period');
	return [
		figure(count(sum(functions, 'samples')), 'samples'),
		element('div', { className: 'figure wide' },
			element('b', {}, `${percent(busyPeriod, total)} busy`, element('span', { className: 'faint' },
				` · ${percent(total - busyPeriod, total)} idle`)),
			withShare(element('div', { className: 'split' }), busyPeriod / total)),
		figure(percent(sum(busy.filter(isNamed), 'period'), busyPeriod), 'of busy time is named'),
	];
}

/** @param {string} title @param {Row[]} functions */
function functionsSection(title, functions) {
	const busyPeriod = sum(functions.filter(row => !isIdle(row)), 'period');
	/** @type {Column} */
	const ofBusy = {
		...numberColumn('Of busy', 'period', row => !isIdle(row) && percent(Number(row.period), busyPeriod)),
		value: row => isIdle(row) ? 0 : Number(row.period),
	};
	return tableSection('function-table', title, functions,
		[shareColumn(functions), ofBusy, numberColumn('Samples', 'samples'), nameColumn, objectColumn], {
			detailOf: row => document.getElementById(`code-${row.index}`) &&
				(holder => fillListing(holder, `code-${row.index}`)),
		});
}

/** @param {Row[]} objects */
function missingSection(objects) {
	const unnamed = objects.filter(row => ['no-object', 'mismatch', 'hidden'].includes(row.status));
	const items = [
		...unnamed.map(row => `${row.percent}% is in ${row.object || 'no known object'} (${row.status})`),
		...carriedLines('notes'),
	];
	const list = element('ul');
	items.forEach(item => list.append(element('li', {}, item)));
	return items.length && element('section', { className: 'missing' }, heading('What is missing'), list);
}

/** @param {Row[]} functions @param {Child} graph @param {(rows: Row[]) => Row[]} ofEvent */
function reportPage(functions, graph, ofEvent) {
	const objects = ofEvent(carriedTable('objects'));
	return [
		figures(...profileFigures(functions), figure(count(functions.filter(isNamed).length), 'functions')),
		missingSection(objects),
		graph,
		functionsSection('Functions', functions),
		objects.length && tableSection('object-table', 'Objects', objects, [
			shareColumn(objects), numberColumn('Samples', 'samples'),
			textColumn('Object', row => row.object, { style: 'text main' }),
			textColumn('Status', row => row.status),
			textColumn('Build id', row => row.build_id, { style: 'faint' }),
		]),
	];
}

/** @param {Row[]} functions @param {Child} graph */
function batchPage(functions, graph) {
	const captures = carriedTable('captures');
	/** @param {string} trust */
	const withTrust = trust => captures.filter(row => row.trust === trust);
	const [failed, doubtful, ok] = ['failed', 'doubtful', 'ok'].map(withTrust);
	/** @param {string} title @param {string} name */
	const percentColumn = (title, name) => numberColumn(title, name, row => row[name] && `${row[name]}%`);
	return [
		figures(figure(count(captures.length), `captures: ${failed.length} failed, ${doubtful.length} doubtful`),
			...profileFigures(functions)),
		tableSection('capture-table', 'Captures', [...failed, ...doubtful, ...ok], [
			textColumn('Capture', row => row.capture, {
				style: 'text capture',
				show: row => row.page ? element('a', { href: `./${row.page}` }, row.capture) : row.capture,
			}),
			textColumn('Trust', row => row.trust, { show: row => element('b', { className: row.trust }, row.trust) }),
			numberColumn('Samples', 'samples'), percentColumn('Idle', 'idle_percent'),
			percentColumn('Named', 'named_percent'),
			textColumn('Why', row => row.reason, { style: 'text faint' }),
		], { pageSize: 12 }),
		graph,
		functionsSection('Hot overall', functions),
	];
}

/** @param {Row[]} functions @param {Child} graph */
function comparisonPage(functions, graph) {
	/** @param {string} text */
	const signed = text => Number(text) > 0 ? `+${text}` : text;
	/** @param {Row} row */
	const size = row => Math.abs(Number(row.change));
	const peak = largest(functions, 'change');
	/** @param {string} verdict */
	const withVerdict = verdict => figure(count(functions.filter(row => row.verdict === verdict).length), verdict);
	const bySize = [...functions].sort((a, b) => size(b) - size(a));
	return [
		figures(figure(`${count(sum(functions, 'samples_before'))} → ${count(sum(functions, 'samples_after'))}`, 'samples'),
			...['hotter', 'colder', 'new', 'gone'].map(withVerdict)),
		graph,
		tableSection('function-table', 'Greatest changes', bySize, [
			numberColumn('Points', 'change', row =>
				bar(signed(row.change), size(row) / peak, Number(row.change) < 0 ? 'colder' : '')),
			numberColumn('Before', 'percent_before', row => `${row.percent_before}%`),
			numberColumn('After', 'percent_after', row => `${row.percent_after}%`),
			numberColumn('Period', 'period_change_percent', row =>
				row.period_change_percent && `${signed(row.period_change_percent)}%`),
			textColumn('Verdict', row => row.verdict, { show: row => element('span', { className: row.verdict }, row.verdict) }),
			nameColumn, objectColumn,
		]),
	];
}

function start() {
	const pages = { report: reportPage, batch: batchPage, comparison: comparisonPage };
	const page = pages[/** @type {keyof typeof pages} */ (document.body.dataset.kind)];
	const functions = carriedTable('functions');
	const events = [...new Set(functions.map(row => row.event))];
	const graph = flame && element('section', { className: 'graph' }, flame);
	const main = element('main');
	const chooser = element('select', { onchange: show, hidden: events.length < 2 },
		...events.map(event => element('option', {}, event)));

	// The stacks are those of the first event.
	function show() {
		const event = events[chooser.selectedIndex];
		/** @param {Row[]} rows */
		const ofEvent = rows => rows.filter(row => row.event === event);
		main.replaceChildren(...present(page(ofEvent(functions), event === events[0] && graph, ofEvent)));
	}

	document.body.append(element('header', {}, element('h1', {}, document.title),
		events.length === 1 && events[0] && tag(events[0]), chooser), main);
	show();
}

start();
