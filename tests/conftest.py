import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_works():
    """A job in the background inherits an ignored SIGINT, and a test that relies on Ctrl-C would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
