
// One function's instructions. Long stretches without samples are folded away.
const CODE_COLUMNS = ['addr', 'offset', 'samples', 'period', 'mnemonic', 'operands', 'kind', 'target',
	'target_name', 'comment', 'source', 'line'];
const CONTEXT_ROWS = 6;
const HOT_LINES_SHOWN = 5;

/** @param {Row} row */
const isSampled = row => Number(row.period) > 0;
/** @param {Row} row */
const sourceLine = row => row.source ? `${baseName(row.source)}:${row.line}` : '';

/** @param {Row[]} rows @param {number} total */
function hotLines(rows, total) {
	/** @type {Map<string, number>} */
	const periods = new Map();
	for (const row of rows.filter(row => row.source && isSampled(row)))
		periods.set(sourceLine(row), (periods.get(sourceLine(row)) ?? 0) + Number(row.period));
	const hottest = [...periods].sort((a, b) => b[1] - a[1]).slice(0, HOT_LINES_SHOWN);
	return hottest.length && element('p', { className: 'hot-lines' }, 'Hot lines', ...hottest.map(
		([place, period]) => element('span', {}, element('b', {}, percent(period, total)), ` ${place} `)));
}

/**
 * @param {Row} row @param {Row | undefined} previous @param {number} total @param {number} peak
 * @param {((event: Event) => void) | undefined} follow
 */
function instructionLine(row, previous, total, peak, follow) {
	/** @param {string} className @param {Child[]} children */
	const cell = (className, ...children) => element('td', { className }, ...children);
	const target = follow ? element('a', { href: '#', onclick: follow }, row.target_name || 'go') : row.target_name;
	const line = element('tr', { className: isSampled(row) ? 'sampled' : '' },
		cell('number', isSampled(row) && percent(Number(row.period), total)),
		cell('number faint', Number(row.samples) > 0 && count(row.samples)),
		cell('faint', row.addr.replace(/^0x0{0,15}/, '')),
		cell(['call', 'jump', 'ret'].includes(row.kind) ? row.kind : '', row.mnemonic),
		cell('', row.operands, element('span', { className: 'faint' }, '  ',
			(follow || !row.operands.includes(row.target_name)) && target, row.comment && ` ${row.comment}`)),
		cell('faint', (!previous || sourceLine(previous) !== sourceLine(row)) && sourceLine(row)));
	line.style.setProperty('--heat', String(Number(row.period) / peak));
	return line;
}

/** @param {HTMLElement} holder @param {string} id */
function fillListing(holder, id) {
	const rows = parseRows(carriedLines(id), CODE_COLUMNS).sort((a, b) => compareValues(a.addr, b.addr));
	const byAddress = new Map(rows.map(row => [row.addr, row]));
	const total = sum(rows, 'period');
	const hottest = rows.reduce((best, row) => Number(row.period) > Number(best.period) ? row : best);
	const body = element('tbody');
	const view = element('div', { className: 'listing' }, element('table', {}, body));
	/** @type {Map<Row, HTMLElement>} */
	const lineOf = new Map();
	/** @type {Map<Row, () => void>} */
	const unfolderOf = new Map();

	/** @param {Row} row */
	function scrollTo(row) {
		const line = lineOf.get(row);
		if (line)
			view.scrollTop = line.offsetTop - view.clientHeight / 2;
	}

	/** @type {(destination: Row | undefined) => ((event: Event) => void) | undefined} */
	const follower = destination => destination && (event => {
		event.preventDefault();
		unfolderOf.get(destination)?.();
		body.querySelector('.landed')?.classList.remove('landed');
		lineOf.get(destination)?.classList.add('landed');
		scrollTo(destination);
	});

	/** @param {number} from @param {number} to */
	function draw(from, to) {
		const lines = document.createDocumentFragment();
		for (let i = from; i < to; i++) {
			const row = rows[i];
			const follow = follower(byAddress.get(row.target));
			const line = instructionLine(row, rows[i - 1], total, Number(hottest.period), follow);
			unfolderOf.delete(row);
			lineOf.set(row, line);
			lines.append(line);
		}
		return lines;
	}

	/** @param {number} from @param {number} to */
	function fold(from, to) {
		const unfold = () => line.replaceWith(draw(from, to));
		const line = element('tr', { className: 'skipped', onclick: unfold },
			element('td', { colSpan: 6 }, `⋯ ${count(to - from)} instructions without samples`));
		rows.slice(from, to).forEach(row => unfolderOf.set(row, unfold));
		return line;
	}

	let drawn = 0, coldFrom = 0;
	for (let i = 0; i <= rows.length; i++) {
		if (i < rows.length && !isSampled(rows[i]))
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
	scrollTo(hottest);
}
