#!/usr/bin/python3
"""Writes the field reference: build/brume schema | docs/reference.py > docs/reference.md"""
import json
import re
import sys
import textwrap
from typing import Any, Iterator

Schema = dict[str, Any]

INTRODUCTION = """\
# Field reference

Every field of a [scene](scene.md). A number lies within ±10⁹ unless its row says otherwise.

`build/brume schema | docs/reference.py > docs/reference.md` writes this page.
"""

KINDS = {"boolean": "`true`, `false`", "color": "colour", "vec2": "2 numbers, or 1",
         "vec3": "3 numbers", "scale": "3 numbers, or 1", "numbers": "list of numbers"}
LARGEST = 10 ** 9


def code(words: list[Any], joint: str = ", ") -> str:
    return joint.join(f"`{word}`" for word in words)


def link(definition: Schema) -> str:
    anchor = re.sub(r"[^\w\- ]", "", definition["title"].lower()).replace(" ", "-")
    return f"[{definition['title']}](#{anchor})"


def nested(field: Schema, definitions: Schema) -> Schema | None:
    """The definition of the struct that a field holds, or holds a list of."""
    if field["x-kind"] == "fog":
        return definitions["fog_layer"]
    reference = field.get("anyOf", [field.get("items", field)])[0].get("$ref")
    return definitions[reference.split("/")[-1]] if reference else None


def limits(field: Schema) -> str:
    number = field.get("items", field)
    low, high = number.get("minimum", -LARGEST), number.get("maximum", LARGEST)
    lower = "> 0" if "exclusiveMinimum" in number else f"≥ {low:g}" * (low > -LARGEST)
    if high >= LARGEST or field["x-kind"] == "color":
        return lower * (field["x-kind"] != "color")
    return f"{low:g} to {high:g}" if low > -LARGEST else f"{lower}, to {high:g}"


def values(field: Schema, definitions: Schema) -> str:
    if "enum" in field:
        return code(field["enum"])
    if inner := nested(field, definitions):
        most = f" (at most {field['maxItems']})" if "maxItems" in field else ""
        return "list of " * (field["x-kind"] == "list") + link(inner) + most
    kind = "linear " * field.get("x-linear", False) + KINDS.get(field["x-kind"], field["x-kind"])
    unit = f" ({field['x-unit']})" if "x-unit" in field else ""
    return ", ".join(filter(None, [kind + unit, limits(field)]))


def default(name: str, field: Schema, definition: Schema) -> str:
    if name in definition.get("required", []):
        return "required"
    if "x-unset" in field or "default" not in field:
        return re.sub(r"#\w{6}|\[.*\]", r"`\g<0>`", field.get("x-unset", ""))
    return code([json.dumps(field["default"]).strip('"')])


def meaning(field: Schema) -> str:
    notes = [field["description"]]
    notes += [f"For `{key}` {code(words)}." for key, words in field.get("x-when", {}).items()]
    if "x-needs" in field:
        notes.append(f"Only with `{field['x-needs']}`.")
    if "x-excludes" in field:
        notes.append(f"Not with {code(field['x-excludes'])}.")
    return " ".join(notes)


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("|" + "".join(f" {cell} |" if cell else " |" for cell in line)
                     for line in lines)


def sections(schema: Schema) -> Iterator[str]:
    definitions = schema["$defs"]
    yield INTRODUCTION.rstrip()
    for definition in [schema, *definitions.values()]:
        if "properties" not in definition:
            continue
        yield f"## {definition['title']}"
        yield textwrap.fill(definition["description"], 100)
        yield table(["Field", "Values", "Default", "Meaning"], [
            [code([name]), values(field, definitions), default(name, field, definition),
             meaning(field)] for name, field in definition["properties"].items()])
    yield "## Presets"
    presets = definitions["fog_layer"]["properties"]["preset"]["x-presets"]
    yield table(["Name", "Look", "Layer"], [
        [code([name]), preset["description"], code([json.dumps(preset["layer"])])]
        for name, preset in presets.items()])


if __name__ == "__main__":
    sys.stdout.buffer.write(("\n\n".join(sections(json.load(sys.stdin.buffer))) + "\n").encode())
