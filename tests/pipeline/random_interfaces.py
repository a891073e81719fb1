"""Random declarations for what passes between two stages."""

from dataclasses import dataclass, field, replace

from assembly import elements, is_leaf, part, scalar_paths, vector


@dataclass
class Varying:
    kind: object
    location: int
    component: int = 0
    rate: str = ""  # Patch or PerPrimitiveEXT
    interpolation: tuple = ()
    members: list = field(default_factory=list)  # of a block: the Varying for each
    is_relaxed: bool = False

    def decorations(self, interpolated):
        place = [] if self.members else [f"Location {self.location}"]
        place += [f"Component {self.component}"] if self.component else []
        place += ["RelaxedPrecision"] if self.is_relaxed else []
        return [*place, *filter(None, [self.rate]), *(self.interpolation if interpolated else ())]


def scalars_of(kind):
    return {part(kind, path) for path in scalar_paths(kind)}


def location_count(kind):
    if is_leaf(kind):
        return 2 if len(elements(kind)) > 2 and kind[1] in ("f64", "i64") else 1
    return sum(map(location_count, elements(kind)))


def is_wide_aggregate(varying):
    return scalars_of(varying.kind) & {"f64", "i64"} and not is_leaf(varying.kind)


class InterfaceMaker:
    def __init__(self, rng, scalars):
        self.rng, self.scalars = rng, scalars
        self.location = 0

    def leaf(self):
        return vector(self.rng.choice(self.scalars), self.rng.randint(1, 4))

    def kind(self, depth=0):
        rng = self.rng
        roll = rng.random() if depth < 2 else 1
        if roll < 0.17:
            return ("array", self.kind(depth + 1), rng.randint(1, 3))
        if roll < 0.25:
            return ("matrix", vector("f32", rng.randint(2, 4)), rng.randint(2, 3))
        if roll < 0.32:
            members = tuple(self.kind(depth + 1) for _ in range(rng.randint(1, 3)))
            return ("struct", rng.getrandbits(32), members)
        return self.leaf()

    def place(self, kind, rate):
        rng = self.rng
        interpolation = ("Flat",)
        if scalars_of(kind) <= {"f32", "f16"}:
            choices = [(), (), (), ("Flat",), ("NoPerspective",), ("Centroid",), ("Sample",)]
            interpolation = rng.choice([*choices, ("NoPerspective", "Centroid")])
        self.location += rng.random() < 0.15
        varying = Varying(kind, self.location, 0, rate, interpolation)
        varying.is_relaxed = is_leaf(kind) and scalars_of(kind) == {"f32"} and rng.random() < 0.2
        self.location += location_count(kind)
        return varying

    def block(self, rate):
        members = [self.place(self.kind(1), rate) for _ in range(self.rng.randint(1, 4))]
        self.rng.shuffle(members)
        kind = ("struct", self.rng.getrandbits(32), tuple(member.kind for member in members))
        return Varying(kind, 0, rate=rate, members=members)

    def sharing(self, rate):
        """Two variables in one location."""
        scalar, split = self.rng.choice(["f32", "i32"]), self.rng.randint(1, 3)
        first = self.place(vector(scalar, self.rng.randint(1, split)), rate)
        lanes = self.rng.randint(1, 4 - split)
        return [first, replace(first, kind=vector(scalar, lanes), component=split)]

    def varyings(self, other_rate, most_locations):
        rng, result = self.rng, []
        for _ in range(rng.randint(1, 9)):
            rate = other_rate if rng.random() < 0.3 else ""
            roll, start = rng.random(), self.location
            if roll < 0.15:
                more = [self.block(rate)]
            elif roll < 0.27:
                more = self.sharing(rate)
            else:
                more = [self.place(self.kind(), rate)]
            if self.location <= most_locations:
                result += more
            else:
                self.location = start
        return result

    def attributes(self):
        result = []
        for _ in range(self.rng.randint(1, 4)):
            kind = self.kind(1)
            if kind[0] != "struct" and self.location + location_count(kind) < 15:
                result.append(self.place(kind, ""))
        return result


def as_declared_by_consumer(rng, varyings):
    """Some are left out, shortened, or declared element by element."""
    result = []
    for varying in varyings:
        kind, roll = varying.kind, rng.random()
        if roll < 0.15:
            continue
        if roll < 0.25 and kind[0] == "vector":
            result.append(replace(varying, kind=vector(kind[1], max(2, kind[2] - 1))))
        elif roll < 0.3 and kind[0] == "array" and is_leaf(kind[1]):
            step = location_count(kind[1])
            places = range(varying.location, varying.location + kind[2] * step, step)
            result += [replace(varying, kind=kind[1], location=place) for place in places]
        else:
            result.append(varying)
    return result
