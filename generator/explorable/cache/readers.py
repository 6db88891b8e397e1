"""Which libraries are known to do all their reading through Python, and what the others may read outside the site."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator

from explorable.load.libraries import is_library

KNOWN = {"explorable", "numpy", "scipy", "sklearn", "pandas", "altair", "narwhals", "joblib", "threadpoolctl"}
KNOWN |= {"matplotlib", "mpl_toolkits", "seaborn", "PIL", "sympy", "mpmath", "networkx", "yaml", "dateutil"}
KNOWN |= {"IPython", "ipywidgets", "traitlets", "comm", "css_inline", "cycler"}
KNOWN |= {"cloudpickle", "typing_extensions", "_frozen_importlib", *sys.stdlib_module_names}
PARTS_OF_KNOWN = ("namedtuple_", "_cython_", "pyarrow.lib")  # the last holds pandas' text
SYSTEM = ("/dev/", "/proc/", "/sys/", "/usr/", "/etc/", "/bin/", "/lib/", "/run/")
# The parts of those that hand a path to native code.
NATIVE_MODULES = (
    *("ctypes", "_ctypes", "sqlite3", "_sqlite3", "dbm", "shelve", "scipy.io", "numpy.ctypeslib"),
    *("concurrent.interpreters", "concurrent.futures.interpreter"),  # the observer hears only its own interpreter
)
NATIVE_NAMES = {"read_parquet", "read_feather", "read_orc", "read_iceberg", "read_hdf", "HDFStore", "read_spss"}
NATIVE_NAMES |= {"mmread", "mminfo", "ctypeslib", "truetype", "memory_map", "input_stream", "OSFile"}
NATIVE_NAMES |= {"InterpreterPoolExecutor"}


def is_known_library(module: str) -> bool:
    return module.partition(".")[0] in KNOWN or module.startswith(PARTS_OF_KNOWN)


def reads_unseen(modules: Iterable[str], names: set[str]) -> bool:
    """Whether code that uses these library modules, and these attributes, may read without Python's knowing."""
    native = any(not is_known_library(module) or module.startswith(NATIVE_MODULES) for module in modules)
    return native or not NATIVE_NAMES.isdisjoint(names)


def named_paths(texts: Iterable[str], root: str) -> set[str]:
    """The files and folders that these texts may name, from the site's folder or from content/."""
    too_wide = [os.path.join(path, "") for path in (root, os.path.expanduser("~"), tempfile.gettempdir(), sys.prefix)]
    paths = set()
    for candidate in {candidate for text in texts for candidate in _candidates(text)}:
        for base in (root, os.path.join(root, "content")):
            path = os.path.normpath(os.path.join(base, os.path.expanduser(candidate)))
            if not os.path.exists(path) and not os.path.splitext(path)[1] and os.sep in candidate:
                path = os.path.dirname(path)  # the start of an f-string, such as "../runs/run_"
            inside = os.path.join(path, "")
            of_the_system = is_library(path) or (inside.startswith(SYSTEM) and not os.path.isfile(path))
            if not of_the_system and not any(wide.startswith(inside) for wide in too_wide):
                paths.add(path)
    return paths


def _candidates(text: str) -> Iterator[str]:
    inner = re.findall(r"[\w.~/\\-]*[./\\][\w./\\*-]+", text[:100_000])  # in SQL, or after sqlite:///
    for candidate in [text, *inner, *(word.removeprefix("///") for word in inner)]:
        if re.search(r"[*?{]", candidate):
            candidate = os.path.dirname(re.split(r"[*?{]", candidate)[0])
        names_a_host = candidate.startswith(("//", "\\\\"))  # the rest of a URL
        if len(candidate) < 240 and candidate.isprintable() and re.search(r"\w", candidate) and not names_a_host:
            yield candidate
