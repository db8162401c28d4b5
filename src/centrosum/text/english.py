"""Closed classes of English words that the rules about meaning and grammar refer to."""


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FIRST_SINGULAR = _set("i i'm i've i'd i'll im ive me my mine myself")
FIRST_PLURAL = _set("we we're we've we'd we'll us our ours ourselves")
SECOND_PERSON = _set("you you're you've you'd you'll your yours yourself")
HE_OR_SHE = _set("he he's he'd he'll him his she she's she'd she'll her hers")
IT_OR_THEY = _set("it it's it'll it'd its they they're they've they'll they'd them their")
DEMONSTRATIVES = _set("this that these those that's")

BE = _set("am is are was were be been being isn't aren't wasn't weren't")
AUXILIARIES = BE | _set(
    """have has had do does did will would can could may might must shall should cannot haven't
    hasn't hadn't don't doesn't didn't won't wouldn't can't couldn't shouldn't"""
)
LINKING_VERBS = BE | _set(
    """seem seems seemed look looks looked feel feels felt sound sounds sounded appear appears
    appeared become becomes became remain remains remained taste tastes tasted smell smells
    smelled get gets got stay stays stayed"""
)

NEGATIONS = _set(
    """not no never none nothing nobody nowhere neither nor without hardly barely scarcely rarely
    seldom cannot dont doesnt didnt isnt arent wasnt werent wont cant couldnt wouldnt"""
)
# A clause that one of these governs is not asserted, or holds only in part.
CONDITIONS = _set(
    """if unless whether until till provided providing assuming suppose supposing except when
    whenever once only depending"""
)
REPORTING = _set(
    """say says said told tell tells claim claims claimed according allege alleges alleged
    allegedly reportedly supposedly argue argues argued deny denies denied believe believes believed
    thought think thinks hope hopes hoped hoping wish wished expect expects expected expecting fear
    fears feared worry worried afraid doubt doubts imagine assume assumed warn warns warned suggest
    suggests suggested heard complain complains complained promise promised promises advertised
    stated states wrote asked insist insists insisted report reports reported estimate estimates
    estimated predict predicts predicted maybe perhaps"""
)

# Words that tie a sentence to the one before, and mean nothing without it.
CONNECTIVES = _set(
    """and but or so yet also however therefore thus hence moreover furthermore nevertheless
    nonetheless instead otherwise besides plus then meanwhile consequently similarly likewise
    additionally conversely secondly thirdly again anyway"""
)
# Words that can go without changing what is claimed, unless a negation stands before them.
FILLERS = _set(
    """very really extremely absolutely definitely actually truly totally incredibly certainly
    honestly literally basically also super highly quite obviously indeed simply amazingly
    exceptionally genuinely seriously already"""
)


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")
