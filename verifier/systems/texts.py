"""Text backbones: any encoder that `transformers` itself defines."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from verifier.preprocessing import pools_first_token
from verifier.runtimes.definitions import LOADING
from verifier.systems.examples import Rows, Text
from verifier.systems.features import Encoder, Outputs, Tokens

NO_CODE: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
# Tokenising the rest of a long document, only to drop it, would take longer than the network does.
CHARACTERS_PER_TOKEN = 12


def last_layer(body: Any, **inputs: Tensor) -> Tensor:
    # The first DeBERTa masks attention with a number that half precision cannot hold.
    overflows = body.config.model_type == "deberta"
    with torch.autocast(body.device.type, enabled=False) if overflows else nullcontext():
        return body(**inputs).last_hidden_state


class TextModel(nn.Module):
    """With `masked_words`, `head` turns the last layer into scores for each word of the vocabulary."""

    def __init__(self, folder: Path, masked_words: bool) -> None:
        from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer, logging

        super().__init__()
        logging.set_verbosity_error()  # It lists the unused heads of each checkpoint.
        logging.disable_progress_bar()
        config = AutoConfig.from_pretrained(folder, **NO_CODE)
        if config.model_type == "big_bird":
            config.attention_type = "original_full"  # The sparse kind depends on a batch's padding.
        auto = AutoModelForMaskedLM if masked_words else AutoModel
        model = auto.from_pretrained(folder, config=config, **LOADING | NO_CODE)
        self.body = model.base_model
        self.head = nn.Sequential(
            *(part for part in model.children() if masked_words and part is not self.body)
        )
        tokenizer = AutoTokenizer.from_pretrained(folder, **NO_CODE)
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[MASK]" in a post is just text.
        self.mask_id, self.pad_id = tokenizer.mask_token_id, tokenizer.pad_token_id or 0
        # RoBERTa's first two positions are not for tokens.
        offset = 2 if "roberta" in config.model_type else 0
        self.longest = min(tokenizer.model_max_length, config.max_position_embeddings - offset)
        self.first_token = pools_first_token(folder)

    def tokenise(self, texts: Sequence[str], limit: int) -> tuple[list[int], list[int]]:
        """Ids and segments of one text, or of a pair."""
        self.tokenizer.enable_truncation(min(limit, self.longest))
        encoding = self.tokenizer.encode(texts[0], texts[1] if len(texts) > 1 else None)
        return encoding.ids, encoding.type_ids

    def run(self, body: nn.Module, encoded: Sequence[tuple[list[int], list[int]]]) -> list[Tensor]:
        """The last layer of `body` for each text, without padding."""
        longest, device = max(len(ids) for ids, _ in encoded), self.body.device

        def padded(rows: list[list[int]], value: int) -> Tensor:
            return torch.tensor([row + [value] * (longest - len(row)) for row in rows], device=device)

        inputs = {
            "input_ids": padded([ids for ids, _ in encoded], self.pad_id),
            "attention_mask": padded([[1] * len(ids) for ids, _ in encoded], 0),
        }
        if getattr(self.body.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = padded([segments for _, segments in encoded], 0)
        hidden = last_layer(body, **inputs)
        return [tokens[: len(ids)] for tokens, (ids, _) in zip(hidden, encoded, strict=True)]


class Texts(Encoder[Text]):
    """Each text by itself. Its vector is the mean of its tokens, as in Sentence-BERT."""

    sample = Text.of("a")

    def settings(self) -> object:
        return "texts", self.kit.options.tokens

    def name(self, item: Text) -> str:
        return str(item)[: self.kit.options.tokens * CHARACTERS_PER_TOKEN]

    def size(self, item: Text) -> int:
        return len(item)

    def encode(self, items: Sequence[Text]) -> list[Outputs]:
        model = self.kit.load(self.backbone, TextModel, False)
        encoded = [model.tokenise([self.name(text)], self.kit.options.tokens) for text in items]
        return [
            {"vector": tokens[0] if model.first_token else tokens.mean(0), "sequence": tokens}
            for tokens in model.run(model.body, encoded)
        ]

    def both(self, rows: Rows) -> tuple[Tensor, Tensor]:
        return self.vectors([row.claim for row in rows]), self.vectors([row.evidence for row in rows])

    def both_sequences(self, rows: Rows) -> tuple[Tokens, Tokens]:
        return self.sequences([row.claim for row in rows]), self.sequences([row.evidence for row in rows])
