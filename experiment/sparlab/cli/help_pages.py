"""`--help` without Python's types. Typer prints them beside every parameter, even a flag: <bool>, <list[Path]>."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption


def _without_types(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        if isinstance(parameter, TyperOption):
            parameter.metavar = "" if parameter.is_flag else parameter.metavar or parameter.name.upper()
        elif isinstance(parameter, TyperArgument):
            # An argument's metavar replaces only its name, and Typer has no setting for its type.
            vars(parameter)["display_type_rich"] = lambda ctx: None
    return parameters


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Our metavars have their own brackets and dots, which Typer would double."""
        return ["[OPTIONS]", *(str(one.metavar) for one in self.params if isinstance(one, TyperArgument))]
