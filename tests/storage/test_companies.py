"""Which company a file belongs to, and which file speaks for a period."""

import csv
from datetime import date

import pytest
from homes import column, extraction, fact, invoke, rows, store_report

from finnote_pipeline.storage.warehouse.publish import publish

PRIMARY = "SELECT file_name FROM reports WHERE is_primary ORDER BY 1"
IDS = "SELECT company_id FROM reports ORDER BY file_name"


def filing(facts=20, pages=212, **profile):
    extracted = extraction([fact(f"f{number}", "1.00") for number in range(facts)], **profile)
    extracted.page_count = pages
    return extracted


def fill(home, files):
    for name, extracted in files.items():
        store_report(home, name, extracted).commit()
    publish(home)


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("best", "other"),
    [
        (filing(19, is_amended=True), filing()),
        (filing(), filing(16, 170)),
        (filing(), filing(12, 40, is_amended=True)),
        (filing(), filing(21, language="en")),
        (filing(market="hk"), filing(21, market="hk", language="en")),
        (filing(), filing(21, report_type="audit")),
        (filing(report_type="audit"), filing(3)),
    ],
)
def test_content_alone_decides_which_file_is_primary(home, order, best, other):
    fill(home, dict(order([("best.pdf", best), ("other.pdf", other)])))
    assert column(home, PRIMARY) == ["best.pdf"]


def test_a_change_of_primary_is_announced_and_a_reviewer_may_choose(home, caplog):
    fill(home, {"first.pdf": filing(), "last-year.pdf": filing(period_end=date(2023, 12, 31))})
    assert not caplog.messages
    fill(home, {"amended.pdf": filing(is_amended=True)})
    assert "amended.pdf is now the primary report of 609999 for 2024-12-31, in place of first.pdf" in caplog.text
    for action, primary in (("choose", "first.pdf"), ("undo", "amended.pdf")):
        caplog.clear()
        assert invoke(home, "review", action, "first.pdf", "--reason", "withdrawn").exit_code == 0
        assert column(home, PRIMARY) == [primary, "last-year.pdf"]
        assert f"{primary} is now" in caplog.text


def test_export_gives_primaries_and_marks_the_others_when_asked(home, tmp_path):
    fill(home, {"first.pdf": filing(1), "amended.pdf": filing(1, is_amended=True)})
    names = dict(rows(home, "SELECT report_id, file_name FROM reports"))
    invoke(home, "alias", "Qinghe Ltd.", "609999")

    def exported(*arguments, out=tmp_path / "out.csv"):
        assert invoke(home, "export", *arguments, "--out", out, "--force").exit_code == 0
        lines = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
        return {names[line["report_id"]]: line.get("is_primary") for line in lines}

    assert exported() == exported("609999") == exported("qinghe ltd") == {"amended.pdf": None}
    assert exported("609999", "--superseded") == {"amended.pdf": "True", "first.pdf": "False"}
    assert exported("first.pdf") == {"first.pdf": "False"}
    invoke(home, "export", "--superseded", "--out", tmp_path / "out.md")
    assert (tmp_path / "out.md").read_text(encoding="utf-8").count("(superseded)") == 1


def test_companies_are_known_by_code_then_name_then_alias(home):
    profiles = {
        "coded.pdf": {},
        "excerpt.pdf": {"company_code": None},
        "listed-twice.pdf": {"company_code": "09999", "company_name": "Qinghe Ltd."},
        "named.pdf": {"company_code": None, "company_name": "Acme, Inc."},
        "shouted.pdf": {"company_code": None, "company_name": "ACME INC"},
        "unknown.pdf": {"company_code": None, "company_name": None},
    }
    fill(home, {name: extraction(**profile) for name, profile in profiles.items()})
    (unknown,) = column(home, "SELECT report_id FROM reports WHERE file_name = 'unknown.pdf'")
    assert column(home, IDS) == ["609999", "609999", "09999", "ACME INC", "ACME INC", unknown]
    assert invoke(home, "alias", "09999", "609999").exit_code == 0
    publish(home, everything=True)
    assert column(home, IDS)[:3] == ["609999"] * 3
    assert column(home, "SELECT DISTINCT company_id FROM facts WHERE company_code = '09999'") == ["609999"]


@pytest.mark.parametrize(
    ("aliases", "ids"),
    [
        (["A B", "C A"], "BBB"),
        (["A B", "B C"], "CCC"),
        (["A B", "B A", "A B"], "BBC"),
        (["A B", "A C"], "CBC"),
        (["A b-ltd"], "BBC"),
        (["a-ltd B", "C A"], "BBB"),
    ],
)
def test_aliases_add_up_and_take_names(home, aliases, ids):
    fill(home, {f"{code}.pdf": filing(1, company_code=code, company_name=f"{code}-Ltd") for code in "ABC"})
    for pair in aliases:
        assert invoke(home, "alias", *pair.split()).exit_code == 0
    assert column(home, IDS) == list(ids)


def test_an_alias_of_an_unknown_company_is_refused(home):
    fill(home, {"a.pdf": filing(1)})
    assert "no company has" in invoke(home, "alias", "609999", "60999").stderr
    assert column(home, IDS) == ["609999"]


def test_an_alias_follows_a_company_that_gains_a_code(home):
    fill(home, {"a.pdf": filing(1, company_code="09999", company_name="Qinghe"), "b.pdf": filing(1, company_code=None)})
    assert invoke(home, "alias", "09999", "青禾农机").exit_code == 0
    fill(home, {"c.pdf": filing(1)})
    assert column(home, IDS) == ["609999"] * 3
