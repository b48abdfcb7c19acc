"""Reading the docs."""

import json
import re

import jsonschema
from harness import ROOT

DOCS = ROOT / "docs"
SCHEMA = json.loads((DOCS / "protocol.schema.json").read_text(encoding="utf-8"))


def validator(definition):
    schema = {"$ref": f"#/$defs/{definition}", "$defs": SCHEMA["$defs"]}
    return jsonschema.Draft202012Validator(schema)


def code_blocks(page, language, under=None):
    """Those of a whole page, or those between the heading `under` and the next."""
    text = (DOCS / page).read_text(encoding="utf-8")
    if under:
        text = text.split(f"# {under}\n")[1].partition("\n##")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
