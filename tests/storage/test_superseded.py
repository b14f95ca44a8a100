"""A record can be replaced, by a reviewer's next decision, while it is being published."""

from homes import column, extraction, fact, store_report

from finnote_pipeline.storage.store import Store
from finnote_pipeline.storage.warehouse.publish import publish


def test_a_report_stays_published_when_its_record_goes_during_the_swap(home, monkeypatch):
    report = store_report(home, extracted=extraction([fact("a", "12345.67")]))
    report.republish()
    before = column(home, "SELECT fact_id FROM facts")
    check = Store.withdraw_damaged

    def check_and_lose(store, records):
        whole = check(store, records)
        store.drop_records(report.report_id)
        return whole

    monkeypatch.setattr(Store, "withdraw_damaged", check_and_lose)
    published = publish(home, everything=True)
    assert before and column(home, "SELECT fact_id FROM facts") == before
    assert published == 0
