"""Each libFuzzer target, for a few seeded runs or for BRUME_FUZZ_SECONDS."""
import os
import shutil
import subprocess

import pytest

from seeds import LARGEST, TARGETS
from support.service import BRUME

SECONDS = int(os.environ.get("BRUME_FUZZ_SECONDS", 0))


@pytest.mark.timeout(SECONDS + 600)
@pytest.mark.parametrize("target", TARGETS)
def test_fuzzer_finds_nothing(target):
    program = BRUME.with_name(f"{target}_fuzz")
    if not program.exists():
        pytest.skip("needs the build that `tests/run.sh fuzz` makes")
    # Long runs carry on from the inputs that earlier ones kept.
    inputs = BRUME.with_name("inputs") / (target if SECONDS else f"{target}-short")
    if not SECONDS:
        shutil.rmtree(inputs, ignore_errors=True)
    inputs.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(TARGETS[target]()):
        (inputs / f"seed-{number}").write_bytes(seed)
    length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", "-runs=5000"]
    log = program.with_suffix(".log")
    with log.open("w") as file:
        done = subprocess.run([program, inputs, *length, f"-max_len={LARGEST}", "-timeout=60",
                               f"-artifact_prefix={program}-"], stderr=file)
    lines = log.read_text(errors="replace").splitlines()
    if done.returncode != 0:
        pytest.fail("\n".join(lines[-120:]), pytrace=False)
    print(f"\n{target}:", next(line for line in lines if "DONE" in line))
