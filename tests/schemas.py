"""The official schemas in ../shared, compiled with no network."""

from functools import cache

from lxml import etree


class Catalog(etree.Resolver):
    def __init__(self, folder):
        entries = etree.parse(folder / "catalog.xml").iter("{*}system")
        self.files = {entry.get("systemId"): str(folder / entry.get("uri")) for entry in entries}

    def resolve(self, url, public_id, context):
        return self.resolve_filename(self.files[url], context) if url in self.files else None


@cache
def official(shared, name):
    folder = shared / "standards/xsd"
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Catalog(folder))
    return etree.XMLSchema(etree.parse(folder / name, parser))
