"""Numbers the stretches of text between white space, without making a Python object of each.

Only ASCII's white space ends a chunk, since other spaces can lie inside a word.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit, uint64

from clir_topics.lucene.analyzer import well_formed
from clir_topics.tokens import Tokens

_END = ord("\n")


class Chunks:
    """A hash table of the chunks seen so far, numbered in order of first appearance.

    Chunk i is the UTF-8 from `_spelled[_starts[i]]` up to a line feed. A slot holds a chunk's number plus 1, or 0.
    """

    def __init__(self) -> None:
        self.count = 0
        self._slots, self._starts, self._spelled = np.zeros(1, np.int32), np.zeros(1, np.int64), np.zeros(0, np.uint8)

    def number(self, texts: Sequence[str]) -> tuple[Tokens, list[str]]:
        """The texts as chunks' numbers, and the chunks that are new."""
        encoded = [_utf_8(text) for text in texts]
        data, known = b"\n".join([*encoded, b""]), self.count
        self._make_room(len(data))
        tokens = self._enter(data, np.cumsum([len(text) + 1 for text in encoded], dtype=np.int64))
        return tokens, self._bytes_from(known).decode().split("\n")[:-1]

    def _enter(self, data: bytes, text_ends: np.ndarray) -> Tokens:
        ids, offsets = np.empty(len(data) // 2, np.int32), np.zeros(len(text_ends) + 1, np.int64)
        table = self._slots, self._starts, self._spelled
        self.count = _number(np.frombuffer(data, np.uint8), text_ends, *table, self.count, ids, offsets)
        return Tokens(ids[: offsets[-1]], offsets)

    def _bytes_from(self, chunk: int) -> bytes:
        return self._spelled[self._starts[chunk] : self._starts[self.count]].tobytes()

    def _make_room(self, size: int) -> None:
        """For `size` bytes that are all new chunks. A larger table is filled by entering the known ones again."""
        most_chunks, most_bytes = self.count + size // 2, int(self._starts[self.count]) + size
        if most_chunks < len(self._starts) and most_bytes <= len(self._spelled):
            return
        known, room = self._bytes_from(0), 1 << (most_chunks + self.count).bit_length()
        self._slots, self._starts = np.zeros(2 * room, np.int32), np.zeros(room, np.int64)
        self._spelled, self.count = np.zeros(2 * most_bytes, np.uint8), 0
        self._enter(known, np.array([len(known)], np.int64))


def _utf_8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return well_formed(text).encode()


@njit(cache=True, nogil=True)
def _number(
    data: np.ndarray,
    text_ends: np.ndarray,
    slots: np.ndarray,
    starts: np.ndarray,
    spelled: np.ndarray,
    count: int,
    ids: np.ndarray,
    offsets: np.ndarray,
) -> int:
    """Fill `ids` and `offsets` for the texts in `data`, each of which ends in white space. Returns the new `count`."""
    mask, first, found = uint64(len(slots) - 1), 0, 0
    for text in range(len(text_ends)):
        while first < text_ends[text]:
            # The chunk is copied to where it would be stored, and hashed by FNV-1a on the way.
            place, size, hashed = starts[count], 0, uint64(0xCBF29CE484222325)
            while True:
                byte = data[uint64(first + size)]
                if byte <= 32 and (byte == 32 or 9 <= byte <= 13):
                    break
                spelled[uint64(place + size)], hashed = byte, (hashed ^ uint64(byte)) * uint64(0x100000001B3)
                size += 1
            first += size + 1
            if size == 0:
                continue
            spelled[uint64(place + size)], slot = _END, (hashed ^ hashed >> uint64(32)) & mask
            while slots[slot]:
                other, same = starts[uint64(slots[slot] - 1)], 0
                while same <= size and spelled[uint64(other + same)] == spelled[uint64(place + same)]:
                    same += 1
                if same > size:
                    break
                slot = (slot + uint64(1)) & mask
            if not slots[slot]:
                count += 1
                slots[slot], starts[count] = count, place + size + 1
            ids[uint64(found)] = slots[slot] - 1
            found += 1
        offsets[text + 1] = found
    return count
