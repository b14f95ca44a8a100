"""What people say of a report's identity: a user's options fill gaps, and a reviewer's decisions overrule the print."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock
from msgspec.structs import asdict, replace

from finnote_pipeline.errors import ContradictionError, FinnoteError
from finnote_pipeline.gate.decisions import profile_correction, read_decisions
from finnote_pipeline.model.profile import Overrides, ProfileCorrection
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Registration


def supplied_identity(registration: Registration, stored_decisions: bytes) -> tuple[Overrides, ProfileCorrection]:
    overrides, correction = registration.proposed or registration.overrides, ProfileCorrection()
    if not (registration.proposed or registration.overrides_checked):  # 0.1.0 let them overrule the print
        overrides, correction = Overrides(), ProfileCorrection(**asdict(overrides))
    with suppress(FinnoteError):  # the gate stops this report for a damaged line; listing it must not fail
        decisions = read_decisions(stored_decisions, registration.report_id)
        correction = profile_correction(decisions, registration.report_id, correction)
    return overrides, correction


@contextmanager
def trying_overrides(
    home: Home, registration: Registration, stored_decisions: bytes
) -> Iterator[tuple[Overrides, ProfileCorrection]]:
    """What to read the profile with. Proposed overrides are kept if it is read, and dropped if it contradicts them."""
    overrides, correction = supplied_identity(registration, stored_decisions)
    decided = {name: getattr(correction, name) for name in asdict(overrides) if getattr(correction, name)}
    try:
        for name, value in decided.items():
            if (given := getattr(overrides, name)) not in (None, value, getattr(registration.overrides, name)):
                raise ContradictionError(f"--{name.replace('_', '-')} {given}, but a reviewer has decided on {value}")
        yield replace(overrides, **dict.fromkeys(decided)), correction
    except ContradictionError:
        _settle(home, registration, replace(registration, proposed=None))
        raise
    if registration.proposed:
        _settle(home, registration, replace(registration, overrides=overrides, overrides_checked=True, proposed=None))


def forget_unchecked_overrides(home: Home, registration: Registration) -> Registration:
    """They count as a decision on the report, and so are undone with it."""
    if registration.overrides_checked:
        return registration
    return _settle(home, registration, replace(registration, overrides=Overrides()))


def _settle(home: Home, tried: Registration, settled: Registration) -> Registration:
    path = home.store.registration(tried.report_id)
    with FileLock(home.scratch("register.lock")):
        if settled != tried and home.store.load(path, Registration) == tried:
            home.store.save(path, settled)
    return settled
