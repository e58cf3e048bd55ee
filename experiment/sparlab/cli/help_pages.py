"""`--help` without Python's types. Typer prints them beside every parameter, even a flag: <bool>, <list[Path]>."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption


def _hide_types(parameters: list[Any]) -> None:
    for parameter in parameters:
        if isinstance(parameter, TyperOption):
            parameter.metavar = "" if parameter.is_flag else parameter.metavar or parameter.name.upper()
        elif isinstance(parameter, TyperArgument):
            # An argument's metavar replaces only its name, and Typer has no setting for its type.
            vars(parameter)["display_type_rich"] = lambda ctx: None


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        _hide_types(parameters := super().get_params(ctx))
        return parameters


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        _hide_types(parameters := super().get_params(ctx))
        return parameters

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Our metavars have their own brackets and dots, which Typer would double."""
        return ["[OPTIONS]", *(str(one.metavar) for one in self.params if isinstance(one, TyperArgument))]
