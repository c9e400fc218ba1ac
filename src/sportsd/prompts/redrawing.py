"""Draws the images of an event under the perturbations that change them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageChops, ImageColor, ImageOps

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.pitch import WIDTH, Point
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event
from sportsd.prompts.media import MissingMediaError, compute_media_digest
from sportsd.prompts.requests import ModelRequest
from sportsd.release_format import Scene, action_map

type Pixel = tuple[int, int]

_PITCH_ORIGIN = action_map.project_overhead(Point(0, 0))
_CENTRE_ROW = round(action_map.project_overhead(Point(0, WIDTH / 2))[1])
_MAP_WIDTH, _MAP_HEIGHT = action_map.MAP_SIZE
_LEGEND_HEIGHT = 26
_LEGEND_BOX = (0, 0, _MAP_WIDTH, _LEGEND_HEIGHT)
# Both boxes are symmetric about the pitch's long axis. A frame's caption is in the lower right corner, outside them.
_CAPTION_LEFT, _CAPTION_TOP = _MAP_WIDTH - 160, _MAP_HEIGHT - 20
_MIRRORED_BOXES = (
    (0, _LEGEND_HEIGHT, _CAPTION_LEFT, 2 * _CENTRE_ROW + 1 - _LEGEND_HEIGHT),
    (_CAPTION_LEFT, 2 * _CENTRE_ROW + 1 - _CAPTION_TOP, _MAP_WIDTH, _CAPTION_TOP),
)


def redraw_request(request: ModelRequest, perturbation: str, directory: Path) -> ModelRequest:
    """Return `request`, whose event is perturbed, with images to match. Only the map has letters.

    An image is drawn once, into `directory`, so that another version of Pillow cannot invalidate a saved reply.
    """

    def get_redrawn_path(path: Path, draw: Callable[[Image.Image], Image.Image], *inputs: object) -> Path:
        digest = compute_digest([compute_media_digest(path), *inputs])[:32]
        redrawn_path = directory / perturbation / f"{digest}{path.suffix}"
        if not redrawn_path.exists():
            original, image_format = _read_image(path)
            with write_file_atomically(redrawn_path) as temporary_path:
                draw(original).save(temporary_path, image_format, quality=90, compress_level=3)
        return redrawn_path

    *frame_paths, map_path = request.image_paths
    is_mirrored = perturbation == "mirror"
    if is_mirrored:
        frame_paths = [get_redrawn_path(path, _mirror_frame) for path in frame_paths]
    scene = _create_scene(request.event, is_mirrored=is_mirrored)

    def draw_map(original: Image.Image) -> Image.Image:
        if original.size != action_map.MAP_SIZE:
            return action_map.draw_action_map(scene)
        visible_area = _extract_visible_area(original)
        visible_area = [_mirror_point(vertex) for vertex in visible_area] if is_mirrored else visible_area
        image = action_map.draw_action_map(replace(scene, visible_area=tuple(visible_area)))
        # The release may have an earlier version's legend.
        image.paste(original.crop(_LEGEND_BOX))
        return image

    positions = [scene.actor, scene.teammates, scene.opponents, scene.keeper]
    return replace(request, image_paths=(*frame_paths, get_redrawn_path(map_path, draw_map, positions)))


def _read_image(path: Path) -> tuple[Image.Image, str | None]:
    try:
        with Image.open(path) as image:
            return image.convert("RGB"), image.format
    except (OSError, Image.DecompressionBombError) as error:
        raise MissingMediaError(f"{path} cannot be decoded ({error})") from error


def _create_scene(event: Event, *, is_mirrored: bool) -> Scene:
    variables = event.template_variables
    if variables["pitch_x"] is None or variables["pitch_y"] is None:
        raise SportsdError(
            f"{event.id} has no position for the ball, so its map cannot be redrawn. "
            "Leave such events out with --where 'pitch_x is not null'."
        )
    keeper, own_keeper = variables["keeper"], event.own_keeper
    return Scene(
        actor=Point(variables["pitch_x"], variables["pitch_y"]),
        teammates={player["action"]: Point(player["x"], player["y"]) for player in variables["teammates"]},
        opponents=tuple(Point(**player) for player in variables["opponents"]),
        keeper=keeper and Point(**keeper),
        own_keeper=_mirror_point(own_keeper) if own_keeper and is_mirrored else own_keeper,
    )


def _mirror_point(point: Point) -> Point:
    return Point(point.x, WIDTH - point.y)


def _mirror_frame(frame: Image.Image) -> Image.Image:
    """Swap the wings. A camera's frame, flipped horizontally, shows the mirrored play from the other touchline."""
    if frame.size != action_map.MAP_SIZE:
        return ImageOps.mirror(frame)
    for box in _MIRRORED_BOXES:
        frame.paste(ImageOps.flip(frame.crop(box)), box)
    return frame


def _extract_visible_area(original_map: Image.Image) -> list[Point]:
    """A release holds the camera's polygon only as the map's shading. It is the convex hull of the lit grass."""
    top, (width, height) = _LEGEND_HEIGHT, action_map.MAP_SIZE
    pitch = original_map.crop((0, top, width, height))
    if not _select_colour(pitch, action_map.HIDDEN_GRASS_COLOUR).getbbox():
        return []
    mask = _select_colour(pitch, action_map.GRASS_COLOUR).tobytes()
    rows = (mask[start : start + width] for start in range(0, len(mask), width))
    pixels = [(x, y) for y, row in enumerate(rows, top) if 255 in row for x in (row.index(255), row.rindex(255))]
    (left, bottom), scale = _PITCH_ORIGIN, action_map.PIXELS_PER_METRE
    return [Point((x - left) / scale, (bottom - y) / scale) for x, y in _compute_convex_hull(pixels)]


def _select_colour(image: Image.Image, colour: str) -> Image.Image:
    """Return a mask that is 255 where `image` has exactly `colour`."""
    tables = ([255 * (value == target) for value in range(256)] for target in ImageColor.getrgb(colour))
    red, green, blue = (band.point(table) for band, table in zip(image.split(), tables, strict=True))
    return ImageChops.darker(ImageChops.darker(red, green), blue)


def _compute_convex_hull(pixels: Sequence[Pixel]) -> list[Pixel]:
    """Andrew's monotone chain. SciPy has one, but is not a dependency of the `run` extra."""

    def compute_chain(ordered_pixels: Iterable[Pixel]) -> list[Pixel]:
        chain: list[Pixel] = []
        for x, y in ordered_pixels:
            while len(chain) > 1:
                (x0, y0), (x1, y1) = chain[-2:]
                if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                    break
                chain.pop()
            chain.append((x, y))
        return chain[:-1]

    return compute_chain(sorted(pixels)) + compute_chain(sorted(pixels, reverse=True))
