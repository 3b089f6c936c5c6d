"""PDFs for tests, drawn line by line."""

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

SCAN = "scan"


def body(*lines, left=72, top=700):
    """Lines one under another. An empty one leaves a gap."""
    return [(left, top - 14 * row, line) for row, line in enumerate(lines) if line]


def write_pdf(path, pages, turned=False, **options):
    """A page is SCAN, or a list of (x, y, text), perhaps with a font and a size after it."""
    canvas = Canvas(str(path), pagesize=(612, 792), **options)
    for page in pages:
        if turned:
            canvas.transform(0, 0.75, -0.75, 0, 612, 0)
        if page == SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 612, 792)
        for x, y, text, *font in () if page == SCAN else page:
            canvas.setFont(*font or ("Helvetica", 10))
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return path
