"""hipls beside hipify-perl."""

import pytest
from support.paths import HIPIFY_PERL, HIPLS, ROOT

from tools.mappings.counts import page
from tools.mappings.libraries import matches
from tools.mappings.peer import REASONS, TABLE_RULES, compare

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def outcomes():
    return compare(HIPLS, HIPIFY_PERL, *TABLE_RULES)


def test_nearly_all_that_the_peer_rewrites_is_rewritten():
    outcomes = compare(HIPLS, HIPIFY_PERL)
    rewritten = sum(outcome.verdict != "left" for outcome in outcomes)
    print(f"{rewritten} of {len(outcomes)}")
    assert len(outcomes) > 4000
    assert rewritten >= 0.99 * len(outcomes)


def test_every_difference_has_a_reason(outcomes):
    assert [outcome for outcome in outcomes if outcome.verdict != "same" and not outcome.reason] == []


def test_every_reason_explains_a_difference(outcomes):
    idle = [
        pattern
        for verdict, entries in REASONS.items()
        for entry in entries
        for pattern in entry["names"].split()
        if not any(outcome.verdict == verdict and matches(outcome.name, pattern) for outcome in outcomes)
    ]
    assert idle == []


def test_the_page_of_counts_is_current():
    assert (ROOT / "docs/mapping-counts.md").read_text() == page(HIPLS, HIPIFY_PERL)
