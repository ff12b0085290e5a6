"""lit's settings for the tests of installing. They see the project only through the packages in
`--param packages=FOLDER`, and work in a temporary folder, outside the checkout.
"""

import atexit
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
packages = Path(lit_config.params["packages"]).resolve()
(deb,) = packages.glob("*.deb")
(archive,) = packages.glob("*.tar.gz")
(wheel,) = packages.glob("*.whl")
llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()

config.name = "install"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = tempfile.mkdtemp(prefix="tenure-install-")
atexit.register(shutil.rmtree, config.test_exec_root)

config.environment["PATH"] = os.pathsep.join([os.environ["PATH"], llvm])
config.environment["CMAKE_BUILD_PARALLEL_LEVEL"] = lit_config.params.get("jobs", "1")
# Only what is installed may lead a program to the library.
config.environment.pop("LD_LIBRARY_PATH", None)

for name, words in {
    "%archive": [archive],
    "%deb": [deb],
    "%with-mlir": [f"-DMLIR_DIR={Path(llvm).parent}/lib/cmake/mlir"],
    "%make-repository": [here / "Inputs/make-repository", archive],
    "%use-prefix": [here / "Inputs/use-prefix"],
    "%use-python": [here / "Inputs/use-python", here / "../../examples/transformer-block.mlir"],
    "%wheel": [wheel],
}.items():
    config.substitutions.append((name, shlex.join(map(str, words))))
