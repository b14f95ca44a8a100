"""Nothing that a user sets, or puts in a home's folders, is ignored in silence."""

import pytest
from homes import invoke

from finnote_pipeline.language import vocabulary
from finnote_pipeline.pipeline import versions
from finnote_pipeline.storage.home import Home


@pytest.fixture
def status(home):
    """Write files into the home, and say what `finnote status` then complains of."""

    def run(files=(), **environment):
        for name, text in dict(files).items():
            (home.root / name).parent.mkdir(parents=True, exist_ok=True)
            (home.root / name).write_text(text, encoding="utf-8")
        vocabulary.reload()
        result = invoke(home, "status", env=environment)
        assert result.exit_code == len(result.stderr.splitlines())
        return result.stderr

    yield run
    versions.forget()


def test_an_unknown_variable(status):
    assert "FINNOTE_MAX_PAGE is not a setting; did you mean FINNOTE_MAX_PAGES?" in status(FINNOTE_MAX_PAGE="9")
    assert status(FINNOTE_REDIS_URL="", FINNOTE_POSTGRES_URL="", FINNOTE_MAX_PAGES="9") == ""


@pytest.mark.parametrize("variable", ["FINNOTE_VOCABULARY", "FINNOTE_TEMPLATES"])
def test_a_folder_that_is_not_there(status, variable, tmp_path):
    assert f"{variable} names {tmp_path / 'absent'}" in status(**{variable: str(tmp_path / "absent")})


@pytest.mark.parametrize("name", ["vocabulary/fr.toml.txt", "templates/banks/loans.yaml"])
def test_a_file_that_would_not_be_loaded(status, name):
    assert f"{name} would never be loaded" in status({name: ""})


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[unit]\ndeclaration = ['x']", "unknown section 'unit'; did you mean units?"),
        ("declaration = ['x']", "unknown section 'declaration'"),
        ("[units]\ndeclarations = ['x']", "unknown key 'declarations' under [units]; did you mean declaration?"),
        ("[layout.statement]\nbalance = ['x']", "unknown key 'balance' under [layout.statement]"),
        ("[totals.identity.net_debt]\ntotal = ['x']\nplus = ['y']", "'plus' under [totals.identity.net_debt]"),
    ],
)
def test_an_unknown_section_or_key(status, text, complaint):
    printed = status({"vocabulary/mine.toml": text})
    assert "mine.toml" in printed and complaint in printed


def test_new_names_and_languages_are_loaded_however_the_file_is_named(status, home):
    names = (
        "[units.currency]\nXTS = ['testmark']\n[identity.language]\nfr = ['les']\n[topics.names.inventory]\nx = ['y']"
    )
    assert status({"vocabulary/fr/MINE.TOML": names, "vocabulary/Thumbs.db": "", "vocabulary/.git/HEAD": ""}) == ""
    Home.open(home.root)
    assert vocabulary.entry("units.currency.XTS") == ["testmark"]
