"""A digest of what a CRF sees. It tells when cleaning, tokens or features have changed since its training."""

import hashlib

from denota.pipeline.recognize.features import Featurizer, features_in, inner_words
from denota.text.normalize import CleanText
from denota.text.tokens import sentences

_PROBE = """\
SAN JOSE, Calif. (AP) — Dr. Ann O'Neill of the Bank of New York didn't meet Jean-Paul Martin's firm, AT&T Inc.
On Monday, 3 May 2010, she read "The Old Man and the Sea" in Washington, D.C. - and left the U.S. at 9:30.
Storm Leaves Thousands Without Power Across South Dakota

i saw @maria_99 in new orleans lol 🎺 #MardiGras https://example.org/a?b=1 ann@example.org
O Sr. João da Silva, príncipe de Sto. Anto\u0301nio/SP, reúne-se em março com a Fundação Oriente, Lda.\r
¿Vio Doña Inés al Real Betis el miércoles en Cd. de México, con J. R. Núñez, de Iberia S.A.?
DECRETO N.º 5 DO GOVERNO DE MINAS GERAIS

**Lima**, _Quito_ and [Oslo](https://example.org)[1] lie far from Bogot&aacute;² and \x1b[1mStock-
holm\x1b[0m, says /usr/Paris/a.txt.
Marsh, Alice\tLeeds\t2019 | York   Hull
"""


def features_digest(features: Featurizer) -> str:
    parts = list(sentences(CleanText(_PROBE).text, features.lang))
    inner = inner_words(parts)
    rows = [sorted(features_in(row)) for sentence in parts for row in features.sentence(sentence, inner)[1]]
    return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]
