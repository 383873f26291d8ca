import json
import os
import signal
import subprocess
import sys

import psutil
import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands a signal to the thread whose id it is sent to")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=lambda number: number.name)
@pytest.mark.parametrize("command", [["serve", "--listen=127.0.0.1:0"], ["web", "--no-browser"]], ids=["serve", "web"])
def test_a_server_stops_whichever_of_its_threads_takes_the_signal(executable, tmp_path, command, number):
    arguments = [executable, *command, "--json", "--data", tmp_path]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert json.loads(process.stdout.readline())
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            os.kill(psutil.Process(process.pid).threads()[-1].id, number)
            assert process.wait(30) == 0
        finally:
            process.kill()
