const MARGIN_PX = 24;

/** `scrollIntoView` takes only elements, and the one that holds a match may be thousands of lines tall. */
export function scrollToRange(range: Range): void {
  let isInnermost = true;
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    if (getComputedStyle(box).overflowY !== 'auto') continue;
    const [match, frame] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    if (match.left < frame.left || match.right > frame.right) box.scrollLeft += match.left - frame.left - MARGIN_PX;
    if (box.scrollHeight <= box.clientHeight) continue;
    const [above, below] = [match.top - frame.top - MARGIN_PX, match.bottom - frame.bottom + MARGIN_PX];
    // The text's own box shows what leads up to the match. The page around it moves as little as it can.
    if (above < 0 || below > 0) box.scrollTop += isInnermost ? above - frame.height / 3 : Math.min(above, below);
    isInnermost = false;
  }
}
