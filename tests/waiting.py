import time


def until(condition):
    """Waits for something that must happen. The limit is only there to end a test that has failed."""
    end = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return result
