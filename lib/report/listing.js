
// One function's instructions. Long stretches without samples are folded away.
const CODE_COLUMNS = ['addr', 'offset', 'samples', 'period', 'mnemonic', 'operands', 'kind', 'target',
	'target_name', 'comment', 'source', 'line'];
const CONTEXT_ROWS = 6;
const HOT_LINES_SHOWN = 5;

const sourceLine = row => row.source ? `${baseName(row.source)}:${row.line}` : '';

function hotLines(rows, total) {
	const periods = new Map();
	for (const row of rows.filter(row => row.source && row.period > 0))
		periods.set(sourceLine(row), (periods.get(sourceLine(row)) ?? 0) + Number(row.period));
	const hottest = [...periods].sort((a, b) => b[1] - a[1]).slice(0, HOT_LINES_SHOWN);
	return hottest.length && element('p', { className: 'hot-lines' }, 'Hot lines', ...hottest.map(
		([place, period]) => element('span', {}, element('b', {}, percent(period, total)), ` ${place} `)));
}

function instructionLine(row, previous, total, peak, follow) {
	const cell = (className, ...children) => element('td', { className }, ...children);
	const target = follow ? element('a', { href: '#', onclick: follow }, row.target_name || 'go') : row.target_name;
	const line = element('tr', { className: row.period > 0 ? 'sampled' : '' },
		cell('number', row.period > 0 && percent(row.period, total)),
		cell('number faint', row.samples > 0 && count(row.samples)),
		cell('faint', row.addr.replace(/^0x0{0,15}/, '')),
		cell(['call', 'jump', 'ret'].includes(row.kind) ? row.kind : '', row.mnemonic),
		cell('', row.operands, element('span', { className: 'faint' }, '  ',
			(follow || !row.operands.includes(row.target_name)) && target, row.comment && ` ${row.comment}`)),
		cell('faint', (!previous || sourceLine(previous) !== sourceLine(row)) && sourceLine(row)));
	line.style.setProperty('--heat', row.period / peak);
	return line;
}

function fillListing(holder, id) {
	const rows = parseRows(carriedLines(id), CODE_COLUMNS).sort((a, b) => compareValues(a.addr, b.addr));
	const byAddress = new Map(rows.map(row => [row.addr, row]));
	const total = sum(rows, 'period');
	const hottest = rows.reduce((best, row) => Number(row.period) > Number(best.period) ? row : best);
	const body = element('tbody');
	const view = element('div', { className: 'listing' }, element('table', {}, body));
	const scrollTo = row => view.scrollTop = row.node.offsetTop - view.clientHeight / 2;

	const follower = destination => destination && (event => {
		event.preventDefault();
		destination.unfold?.();
		body.querySelector('.landed')?.classList.remove('landed');
		destination.node.classList.add('landed');
		scrollTo(destination);
	});

	function draw(from, to) {
		const lines = document.createDocumentFragment();
		for (let i = from; i < to; i++) {
			const row = rows[i];
			row.unfold = null;
			row.node = instructionLine(row, rows[i - 1], total, hottest.period, follower(byAddress.get(row.target)));
			lines.append(row.node);
		}
		return lines;
	}

	function fold(from, to) {
		const unfold = () => line.replaceWith(draw(from, to));
		const line = element('tr', { className: 'skipped', onclick: unfold },
			element('td', { colSpan: 6 }, `⋯ ${count(to - from)} instructions without samples`));
		rows.slice(from, to).forEach(row => row.unfold = unfold);
		return line;
	}

	let drawn = 0, coldFrom = 0;
	for (let i = 0; i <= rows.length; i++) {
		if (i < rows.length && !(rows[i].period > 0))
			continue;
		const coldTo = i < rows.length ? i - CONTEXT_ROWS : i;
		if (coldTo - coldFrom > CONTEXT_ROWS) {
			body.append(draw(drawn, coldFrom), fold(coldFrom, coldTo));
			drawn = coldTo;
		}
		coldFrom = i + 1 + CONTEXT_ROWS;
	}
	body.append(draw(drawn, rows.length));
	holder.append(hotLines(rows, total) || '', view);
	if (hottest.node)
		scrollTo(hottest);
}
