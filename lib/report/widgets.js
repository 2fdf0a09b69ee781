// Building blocks of the pages. Names reach the document only as text nodes.
'use strict';

/**
 * @typedef {Record<string, string>} Row fields by column name, and the row's `index`
 * @typedef {Node | string | false | 0 | null | undefined} Child left out when falsy
 * @typedef {(holder: HTMLElement) => void} Filler
 * @typedef {{title: string, value: (row: Row) => string | number, show: (row: Row) => Child,
 *   style: string, isNumber?: boolean}} Column sorted by `value`
 */

/** @param {Child[]} children */
const present = children => children.flatMap(child => child || []);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Child[]} children
 */
function element(tag, properties = {}, ...children) {
	const node = document.createElement(tag);
	Object.assign(node, properties).append(...present(children));
	return node;
}

// Control bytes keep their escapes, so that they can be seen.
/** @param {string} field */
const unescapeField = field => field.replace(/\\\\|\\x22/g, escape => escape === '\\\\' ? '\\' : '"');

/** @param {string} id */
function carriedLines(id) {
	const template = /** @type {HTMLTemplateElement | null} */ (document.getElementById(id));
	return (template?.content.textContent ?? '').split('\n').filter(Boolean);
}

/** @param {string[]} lines @param {string[]} names */
function parseRows(lines, names) {
	return lines.map((line, index) => {
		/** @type {Row} */
		const row = { index: String(index) };
		line.split('\t').forEach((field, column) => row[names[column]] = unescapeField(field));
		return row;
	});
}

/** @param {string} id */
function carriedTable(id) {
	const [header = '', ...lines] = carriedLines(id);
	return parseRows(lines, header.toLowerCase().split('\t'));
}

/** @param {Row[]} rows @param {string} name */
const sum = (rows, name) => rows.reduce((total, row) => total + Number(row[name] ?? 0), 0);
/** @param {string | number} value */
const count = value => Number(value).toLocaleString('en-US');
/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${(whole ? part / whole * 100 : 0).toFixed(1)}%`;
/** @param {string} path */
const baseName = path => path.slice(path.lastIndexOf('/') + 1);
/** @param {string | number} a @param {string | number} b */
const compareValues = (a, b) => Number(a > b) - Number(a < b);

/** @param {HTMLElement} node @param {number} fraction */
function withShare(node, fraction) {
	node.style.setProperty('--share', `${fraction * 100}%`);
	return node;
}

/** @param {string} text @param {number} fraction */
const bar = (text, fraction, kind = '') =>
	withShare(element('div', { className: `bar ${kind}` }, text), fraction);
/** @param {string} value @param {string} label */
const figure = (value, label) => element('div', { className: 'figure' }, element('b', {}, value), label);
/** @param {Child[]} items */
const figures = (...items) => element('div', { className: 'figures' }, ...items);
/** @param {string} title @param {Child[]} tools */
const heading = (title, ...tools) =>
	element('div', { className: 'heading' }, element('h2', {}, title), ...tools);

/** @type {(title: string, value: (row: Row) => string, more?: Partial<Column>) => Column} */
const textColumn = (title, value, more) => ({ title, value, show: value, style: '', ...more });
/** @type {(title: string, name: string, show?: Column['show']) => Column} */
const numberColumn = (title, name, show = row => row[name] && count(row[name])) =>
	({ title, value: row => Number(row[name]), show, style: 'number', isNumber: true });

/** @param {HTMLTableRowElement} line @param {Filler} makeDetail */
function makeExpandable(line, makeDetail) {
	/** @type {HTMLElement} */
	let detail;
	const toggle = () => {
		const opens = line.ariaExpanded !== 'true';
		line.ariaExpanded = String(opens);
		if (!opens)
			return detail.remove();
		const holder = element('td', { colSpan: line.cells.length });
		detail = element('tr', { className: 'detail' }, holder);
		line.after(detail);
		makeDetail(holder);
	};
	line.tabIndex = 0;
	line.ariaExpanded = 'false';
	line.onclick = toggle;
	line.onkeydown = event => event.key === 'Enter' && toggle();
}

// A table that sorts, filters, and shows its rows a page at a time. `detailOf(row)` may return a
// function that fills in what the row opens onto.
/**
 * @param {string} id @param {string} title @param {Row[]} rows @param {Column[]} columns
 * @param {{pageSize?: number, detailOf?: (row: Row) => Filler | null}} options
 */
function tableSection(id, title, rows, columns, { pageSize = 50, detailOf } = {}) {
	const body = element('tbody');
	const filter = element('input', { type: 'search', placeholder: 'Filter', oninput: restart });
	const more = element('button', { onclick: () => showMore(pageSize * 10) });
	/** @type {Row[]} */
	let waiting;
	rows = [...rows];

	/** @param {number} size */
	function showMore(size) {
		for (const row of waiting.splice(0, size)) {
			const line = element('tr', {}, ...columns.map(column =>
				element('td', { className: column.style }, column.show(row))));
			const makeDetail = detailOf?.(row);
			if (makeDetail)
				makeExpandable(line, makeDetail);
			body.append(line);
		}
		more.hidden = !waiting.length;
		more.textContent = `Show more (${count(waiting.length)} left)`;
	}

	function restart() {
		const query = filter.value.toLowerCase();
		waiting = rows.filter(row => columns.some(column =>
			!column.isNumber && String(column.value(row) ?? '').toLowerCase().includes(query)));
		body.replaceChildren();
		showMore(pageSize);
	}

	/** @param {Column} column @param {HTMLElement} header */
	function sortBy(column, header) {
		const descends = header.ariaSort ? header.ariaSort === 'ascending' : column.isNumber;
		headers.forEach(other => other.ariaSort = null);
		header.ariaSort = descends ? 'descending' : 'ascending';
		rows.sort((a, b) => compareValues(column.value(a), column.value(b)) * (descends ? -1 : 1));
		restart();
	}

	/** @type {HTMLElement[]} */
	const headers = columns.map((column, index) => element('th', {
		className: column.style, onclick: () => sortBy(column, headers[index]),
	}, column.title));
	restart();
	return element('section', { id }, heading(title, filter),
		element('table', { className: 'rows' }, element('thead', {}, element('tr', {}, ...headers)), body),
		more);
}
