import gzip

import requests
from samples import docx, lines, pdf, run

PDF = pdf(lines("Maria Okafor left Dallas."), lines("She lives in Houston."))


def test_several_files_are_linked_together_and_a_bad_one_stops_no_other(url):
    files = {"a.pdf": PDF, "b.pdf": b"%PDF-1", "ç.docx": docx(run("He met Maria Okafor in Dallas."))}
    response = requests.post(f"{url}/api/files", files=[("file", each) for each in files.items()])
    first, bad, last = response.json()
    assert [first["id"], bad["id"], last["id"]] == list(files)
    assert [(each["entity"], each["page"]) for each in first["mentions"][1:]] == [
        ("Dallas", 1),
        ("Houston", 2),
    ]
    assert first["mentions"][0]["cluster"] == last["mentions"][0]["cluster"]
    assert ("damaged" in bad["error"], response.headers["Denota-Refused"]) == (True, "2;lang=und")


def test_one_file_may_be_the_whole_body(url):
    answer = requests.post(
        f"{url}/api/files?name=a.csv&text_column=b", data=b"a,b\nHouston,He left Dallas."
    ).json()
    assert [(each["id"], each["text"]) for each in answer] == [("a.csv:2", "He left Dallas.")]
    refused = requests.post(f"{url}/api/files", data=b"%PDF-1")
    assert (refused.status_code, "damaged" in refused.json()["error"]) == (400, True)
    assert requests.post(f"{url}/api/files").status_code == 400


def test_a_file_may_be_larger_than_a_text_but_may_not_hold_more(url):
    padded = b"<html><!--" + b"x" * 2_000_000 + b"-->He left Dallas."
    assert requests.post(f"{url}/api/files", data=padded).json()[0]["text"] == "He left Dallas."
    assert requests.post(f"{url}/api/files", data=gzip.compress(b"Dallas " * 200_000)).status_code == 413
