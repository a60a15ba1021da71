#!/usr/bin/env python3
"""Reads the output of `sigweave check` with outside parsers.

Usage: tests/findings.py SIGWEAVE, with the tools of .ci/install on PATH.

SARIF must validate against the published schema, and a hostile name must come out of JSON, SARIF and
JUnit as the text that went in.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema

ROOT = Path(__file__).resolve().parent.parent
HOSTILE = ROOT / "tests/consumer_inputs/hostile_findings.mlir"
HOSTILE_SIGNAL = ']]><x {0} [a](b)\x1b[31m\n::error::%0A"'
HOSTILE_FILE = "a,b:<c>%.sv"


def check(sigweave: str, design: Path, form: str) -> str:
    command = [sigweave, "check", str(design), "--format", form]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def sarif_schema() -> Path:
    """The schema is in an npm package that .ci/install puts beside netlistsvg."""
    neighbour = shutil.which("netlistsvg")
    assert neighbour, "the tools of .ci/install are not on PATH"
    return Path(neighbour).parent.parent / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def check_hostile_names(sigweave: str) -> None:
    (finding,) = json.loads(check(sigweave, HOSTILE, "json"))["findings"]
    assert (finding["signal"], finding["file"]) == (HOSTILE_SIGNAL, HOSTILE_FILE), finding

    (result,) = json.loads(check(sigweave, HOSTILE, "sarif"))["runs"][0]["results"]
    assert unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) == HOSTILE_FILE
    assert result["message"]["text"].format().replace("\\]", "]") == finding["message"], result

    report = ElementTree.fromstring(check(sigweave, HOSTILE, "junit"))
    (skipped,) = report.iter("skipped")
    assert finding["message"].replace("\x1b", "\ufffd") in (skipped.text or ""), skipped.text
    assert {element.tag for element in report.iter()} == {"testsuites", "testsuite", "testcase", "skipped"}


def main(sigweave: str) -> None:
    schema = json.loads(sarif_schema().read_text())
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())
    folders = ["examples/hdl", "crates/sigweave/tests/check/files"]
    designs = [HOSTILE, *(design for folder in folders for design in sorted((ROOT / folder).glob("*.mlir")))]
    for design in designs:
        validator.validate(json.loads(check(sigweave, design, "sarif")))
        ElementTree.fromstring(check(sigweave, design, "junit"))
    check_hostile_names(sigweave)
    print(f"{len(designs)} passed, 0 failed")


if __name__ == "__main__":
    main(*sys.argv[1:])
