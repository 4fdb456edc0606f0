"""A bot process for tests: `scripted_bot.py HABIT [FOLDER]`. It notes what it hears in FOLDER."""

import json
import os
import subprocess
import sys
import time

habit = sys.argv[1]
notes = open(f"{sys.argv[2]}/{os.getpid()}", "w", buffering=1) if sys.argv[2:] else None  # noqa: SIM115


def say(text):
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


def start_child(habit, **options):
    """Returns once that has ended, or has said that it is there."""
    command = [sys.executable, "-I", "-S", __file__, habit, sys.argv[2]]
    nowhere = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.Popen(command, stdout=subprocess.PIPE, **nowhere, **options).stdout.readline()


def move(message):
    if habit in ("hang", "breed"):
        time.sleep(300)
    if habit == "orphans":
        start_child("sleeper")
    if habit in ("exit", "orphans"):
        sys.exit(0)
    if habit == "raise":
        raise KeyError("oops")
    if habit == "crash":
        os.kill(os.getpid(), 11)
    if habit == "mute":
        os.close(1)
        time.sleep(300)
    while habit == "flood":
        sys.stdout.write("x" * 10_000)
    if habit == "greedy":
        kept = bytearray(b"x") * 120 * 2**20
        time.sleep(0 if sys.platform == "linux" else len(kept))  # Only there is a past peak seen.
    if habit == "greedy_child":
        start_child("glutton")
    if habit == "slow_once" and not os.path.exists(f"{sys.argv[2]}/thinking"):
        open(f"{sys.argv[2]}/thinking", "w").close()
        while not os.path.exists(f"{sys.argv[2]}/go-on"):
            time.sleep(0.01)
    if habit == "loud":
        sys.stderr.write("thinking\n" * 20_000)
    if habit == "prints":
        say("\x1b[2J let me think")
    if habit == "gives_up":
        return say('{"error": "no model"}')
    choice = len(message["actions"]) if habit == "illegal" else seed % len(message["actions"])
    return say("\n".join([json.dumps({"action": choice, "extra": 1})] * (1 + (habit == "twice"))))


if habit == "breed":  # The sleeper's own parent ends. Only Linux can follow it out of the group.
    start_child("parent", start_new_session=sys.platform == "linux")
if habit == "parent":
    start_child("sleeper")
    sys.exit()
if habit == "sleeper":
    say("here")
    time.sleep(300)
if habit == "glutton":
    kept = bytearray(b"x") * 120 * 2**20
    time.sleep(300)
if habit == "pool":
    model = bytearray(b"x") * 40 * 2**20
    if not (os.fork() and os.fork()):
        time.sleep(300)
time.sleep({"slow_start": 0.5, "never_ready": 300}.get(habit, 0))
for line in sys.stdin:
    if notes:
        notes.write(line)
    message = json.loads(line)
    if message["type"] == "start":
        seed = message["seed"]
        say('{"ready": true}')
    elif message["type"] == "move":
        move(message)
    elif habit == "one_game":
        break
if habit == "saves":  # It goes on only once another has begun to save.
    sys.stdout.write("saving\n" * 20_000)
    open(f"{sys.argv[2]}/saving-{os.getpid()}", "w").close()
    while sum(name.startswith("sav") for name in os.listdir(sys.argv[2])) < 2:
        time.sleep(0.01)
    time.sleep(1.2)
    open(f"{sys.argv[2]}/done-{os.getpid()}", "w").close()
if habit == "lingers":
    time.sleep(300)
