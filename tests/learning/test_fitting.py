"""The arithmetic, on made-up features."""

import random

from tests.learning.newsroom import plain_head
from verifier.labels import CaptionLabel, ImageRelation, TextRelation
from verifier.learning.comparison import compare, macro_f1, verdict
from verifier.learning.examples import Example, answers
from verifier.learning.refit import refit
from verifier.learning.second_look import suspicions

SUPPORT, INSUFFICIENT, REFUTE = TextRelation


def text(number, relation, given=None, **fields):
    noise = random.Random(number).gauss
    features = {
        "support_odds": noise(4 if relation is SUPPORT else -4, 2),
        "refute_odds": noise(4 if relation is REFUTE else -4, 2),
    }
    return Example(
        **{"id": number, "group": str(number), "features": features, "text": given or relation} | fields
    )


def texts(numbers):
    return [text(number, list(TextRelation)[number % 3]) for number in numbers]


def test_twenty_random_labels_do_not_wreck_the_head():
    held, choose = texts(range(300)), random.Random(0).choice
    noise = [text(n, choose(list(TextRelation)), choose(list(TextRelation))) for n in range(300, 320)]

    anchored, adrift = refit(plain_head(), noise), refit(plain_head(), noise, strength=0.01)

    assert macro_f1("label", held, answers(anchored, held)) > 0.9
    assert macro_f1("label", held, answers(adrift, held)) < 0.6


def test_pictures_and_captions_are_learnt_from_their_own_labels():
    def example(number):
        similarity, fit = random.Random(number).random(), random.Random(-number).uniform(0, 0.3)
        return Example(
            id=number,
            group=str(number),
            features={"picture_similarity": similarity, "caption_fit": fit, "support_odds": 9.0},
            text=SUPPORT,
            image=ImageRelation.SIMILAR if similarity > 0.7 else ImageRelation.DIFFERENT,
            caption=CaptionLabel.PRISTINE if fit > 0.18 else CaptionLabel.OUT_OF_CONTEXT,
        )

    head, held = refit(plain_head(), list(map(example, range(300)))), list(map(example, range(300, 600)))

    contests = compare(held, answers(plain_head(), held), answers(head, held))
    assert [(each.question, each.low > 0, each.after > 0.9) for each in contests] == [
        ("label", True, True),
        ("caption", True, True),
    ]
    assert verdict(contests) == "better"
    assert head.parts["multilingual_text"] == plain_head().parts["multilingual_text"]


def test_guessing_evenly_is_no_clear_win_over_always_saying_the_same():
    held, choose = texts(range(900)), random.Random(0).choice
    guesses = [{"label": choose(["Support_Text", "Insufficient_Text", "Refute"])} for _ in held]

    (contest,) = compare(held, [{"label": "Refute"}] * len(held), guesses)

    assert contest.low > 0 and verdict([contest]) == "unclear"


def test_repeats_of_one_claim_count_once_in_the_interval():
    def lowest_gain(group):
        held = [text(n, SUPPORT if n < 60 else REFUTE, group=group(n)) for n in range(90)]
        right = [example.truths for example in held]
        return compare(held, [{"label": "Refute"}] * 30 + right[30:], right)[0].low

    assert lowest_gain(str) > 0 == lowest_gain(lambda n: str(n // 30))


def test_a_long_claim_is_scored_by_the_part_that_decides_under_the_head():
    supported, refuted = text(0, SUPPORT), text(1, REFUTE)
    both = text(0, SUPPORT, other_parts=[refuted.features])

    assert [said["label"] for said in answers(plain_head(), [supported, both])] == ["Support_Text", "Refute"]


def test_flipped_labels_rise_to_the_top_of_the_second_look():
    flipped = [text(n, SUPPORT, REFUTE) for n in range(180, 200)]

    top = suspicions(plain_head(), texts(range(180)) + flipped)[:20]

    assert sum(each.id >= 180 for each in top) >= 15
