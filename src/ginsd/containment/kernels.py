"""The inner loops. `Contest` is their only caller.

A *world* is one outcome of every coin, and is named by a 64-bit key: a coin is a hash of the key
and the arc's ends, so a world needs no storage and can be walked forwards or backwards. The key's
remainder by the number of draws says which draw the world starts from.
Each node carries a word of 64 *lanes*, so that one walk serves 64 seed sets, or 64 targets.
*Work* counts the arcs looked at. Budgets are set in it, because a clock would not repeat.
"""

import numpy as np
from numba import njit

from ginsd.containment.layout import (
    DIRTY,
    END,
    FIRST,
    NEVER,
    STAMP,
    WORK,
    WORLD,
    Live,
    Origin,
    Scratch,
    Workspace,
)
from ginsd.containment.prefetch import prefetch

LANES = 64
_ONE, _NONE, _ALL = np.uint64(1), np.uint64(0), np.uint64(2**64 - 1)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_NODE_WORK, _WORLD_WORK = 8, 200  # what a node and a world cost, in arcs
_AHEAD = 8  # nodes that are handled in the time that memory takes to answer
# Not literals, because Numba compiles a function again for each literal that it is given.
_RUMOR, _TRUTH = np.int64(0), np.int64(1)


@njit(cache=True)
def coin(key: np.uint64, tail: int, head: int) -> np.float32:
    """Uniform on [0, 1), from two rounds of multiplying and folding. A node's own is its loop's."""
    bits = key + (np.uint64(tail) << np.uint64(32) | np.uint64(head)) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.float32(np.int32(bits >> np.uint64(40))) / np.float32(2**24)


@njit(cache=True)
def _toss(live: Live, key: np.uint64, nodes: np.ndarray, spent: np.ndarray, s: Scratch) -> None:
    """Find the live arcs of these nodes, once a world. `spent` is empty, or has one for each."""
    indptr, heads, by_draw, chances, salt, turned, certain = live.arcs
    if certain:
        return
    kept, spans, world, one = live.heads, live.spans, np.uint32(s.counts[WORLD]), np.float32(1)
    p, key, work = by_draw[key % np.uint64(len(by_draw))], key ^ salt, 0
    end = np.uint64(live.filled[END] if live.filled[STAMP] == world else 0)
    for i, node in enumerate(nodes):
        if i + 2 * _AHEAD < len(nodes):
            prefetch(indptr, nodes[i + 2 * _AHEAD])
            prefetch(spans, nodes[i + 2 * _AHEAD])
            prefetch(heads, indptr[nodes[i + _AHEAD]])
        if spans[node, STAMP] != world:
            spans[node, STAMP], spans[node, FIRST] = world, end
            gone = spent[i] if len(spent) else np.float32(0)
            for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                kept[end] = head = heads[arc]
                tossed = coin(key, head if turned else node, node if turned else head)
                chance = p * chances[arc] if len(chances) else p
                # An arc that has not fired so far will do so with chance p (1 - F) / (1 - p F).
                end += np.uint64(tossed * (one - chance * gone) < chance * (one - gone))
            spans[node, END] = end
            work += 2 * (indptr[node + 1] - indptr[node]) + _NODE_WORK
    live.filled[STAMP], live.filled[END] = world, end
    s.counts[WORK] += work


@njit(cache=True)
def _spread(rumor: Live, origin: Origin, key: np.uint64, s: Scratch) -> tuple[int, int]:
    """The unopposed rumor. `order[:noticed]` have heard by the delay, `order[:size]` in the end."""
    arrival, order, teller, spans, heads = s.arrival, s.order, s.teller, rumor.spans, rumor.heads
    s.counts[WORLD] += 1
    draw = np.int64(key % np.uint64(len(origin.indptr) - 1))
    size = first = 0
    for step, chances in ((-1, origin.earlier), (0, origin.heard)):
        first = size
        for i in range(origin.indptr[draw], origin.indptr[draw + 1]):
            node = origin.nodes[i]
            if arrival[node] == NEVER and coin(key, node, node) < chances[i]:
                arrival[node], order[size], s.spent[size - first] = step, node, origin.spent[i]
                size += 1
    noticed, step = size, 0
    while first < size:
        front, first, step = order[first:size], size, step + 1
        _toss(rumor, key, front, s.spent[: len(front) if step == 1 else 0], s)
        for node in front:
            for arc in range(spans[node, FIRST], spans[node, END]):
                head = heads[arc]
                if arrival[head] == NEVER:
                    arrival[head], order[size], teller[head] = step, head, node
                    size += 1
        if step <= origin.delay:
            noticed = size
    entries = origin.indptr[draw + 1] - origin.indptr[draw]
    s.counts[WORK] += _WORLD_WORK + _NODE_WORK * size + 2 * entries
    return noticed, size


@njit(cache=True)
def _offer(
    live: Live, key: np.uint64, side: np.int64, size: int, lanes: np.uint64, s: Scratch
) -> int:
    """A campaign's front offers its `lanes` over live arcs. Returns how many nodes are touched."""
    front, front_lanes = s.fronts[side, :size], s.front_lanes[side]
    spans, heads, offered, touched = live.spans, live.heads, s.offered, s.touched
    _toss(live, key, front, s.spent[:0], s)
    work, count = 0, np.uint64(0)
    for i, node in enumerate(front):
        if i + 2 * _AHEAD < size:
            prefetch(spans, front[i + 2 * _AHEAD])
            prefetch(heads, spans[front[i + _AHEAD], FIRST])
        bits = front_lanes[i] & lanes
        if bits:
            for arc in range(spans[node, FIRST], spans[node, END]):
                head = heads[arc]
                before = offered[head]
                offered[head] = before | bits
                touched[count] = head  # kept only if new: a branch here would be unpredictable
                count += np.uint64(before == _NONE)
            work += int(np.int64(spans[node, END] - spans[node, FIRST])) + _NODE_WORK
    s.counts[WORK] += work + _NODE_WORK * np.int64(count)
    return int(np.int64(count))


@njit(cache=True)
def _accept(side: np.int64, count: int, s: Scratch) -> int:
    """Touched nodes take the lanes that they lack, and become the front. Returns its size."""
    held, offered, dirty = s.held, s.offered, s.dirty
    front, front_lanes = s.fronts[side], s.front_lanes[side]
    size, n_dirty = 0, s.counts[DIRTY]
    for node in s.touched[:count]:
        before = held[node]
        front[size], front_lanes[size], dirty[n_dirty] = node, offered[node] & ~before, node
        size += front_lanes[size] != _NONE
        n_dirty += before == _NONE
        held[node] = before | offered[node]
        offered[node] = _NONE
    s.counts[DIRTY] = n_dirty
    return size


@njit(cache=True)
def _release(s: Scratch) -> None:
    for node in s.dirty[: s.counts[DIRTY]]:
        s.held[node] = _NONE
    s.counts[DIRTY] = 0


@njit(cache=True)
def _forget(size: int, s: Scratch) -> None:
    for node in s.order[:size]:
        s.arrival[node], s.lost[node] = NEVER, _NONE


@njit(cache=True)
def _with_room(array: np.ndarray, size: int) -> np.ndarray:
    if size <= len(array):
        return array
    larger = np.empty(2 * size, array.dtype)
    for i, value in enumerate(array):
        larger[i] = value
    return larger


@njit(cache=True)
def _race(
    w: Workspace, key: np.uint64, delay: int, noticed: int, seeds: np.ndarray, lanes: np.ndarray
) -> None:
    """Both campaigns, step by step from the delay, with the truth first. Fills `lost`."""
    rumor, truth, _, s = w
    alive, n_rumor = _NONE, 0
    for i, node in enumerate(seeds):
        s.touched[i], s.offered[node] = node, lanes[i]
        alive |= lanes[i]
    for i, node in enumerate(s.order[:noticed]):
        s.held[node], s.dirty[i] = _ALL, node
        s.fronts[_RUMOR, n_rumor], s.front_lanes[_RUMOR, n_rumor] = node, _ALL
        n_rumor += s.arrival[node] == delay
    s.counts[DIRTY] = noticed
    n_truth = _accept(_TRUTH, len(seeds), s)
    while n_rumor:
        n_truth = _accept(_TRUTH, _offer(truth, key, _TRUTH, n_truth, alive, s), s)
        n_rumor = _accept(_RUMOR, _offer(rumor, key, _RUMOR, n_rumor, alive, s), s)
        alive = _NONE  # the truth need not go on in a lane where the rumor has died
        for i in range(n_rumor):
            s.lost[s.fronts[_RUMOR, i]] |= s.front_lanes[_RUMOR, i]
            alive |= s.front_lanes[_RUMOR, i]
    _release(s)


@njit(cache=True, nogil=True)
def races(
    w: Workspace, origin: Origin, keys: np.ndarray, seeds: np.ndarray, lanes: np.ndarray, sets: int
) -> np.ndarray:
    """A row a world: the number at risk, the reach, and what each lane saves. Each needs a seed."""
    s, rows = w.scratch, np.zeros((len(keys), 2 + sets), np.int64)
    for world, key in enumerate(keys):
        noticed, size = _spread(w.rumor, origin, key, s)
        rows[world, 0], rows[world, 1], saved = size - noticed, size, rows[world, 2:]
        if sets and size > noticed:
            _race(w, key, origin.delay, noticed, seeds, lanes)
            for node in s.order[noticed:size]:
                spared = ~s.lost[node]
                for lane in range(sets):
                    saved[lane] += np.int64((spared >> np.uint64(lane)) & _ONE)
        _forget(size, s)
    return rows


@njit(cache=True)
def _walk_back(
    backwards: Live, key: np.uint64, delay: int, targets: np.ndarray, due: np.ndarray, s: Scratch
) -> None:
    """Fill `held` with the targets that each node would save. They come in order of arrival.

    The truth must enter each node of its path no later than the unopposed rumor would: a bare
    comparison of distances misses that the rumor can cut the path. So as time runs backwards, an
    offer waits at a node until the rumor's step. `due[step]` heads a list of those that wait.
    """
    arrival, touched, waits_after, nobody = s.arrival, s.touched, s.teller, len(s.arrival)
    for lane, target in enumerate(targets):
        touched[lane], s.offered[target] = target, _ONE << np.uint64(lane)
    count, latest = len(targets), arrival[targets[-1]]
    for step in range(delay, latest + 1):
        due[step] = nobody
    for step in range(latest, delay - 1, -1):
        offers, count = touched[:count], 0
        for node in offers:
            if arrival[node] >= max(step, delay + 1):
                touched[count] = node
                count += 1
            elif arrival[node] > delay:
                waits_after[node], due[arrival[node]] = due[arrival[node]], node
            else:
                s.offered[node] = _NONE
        waiting = due[step]
        while waiting != nobody:
            touched[count], waiting = waiting, waits_after[waiting]
            count += 1
        count = _accept(_TRUTH, count, s)
        if step > delay:
            count = _offer(backwards, key, _TRUTH, count, _ALL, s)


@njit(cache=True, nogil=True)
def reverse_samples(
    w: Workspace, origin: Origin, keys: np.ndarray, seeds: np.ndarray, lanes: np.ndarray, words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The fields of `Samples`: targets that `seeds` do not save, and who would save each."""
    s, n, end = w.scratch, len(w.scratch.arrival), 0
    indptr = np.zeros(len(keys) * words + 1, np.int64)
    saved, unsaved = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int64)
    nodes, saves = np.empty(0, np.uint32), np.empty(0, np.uint64)
    exposed, due, targets = (
        np.empty(n, np.uint32),
        np.empty(n + 1, np.uint32),
        np.empty(LANES, np.uint32),
    )
    for world, key in enumerate(keys):
        noticed, size = _spread(w.rumor, origin, key, s)
        if len(seeds) and size > noticed:
            _race(w, key, origin.delay, noticed, seeds, lanes)
        left = 0
        for node in s.order[noticed:size]:
            exposed[left] = node
            left += len(seeds) == 0 or s.lost[node] != _NONE
        saved[world], unsaved[world] = size - noticed - left, left
        # Evenly spaced from a random offset: each node has the same chance, and the targets
        # spread over early and late arrivals.
        n_targets, offset = min(left, LANES * words), int(np.float64(coin(key, n, n)) * left)
        for word in range(words):
            count = min(n_targets - word * LANES, LANES)
            for lane in range(count):
                targets[lane] = exposed[(offset + (word * LANES + lane) * left) // n_targets]
            if count > 0:
                _walk_back(w.backwards, key, origin.delay, targets[:count], due, s)
                room = end + s.counts[DIRTY]
                nodes, saves = _with_room(nodes, room), _with_room(saves, room)
                for node in s.dirty[: s.counts[DIRTY]]:
                    nodes[end], saves[end] = node, s.held[node]
                    end += 1
                _release(s)
            indptr[world * words + word + 1] = end
        _forget(size, s)
    return indptr, nodes[:end].copy(), saves[:end].copy(), saved, unsaved


@njit(cache=True, nogil=True)
def live_graphs(
    w: Workspace, origin: Origin, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The fields of `LiveGraphs`: those at risk in each world, and the live arcs into them."""
    s, spans, place = w.scratch, w.rumor.spans, w.scratch.teller
    roots, indptr = np.zeros(len(keys) + 1, np.int64), np.zeros(1, np.uint32)
    nodes, heads, end = np.empty(0, np.uint32), np.empty(0, np.uint32), 0
    for world, key in enumerate(keys):
        noticed, size = _spread(w.rumor, origin, key, s)
        root = roots[world]
        roots[world + 1] = after = root + 1 + size - noticed
        nodes, indptr = _with_room(nodes, after), _with_room(indptr, after + 1)
        nodes[root], indptr[root + 1], room = len(s.arrival), end, end
        for i, node in enumerate(s.order[:size]):
            place[node] = max(i - noticed + 1, 0)
            if s.arrival[node] >= origin.delay:
                room += int(np.int64(spans[node, END] - spans[node, FIRST]))
        heads = _with_room(heads, room)
        for node in s.order[:size]:
            if s.arrival[node] >= origin.delay:
                for arc in range(spans[node, FIRST], spans[node, END]):
                    heads[end] = place[w.rumor.heads[arc]]
                    end += heads[end] != 0
                indptr[root + place[node] + 1] = end
            if place[node]:
                nodes[root + place[node]] = node
        _forget(size, s)
    return roots, nodes[: roots[-1]].copy(), indptr[: roots[-1] + 1].copy(), heads[:end].copy()


@njit(cache=True, nogil=True)
def tally(w: Workspace, origin: Origin, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's sums of (hears next, hears after the delay, infects); each world's duration."""
    s, n = w.scratch, len(w.scratch.arrival)
    totals, durations = np.zeros((3, n), np.int64), np.zeros(len(keys), np.int64)
    below = np.zeros(n, np.int64)
    for world, key in enumerate(keys):
        noticed, size = _spread(w.rumor, origin, key, s)
        durations[world] = s.arrival[s.order[size - 1]] if size else 0
        for node in s.order[noticed:size][::-1]:
            totals[0, node] += s.arrival[node] == origin.delay + 1
            totals[1, node] += 1
            totals[2, node] += below[node]
            below[s.teller[node]] += below[node] + 1
        for node in s.order[:size]:
            below[node] = 0
        _forget(size, s)
    return totals, durations
