"""A model's themes, and where it puts each failure. A reply that loses or invents one is not used."""

from jurybox_generator.asking import Shape

MOST_THEMES = 8
OTHER = 0
_LONGEST = {"name": 100, "description": 600, "fix": 600}


class Placement(Shape):
    failure: int
    theme: int


class Placements(Shape):
    placements: list[Placement]

    def fault(self, failures: int, themes: int) -> str | None:
        if sorted(each.failure for each in self.placements) != list(range(1, failures + 1)):
            return "The reply does not place each failure exactly once."
        if not all(OTHER <= each.theme <= themes for each in self.placements):
            return "The reply names a theme that does not exist."
        return None

    def in_order(self) -> list[int]:
        """Each failure's theme."""
        return [each.theme for each in sorted(self.placements, key=lambda each: each.failure)]


class NamedTheme(Shape):
    name: str
    description: str
    fix: str


class Naming(Shape):
    themes: list[NamedTheme]
    placements: list[Placement]

    @property
    def placed(self) -> Placements:
        return Placements(placements=self.placements)

    def fault(self, failures: int) -> str | None:
        if not len({theme.name.casefold() for theme in self.themes}) == len(self.themes) <= MOST_THEMES:
            return f"The reply does not have at most {MOST_THEMES} themes with different names."
        if not all(0 < len(getattr(it, key)) <= most for it in self.themes for key, most in _LONGEST.items()):
            return "A theme's name, description or fix is empty or too long."
        return self.placed.fault(failures, len(self.themes))
