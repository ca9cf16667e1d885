"""First looks are shown only to an author who would otherwise wait."""

from queue import SimpleQueue

from verify.cli import watching


def test_a_prompt_verdict_needs_no_first_look(monkeypatch):
    monkeypatch.setattr(watching, "_PATIENCE", 600)
    shown = []
    interim = watching._Interim(shown.append)
    interim.looks.put("a look")
    interim.close()
    assert shown == []


def test_a_slow_verdict_is_preceded_by_each_look_once(monkeypatch):
    monkeypatch.setattr(watching, "_PATIENCE", 0)
    shown = SimpleQueue()
    interim = watching._Interim(shown.put)
    for look in "first", "first", "second":
        interim.looks.put(look)
    assert [shown.get(timeout=60), shown.get(timeout=60)] == ["first", "second"]
    interim.close()
    assert shown.empty()
