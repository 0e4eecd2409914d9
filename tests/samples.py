"""Small files of each kind, written from their formats' specifications."""

import io
import zipfile

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def relations(**targets):
    listed = (
        f'<Relationship Type="x/{kind.replace("_", "-")}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f"<Relationships>{''.join(listed)}</Relationships>"


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def docx(body, created="2019-05-04T10:11:12Z", prologue="", **parts):
    return zipped(
        {
            "_rels/.rels": relations(
                officeDocument="/word/document.xml", core_properties="docProps/core.xml"
            ),
            "docProps/core.xml": f"<core><title>Carta</title><created>{created}</created></core>",
            "word/document.xml": f"{prologue}<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": relations(**{kind: f"{kind}1.xml" for kind in parts}),
            **{
                f"word/{kind}1.xml": f"<w:a {WORD}><w:p>{run(text)}</w:p></w:a>"
                for kind, text in parts.items()
            },
        }
    )


def lines(*texts):
    return "BT /F 11 Tf 14 TL 50 800 Td " + " T* ".join(f"({text}) Tj" for text in texts) + " ET"


def pdf(*pages, info="/Title (Report) /CreationDate (D:20190504101112+01'00')", trailer=""):
    """Each page is its content stream."""
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<<{info}>>",
    ]
    for page in pages:
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + table + end).encode("cp1252")
