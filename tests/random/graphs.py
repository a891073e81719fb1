"""Random control-flow graphs, in shapes that no front end for GLSL makes."""

import random
from dataclasses import dataclass, replace
from typing import Optional

from graph_blocks import Blocks

MOST_TRIPS = 3
MOST_BACKWARD_JUMPS = 12


@dataclass(frozen=True)
class Place:
    """Where the blocks of a construct may branch to, apart from further blocks of their own."""

    end: Optional[str] = None  # the merge block, the next case or the continue target
    exits: tuple = ()  # breaks and continues
    may_return: bool = True
    depth: int = 0


class Structured(Blocks):
    def generate(self, size):
        self.budget, self.loop_exits = size, []
        self.start()
        while self.budget > 0:
            self.construct(Place())
        self.finish()

    def branch(self, condition, one, other):
        self.emit("BranchConditional", condition, *self.rng.sample([one, other], 2))

    def construct(self, place):
        """Adds to the open block, and leaves one open, which may be unreachable."""
        self.budget -= 1
        makers = [self.conditional_exit] * (3 if place.exits else 2 if place.end else 0)
        if self.budget >= 0 and place.depth < 4:
            makers += [self.selection, self.switch, self.loop] * 2
        if makers:
            self.pick(*makers)(place)
        self.fill()

    def region(self, label, place):
        self.label(label)
        self.fill()
        for _ in range(self.pick(0, 1, 1, 2)):
            self.construct(place)
        if place.may_return and self.chance(0.05):
            self.finish()
        else:
            self.emit("Branch", self.pick(*place.exits, *[place.end] * 6))

    def conditional_exit(self, place):
        onward = self.new_id()
        self.branch(self.condition(), self.pick(*place.exits, place.end), onward)
        self.label(onward)

    def selection(self, place):
        merge, arms = self.new_id(), [self.new_id() for _ in range(self.pick(1, 2))]
        other = arms[1] if len(arms) > 1 else self.pick(merge, merge, merge, *place.exits)
        condition = self.condition()
        self.emit("SelectionMerge", merge, self.pick("None", "None", "Flatten"))
        self.branch(condition, arms[0], other)
        for arm in arms:
            self.region(arm, replace(place, end=merge, depth=place.depth + 1))
        self.label(merge)

    def switch(self, place):
        merge, cases = self.new_id(), [self.new_id() for _ in range(self.rng.randint(1, 3))]
        default = self.pick(merge, *cases)
        literals, targets = self.rng.sample(range(4), 4), []
        for case in cases:
            if case != default or self.chance(0.3):
                targets += [str(literals.pop()), case]
        if self.chance(0.3):
            targets += [str(literals.pop()), self.pick(merge, targets[-1] if targets else merge)]
        selector = self.masked(3)
        self.emit("SelectionMerge", merge, "None")
        self.emit("Switch", selector, default, *targets)
        converged, self.converged = self.converged, False
        exits = (*(label for label in place.exits if label in self.loop_exits), merge)
        for case, following in zip(cases, [*cases[1:], merge]):
            end = following if self.chance(0.5) else merge
            self.region(case, Place(end, exits, place.may_return, place.depth + 1))
        self.converged = converged
        self.label(merge)

    def loop(self, place):
        """The header counts the trips, and either it or the back edge's block tests the count."""
        header, body, next_trip, merge = (self.new_id() for _ in range(4))
        counter, limit = self.variable(), self.masked(MOST_TRIPS)
        self.loop_exits += [merge, next_trip]
        self.emit("Store", counter, "%n0")
        self.emit("Branch", header)
        self.label(header)
        self.fill()
        goes_on = self.make("ULessThanEqual", "%bool", self.count_up(counter), limit)
        hint = self.pick("None", "None", "Unroll")
        form = self.pick("single block", *["test first", "test last"] * 3, "once")
        if form == "single block":
            self.emit("LoopMerge", merge, header, hint)
            self.emit("BranchConditional", goes_on, header, merge)
            self.label(merge)
            return
        tests_too = self.chance(0.3) and self.condition()
        self.emit("LoopMerge", merge, next_trip, hint)
        if form == "test first":
            self.emit("BranchConditional", goes_on, body, merge)
        elif tests_too:
            self.branch(tests_too, body, self.pick(merge, next_trip))
        else:
            self.emit("Branch", body)
        self.region(body, Place(next_trip, (merge, next_trip), place.may_return, place.depth + 1))
        self.label(next_trip)
        self.fill()
        if self.chance(0.2):
            self.construct(Place(may_return=False, depth=place.depth + 2))
        if form == "test first" and self.chance(0.7):
            self.emit("Branch", header)
        else:
            again = {"test last": goes_on, "once": "%false"}.get(form) or self.condition()
            self.emit("BranchConditional", again, header, merge)
        self.label(merge)


class Unstructured(Blocks):
    """Any block may branch to any other. A branch to an earlier one uses fuel, so all paths end."""

    def generate(self, size):
        labels = [self.new_id() for _ in range(size + 1)]
        self.fuel = self.variable()
        self.start()
        self.emit("Store", self.fuel, "%n0")
        entry, blocks = self.lines, {}
        edges = {None: self.leave([], labels)}
        for index, label in enumerate(labels):
            blocks[label] = self.lines = []
            self.label(label)
            self.fill()
            edges[label] = []
            if label == labels[-1] or self.chance(0.05):
                self.finish()
            else:
                edges[label] = self.leave(labels[: index + 1], labels[index + 1 :])
        self.lines = entry + [line for label in reachable(edges)[1:] for line in blocks[label]]

    def has_fuel(self):
        return self.make("ULessThan", "%bool", self.count_up(self.fuel), f"%n{MOST_BACKWARD_JUMPS}")

    def leave(self, earlier, later):
        """Ends the block, and returns its targets."""
        onward = self.pick(later[0], later[0], *later[:4])
        other = self.pick(*[label for label in earlier[-5:] + later[:4] if label != onward], None)
        if not other or self.chance(0.15):
            self.emit("Branch", onward)
            return [onward]
        if self.chance(0.25):
            targets = [other, self.pick(*earlier, *later), onward]
            selector = self.masked(3)
            if set(targets) & set(earlier):
                selector = self.make("Select", "%uint", self.has_fuel(), selector, "%n9")
            self.emit("Switch", selector, onward, *(f"{n} {t}" for n, t in enumerate(targets)))
            return targets
        condition = self.condition()
        if other in earlier and condition != "%false":
            condition = self.make("LogicalAnd", "%bool", condition, self.has_fuel())
        self.emit("BranchConditional", condition, other, onward)
        return [other, onward]


def reachable(edges):
    """The blocks that the entry, None, reaches, in an order that has dominators first."""
    found = [None]
    for label in found:
        found += [target for target in dict.fromkeys(edges[label]) if target not in found]
    return found


def generate(seed, traits, number, scale=1):
    """The function of one program. Its size grows with `scale`."""
    rng = random.Random(seed)
    graph = (Unstructured if traits.is_kernel else Structured)(rng, traits, number)
    graph.generate(scale * rng.choice([6, 9, 12, 16]))
    return graph.function()
