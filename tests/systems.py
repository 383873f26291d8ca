"""Marks for tests that only some systems can run."""

import sys

import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs the signals, shell or file names of POSIX")
windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
