"""The text and the saved figures of a report."""

from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses, self.figures = set(), [], [], {}
        self.feed(html)
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        self.addresses += [attributes[k] for k in ("href", "src") if k in attributes]
        if "download" in attributes:
            svg = unquote(attributes["href"].split(",", 1)[1])
            self.figures[attributes["download"].removesuffix(".svg")] = svg

    def handle_data(self, data):
        self.texts.append(data)

    def labels(self, figure):
        root = ElementTree.fromstring(self.figures[figure])
        return [text.text for text in root.findall(".//{*}text")]
