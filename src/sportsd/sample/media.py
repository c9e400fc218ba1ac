"""Draw a sample event's action map, and frames that imitate a broadcast camera."""

from pathlib import Path

from PIL import Image, ImageDraw

from sportsd.core.pitch import Point
from sportsd.release_format import Scene, action_map

FRAME_SIZE = (640, 360)
METRES_PER_FRAME = 2.0
STANDS_COLOUR = "#1d2a24"


def draw_media(scene: Scene, directory: Path, *, n_frames: int, is_mirrored: bool) -> None:
    """Write `anon_map.png` and `frames/*.jpg`. The map always attacks rightwards; mirrored frames do not."""
    frames = [_draw_broadcast_frame(scene, remaining * METRES_PER_FRAME) for remaining in reversed(range(n_frames))]
    if is_mirrored:
        frames = [frame.transpose(Image.Transpose.FLIP_LEFT_RIGHT) for frame in frames]
    action_map.write_media(directory, action_map.draw_action_map(scene), frames)


def _draw_broadcast_frame(scene: Scene, offset: float) -> Image.Image:
    """A perspective view from the near touchline, with the ball `offset` metres before its position in `scene`."""
    attacker_xs = [position.x for position in (scene.actor, *scene.teammates.values())]
    camera_x = (min(attacker_xs) + max(attacker_xs)) / 2 - offset / 2

    def project(position: Point) -> tuple[float, float]:
        scale = 110 / (110 + position.y)
        return FRAME_SIZE[0] / 2 + (position.x - camera_x) * 10 * scale, 740 * scale - 395

    image = Image.new("RGB", FRAME_SIZE, action_map.GRASS_COLOUR)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, FRAME_SIZE[0], 40), STANDS_COLOUR)
    action_map.draw_markings(draw, project)
    players = [
        (scene.actor, offset, action_map.ACTOR_COLOUR),
        *((position, offset * 0.7, action_map.TEAMMATE_COLOUR) for position in scene.teammates.values()),
        *((position, offset * 0.4, action_map.OPPONENT_COLOUR) for position in scene.opponents),
        *([(scene.keeper, 0, action_map.KEEPER_COLOUR)] if scene.keeper else []),
    ]
    for position, player_offset, colour in sorted(players, key=lambda player: -player[0].y):
        x, y = project(Point(position.x - player_offset, position.y))
        draw.rounded_rectangle((x - 4, y - 17, x + 4, y), 3, colour, "black")
        draw.circle((x, y - 20), 3, action_map.LINE_COLOUR, "black")
    draw.circle(project(Point(scene.actor.x - offset + 1, scene.actor.y)), 3, "white", "black")
    return image
