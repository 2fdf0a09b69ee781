"""Keeps the interpreter and some of its C modules busy for that many seconds of CPU."""
import json
import re
import sys
import time

while time.process_time() < float(sys.argv[1]):
    text = json.dumps([{"key": str(i * 7919 % 1009), "values": [i, i / 3]} for i in range(2000)])
    rows = sorted(json.loads(text), key=lambda row: row["key"])
    re.sub(r"\d+", lambda match: hex(int(match.group())), text)
