"""Every diagnostic code, gathered from beside its check."""

from bookc.compiler import allow, symbols
from bookc.compiler.checks import links, pitfalls, stuck, variables
from bookc.compiler.verdicts import codes
from bookc.dsl import mistake
from bookc.dsl.diagnostic import Code

CODES: dict[str, Code] = {
    code.name: code
    for module in (mistake, symbols, links, stuck, codes, variables, pitfalls, allow)
    for code in vars(module).values()
    if isinstance(code, Code)
}
