// Zoom and search. The frames are in the order of a walk, each before those it calls.
(() => {
	'use strict';
	const NARROWEST_SHOWN = 0.0005;
	/**
	 * @typedef {{node: Element, label: Element, name: string, parent?: Frame, y: number,
	 *   left: number, width: number, isInside?: boolean, isCounted?: boolean}} Frame
	 */
	const graph = /** @type {Element} */ (document.getElementById('flame'));
	const frameGroup = /** @type {Element} */ (document.getElementById('flame-frames'));
	/** @type {Frame[]} */
	const frames = [];
	/** @type {Map<Element | null, Frame>} */
	const frameOf = new Map();

	function readFrames() {
		/** @type {Frame[]} */
		const path = [];
		for (const node of frameGroup.children) {
			/** @param {string} name */
			const number = name => parseFloat(node.getAttribute(name) ?? '');
			const label = /** @type {Element} */ (node.lastChild);
			const tooltip = node.firstChild?.textContent ?? '';
			const depth = frames.length && Math.abs(number('y') - frames[0].y) / number('height');
			const frame = {
				node, label, y: number('y'), left: number('x'), width: number('width'),
				name: tooltip.slice(0, tooltip.lastIndexOf(' (')), parent: path[depth - 1],
			};
			path[depth] = frame;
			frames.push(frame);
			frameOf.set(node, frame);
		}
	}

	/** @param {Frame} frame @param {number} left @param {number} width */
	function place(frame, left, width) {
		const isShown = width >= NARROWEST_SHOWN;
		frame.node.setAttribute('display', isShown ? 'inline' : 'none');
		if (!isShown)
			return;
		frame.node.setAttribute('x', `${left * 100}%`);
		frame.node.setAttribute('width', `${width * 100}%`);
		frame.label.textContent = frame.name;
	}

	/** @param {Frame} target */
	function zoom(target) {
		/** @type {Set<Frame>} */
		const callers = new Set();
		for (let caller = target.parent; caller; caller = caller.parent)
			callers.add(caller);
		for (const frame of frames) {
			frame.isInside = frame === target || frame.parent?.isInside;
			frame.node.classList.toggle('caller', callers.has(frame));
			if (frame.isInside)
				place(frame, (frame.left - target.left) / target.width, frame.width / target.width);
			else
				place(frame, 0, callers.has(frame) ? 1 : 0);
		}
		reset.hidden = !target.parent;
	}

	// Names are full of brackets and stars, so only /this form/ is a regular expression.
	/** @param {string} query @returns {(name: string) => boolean} */
	function matcher(query) {
		if (!/^\/.+\/$/.test(query))
			return name => query !== '' && name.toLowerCase().includes(query.toLowerCase());
		try {
			const pattern = new RegExp(query.slice(1, -1));
			return name => pattern.test(name);
		} catch {
			return () => false;
		}
	}

	// A stack counts once, however many of its frames match.
	function search() {
		const matches = matcher(input.value);
		let share = 0;
		for (const frame of frames.slice(1)) {
			const isMatch = matches(frame.name);
			frame.node.classList.toggle('match', isMatch);
			frame.isCounted = isMatch || frame.parent?.isCounted;
			if (isMatch && !frame.parent?.isCounted)
				share += frame.width;
		}
		matched.textContent = input.value && `${share.toFixed(2)}% matched`;
	}

	/**
	 * @template {keyof HTMLElementTagNameMap} Tag
	 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
	 */
	const html = (tag, properties) => /** @type {HTMLElementTagNameMap[Tag]} */ (
		Object.assign(document.createElementNS('http://www.w3.org/1999/xhtml', tag), properties));
	const matched = html('span', { id: 'flame-matched' });
	const reset = html('button', { textContent: 'Reset zoom', hidden: true, onclick: () => zoom(frames[0]) });
	const input = html('input', { type: 'search', placeholder: 'Search frames', oninput: search });

	readFrames();
	if (!frames.length)
		return;
	const tools = html('div', { id: 'flame-tools' });
	const holder = document.createElementNS(graph.namespaceURI, 'foreignObject');
	holder.setAttribute('width', '100%');
	holder.setAttribute('height', String(frames.reduce((top, frame) => Math.min(top, frame.y), Infinity)));
	tools.append(matched, reset, input);
	holder.append(tools);
	graph.append(holder);
	graph.addEventListener('click', event => {
		const frame = frameOf.get(/** @type {Element} */ (event.target).closest('svg'));
		if (frame)
			zoom(frame);
	});
	document.addEventListener('keydown', event => event.key === 'Escape' && zoom(frames[0]));
})();
