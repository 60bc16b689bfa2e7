"""Prints the options dictionary for pycma.

cmatune show pycma.h5 --json | python3 jobs/pycma/options.py
"""

import json
import sys

summary = json.load(sys.stdin)
if not summary["complete"]:
    sys.exit("The tuning is not complete; run cmatune tune again to resume it.")
winner = summary["winners"][0]
options = {}
# If the tuned options lost to the defaults, no options are the best ones.
for result in summary["results"] if winner["use"] == "tuned" else []:
    if all(result[key] == winner[key] for key in ("problem", "tuner", "repetition")):
        options = result["best"]
print(options)
