"""Each file in deploy/ passes its linter, and calls the program in a way that the program accepts."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from cfnlint.decode import cfn_yaml

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.program import program
from tests.conftest import skip_outside_ci

CHECKOUT = Path(__file__).resolve().parents[2]
DEPLOY = CHECKOUT / "deploy"
INSTALLED = "/opt/mpeg7gen/bin/mpeg7gen"


def lint(name, *arguments, **variables):
    search = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    if not (path := shutil.which(name, path=search)):
        skip_outside_ci(f"the {name} program is absent")
    ran = subprocess.run([path, *arguments], capture_output=True, text=True, env=os.environ | variables)
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout
    return ran.stdout


def parse(words):
    """Raises for an unknown command or option, or a wrong value. Nothing is run."""
    command, words = program, list(words)
    while isinstance(command, click.Group):
        command = command.commands[words.pop(0)]
    return command.make_context(command.name, words, obj=Console()).params


def test_the_dockerfile():
    lint("hadolint", DEPLOY / "Dockerfile")
    text = (DEPLOY / "Dockerfile").read_text()
    fetch = shlex.split(re.search(rf"&& {INSTALLED} (.*) \\", text)[1])
    assert f"MPEG7GEN_MODELS={parse(fetch)['models_folder']} " in text
    assert parse(json.loads(re.search("^CMD (.*)", text, re.M)[1]))["source"] == Path("/inbox")
    copied = {name for line in re.findall(r"^COPY ([^-].*) \S+$", text, re.M) for name in line.split()}
    assert copied == set(re.findall("^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.M))
    assert all((CHECKOUT / name).exists() for name in copied)


@pytest.mark.parametrize(
    ("file", "names"), [("compose.yaml", {"watcher"}), ("compose.broker.yaml", {"watcher", "worker"})]
)
def test_a_compose_file(file, names):
    variables = {"INBOX": "/srv/inbox", "DESCRIBED": "/srv/described", "BROKER_PASSWORD": "secret"}
    services = json.loads(lint("docker-compose", "-f", DEPLOY / file, "config", "--format=json", **variables))[
        "services"
    ]
    assert services.keys() - {"rabbitmq"} == names
    for service in map(services.get, names):
        assert f"127.0.0.1:{parse(service['command'])['metrics_port']}/health" in service["healthcheck"]["test"][-1]
        assert [volume["target"] for volume in service["volumes"] if volume.get("read_only")] == ["/inbox"]
        assert ("MPEG7GEN_BROKER" in service.get("environment", ())) == ("rabbitmq" in services)


def test_the_systemd_unit(tmp_path):
    text = (DEPLOY / "mpeg7gen.service").read_text()
    (unit := tmp_path / "mpeg7gen.service").write_text(text.replace(INSTALLED, sys.executable))
    lint("systemd-analyze", "verify", "--recursive-errors=no", unit)
    lint("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)
    options = parse(shlex.split(re.search(f"^ExecStart={INSTALLED}(.*)", text, re.M)[1]))
    assert re.findall("^ReadWritePaths=(.*)", text, re.M) == [str(options["output"])]


def test_the_cloudformation_template(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    lint("cfn-lint", DEPLOY / "cloudformation.yaml")
    resources = cfn_yaml.load(DEPLOY / "cloudformation.yaml")["Resources"]
    values = {"MastersBucket": "masters", "MastersPrefix": "", "DescriptionsBucket": "described"}
    values |= {"DescriptionsPrefix": "a/", "Queue": "http://127.0.0.1/1/events"}
    for task, interval in (("WorkerTask", 0), ("ListerTask", 86400)):
        command = resources[task]["Properties"]["ContainerDefinitions"][0]["Command"]
        words = [word if isinstance(word, str) else word["Fn::Sub"].replace("${", "{") for word in command]
        options = parse(word.format(**values) for word in words)
        assert (options["queue"], options["scan_interval"]) == (values["Queue"], interval)


@pytest.mark.parametrize("page", ["deploy.md", "s3.md"])
def test_the_commands_in_the_manual(page):
    commands = re.findall(r"^(?:\S*/)?mpeg7gen (.*)", (CHECKOUT / "docs" / page).read_text(), re.M)
    assert commands and all(parse(shlex.split(command, comments=True)) for command in commands)
