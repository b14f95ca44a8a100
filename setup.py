"""Ships assets/, sql/ and expectations/ inside finnote_pipeline. pyproject.toml cannot both find and map packages."""

from setuptools import find_packages, setup

MAPPED = {f"finnote_pipeline.{name}": name for name in ("assets", "expectations", "sql")}

setup(packages=[*find_packages(include=["finnote_pipeline*"]), *MAPPED], package_dir=MAPPED)
