"""Read and prepare new rows as an earlier table was, so that each cell means the same."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from ..messages import listing
from .cells import read_like
from .column import TEXT, tidy
from .doubts import Doubt, Options, combined
from .features import Feature
from .reading import Data
from .source import Source, name_of, refusal

ONE_FILES_OWN = ("skip_rows", "keep_rows", "hidden_rows", "decimal", "thousands", "dayfirst")


class NewRows:
    """`values` has a column for each feature. `reasons` says, for each row, why it is no use.

    The `optional` columns, such as the label, are not read, and may be absent.
    """

    def __init__(
        self,
        earlier: Source,
        features: dict[str, Feature],
        data: Data,
        options: Options,
        optional: Collection[str],
    ) -> None:
        self.earlier, self.options = earlier, options
        try:
            self._open(data)
            self._find_values(features, optional)
        except Doubt as doubt:
            raise refusal([doubt], name_of(data), options) from None

    def _open(self, data: Data) -> None:
        earlier = self.earlier
        carried = {key: value for key, value in earlier.options.items() if key not in ONE_FILES_OWN}
        self.source = new = Source(data, combined(carried, self.options))
        if new.reading.doubts:
            raise refusal(new.reading.doubts, new.name, self.options)
        self.rules, self.reasons = new.rules, pd.Series("", new.all_rows, dtype=object)
        if new.reading.grid.separator == earlier.reading.grid.separator:  # the same kind of file
            self.rules = replace(new.rules, decimal=new.rules.decimal or earlier.rules.decimal)

    def _find_values(self, features: dict[str, Feature], optional: Collection[str]) -> None:
        earlier, new = self.earlier, self.source
        table = self._read(features, optional)
        absent = [name for name in earlier.reading.columns if name not in table]
        try:
            table = self._prepare(table, features) if earlier.prepare else table[list(features)]
        except (KeyError, AttributeError) as error:
            if not absent:
                raise
            lacking = [name for name in absent if name in features] or absent
            raise ValueError(f"{new.name} lacks the column(s) {listing(lacking, 20)}.") from error
        self.values = pd.DataFrame(index=new.all_rows)
        for name, feature in features.items():
            self.values[name], unread = feature.read(table[name], self.rules)
            self.refuse(unread, f"{name!r} cannot be read as it was before")

    def refuse(self, rows: pd.Series, reason: str) -> None:
        """Give these rows a reason, unless they have one."""
        self.reasons[rows.reindex(self.reasons.index, fill_value=False) & (self.reasons == "")] = (
            reason
        )

    def _read(self, features: Collection[str], optional: Collection[str]) -> pd.DataFrame:
        new, fitted = self.source, self.earlier.reading.columns
        names = {tidy(name): name for name in new.columns}
        derived = not set(features) <= set(fitted)  # then any column may be needed
        columns = {}
        for name, old in fitted.items():
            if name in optional:  # a fitted row's value stands in, so that prepare keeps the row
                known = old.values[self.earlier.table.index].dropna()
                columns[name] = known.iloc[[0] * len(new.all_rows)].set_axis(new.all_rows)
            if name in optional or (own := names.get(tidy(name))) is None:
                continue
            column, cells = new.columns[own], new.reading.grid.as_they_came[own]
            plain = {old.values.dtype.kind, column.values.dtype.kind} <= set("iuf")
            if plain and column.unit == old.unit and self.rules.decimal == new.rules.decimal:
                cells = column.values
            columns[name], unread = read_like(cells.rename(name), old, self.rules)
            if name in features or derived:
                self.refuse(unread, f"{name!r} cannot be read as it was before")
        return pd.DataFrame(columns, new.all_rows)

    def _prepare(self, new: pd.DataFrame, features: Collection[str]) -> pd.DataFrame:
        """Prepare the new rows under the old ones, for `prepare` may count levels or take a mean.

        Where their company changes what an old row becomes, that change is undone in new rows too.
        """
        old = self.earlier.before_preparing()[new.columns]
        words = {name: TEXT for name in new if old[name].dtype == TEXT}
        for name in old.select_dtypes("category"):
            levels = old[name].cat.categories
            levels = levels.append(pd.Index(new[name].dropna().unique()).difference(levels))
            old[name] = old[name].cat.set_categories(levels)
            words[name] = old[name].dtype
        shift = old.index.max()
        both = self.earlier.prepared(
            pd.concat([old, new.astype(words).set_axis(new.index + shift)])
        )
        alone = self.earlier.prepared(old)[list(features)]
        table = both.loc[both.index > shift, list(features)].rename(lambda row: row - shift)
        self.refuse(pd.Series(~new.index.isin(table.index), new.index), "left out by prepare")
        for name in features:
            values = _undo(table[name], both[name], alone[name], new.get(name))
            lost = values.isna() & table[name].notna()
            self.refuse(lost, f"prepare makes {name!r} depend on the other rows")
            table[name] = values
        return table


def _undo(values: pd.Series, now: pd.Series, was: pd.Series, given: pd.Series | None) -> pd.Series:
    """New rows' prepared values, as old rows with the same ones had them. A gap if that is unknown.

    A value that no old row has is safe if `prepare` left it as `given`, or it is an old level.
    """
    pairs = pd.concat([now, was], axis=1, keys=["now", "was"], join="inner").astype(object)
    pairs = pairs.dropna(subset="now").drop_duplicates()
    if (pairs["now"] == pairs["was"]).all():
        return values
    values = values.astype(object)
    safe = values.isin(pairs["was"]) & (was.dtype.kind == "O") & ~values.isin(pairs["now"])
    if given is not None:
        safe |= values == given.astype(object).reindex(values.index)
    undone = values.map(pairs.drop_duplicates("now", keep=False).set_index("now")["was"])
    return undone.astype(object).mask(undone.isna() & safe, values).infer_objects()
