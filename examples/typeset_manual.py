"""Typeset the example manual: python examples/typeset_manual.py

The K-200 is an invented aircraft. Needs reportlab.
"""

from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
    Paragraph,
)
from reportlab.platypus.tableofcontents import TableOfContents

TEXT = """
# 1 General
The K-200 is flown through an Electrical Flight Control System (EFCS). No cable runs from the
cockpit to the wings, and the crew feels no aerodynamic load.

The EFCS includes:
- two Elevator Aileron Computers (ELACs),
- three Spoiler Elevator Computers (SECs),
- two Flight Augmentation Computers (FACs).

Each side stick contains two transducer units and a takeover pushbutton. The transducer units send
the pilot's demand to the ELACs and to the SECs. Air data reaches the ELACs from the Air Data
Inertial Reference Units (ADIRUs).

This manual is for training only. It is not revised, and it gives no authority for work on an
aircraft. Always use the current maintenance data.

# 2 Pitch
Two elevators and a Trimmable Horizontal Stabilizer (THS) provide pitch control. The elevators are
hinged to the THS.

In normal operation ELAC 2 controls both elevators. If it fails, ELAC 1 takes over without any
action by the crew. Each elevator is driven by two hydraulic actuators, of which one is active
while the other is damped. The green hydraulic system powers the left elevator, and the yellow
hydraulic system powers the right elevator.

A screwjack moves the THS. Two hydraulic motors turn the screwjack through a differential gearbox.
The trim wheels are linked to the differential gearbox, so that the aircraft can be trimmed with
every computer switched off.

WARNING: KEEP CLEAR OF THE TAIL WHILE IT IS PRESSURIZED. THE HYDRAULIC MOTORS CAN TURN THE SCREWJACK
AT ANY TIME.

# 3 Roll
The ailerons and the outer spoilers provide roll control. ELAC 1 and 2 control the ailerons.
Each aileron is moved by two servo controls. A position transducer is installed on each servo
control, and reports the deflection to the ELACs.

SEC 1 commands spoilers 3 and 4. SEC 2 commands spoiler 5, and SEC 3 commands spoilers 1 and 2.
A spoiler whose computer has failed is held down by the airflow. The SECs do not control the
ailerons.

The Slat Flap Control Computer (SFCC) sends the flap position to SEC 1 and 2. The speed brake lever
also signals the SECs. After touchdown, SEC 1 transmits the spoiler status to the Braking and
Steering Control Unit (BSCU).

# 4 Yaw
The rudder is driven by three hydraulic actuators that work in parallel. The rudder pedals are
connected to the rudder quadrant.

The FACs perform these functions:
- yaw damping,
- turn coordination,
- rudder travel limitation.

FAC 1 controls the yaw damper actuator. Its movement is not felt at the pedals. An electric motor
drives the rudder trim unit, which is mounted in the fin.

# 5 Indication
Two Flight Control Data Concentrators (FCDCs) receive data from the ELACs and the SECs. The FCDCs
pass failure messages on to the Flight Warning Computers (FWCs).

The position of each surface is shown on the flight control page. A green symbol means that the
surface is available, and an amber one that it is not. After any amber indication, read the post
flight report before a computer is reset, since the reset clears the record of the fault.
"""

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=12, leading=17, spaceAfter=10)
ITEM = ParagraphStyle("item", BODY, leftIndent=18, bulletIndent=4, spaceAfter=3)
HEADING = ParagraphStyle("heading", BODY, fontName="Helvetica-Bold", fontSize=15, spaceBefore=14)
TITLE = ParagraphStyle("title", HEADING, fontSize=22, leading=30, spaceAfter=24)


class Manual(BaseDocTemplate):
    def afterFlowable(self, flowable: Flowable) -> None:  # noqa: N802
        if isinstance(flowable, Paragraph) and flowable.style is HEADING:
            self.notify("TOCEntry", (0, flowable.getPlainText(), self.page))


def margins(canvas: Canvas, manual: Manual) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.drawString(60, 805, "KESTREL K-200")
    canvas.drawRightString(535, 805, "TECHNICAL TRAINING MANUAL")
    canvas.line(60, 799, 535, 799)
    canvas.drawString(60, 36, "ATA 27 Flight controls, issue 3")
    canvas.drawRightString(535, 36, f"Page {manual.page}")


def story() -> list[Flowable]:
    contents = TableOfContents(dotsMinLevel=0, levelStyles=[BODY])
    parts = [
        Paragraph("Flight controls: contents", TITLE),
        contents,
        NextPageTemplate(1),
        PageBreak(),
    ]
    for block in TEXT.strip().split("\n\n"):
        if block.startswith("# "):
            heading, block = block[2:].split("\n", 1)
            parts.append(Paragraph(heading, HEADING))
        text, *items = block.split("\n- ")
        parts += [Paragraph(text, BODY), *(Paragraph(item, ITEM, "•") for item in items)]
    return parts


if __name__ == "__main__":
    columns = [Frame(left, 70, 235, 710) for left in (54, 306)]
    pages = [
        PageTemplate(frames=[Frame(54, 70, 487, 710)], onPage=margins),
        PageTemplate(frames=columns, onPage=margins),
    ]
    path = str(Path(__file__).with_name("k200-flight-controls.pdf"))
    Manual(path, pagesize=A4, pageTemplates=pages, invariant=True).multiBuild(story())
