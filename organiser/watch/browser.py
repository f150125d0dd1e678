"""Opens the editor in the user's browser."""

import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from organiser.editor.state import Editor
from organiser.paths import file_uri


@contextmanager
def opening(address: str, editor: Editor) -> Iterator[None]:
    """Every user can read a command line, so the token goes in a file that only this one can read.

    The file is beside the choices, since a sandboxed browser sees neither the temporary folder nor hidden ones.
    """
    (folder := editor.file.path.parent).mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", prefix="organiser-open-", suffix=".html", dir=folder, delete=False) as page:
        page.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">')
    file = Path(page.name)

    def tidy() -> None:
        editor.visited.wait()
        file.unlink(missing_ok=True)

    threading.Thread(target=webbrowser.open, args=(file_uri(file),), daemon=True).start()
    threading.Thread(target=tidy, daemon=True).start()
    try:
        yield
    finally:
        file.unlink(missing_ok=True)
