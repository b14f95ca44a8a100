"""Find the list of names that a series of amounts is paired with, as by 分别 or "respectively"."""

import re
from collections.abc import Iterator

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.names import Name, Namer, Phrase
from finnote_pipeline.prose.tokens import Kind


def is_paired(clause: Clause) -> bool:
    return any(token.kind is Kind.RESPECTIVELY for token in (*clause.before, *clause.after))


def pair_names(clause: Clause, name: Name, namer: Namer) -> list[Name] | None:
    """A name for each amount, from the nearest list of as many items."""
    own = namer.pieces(clause.before)[-1]
    both = namer.grammar.group_and_parent.search(own.folded) if len(clause.series) == 2 else None
    if both and is_paired(clause) and not _joints(own.folded[both.end() :], namer.grammar):
        entities = [own.printed[slice(*both.span(index))] for index in (1, 2)]
        return [Name((*name.path, entity), name.measure, entity=entity) for entity in entities]
    shared, measure = namer.split_measure(namer.trim(own))
    for phrase in _nearby_phrases(clause, shared, namer):
        if items := _split_list(phrase, len(clause.series), namer):
            in_own = phrase.folded in own.folded
            outer = [label for label in name.path[:1] if label not in (own if in_own else phrase).printed]
            lead, labels = namer.list_labels(items)
            outer += [lead] if lead and not outer else []
            return [Name((*outer, label), measure if in_own else name.measure) for label in labels]
    return None


def mentions_list(clause: Clause, namer: Namer) -> bool:
    """Whether the words beside a series list anything at all."""
    near = namer.pieces(clause.before)[-1], namer.pieces(clause.after)[0]
    return any(_joints(phrase.folded, namer.grammar) for phrase in near)


def _nearby_phrases(clause: Clause, own: Phrase, namer: Namer) -> Iterator[Phrase]:
    later = namer.pieces(clause.after)
    for phrase in (own, later[0]):
        if match := namer.grammar.respectively.search(phrase.folded):
            yield from (phrase.cut(match.end()), phrase.cut(0, match.start()))
        else:
            yield phrase
    if is_paired(clause):
        yield from (piece for piece in later[1:2] if namer.grammar.respectively.search(piece.folded))
        yield namer.pieces(clause.before)[-1]  # untrimmed, where a name looks like a verb
        earlier = reversed(namer.pieces(clause.before)[:-1])
        is_long = len(clause.series) > 2  # any citation may name two parties
        yield from (piece for piece in earlier if is_long or not namer.grammar.idle.match(namer.trim(piece).folded))


def _split_list(phrase: Phrase, count: int, namer: Namer) -> list[Phrase] | None:
    joints = _choose_joints(_joints(phrase.folded, namer.grammar), count - 1, namer.grammar)
    if len(joints) != count - 1:
        return None
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(phrase.folded)]
    items = [phrase.cut(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return items if all(map(namer.trim, items[1:-1])) and all(items) else None


def _joints(text: str, grammar: Grammar) -> list[re.Match[str]]:
    """The commas and conjunctions that are not within one name."""
    whole = [match.span() for match in grammar.compound.finditer(text)]
    joints = grammar.item_joint.finditer(text)
    return [joint for joint in joints if not any(start < joint.start() < stop for start, stop in whole)]


def _choose_joints(joints: list[re.Match[str]], count: int, grammar: Grammar) -> list[re.Match[str]]:
    """Of too many joints, those of the one list that has the right length: commas, then perhaps a conjunction."""
    if len(joints) <= count:
        return joints
    if len(strong := [joint for joint in joints if grammar.strong_joint.match(joint[0])]) == count:
        return strong
    lists: list[list[re.Match[str]]] = [[]]
    for joint in joints:
        lists[-1].append(joint)
        if not grammar.item_comma.fullmatch(joint[0]):
            lists.append([])
    fitting = [found for found in lists if len(found) == count]
    return fitting[0] if len(fitting) == 1 else []
