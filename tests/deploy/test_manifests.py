"""What can be checked of the manifests and the unit without a cluster, an engine or systemd."""
import json
import re
import subprocess
from contextlib import closing

import psutil
import yaml
from PIL import Image

from support.service import BRUME, ROOT, Service, run
from support.traffic import Client

DEPLOY = ROOT / "deploy"
UNIT = DEPLOY / "brume.service"


def resources():
    return [resource for path in sorted((DEPLOY / "kubernetes").glob("*.yaml"))
            for resource in yaml.safe_load_all(path.read_text())
            if resource["kind"] != "Kustomization"]


def type_errors(documents, folder):
    """Checks against the Kubernetes API's types, which, unlike its schemas, refuse unknown keys."""
    (folder / "check.mts").write_text("".join(
        f'const resource{number}: import("kubernetes-models/{document["apiVersion"]}/'
        f'{document["kind"]}").I{document["kind"]} = {json.dumps(document)};\n'
        for number, document in enumerate(documents)))
    done = subprocess.run([ROOT / "node_modules/.bin/tsc", "--noEmit", "--strict", "--skipLibCheck",
                           "--module", "nodenext", "check.mts"],
                          cwd=folder, capture_output=True, text=True)
    return done.returncode and done.stdout + done.stderr


def test_kubernetes_resources_fit_the_api(tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    assert not type_errors(resources(), tmp_path)
    misspelt = {"apiVersion": "v1", "kind": "Service", "spec": {"selectors": {}}}
    assert "selectors" in type_errors([misspelt], tmp_path)


def test_kubernetes_resources_name_each_other():
    by_kind = {resource["kind"]: resource for resource in resources()}
    pod = by_kind["Deployment"]["spec"]["template"]
    labels, (container,) = pod["metadata"]["labels"], pod["spec"]["containers"]
    assert by_kind["Service"]["spec"]["selector"] == labels
    assert by_kind["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"] == labels
    assert by_kind["Service"]["spec"]["ports"][0]["targetPort"] == container["ports"][0]["name"]
    claim = {"claimName": by_kind["PersistentVolumeClaim"]["metadata"]["name"]}
    assert claim in [volume.get("persistentVolumeClaim") for volume in pod["spec"]["volumes"]]
    with Service("--workers", 1, "--token", "a-token-that-probes-lack") as service:
        for probe in "startupProbe", "readinessProbe", "livenessProbe":
            path = container[probe]["httpGet"]["path"]
            assert service.get(path, headers={"Host": "pod.example"}).ok


def test_the_jobs_pods_together_fog_every_photo(tmp_path):
    job, = [resource["spec"] for resource in resources() if resource["kind"] == "Job"]
    assert "backoffLimitPerIndex" in job and "backoffLimit" not in job
    photos = tmp_path / "clear/2011_09_26/2011_09_26_drive_0001_sync/image_02/data"
    maps = tmp_path / "clear/train/2011_09_26_drive_0001_sync/proj_depth/groundtruth/image_02"
    photos.mkdir(parents=True)
    maps.mkdir(parents=True)
    for number in range(30):
        Image.new("RGB", (8, 8)).save(photos / f"{number:010}.png")
    for number in range(5, 25):  # as in KITTI, the first and last five have no depth
        Image.new("I;16", (8, 8), 2560).save(maps / f"{number:010}.png")
    for index in range(job["completions"]):
        words = [word.replace("/photos", ".").replace("$(JOB_COMPLETION_INDEX)", str(index))
                 for word in job["template"]["spec"]["containers"][0]["args"]]
        done = run(*words, "--workers", 1, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    assert len(list((tmp_path / "foggy").rglob("*.png"))) == 20 * 3


def test_every_variable_is_the_twin_of_a_flag():
    text = "".join(path.read_text() for path in DEPLOY.rglob("*") if path.is_file())
    names = set(re.findall(r"\bBRUME_([A-Z_]+)", text))
    flags = set(re.findall(r"--([a-z-]+)", run("serve", "--help").stdout.decode()))
    assert "TOKEN" in names and {name.lower().replace("_", "-") for name in names} <= flags


def test_the_compose_file_is_valid():
    subprocess.run(["docker-compose", "-f", DEPLOY / "compose.yaml", "config", "-q"], check=True)


def test_the_unit_is_valid_and_hardened(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("ExecStart=brume", f"ExecStart={BRUME}"))
    verified = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], text=True,
                              capture_output=True, check=True)
    assert UNIT.name not in verified.stderr
    subprocess.run(["systemd-analyze", "security", "--offline=yes", "--threshold=15", unit],
                   capture_output=True, check=True)


def system_calls(name):
    if not name.startswith("@"):
        return {name}
    listing = subprocess.check_output(["systemd-analyze", "syscall-filter", name], text=True)
    return set().union(*map(system_calls, re.findall(r"^ +([@\w-]+)$", listing, re.M)))


def test_the_units_filter_allows_every_call_that_the_service_makes(tmp_path):
    allowed = set()
    for negated, names in re.findall(r"^SystemCallFilter=(~?)(.*)", UNIT.read_text(), re.M):
        calls = set().union(*map(system_calls, names.split()))
        allowed = allowed - calls if negated else allowed | calls
    trace, program = tmp_path / "trace", tmp_path / "traced"
    program.write_text(f'#!/bin/sh\nexec strace -f -o "{trace}" "{BRUME}" "$@"\n')
    program.chmod(0o755)
    with Service("--workers", 1, program=program) as service:
        with closing(Client(service.port, 1)) as client:
            for _ in range(50):
                client.anything()
        psutil.Process(service.process.pid).children()[0].terminate()
        service.process.wait(60)
    made = set(re.findall(r"^\d+ +(\w+)\(", trace.read_text(), re.M))
    assert "seccomp" in made and made <= allowed
