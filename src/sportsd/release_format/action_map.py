"""Draw a scene from above. An image shows positions only: no name, value, choice or outcome."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sportsd.core.pitch import LENGTH, WIDTH, Point, get_pitch_markings
from sportsd.release_format.label_layout import ACTOR_RADIUS, LABEL_RADIUS, MARKER_RADIUS, compute_label_centres
from sportsd.release_format.layout import MAP_NAME
from sportsd.release_format.records import Scene

type Projection = Callable[[Point], tuple[float, float]]

MAP_SIZE = (904, 608)
PIXELS_PER_METRE = 8
GRASS_COLOUR, HIDDEN_GRASS_COLOUR, LINE_COLOUR = "#2f7d46", "#24502f", "#d5e8d9"
ACTOR_COLOUR, TEAMMATE_COLOUR, OPPONENT_COLOUR, KEEPER_COLOUR = "#ffd23f", "#1c5fd4", "#e0483b", "#111111"
OWN_KEEPER_COLOUR = "#5fe3ff"
_SUPERSAMPLING = 4
_LEGEND_HEIGHT = 26


def draw_action_map(scene: Scene) -> Image.Image:
    """The scene with a letter beside each teammate."""
    return draw_frame(
        scene.actor,
        scene.visible_area,
        teammates=scene.teammates.values(),
        opponents=scene.opponents,
        keeper=scene.keeper,
        own_keeper=scene.own_keeper,
        labels=scene.teammates.items(),
    )


def draw_frame(
    ball: Point,
    visible_area: Sequence[Point],
    *,
    teammates: Iterable[Point],
    opponents: Iterable[Point],
    keeper: Point | None,
    own_keeper: Point | None = None,
    labels: Iterable[tuple[str, Point]] = (),
    actor_colour: str = ACTOR_COLOUR,
    caption: str = "",
) -> Image.Image:
    """One moment in the style of the map. `actor_colour` is the colour of the player at `ball`."""
    background, hidden_background = _draw_background(GRASS_COLOUR), _draw_background(HIDDEN_GRASS_COLOUR)
    if len(visible_area) > 2:
        mask = Image.new("1", MAP_SIZE)
        ImageDraw.Draw(mask).polygon([project_overhead(vertex) for vertex in visible_area], 1)
        image = Image.composite(background, hidden_background, mask)
    else:
        image = background.copy()
    actor = complex(*project_overhead(ball))
    players = [
        *((OPPONENT_COLOUR, position) for position in opponents),
        *([(KEEPER_COLOUR, keeper)] if keeper else []),
        *((OWN_KEEPER_COLOUR if position == own_keeper else TEAMMATE_COLOUR, position) for position in teammates),
    ]
    markers = [(colour, complex(*project_overhead(position))) for colour, position in players]
    labelled = {letter: complex(*project_overhead(position)) for letter, position in labels}
    centres = compute_label_centres(
        labelled,
        [actor, *(marker for colour, marker in markers if colour in (OPPONENT_COLOUR, KEEPER_COLOUR))],
        complex(LABEL_RADIUS + 1, _LEGEND_HEIGHT + LABEL_RADIUS),
        complex(MAP_SIZE[0] - LABEL_RADIUS - 1, MAP_SIZE[1] - LABEL_RADIUS - 1),
    )
    draw = ImageDraw.Draw(image)
    draw.text((MAP_SIZE[0] - 32, MAP_SIZE[1] - 12), caption, "white", _load_legend_font(), anchor="rm")
    for letter, centre in centres.items():
        draw.line([(point.real, point.imag) for point in (labelled[letter], centre)], "white", width=2)
    for colour, marker in markers:
        _paste_sprite(image, _draw_marker(colour), marker)
    _paste_sprite(image, _draw_actor(OWN_KEEPER_COLOUR if ball == own_keeper else actor_colour), actor)
    for letter, centre in centres.items():
        _paste_sprite(image, _draw_label(letter), centre)
    return image


def write_media(directory: Path, action_map: Image.Image, frames: Iterable[Image.Image]) -> None:
    """Write an event's `anon_map.png` and `frames/frame_NN.jpg`, oldest frame first."""
    (directory / "frames").mkdir(parents=True)
    action_map.save(directory / MAP_NAME, compress_level=3)
    for index, frame in enumerate(frames):
        frame.save(directory / "frames" / f"frame_{index:02}.jpg", quality=80)


def project_overhead(position: Point) -> tuple[float, float]:
    """The pixel of a position on the map."""
    return (
        MAP_SIZE[0] / 2 + (position.x - LENGTH / 2) * PIXELS_PER_METRE,
        MAP_SIZE[1] / 2 + 8 - (position.y - WIDTH / 2) * PIXELS_PER_METRE,
    )


def draw_markings(draw: ImageDraw.ImageDraw, project: Projection) -> None:
    for line in get_pitch_markings():
        draw.line([project(Point(*vertex)) for vertex in line], LINE_COLOUR, width=2)


@cache
def _draw_background(grass_colour: str) -> Image.Image:
    image = Image.new("RGB", MAP_SIZE, grass_colour)
    draw, font, y = ImageDraw.Draw(image), _load_legend_font(), _LEGEND_HEIGHT / 2
    draw_markings(draw, project_overhead)
    draw.rectangle((0, 0, MAP_SIZE[0], _LEGEND_HEIGHT - 1), "#e9efe9")
    x = 18.0
    for sprite, caption in (
        (_draw_actor(ACTOR_COLOUR), "player with the ball"),
        (_draw_marker(TEAMMATE_COLOUR), "teammate"),
        (_draw_marker(OWN_KEEPER_COLOUR), "own keeper"),
        (_draw_marker(OPPONENT_COLOUR), "opponent"),
        (_draw_marker(KEEPER_COLOUR), "opposing keeper"),
        (Image.new("RGBA", (16, 16), HIDDEN_GRASS_COLOUR), "out of view"),
    ):
        _paste_sprite(image, sprite, complex(x, y))
        draw.text((x + 14, y), caption, "black", font, anchor="lm")
        x += font.getlength(caption) + 36
    tip = MAP_SIZE[0] - 12
    draw.text((tip - 78, y), "attack", "black", font, anchor="rm")
    draw.line([(tip - 70, y), (tip - 10, y)], "black", width=3)
    draw.polygon([(tip, y), (tip - 14, y - 7), (tip - 14, y + 7)], "black")
    return image


@cache
def _load_legend_font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(15)


@cache
def _draw_marker(colour: str) -> Image.Image:
    return _draw_discs((MARKER_RADIUS, "white"), (MARKER_RADIUS - 1.25, colour))


@cache
def _draw_actor(colour: str) -> Image.Image:
    return _draw_discs(
        (ACTOR_RADIUS, "black"), (ACTOR_RADIUS - 1, ACTOR_COLOUR), (6, colour), (4, "black"), (3, "white")
    )


@cache
def _draw_label(letter: str) -> Image.Image:
    sprite = _draw_discs((LABEL_RADIUS, TEAMMATE_COLOUR), (LABEL_RADIUS - 1.5, "white"))
    font = ImageFont.load_default(17)
    ImageDraw.Draw(sprite).text((LABEL_RADIUS, LABEL_RADIUS), letter, "black", font, anchor="mm", stroke_width=0.4)
    return sprite


def _draw_discs(*discs: tuple[float, str]) -> Image.Image:
    """Concentric discs of (radius, colour), the largest first. Pillow does not antialias shapes, so this downscales."""
    centre = discs[0][0] * _SUPERSAMPLING
    sprite = Image.new("RGBA", (round(2 * centre), round(2 * centre)))
    for radius, colour in discs:
        ImageDraw.Draw(sprite).circle((centre - 0.5, centre - 0.5), radius * _SUPERSAMPLING - 0.5, colour)
    return sprite.reduce(_SUPERSAMPLING)


def _paste_sprite(image: Image.Image, sprite: Image.Image, centre: complex) -> None:
    image.paste(sprite, (round(centre.real - sprite.width / 2), round(centre.imag - sprite.height / 2)), sprite)
