"""Which of a list's columns holds which field."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from denota.errors import DenotaError, UsageError
from denota.text.normalize import fold

# A field's own headers. Two of these in one file are a mistake.
_OWN = {
    "id": "id",
    "name": "name, nome, nombre",
    "aliases": "aliases, alias",
    "type": "type, tipo",
    "description": "description, descricao, descripcion",
    "url": "url",
    "lat": "lat, latitude, latitud",
    "lon": "lon, lng, long, longitude, longitud",
    "population": "population, populacao, poblacion",
    "links": "links",
    "contexts": "contexts",
    "same_as": "same as",
    "not_same_as": "not same as",
    "popularity": "popularity, popularidade, popularidad",
    "dates": "dates, datas, fechas",
    "kind": "kind",
}
ENTRY_FIELDS = tuple(_OWN)
# What registers and archives call them, the surest first. They count only where the field has no header of its own.
_OTHER = {
    "id": """identifier, identificador, authority record identifier, record id, entity id, reference code,
    codigo de referencia, code, codigo, reference, referencia, ref""",
    "name": """authorized form of name, authorised form of name, forma autorizada do nome, forma autorizada del nombre,
    forma autorizada, preferred name, full name, nome completo, nombre completo, heading, designacao, denominacao,
    denominacion, legal name, razao social, razon social, company name, entity name, label,
    first name, given name, forename, nome proprio, primeiro nome, nombres""",
    "aliases": """other names, alternative names, alternate names, variant names, variants, other forms of name,
    also known as, aka, acronym, outros nomes, nomes alternativos, formas variantes, outras formas do nome, variantes,
    sigla, nome fantasia, otros nombres, nombres alternativos, otras formas del nombre, siglas, nombre comercial""",
    "type": "entity type, type of entity, tipo de entidade, tipo de entidad",
    "description": """biography, bio, biographical note, biographical notes, history, occupation, notes, biografia,
    nota biografica, notas biograficas, historia, profissao, profesion, ocupacao, ocupacion, notas""",
    "contexts": """city, town, state, region, country, address, cidade, localidade, municipio, concelho, estado, pais,
    morada, endereco, ciudad, localidad, provincia, direccion""",
    "same_as": "wikidata, wikidata id, qid, wikipedia",
    "dates": "life dates, dates of existence, datas de existencia, datas de vida, fechas de existencia",
    "born": """born, birth, birth date, birth year, date of birth, year of birth, founded, nascimento,
    data de nascimento, ano de nascimento, nacimiento, fecha de nacimiento, ano de nacimiento""",
    "died": """died, death, death date, death year, date of death, year of death, dissolved, morte, falecimento, obito,
    data de morte, data de falecimento, muerte, fallecimiento, defuncion, fecha de muerte, fecha de fallecimiento""",
    "surname": "surname, last name, family name, sobrenome, apelidos, apelido, apellidos, apellido",
}
FIELDS = tuple(_OWN | _OTHER)
# Several columns may give each of these.
_GATHERED = ("aliases", "description", "same_as", "not_same_as", "links", "contexts")
# Under another header than their own, these are what a user knows as a column of the list: `state`, `occupation`.
_ALSO_KEPT = ("description", "contexts", "dates", "born", "died")
_NEXT_PAIR = re.compile(r",(?=\s*\w+\s*=)")


def _key(header: str) -> str:
    return fold(header).replace(" ", "")


def _keys(table: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: list(map(_key, headers.split(","))) for name, headers in table.items()}


_OWN_KEYS, _OTHER_KEYS = _keys(_OWN), _keys(_OTHER)


@dataclass(frozen=True)
class ChosenColumns:
    """`chosen` has the user's headers for some fields. With none for a field, it has no column."""

    chosen: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, options: Iterable[str] | None) -> "ChosenColumns":
        """From `name=Designação,id=Cota`."""
        chosen: dict[str, list[str]] = {}
        for pair in (pair for option in options or () for pair in _NEXT_PAIR.split(option)):
            name, equals, header = (part.strip() for part in pair.partition("="))
            if not equals or name.lower() not in FIELDS:
                close = get_close_matches(name.lower(), FIELDS, 1)
                hint = (
                    f"Did you mean {close[0]}?"
                    if close and equals
                    else f"The fields are {', '.join(FIELDS)}."
                )
                raise UsageError(f"--columns takes FIELD=HEADER, as in name=Title, and not {pair!r}. {hint}")
            chosen.setdefault(name.lower(), []).extend(filter(None, [header]))
            if len(chosen[name.lower()]) > 1 and name.lower() not in _GATHERED:
                raise UsageError(f"--columns gives two columns for the {name.lower()}.")
        return cls(chosen)

    @property
    def wanted(self) -> str:
        """For a message, where no row is a header."""
        if headers := [header for each in self.chosen.values() for header in each]:
            named = f"{'the columns' if headers[1:] else 'the column'} {', '.join(map(repr, headers))}"
            return named if "name" in self.chosen else f"{named} and a column of names"
        return (
            "a column called name. If the names are under another header, give it with --columns name=HEADER"
        )

    def is_header(self, headers: Sequence[str]) -> bool:
        keys = set(map(_key, headers))
        names = [] if "name" in self.chosen else _OWN_KEYS["name"] + _OTHER_KEYS["name"]
        has_chosen = all(_key(header) in keys for each in self.chosen.values() for header in each)
        return has_chosen and ("name" in self.chosen or not keys.isdisjoint(names))

    def of(self, headers: Iterable[str]) -> dict[str, list[str]]:
        """The headers that give each field."""
        by_key: dict[str, list[str]] = {}
        for header in headers:
            by_key.setdefault(_key(header), []).append(header)
        found = {
            name: [header for each in chosen for header in by_key.get(_key(each), ())]
            for name, chosen in self.chosen.items()
        }
        taken = {header for each in found.values() for header in each}
        for name in (name for name in FIELDS if name not in self.chosen):
            own, other = (
                [
                    header
                    for key in keys.get(name, ())
                    for header in by_key.get(key, ())
                    if header not in taken
                ]
                for keys in (_OWN_KEYS, _OTHER_KEYS)
            )
            if len(own) > 1:
                raise DenotaError(f"two columns give the {name}. Choose one with --columns {name}=HEADER.")
            found[name] = own or (other if name in _GATHERED else other[:1])
        return {name: each for name, each in found.items() if each}

    def others(self, headers: Sequence[str]) -> list[str]:
        """The headers of the list's own columns, which stay with each entry as they are."""
        used = {
            header
            for name, own in self.of(headers).items()
            for header in own
            if name not in _ALSO_KEPT or _key(header) in _OWN_KEYS.get(name, ())
        }
        return [header for header in headers if header not in used]
