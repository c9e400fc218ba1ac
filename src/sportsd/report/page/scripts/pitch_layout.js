// Lays out the pitch of one event: the part to show, the letters and the arrows. Distances are in pixels unless named otherwise.

const PITCH_PADDING_METRES = 5;
const MIN_PITCH_SPAN_METRES = 30;
const [MIN_PITCH_ASPECT_RATIO, MAX_PITCH_ASPECT_RATIO] = [0.62, 1.15];
const PITCH_FOOTER_HEIGHT = 20;
const LETTER_RADIUS = data.pitch.letterRadius;
const MARKER_RADIUS = 6;
const LETTER_OFFSETS = [22, 30, 40, 52, 66, 82, 100];
const LETTER_ANGLE_COUNT = 16;

const getDistance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function getDistanceToSegment(point, [start, end]) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const share = Math.min(1, Math.max(0, ((point.x - start.x) * dx + (point.y - start.y) * dy) / (dx * dx + dy * dy || 1)));
  return getDistance(point, { x: start.x + share * dx, y: start.y + share * dy });
}

// The range of `span` metres around [low, high], moved inside the padded pitch as far as it fits.
function centreRange([low, high], span, pitchSize) {
  const [minimum, maximum] = [Math.min(low, -PITCH_PADDING_METRES), Math.max(high, pitchSize + PITCH_PADDING_METRES)];
  const start = span >= maximum - minimum ? (minimum + maximum - span) / 2 : Math.min(Math.max((low + high - span) / 2, minimum), maximum - span);
  return [start, start + span];
}

// The view that holds `points`, with one scale for both axes.
function fitPitchView(points, width) {
  const getRange = (axis) => [
    Math.min(...points.map((point) => point[axis])) - PITCH_PADDING_METRES, Math.max(...points.map((point) => point[axis])) + PITCH_PADDING_METRES,
  ];
  const [xRange, yRange] = [getRange("x"), getRange("y")];
  const xSpan = Math.max(MIN_PITCH_SPAN_METRES, xRange[1] - xRange[0], (yRange[1] - yRange[0]) / MAX_PITCH_ASPECT_RATIO);
  const ySpan = Math.max(yRange[1] - yRange[0], xSpan * MIN_PITCH_ASPECT_RATIO);
  const pixelsPerMetre = width / xSpan;
  const [xDomain, yDomain] = [centreRange(xRange, xSpan, data.pitch.length), centreRange(yRange, ySpan, data.pitch.width)];
  const height = ySpan * pixelsPerMetre;
  return {
    xDomain,
    yDomain: [yDomain[0] - PITCH_FOOTER_HEIGHT / pixelsPerMetre, yDomain[1]],
    width,
    height,
    toPixels: ({ x, y }) => ({ x: (x - xDomain[0]) * pixelsPerMetre, y: (y - yDomain[0]) * pixelsPerMetre }),
    toMetres: ({ x, y }) => ({ x: xDomain[0] + x / pixelsPerMetre, y: yDomain[0] + y / pixelsPerMetre }),
  };
}

// A letter stands on its player, unless it would cover another letter or player. It then takes the nearest free
// position that is off the arrows, with a line to its player. In a crowd that has none, it covers as little as it can.
function positionLetters(players, arrows, view) {
  const segments = arrows.map((arrow) => [arrow, { x: arrow.x2, y: arrow.y2 }].map(view.toPixels));
  const markers = players.map((player) => ({ ...view.toPixels(player), player }));
  const letters = [];
  const offsets = [{ x: 0, y: 0 }, ...LETTER_OFFSETS.flatMap((distance) => Array.from({ length: LETTER_ANGLE_COUNT }, (_, index) => {
    const angle = (2 * Math.PI * index) / LETTER_ANGLE_COUNT;
    return { x: distance * Math.sin(angle), y: distance * Math.cos(angle) };
  }))];
  const isInView = ({ x, y }) => Math.min(x, y, view.width - x, view.height - y) >= LETTER_RADIUS;
  for (const marker of markers.filter(({ player }) => player.action)) {
    const countOverlaps = (point) => markers.filter((other) => other !== marker && getDistance(point, other) < LETTER_RADIUS + MARKER_RADIUS).length
      + (getDistance(point, marker) > 0 && segments.some((segment) => getDistanceToSegment(point, segment) < LETTER_RADIUS + MARKER_RADIUS));
    const candidates = offsets.map(({ x, y }) => ({ x: marker.x + x, y: marker.y + y }))
      .filter((point) => isInView(point) && letters.every((letter) => getDistance(point, letter) >= 2 * LETTER_RADIUS + 4));
    const [point = marker] = candidates.toSorted((a, b) => countOverlaps(a) - countOverlaps(b));
    letters.push({ x: point.x, y: point.y, player: marker.player });
  }
  return letters.map(({ player, ...point }) => ({ ...player, ...view.toMetres(point), x2: player.x, y2: player.y }));
}

// The arrow of a pass stops short of the teammate's letter. Arrows to one target run side by side.
function positionArrows(ball, arrows, view) {
  return arrows.map((arrow) => {
    const [start, end] = [view.toPixels(ball), view.toPixels(arrow)];
    const length = getDistance(start, end) || 1;
    const direction = { x: (end.x - start.x) / length, y: (end.y - start.y) / length };
    const parallelArrows = arrows.filter((other) => other.action === arrow.action);
    const sideOffset = 7 * (parallelArrows.indexOf(arrow) - (parallelArrows.length - 1) / 2);
    const getPoint = (distance) => view.toMetres({
      x: start.x + direction.x * distance - direction.y * sideOffset, y: start.y + direction.y * distance + direction.x * sideOffset,
    });
    const tail = getPoint(0);
    const angle = 90 - (Math.atan2(direction.y, direction.x) * 180) / Math.PI;
    return { kind: arrow.kind, action: arrow.action, ...getPoint(Math.max(length / 2, length - (arrow.role ? LETTER_RADIUS + 9 : 3))), x2: tail.x, y2: tail.y, angle };
  });
}

// Fills the datasets of the chart "positions". `focusPoints` must be in view.
function layOutEventPitch(spec, outerWidth, { ball, players, arrows, offsideLine, focusPoints }) {
  const view = fitPitchView(focusPoints, outerWidth - 2 * spec.padding);
  spec.datasets.arrows = ball ? positionArrows(ball, arrows, view) : [];
  spec.datasets.letters = positionLetters(players, spec.datasets.arrows, view);
  const offsideShare = view.toPixels({ x: offsideLine, y: 0 }).x / view.width;
  const isLineInView = offsideLine != null && offsideShare > 0 && offsideShare < 1;
  spec.datasets.offside = isLineInView ? [{ x: offsideLine, align: offsideShare > 0.85 ? "right" : offsideShare < 0.15 ? "left" : "center" }] : [];
  spec.config.legend.layout = { bottom: { direction: "vertical", margin: 4 } };
  spec.height = view.height + PITCH_FOOTER_HEIGHT;
  for (const { encoding } of spec.layer) {
    if (encoding?.x?.scale) encoding.x.scale.domain = view.xDomain;
    if (encoding?.y?.scale) encoding.y.scale.domain = view.yDomain;
  }
}
