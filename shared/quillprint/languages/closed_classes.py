"""The function words of English and Thai: the classes to which a language seldom adds a word.

The lists are model-written, from the classes of each grammar. Numerals, titles and interjections are left out, since
they follow the subject. Each entry is one term, as its language's tokeniser gives it.
"""

_ENGLISH = {
    "determiners": """a an the this that these those each every either neither some any no all both half several many
        much more most few fewer little less least enough such other others another own same""",
    "pronouns": """i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
        she her hers herself it its itself they them their theirs themselves one ones oneself thou thee thy thine
        thyself ye somebody someone something anybody anyone anything everybody everyone everything nobody none nothing
        aught naught""",
    "question words": """who whom whose which what when where why how whoever whomever whichever whatever whatsoever
        whenever wherever whence whither whereby wherein whereof whereupon wherefore wherewith""",
    "prepositions": """aboard about above across after against along alongside amid amidst among amongst around as at
        atop before behind below beneath beside besides between betwixt beyond by concerning despite down during except
        for from in inside into like near notwithstanding of off on onto out outside over past per regarding round
        since through throughout till to toward towards under underneath unlike until unto up upon versus via with
        within without""",
    "conjunctions": """and or but nor so yet albeit although because ere if inasmuch lest once than though unless
        whereas whether while whilst""",
    "auxiliaries": """be am is are was were been being have has had having do does did can cannot could may might must
        ought shall should will would hath hast doth dost shalt wilt""",
    "contractions": """ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't
        needn't oughtn't shan't shouldn't wasn't weren't won't wouldn't i'm i've i'd i'll we're we've we'd we'll you're
        you've you'd you'll he's he'd he'll she's she'd she'll it's it'd it'll they're they've they'd they'll that's
        that'll there's there'll here's what's who's who'd where's how's let's one's tis twas""",
    "adverbs of negation, degree and focus": """not never almost also altogether barely else even hardly just merely
        nearly only quite rather scarcely somewhat too very""",
    "adverbs that point or link": """accordingly afterward afterwards again ago already always anyhow anyway anywhere
        apart aside away back consequently elsewhere ever everywhere forth further furthermore hence henceforth here
        hereafter hither hitherto however indeed instead likewise maybe meanwhile moreover nevertheless nonetheless now
        nowhere often otherwise perhaps seldom somehow sometimes somewhere soon still then thence there thereafter
        thereby therefore therein thereof thereupon thither thus together""",
}
_THAI = {
    "determiners and quantifiers": """นี้ นั้น โน้น นี่ นั่น โน่น เหล่านี้ เหล่านั้น เหล่า ดังกล่าว ทุก ทุกๆ ทั้ง ทั้งหมด ทั้งหลาย
        ทั้งปวง ทั้งสิ้น บาง หลาย แต่ละ ต่าง ต่างๆ อื่น อื่นๆ ใด ใดๆ บรรดา พวก อีก มาก น้อย บ้าง ส่วนใหญ่ ส่วนมาก""",
    "pronouns": """ผม ฉัน ดิฉัน ข้าพเจ้า ข้า กู เรา พวกเรา คุณ ท่าน เธอ แก มึง เขา พวกเขา หล่อน มัน ตน ตนเอง ตัวเอง เอง กัน
        ทุกคน บางคน ทุกอย่าง บางอย่าง ที่นี่ ที่นั่น""",
    "question words": "ใคร อะไร ไหน ที่ไหน เมื่อไร เมื่อไหร่ เมื่อใด ทำไม เหตุใด อย่างไร ยังไง เท่าไร เท่าใด เพียงใด กี่",
    "relatives, nominalisers and complementisers": "ที่ ซึ่ง อัน ผู้ การ ความ ว่า ที่จะ ที่ว่า อย่าง แบบ",
    "prepositions": """ของ แห่ง ใน นอก บน ใต้ เหนือ ภายใน ภายนอก ภายใต้ ระหว่าง ท่ามกลาง จาก ถึง สู่ ต่อ แก่ แด่ กับ ด้วย โดย ตาม
        เพื่อ สำหรับ เกี่ยวกับ ตั้งแต่ นับแต่ นับตั้งแต่ ตลอด จนถึง ก่อน หลัง หลังจาก ภายหลัง ณ ทาง ต่อหน้า แทน ยกเว้น นอกจาก
        ราว ประมาณ เหมือน เหมือนกับ ราวกับ ดัง ดั่ง ดุจ เสมือน กว่า""",
    "conjunctions": """และ หรือ แต่ ทว่า แต่ทว่า แต่ว่า หรือว่า ถ้า หาก ถ้าหาก หากว่า แม้ แม้ว่า แม้แต่ ถึงแม้ ถึงแม้ว่า แม้กระทั่ง
        เพราะ เพราะว่า เนื่องจาก เนื่องด้วย จึง ก็ เมื่อ ขณะ ขณะที่ ในขณะที่ พอ ครั้น จน จนกระทั่ง กระทั่ง จนกว่า ตราบใด เพื่อให้
        เพื่อที่จะ ทั้งที่ ทั้งๆ ส่วน รวมทั้ง ตลอดจน พร้อมทั้ง เว้นแต่ แทนที่จะ ยิ่ง""",
    "auxiliaries and copulas": """เป็น คือ อยู่ มี ใช่ จะ จัก ได้ เคย กำลัง ยัง ยังคง เพิ่ง แล้ว ต้อง ควร ควรจะ น่า น่าจะ อาจ อาจจะ คง
        คงจะ ย่อม มัก มักจะ สามารถ พึง จง ถูก โดน ได้รับ ให้ ทำให้ ไป มา ขึ้น ลง เข้า ออก ไว้ เอา เสีย กลับ""",
    "adverbs of negation, degree and focus": """ไม่ มิ มิได้ มิใช่ อย่า เปล่า เลย เพียง เพียงแต่ แค่ เท่านั้น เฉพาะ
        โดยเฉพาะ โดยเฉพาะอย่างยิ่ง ล้วน เกือบ แทบ ค่อนข้าง ค่อย ค่อยๆ นัก เกิน เกินไป ที่สุด อย่างยิ่ง มากขึ้น ทีเดียว""",
    "adverbs that point or link": """ดังนั้น ฉะนั้น เพราะฉะนั้น ด้วยเหตุนี้ มิฉะนั้น อย่างไรก็ตาม อย่างไรก็ดี กระนั้น นอกจากนี้
        นอกจากนั้น ทั้งนี้ อนึ่ง กล่าวคือ เช่น อาทิ ได้แก่ เป็นต้น ดังนี้ ดังเช่น เช่นนี้ เช่นนั้น อย่างนี้ อย่างนั้น เช่นกัน
        เช่นเดียวกัน เช่นเดียวกับ เหมือนกัน ขณะเดียวกัน ต่อไป ต่อมา จากนั้น ในที่สุด ขณะนี้ บัดนี้ ตอนนี้ เสมอ บางที บางครั้ง
        นั่นเอง นี่เอง ก็ตาม ก็ได้ ด้วยซ้ำ""",
    "particles": "ครับ ค่ะ คะ จ้ะ จ๊ะ นะ น่ะ สิ ซิ ล่ะ ละ เล่า หรอก เถอะ เถิด แหละ ไหม มั้ย หรือไม่ หรือเปล่า เหรอ ไง ซะ หน่อย ๆ ฯ ฯลฯ",
}
_BY_LANGUAGE = {"en": _ENGLISH, "th": _THAI}


def listed_function_words(language: str) -> frozenset[str]:
    """Returns the function words of the language with this code. It is empty for one that has no list."""
    return frozenset(" ".join(_BY_LANGUAGE.get(language, {}).values()).split())
