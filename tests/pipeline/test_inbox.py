import os

import pytest

from finnote_pipeline.pipeline.inbox import look_at_inbox

WHOLE = b"%PDF-1.7 a report\n%%EOF\n"


@pytest.fixture
def look(home):
    home.inbox.mkdir(parents=True)

    def look(now):
        seen = look_at_inbox(home, now, look.last)
        look.last = seen.last
        return [registration.file_name for registration in seen.registered]

    look.last = 0
    return look


def test_a_file_is_taken_once_after_it_has_stopped_changing(home, look):
    path = home.inbox / "年报.PDF"
    path.write_bytes(WHOLE)
    os.utime(path, (0, 0))  # as a copy that keeps the original's time
    assert look(1000) == []
    path.write_bytes(WHOLE + b"an update\n%%EOF\n")
    assert look(1040) == look(1060) == []
    assert look(1070) == ["年报.PDF"]
    assert look(2000) == []
    assert path.exists()


def test_a_stalled_copy_is_waited_for_but_not_for_ever(home, look):
    for name in ("resumed.pdf", "abandoned.pdf"):
        (home.inbox / name).write_bytes(b"%PDF-1.7 " + name.encode())
    (home.inbox / "empty.pdf").touch()
    assert look(0) == look(300) == []
    (home.inbox / "resumed.pdf").write_bytes(WHOLE)
    assert look(310) == []
    assert look(340) == ["resumed.pdf"]
    last = look_at_inbox(home, 600, look.last)
    assert [registration.file_name for registration in last.registered] == ["abandoned.pdf"]
    assert last.refused == ["empty.pdf: the file is empty"]


def test_what_the_first_release_took_is_not_taken_again(home, look):
    path = home.inbox / "old.pdf"
    path.write_bytes(WHOLE)
    (home.root / "inbox.json").write_text(f'{{"old.pdf": [{len(WHOLE)}, {path.stat().st_mtime_ns}, 0.0, true]}}')
    assert look(1000) == look(2000) == []
