import os
import shutil

import pytest
from helpers import ROOT, Workspace

from organiser.subjects.install import THE_EXTRA, has_extra

os.environ["ORGANISER_NO_SUBJECTS"] = "1"  # only the tests of subjects load the model


def need(present, reason):
    """Skip where a real part is absent, except in CI, where every test must run."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_photos():
    folder = ROOT.parent / "shared" / "photos"
    need(folder.is_dir(), "the public photo sets are not in ../shared/photos")
    return folder


@pytest.fixture(scope="session")
def vision_extra():
    need(has_extra(), f"the model needs {THE_EXTRA}")


@pytest.fixture(scope="session")
def program():
    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        need(path, f"{names[0]} is not installed")
        return path

    return find


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
