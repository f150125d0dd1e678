import pytest
from subjects import Seen

from organiser.settings import Settings
from organiser.subjects.model import reader_for


@pytest.fixture(scope="session")
def model(vision_extra):
    """Downloaded and set up in the user's cache, if this is the first time."""
    reader_for(Settings())


@pytest.fixture
def work(tmp_path, shared_photos, model):
    return Seen(tmp_path, shared_photos)
