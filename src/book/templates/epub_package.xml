<?xml version="1.0" encoding="UTF-8"?>
<package version="3.0" xmlns="http://www.idpf.org/2007/opf" unique-identifier="identifier">
  <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:identifier id="identifier">{{ identifier }}</dc:identifier>
    <dc:title>{{ book.cover.title }}, {{ book.cover.day() }}</dc:title>
    <dc:description>{{ book.cover.blurb }}</dc:description>
    <dc:language>en</dc:language>
    <dc:date>{{ book.cover.date }}</dc:date>
    {%- for player in book.cover.players %}
    <dc:creator>{{ player }}</dc:creator>
    {%- endfor %}
    <meta property="dcterms:modified">{{ book.cover.date }}T00:00:00Z</meta>
  </metadata>
  <manifest>
    <item id="type" href="type.css" media-type="text/css"/>
    {%- for (name, property) in pages %}
    <item id="{{ name }}" href="{{ name }}.xhtml" media-type="application/xhtml+xml"
      {%- if let Some(property) = property %} properties="{{ property }}"{% endif %}/>
    {%- endfor %}
  </manifest>
  <spine>
    {%- for (name, _) in pages %}
    <itemref idref="{{ name }}"/>
    {%- endfor %}
  </spine>
</package>
