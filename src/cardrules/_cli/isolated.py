"""The process in which a Python bot is isolated: GAME SOURCE NAME [--tracebacks].

Given only the game, it waits, and is forked for each bot.
"""

import importlib
import os
import sys

from cardrules._cli.user_bots import UserBot, fault_line
from cardrules._lab.processes.forking import wait_to_be_forked
from cardrules._lab.processes.serving import Server

if __name__ == "__main__":
    package, *arguments = sys.argv[1:]
    server, folder = Server(importlib.import_module(package).GAME), os.getcwd()
    source, name, *flags = arguments or wait_to_be_forked()
    server.serve(lambda: UserBot(source, name, folder), fault_line, tracebacks=bool(flags))
