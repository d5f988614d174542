"""Digests of the code that a job runs. Snakemake does not notice edits to imported packages."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from ginsd.errors import GinsdError

_PACKAGE = Path(__file__).parents[1]


def file_digest(path: str | Path) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:16]


@cache
def code_digest(*code: str | Path) -> str:
    """A digest of these scripts (paths) and modules (names), and of all that they import from
    ginsd, from their own package and from the working folder. It runs none of them, and ignores
    comments, docstrings and layout."""
    scripts = [_read(path, "") for path in code if isinstance(path, Path)]
    waiting = [name.partition(":")[0] for name in code if isinstance(name, str)]
    followed = {"ginsd", *(module.partition(".")[0] for module in waiting)}
    waiting += [module for _, imports in scripts for module in imports]
    digests: dict[str, str] = {}
    while waiting:
        module = waiting.pop()
        top = module.partition(".")[0]
        if module in digests or not (top in followed or _is_local(top)):
            continue
        if source := find_source(module):
            digests[module], imports = _read(source, module)
            waiting += imports
    return digest([*(own for own, _ in scripts), *sorted(digests.items())])


def package_digest() -> str:
    """A digest of all of ginsd."""
    return digest(file_digest(path) for path in sorted(_PACKAGE.rglob("*.py")))


@cache
def find_source(module: str) -> Path | None:
    """The file of a module, looked for as a job would, without importing its packages."""
    top, *below = module.split(".")
    spec = find_spec(top) or PathFinder.find_spec(top, [str(Path.cwd())])
    if spec is None:
        return None
    places = [Path(folder, *below) for folder in spec.submodule_search_locations or []]
    files = [file for place in places for file in (place / "__init__.py", place.with_suffix(".py"))]
    if not below and spec.origin and spec.origin.endswith(".py"):
        files.insert(0, Path(spec.origin))
    return next((file for file in files if file.is_file()), None)


def _is_local(top: str) -> bool:
    return Path(f"{top}.py").exists() or Path(top).is_dir()


@cache
def _read(source: Path, module: str) -> tuple[str, list[str]]:
    try:
        tree = ast.parse(source.read_bytes())
    except SyntaxError as error:
        raise GinsdError(f"{source}, line {error.lineno}: {error.msg}") from error
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
    package = module if source.name == "__init__.py" else module.rpartition(".")[0]
    return digest([ast.dump(tree)]), list(_imports(tree, package.split(".")))


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imports(node: ast.AST, package: list[str]) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        parents = package[: len(package) + 1 - node.level] if node.level else []
        module = ".".join(filter(None, [*parents, node.module]))
        yield module
        yield from (f"{module}.{alias.name}" for alias in node.names)  # these may be modules too
    elif not isinstance(node, ast.expr) and not _only_for_types(node):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child, package)


def _only_for_types(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
