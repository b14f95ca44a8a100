# Each target sets up what it needs in .venv. finnote runs on Python 3.11 and 3.12.
PYTHON ?= $(firstword $(foreach name,python3.11 python3.12 python3,$(shell $(name) -c 'print("$(name)")' 2>/dev/null)))
VENV ?= .venv
EXTRAS ?= dev
PARALLEL ?= --numprocesses auto --maxprocesses 4 --dist loadfile
INSTALLED := $(VENV)/installed-$(EXTRAS)

.PHONY: demo test test-servers lint install

demo: $(INSTALLED)
	$(VENV)/bin/finnote demo --home demo-home

test: $(INSTALLED)
	$(VENV)/bin/python -m pytest $(PARALLEL)

# The daemon, a browser, a Celery cluster, an S3 server and LibreOffice. docs/internals/testing.md says what they need.
test-servers: $(INSTALLED)
	$(VENV)/bin/python -m pytest $(PARALLEL) -m slow

lint: $(INSTALLED)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[$(EXTRAS)]'
	@# OCR's OpenCV wants the system's libGL. Where that is missing, the headless build does the same work.
	$(VENV)/bin/python -c 'import cv2' 2>/dev/null || $(VENV)/bin/pip install --quiet --force-reinstall --no-deps opencv-python-headless
	touch $@
