"""The set phrases of made-up names, by language. Model-written."""

import random

from denota.names.numbers import number, roman
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.tables import tables
from denota.text.normalize import name_key

FORMS = {
    "en": """Inc.|Inc|LLC|Ltd|Ltd.|Limited|Corporation|Corp.|Corp|Company|Co.|plc|LLP|L.P.|& Co.|Co., Ltd.|GmbH|AG|S.A.|N.V.|
Incorporated|Pty Ltd|Public Limited Company""",
    "pt": "S.A.|SA|S/A|Lda.|Lda|Ltda.|Ltda|Unipessoal Lda|EIRELI|SGPS, S.A.|& Cia.|Ltda ME|Sociedade Anónima",
    "es": "S.A.|SA|S.L.|SL|S.L.U.|S.A.U.|S.A. de C.V.|S.A.S.|S.R.L.|Ltda.|y Cía.|Sociedad Limitada",
}
LINES = {
    "en": """Logistics|Dental|Consulting|Construction|Engineering|Motors|Foods|Insurance|Plumbing|Electric|Pharmacy|Realty|
Transport|Capital|Medical Center|Auto Parts|Financial Services|Manufacturing|Technologies|Air Lines|Steel|Roofing|Bakery|
Energy|Media|Travel|Property Management|Electrical Supply|Systems|Health Care|Furniture|Associates|Industries|Printing|
Imports|Exports|Holdco|Finco|Propco|Opco|Onshore|Offshore|Leasing|Retail|Wholesale|Mining|Shipping|Ventures|Partners""",
    "pt": """Transportes|Construções|Engenharia|Consultoria|Alimentos|Seguros|Imobiliária|Automóveis|Informática|Têxtil|
Distribuidora|Serviços Médicos|Materiais de Construção|Comércio e Indústria|Contabilidade|Energia|Turismo|Advogados|
Importação|Exportação|Participações|Saúde|Investimentos""",
    "es": """Transportes|Construcciones|Ingeniería|Consultores|Alimentación|Seguros|Inmobiliaria|Automóviles|Informática|
Distribuciones|Servicios Médicos|Suministros Industriales|Inversiones|Asesores|Energía|Viajes|Abogados|Textil|
Importaciones|Exportaciones|Salud|Minería""",
}
PLACES = {
    "en": """North|South|East|West|(UK)|(Canada)|(Singapore)|India|Indiana|Iceland|Ireland|Slovakia|Slovenia|Niger|Nigeria|
France|Germany|Europe|Asia|Texas|Ohio|Japan|Mexico|Sweden|Switzerland""",
    "pt": "Norte|Sul|Leste|Oeste|Brasil|Portugal|Espanha|Bahia|Paraná|Pará|Paraíba|Madeira|Açores",
    "es": "Norte|Sur|Este|Oeste|España|México|Chile|Perú|Colombia|Uruguay|Paraguay|Andalucía|Galicia",
}
AND = {"en": "and", "pt": "e", "es": "y"}
GENERATIONS = {
    "en": "Jr.|Jr.|Jr|Junior|Sr.|Sr.|Senior|II|III|III|IV",
    "pt": "Filho|Filho|Júnior|Jr.|Neto|Neto|Sobrinho|(pai)",
    "es": "hijo|(hijo)|padre|(padre)|Jr.",
}
NAMED_AFTER = {
    "en": """{} Foundation|The {} Trust|{} Memorial Hospital|{} Elementary School|{} Scholarship Fund|{} Museum|{} Center|
{} Charitable Trust|{} Library|{} Institute|Friends of {}|{} Stadium""",
    "pt": "Fundação {}|Instituto {}|Escola Estadual {}|Hospital {}|Biblioteca Municipal {}|Museu {}|Colégio {}|Estádio {}",
    "es": "Fundación {}|Instituto {}|Colegio {}|Hospital {}|Biblioteca {}|Museo {}|Clínica {}|Escuela Primaria {}",
}
HOLDING_BODIES = {
    "en": """{} Pension Fund|{} Retirement Plan|{} Staff Association|Friends of {}|{} Foundation|{} Credit Union|
{} Alumni Association|{} Social Club|Trustees of the {} Pension Scheme|{} Charitable Trust""",
    "pt": "Fundação {}|Associação dos Funcionários da {}|Liga dos Amigos do {}|Fundo de Pensões {}|Clube do Pessoal da {}",
    "es": "Fundación {}|Sindicato de Trabajadores de {}|Amigos del {}|Fondo de Pensiones de {}|Asociación de Padres del {}",
}
_CARDINALS = {
    "en": "One Two Three Four Five Six Seven Eight Nine Ten",
    "pt": "Um Dois Três Quatro Cinco Seis Sete Oito Nove Dez",
    "es": "Uno Dos Tres Cuatro Cinco Seis Siete Ocho Nueve Diez",
}
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV".split()  # noqa: SIM905


class Reworder:
    def __init__(self, lang: str, chance: random.Random) -> None:
        self._lang, self._chance = lang, chance

    def one_of(self, options: dict[str, str]) -> str:
        return self._chance.choice(options[self._lang].split("|")).strip()

    def spelt(self, value: int) -> str:
        """A number, in one of its spellings."""
        ways = [
            str(value),
            *_ROMAN[value - 1 : value] * 2,
            *_CARDINALS[self._lang].split()[value - 1 : value],
        ]
        return self._chance.choice(ways)

    def generations(self, name: str) -> list[str]:
        """The language's ways to write this person's generation."""
        own = parse(name, "PER").meanings(Tag.GENERATION)
        spellings = GENERATIONS[self._lang].split("|")
        return [each for each in spellings if parse(f"A B {each}", "PER").meanings(Tag.GENERATION) == own]

    def renumbered(self, name: str, *, same_number: bool) -> str | None:
        """With its last number in another spelling, or with one close to it. None if it has no number."""
        numbers, words = parse(name, "ORG").meanings(Tag.NUMBER), name.split()
        for at, word in reversed(list(enumerate(words))):
            bare = name_key(word)
            if bare and (value := roman(bare) or number(bare) or bare) in numbers:
                if value.isalpha():
                    other = value if same_number else self._chance.choice(sorted(set("abcd") - {value}))
                    return " ".join([*words[:at], other.upper(), *words[at + 1 :]])
                step = (
                    0
                    if same_number
                    else self._chance.choice([-2, -1, 1, 1, 2, self._chance.randint(3, 3 + int(value))])
                )
                return (
                    " ".join([*words[:at], self.spelt(int(value) + step), *words[at + 1 :]])
                    if int(value) + step > 0
                    else None
                )
        return None


def without_legal_form(name: str) -> str:
    words, core = name.replace(",", "").split(), parse(name, "ORG").core
    starts = (" ".join(words[:size]) for size in range(1, len(words)))
    return next((start for start in starts if parse(start, "ORG").core == core), " ".join(words))


def is_east_asian(name: str) -> bool:
    core = parse(name, "PER").core
    return len(core) > 1 and core[0].tag == Tag.SURNAME and core[0].word in tables().east_asian_surnames
