"""Check that Spark and Java suit each other, before either fails with a stack trace."""

import os
import re
import shutil
import subprocess

from lpdata.models.support.errors import InputError

_LEAST_JAVA = 17
_TOO_NEW_FOR_SPARK_3 = 21  # its Arrow fails from here on


def installed_java() -> int:
    """Return the major version of the Java that PySpark will start."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=home and f"{home}/bin")
    advice = "Install it, and name it in JAVA_HOME."
    if not java:
        where = f"JAVA_HOME ({home})" if home else "the PATH"
        raise InputError(f"Spark needs Java {_LEAST_JAVA} or later, and there is no java in {where}. {advice}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    found = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not found or int(found[1]) < _LEAST_JAVA:
        raise InputError(f"Spark needs Java {_LEAST_JAVA} or later, and {java} is older or does not run. {advice}")
    return int(found[1])


def check_pair(spark_version: str, java: int) -> None:
    if spark_version.startswith("3.") and java >= _TOO_NEW_FOR_SPARK_3:
        raise InputError(
            f"Spark {spark_version} cannot exchange Arrow data on Java {java}. "
            f"Name Java {_LEAST_JAVA} in JAVA_HOME, or use Spark 4."
        )
