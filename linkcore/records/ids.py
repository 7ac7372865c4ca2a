"""Numbers the ids of people and places. Ids are text: 007 and 7 differ, and NA is a name."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.arrays import Ints, Texts
from linkcore.records.raw import as_text
from linkcore.records.write import unguard


def clean_ids(values: pa.Array, from_text: bool) -> pa.Array:
    """Without the spaces around them, nor the wrapping that keeps them text in a spreadsheet."""
    texts = pc.utf8_trim_whitespace(as_text(values))
    if not from_text:
        return texts
    if pc.any(pc.starts_with(texts, '="')).as_py():
        texts = pc.replace_substring_regex(texts, r'^="([^"]*)"$', r"\1")
    return unguard(texts)


def encode_ids(values: pa.Array, from_text: bool) -> tuple[Ints, pa.Array]:
    """Each row as a position among some ids, of which "" stands for a missing one."""
    if not pa.types.is_dictionary(values.type):
        values = (
            values if pa.types.is_integer(values.type) else as_text(values)
        ).dictionary_encode()
    ids, codes = clean_ids(values.dictionary, from_text), values.indices.cast(pa.int32())
    if codes.null_count:
        codes, ids = codes.fill_null(len(ids)), pa.concat_arrays([ids, pa.array([""])])
    return codes.to_numpy(), ids


def merge_ids(parts: list[pa.Array]) -> tuple[pa.Array, list[Ints]]:
    """The distinct ids of all parts in order, and each part as positions among them."""
    encoded = pa.chunked_array(parts, pa.string()).dictionary_encode()
    if not len(encoded):
        return pa.array([], pa.string()), [np.empty(0, np.int32) for _ in parts]
    ids = encoded.chunk(0).dictionary
    order = pc.sort_indices(ids).to_numpy()
    rank = np.empty(len(ids), np.int32)
    rank[order] = np.arange(len(ids))
    ranks = np.concatenate([rank[chunk.indices.to_numpy()] for chunk in encoded.chunks])
    return ids.take(order), np.split(ranks, np.cumsum([len(part) for part in parts])[:-1])


def id_texts(ids: pa.Array) -> Texts:
    return ids.to_numpy(zero_copy_only=False)
