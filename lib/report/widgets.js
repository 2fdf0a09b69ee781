// Building blocks of the pages. Names reach the document only as text nodes.
'use strict';

function element(tag, properties = {}, ...children) {
	const node = Object.assign(document.createElement(tag), properties);
	node.append(...children.filter(Boolean));
	return node;
}

// Control bytes keep their escapes, so that they can be seen.
const unescapeField = field => field.replace(/\\\\|\\x22/g, escape => escape === '\\\\' ? '\\' : '"');

function carriedLines(id) {
	return (document.getElementById(id)?.content.textContent ?? '').split('\n').filter(Boolean);
}

function parseRows(lines, names) {
	return lines.map((line, index) => {
		const row = { index };
		line.split('\t').forEach((field, column) => row[names[column]] = unescapeField(field));
		return row;
	});
}

function carriedTable(id) {
	const [header = '', ...lines] = carriedLines(id);
	return parseRows(lines, header.toLowerCase().split('\t'));
}

const sum = (rows, name) => rows.reduce((total, row) => total + Number(row[name] ?? 0), 0);
const count = value => Number(value).toLocaleString('en-US');
const percent = (part, whole) => `${(whole ? part / whole * 100 : 0).toFixed(1)}%`;
const baseName = path => path.slice(path.lastIndexOf('/') + 1);
const compareValues = (a, b) => (a > b) - (a < b);

function withShare(node, fraction) {
	node.style.setProperty('--share', `${fraction * 100}%`);
	return node;
}

const bar = (text, fraction, kind = '') =>
	withShare(element('div', { className: `bar ${kind}` }, text), fraction);
const figure = (value, label) => element('div', { className: 'figure' }, element('b', {}, value), label);
const figures = (...items) => element('div', { className: 'figures' }, ...items);
const heading = (title, ...tools) =>
	element('div', { className: 'heading' }, element('h2', {}, title), ...tools);

// A column has a `title` and a `value` to sort by; `show` and `style` are optional.
const textColumn = (title, value, more) => ({ title, value, ...more });
const numberColumn = (title, name, show = row => row[name] && count(row[name])) =>
	({ title, value: row => Number(row[name]), show, style: 'number', isNumber: true });

function makeExpandable(line, makeDetail) {
	let detail;
	const toggle = () => {
		const opens = line.ariaExpanded !== 'true';
		line.ariaExpanded = opens;
		if (!opens)
			return detail.remove();
		detail = element('tr', { className: 'detail' }, element('td', { colSpan: line.cells.length }));
		line.after(detail);
		makeDetail(detail.firstChild);
	};
	Object.assign(line, {
		tabIndex: 0, ariaExpanded: 'false', onclick: toggle,
		onkeydown: event => event.key === 'Enter' && toggle(),
	});
}

// A table that sorts, filters, and shows its rows a page at a time. `detailOf(row)` may return a
// function that fills in what the row opens onto.
function tableSection(id, title, rows, columns, { pageSize = 50, detailOf } = {}) {
	const body = element('tbody');
	const filter = element('input', { type: 'search', placeholder: 'Filter', oninput: restart });
	const more = element('button', { onclick: () => showMore(pageSize * 10) });
	let waiting;
	rows = [...rows];

	function showMore(size) {
		for (const row of waiting.splice(0, size)) {
			const line = element('tr', {}, ...columns.map(column =>
				element('td', { className: column.style ?? '' }, (column.show ?? column.value)(row))));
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
			!column.isNumber && column.value(row)?.toLowerCase().includes(query)));
		body.replaceChildren();
		showMore(pageSize);
	}

	function sortBy(column, header) {
		const descends = header.ariaSort ? header.ariaSort === 'ascending' : column.isNumber;
		headers.forEach(other => other.ariaSort = null);
		header.ariaSort = descends ? 'descending' : 'ascending';
		rows.sort((a, b) => compareValues(column.value(a), column.value(b)) * (descends ? -1 : 1));
		restart();
	}

	const headers = columns.map(column => element('th', {
		className: column.style ?? '', onclick: event => sortBy(column, event.currentTarget),
	}, column.title));
	restart();
	return element('section', { id }, heading(title, filter),
		element('table', { className: 'rows' }, element('thead', {}, element('tr', {}, ...headers)), body),
		more);
}
