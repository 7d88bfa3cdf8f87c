"""Answers a check again under another head, without running a network."""

from dataclasses import replace

from verifier.labels import ImageRelation
from verifier.pipeline import Verifier, labelled
from verifier.stance import Stance
from verifier.types import Result


def reweigh(result: Result, verifier: Verifier) -> Result | None:
    """What `verifier.check` would give, or None where the stored features cannot tell."""
    head, features = verifier.head, result.features
    relation = head.image_relation(features)
    one_passage = len(result.findings) == 1 and not result.other_parts and not result.rivalled
    if (
        result.feature_version != verifier.feature_version
        or (result.label and not one_passage)
        or features.get("fact_check")
        # Whether they are one photo is worked out only for pictures that were found similar.
        or (relation is ImageRelation.SIMILAR and result.pictures not in ("same_photo", "same_scene"))
    ):
        return None
    result = replace(
        result,
        model_version=verifier.version,
        image_relation=relation,
        pictures="unrelated" if relation is ImageRelation.DIFFERENT else result.pictures,
        out_of_context=head.out_of_context(features),
        findings=tuple(replace(finding, stance=head.stance(features)) for finding in result.findings),
    )
    return labelled(result, Stance(findings=result.findings), head) if result.label else result
