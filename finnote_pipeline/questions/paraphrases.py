"""The statement line that an item means in other words, by their overlap with its label, concept and definition."""

import re
from functools import lru_cache
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import CJK, entry, fold, named_words, words
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.questions.standard_figures import StandardViews
from finnote_pipeline.questions.terms import question_terms
from finnote_pipeline.topics.labels import OTHER, bare

LEAST_NAMED = 0.5  # of a name's words; at a half, "patents" would be "Patent royalties"
_ENDING = re.compile(r"(?<=\w{3})(?:ation|ance|ment|ing|ion|ed|e)$")
_ACT = "act"  # begins the term that stands for all the verbs of one kind of cash flow
_FIRST_CLAUSE = re.compile(r"[^.,;(]*")


class _Fit(NamedTuple):
    share: float
    name: str
    label: str


def paraphrased(views: StandardViews, company: CompanyFacts, item: str) -> str | None:
    """The concept or, if it has none, the label. Every word must be explained, and no other line may fit as well."""
    asked = _roots(item)
    fits: list[_Fit] = []
    for statement, concept, label in company.statement_lines if asked else ():
        names, described = [_in_script_of(item, bare(label or ""))], ""
        other_kind = words("ask.of_flows" if statement == "balance_sheet" else "ask.of_balances")
        if other_kind.search(item) and not other_kind.search(names[0]):
            continue
        if concept != OTHER:
            names.append(concept.replace("_", " "))
            described = _FIRST_CLAUSE.findall(fold(views.concepts.get(concept, ("", ""))[1]))[0]
        own = frozenset().union(*map(_roots, names))
        implied = _implied(own) if statement == "cash_flow" else frozenset()
        if asked <= own | implied | _roots(described) and (not implied or _acts(asked) or asked & implied):
            fits.append(_Fit(max(_share_named(name, asked, implied) for name in names), names[-1], names[0]))
    best = [fit for fit in fits if fit.share == 1] or [fit for fit in fits if fit.share]
    if max((fit.share for fit in best), default=0) <= LEAST_NAMED:
        return None
    # One label may have its concept in one year's report, and be a part of it in another's.
    rivals = ({fit.name for fit in best}, {fit.label for fit in best})
    return next((own.pop() for own in rivals if len(own) == 1), None)


def _in_script_of(item: str, label: str) -> str:
    """Of a bilingual label, the half in the item's language."""
    half = "".join(CJK.findall(label)) if CJK.search(item) else CJK.sub("", label).strip()
    return half or label


def _share_named(name: str, asked: frozenset[str], implied: frozenset[str]) -> float:
    """0 if what is left unsaid changes the meaning: a word such as "net", the verb, or one item of a list."""
    roots = _roots(name)
    if not roots or (_acts(roots) and not _acts(roots) & asked and not _acts(implied) & asked):
        return 0.0
    unsaid = roots - asked - implied
    terms = question_terms(name).key
    spelled = "".join(term if CJK.match(term) else f" {term} " for term in terms if _root(term) in unsaid)
    items = [own for part in words("ask.conjunction").split(name) if (own := _roots(part) - implied)]
    if words("ask.distinguishing").search(spelled) or not all(own & asked for own in items):
        return 0.0
    return 1 - len(unsaid) / len(roots)


def _implied(roots: frozenset[str]) -> frozenset[str]:
    """What goes without saying in a cash flow: that it is cash, and that to buy is to pay and to sell is to receive."""
    implied = frozenset().union(*map(_roots, entry("ask.cash")))
    if roots & {f"{_ACT}buy", f"{_ACT}repay"}:
        return implied | {f"{_ACT}pay"}
    if f"{_ACT}receive" in roots and not roots.isdisjoint(entry("ask.raised")) and len(_acts(roots)) == 1:
        return implied | {f"{_ACT}raise", f"{_ACT}receive"}
    return implied | {f"{_ACT}receive"} if roots & {f"{_ACT}sell", f"{_ACT}raise"} else implied


def _acts(roots: frozenset[str]) -> frozenset[str]:
    return roots & {_ACT + act for act in named_words("ask.acts")}


@lru_cache(maxsize=1 << 12)
def _roots(text: str) -> frozenset[str]:
    acts = set()
    for act, verbs in named_words("ask.acts").items():
        text, count = verbs.subn(" ", text)
        acts |= {_ACT + act} if count else set()
    for word, others in named_words("ask.alike").items():
        text = others.sub(word, text)
    for spare in ("ask.of_balances", "ask.of_flows", "ask.idle"):
        text = words(spare).sub(" ", text)
    return frozenset({*acts, *map(_root, question_terms(text).key)})


def _root(term: str) -> str:
    return _ENDING.sub("", term)
