import numpy as np
import pytest
import torch

from verifier.systems.examples import Example, Photo, Text, hold_out
from verifier.systems.features import Tokens
from verifier.systems.layers import CoAttention, Convolution
from verifier.systems.options import Options
from verifier.systems.trees import Trees
from verifier.systems.twins import with_twins


def post(caption, picture, topic=""):
    photo = Photo(str(picture), bytes)
    return Example(
        claim=Text.of(str(caption)), evidence=Text.of(""), claim_image=photo, label="pristine", topic=topic
    )


def around_a_circle(count):
    """Unit vectors in close pairs: 0 with 1, 2 with 3, and so on."""
    angles = np.array([n // 2 + 0.1 * (n % 2) for n in range(count)]) * 6 / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def donors(posts, **options):
    rows = with_twins(posts, around_a_circle(len(posts)), Options(**options))
    assert rows[::2] == posts and {row.label for row in rows[1::2]} == {"out_of_context"}
    return np.array([int(row.claim_image.key) for row in rows[1::2]])


@pytest.mark.parametrize("share", [0, 0.75, 1])
def test_hard_twins_take_the_picture_of_the_nearest_caption(share):
    found = donors([post(n, n) for n in range(400)], hard_share=share)

    assert np.mean(found == np.arange(400) ^ 1) == pytest.approx(share, abs=0.06)
    assert (found != np.arange(400)).all()


@pytest.mark.parametrize("across", [0, 0.2])
def test_twins_come_from_the_same_topic_but_for_a_few(across):
    found = donors([post(n, n, topic=str(n % 2)) for n in range(400)], hard_share=1, cross_topic=across)

    assert np.mean(found % 2 != np.arange(400) % 2) == pytest.approx(across, abs=0.06)


def test_a_twin_is_never_a_pair_that_was_really_posted():
    posts = [post(n // 2, (n + 1) // 2, topic=str((n + 1) // 2)) for n in range(40)]

    found = donors(posts, hard_share=1)

    assert not {(n // 2, picture) for n, picture in enumerate(found)} & {
        (n // 2, (n + 1) // 2) for n in range(40)
    }


def test_no_claim_is_in_both_training_and_validation():
    rows = [post(n % 25, n) for n in range(100)]

    train, valid = hold_out(rows, lambda row: row.claim, 0.15, seed=0)

    assert (len(train), len(valid)) == (84, 16)
    assert not {row.claim for row in train} & {row.claim for row in valid}


def test_saved_trees_answer_as_their_libraries_do():
    import lightgbm
    from sklearn.ensemble import RandomForestClassifier

    features = np.random.default_rng(0).normal(size=(400, 6)).astype(np.float32).clip(0)
    labels, known, new = np.array([0, 1, 3, 4])[features[:200, :4].argmax(1)], features[:200], features[200:]
    forest = RandomForestClassifier(10, random_state=0).fit(known, labels)
    settings = {"objective": "multiclass", "num_class": 5, "verbosity": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(known, labels), 10)
    trees, reloaded = Trees(), Trees()

    trees.copy_scikit_learn(forest.estimators_, forest.classes_)
    reloaded.load_state_dict(trees.state_dict())
    assert reloaded.scores(new)[:, forest.classes_] == pytest.approx(forest.predict_proba(new), abs=1e-5)
    trees.copy_lightgbm(booster)
    reloaded.load_state_dict(trees.state_dict())
    assert reloaded.scores(new) == pytest.approx(booster.predict(new, raw_score=True), abs=1e-4)

    trees.arrays["children"][0, 0] = 0
    with pytest.raises(ValueError, match="loop"):
        reloaded.load_state_dict(trees.state_dict())


def test_fusion_hears_the_other_side_and_not_the_padding():
    torch.manual_seed(0)
    attend, convolve = CoAttention(8).eval(), Convolution(8, 4)
    claim, evidence, other = (Tokens(torch.randn(1, 3, 8), torch.ones(1, 3, dtype=bool)) for _ in range(3))
    padded = Tokens(torch.cat([evidence.values, torch.randn(1, 2, 8)], 1), torch.arange(5)[None] < 3)

    for plain, with_padding in zip(attend(claim, evidence), attend(claim, padded), strict=True):
        assert torch.allclose(plain.mean(), with_padding.mean(), atol=1e-5)
    assert torch.allclose(convolve(evidence), convolve(padded), atol=1e-5)
    assert not torch.allclose(attend(claim, evidence)[0].values, attend(claim, other)[0].values, atol=1e-2)
