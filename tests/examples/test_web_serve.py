import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

SERVE = Path(__file__).parents[2] / "examples" / "web" / "serve.py"


@pytest.fixture
def failure(tmp_path):
    """Runs the command with only tmp_path/bin on PATH, and returns its one line of error."""
    (tmp_path / "bin").mkdir()

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, SERVE, "--out", tmp_path / "site", *arguments],
            env=os.environ | {"PATH": str(tmp_path / "bin")},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == 1
        (line,) = done.stderr.splitlines()
        return line

    return run


def test_without_npm_it_says_what_to_install_and_leaves_nothing(failure, tmp_path):
    assert "install Node.js" in failure("--build-only")
    assert not (tmp_path / "site").exists()


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for npm is a shell script")
def test_a_failed_download_gives_npms_reason(failure, tmp_path):
    npm = tmp_path / "bin" / "npm"
    npm.write_text("#!/bin/sh\necho 'npm warn old' >&2\necho 'npm error offline' >&2\nexit 1\n")
    npm.chmod(0o755)
    assert failure("--build-only").endswith("failed: npm error offline")


def test_a_taken_port_is_named(failure):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot use port {port}" in failure("--port", str(port))


def test_a_folder_of_other_files_is_not_written_over(failure, tmp_path):
    page = tmp_path / "site" / "index.html"
    page.parent.mkdir()
    page.write_text("mine")
    assert "holds other files" in failure("--build-only")
    assert page.read_text() == "mine"
