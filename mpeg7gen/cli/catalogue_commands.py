"""The commands of the catalogue layer."""

import click

COMMANDS: list[click.Command] = []
