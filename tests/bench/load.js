// Keeps node busy in its parser, collector, regular expressions, crypto and zlib for N seconds.
const crypto = require("crypto");
const fs = require("fs");
const zlib = require("zlib");

const tree = (depth) =>
	depth ? { a: tree(depth - 1), b: tree(depth - 1), s: "x" + Math.random() } : [1, 2, 3];

for (let round = 0; process.cpuUsage().user < process.argv[2] * 1e6; round++) {
	const text = JSON.stringify(tree(9));
	JSON.parse(text);
	text.split(",").sort();
	text.replace(/x\d+/g, (match) => match.toUpperCase());
	crypto.createHash("sha256").update(text).digest("hex");
	if (round % 8 === 0) {
		zlib.deflateSync(text);
		fs.readFileSync(__filename);
		new Function("a", "return a + " + round)(1);
	}
}
