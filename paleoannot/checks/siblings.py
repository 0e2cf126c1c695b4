"""Sites that a swap or a changed sign would put beside those of related files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.facts import Facts
from paleoannot.checks.finding import Finding
from paleoannot.checks.rules import Fault, Rule, dismissed_in, register
from paleoannot.checks.sites import Site, faults_of, fits, offer_to_move, slips

_SIBLINGS = register(
    Rule("site.siblings", "warning", "Sites that related files put elsewhere", "geo.latitude")
)
_MOST_SIBLINGS = 40
_SAME_PLACE_KM = 50
_ELSEWHERE_KM = 150
_SAME_REGION_KM = 500
_OTHER_REGION_KM = 1500


def sibling_findings(
    files: Mapping[Path, Facts], copies: Sequence[Duplicate]
) -> Iterator[tuple[Path, Finding]]:
    sites = {path: facts.site for path, facts in files.items() if facts.site}
    by_name, by_paper, by_values = defaultdict(list), defaultdict(list), defaultdict(list)
    for path in sites:
        by_name[files[path].site_name].append(path)
        for paper in files[path].papers:
            by_paper[paper].append(path)
    for pair in copies:
        by_values[pair.first].append(pair.second)
        by_values[pair.second].append(pair.first)

    def others(path: Path, *groups: list[Path]) -> dict[Path, Site]:
        small = (group for group in groups if len(group) <= _MOST_SIBLINGS)
        return {other: sites[other] for group in small for other in group if other != path and other in sites}

    for path, site in sites.items():
        namesakes = by_name[name] if (name := files[path].site_name) else []
        papers = (by_paper[paper] for paper in sorted(files[path].papers))
        fault = _same_site(site, others(path, namesakes, by_values[path]))
        if fault := fault or _same_paper(site, others(path, *papers)):
            offered = {offer for each in faults_of(site).values() for offer in each.offers}
            is_said = offered and offered == set(fault.offers)  # By the file's own finding.
            if not (is_said or _SIBLINGS.id in dismissed_in(site.dismissed)):
                yield path, _SIBLINGS.finding(fault, dismissed=site.dismissed)


def _same_site(site: Site, siblings: Mapping[Path, Site]) -> Fault | None:
    """Where the two camps are as strong, both are told."""
    agreeing = sum(site.point.km_to(other.point) <= _SAME_PLACE_KM for other in siblings.values())
    for label, point in slips(site.point).items() if siblings else ():
        there = [path for path, other in siblings.items() if point.km_to(other.point) <= _SAME_PLACE_KM]
        if not there or site.point.km_to(point) < _ELSEWHERE_KM or not fits(site, point):
            continue
        other = siblings[there[0]]
        if fits(other, other.point) and (len(there) > agreeing or not fits(site, site.point)):
            message = f"{there[0]} puts this site at {other.point.text}, not {site.point.text}"
            advice = "a swap or a changed sign in one of them would make them agree"
            is_outvoted = len(there) > agreeing + 1 or not fits(site, site.point)
            offers = offer_to_move(site, label, point) if is_outvoted else ()
            return Fault(message, advice=advice, offers=offers, other=there[0])
    return None


def _same_paper(site: Site, siblings: Mapping[Path, Site]) -> Fault | None:
    """The paper's other sites must lie together: one about the whole world says nothing."""
    points = list(dict.fromkeys(other.point for other in siblings.values()))
    if len(points) < 2 or any(site.point.km_to(point) < _OTHER_REGION_KM for point in points):
        return None
    for label, moved in slips(site.point).items():
        distances = [moved.km_to(point) for point in points]
        if min(distances) <= _SAME_REGION_KM and max(distances) <= _OTHER_REGION_KM and fits(site, moved):
            message = f"{site.point.text} is far from the other sites of its paper, near {points[0].text}"
            advice = "a swap or a changed sign would put it among them"
            offers = () if fits(site, site.point) else offer_to_move(site, label, moved)
            return Fault(message, advice=advice, offers=offers, other=next(iter(siblings)))
    return None
