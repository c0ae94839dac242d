"""The schema, the reader and the report agree with one another."""
import jsonschema
import pytest


@pytest.fixture(scope="module")
def schema(service):
    return service.get("/v1/schema").json()


@pytest.fixture(scope="module")
def validator(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(member) for key, member in value.items()}
    if isinstance(value, list):
        return [approximately(member) for member in value]
    return pytest.approx(value, rel=1e-12) if isinstance(value, float) else value


def fog_entries(schema):
    """Every preset, and every mode and engine with all the defaults that apply spelt out."""
    definitions = schema["$defs"]
    yield from definitions["fog_layer"]["properties"]["preset"]["enum"]
    for name, definition in definitions.items():
        if name != "fog_layer" and not name.startswith("engine_"):
            continue
        fields = definition["properties"]
        chosen = {"engine": fields["engine"]["enum"][0]} if "engine" in fields else {}
        selectors = {key for field in fields.values() for key in field.get("x-when", {})}
        for choice in [{key: word} for key in selectors for word in fields[key]["enum"]] or [{}]:
            yield {key: field["default"] for key, field in fields.items() if "default" in field
                   and all(choice[k] in words for k, words in field.get("x-when", {}).items())
                   } | chosen | choice


def test_every_field_is_described_and_its_default_is_valid(schema, validator):
    for definition in [schema, *schema["$defs"].values()]:
        for name, field in definition.get("properties", {}).items():
            assert field["title"] and field["description"].endswith(".") and field["x-kind"], name
            if "default" in field:
                validator.evolve(schema=field).validate(field["default"])
            siblings = [*field.get("x-when", {}), *field.get("x-excludes", []),
                        field.get("x-needs", name)]
            assert set(siblings) <= set(definition["properties"]), name


def test_sliders_stay_within_limits(schema):
    for definition in schema["$defs"].values():
        for name, field in definition.get("properties", {}).items():
            if slider := field.get("x-slider"):
                limits = field.get("items", field)
                for end in slider["min"], slider["max"]:
                    jsonschema.validate(end, limits)
                assert not slider["log"] or slider["min"] > 0, name


def test_resolved_fog_reads_back_the_same(service, schema, validator):
    entries = list(fog_entries(schema))
    assert len(entries) > 40
    entries += [
        {"engine": "godot", "fog_mode": "FOG_MODE_DEPTH", "fog_density": 0.5,
         "fog_sun_scatter": 0.2, "fog_height_density": -0.3},
        {"engine": "unreal", "FogInscatteringColor": [3, 2, 1], "StartDistance": 500,
         "DirectionalInscatteringColor": [0, 2, 0], "SecondFogData": {"FogDensity": 0.3}},
    ]
    for entry in entries:
        validator.validate({"fog": entry})
        layers = service.fog_layers(entry)
        validator.validate({"fog": layers})
        assert service.fog_layers(layers) == approximately(layers)


def test_fields_override_a_preset(service, schema):
    preset = schema["$defs"]["fog_layer"]["properties"]["preset"]["x-presets"]["dry_ice"]["layer"]
    assert service.fog_layers("Dry ice") == service.fog_layers(preset)
    [layer] = service.fog_layers({"preset": "dry_ice", "visibility": 3, "noise": {"seed": 7}})
    assert layer["density"] == pytest.approx(0.99858, abs=1e-5)
    assert (layer["top"], layer["noise"]["seed"]) == (preset["top"], 7)
    assert layer["noise"]["scale"] == preset["noise"]["scale"]
    [layer] = service.fog_layers({"preset": "dry_ice", "mode": "exp", "noise": None})
    assert layer["density"] == preset["density"] and "noise" not in layer


def test_default_lights_are_the_schemas(service, schema):
    scene = {"output": {"width": 32, "height": 32}, "objects": [{"shape": "sphere"}]}
    spelt_out = {**scene, "lights": schema["properties"]["lights"]["default"]}
    assert (service.render(scene) == service.render(spelt_out)).all()


@pytest.mark.parametrize("scene", [
    {"camra": {}}, {"output": {"samples": 2}}, {"fog": {"mode": "thick"}}, {"fog": "myst"},
    {"background": [255, 0, 0]}, {"objects": [{"children": [{"position": [1, 2]}]}]},
    {"fog": [{"engine": "three", "fogDensity": 1}]}, {"photo": {"color": "a.png"}},
], ids=str)
def test_schema_refuses_mistakes(validator, scene):
    assert not validator.is_valid(scene)
