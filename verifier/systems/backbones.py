"""The pretrained networks that the papers used, and what stands in for each if the hub refuses it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from verifier.catalog import STANDARD, Checkpoint, Job
from verifier.store import fetch
from verifier.systems import TrainingError
from verifier.types import ModelsUnavailable, Progress


@dataclass(frozen=True, slots=True)
class Backbone:
    paper: Checkpoint
    stand_in: Checkpoint


_MINILM = Checkpoint(
    "sentence-transformers/paraphrase-MiniLM-L6-v2", "c9a2bfebc254878aee8c3aca9e6844d5bbb102d1"
)
_BERT = Checkpoint("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
_ROBERTA = Checkpoint("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
_XLM_ROBERTA = Checkpoint("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")
_ALBERT = Checkpoint("albert/albert-base-v2", "8e2f239c5f8a2c0f253781ca60135db913e5c80c")
_RESNET = Checkpoint("timm/resnet50.tv_in1k", "78f3ecfdb38e06d9b8397f662e7ab8fee96026fa")
_NEWER_RESNET = Checkpoint("timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef")
_VGG = Checkpoint("timm/vgg16.tv_in1k", "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f")
_EFFICIENTNET = Checkpoint("timm/efficientnet_b3.ra2_in1k", "0366a75518620e0f2077789202073759f2d61393")
_VIT = Checkpoint("google/vit-base-patch16-224", "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3")

BACKBONES = {
    "sentence-bert": Backbone(_MINILM, STANDARD[Job.SENTENCE]),
    "bert": Backbone(_BERT, _ROBERTA),
    "roberta": Backbone(_ROBERTA, _BERT),
    "xlm-roberta": Backbone(_XLM_ROBERTA, Checkpoint("google-bert/bert-base-multilingual-cased")),
    "albert": Backbone(_ALBERT, _BERT),
    "deberta": Backbone(Checkpoint("microsoft/deberta-base"), STANDARD[Job.TEXT]),
    "bigbird": Backbone(Checkpoint("google/bigbird-roberta-base"), STANDARD[Job.TEXT]),
    "resnet": Backbone(_RESNET, _NEWER_RESNET),
    "vgg": Backbone(_VGG, _RESNET),
    "xception": Backbone(Checkpoint("timm/legacy_xception.tf_in1k"), _RESNET),
    "efficientnet": Backbone(_EFFICIENTNET, _RESNET),
    "vit": Backbone(_VIT, STANDARD[Job.PICTURE]),
    "deit": Backbone(Checkpoint("facebook/deit-base-patch16-224"), _VIT),
    "clip": Backbone(Checkpoint("timm/resnet50x16_clip.openai"), STANDARD[Job.CAPTION]),
}


def parse_backbones(texts: Mapping[str, str]) -> dict[str, Checkpoint]:
    for name, text in texts.items():
        if name not in BACKBONES:
            raise TrainingError(f"There is no backbone called {name}. They are {', '.join(BACKBONES)}.")
        if not text:
            raise TrainingError(f"Give {name} a folder, or a name on the Hugging Face hub.")
    return {name: Checkpoint.parse(text) for name, text in texts.items()}


def choose(
    names: Iterable[str], replacements: Mapping[str, Checkpoint], cache: Path, progress: Progress
) -> tuple[dict[str, Checkpoint], list[str]]:
    """Download each backbone. Returns them pinned, and the names of those that a stand-in took over."""

    def pinned(name: str, checkpoint: Checkpoint) -> Checkpoint:
        folder = fetch(checkpoint, f"the {name} backbone", cache, progress)
        # The hub names a download's folder after its commit.
        return checkpoint if checkpoint.is_folder else Checkpoint(checkpoint.name, folder.name)

    chosen, stand_ins = {}, []
    for name in names:
        backbone = BACKBONES[name]
        try:
            chosen[name] = pinned(name, replacements.get(name, backbone.paper))
        except ModelsUnavailable as error:
            if name in replacements:
                raise
            progress(f"{error}\nGoing on with its stand-in, {backbone.stand_in.name}.", None)
            chosen[name] = pinned(name, backbone.stand_in)
            stand_ins.append(name)
    return chosen, stand_ins
