// Evaluated in a page: describes each figure that is broken across lines or cannot be read whole.
() => {
  // In a sentence, a line may end between a number and its unit. In a tile or a column it may not.
  const IN_SENTENCE = /[+−-]?\p{Sc}\d[\d,.]*[kMB]?|[+−-]?\b\d[\d,.]*%|\b\d{1,3}(,\d{3})+\b/gu;
  const ALONE = /(≈\s)?[+−-]?\p{Sc}?\d[\d,.]*([kMB%]|\s[KMGTP]iB)?/gu;
  const SLACK = 1;

  const leaves = (rect, box) => rect.left < box.left - SLACK || rect.right > box.right + SLACK;

  function fault(range, element) {
    const rects = [...range.getClientRects()].filter((rect) => rect.width > 0);
    const whole = range.getBoundingClientRect();
    if (rects.some((rect) => rect.top >= rects[0].bottom - rect.height / 2)) {
      return "is wrapped";
    }
    for (let parent = element; parent; parent = parent.parentElement) {
      const { overflowX } = getComputedStyle(parent);
      // The lineage is a picture that the reader pans; its figures must fit their own boxes.
      if (parent.matches(".lineage > svg")) {
        return null;
      }
      const holds = overflowX !== "visible" || parent.matches("td, th, .stats > *, .panel, body");
      if (holds && leaves(whole, parent.getBoundingClientRect())) {
        return "is cut";
      }
    }
    return null;
  }

  function isForScreenReaders(element) {
    return element && (getComputedStyle(element).clipPath !== "none" || isForScreenReaders(element.parentElement));
  }

  const faults = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const element = text.parentElement;
    if (!/\d/.test(text.data) || element.closest("code, textarea") || !element.checkVisibility() || isForScreenReaders(element)) {
      continue;
    }
    for (const match of text.data.matchAll(element.closest(".figure, .number, .amount") ? ALONE : IN_SENTENCE)) {
      const range = document.createRange();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      const found = fault(range, element);
      if (found) {
        faults.push(`${match[0]} ${found} in #${element.closest("[id]")?.id}`);
      }
    }
  }
  return faults;
}
