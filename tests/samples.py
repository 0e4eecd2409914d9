"""Small files of each kind, written from their formats' specifications."""

import io
import pickle
import struct
import zipfile
import zlib
from email.message import EmailMessage

from denota import DenotaError
from denota.formats.read.containers.opening import Held
from denota.formats.read.inputs import Inputs
from denota.formats.read.paged.ocr import Ocr

SENTENCE = "Ele saiu de Évora de manhã."
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def attempt(pending):
    try:
        return pickle.loads(pickle.dumps(pending)).read()
    except DenotaError as error:
        return str(error)


def read(name, content, column=None, **ocr):
    data = content if isinstance(content, bytes) else content.encode()
    return [attempt(each) for each in Inputs([Held(name, data)], column, None, Ocr(**ocr))]


def one(name, content, **ocr):
    (document,) = read(name, content, **ocr)
    return document


def mail(subtype="plain", body=SENTENCE):
    message = EmailMessage()
    message["From"], message["Subject"] = "João <j@example.org>", "Espólio de José"
    message["Date"] = "Mon, 03 Mar 2003 10:00:00 +0100"
    message.set_content(body, subtype, charset="iso-8859-1", cte="quoted-printable")
    return message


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


def docx(body, created="2019-05-04T10:11:12Z", prologue="", members=None, **parts):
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
            **(members or {}),
        }
    )


def lines(*texts):
    return "BT /F 11 Tf 14 TL 50 800 Td " + " T* ".join(f"({text}) Tj" for text in texts) + " ET"


def at(x, y, *texts, size=11, leading=13):
    """Lines from a place on a page, which counts up from its foot."""
    return (
        f" BT /F {size} Tf {leading} TL {x} {y} Td " + " T* ".join(f"({text}) Tj" for text in texts) + " ET "
    )


def picture(page, dots=200):
    """Of a page's content stream."""
    import pypdfium2

    return pypdfium2.PdfDocument(pdf(page))[0].render(dots / 72, grayscale=True).to_pil()


def saved(image, kind, **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def scanned(page):
    """A content stream that draws only a picture of that one."""
    image = picture(page)
    packed = zlib.compress(image.tobytes()).hex()
    return f"q 595 0 0 842 0 0 cm BI /W {image.width} /H {image.height} /BPC 8 /CS /G /F [/AHx /Fl] ID {packed}> EI Q "


def pdf(
    *pages,
    info="/Title (Report) /CreationDate (D:20190504101112+01'00')",
    trailer="",
    font="/Encoding/WinAnsiEncoding",
):
    """Each page is its content stream."""
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>",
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


def compound_file(tree):
    """Microsoft's [MS-CFB], from streams and nested dicts. Every stream is a small one, and all is under 60 KB."""
    none, end, entries, small, small_table = 0xFFFFFFFF, 0xFFFFFFFE, [], b"", []

    def chain(table, count):
        first = len(table) if count else end
        table += [*range(len(table) + 1, len(table) + count), end][:count]
        return first

    def add(name, content):
        nonlocal small
        entries.append(entry := {"name": name, "right": none, "child": none, "start": end, "size": 0})
        if isinstance(content, dict):
            entry["kind"], last, link = 1, entry, "child"
            for each in content.items():
                last[link] = len(entries)
                last, link = add(*each), "right"
        else:
            entry |= {"kind": 2, "size": len(content), "start": chain(small_table, -(-len(content) // 64))}
            small += content + bytes(-len(content) % 64)
        return entry

    root, table, body = add("Root Entry", tree), [0xFFFFFFFD], b""

    def store(data, filler=b"\0"):
        nonlocal body
        body += data + filler * (-len(data) % 512)
        return chain(table, -(-len(data) // 512))

    root |= {"kind": 5, "start": store(small), "size": len(small)}
    small_start = store(struct.pack(f"<{len(small_table)}I", *small_table), b"\xff")
    listed = b""
    for each in entries:
        name = f"{each['name']}\0".encode("utf-16-le")
        links = none, each["right"], each["child"]
        listed += struct.pack(
            "<64sHBB3I36xIQ", name, len(name), each["kind"], 1, *links, each["start"], each["size"]
        )
    places = 1, store(listed), 0, 4096, small_start, -(-len(small_table) // 128), end, 0, 0
    header = struct.pack("<8s16x5H10x9I", bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6, *places)
    return header.ljust(512, b"\xff") + struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff") + body


LIST = """id,name,type,kind,description,party,status
m1,Maria Okafor,PER,client,Runs Redwater Freight and its trucks,Green,active
m2,Helena Brandvold,PER,client,Banker,Blue,
m3,Tomas Quistgaard,PER,donor,,Green,left
m4,Nobody Atall,PER,,,Blue,
"""
POSTS = {
    "a": (
        "2024-01-05",
        "Maria Okafor, chief executive of Redwater Freight, flew to Houston with her trucks.",
    ),
    "b": ("2024-02-11", "It rained in Portugal. Maria Okafor met Helga Stenmark in Lisbon."),
    "c": ("2024-03-01", "The singer Helena Brandvold lives in Lisbon."),
    "d": ("2024-04-01", "The gift came from Thomas Kvistgaard last year."),
}
