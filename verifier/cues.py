"""Kinds of word that change what a sentence commits to. The head learns how much each one counts."""

import regex

# An article that debunks a claim quotes it first, which an entailment model takes for support.
DENIAL = regex.compile(
    r"""
    \b(?: hoax\w* | fake[ds]? | false(?:ly|hood)? | untrue | debunk\w* | den(?:y|ies|ied|ying|ial) | refut\w+
        | bogus | myths? | fabricat\w+ | baseless | unfounded | misleading | misrepresent\w* | doctored
        | satir\w+ | prank | incorrect | inaccurate | no\ (?:evidence|record|proof|truth|credible|such)
        | not\ (?:true|real|accurate|correct|actually)
        | fals[oa]s? | bulos? | boatos? | desm(?:ie|e|i)nt\w+ | enga[ñn]os[oa]s? | fausses? | falsch\w*
        | फ़?र्ज़?ी | झूठ\w* | ग़?लत | भ्रामक | खंडन | अफ़?वाह\w*
        | (?:ال|و)?(?:كاذب|زائف|مزيف|مضلل|مفبرك|شائع)(?:ة|ات)? | و?نف[تى] | غير\ صحيحة?
        | фейк\w* | ложн\w+ | опроверг\w* )\b
    | n['’]t\ (?:true|real|accurate|correct|actually)\b
    """,
    regex.IGNORECASE | regex.VERBOSE,
)
# How a denial points at a claim without repeating it: "This is false", "The photo is a hoax".
REFERENCE = regex.compile(
    r"""
    \b(?:claim|stor(?:y|ie)|report|rumou?r|photo|picture|image|video|footage|post|article|quote|message|news
        |tale|thing|foto|v[ií]deo|not[ií]cia|mensa[jg]em?|bulo|boato|imagen|imagem)s?\b
    | \b(?:this|that|it)(?:['’]s|\ is|\ was|\ has|\ turn)
    | \b(?:es[ot]o?|is[st]o|es|é)\ fals | afirma[cç] | दाव[ाे] | वीडियो | तस्वीर
    | ख़?बर | ادعاء | خبر | صورة | فيديو
    """,
    regex.IGNORECASE | regex.VERBOSE,
)
NEGATION = regex.compile(r"\b(?:not|no|never|none|neither|nor|cannot|without)\b|n['’]t\b", regex.IGNORECASE)
HEDGE = regex.compile(
    r"\b(?:may|might|could|possibl[ey]|reportedly|alleged(?:ly)?|rumou?r\w*|claim(?:s|ed)?|suggests?|unclear)\b",
    regex.IGNORECASE,
)
# The start of a sentence that only makes sense after the one before it.
LEANS_BACK = regex.compile(
    r"\W*(?:he|she|it|they|this|that|these|his|her|their|but|however|yes|no)\b", regex.IGNORECASE
)
# What people write around a claim, which asserts nothing.
CHATTER = regex.compile(
    r"""
    \b(?: share[ds]? | retweet | rt | forward(?:ed)? | please | pls | wow | omg | lol | wtf | look
        | watch | see | read | check | breaking | news | urgent | viral | must | now | true
        | real(?:ly)? | unbelievable | shocking | incredible | believe | can['’]t | everyone | friends
        | anyone | know | spread | word | before | delete[ds]? | wake | people | photo | picture | image
        | hello | hi | thanks? | got | sent | compart\w+ | urgente | mira | olha | veja | verdade?
        | cierto | esto | isso | favor | todos
        | शेयर | करें | देखो | देखिए | क्या | सच | عاجل | شارك\w* | انشر\w* | هل | صحيح | срочно | репост )\b
    """,
    regex.IGNORECASE | regex.VERBOSE,
)
