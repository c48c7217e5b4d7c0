import signal
import zlib

import arithmetic
import pytest

arithmetic.pin()  # before NumPy and numba are imported, and for all tests, so that they share one cache of kernels


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_works():
    """A job in the background inherits an ignored SIGINT, and a test that relies on Ctrl-C would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_make_parametrize_id(val):
    """A test's name goes into the environment, where Windows takes no more than 32,767 characters."""
    if isinstance(val, str | bytes) and len(val) > 1000:
        return f"long-{zlib.crc32(ascii(val).encode()):08x}"
