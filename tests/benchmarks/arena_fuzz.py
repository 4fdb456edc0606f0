"""A long run of the fuzzers of bot answers and results folders, in 1 GiB: `[SEED]`."""

import faulthandler
import resource
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.cardrules._lab.fuzz import fuzz_answers, fuzz_folder

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    first = int(sys.argv[1]) if sys.argv[1:] else 100
    answers, folders = Counter(), Counter()
    for seed in range(first, first + 20):
        faulthandler.dump_traceback_later(60, exit=True)
        with tempfile.TemporaryDirectory() as scratch:
            answers += fuzz_answers(seed, 5000)
            folders += fuzz_folder(seed, 250, Path(scratch))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"Answers: {dict(answers)}. Folders: {dict(folders)}. Peak memory: {peak} MB.")
