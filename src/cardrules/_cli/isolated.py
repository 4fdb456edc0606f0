"""The process in which `--isolate` runs a Python bot. Its arguments are GAME SOURCE NAME."""

import importlib
import os
import sys

from cardrules._cli.user_bots import UserBot, fault_line
from cardrules._lab.processes.serving import serve

if __name__ == "__main__":
    package, source, name = sys.argv[1:]
    folder = os.getcwd()
    serve(importlib.import_module(package).GAME, lambda: UserBot(source, name, folder), fault_line)
