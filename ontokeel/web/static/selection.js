// Tells where the selection lies in the element's text, in code points.
(event) => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0), text = event.currentTarget;
  const offset = (node, at) => {
    const before = new Range();
    before.selectNodeContents(text);
    if (before.comparePoint(node, at) < 0) return 0;
    if (before.comparePoint(node, at) === 0) before.setEnd(node, at);
    return [...before.toString()].length;
  };
  emit(offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset));
}
