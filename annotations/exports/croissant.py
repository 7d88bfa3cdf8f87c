"""A dataset's metadata in Croissant 1.0."""

from typing import Any

from annotations.exports import card
from annotations.exports.columns import COLUMNS, Column
from annotations.exports.options import Options

_TERMS = (
    "citeAs column extract field fileProperty fileObject fileSet format includes isLiveDataset jsonPath key "
    "md5 parentField path recordSet references regex repeated replace samplingRate separator source subField "
    "transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
} | {term: f"cr:{term}" for term in _TERMS.split()}
_TYPES = {
    "text": "sc:Text",
    "texts": "sc:Text",
    "integer": "sc:Integer",
    "number": "sc:Float",
    "image": "sc:ImageObject",
}


def describe(facts: card.Facts, options: Options, digests: dict[str, str]) -> dict[str, Any]:
    """`digests` has the SHA-256 of each split's file."""
    title = card.title(options)
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": title,
        "description": "Claims set against evidence, with labels for how the evidence bears on each claim.",
        # The desk's own address is private, and the dataset has no other until it is published.
        "url": "README.md",
        "license": sorted(facts.licences),
        "creator": {"@type": "sc:Organization", "name": "The reviewers of a Factcheck Desk"},
        "datePublished": facts.last_day,
        "version": "1.0.0",  # A dataset never changes. Its successor has another name.
        "citeAs": f"@misc{{{title}, title = {{{title}}}, year = {{{facts.last_day[:4]}}}}}",
        "distribution": [_file(split, digest) for split, digest in digests.items()],
        "recordSet": [_records(split) for split in digests],
    }


def _file(split: str, digest: str) -> dict[str, Any]:
    return {
        "@type": "cr:FileObject",
        "@id": card.data_file(split),
        "name": card.data_file(split),
        "contentUrl": card.data_file(split),
        "encodingFormat": "application/x-parquet",
        "sha256": digest,
    }


def _records(split: str) -> dict[str, Any]:
    return {
        "@type": "cr:RecordSet",
        "@id": split,
        "name": split,
        "key": {"@id": f"{split}/check_id"},
        "field": [_field(split, name, column) for name, column in COLUMNS.items() if column.kind in _TYPES],
    }


def _field(split: str, name: str, column: Column) -> dict[str, Any]:
    source: dict[str, Any] = {"fileObject": {"@id": card.data_file(split)}, "extract": {"column": name}}
    if column.kind == "image":
        source["transform"] = {"jsonPath": "bytes"}
    return {
        "@type": "cr:Field",
        "@id": f"{split}/{name}",
        "name": name,
        "description": column.meaning,
        "dataType": _TYPES[column.kind],
        "source": source,
    } | ({"repeated": True} if column.kind == "texts" else {})
