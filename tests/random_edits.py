"""Changes a scene at random, in the preview and in its file by turns, and checks where every change ends up.

The truth is kept apart from the product: each effect is an object here, and has a `glow` that no other has.
"""

import random
from dataclasses import dataclass, field
from itertools import count

import yaml


@dataclass(eq=False)
class Effect:
    name: str
    glow: int | None  # None until the file has it
    color: str | None = None  # in the file
    wanted: list[str] = field(default_factory=list)  # the colour that the page has given it, if any


@dataclass(eq=False)
class Shot:
    seed: int
    name: str  # of its one object
    in_file: list[Effect]
    changes: list[tuple] = field(default_factory=list)  # that the page has made to the list

    def shown(self):
        effects = list(self.in_file)
        for action, effect, before in self.changes:
            if action != "add":
                effects.remove(effect)
            if action != "remove":
                effects.insert(effects.index(before) if before else len(effects), effect)
        return effects


class Game:
    def __init__(self, seed):
        self.random, self.numbers, self.widths = random.Random(seed), count(1), count(32, 2)
        self.shots = [self.new_shot() for _ in range(2)]

    def new_effect(self):
        return Effect(self.random.choice(["door", "dissolve"]), next(self.numbers))

    def new_shot(self):
        return Shot(next(self.numbers), self.random.choice(["hero", "logo"]), [self.new_effect(), self.new_effect()])

    def new_color(self):
        return f"#{next(self.numbers):06x}"

    def text(self):
        lines = [f"size: {next(self.widths)}x48", "fps: 1", "shots:"]
        for shot in self.shots:
            lines += [f"- seed: {shot.seed}", "  duration: 1", "  objects:", f"    {shot.name}:", "      mesh: box"]
            lines += ["      effects:" + " []" * (not shot.in_file)]
            for one in shot.in_file:
                color = f', color: "{one.color}"' * bool(one.color)
                lines += [f"      - {one.name}: {{glow: {one.glow / 10}{color}}}  # number {one.glow}"]
        return "\n".join(lines) + "\n"

    def change_page(self, desk):
        shot = self.random.choice(self.shots)
        shown, listed = shot.shown(), f"shots.{self.shots.index(shot)}.objects.{shot.name}.effects"
        index, action = (
            self.random.randrange(len(shown) or 1),
            self.random.choice(["set"] * 3 + ["add", "move", "remove"]),
        )
        if not shown or (action == "add" and len(shown) < 4):
            shot.changes.append(("add", added := Effect(self.random.choice(["door", "dissolve"]), None), None))
            desk.add(listed, added.name)
        elif action == "move" and index and shown[index].glow and shown[index - 1].glow:
            shot.changes.append(("move", shown[index], shown[index - 1]))
            desk.move_up(f"{listed}.{index}")
        elif action == "remove" and shown[index].glow:
            shot.changes.append(("remove", shown[index], None))
            desk.remove(f"{listed}.{index}")
        else:
            shown[index].wanted = [self.new_color()]
            desk.set(f"{listed}.{index}.color", shown[index].wanted[0])

    def change_file(self, desk):
        """The page must name a change if, and only if, what it was made to has gone or has another colour now."""
        shot, action = self.random.choice(self.shots), self.random.randrange(7)
        effect, is_in_doubt = self.random.choice(shot.in_file or [None]), False
        if action == 0 and len(self.shots) < 4:
            self.shots.insert(self.random.randint(0, len(self.shots)), self.new_shot())
        elif action == 1:
            self.random.shuffle(self.shots)
        elif action == 2:
            self.random.shuffle(shot.in_file)
        elif action == 3:
            is_in_doubt = bool(shot.changes) or any(one.wanted for one in shot.in_file)
            shot.name, shot.changes = f"renamed{next(self.numbers)}", []
            for one in shot.in_file:
                one.wanted = []
        elif action == 4 and effect:
            kept = [change for change in shot.changes if effect not in change]
            is_in_doubt, shot.changes = bool(effect.wanted) or kept != shot.changes, kept
            shot.in_file.remove(effect)
        elif action == 5 and effect in shot.shown():
            is_in_doubt, effect.color, effect.wanted = bool(effect.wanted), self.new_color(), []
        elif len(shot.shown()) < 4:
            shot.in_file.insert(self.random.randint(0, len(shot.in_file)), self.new_effect())
        desk.write(self.text())
        assert bool(desk.troubles()) == is_in_doubt, desk.troubles()
        desk.drop_troubled()

    def save(self, desk):
        text = desk.save().decode()
        for shot, written in zip(self.shots, yaml.safe_load(text)["shots"], strict=True):
            shot.in_file, shot.changes = shot.shown(), []
            for one, entry in zip(shot.in_file, written["objects"][shot.name]["effects"], strict=True):
                one.color, one.wanted = [one.color, *one.wanted][-1], []
                given = {
                    key: value for key, value in (("glow", one.glow and one.glow / 10), ("color", one.color)) if value
                }
                assert entry == ({one.name: given} if given else one.name), text
                assert not one.glow or f"}}  # number {one.glow}\n" in text
                one.glow = one.glow or next(self.numbers)
        desk.write(self.text())


def play(open_desk, seed, steps):
    """`open_desk` takes the first text of the file."""
    game = Game(seed)
    desk = open_desk(game.text())
    for _ in range(steps):
        game.random.choices([game.change_page, game.change_file, game.save], [5, 4, 1])[0](desk)
    game.save(desk)
