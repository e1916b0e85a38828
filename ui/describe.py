"""A cluster's traits in plain words."""

from __future__ import annotations

from collections.abc import Mapping

from ..algorithms.assess.profile import Profile, Trait
from ..algorithms.table.choice import Role
from .translation import tr

SHORT, FULL = 3, 6
_VERY = 1.5  # standard deviations


def describe(
    profile: Profile, cluster: int, aliases: Mapping[str, str], traits: int = SHORT
) -> str:
    """Such as "high corn and soybean; rarely metro; mostly plains (land form)"."""
    by_phrase: dict[str, list[str]] = {}
    for trait in profile.leading(cluster, traits):
        name = aliases.get(trait.field, trait.field)
        by_phrase.setdefault(_phrase(trait, cluster), []).append(
            name if trait.level is None else f"{trait.level} ({name})"
        )
    phrases = (phrase.format(what=_listed(names)) for phrase, names in by_phrase.items())
    return tr("; ").join(phrases) or tr("close to the average in every field")


def _phrase(trait: Trait, cluster: int) -> str:
    score = trait.scores[cluster]
    if trait.role in (Role.BINARY, Role.TYPE):
        share = trait.values[cluster]
        if score > 0:
            return tr("all {what}") if share == 1 else tr("mostly {what}")
        return tr("never {what}") if share == 0 else tr("rarely {what}")
    if trait.is_date:
        return tr("late {what}") if score > 0 else tr("early {what}")
    if abs(score) >= _VERY:
        return tr("very high {what}") if score > 0 else tr("very low {what}")
    return tr("high {what}") if score > 0 else tr("low {what}")


def _listed(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    return tr("{others} and {last}").format(others=tr(", ").join(names[:-1]), last=names[-1])
