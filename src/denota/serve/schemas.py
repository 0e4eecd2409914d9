"""The contract's shapes, for the OpenAPI description. `Document.from_dict` does the checking, as for files."""

from typing import Any

from pydantic import TypeAdapter

from denota.documents import Mention
from denota.kb.schema import TYPES
from denota.text.languages import language_codes

_SPAN = {
    "type": "object",
    "required": ["start", "end"],
    "properties": {"start": {"type": "integer"}, "end": {"type": "integer"}, "type": {"enum": list(TYPES)}},
}
_SHARED = {"id": {}, "text": {"type": "string"}, "lang": {"enum": list(language_codes())}}
DOCUMENT = {
    "type": "object",
    "required": ["text"],
    "properties": {**_SHARED, "near": {"type": "string"}, "mentions": {"type": "array", "items": _SPAN}},
    "examples": [{"text": "She drove from Dallas to Paris, Texas."}],
}
FILES = {
    "type": "object",
    "properties": {"file": {"type": "array", "items": {"type": "string", "format": "binary"}}},
}
LINKED = {
    "type": "object",
    "properties": {
        **_SHARED,
        "mentions": {"type": "array", "items": {"$ref": "#/components/schemas/Mention"}},
        "error": {"type": "string", "description": "Why this document of a batch was not linked."},
    },
}


def components() -> dict[str, Any]:
    schema = TypeAdapter(list[Mention]).json_schema(ref_template="#/components/schemas/{model}")
    return dict(schema["$defs"])


def described(
    request: dict[str, Any], response: dict[str, Any], media_type: str = "application/json"
) -> dict[str, Any]:
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {media_type: {"schema": request}}}},
        "responses": {200: {"content": {"application/json": {"schema": response}, "application/xml": {}}}},
    }
