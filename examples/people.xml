<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>People in the Marlowe letters</title></titleStmt>
      <publicationStmt><p>Invented, model-written.</p></publicationStmt>
      <sourceDesc><p>None.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <standOff>
    <listPerson>
      <person xml:id="thackwray">
        <persName>Thackwray, Josiah</persName>
        <birth when="1821"/><death when="1890"/>
        <occupation>Sea captain</occupation>
      </person>
      <person xml:id="penhallow">
        <persName>Penhallow, Agnes</persName>
        <birth when="1834"/>
        <occupation>Nurse</occupation>
      </person>
    </listPerson>
  </standOff>
</TEI>
