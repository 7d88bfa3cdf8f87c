"""Conversion, the model cache and batching, on tiny networks with random weights."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from tests.support.desk import wait_for
from verifier import store
from verifier.catalog import Checkpoint, Job, Settings
from verifier.concurrency import Pool
from verifier.models import Models, silent
from verifier.runtimes.cuda import Batcher
from verifier.runtimes.definitions import define
from verifier.types import ModelsUnavailable

WORDS = [f"w{n}" for n in range(60)]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """An entailment model like the real one, with its labels in another order."""
    folder = tmp_path_factory.mktemp("checkpoint")
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=16_000,
        hidden_size=320,
        intermediate_size=640,
        num_hidden_layers=2,
        num_attention_heads=5,
        pooler_hidden_size=320,
        relative_attention=True,
        position_buckets=16,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        initializer_range=0.06,
        id2label={0: "CONTRADICTION", 1: "ENTAILMENT", 2: "NEUTRAL"},
    )
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel({word: 200 * n + 1 for n, word in enumerate(WORDS)}, "w0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def tokens(length):
    ids = 200 * np.arange(length) + 1
    return {"input_ids": ids, "token_type_ids": ids * 0, "attention_mask": np.ones_like(ids)}


def in_torch(module, inputs):
    with torch.no_grad():
        return module(**{name: torch.from_numpy(value)[None] for name, value in inputs.items()})[0]


def with_text_model(name, cache):
    return Models(Settings(device="cpu", cache=cache, replacements={Job.TEXT: Checkpoint.parse(str(name))}))


def test_a_folder_is_converted_once_and_answers_as_torch_does(checkpoint, tmp_path):
    said, both = [], [with_text_model(checkpoint, tmp_path) for _ in range(2)]
    for each in both:
        each.progress = lambda sentence, fraction: said.append(sentence)

    first, second = ThreadPoolExecutor(2).map(lambda each: each.entailment(), both)

    assert said == ["Tuning the text model for this machine"]
    module = define("entailment", checkpoint).module
    for length in (3, 12, 60):
        texts = " ".join(WORDS[: length - 1]), WORDS[length - 1]
        expected = in_torch(module, tokens(length)).log_softmax(0)[[1, 2, 0]]
        assert first(*texts) == pytest.approx(expected.numpy(), abs=0.08)
        assert first(*texts).tolist() == second(*texts).tolist()


def test_a_folder_that_holds_no_model_is_named_in_the_error(tmp_path):
    (folder := tmp_path / "empty").mkdir()
    (folder / "config.json").write_text(json.dumps({}))

    with pytest.raises(ModelsUnavailable, match=r"Could not load the text model \(.*empty\)"):
        with_text_model(folder, tmp_path).entailment()


def test_a_download_is_retried_until_whole_and_then_never_again(checkpoint, tmp_path, monkeypatch):
    (snapshot := tmp_path / "snapshot").mkdir()
    calls = []

    def download(name, **options):
        calls.append(name)
        if len(calls) == 1:
            raise ConnectionError("No route to host")
        if len(calls) > 2:
            (snapshot / "model.safetensors").touch()
        return snapshot

    def fetch():
        return store.fetch(Checkpoint("owner/name"), "the text model", tmp_path / "cache", silent)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    for cause in ("No route to host", "safetensors"):
        with pytest.raises(ModelsUnavailable, match=cause):
            fetch()
    assert (fetch(), fetch(), len(calls)) == (snapshot, snapshot, 3)

    (snapshot / "model.safetensors").unlink()
    assert (fetch(), len(calls)) == (snapshot, 4)


def test_half_made_entries_are_never_used_or_left_behind(tmp_path):
    def crash(draft):
        (draft / "weights").write_text("half")
        raise KeyboardInterrupt

    (tmp_path / "unfinished-net-killed").mkdir()
    with pytest.raises(KeyboardInterrupt):
        store.made_once(tmp_path / "net", crash)
    entry = store.made_once(tmp_path / "net", lambda draft: (draft / "weights").write_text("whole"))

    assert (entry / "weights").read_text() == "whole"
    assert not list(tmp_path.glob("unfinished-*"))


def test_padded_batches_answer_as_single_items_do(checkpoint):
    module = define("entailment", checkpoint).module
    items = [tokens(length) for length in (9, 30, 12, 16, 55, 4)] * 3

    answers = ThreadPoolExecutor(len(items)).map(Batcher(module, "cpu", torch.float32), items)

    for item, answer in zip(items, list(answers), strict=True):
        assert answer == pytest.approx(in_torch(module, item).numpy(), abs=1e-4)


class Doubler(torch.nn.Module):
    """Has memory for four items, and fails on a negative one. Its first batch waits for the rest to queue."""

    def __init__(self):
        super().__init__()
        self.go, self.sizes = threading.Event(), []

    def forward(self, values):
        self.sizes.append(len(values))
        self.go.wait()
        if len(values) > 4:
            raise torch.OutOfMemoryError
        if (values < 0).any():
            raise ValueError("negative")
        return values * 2


def test_a_batch_is_halved_when_memory_runs_out_and_a_bad_item_fails_alone():
    batcher = Batcher(module := Doubler(), "cpu", torch.float32)
    threads = ThreadPoolExecutor(20)
    answers = {n: threads.submit(batcher, {"values": np.array([n], "f")}) for n in range(-1, 19)}
    wait_for(lambda: sum(module.sizes) + batcher._waiting.qsize() == len(answers))
    module.go.set()

    with pytest.raises(ValueError, match="negative"):
        answers.pop(-1).result()
    assert {n: answer.result().item() for n, answer in answers.items()} == {n: 2 * n for n in range(19)}
    assert max(module.sizes) > 4 >= batcher.size


def test_a_network_that_overflows_half_precision_goes_on_in_full():
    batcher = Batcher(module := Doubler(), "cpu", torch.float16)
    module.go.set()

    assert batcher({"values": np.array([60_000], "f")}).item() == 120_000


@pytest.mark.parametrize("threads", [1, 3])
def test_tasks_can_wait_for_their_own_tasks(threads):
    pool = Pool(threads)

    sums = pool.stream(lambda n: sum(pool.map(lambda m: sum(pool.map(abs, range(m))), range(n))), range(9), 4)

    assert list(sums) == [sum(sum(range(m)) for m in range(n)) for n in range(9)]
