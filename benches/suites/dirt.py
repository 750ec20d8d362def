"""Dirty copies of clean texts. The names, signatures and earlier messages are model-written."""

import html
from collections.abc import Callable, Sequence
from random import Random

FIRST_NAMES = [
    *("Aisha", "Anna", "Ben", "Carlos", "Chloe", "Daniel", "Elena", "Farid", "Grace", "Hana"),
    *("Ian", "Julia", "Kofi", "Laura", "Marek", "Nina", "Omar", "Priya", "Rosa", "Sam"),
    *("Tomas", "Uma", "Victor", "Wei"),
]
LAST_NAMES = [
    *("Adams", "Baker", "Costa", "Dubois", "Evans", "Fischer", "Garcia", "Hughes", "Ito", "Jensen"),
    *("Khan", "Lopez", "Meyer", "Novak", "Okafor", "Patel", "Rossi", "Smith", "Tanaka", "Walsh"),
]
JOBS = ["Account Manager", "Senior Engineer", "Head of Operations", "Office Administrator"]
FIRMS = ["Acme Ltd", "Northwind Traders", "Globex GmbH", "Initech Inc"]

GREETINGS = ["Hi,\n\n", "Hello team,\n", "Dear {other},\n\n", "Hi {other}, ", "Good morning.\n", ""]
SIGNATURES = [
    "\n\nBest regards,\n{name}\n{job} | {firm}\nTel: {phone}",
    "\nThanks,\n{first}",
    "\n\n--\n{name}\n{firm}, {number} High Street, London\n{mail}",
    "\n\n{name}\nCustomer number {number}\nYou can reach me on {phone} during office hours.",
    " Kind regards, {name} {job} {firm}",
]
FOOTERS = [
    "Sent from my iPhone",
    "Get Outlook for Android",
    "sent from my mobile phone, please excuse any typos",
    "This message is confidential and meant only for its addressee. If you received it in error, "
    "please delete it and tell the sender.",
]
QUOTES = [
    "\n\nOn Mon, {day} May 2025 at 09:{day}, {name} <{mail}> wrote:\n> {earlier}\n>\n> {first}",
    "\n\n-----Original Message-----\nFrom: {name} <{mail}>\nSent: {day} May 2025 09:{day}\n"
    "To: Support\nSubject: RE: Your request\n\n{earlier}",
    "\n________________________________\nFrom: {name}\nSent: Monday, May {day}, 2025 9:{day} AM\n"
    "To: {other}\nSubject: Re: Ticket {number}\n\nDear {other},\n{earlier}",
]
# A page, and each line in it, as three kinds of mail program write them.
PAGES = [
    ('<div dir="ltr">{}</div>', '<div style="font-family:arial,sans-serif">{}<br></div>'),
    (
        '<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><meta charset="utf-8">'
        "<style><!-- p.MsoNormal {{margin:0cm; font-size:11.0pt; font-family:Calibri}} --></style>"
        "<!--[if gte mso 9]><xml><o:shapedefaults spidmax=1026 /></xml><![endif]--></head>\n"
        '<body lang="EN-GB"><div class="WordSection1">{}</div></body></html>',
        '<p class="MsoNormal"><span style="color:#1F497D">{}&nbsp;<o:p></o:p></span></p>\n',
    ),
    (
        "<!DOCTYPE html><html><head><title>Message</title></head><body>"
        '<div style="display: none">View this message in your browser</div>'
        '<table width="100%" cellpadding="0">{}</table></body></html>',
        '<tr><td style="padding:4px"><font face="Verdana">{}</font></td></tr>',
    ),
]
FORM = (
    "[Ticket #{number}] New message from the contact form\nName: {name}\nEmail: {mail}\n"
    "Message: {text}\n\nSubmitted on {day}/05/2025 from https://example.com/contact?id={number}"
)


class Dirt:
    """Each method adds one kind of dirt to a text. An earlier message is any other of `texts`."""

    def __init__(self, texts: Sequence[str], seed: int = 0) -> None:
        self.texts = texts
        self.random = Random(seed)

    def markup(self, text: str) -> str:
        page, line = self.random.choice(PAGES)
        return page.format("".join(line.format(html.escape(part)) for part in text.split("\n")))

    def signatures(self, text: str) -> str:
        return self._filled(GREETINGS) + text + self._filled(SIGNATURES)

    def footers(self, text: str) -> str:
        return f"{text.rstrip('.?! ')} {self.random.choice(FOOTERS)}"

    def quotes(self, text: str) -> str:
        return self.random.choice(["", "Re: ", "RE: Re: "]) + text + self._filled(QUOTES)

    def form(self, text: str) -> str:
        return self._filled([FORM], text)

    def everything(self, text: str) -> str:
        return self.markup(self.quotes(self.footers(self.signatures(text))))

    def kinds(self) -> dict[str, Callable[[str], str]]:
        methods = [
            self.markup,
            self.signatures,
            self.footers,
            self.quotes,
            self.everything,
            self.form,
        ]
        return {method.__name__: method for method in methods}

    def _filled(self, templates: Sequence[str], text: str = "") -> str:
        pick = self.random.choice
        first, last = pick(FIRST_NAMES), pick(LAST_NAMES)
        return pick(templates).format(
            text=text,
            first=first,
            name=f"{first} {last}",
            other=pick(FIRST_NAMES),
            mail=f"{first}.{last}@example.com".lower(),
            job=pick(JOBS),
            firm=pick(FIRMS),
            phone=f"+44 7700 900{self.random.randrange(1000):03}",
            number=self.random.randrange(10, 100_000),
            day=self.random.randrange(10, 29),
            earlier=pick(self.texts),
        )
