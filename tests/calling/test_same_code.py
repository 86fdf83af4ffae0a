"""From Python, the isolated process runs what the caller's would, or says that it cannot."""

import importlib
import sys
from contextlib import closing
from unittest import mock

import numpy as np
import pytest
from sklearn import metrics as scikit_learn

from metricgate import CannotRun, kernels
from metricgate.engine.observe import Call
from metricgate.engine.options import Options
from metricgate.engine.process.isolation import Isolated
from metricgate.engine.process.pickling import pickled

CALL = Call((np.array([0, 1]), np.array([0.25, 0.5])), {})
SETTINGS = """
import dataclasses, enum, functools, threading
FAST = False
TABLE = {"fast": False}
GUARDED = {"fast": False, "lock": threading.Lock()}
LOCK = threading.Lock()

class Mode(enum.Enum):
    SLOW, QUICK = 0, 1
MODE = Mode.SLOW

@dataclasses.dataclass
class Config:
    fast: bool = False
    lock: object = None
    def get(self):
        return self.fast
config, locked = Config(), Config(lock=threading.Lock())

def helper():
    return FAST
def outer():
    with LOCK:
        return helper()
@functools.lru_cache
def cached():
    return helper()
def read(module):
    return module.FAST
"""


def isolated_value(function):
    with closing(Isolated(pickled(function), "f", Options())) as runner:
        got = runner(CALL)
    assert not got.raised, got.raised
    return got.result


@pytest.fixture
def shop(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def load(expression, folder=""):
        write(f"{folder}shop/__init__.py", "")
        write(f"{folder}shop/settings.py", SETTINGS)
        write(
            f"{folder}shop/m.py",
            f"""
            import importlib, threading
            import numpy as np
            from . import settings
            from .settings import outer
            LOCK, OWN = threading.Lock(), False
            def late():
                from .settings import FAST
                return FAST
            def f(y, p):
                return float({expression})
            """,
        )
        monkeypatch.syspath_prepend(tmp_path / folder)
        return importlib.import_module("shop.m")

    yield load
    for name in ("shop", "shop.m", "shop.settings"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("expression", "change"),
    [
        ("settings.FAST", "settings.FAST = True"),
        ("late()", "settings.FAST = True"),
        ("settings.cached()", "settings.FAST = True"),
        ("settings.read(settings)", "settings.FAST = True"),
        ("getattr(settings, 'fast'.upper())", "settings.FAST = True"),
        ("importlib.import_module('shop.' + 'settings'.lower()).FAST", "settings.FAST = True"),
        ("not hasattr(settings, 'FAST')", "del settings.FAST"),
        ("outer()", "settings.helper = lambda: True"),
        ("settings.TABLE['fast']", "settings.TABLE['fast'] = True"),
        ("settings.GUARDED['fast']", "settings.GUARDED['fast'] = True"),
        ("settings.MODE is settings.Mode.QUICK", "settings.MODE = settings.Mode.QUICK"),
        ("settings.config.get()", "settings.config.fast = True"),
        ("settings.locked.get()", "settings.locked.fast = True"),
        ("settings.Config().get()", "settings.Config.get = lambda self: True"),
        ("bool(LOCK) and OWN", "OWN = True"),
    ],
)
def test_a_change_made_at_run_time_is_what_runs(shop, expression, change):
    module = shop(expression)
    exec(change, vars(module))
    assert isolated_value(module.f) == module.f(*CALL.arguments) == 1


def test_a_setting_of_an_installed_package(shop):
    module = shop("outer()", folder="site-packages/")
    module.settings.FAST = True
    assert isolated_value(module.f) == 1


def test_a_patched_function_of_a_library(shop, monkeypatch):
    module = shop("np.sinc(0.5)")
    monkeypatch.setattr(np, "sinc", lambda x: 7)
    assert isolated_value(module.f) == 7


def test_a_file_that_was_edited_after_its_import(shop, write):
    module = shop("outer()")
    write("shop/settings.py", SETTINGS.replace("return FAST", "return 5 + FAST"))
    assert isolated_value(module.f) == 0


def test_a_change_that_cannot_be_sent_is_refused(shop):
    module = shop("outer()")
    module.settings.helper = mock.Mock(return_value=1, lock=module.LOCK)
    with pytest.raises(CannotRun, match="isolate=False"):
        isolated_value(module.f)


@pytest.mark.parametrize("home", [kernels, scikit_learn])
def test_shipped_kernels_and_libraries_still_run(home):
    assert isolated_value(home.roc_auc_score) == 1
    assert isolated_value(lambda y, p: home.roc_auc_score(y, p)) == 1
