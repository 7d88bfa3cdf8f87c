"""Backbones small enough to build in a second, and rows with a pattern planted in them."""

import csv
import json
import random
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image

from verifier.labels import Label

TOPICS = ["flood", "vote", "bridge", "virus", "tax", "school", "train", "storm"]
COLOURS = {"red": (230, 20, 20), "green": (20, 200, 20), "blue": (20, 20, 230), "yellow": (240, 230, 30)}
EVIDENCE = {
    "support": "{claim}",
    "insufficient": "{topic} unclear perhaps maybe",
    "refute": "hoax denied false hoax untrue bogus denied false",
}
WORDS = [
    *TOPICS,
    *COLOURS,
    *" ".join(EVIDENCE.values()).split(),
    *["a", "b", "c", "so", "the", "claim", "is", "true", ".", "says"],
]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}


def text_backbone(folder, kind, sizes=SIZES):
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    special = {
        "cls_token": "<s>",
        "pad_token": "<pad>",
        "sep_token": "</s>",
        "unk_token": "?",
        "mask_token": "<m>",
    }
    vocabulary = {word: n for n, word in enumerate(dict.fromkeys([*special.values(), *WORDS]))}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "?"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    ids = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(vocabulary), max_position_embeddings=66, initializer_range=0.1, **ids, **sizes
    )
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)


def vit_backbone(folder):
    import transformers

    transformers.ViTModel(transformers.ViTConfig(image_size=32, patch_size=16, **SIZES)).save_pretrained(
        folder
    )
    (folder / "preprocessor_config.json").write_text(
        json.dumps({"image_mean": [0.5] * 3, "image_std": [0.5] * 3})
    )


def timm_backbone(folder):
    import timm
    from safetensors.torch import save_file

    folder.mkdir()
    save_file(timm.create_model("test_convnext", num_classes=2).state_dict(), folder / "model.safetensors")
    usual = {"input_size": [3, 32, 32], "mean": [0.5] * 3, "std": [0.5] * 3, "crop_pct": 1}
    config = {"architecture": "test_convnext", "num_classes": 2, "pretrained_cfg": usual}
    (folder / "config.json").write_text(json.dumps(config))


def clip_backbone(folder, width=32):
    import open_clip
    from safetensors.torch import save_file

    folder.mkdir()
    config = {
        "embed_dim": width,
        "vision_cfg": {"image_size": 32, "patch_size": 16, "width": 32, "head_width": 16, "layers": 2},
        "text_cfg": {"context_length": 6, "width": 32, "heads": 2, "layers": 2},
    }
    save_file(open_clip.CLIP(**config).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))


def build_backbones(root):
    """A folder for each backbone's name. The text ones are of their real architectures."""
    import torch

    torch.manual_seed(0)
    kinds = {
        "bert": "bert",
        "roberta": "roberta",
        "deberta": "deberta",
        "albert": "albert",
        "bigbird": "big_bird",
    }
    for name, kind in kinds.items():
        text_backbone(root / name, kind)
    vit_backbone(root / "vit")
    timm_backbone(root / "resnet")
    clip_backbone(root / "clip")
    shared = {"sentence-bert": "bert", "xlm-roberta": "roberta", "deit": "vit"}
    shared |= dict.fromkeys(("vgg", "xception", "efficientnet"), "resnet")
    return {name: root / name for name in (*kinds, "vit", "resnet", "clip")} | {
        name: root / other for name, other in shared.items()
    }


def picture(folder, colour, rng):
    name = f"{colour}-{rng.randrange(12)}.png"
    if not (folder / name).exists():
        noise = np.random.default_rng(list(name.encode())).integers(-15, 15, (32, 32, 3))
        Image.fromarray((noise + COLOURS[colour]).astype(np.uint8)).save(folder / name)
    return name


def five_way_rows(folder, count, seed):
    """The evidence's words give the text relation. Its picture is red, like the claim's, if similar."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        label, topics = list(Label)[number % 5], rng.sample(TOPICS, 3)
        claim = " ".join(topics)
        similar = rng.random() < 0.5 if label is Label.REFUTE else label.endswith("Multimodal")
        colour = "red" if similar else "blue"
        rows.append(
            {
                "id": f"row-{number}",
                "claim": claim,
                "claim_image": picture(folder, "red", rng),
                "claim_ocr": "says",
                "evidence": EVIDENCE[label.text_relation].format(claim=claim, topic=topics[0]),
                "evidence_image": picture(folder, colour, rng),
                "evidence_ocr": f"{colour} {colour}",
                "label": label,
            }
        )
    return rows


def posts(folder, count, seed):
    """Each caption names the colour of its picture."""
    rng = random.Random(seed)
    colours = [rng.choice(list(COLOURS)) for _ in range(count)]
    return [
        {"claim": f"{c} {c} {rng.choice(TOPICS)}", "claim_image": picture(folder, c, rng)} for c in colours
    ]


def labelled_posts(folder, count, seed):
    rng = random.Random(seed)
    rows = [row | {"label": "pristine"} for row in posts(folder, count, seed)]
    for row in rows[::2]:
        wrong = rng.choice([colour for colour in COLOURS if colour not in row["claim"]])
        row |= {"claim_image": picture(folder, wrong, rng), "label": "out_of_context"}
    return rows


def shuffled(rows, column):
    values = random.Random(0).sample([row[column] for row in rows], len(rows))
    return [row | {column: value} for row, value in zip(rows, values, strict=True)]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({column: 0 for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def with_pictures(example, pictures):
    """A copy that can still be read after its run has ended."""
    photos = {name: getattr(example, name) for name in ("claim_image", "evidence_image")}
    return replace(
        example, **{n: replace(p, read=partial(pictures.get, p.key)) for n, p in photos.items() if p}
    )
