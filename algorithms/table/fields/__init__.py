"""How each kind of field turns its cells into numbers, with NaN for a gap.

`fit` learns that from a column and returns the column's values; `read` repeats it on another.
"""

from typing import Union

from ..choice import Role
from .categorical import FlagField, TypeField
from .ordered import NumberField, OrdinalField

Field = Union[NumberField, OrdinalField, FlagField, TypeField]

KIND_OF_ROLE: dict[Role, type[Field]] = {
    Role.NUMERIC: NumberField,
    Role.RATIO: NumberField,
    Role.ORDINAL: OrdinalField,
    Role.BINARY: FlagField,
    Role.TYPE: TypeField,
}
