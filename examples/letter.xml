<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Edith Marlowe to her brother</title></titleStmt>
      <publicationStmt><p>An invented letter, model-written.</p></publicationStmt>
      <sourceDesc><p>None.</p></sourceDesc>
    </fileDesc>
    <profileDesc><creation><date when="1872-03-04"/></creation></profileDesc>
  </teiHeader>
  <text>
    <body>
      <pb n="1"/>
      <p>We reached <choice><sic>Lisbbon</sic><corr>Lisbon</corr></choice> on Tuesday, nine days out of
        South<lb break="no"/>ampton. Captain Thackwray was ill all the way, and <persName>Mrs. Penhallow</persName>
        nursed him.</p>
      <p>Tell Josiah Thackwray's wife that we sail for Madeira on Friday.</p>
    </body>
  </text>
</TEI>
