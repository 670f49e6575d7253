/** Right and bottom are beyond it. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const MOST_BOXES = 8;
/** One more message costs about as much as sending so many more pixels. */
const CHEAP_AREA = 4096;

const areaOf = ({ left, top, right, bottom }: Box): number => (right - left) * (bottom - top);
const union = (a: Box, b: Box): Box => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** Adds a box to a few that cover what has changed. It joins another where little lies between them, or there is no room. */
export function addDamage(boxes: Box[], box: Box): void {
  let [nearest, least] = [-1, Infinity];
  for (const [index, other] of boxes.entries()) {
    const waste = areaOf(union(box, other)) - areaOf(box) - areaOf(other);
    if (waste < least) [nearest, least] = [index, waste];
  }
  if (least > CHEAP_AREA && boxes.length < MOST_BOXES) boxes.push(box);
  else addDamage(boxes, union(box, boxes.splice(nearest, 1)[0]));
}
