"""The deeper run: fine-tunes the entailment model's upper layers, then refits the head on what they say."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from verifier.catalog import Job
from verifier.encoders import EntailmentModel, pair_inputs
from verifier.head import Head
from verifier.learning import FEWEST_TO_TUNE
from verifier.learning.examples import Example
from verifier.learning.folder import TUNED_FILE
from verifier.learning.refit import refit
from verifier.learning.tuned import TunedVerifier
from verifier.models import Models
from verifier.pipeline import Verifier
from verifier.runtimes.definitions import Entailment
from verifier.signals.entailment import compare_texts
from verifier.store import fetch
from verifier.systems import TrainingError
from verifier.text import clean
from verifier.types import Case, Progress, Result

LAYERS, EPOCHS, BATCH, RATE = 2, 3, 8, 5e-5
MOST_HELD = 1000
Item = tuple[dict[str, Tensor], int]  # The network's inputs, and the right output.
Texts = Callable[[Example], Case | None]  # An example's words, with no images. None if it is gone.


def fine_tune(
    verifier: Verifier, examples: Sequence[Example], texts: Texts, folder: Path, progress: Progress
) -> dict[str, float]:
    """Write a model to `folder`, starting from the verifier's. Returns the settings and how the run went.

    A quarter of the examples pick the epoch and fit the head, which would overrate the tuned layers if
    it saw their answers to their own training rows.
    """
    usable = [example for example in examples if "text" in example.targets]
    if len(usable) < FEWEST_TO_TUNE:
        raise TrainingError(
            f"Fine-tuning needs {FEWEST_TO_TUNE} labelled English texts, and there are {len(usable)}."
        )
    held = [example for example in usable if example.fold(4) == 0][:MOST_HELD]
    apart = {example.group for example in held}
    models = verifier.models
    train = _items(models, [example for example in usable if example.group not in apart], texts, progress)
    valid = _items(models, held, texts, progress)
    if not train or not valid:
        raise TrainingError("Fine-tuning needs more different claims of one sentence.")
    base = fetch(models.checkpoints[Job.TEXT], Job.TEXT.in_words, models.settings.cache, progress)
    torch.set_num_threads(models.cores)
    layers, epoch = _train(Entailment(base).to("cuda" if models.cuda else "cpu"), train, valid, progress)
    verifier.head.save(folder)
    save_file(layers, folder / TUNED_FILE)
    tuned = TunedVerifier(folder, models.settings)
    tuned.models.adopt(models)
    tuned.report_to(progress)
    text = refit(verifier.head, _read_again(tuned, held, texts, progress)).parts["text"]
    Head(models.profile, refit(verifier.head, examples).parts | {"text": text}).save(folder)
    return {"layers": LAYERS, "epochs": EPOCHS, "best_epoch": epoch, "rate": RATE, "tuned_rows": len(train)}


def _items(models: Models, examples: Sequence[Example], texts: Texts, progress: Progress) -> list[Item]:
    """The passage that the verifier reads for each claim. A label on several parts cannot teach one."""
    entailment: EntailmentModel = models.entailment()

    def item(pair: tuple[Example, Case | None]) -> Item | None:
        example, case = pair
        if not case or example.other_parts:
            return None
        claim, evidence = case.claim or case.claim_ocr or "", case.evidence or case.evidence_ocr or ""
        if len(parts := compare_texts(claim, evidence, models, multilingual=False)) != 1:
            return None
        inputs = pair_inputs(entailment.tokenizer, parts[0].passage, clean(parts[0].part))
        tensors = {name: torch.from_numpy(ids) for name, ids in inputs.items()}
        return tensors, entailment.columns[example.targets["text"]]

    items = []
    pairs = ((example, texts(example)) for example in examples)
    for done, found in enumerate(models.pool.stream(item, pairs, ahead=2 * models.pool.threads)):
        progress("Finding the passages", done / len(examples))
        items += [found] if found else []
    return items


def _read_again(tuned: Verifier, held: Sequence[Example], texts: Texts, progress: Progress) -> list[Example]:
    cases = [(example, case) for example in held if (case := texts(example))]
    fresh: list[Example] = []
    for (example, _), result in zip(cases, tuned.stream(case for _, case in cases), strict=True):
        progress("Fitting the head to the tuned layers", len(fresh) / len(cases))
        if isinstance(result, Result):
            fresh.append(replace(example, features=result.features, other_parts=result.other_parts))
    return fresh


def _train(
    network: Entailment, train: list[Item], valid: list[Item], progress: Progress
) -> tuple[dict[str, Tensor], int]:
    """The upper layers as they were after the best epoch, and that epoch's number."""
    torch.manual_seed(0)
    upper = _upper_layers(network.model)
    optimiser = torch.optim.AdamW(upper.values(), RATE)
    steps = -(-len(train) // BATCH) * EPOCHS
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min(10 * (n + 1) / steps, 1 - n / steps)
    )
    best: tuple[float, int, dict[str, Tensor]] | None = None
    for epoch in range(1, EPOCHS + 1):
        network.train()
        shuffled = random.Random(epoch).sample(train, len(train))
        for start in range(0, len(train), BATCH):
            progress(f"Fine-tuning, pass {epoch} of {EPOCHS}", (epoch - 1 + start / len(train)) / EPOCHS)
            (_loss(network, shuffled[start : start + BATCH]) / BATCH).backward()
            nn.utils.clip_grad_norm_(upper.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        loss = _held_loss(network, valid, progress)
        if best is None or loss < best[0]:
            best = loss, epoch, {name: values.detach().cpu().clone() for name, values in upper.items()}
    assert best
    return best[2], best[1]


@torch.no_grad()
def _held_loss(network: Entailment, valid: list[Item], progress: Progress) -> float:
    network.eval()
    total = 0.0
    for start in range(0, len(valid), BATCH):
        progress("Scoring the pass", start / len(valid))
        total += float(_loss(network, valid[start : start + BATCH]))
    return total


def _upper_layers(model: nn.Module) -> dict[str, nn.Parameter]:
    """Freeze all but the last layers and the classifier."""
    depth = model.config.num_hidden_layers
    marks = ["classifier.", "pooler.", *(f".layer.{n}." for n in range(depth - LAYERS, depth))]
    for name, values in model.named_parameters():
        values.requires_grad_(any(mark in name for mark in marks))
    return {name: values for name, values in model.named_parameters() if values.requires_grad}


def _loss(network: Entailment, batch: list[Item]) -> Tensor:
    device = network.model.device
    inputs = {
        name: pad_sequence([tokens[name] for tokens, _ in batch], batch_first=True).to(device)
        for name in batch[0][0]
    }
    mixed = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
        logits = network(**inputs)
    targets = torch.tensor([target for _, target in batch], device=device)
    return nn.functional.cross_entropy(logits.float(), targets, reduction="sum")
