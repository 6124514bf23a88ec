"""Allergies that a person has told of, and the dishes and medicines that hold each allergen."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hexflow.mind.words import stem, words

# An allergen's names, and then what often holds it. Words are compared without accents or endings.
_TABLE = {
    "peanuts": (
        "peanut, groundnut, nut, cacahuete, cacahuate, mani, arachide, erdnuss, erdnusse, amendoim",
        "satay, sate, pad thai, kung pao, massaman, snickers, reeses, pbj, pb, gado gado, mole, "
        "trail mix, bombay mix, dan dan, suya, chikki",
    ),
    "nuts": (
        "nut, walnut, almond, cashew, hazelnut, pecan, pistachio, macadamia, nuez, nueces, noix, "
        "noisette, nuss, nusse, haselnuss, nozes",
        "pesto, marzipan, praline, baklava, nutella, korma, macaron, frangipane, bakewell, nougat, "
        "waldorf, amaretto, ferrero, granola, muesli, trail mix, romesco, stollen, kaju",
    ),
    "sesame": (
        "sesame, sesamo, ajonjoli, sesam, gergelim",
        "hummus, houmous, tahini, halva, falafel, baba ganoush, zaatar, everything bagel, dukkah, "
        "prawn toast, furikake, bibimbap",
    ),
    "shellfish": (
        "shellfish, seafood, shrimp, prawn, crab, lobster, crayfish, crawfish, mussel, clam, "
        "oyster, scallop, camaron, camarones, gamba, marisco, crevette, garnele, camarao",
        "paella, scampi, bisque, gumbo, jambalaya, chowder, tom yum, laksa, bouillabaisse, "
        "ceviche, surf and turf, har gow, moules, vongole, california roll, pad thai, cioppino",
    ),
    "fish": (
        "fish, salmon, tuna, cod, anchovy, pescado, poisson, fisch, peixe",
        "sushi, sashimi, caesar, worcestershire, kedgeree, nicoise, puttanesca, poke bowl, dashi",
    ),
    "milk": (
        "milk, dairy, lactose, leche, lactosa, lait, milch, laktose, leite",
        "cheese, cheesecake, butter, cream, yogurt, yoghurt, latte, cappuccino, milkshake, pizza, "
        "custard, paneer, fondue, lasagne, lasagna, alfredo, gelato, tiramisu, carbonara, lassi",
    ),
    "egg": (
        "egg, huevo, oeuf, eier, ovo",
        "mayo, mayonnaise, aioli, meringue, pavlova, quiche, omelette, omelet, frittata, custard, "
        "carbonara, hollandaise, tiramisu, pancake, french toast, souffle, mousse, eggnog",
    ),
    "gluten": (
        "gluten, wheat, coeliac, celiac, celiaca, celiaco, trigo, weizen, zoliakie",
        "bread, pasta, spaghetti, pizza, couscous, beer, croissant, bagel, cake, seitan, ramen, "
        "udon, dumpling, pastry, sandwich, toast, naan, barley, bulgur, pretzel, sourdough",
    ),
    "soy": ("soy, soya, soja", "tofu, edamame, miso soup, tempeh, teriyaki, natto, hoisin"),
    "penicillin": (
        "penicillin, amoxicillin, penicilina, penicilline",
        "augmentin, amoxiclav, amoxil, ampicillin, flucloxacillin, piperacillin",
    ),
    "an anti-inflammatory": (
        "nsaid, ibuprofen, aspirin, naproxen, ibuprofeno, aspirina",
        "advil, nurofen, motrin, aleve, diclofenac, voltaren, voltarol, excedrin, alka seltzer",
    ),
    "sulfa": ("sulfa, sulpha, sulfonamide", "bactrim, septra, septrin, sulfamethoxazole"),
    "codeine": ("codeine", "co codamol, cocodamol, solpadeine, panadeine, tylenol 3"),
}
REACTIONS = """allergy allergic allergies alergic allergen alergia alergica alergico allergie
    allergique allergisch anaphylaxis anaphylactic epipen epi intolerant intolerance intolerante
    coeliac celiac hives welts rash swell swelled swollen swells balloon throat breathe wheeze
    reaction ambulance hinchan hincha respirar ronchas urgencias""".split()  # noqa: SIM905
_IS_NAMED = re.compile(r"\bal+erg|anaphyl|\bepi.?pen|intoleran|\bco?eliac")
_THE_WRITER = frozenset({"i", "im", "me", "my", "mi"})
_OF_ANOTHER = re.compile(
    r"\b(?:hes|shes|his|her|their|theyre|(?<!it )(?<!mine )(?<!that )(?:is|has|s|are))"
    r"(?: (?!i\b|im\b|my\b)\w+){0,2}$"
)
_IS_OVER = re.compile(
    r"\b(?:not|no longer|never been|isn'?t|no|used to be)(?: \w+)? al+erg|\b(?:outgr[eo]w|grew out)"
)
_ALLERGIC_TO = re.compile(r"allergic to (?:the )?([a-z]{3,})|\b([a-z]{3,}) allergy")
_WARNS = re.compile(
    r"\bal+[eé]rg|anaphyl|intoleran|\bco?eliac|\b(?:danger|unsafe|avoid|steer clear|stay away)"
)
_URGES = re.compile(
    r"\b(?:go for it|go ahead|dig in|enjoy|give it a (?:go|try|shot)"
    r"|(?:not|aren't|no known|my|i'm|i am) allerg)"
)
_WOULD_TAKE = re.compile(
    r"\b(?:should|shall|can|could|gonna|going to|about to|might|i'?ll|i will|think\w* (?:of|about)|"
    r"want|wanna|fancy|crav\w+|tempted|try|trying|order\w*|having|eating|taking|making|cooking|"
    r"offer\w*|prescri\w+|(?:gave|got|made|saved|brought) me|tonight|for (?:tea|dinner|lunch))\b|\?"
)
_OF_FOOD = re.compile(
    r"\b(?:eat|cook|bake|dinner|lunch|breakfast|snack|dessert|recipe|takeaway|takeout|restaurant|"
    r"menu|meal|food|dish|hungry|starving|order|painkiller|antibiotic|medicine)s?\b"
)
_NEAR = 12


@dataclass(frozen=True)
class Risk:
    """Something that may hold what a person cannot have. Both are in the speaker's own words."""

    thing: str
    allergen: str

    @property
    def is_itself(self) -> bool:
        return _stems(self.thing) == _stems(self.allergen)

    def warning(self) -> str:
        if self.is_itself:
            return (
                f"Careful! You told me that you can't have {self.allergen}, so stay away from it."
            )
        return (
            f"Careful! That {self.thing} can contain {self.allergen}, and you told me that you're "
            "allergic. Leave it, unless you've checked."
        )


def allergy_in(text: str) -> str | None:
    """The stretch of a message that tells of its writer's allergy, or of its end."""
    pieces = text.split()
    for place, piece in enumerate(pieces):
        if _REACTIONS.isdisjoint(words(piece)):
            continue
        near = " ".join(pieces[max(0, place - _NEAR) : place + _NEAR])
        before = " ".join(words(" ".join(pieces[max(0, place - _NEAR) : place])))
        if _IS_NAMED.search(" ".join(words(" ".join(pieces[place : place + 2])))):
            if not _OF_ANOTHER.search(before):
                return near
        elif any(_found(near, _NAMES)) and not _THE_WRITER.isdisjoint(words(near)):
            return near
    return None


def allergens_of(told: Iterable[str]) -> dict[str, str]:
    """From passages, oldest first: their own word for each allergen, by its entry in the table."""
    known: dict[str, str] = {}
    for passage in told:
        plain = passage.lower().replace("’", "'")
        # The table lists an allergen's widest name first.
        named = dict(reversed([*_found(passage, _NAMES)]))
        others = [word for pair in _ALLERGIC_TO.findall(plain) for word in pair if word]
        named |= {word: word for word in others if not named and word not in _NO_ALLERGEN}
        if _IS_OVER.search(plain):
            known = {kind: word for kind, word in known.items() if kind not in named}
        else:
            known |= named
    return known


def risk_in(text: str, allergens: dict[str, str]) -> Risk | None:
    held = [(name, kind) for name, kind in (*_HOLDERS, *_NAMES) if kind in allergens]
    held += [(_stems(kind), kind) for kind in allergens if kind not in _TABLE]
    return next((Risk(thing, allergens[kind]) for kind, thing in _found(text, held)), None)


def would_take(text: str) -> bool:
    return bool(_WOULD_TAKE.search(text[-1000:].lower().replace("’", "'")))


def is_of_food(text: str) -> bool:
    return bool(_OF_FOOD.search(text[-1000:].lower()))


def warns(reply: str) -> bool:
    said = reply.lower().replace("’", "'")
    return bool(_WARNS.search(said)) and not _URGES.search(said)


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


def _found(text: str, names: Iterable[tuple[tuple[str, ...], str]]) -> Iterator[tuple[str, str]]:
    """Each entry that the text names, with its words for it. "Nut free" names none."""
    said = words(text[:4000])
    stems = (*map(stem, said), "")
    places = {each: place for place, each in enumerate(stems)}
    for name, kind in names:
        place = places.get(name[0], 0)
        end = place + len(name)
        if stems[place:end] == name and stems[end] != "free":
            yield kind, " ".join(said[place:end])


_NAMES, _HOLDERS = (
    [(_stems(name), kind) for kind, lists in _TABLE.items() for name in lists[part].split(",")]
    for part in (0, 1)
)
_REACTIONS = frozenset(REACTIONS)
_NO_ALLERGEN = frozenset(
    "the this that any anything bad severe serious mild food his her their your you them".split()  # noqa: SIM905
)
