"""Each network with the steps before and after it: text or pictures in, plain vectors out."""

import string
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from verifier.concurrency import Memo
from verifier.preprocessing import ImageFormat, caption_format, read_json
from verifier.runtimes import Network
from verifier.store import digest

MAX_TOKENS = 512
MAX_SENTENCE_TOKENS = 128
# What checkpoints call support, insufficient and refute, by the start of the name.
LABEL_NAMES = (
    ("entail", "support"),
    ("neutral", "not enough", "not_enough", "nei"),
    ("contradict", "refute"),
)


def load_tokenizer(folder: Path, max_tokens: int) -> Tokenizer:
    if not (folder / "tokenizer.json").exists():
        raise FileNotFoundError("it has no tokenizer.json.")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    tokenizer.encode_special_tokens = True  # "[SEP]" in a post is just text.
    return tokenizer


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


def pair_inputs(tokenizer: Tokenizer, first: str, second: str) -> dict[str, np.ndarray]:
    tokens = tokenizer.encode(first, second)
    inputs = {
        "input_ids": tokens.ids,
        "token_type_ids": tokens.type_ids,
        "attention_mask": tokens.attention_mask,
    }
    return {name: np.array(ids, np.int64) for name, ids in inputs.items()}


class EntailmentModel:
    def __init__(self, folder: Path, network: Network) -> None:
        self.network = network
        self.tokenizer = load_tokenizer(folder, MAX_TOKENS)
        # Checkpoints disagree on the order of their output columns.
        names = {name.lower(): int(n) for n, name in read_json(folder / "config.json")["id2label"].items()}
        self.columns = [n for starts in LABEL_NAMES for name, n in names.items() if name.startswith(starts)]
        if len(self.columns) != len(LABEL_NAMES):
            raise ValueError(f"its labels are {', '.join(names)}, not entailment, neutral and contradiction.")
        self._memo: Memo[np.ndarray] = Memo(20_000)

    def __call__(self, premise: str, hypothesis: str) -> np.ndarray:
        """Log-probabilities of support, insufficient and refute."""
        return self._memo.get(digest(premise, hypothesis), lambda: self._score(premise, hypothesis))

    def _score(self, premise: str, hypothesis: str) -> np.ndarray:
        logits = self.network(pair_inputs(self.tokenizer, premise, hypothesis))[self.columns]
        return logits - np.logaddexp.reduce(logits)


class SentenceEncoder:
    def __init__(self, folder: Path, network: Network) -> None:
        self.network = network
        self.tokenizer = load_tokenizer(folder, MAX_SENTENCE_TOKENS)
        self._memo: Memo[np.ndarray] = Memo(20_000)

    def __call__(self, text: str) -> np.ndarray:
        """A vector of length 1, from the text's first 128 tokens."""
        return self._memo.get(digest(text), lambda: self._encode(text))

    def _encode(self, text: str) -> np.ndarray:
        ids = np.array(self.tokenizer.encode(text).ids, np.int64)
        return unit(self.network({"input_ids": ids, "attention_mask": np.ones_like(ids)}))


class ImageEncoder:
    def __init__(self, image_format: ImageFormat, network: Network) -> None:
        self.format = image_format
        self.network = network

    def __call__(self, image: Image.Image) -> np.ndarray:
        """A vector of length 1."""
        return unit(self.network({"pixels": self.format.pixels(image)}))


class CaptionEncoder:
    def __init__(self, folder: Path, network: Network) -> None:
        self.network = network
        self.format = caption_format(folder)
        self.tokenizer = load_tokenizer(folder, self.format.tokens)
        self.tokenizer.enable_padding(length=self.format.tokens, pad_id=0)
        self._memo: Memo[np.ndarray] = Memo(2_000)

    def __call__(self, caption: str) -> np.ndarray:
        """A vector of length 1, in the same space as the caption model's pictures."""
        return self._memo.get(digest(caption), lambda: self._encode(caption))

    def _encode(self, caption: str) -> np.ndarray:
        if self.format.canonical:
            bare = caption.replace("_", " ").translate(str.maketrans("", "", string.punctuation))
            caption = " ".join(bare.lower().split())
        return unit(self.network({"tokens": np.array(self.tokenizer.encode(caption).ids, np.int64)}))
