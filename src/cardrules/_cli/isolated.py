"""The process in which `--isolate` runs a Python bot: GAME FILE NAME, or GAME -m MODULE NAME."""

import importlib
import os
import sys

from cardrules._cli.user_bots import UserBot, fault_line
from cardrules._lab.processes.serving import serve

if __name__ == "__main__":
    package, *_, source, name = sys.argv[1:]
    folder = os.getcwd()
    serve(importlib.import_module(package).GAME, lambda: UserBot(source, name, folder), fault_line)
